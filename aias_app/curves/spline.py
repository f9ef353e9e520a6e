"""A smooth curve through a few handles, and the few handles that give a curve back.

The spline is a chain of cubics. Its tangent at a handle is that of the circle through the handle
and its two neighbours, so a round head stays round with few handles, and a moved handle changes
only two spans on either side. Projects store handles: the shape must never change.
"""

import numpy as np
from numpy.typing import ArrayLike, NDArray

from aias_app.curves.alignment import Complex, as_complex, as_points
from aias_app.curves.curve import Array
from aias_app.curves.polyline import arc_lengths, path, resample

# Points a span: handle i is point i * STEPS of the curve.
STEPS = 16

_T = np.arange(STEPS) / STEPS
_BEZIER = np.stack([(1 - _T) ** 3, 3 * _T * (1 - _T) ** 2, 3 * _T**2 * (1 - _T), _T**3])
# Handles this many apart shape no span in common.
_REACH = 4
_FEWEST_SAMPLES, _MOST_SAMPLES = 256, 4096

Indices = NDArray[np.intp]


def through(handles: ArrayLike, closed: bool = False) -> Array:
    """The (n, 2) points of the spline through (k, 2) handles, `STEPS` to a span."""
    knots = np.array(handles, dtype=float).reshape(-1, 2)
    if len(knots) < 2:
        return knots
    walk = as_complex(path(knots, closed))
    chords = np.diff(walk)
    lengths, ahead = np.abs(chords), _unit(chords)
    previous, following = np.arange(-1, len(chords) - 1), np.arange(1 - len(chords), 1)
    before, after = lengths[previous], lengths[following]
    leaving = _unit(lengths * ahead[previous] + before * ahead)
    arriving = leaving[following]
    if not closed:
        # An end span is a circular arc: its two tangents mirror each other in its chord.
        arriving[-1] = leaving[-1].conj() * ahead[-1] ** 2
        leaving[0] = arriving[0].conj() * ahead[0] ** 2
        before[0], after[-1] = lengths[0], lengths[-1]
    controls = np.stack(
        [
            walk[:-1],
            walk[:-1] + _arm(leaving, ahead, lengths, before),
            walk[1:] - _arm(arriving, ahead, lengths, after),
            walk[1:],
        ],
        axis=1,
    )
    points = as_points((controls @ _BEZIER).ravel())
    return points if closed else np.concatenate([points, knots[-1:]])


def handles_for(points: Array, closed: bool = False, tolerance: float = 0.5) -> Array:
    """Few handles, on the curve, whose spline stays within `tolerance` of it.

    The first point is a handle, and so is the last of an open curve.
    """
    fine = 2 * arc_lengths(points, closed)[-1] / tolerance
    count = int(np.clip(fine, _FEWEST_SAMPLES, _MOST_SAMPLES))
    samples = resample(points, count, closed)
    chosen = np.linspace(0, count - (not closed), 3, endpoint=not closed).astype(np.intp)

    while True:
        misses = _misses(samples, chosen, closed)
        bad = np.flatnonzero(np.maximum.reduceat(misses, chosen) > tolerance)
        if not len(bad):
            break
        # The middle of a span's misses, not their peak, which may crowd a handle.
        weight = np.cumsum(misses**4)
        bounds = np.append(chosen, count)
        middles = (weight[bounds[bad]] + weight[bounds[bad + 1] - 1]) / 2
        added = np.clip(np.searchsorted(weight, middles), bounds[bad] + 1, bounds[bad + 1] - 1)
        chosen = np.union1d(chosen, added)

    for phase in [*range(_REACH)] * 2:
        chosen = _pruned(samples, chosen, closed, tolerance, phase)
    return samples[chosen]


def _unit(vectors: Complex) -> Complex:
    sizes = np.abs(vectors)
    return np.divide(vectors, sizes, out=np.zeros_like(vectors), where=sizes > 0)


def _arm(tangents: Complex, ahead: Complex, lengths: Array, beside: Array) -> Complex:
    """From a handle to its control point: as for a circular arc, but a span far shorter than
    this one may not swing it wide."""
    cosines = np.maximum((tangents * ahead.conj()).real, 0)
    return tangents * np.minimum(lengths, 2 * np.sqrt(lengths * beside)) / (1.5 * (1 + cosines))


def _misses(samples: Array, chosen: Indices, closed: bool) -> Array:
    """How far each sample lies from its own span of the spline through the chosen ones."""
    walk = as_complex(path(through(samples[chosen], closed), closed))
    steps = np.diff(walk).reshape(-1, STEPS)
    inverse = np.divide(1, steps, out=np.zeros_like(steps), where=steps != 0)
    span = np.searchsorted(chosen[: len(steps)], np.arange(len(samples)), side="right") - 1
    offsets = as_complex(samples)[:, None] - walk[:-1].reshape(-1, STEPS)[span]
    misses = np.abs(offsets - np.clip((offsets * inverse[span]).real, 0, 1) * steps[span]).min(1)
    misses[chosen] = 0
    return misses


def _pruned(samples: Array, chosen: Indices, closed: bool, tolerance: float, phase: int) -> Indices:
    """Without those of every `_REACH`-th handle that the spline can do without."""
    tried = np.arange(1 + phase, len(chosen) - (not closed), _REACH)
    while len(tried) and len(chosen) - len(tried) >= 3:
        kept = np.delete(chosen, tried)
        bad = np.flatnonzero(_misses(samples, kept, closed) > tolerance)
        if not len(bad):
            return kept
        spans = np.unique(np.searchsorted(chosen, bad) - 1)
        blamed = np.clip((spans + 2 - tried[0]) // _REACH * _REACH + tried[0], tried[0], tried[-1])
        innocent = np.setdiff1d(tried, blamed)
        tried = innocent if len(innocent) < len(tried) else tried[:-1]
    return chosen
