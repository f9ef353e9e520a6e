"""Drawings of one model's shapes, and of the curves behind it with their marks."""

import math
from collections.abc import Sequence
from dataclasses import dataclass, replace

import numpy as np

from aias_app.curves.alignment import Complex, carry
from aias_app.curves.bundle import Bundle
from aias_app.curves.curve import Array
from aias_app.curves.topology import Topology
from aias_app.model.shape_model import LIMIT, ShapeModel
from aias_app.model.specimen_set import SpecimenSet
from aias_app.report.chart import Axis, Chart, Colour, Dots, Labels, Layer, Lines, cells
from aias_app.report.shape_layers import shape_layers, ties, wireframe, wires

_OUTLINE_POINTS, _FEWEST_OUTLINE_POINTS = 240, 100
_MARKS_DRAWN = 32  # where many curves share a picture; more would blur into one band
_FEWEST_MARKS_DRAWN = 16  # of each of several structures
_GOLDEN = 0.382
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


def share(fraction: float) -> str:
    return f"{fraction:.0%}" if fraction >= 0.0995 else f"{fraction:.1%}"


def _frame(low: Array, high: Array) -> tuple[Axis, Axis]:
    return Axis(limits=(low[0], high[0])), Axis(limits=(low[1], high[1]))


def _brief(name: str) -> str:
    """Long names tend to differ at their ends."""
    return name if len(name) <= _MOST_LETTERS else "…" + name[1 - _MOST_LETTERS :]
