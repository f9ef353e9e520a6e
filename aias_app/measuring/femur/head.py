"""The femoral head: where it may be, and its circle."""

from collections.abc import Iterator

import numpy as np

from aias_app.curves.alignment import as_complex
from aias_app.curves.circle import Circle, algebraic_centres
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
# How well a head keeps to its sphere, by degrees from the neck's axis over the top. A cam may lie
# before 90°, the fovea dents it near 200°, and from 250° it turns in towards the lower neck.
_RELIABILITY = (62, 90, 165, 185, 215, 230, 250, 270, 290), (0, 1, 1, 0.3, 0.3, 1, 1, 0.2, 0)
_WHOLE_HEAD = (50, 70, 290, 310), (0, 1, 1, 0)


def candidates(points: Array, closed: bool) -> Iterator[tuple[float, Circle]]:
    """The positions and circles of stretches that are about half a circle, roundest first."""
    inside = (_STRETCHES[:, 0] >= 0) & (_STRETCHES[:, -1] < _SAMPLES)
    stretches = _STRETCHES % _SAMPLES if closed else _STRETCHES[inside]
    arcs = as_complex(resample(points, _SAMPLES, closed))[stretches]
    centres = algebraic_centres(arcs, np.ones(9))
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


def reliability(bearings: Array, stray: float) -> Array:
    """The weight in a head's circle of the outline at these degrees from the neck's axis.

    A head that strays from its circle has no part that keeps to it, so all its parts count alike.
    """
    alike = np.clip(stray / ROUND - 0.75, 0, 1) * np.interp(bearings, *_WHOLE_HEAD)
    return np.maximum(np.interp(bearings, *_RELIABILITY), alike)
