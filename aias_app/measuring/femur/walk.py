"""An outline made ready for measuring. Points are complex numbers, in true proportions."""

from collections.abc import Mapping
from dataclasses import dataclass, replace

import numpy as np

from aias_app.curves.alignment import Complex, as_complex, as_points
from aias_app.curves.curve import Array
from aias_app.curves.polyline import arc_lengths, points_at, resample

PER_RADIUS = 32  # points of a walk in the length of one head radius
_REACH = 14  # head radii of outline on either side of the head, which spares a whole femur's knee
_SMOOTHING = np.hanning(9)[1:-1] / np.hanning(9).sum()
_SMOOTHING_BLUR = 0.75  # its standard deviation, in steps


class NotFound(Exception):
    """A part of the femur is missing. The message is the reason, for the user."""


@dataclass(frozen=True, eq=False)
class Walk:
    """Evenly spaced points over the head, which is at index `apex`, and the user's landmarks."""

    points: Complex
    apex: int
    landmarks: Mapping[str, complex]
    blur: float  # in steps: how far smoothing and the tracing's straight edges spread a corner

    def index(self, landmark: str) -> int | None:
        if landmark not in self.landmarks:
            return None
        return int(np.abs(self.points - self.landmarks[landmark]).argmin())

    def crosses_itself(self) -> bool:
        """Loops of less than about a head radius are slips of the hand, and do not count."""
        corners = self.points[steps(0.25) : -steps(0.25) : steps(0.25)]
        aside = ((corners - corners[:-1, None]) / np.diff(corners)[:, None]).imag
        straddled = aside[:, 1:] * aside[:, :-1] < -1e-9  # not by rounding on a straight edge
        return bool(np.triu(straddled & straddled.T, 4).any())

    def reversed(self) -> "Walk":
        return replace(self, points=self.points[::-1], apex=len(self.points) - 1 - self.apex)


def steps(radii: float) -> int:
    """The number of a walk's points in this many head radii."""
    return round(radii * PER_RADIUS)


def steadied(points: Array) -> Array:
    """Without the zigzag of very dense points, which would make the outline far too long."""
    while len(points) > 200:
        gaps = np.diff(arc_lengths(points))
        pairs = 1 + 2 * np.flatnonzero(gaps[1:-1:2] < 3 * np.median(gaps))
        merged = points.copy()
        merged[pairs] = (points[pairs] + points[pairs + 1]) / 2
        merged = np.delete(merged, pairs + 1, 0)
        if arc_lengths(merged)[-1] > 0.95 * gaps.sum():
            break
        points = merged
    return points


def walk_over(
    points: Array, closed: bool, position: float, radius: float, landmarks: Mapping[str, complex]
) -> Walk:
    """The walk over a head of this radius at this position. A closed curve opens at its far end."""
    arc = arc_lengths(points, closed)
    apex = as_complex(points_at(points, position, closed))
    first, last = 0.0, 1.0
    if closed:
        last = position + (arc[np.abs(as_complex(points) - apex).argmax()] / arc[-1] - position) % 1
        first = last - 1
    reach = _REACH * radius / arc[-1]
    first, last = max(first, position - reach), min(last, position + reach)
    count = 2 * steps((last - first) * arc[-1] / radius) + len(_SMOOTHING)
    fine = as_complex(points_at(points, np.linspace(first, last, count), closed))
    # The staircase of a mask's edge would lengthen the outline and narrow the neck.
    half = len(_SMOOTHING) // 2
    fine[half:-half] = np.convolve(fine, _SMOOTHING, "valid")
    smooth = as_points(fine)
    even = as_complex(resample(smooth, steps(arc_lengths(smooth)[-1] / radius) + 2))
    over_head = position * arc[-1] + radius * np.linspace(-2.5, 2.5, 16)
    edges = np.diff(arc).take(np.searchsorted(arc, over_head % arc[-1]) - 1, mode="clip")
    blur = np.hypot(_SMOOTHING_BLUR, np.median(edges) * PER_RADIUS / radius / np.sqrt(6))
    return Walk(even, int(np.abs(even - apex).argmin()), landmarks, float(blur))
