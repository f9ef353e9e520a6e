"""The charts of one model and of the curves behind it."""

import math
from collections.abc import Sequence
from dataclasses import dataclass, replace

import numpy as np

from aias_app.curves.alignment import Complex
from aias_app.curves.bundle import Bundle
from aias_app.curves.curve import Array, Curve, Mask
from aias_app.model.evaluation import LeaveOneOut
from aias_app.model.shape_model import LIMIT, SQUARED, ShapeModel
from aias_app.report.chart import Axis, Bars, Chart, Dots, Labels, Layer, Lines, cells, xy
from aias_app.report.cohort_charts import score_scatter
from aias_app.report.line_charts import Series, history_chart, leave_one_out_chart

_OUTLINE_POINTS = 240
_MARKS_DRAWN = 32  # where many curves share a picture; more would blur into one band
_MOST_BARS = 12
_MOST_LETTERS = 18


@dataclass(frozen=True, eq=False)
class Marked:
    """Whole curves and their marks, in a model's pose."""

    names: Sequence[str]
    outlines: Array  # (m, points, 2)
    marks: Array  # (m, n, 2)
    closed: bool

    @classmethod
    def of(cls, curves: Sequence[Curve], shapes: Complex, model: ShapeModel) -> "Marked":
        """From the curves' (m, n) marks in the coordinates of the analysis."""
        outlines = model.carry(shapes, Bundle.of(curves).at(np.linspace(0, 1, _OUTLINE_POINTS)))
        return cls([curve.name for curve in curves], outlines, model.align(shapes), model.closed)


def overlay(marked: Marked, most_marks: int = _MARKS_DRAWN) -> Chart:
    opacity = float(np.clip(10 / len(marked.names), 0.2, 0.7))
    layers: list[Layer] = [
        Lines(marked.outlines, 1, colour="muted", opacity=opacity, ids=marked.names),
        _marks(marked.marks, marked.closed, most_marks, 3.5, marked.names),
    ]
    caption = "Marks of one colour should gather at the same place on every curve."
    return Chart("Curves and their marks", layers, shapes=True, caption=caption)


def gallery(
    marked: Marked, aspect: float = 1.5, named: bool = True, most_marks: int = _MARKS_DRAWN
) -> Chart:
    """Each curve in a cell of its own, in a picture `aspect` times as wide as it is high."""
    count = len(marked.names)
    low, high = marked.outlines.min(1, keepdims=True), marked.outlines.max(1, keepdims=True)
    need = (high - low).max((0, 1)) * (1.12, 1.3 if named else 1.12)

    def height(columns: int) -> float:
        return float(max(columns * need[0] / aspect, math.ceil(count / columns) * need[1]))

    columns = min(range(1, count + 1), key=height)
    size = height(columns) * np.array([aspect, 1])
    cell = size / (columns, math.ceil(count / columns))
    centres = (cells(count, columns) + 0.5) * cell
    shifts = centres[:, None] - (low + high) / 2 - (0, 0.07 * need[1] * named)
    layers: list[Layer] = [
        Lines(marked.outlines + shifts, 1, colour="muted", ids=marked.names),
        _marks(
            marked.marks + shifts, marked.closed, most_marks, 3.5 if named else 2.5, marked.names
        ),
    ]
    if named:
        under = centres + np.array([0, 0.42 * need[1]])
        layers.append(Labels(under, [_brief(name) for name in marked.names], colour="muted"))
    caption = "A colour should mean the same place on every curve, and no stretch should be bare."
    return Chart("Each curve and its marks", layers, *_frame(0 * size, size), True, caption)


def departures(positions: Array, closed: bool) -> Array:
    """(m, n, 2) t and γ(t) − t of (m, n) marks' positions, both in % of length."""
    t = np.linspace(0, 1, positions.shape[1], endpoint=not closed)
    away = np.where(positions[:, -1:] < positions[:, :1], 1 - positions, positions) - t
    # Where the tracing of a closed curve began is of no interest.
    return 100 * xy(t, away - closed * away.mean(1, keepdims=True))


def warps(names: Sequence[str], points: Array, reach: float = 0.0) -> Chart:
    """Of the curves' `departures`, on an axis that spans at least ±`reach`."""
    reach = 1.03 * max(reach, float(np.abs(points[..., 1]).max()), 1.0)
    return Chart(
        "Warps",
        [Lines(points, 1, colour="accent", opacity=0.55, ids=names)],
        Axis("t (% along the curve)", limits=(0, 100)),
        Axis("γ(t) − t (% of length)", limits=(-reach, reach)),
        caption="How far each curve's marks have slid from even spacing.",
    )


def shape(model: ShapeModel, scores: Array, beside: Array | None = None) -> Chart:
    """The shape with these scores, over the mean, in a frame that no one mode outgrows."""
    points = model.shape(scores, LIMIT)
    reach = LIMIT * (np.abs(model.modes) * model.deviations[:, None, None]).max(0, initial=0)
    low = np.minimum(model.mean - reach, points).min(0)
    high = np.maximum(model.mean + reach, points).max(0)
    layers: list[Layer] = [Lines(model.mean, 1, True, model.closed, colour="muted")]
    layers.append(Lines(points, 2.2, closed=model.closed, colour="accent"))
    if beside is not None:
        layers.append(Lines(beside, 1, colour="text"))
    caption = "The shape that the sliders make. The mean is dashed."
    return Chart("Shape", layers, *_frame(low, high), True, caption)


def mode_strip(model: ShapeModel, aspect: float = 1.2, modes: int = 3, steps: int = 3) -> Chart:
    """A row for each of the first modes, from −3 to +3 standard deviations in `steps` shapes."""
    modes, scores = min(modes, len(model.modes)), np.linspace(-LIMIT, LIMIT, steps)
    title = f"Modes at ±{LIMIT:g} SD"
    if not modes:
        return Chart(title, [], shapes=True)
    shapes = model.shape(np.eye(modes)[:, None] * scores[:, None])
    low, high = shapes.min((0, 1, 2)), shapes.max((0, 1, 2))
    size, margin = np.array([aspect, 1]), np.array([min(0.17 * aspect, 0.2), 0.07])
    cell = (size - margin) / (steps, modes)
    scale = 0.92 * (cell / (high - low)).min()
    centres = margin + (np.indices((modes, steps))[::-1].transpose(1, 2, 0) + 0.5) * cell

    def placed(points: Array) -> Array:
        moved = (points - (low + high) / 2) * scale + centres[:, :, None]
        return moved.reshape(-1, *model.mean.shape)

    heads = [f"{score:+g} SD".replace("-", "−") if score else "Mean" for score in scores]
    sides, apart = centres[:, 0] * (0, 1), np.array([0, 0.027])
    layers: list[Layer] = [
        Lines(placed(model.mean), 1, closed=model.closed, colour="muted", opacity=0.35),
        Lines(placed(shapes), 1.5, closed=model.closed, colour="accent"),
        Labels(centres[0] * (1, 0) + (0, 0.03), heads, colour="muted"),
        Labels(sides - apart, [f"Mode {k + 1}" for k in range(modes)], "left"),
        Labels(sides + apart, [share(v) for v in model.explained[:modes]], "left", colour="muted"),
    ]
    caption = "The main ways in which the shapes differ, each with its share of the variance."
    return Chart(title, layers, *_frame(0 * size, size), True, caption)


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
        Axis("Curves, best fit first (%)", limits=(0, 102)),
        Axis("Residual (% of size)", limits=(0, 1.05 * float(values.max()) or 1)),
        caption="What the modes leave unexplained of each curve.",
    )


def description_length(history: Array, now: int = -1) -> Chart:
    """Of (steps, 3) seconds, DL and μ, with a dot at one of the steps."""
    caption = "What it costs to describe all the curves by the model. Lower is more compact."
    return _course(history[:, :2], now, caption)


def proximity(history: Array, now: int = -1) -> Chart:
    caption = "How far the curves are from affine views of one curve. AIAS minimises this."
    chart = _course(history[:, ::2], now, caption)
    return replace(chart, title="Proximity against time", y=Axis("Proximity μ"))


def share(fraction: float) -> str:
    return f"{fraction:.0%}" if fraction >= 0.0995 else f"{fraction:.1%}"


def _course(points: Array, now: int, caption: str) -> Chart:
    chart = history_chart([Series("", points[:, 0], points[:, 1])])
    layers = [*chart.layers[:-1], Dots(points[[now]], 8, colour="accent")]
    return replace(chart, layers=layers, caption=caption)


def _split(dots: Dots, poor: Mask) -> list[Layer]:
    """The poor fits in a colour of their own."""
    ids = np.array(dots.ids, dtype=object)
    good, bad = (replace(dots, points=dots.points[w], ids=ids[w].tolist()) for w in (~poor, poor))
    return [good, replace(bad, name="Poor fit", colour=1)] if poor.any() else [good]


def _marks(marks: Array, closed: bool, most: int, size: float, ids: Sequence[str]) -> Dots:
    count = marks.shape[1]
    drawn = np.arange(0, count, math.ceil(count / most))
    drawn = drawn if closed else np.union1d(drawn, [count - 1])
    return Dots(marks[:, drawn], size, drawn / (count - (not closed)), closed, ids=ids)


def _frame(low: Array, high: Array) -> tuple[Axis, Axis]:
    return Axis(limits=(low[0], high[0])), Axis(limits=(low[1], high[1]))


def _brief(name: str) -> str:
    """Long names tend to differ at their ends."""
    return name if len(name) <= _MOST_LETTERS else "…" + name[1 - _MOST_LETTERS :]
