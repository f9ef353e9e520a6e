"""A curve as a person edits it."""

from collections.abc import Mapping
from dataclasses import dataclass, field
from functools import cached_property
from operator import attrgetter
from typing import Any

import numpy as np

from aias_app.curves import polyline
from aias_app.curves.curve import Array, Curve, Identity, Point, defect
from aias_app.curves.spline import through

WHOLE = (0.0, 1.0)

_shape = attrgetter("smooth", "closed", "trim", "keep_start", "landmarks")
_origins = attrgetter("pins", "doubt", "proposed")


@dataclass(frozen=True, eq=False)
class Outline:
    """(n, 2) handles in the film's pixels, or in the coordinates of the file they came from."""

    handles: Array
    smooth: bool = False  # a spline passes through the handles; else straight lines join them
    closed: bool = False
    trim: tuple[float, float] = WHOLE  # the positions along `whole` of an open curve's ends
    keep_start: bool = False
    landmarks: Mapping[str, Point] = field(default_factory=dict)
    pins: tuple[Point, ...] = ()  # handles that a person has placed, and that a refit keeps
    doubt: tuple[float, ...] = ()  # the search's, from 0 to 1, evenly along `whole`
    proposed: tuple[Point, ...] = ()  # where landmarks were accepted as they were proposed

    def __post_init__(self) -> None:
        handles = np.array(self.handles, dtype=float).reshape(-1, 2)
        handles.flags.writeable = False
        marks = {name: (float(x), float(y)) for name, (x, y) in self.landmarks.items()}
        trim = float(self.trim[0]), float(self.trim[1])
        vars(self).update(handles=handles, landmarks=marks, trim=trim)

    def __eq__(self, other: Any) -> bool:
        return self.same_curve(other) and _origins(self) == _origins(other)

    @classmethod
    def of(cls, curve: Curve) -> "Outline":
        return cls(curve.points, False, curve.closed, WHOLE, curve.keep_start, curve.landmarks)

    def same_curve(self, other: object) -> bool:
        """Whether the analysis would see no difference."""
        return self is other or (
            isinstance(other, Outline)
            and _shape(self) == _shape(other)
            and np.array_equal(self.handles, other.handles, equal_nan=True)
        )

    @cached_property
    def whole(self) -> Array:
        """The polyline before trimming."""
        if not self.smooth or len(self.handles) < 3:
            return self.handles
        return through(self.handles, self.closed)

    @cached_property
    def points(self) -> Array:
        """The polyline that is analysed."""
        if self.closed or self.trim == WHOLE or len(self.handles) < 2:
            return self.whole
        return polyline.stretch(self.whole, *self.trim)

    @cached_property
    def defect(self) -> str | None:
        """Why this is no usable curve, as words that follow its name."""
        # The handles tell as much as their spline, which takes far longer to draw.
        return defect(self.handles if self.trim == WHOLE else self.points)

    def curve(
        self, name: str, mirrored: bool, spacing: Point, unit: str, identity: Identity
    ) -> Curve:
        """The same object for as long as it is asked for in the same way."""
        asked, last = vars(self).get("_curve", (None, None))
        if asked != (asking := (name, mirrored, spacing, unit, identity)):
            shape = self.points, self.closed, self.landmarks
            last = Curve(name, *shape, mirrored, self.keep_start, spacing, unit, identity)
            vars(self)["_curve"] = asking, last
        return last
