"""Where an outline leaves the circle of the head. Lengths are in head radii, or a walk's steps."""

from functools import cache

import numpy as np

from aias_app.curves.alignment import Complex
from aias_app.curves.curve import Array
from aias_app.femur.head import Circle
from aias_app.femur.walk import PER_RADIUS, steps

_LEFT_FOR_GOOD, _CLOSE = 1.04, 1.025
_SLACK = 0.004, 0.02  # the least and the most that is put down to noise

# In steps from the crossing, towards the neck: what is compared, and where the junction may be.
_WINDOW, _PLACES = np.arange(-12, 10), np.arange(-7, 4, 0.5)
# The ways to leave a circle, as the degrees of the corner and the outward curvature after it.
_TANGENTS = [(0, curvature) for curvature in np.geomspace(1, 4, 16)]
_CORNERS = [(angle, bend) for angle in np.linspace(10, 60, 12) for bend in (-0.5, 0, 0.5)]
_MISFIT = 0.02  # of the distance from the circle: no bone keeps to one of those ways exactly


def departure(side: Complex, head: Circle, noise: float) -> int:
    """The last index on the circle of a side that is walked from the head.

    From where the side passes 1.04 radii for good, this goes back to where it crosses the circle.
    A side that comes to run along the circle, within the tracing's `noise`, has reached it too.
    """
    radii = head.radii(side)
    radii = radii[: np.flatnonzero(radii <= _LEFT_FOR_GOOD).max(initial=0) + 2]
    lag, slack = steps(0.125), float(np.clip(2.5 * noise, *_SLACK))
    close = radii[lag:-1] < max(_CLOSE, 1 + 3 * noise)
    along = close & (radii[lag:-1] - radii[: -lag - 1] < slack)
    level = radii[lag:-1][along][-1] if along.any() else radii.min()
    return int(np.flatnonzero(radii <= max(1.0, level + _SLACK[0])).max())


def junction(side: Complex, head: Circle, noise: float, blur: float) -> complex:
    """The exact point of the `departure`.

    A side that leaves along a tangent stays within the noise for some degrees, so its crossing
    comes late. This fits each way of leaving at each place, and averages by likelihood.
    """
    near, gaps = departure(side, head, noise), head.radii(side) - 1
    on_head, seen = gaps[: max(8, near - 3)], gaps.take(near + _WINDOW, mode="clip")
    tremor = np.mean((on_head[4:] - 2 * on_head[2:-2] + on_head[:-4]) ** 2) / 7
    misfit = _MISFIT * np.maximum(seen, 0)
    covariance = (
        np.clip(noise, _SLACK[0] / 2, _SLACK[1]) ** 2 * (_alike(4.5) + 0.005 * np.eye(len(seen)))
        + tremor * _alike(2)
        + np.outer(misfit, misfit) * _alike(8)
    )
    misses = _profiles(round(4 * min(blur, 4))) - seen
    costs = np.sum(misses @ np.linalg.inv(covariance) * misses, -1)
    weights = np.exp((costs.min() - costs) / 2).sum(0)
    place = near + weights @ _PLACES / weights.sum()
    # A side that comes from well inside the circle leaves it where it crosses.
    place = max(place, np.flatnonzero(gaps[: near + 1] < -_SLACK[1]).max(initial=-1) + 1)
    return complex(np.interp(place, np.arange(len(side)), side))


@cache
def _alike(reach: float) -> Array:
    """The correlation over the window of an error that lasts this many steps."""
    return np.exp(-0.5 * ((_WINDOW[:, None] - _WINDOW) / reach) ** 2)


@cache
def _profiles(blur: int) -> Array:
    """The (ways, places, window) distances from the circle, with a blur in quarter steps."""
    fine, step = np.arange(-32, 32, 0.25), 0.25 / PER_RADIUS
    along = np.maximum(fine, 0) / PER_RADIUS
    kernel = np.exp(-0.5 * (np.arange(-3 * blur, 3 * blur + 1) / blur) ** 2)
    profiles = []
    for angle, curvature in (*_TANGENTS, *_CORNERS):
        heading = np.minimum(np.radians(angle) + curvature * along, np.radians(60))
        gaps = np.abs(1j + np.cumsum(np.exp(1j * heading) * (fine > 0)) * step) - 1
        blurred = np.convolve(gaps, kernel / kernel.sum(), "same")
        profiles.append(np.interp(_WINDOW - _PLACES[:, None], fine, blurred))
    return np.array(profiles)
