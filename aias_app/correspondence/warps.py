"""The warps that a search may choose from, and the guard against their collapse.

A warp is held as its positions at evenly spaced t. A closed curve's has one more, a turn past
its first, so that both kinds have a slope between each pair of neighbours.
"""

from functools import cache

import numpy as np

from aias_app.curves.curve import Array, Mask

UNGUARDED_SLOPES = (0.0, np.inf)


@cache
def spline_basis(spans: int, count: int, closed: bool, free_ends: bool) -> Array:
    """(k, count) cubic B-splines at evenly spaced t: periodic, or zero at the ends unless free."""
    t = np.linspace(0, spans, count)
    if closed:
        distance = np.abs((t - np.arange(spans)[:, None] + spans / 2) % spans - spans / 2)
    else:
        distance = np.abs(t - np.arange(-1, spans + 2)[:, None])
    splines = (np.maximum(2 - distance, 0) ** 3 - 4 * np.maximum(1 - distance, 0) ** 3) / 6
    if closed or free_ends:
        return splines
    splines[1:3] -= np.outer([4, 1], splines[0])
    splines[-3:-1] -= np.outer([1, 4], splines[-1])
    splines[:, [0, -1]] = 0
    return splines[1:-1]


def even(count: int) -> Array:
    return np.arange(count) / (count - 1)


def compose(warps: Array, t: Array) -> Array:
    """The (m, count) warps read at other t, from 0 to 1."""
    place = t * (warps.shape[1] - 1)
    cell = np.minimum(place.astype(np.intp), warps.shape[1] - 2)
    return warps[:, cell] + (warps[:, cell + 1] - warps[:, cell]) * (place - cell)


def freedom(pinned: Mask, closed: bool, reach: float) -> Array:
    """How freely each of (m, count) positions may move: 0 where pinned, rising to 1 nearby."""
    t = even(pinned.shape[1])
    apart = np.abs(t[:, None] - t)
    nearness = np.minimum(np.minimum(apart, 1 - apart) if closed else apart, reach)
    return np.array([nearness[row].min(0, initial=reach) for row in pinned]) / reach


def evening(warps: Array, knots: Mask) -> Array:
    """The t at which the mean warp is evenly spaced between the knots, which stay put."""
    mean, t = np.abs(warps - warps[:, :1]).mean(0), even(warps.shape[1])
    return np.interp(np.interp(t, t[knots], mean[knots]), mean, t)


def with_ends(pinned: Mask) -> Mask:
    knots = pinned.copy()
    knots[..., [0, -1]] = True
    return knots


def bounded(warps: Array, pinned: Mask, limits: tuple[float, float]) -> Array:
    """The warps with their slopes within limits, as far as their pins allow."""
    steps = warps.shape[1] - 1
    slopes = np.diff(warps) * steps
    warps = warps.copy()
    for row in np.flatnonzero((slopes.min(1) < limits[0]) | (slopes.max(1) > limits[1])):
        warp, knots = warps[row], with_ends(pinned[row])
        for _ in range(3):
            rise = np.append(0, np.clip(np.diff(warp) * steps, *limits).cumsum())
            warp[:] = np.interp(rise, rise[knots], warp[knots])
    return warps


def penalty(
    warps: Array, stiffness: float, wall: float, limits: tuple[float, float], end_wall: float
) -> tuple[Array, Array]:
    """Each warp's cost for uneven slopes, for passing the limits and for leaving its curve;
    and the gradient."""
    steps = warps.shape[1] - 1
    slopes = (warps[:, 1:] - warps[:, :-1]) * steps
    uneven = slopes - (warps[:, -1:] - warps[:, :1])
    excess = slopes - np.minimum(np.maximum(slopes, limits[0]), limits[1])
    cost = (stiffness * np.vecdot(uneven, uneven) + wall * np.vecdot(excess, excess)) / steps
    force = 2 * stiffness * uneven + 2 * wall * excess
    gradient = np.zeros_like(warps)
    gradient[:, 1:] = force
    gradient[:, :-1] -= force
    if end_wall:
        overhang = warps[:, ::steps] - np.clip(warps[:, ::steps], 0, 1)
        cost += end_wall * np.vecdot(overhang, overhang)
        gradient[:, ::steps] += 2 * end_wall * overhang
    return cost, gradient
