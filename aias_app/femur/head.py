"""The femoral head: where it may be, and its circle."""

from collections.abc import Iterator
from dataclasses import dataclass

import numpy as np

from aias_app.curves.alignment import Complex, as_complex
from aias_app.curves.curve import Array
from aias_app.curves.polyline import arc_lengths, resample

# How far an outline strays from its circle, in radii: a round head at most, and any head.
ROUND, ROUNDISH = 0.035, 0.15

_SAMPLES = 384
# Each stretch tried is 9 samples this far apart: from a whole femur's head to a head alone.
_STRIDES = np.array([3, 4, 5, 6, 8, 10, 12, 15, 19, 24])
_STRETCHES = np.arange(0, _SAMPLES, 4)[:, None, None] + _STRIDES[:, None] * np.arange(-4, 5)
_STRETCHES = _STRETCHES.reshape(-1, 9)
_SWEEP = np.radians([160, 280])
_MOST_CANDIDATES = 4


@dataclass(frozen=True)
class Circle:
    centre: complex
    radius: float

    def radii(self, points: Complex) -> Array:
        """Each point's distance from the centre, in radii."""
        return np.abs(points - self.centre) / self.radius

    def stray(self, points: Complex) -> float:
        """The root mean square distance of points from the circle, in radii."""
        return float(np.sqrt(np.mean((self.radii(points) - 1) ** 2)))


def candidates(points: Array, closed: bool) -> Iterator[tuple[float, Circle]]:
    """The positions and circles of stretches that are about half a circle, roundest first."""
    inside = (_STRETCHES[:, 0] >= 0) & (_STRETCHES[:, -1] < _SAMPLES)
    stretches = _STRETCHES % _SAMPLES if closed else _STRETCHES[inside]
    arcs = as_complex(resample(points, _SAMPLES, closed))[stretches]
    centres = _centres(arcs, np.ones(9))
    spokes = arcs - centres[:, None]
    lengths = np.abs(spokes)
    radii = lengths.mean(1)
    sweeps = np.abs(np.angle(spokes[:, 1:] * spokes[:, :-1].conj()).sum(1))
    large = radii > arc_lengths(points, closed)[-1] / _SAMPLES
    left = np.flatnonzero(large & (sweeps > _SWEEP[0]) & (sweeps < _SWEEP[1]))
    strays = lengths[left].std(1) / radii[left]
    order = np.argsort(strays / sweeps[left] ** 2)
    left = left[order[strays[order] < ROUNDISH]]
    for _ in range(_MOST_CANDIDATES):
        if not len(left):
            return
        best = Circle(complex(centres[left[0]]), float(radii[left[0]]))
        yield stretches[left[0], 4] / (_SAMPLES - (not closed)), best
        left = left[best.radii(centres[left]) > 0.6]


def fit_circle(arc: Complex) -> Circle:
    """The least-squares circle, with less weight on what stands out from the rest."""
    weights = np.ones(len(arc))
    for _ in range(3):
        centre = complex(_centres(arc, weights))
        lengths = np.abs(arc - centre)
        radius = float(lengths @ weights / weights.sum())
        misses = np.abs(lengths - radius)
        weights = 1 / (1 + (misses / max(3 * misses.mean(), 1e-3 * radius)) ** 2)
    return Circle(centre, radius)


def _centres(arcs: Complex, weights: Array) -> Complex:
    """The centres of the algebraic least-squares circles through (..., n) points."""
    weights = weights / weights.sum()
    means = arcs @ weights
    offsets = arcs - means[..., None]
    squares = offsets.real**2 + offsets.imag**2
    size, stretch, skew = squares @ weights, offsets**2 @ weights, (squares * offsets) @ weights
    # Straight stretches have no circle: they get their mean, about which they sweep no arc.
    determinant = np.maximum(size**2 - np.abs(stretch) ** 2, 1e-9 * size**2 + 1e-300)
    return means + (size * skew - stretch * skew.conj()) / determinant
