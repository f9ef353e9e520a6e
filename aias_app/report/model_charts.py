"""The charts of one model and of the curves behind it."""

import math
from collections.abc import Callable, Sequence
from dataclasses import dataclass, replace

import numpy as np

from aias_app.curves.alignment import Complex, carry
from aias_app.curves.bundle import Bundle
from aias_app.curves.curve import Array, Mask
from aias_app.curves.topology import Part, Topology
from aias_app.model.evaluation import LeaveOneOut
from aias_app.model.shape_model import LIMIT, SQUARED, ShapeModel
from aias_app.model.specimen_set import SpecimenSet
from aias_app.report.chart import Axis, Bars, Chart, Colour, Dots, Labels, Layer, Lines, cells, xy
from aias_app.report.line_charts import Series, history_chart, leave_one_out_chart
from aias_app.report.score_charts import score_scatter
from aias_app.report.shape_layers import shape_layers, ties, wireframe, wires

_OUTLINE_POINTS, _FEWEST_OUTLINE_POINTS = 240, 100
_MARKS_DRAWN = 32  # where many curves share a picture; more would blur into one band
_FEWEST_MARKS_DRAWN = 16  # of each of several structures
_GOLDEN = 0.382
_STRETCH = 0.94  # of its place on an axis that a structure takes
_MOST_BARS = 12
_MOST_LETTERS = 18


@dataclass(frozen=True, eq=False)
class Marked:
    """Specimens' whole curves and their marks, in a model's pose. What they lack is NaN."""

    names: Sequence[str]
    outlines: Array  # (m, points, 2), with NaN between structures
    marks: Array  # (m, n, 2)
    topology: Topology

    @classmethod
    def of(cls, specimens: SpecimenSet, shapes: Complex, model: ShapeModel) -> "Marked":
        """From the specimens' (m, n) marks in the coordinates of the analysis."""
        topology, marks = model.topology, model.align(shapes)
        marks[np.isnan(shapes)] = np.nan
        count = max(_OUTLINE_POINTS // max(len(topology.structures), 1), _FEWEST_OUTLINE_POINTS)
        outlines = np.full((len(shapes), len(topology.structures), count + 1, 2), np.nan)
        for place, part in enumerate(topology.structures):
            if curves := specimens.curves(part.name):
                own = specimens.having(part.name), topology.slices[part.name]
                traced = Bundle.of(curves).at(np.linspace(0, 1, count))
                outlines[own[0], place, :-1] = carry(shapes[own], marks[own], traced)
        lines = outlines.reshape(len(shapes), -1, 2)[:, :-1], wireframe(topology, model.mean, marks)
        return cls(specimens.names, np.hstack(lines), marks, topology)

    @property
    def bounds(self) -> tuple[Array, Array]:
        """The (m, 2) corners of each specimen's box."""
        points = np.hstack([self.outlines, self.marks])
        return np.nanmin(points, 1), np.nanmax(points, 1)

    def moved(self, shifts: Array, times: float = 1.0) -> "Marked":
        """Scaled, and then each by its own of (m, 2) shifts."""
        outlines, marks = (times * each + shifts[:, None] for each in (self.outlines, self.marks))
        return replace(self, outlines=outlines, marks=marks)

    def lines(self, colour: Colour = "muted", opacity: float = 1.0) -> list[Layer]:
        return [Lines(self.outlines, 1, colour=colour, opacity=opacity, ids=self.names)]

    def dots(self, most: int, size: float) -> list[Layer]:
        """Up to `most` marks of a structure, coloured along it, and the free points."""
        layers: list[Layer] = []
        topology = self.topology
        most = max(most // max(len(topology.structures), 1), min(most, _FEWEST_MARKS_DRAWN))
        for part in topology.structures:
            drawn = np.arange(0, part.count, math.ceil(part.count / most))
            drawn = drawn if part.closed else np.union1d(drawn, [part.count - 1])
            marks = self.marks[:, topology.slices[part.name].start + drawn]
            along = drawn / (part.count - (not part.closed))
            layers.append(Dots(marks, size, along, part.closed, ids=self.names))
        if count := len(topology.points):
            shades = np.arange(count, dtype=float) * _GOLDEN % 1  # so that neighbours differ
            layers.append(Dots(topology.dots(self.marks), size + 1, shades, True, ids=self.names))
        return layers


def overlay(marked: Marked, most_marks: int = _MARKS_DRAWN) -> Chart:
    opacity = float(np.clip(10 / len(marked.names), 0.2, 0.7))
    layers, topology = marked.dots(most_marks, 3.5), marked.topology
    if topology.points:
        places = np.nan_to_num(topology.dots(marked.marks)).sum(0)
        counts = np.isfinite(topology.dots(marked.marks)).sum(0)
        above = np.array([0, 0.05 * np.ptp(marked.bounds)])
        layers.append(
            Labels(places / np.maximum(counts, 1) - above, [*map(_brief, topology.points)])
        )
    if not topology.structures:
        caption = "Each cloud is one point, on every specimen."
        return Chart("Points", layers, shapes=True, caption=caption)
    caption = "Marks of one colour should gather at the same place on every curve."
    layers = [*marked.lines(opacity=opacity), *layers]
    return Chart("Curves and their marks", layers, shapes=True, caption=caption)


def gallery(
    marked: Marked, aspect: float = 1.5, named: bool = True, most_marks: int = _MARKS_DRAWN
) -> Chart:
    """Each curve in a cell of its own, in a picture `aspect` times as wide as it is high."""
    count = len(marked.names)
    low, high = marked.bounds
    need = (high - low).max(0) * (1.12, 1.3 if named else 1.12)

    def height(columns: int) -> float:
        return float(max(columns * need[0] / aspect, math.ceil(count / columns) * need[1]))

    columns = min(range(1, count + 1), key=height)
    size = height(columns) * np.array([aspect, 1])
    cell = size / (columns, math.ceil(count / columns))
    centres = (cells(count, columns) + 0.5) * cell
    placed = marked.moved(centres - (low + high) / 2 - (0, 0.07 * need[1] * named))
    layers = [*placed.lines(), *placed.dots(most_marks, 3.5 if named else 2.5)]
    if named:
        under = centres + np.array([0, 0.42 * need[1]])
        layers.append(Labels(under, [_brief(name) for name in marked.names], colour="muted"))
    caption = "A colour should mean the same place on every curve, and no stretch should be bare."
    if not marked.topology.structures:
        return Chart(
            "Each specimen", layers, *_frame(0 * size, size), True, "A colour is one point."
        )
    return Chart("Each curve and its marks", layers, *_frame(0 * size, size), True, caption)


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


def shape(model: ShapeModel, scores: Array, beside: Marked | None = None) -> Chart:
    """The shape with these scores, over the mean, in a frame that no one mode outgrows."""
    points = model.shape(scores, LIMIT)
    reach = LIMIT * (np.abs(model.modes) * model.deviations[:, None, None]).max(0, initial=0)
    low = np.minimum(model.mean - reach, points).min(0)
    high = np.maximum(model.mean + reach, points).max(0)
    topology = model.topology
    layers = [*wires(topology, model.mean, points, "accent"), *ties(topology, model.mean, points)]
    layers += shape_layers(topology, Lines(model.mean, 1, True, colour="muted"))
    layers += shape_layers(topology, Lines(points, 2.2, colour="accent"))
    if beside:
        layers += [Lines(beside.outlines, 1)] * bool(topology.structures)
        layers += [Dots(topology.dots(beside.marks), 3.5)] * bool(topology.points)
    mean = "dashed" if topology.structures else "grey"
    caption = f"The shape that the sliders make. The mean is {mean}."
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
        *wires(model.topology, model.mean, placed(shapes), "accent"),
        *ties(model.topology, placed(model.mean), placed(shapes)),
        *shape_layers(model.topology, Lines(placed(model.mean), 1, colour="muted", opacity=0.35)),
        *shape_layers(model.topology, Lines(placed(shapes), 1.5, colour="accent")),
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


def _frame(low: Array, high: Array) -> tuple[Axis, Axis]:
    return Axis(limits=(low[0], high[0])), Axis(limits=(low[1], high[1]))


def _brief(name: str) -> str:
    """Long names tend to differ at their ends."""
    return name if len(name) <= _MOST_LETTERS else "…" + name[1 - _MOST_LETTERS :]
