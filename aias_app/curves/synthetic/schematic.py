"""Schematic femurs: a disc on two bars, with a neck that has no waist.

They share nothing with the lifelike ones, and so are a second check on the measurements.
"""

from math import asin, degrees, radians, sin

import numpy as np
from contourpy import contour_generator
from numpy.random import Generator

from aias_app.curves.curve import Array, Curve
from aias_app.curves.synthetic.drawing import Drawing, Path, numbered, traced, turn
from aias_app.curves.synthetic.femur import TRACING_NOISE, Geometry

_X, _Y = np.arange(-4.8, 1.2, 0.025), np.arange(-7.5, 1.6, 0.025)  # in head radii


def schematic_femurs(
    count: int, seed: int, noise: float = TRACING_NOISE, rounded: bool = False
) -> list[tuple[Curve, Geometry]]:
    """Outlines in mm of either side and in any pose, each with its truth.

    The neck meets the head at a corner or, if `rounded`, leaves it along a tangent.
    """
    rng = np.random.default_rng(seed)
    made = []
    for name in numbered("schematic", count):
        path, geometry = _draw(rng, rng.uniform(0.3, 0.8) * rounded)
        posed = (path.conj() if rng.random() < 0.5 else path) * turn(rng.uniform(0, 360))
        made.append((traced(name, Drawing(posed, {}), rng, noise, "mm"), geometry))
    return made


def _draw(rng: Generator, fillet: float) -> tuple[Path, Geometry]:
    """From varus to valgus. Each trochanter is missing from half of them."""
    radius, neck_shaft = rng.uniform(18, 30), rng.uniform(110, 150)
    half_neck, half_shaft, length = rng.uniform([0.55, 0.5, 2.0], [0.8, 0.7, 2.8])
    corner = length * 1j * turn(neck_shaft)
    parts = [(0j, 0j, 1.0), (0j, corner, half_neck), (corner, corner - 20j, half_shaft)]
    if rng.random() < 0.5:
        parts.append((corner - 0.5 + 0.4j, corner - 0.4 - 0.3j, rng.uniform(0.45, 0.65)))
    if rng.random() < 0.5:
        lesser = corner + half_shaft - 0.15 - 1j * rng.uniform(0.7, 1.1)
        parts.append((lesser, lesser, rng.uniform(0.25, 0.35)))
    y = _Y[corner.imag - rng.uniform(3, 5) < _Y]
    grid = _X + 1j * y[:, None]
    outside = np.min([_distance(grid, *part) for part in parts], 0)
    alpha = degrees(asin((half_neck + fillet) / (1 + fillet)))
    outside = np.minimum(outside, _fillet(grid * length / corner, alpha, fillet))
    line = max(map(np.asarray, contour_generator(_X, y, outside).lines(0)), key=len)
    offset = radius * length * sin(radians(neck_shaft))
    geometry = Geometry((0, 0), 2 * radius, 2 * radius * half_neck, neck_shaft, alpha, offset)
    return radius * (line @ [1, 1j]), geometry


def _distance(points: Path, start: complex, end: complex, half_width: float) -> Array:
    """From a bar with round ends; negative inside it."""
    share = np.clip(((points - start) / (end - start or 1)).real, 0, 1)
    return np.abs(points - start - share * (end - start)) - half_width


def _fillet(points: Path, alpha: float, radius: float) -> Array:
    """Negative in what rounds off the junctions, with the neck along the x axis."""
    folded, centre = points.real + 1j * np.abs(points.imag), (1 + radius) * turn(alpha)
    beyond = folded - centre
    return np.max([radius - np.abs(beyond), beyond.real, (folded / turn(alpha)).imag], 0)
