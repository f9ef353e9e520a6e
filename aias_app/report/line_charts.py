"""The charts that judge a model, with one line a run."""

from collections.abc import Sequence
from dataclasses import dataclass, replace

import numpy as np

from aias_app.curves.curve import Array
from aias_app.model.shape_model import SQUARED
from aias_app.report.chart import Axis, Band, Chart, Colour, Dots, Layer, Lines, xy

MODES_USED = Axis("Modes used", whole=True)
_FLOOR = 1e-4  # of a logarithmic axis: in seconds, or in squared % of size


@dataclass(frozen=True, eq=False)
class Series:
    name: str
    x: Array
    y: Array
    colour: Colour = "accent"
    low: Array | None = None  # the 95% interval
    high: Array | None = None
    dashed: bool = False


def history_chart(runs: Sequence[Series]) -> Chart:
    """From seconds and description lengths. Time is logarithmic where runs differ widely in it."""
    ends = [run.x[-1] for run in runs]
    log = bool(len(runs) > 1 and max(ends) > 5 * min(ends))
    runs = [replace(run, x=np.maximum(run.x, _FLOOR * log)) for run in runs]
    last = [Dots(xy(run.x[-1:], run.y[-1:]), name=run.name, colour=run.colour) for run in runs]
    return Chart(
        "Description length against time",
        [*layers(runs), *last],
        Axis("Search time (s)", log=log),
        Axis("Description length"),
        caption="Lower is a more compact model. A dot marks the end of each search.",
    )


def leave_one_out_chart(runs: Sequence[Series], strict: bool = False) -> Chart:
    plain = (
        "Each curve against the modes of the others, mark to mark. It still helped to shape the"
        " correspondence, which flatters optimised methods."
    )
    rebuilt = (
        "The search is run again without each fifth of the curves, which are then matched to that"
        " model and measured point to curve."
    )
    runs = [replace(run, y=np.maximum(run.y, _FLOOR)) for run in runs]
    y = Axis(f"Mean squared error {SQUARED}", log=True)
    if highs := [run.high.max() for run in runs if run.high is not None]:
        # An interval that reaches zero would leave the lines a sliver of the axis.
        bottom = min(run.y.min() for run in runs) / 3
        y = replace(y, limits=(bottom, 1.2 * max(*highs, 3 * bottom)))
    return Chart(
        f"Leave-one-out error, {'strict' if strict else 'plain'}",
        layers(runs, _FLOOR),
        MODES_USED,
        y,
        caption=rebuilt if strict else plain,
    )


def layers(runs: Sequence[Series], floor: float = -np.inf) -> list[Layer]:
    bands = [
        Band(
            run.x,
            np.maximum(run.low, floor),
            np.maximum(run.high, floor),
            name=run.name,
            colour=run.colour,
            opacity=min(0.2, 0.45 / len(runs)),
        )
        for run in runs
        if run.low is not None and run.high is not None
    ]
    lines = []
    for place, run in enumerate(runs):
        dashed = run.dashed or any(_covers(run, under) for under in runs[:place])
        lines.append(Lines(xy(run.x, run.y), 2.0, dashed, name=run.name, colour=run.colour))
    return [*bands, *lines]


def _covers(run: Series, under: Series) -> bool:
    same = run.y.shape == under.y.shape and np.array_equal(run.x, under.x, equal_nan=True)
    y, other = np.nan_to_num(run.y), np.nan_to_num(under.y)
    return same and np.allclose(y, other, rtol=0.01, atol=0.005 * np.ptp(y))
