"""The figures of several runs in one chart, in one colour a run."""

from collections.abc import Callable, Sequence
from dataclasses import replace

import numpy as np

from aias_app.curves.curve import Array
from aias_app.curves.topology import Part
from aias_app.model.placement import WIDEST_MEAN_GAP
from aias_app.model.shape_model import SQUARED
from aias_app.report import line_charts
from aias_app.report.chart import Axis, Bars, Chart, Dots, Layer, Lines, xy
from aias_app.report.comparison_tables import label
from aias_app.report.line_charts import MODES_USED, Series, layers
from aias_app.report.model_charts import along_structures, departures, t_axis
from aias_app.report.palette import SERIES
from aias_app.statistics.bootstrap import TRIFLE
from aias_app.study.comparison.assessment import MEASURES, STRICT, Assessment
from aias_app.study.comparison.ranking import Comparison

_MOST_MODES = 15
_MOST_NAMED = 12  # landmarks, past which they are numbered along the curve


def _series(comparison: Comparison, run: Assessment, x: Array, y: Array) -> Series:
    colour = comparison.colours[run.name]
    return Series(label(run), x, y, colour, dashed=run.coverage.collapsed or colour >= len(SERIES))


def _by_modes(comparison: Comparison, key: str, first: int) -> list[Series]:
    found = []
    for run in comparison.runs:
        if (estimate := run.by_modes.get(key)) and estimate.value.size:
            shown = slice(_MOST_MODES + 1 - first)
            value, (low, high) = estimate.value[shown], estimate.interval[:, shown]
            line = _series(comparison, run, first + np.arange(len(value), dtype=float), value)
            found.append(replace(line, low=low, high=high))
    return found


def history(comparison: Comparison, running: Sequence[Series] = ()) -> Chart:
    timed = [run for run in comparison.runs if len(run.run.history)]
    done = [_series(comparison, run, *_to_the_end(run)) for run in timed]
    chart = line_charts.history_chart([*done, *running])
    if any(len(line.x) > len(run.run.history) for line, run in zip(done, timed, strict=True)):
        return chart.captioned(
            " Where a search saw only some of the curves, its line is of those, and its last step"
            " leads to the figure of them all."
        )
    return chart


def _to_the_end(run: Assessment) -> Array:
    """Seconds and description lengths, the last being the one in the table."""
    steps, whole = run.run.history[:, :2], float(run.figures["dl"])
    same = np.isclose(steps[-1, 1], whole, rtol=1e-3)
    return (steps if same else np.vstack([steps, (steps[-1, 0], whole)])).T


def leave_one_out(comparison: Comparison, strict: bool = False) -> Chart:
    key = STRICT if strict else "leave_one_out"
    return line_charts.leave_one_out_chart(_by_modes(comparison, key, 0), strict)


def compactness(comparison: Comparison) -> Chart:
    lines, y = layers(_by_modes(comparison, "compactness", 1)), f"Cumulative variance {SQUARED}"
    caption = "The variance that the first modes hold. Lower is a more compact model."
    return Chart("Compactness", lines, MODES_USED, Axis(y), caption=caption)


def specificity(comparison: Comparison) -> Chart:
    lines, y = layers(_by_modes(comparison, "specificity", 1)), "Distance (% of size)"
    caption = "How far the model's random shapes lie from the nearest real one. Lower is better."
    return Chart("Specificity", lines, MODES_USED, Axis(y), caption=caption)


def differences(comparison: Comparison) -> Chart:
    """Two intervals can overlap where the paired difference is plain, so that is what is drawn."""
    key, measure = comparison.rank_by, MEASURES[comparison.rank_by]
    runs = comparison.contenders(key)[::-1]
    title = f"{measure.title}: difference from the lowest"
    if len(runs) < 2:
        return Chart(title, [])
    best, ends = runs[-1].figures[key], (-0.5, len(runs) - 0.5)
    drawn: list[Layer] = [Lines(xy(np.zeros(2), np.array(ends)), 1.0, True, colour="muted")]
    for place, run in enumerate(runs):
        own, colour, y = run.figures[key], comparison.colours[run.name], np.array([place])
        drawn.append(Lines(xy(own.above(best), y), 3.0, colour=colour))
        drawn.append(Dots(xy(own.value - best.value, y), 9.0, colour=colour))
    caption = (
        "Each run less the lowest, with the 95% interval of the difference over the same resamples."
        f" An interval that reaches zero, or a difference under {TRIFLE:.0%}, is within noise."
    )
    x = Axis(f"Difference, {measure.unit}" if measure.unit else "Difference")
    rows = Axis(limits=ends, names=[run.name for run in runs])
    return Chart(title, drawn, x, rows, caption=caption)


def by_landmark(comparison: Comparison) -> Chart:
    measured = [run.landmarks for run in comparison.runs if run.landmarks]
    names = list(dict.fromkeys(name for each in measured for name in each.names))
    named, lines, bars = len(names) <= _MOST_NAMED, [], list[Layer]()
    width = 0.8 / len(comparison.runs)
    for number, run in enumerate(comparison.runs):
        if run.landmarks:
            places = np.array([names.index(name) for name in run.landmarks.names], dtype=float)
            lines.append(line := _series(comparison, run, places + 1, run.landmarks.each.value))
            tops = xy(places - 0.4 + (number + 0.5) * width, line.y)
            bars.append(Bars(tops, width, name=line.name, colour=line.colour))
    x = Axis(names=names) if named else Axis("Landmark, in order along the curve", whole=True)
    y = Axis("Miss (% of length)")
    caption = "The mean miss when a landmark that the run did not use is carried to other curves."
    return Chart("Error at each landmark", bars if named else layers(lines), x, y, caption=caption)


def coverage(comparison: Comparison) -> Chart:
    def gaps(positions: Array, _: Part) -> Array:
        mean = np.nanmean(np.abs(np.diff(positions)), 0)
        return xy(100 * (np.arange(len(mean)) + 0.5) / len(mean), mean / mean.mean())

    caption = "The gap between neighbouring marks, averaged over the curves. Peaks are collapse."
    y = Axis("Mean gap (× even spacing)")
    chart = _along(comparison, gaps, Chart("Coverage", [], y=y, caption=caption))
    if not chart.x.limits:
        return chart
    limit = xy(np.array(chart.x.limits), np.array(WIDEST_MEAN_GAP))
    return replace(
        chart, layers=[*chart.layers, Lines(limit, 1.0, True, colour="muted", name="Limit")]
    )


def warps_of(comparison: Comparison, row: int) -> Chart:
    def warp(positions: Array, part: Part) -> Array:
        own = positions[row]
        t, away = departures(own[None], part.closed)[0].T
        if part.closed:  # each run starts elsewhere, so t is counted from the curve's own start
            t = (100 * own * np.sign(own[-1] - own[0]) - away) % 100
        return xy(t, away)[np.argsort(t)]

    title, y = f"Warps of {comparison.specimens[row].name}", Axis("γ(t) − t (% of length)")
    caption = "How far each run slides the marks of this curve from even spacing."
    return _along(comparison, warp, Chart(title, [], y=y, caption=caption))


def _along(comparison: Comparison, draw: Callable[[Array, Part], Array], empty: Chart) -> Chart:
    """A line for each run that has the first's structures, drawn from each one's positions."""
    topology = comparison.runs[0].result.topology
    if not topology.structures:
        return empty
    lines = [
        _series(comparison, run, *along_structures(own, run.result.mark_positions, draw).T)
        for run in comparison.runs
        if (own := run.result.topology).names == topology.names
    ]
    return replace(empty, layers=layers(lines), x=t_axis(topology))
