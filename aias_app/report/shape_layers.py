"""Shapes of any topology as the layers of a chart."""

from dataclasses import replace

import numpy as np

from aias_app.curves.curve import Array
from aias_app.curves.topology import Topology
from aias_app.report.chart import Colour, Dots, Layer, Lines


def shape_layers(topology: Topology, style: Lines) -> list[Layer]:
    """The (..., n, 2) marks that `style` holds: structures as its lines, free points as dots."""
    layers: list[Layer] = []
    if topology.structures:
        layers.append(replace(style, points=topology.lines(style.points)))
    if topology.points:
        dots = topology.dots(style.points)
        size = 2.4 * style.width * (0.8 if style.dashed else 1) + 1
        looks = {key: getattr(style, key) for key in ("name", "colour", "opacity", "ids")}
        layers.append(Dots(dots if dots.ndim == 3 else dots[None], size, **looks))
    return layers


def wireframe(topology: Topology, mean: Array, shapes: Array) -> Array:
    """Lines that join (..., n, 2) free points as the shortest tree joins those of the mean.

    A cloud of points is hard to see as a shape. Where there are structures, there are no lines.
    """
    if topology.structures:
        return shapes[..., :0, :]
    from scipy.sparse.csgraph import minimum_spanning_tree

    start, end = minimum_spanning_tree(np.linalg.norm(mean[:, None] - mean, axis=-1)).nonzero()
    wires = shapes[..., np.column_stack([start, end, end]), :]
    wires[..., 2, :] = np.nan
    return wires.reshape(*shapes.shape[:-2], -1, 2)


def wires(topology: Topology, mean: Array, shapes: Array, colour: Colour) -> list[Layer]:
    lines = wireframe(topology, mean, shapes)
    return [Lines(lines, 1, colour=colour, opacity=0.45)] * bool(lines.size)


def ties(topology: Topology, start: Array, end: Array) -> list[Layer]:
    """A thread from each free point of one shape to that of another, as no line shows its way."""
    threads = np.stack(np.broadcast_arrays(topology.dots(start), topology.dots(end)), -2)
    return [Lines(threads.reshape(-1, 2, 2), 1, colour="muted", opacity=0.7)] * bool(threads.size)
