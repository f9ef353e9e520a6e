"""Where an outline leaves the circle of the head. Lengths are in head radii, or a walk's steps."""

from functools import cache

import numpy as np

from aias_app.curves.alignment import Complex
from aias_app.curves.circle import Circle
from aias_app.curves.curve import Array
from aias_app.measuring.femur.walk import PER_RADIUS

_SLACK = 0.004, 0.02  # the least and the most that is put down to noise

# In steps from the crossing, towards the neck: what is compared, and where the junction may be.
_WINDOW, _PLACES = np.arange(-14, 8), np.arange(-9, 2, 0.5)
# The ways to leave a circle, as the degrees of the corner and the outward curvature after it.
_TANGENTS = [(0, curvature) for curvature in np.geomspace(1, 4, 16)]
_CORNERS = [(angle, bend) for angle in np.linspace(10, 60, 12) for bend in (-0.5, 0, 0.5)]
_MISFIT = 0.02  # of the distance from the circle: no bone keeps to one of those ways exactly


def junction(side: Complex, head: Circle, noise: float, blur: float) -> tuple[complex, float]:
    """Where a side that is walked from the head leaves its circle, and the spread in degrees.

    With one tolerance, a low hump that just passes it would move the point by tens of degrees.
    So this is the mean over many, and the spread says how far they disagree.
    """
    gaps = head.radii(side) - 1
    lowest_beyond = np.minimum.accumulate(gaps[::-1])[::-1]
    # A clean tracing shows a lower hump than a rough one can.
    tolerances = 0.012 + noise / 2 + np.linspace(0, np.clip(6 * noise - 0.005, 0.01, 0.055), 11)
    crossings = np.maximum(np.searchsorted(lowest_beyond, tolerances) - 1, 0)
    nears, counts = np.unique(crossings, return_counts=True)
    places = np.repeat([_onset(gaps, near, noise, blur) for near in nears], counts)
    point = complex(np.interp(places.mean(), np.arange(len(side)), side))
    return point, float(np.degrees(places.std() / PER_RADIUS))


def _onset(gaps: Array, near: int, noise: float, blur: float) -> float:
    """The index at which the rise begins that passes a tolerance at `near`.

    A side that leaves along a tangent stays within the noise for some degrees, so its crossing
    comes late. This fits each way of leaving at each place, and averages by likelihood.
    """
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
    return float(max(place, np.flatnonzero(gaps[: near + 1] < -_SLACK[1]).max(initial=-1) + 1))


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
