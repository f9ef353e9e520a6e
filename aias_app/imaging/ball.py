"""The rim of a marker ball, from a rough stroke across it."""

import numpy as np
from scipy import ndimage

from aias_app.curves.circle import algebraic_centres
from aias_app.curves.curve import Point

_RAYS = 72
_RADII = np.linspace(0.6, 1.4, 161)  # in radii of the stroke's circle
_ROUND = 0.02  # of the radius: how near the circle a ray's edge must be to count
_LEAST_SHARE = 0.6  # of the rays, for the rest may cross the ball's stalk


def ball_across(pixels: np.ndarray, start: Point, end: Point, aspect: float) -> tuple[Point, Point]:
    """The ends of the ball's diameter along the stroke; the stroke if nothing there is round."""
    first, last = (complex(x, y * aspect) for x, y in (start, end))
    middle, arm = (first + last) / 2, (last - first) / 2
    rays = _RADII * np.exp(2j * np.pi * np.arange(_RAYS) / _RAYS)[:, None]
    places = middle + arm * rays
    grey = ndimage.map_coordinates(
        pixels, [places.imag / aspect, places.real], order=1, mode="nearest", output=float
    )
    slopes = ndimage.gaussian_filter1d(grey, 2, axis=1, order=1, mode="nearest")
    steepest = (slopes * np.sign(slopes.sum())).argmax(1)
    edge = rays[np.arange(_RAYS), steepest]

    kept = np.ones(_RAYS, bool)
    for share in (0.9, 0.8, 0.7, _LEAST_SHARE, _LEAST_SHARE):
        centre = complex(algebraic_centres(edge, 1.0 * kept))
        lengths = np.abs(edge - centre)
        radius = np.sqrt(np.mean(lengths[kept] ** 2))
        misses = np.abs(lengths - radius)
        kept = misses <= max(np.quantile(misses, share), _ROUND)
    # A pixel's staircase is as round as a small ball gets.
    found = (misses <= max(_ROUND, 0.5 / abs(arm))) & (steepest > 0) & (steepest < len(_RADII) - 1)
    if found.mean() < _LEAST_SHARE:
        return start, end
    first, last = (complex(middle + arm * (centre + sign * radius)) for sign in (-1, 1))
    return (first.real, first.imag / aspect), (last.real, last.imag / aspect)
