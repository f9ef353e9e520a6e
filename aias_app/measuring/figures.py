"""What a construction takes and gives. Places are complex numbers, in true proportions."""

from collections.abc import Mapping
from dataclasses import dataclass, field

import numpy as np

from aias_app.curves.alignment import Complex, as_complex, as_points
from aias_app.curves.circle import Circle
from aias_app.curves.polyline import points_at, project, resample
from aias_app.measuring.femur.cortices import Brightness
from aias_app.measuring.memory import Memory


class Unmeasurable(Exception):
    """The message is the reason, for the user."""


@dataclass(frozen=True)
class Spot:
    at: complex
    twin: complex | None = None  # the same landmark on the film's other side


@dataclass(frozen=True)
class Line:
    """It has a direction, and goes on beyond both its ends."""

    start: complex
    end: complex

    @property
    def length(self) -> float:
        return abs(self.end - self.start)

    @property
    def direction(self) -> complex:
        if self.length <= 1e-9 * abs(self.start):
            raise Unmeasurable("Two points of a line coincide, so it has no direction")
        return (self.end - self.start) / self.length

    def seen(self, places: Complex | complex) -> Complex:
        """Places with the real part along the line from its start, and the other across it."""
        return (np.asarray(places) - self.start) / self.direction

    def foot(self, place: complex) -> complex:
        return self.start + self.direction * float(self.seen(place).real)


@dataclass(frozen=True, eq=False)
class Contour:
    """A traced structure, or a part of one."""

    points: Complex
    closed: bool = False
    landmarks: Mapping[str, complex] = field(default_factory=dict)
    film: Brightness | None = None
    memory: Memory = field(default_factory=Memory)

    @property
    def path(self) -> Complex:
        return np.append(self.points, self.points[:1]) if self.closed else self.points

    @property
    def length(self) -> float:
        return float(np.abs(np.diff(self.path)).sum())

    def even(self, count: int) -> Complex:
        return as_complex(resample(as_points(self.points), count, self.closed))

    def nearest(self, places: Complex | complex) -> Complex:
        """Its nearest point to each place, always as a row."""
        points = as_points(self.points)
        positions, _ = project(points, as_points(np.atleast_1d(places)), self.closed)
        return as_complex(points_at(points, positions, self.closed))


Figure = Spot | Line | Circle | Contour | float
