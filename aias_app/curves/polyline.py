"""Geometry of one (n, 2) polyline. A position is a fraction of its length from the first point."""

import numpy as np
from numpy.typing import ArrayLike

from aias_app.curves.alignment import Complex, as_complex
from aias_app.curves.curve import Array

_PAIRS_AT_ONCE = 1_000_000


def path(points: Array, closed: bool) -> Array:
    """The points to walk through: a closed curve comes back to its first."""
    return np.concatenate([points, points[:1]]) if closed else points


def arc_lengths(points: Array, closed: bool = False) -> Array:
    """The distance along the curve to each point of its `path`."""
    steps = np.diff(path(points, closed), axis=0)
    return np.concatenate([[0.0], np.hypot(steps[:, 0], steps[:, 1]).cumsum()])


def points_at(points: Array, positions: ArrayLike, closed: bool = False) -> Array:
    """The (..., 2) points at these positions, which wrap round a closed curve."""
    arc, walk = arc_lengths(points, closed), path(points, closed)
    along = (np.mod(positions, 1.0) if closed else np.asarray(positions)) * arc[-1]
    return np.stack([np.interp(along, arc, walk[:, 0]), np.interp(along, arc, walk[:, 1])], -1)


def resample(points: Array, count: int, closed: bool = False) -> Array:
    """`count` points evenly spaced along the curve."""
    return points_at(points, np.linspace(0, 1, count, endpoint=not closed), closed)


def project(points: Array, queries: ArrayLike, closed: bool = False) -> tuple[Array, Array]:
    """For each of (k, 2) queries, the position of the curve's nearest point and its distance."""
    arc, walk = arc_lengths(points, closed), as_complex(path(points, closed))
    targets = as_complex(np.reshape(queries, (-1, 2)))
    steps, lengths = np.diff(walk), np.diff(arc)
    inverse = np.divide(1, steps, out=np.zeros_like(steps), where=lengths > 0)
    positions, distances = np.empty(len(targets)), np.empty(len(targets))
    size = max(1, _PAIRS_AT_ONCE // len(steps))
    for first in range(0, len(targets), size):
        batch = slice(first, first + size)
        offsets = targets[batch, None] - walk[:-1]
        share = np.clip((offsets * inverse).real, 0, 1)
        gaps = np.abs(offsets - share * steps)
        rows, nearest = np.arange(len(gaps)), gaps.argmin(1)
        positions[batch] = arc[nearest] + share[rows, nearest] * lengths[nearest]
        distances[batch] = gaps[rows, nearest]
    return positions / (arc[-1] or 1.0), distances


def squared_gaps(walks: Complex, queries: Complex, closed: bool) -> Array:
    """The squared distances of (m, k) queries from (m, n) finely sampled curves.

    Only the two pieces beside the nearest point are tried, which is far quicker than `project`.
    """
    middles = walks.mean(1, keepdims=True)
    walks, queries, count = walks - middles, queries - middles, walks.shape[1]
    lifted = np.stack([walks.real, walks.imag, np.abs(walks) ** 2], 1)
    factors = np.stack([-2 * queries.real, -2 * queries.imag, np.ones(queries.shape)], 2)
    nearest = (factors @ lifted).argmin(2)
    beside = np.stack([nearest - 1, nearest + 1])
    beside = beside % count if closed else beside.clip(0, count - 1)
    rows = np.arange(len(walks))[:, None]
    offsets, steps = queries - walks[rows, nearest], walks[rows, beside] - walks[rows, nearest]
    shares = (offsets * steps.conj()).real / np.maximum(np.abs(steps) ** 2, 1e-300)
    return (np.abs(offsets - shares.clip(0, 1) * steps) ** 2).min(0)


def stretch(points: Array, start: float, end: float) -> Array:
    """The part of an open curve between two positions, with the points that lie within it."""
    arc = arc_lengths(points)
    first, last = points_at(points, [start, end])
    return np.vstack([first, points[(arc > start * arc[-1]) & (arc < end * arc[-1])], last])
