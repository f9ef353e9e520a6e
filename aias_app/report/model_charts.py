"""The plots of one model: its warps, variance, scores, errors and search."""

from collections.abc import Callable, Sequence
from dataclasses import replace

import numpy as np

from aias_app.curves.curve import Array, Mask
from aias_app.curves.topology import Part, Topology
from aias_app.model.evaluation import LeaveOneOut
from aias_app.model.shape_model import LIMIT, SQUARED, ShapeModel
from aias_app.report.chart import Axis, Bars, Chart, Dots, Layer, Lines, xy
from aias_app.report.line_charts import Series, history_chart, leave_one_out_chart
from aias_app.report.score_charts import score_scatter

_STRETCH = 0.94  # of its place on an axis that a structure takes
_MOST_BARS = 12


def departures(positions: Array, closed: bool) -> Array:
    """(m, n, 2) t and γ(t) − t of one structure's (m, n) positions, both in % of length."""
    t = np.linspace(0, 1, positions.shape[1], endpoint=not closed)
    away = np.where(positions[:, -1:] < positions[:, :1], 1 - positions, positions) - t
    # Where the tracing of a closed curve began is of no interest.
    return 100 * xy(t, away - closed * away.mean(1, keepdims=True))


def along_structures(
    topology: Topology, positions: Array, draw: Callable[[Array, Part], Array]
) -> Array:
    """What `draw` makes of each structure's positions against t in %, side by side on `t_axis`."""
    pieces = [draw(positions[:, topology.slices[part.name]], part) for part in topology.structures]
    if len(pieces) == 1:
        return pieces[0]
    gap = np.full((*pieces[0].shape[:-2], 1, 2), np.nan)
    moved = [p * (_STRETCH / 100, 1) + (k - _STRETCH / 2, 0) for k, p in enumerate(pieces)]
    return np.concatenate([each for piece in moved for each in (gap, piece)][1:], axis=-2)


def t_axis(topology: Topology) -> Axis:
    names = [part.name for part in topology.structures]
    if len(names) == 1:
        return Axis("t (% along the curve)", limits=(0, 100))
    return Axis("Along each structure", limits=(-0.5, len(names) - 0.5), names=names)


def warps(names: Sequence[str], positions: Array, topology: Topology, reach: float = 0.0) -> Chart:
    """Of (m, n) marks' positions, on an axis that spans at least ±`reach`."""
    points = along_structures(topology, positions, lambda own, part: departures(own, part.closed))
    reach = max(reach, 1.03 * float(np.nanmax(np.abs(points[..., 1]), initial=1.0)))
    return Chart(
        "Warps",
        [Lines(points, 1, colour="accent", opacity=0.55, ids=names)],
        t_axis(topology),
        Axis("γ(t) − t (% of length)", limits=(-reach, reach)),
        caption="How far each curve's marks have slid from even spacing.",
    )


def variance(model: ShapeModel) -> Chart:
    shares = 100 * model.explained[:_MOST_BARS]
    numbers = np.arange(1, len(shares) + 1, dtype=float)
    layers: list[Layer] = [
        Bars(xy(numbers, shares), colour="accent"),
        Lines(xy(numbers, shares.cumsum()), colour="muted"),
        Dots(xy(numbers, shares.cumsum()), 4, colour="muted"),
    ]
    axes = Axis("Mode", whole=True), Axis("Variance (%)", limits=(0, 100))
    caption = "Each mode's share of the variance, and the running total."
    return Chart("Variance by mode", layers if len(shares) else [], *axes, caption=caption)


def left_out(model: ShapeModel, errors: LeaveOneOut) -> Chart:
    squared = model.squared_percent(errors.mean * len(model.mean))
    chart = leave_one_out_chart([Series("", np.arange(len(squared), dtype=float), squared)])
    return replace(chart, y=replace(chart.y, label=f"Error {SQUARED}"))


def scatter(
    names: Sequence[str], scores: Array, poor: Mask, model: ShapeModel, modes: tuple[int, int]
) -> Chart:
    """On axes that span at least the limits of the modes."""
    chart = score_scatter(names, scores, model.explained, modes)
    [dots] = chart.layers
    assert isinstance(dots, Dots)
    cross = max(LIMIT, np.abs(dots.points).max()) * np.array([[(-1, 0), (1, 0)], [(0, -1), (0, 1)]])
    x, y = (Axis(f"Mode {mode + 1} (SD)") for mode in modes)
    layers = [Lines(cross, 1, colour="line"), *_split(dots, poor)]
    return replace(chart, layers=layers, x=x, y=y)


def residuals(names: Sequence[str], values: Array, poor: Mask) -> Chart:
    points = xy(100 * (values.argsort().argsort() + 1) / len(values), values)
    return Chart(
        "Residuals",
        _split(Dots(points, 6 if len(names) <= 100 else 3.5, colour="accent", ids=names), poor),
        Axis("Best fit first (%)", limits=(0, 102)),
        Axis("Residual (% of size)", limits=(0, 1.05 * float(values.max()) or 1)),
        caption="What the modes leave unexplained of each shape.",
    )


def description_length(history: Array, now: int = -1) -> Chart:
    """Of (steps, 3) seconds, DL and μ, with a dot at one of the steps."""
    caption = "What it costs to describe all the curves by the model. Lower is more compact."
    return _course(history[:, :2], now, caption)


def proximity(history: Array, now: int = -1) -> Chart:
    caption = "How far the curves are from affine views of one curve. AIAS minimises this."
    chart = _course(history[:, ::2], now, caption)
    return replace(chart, title="Proximity against time", y=Axis("Proximity μ"))


def _course(points: Array, now: int, caption: str) -> Chart:
    chart = history_chart([Series("", points[:, 0], points[:, 1])])
    layers = [*chart.layers[:-1], Dots(points[[now]], 8, colour="accent")]
    return replace(chart, layers=layers, caption=caption)


def _split(dots: Dots, poor: Mask) -> list[Layer]:
    """The poor fits in a colour of their own."""
    ids = np.array(dots.ids, dtype=object)
    good, bad = (replace(dots, points=dots.points[w], ids=ids[w].tolist()) for w in (~poor, poor))
    return [good, replace(bad, name="Poor fit", colour=1)] if poor.any() else [good]
