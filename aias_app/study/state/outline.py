"""A curve as a person edits it, with all that is noted about it."""

from collections.abc import Mapping
from dataclasses import dataclass, field, fields
from functools import cached_property
from operator import attrgetter
from typing import Any

import numpy as np

from aias_app.curves import polyline
from aias_app.curves.curve import Array, Curve, Point, Side, defect
from aias_app.curves.spline import through
from aias_app.study.state.film import Calibration, Status

WHOLE = (0.0, 1.0)


@dataclass(frozen=True, eq=False)
class Outline:
    """(n, 2) handles in the film's pixels, or in the coordinates of the file they came from."""

    id: str
    handles: Array
    smooth: bool = False  # a spline passes through the handles; else straight lines join them
    closed: bool = False
    trim: tuple[float, float] = WHOLE  # the positions along `whole` of an open curve's ends
    keep_start: bool = False
    landmarks: Mapping[str, Point] = field(default_factory=dict)
    side: Side | None = None
    film: str | None = None
    calibration: Calibration | None = None  # counts where no film has one
    status: Status = "traced"
    reason: str = ""  # why it is excluded
    note: str = ""
    automatic: bool = False  # found by the search, and not yet accepted by a person
    confidence: float | None = None  # of that search, from 0 to 1; kept once accepted
    group: str = ""

    def __post_init__(self) -> None:
        handles = np.array(self.handles, dtype=float).reshape(-1, 2)
        handles.flags.writeable = False
        marks = {name: (float(x), float(y)) for name, (x, y) in self.landmarks.items()}
        trim = float(self.trim[0]), float(self.trim[1])
        vars(self).update(handles=handles, landmarks=marks, trim=trim)

    def __eq__(self, other: Any) -> bool:
        return (
            isinstance(other, Outline)
            and _details(self) == _details(other)
            and np.array_equal(self.handles, other.handles, equal_nan=True)
        )

    @classmethod
    def of(cls, curve: Curve, **details: Any) -> "Outline":
        """The outline of a curve that was read from a file or generated."""
        if (curve.spacing, curve.unit) != ((1.0, 1.0), "px"):
            details.setdefault("calibration", Calibration(curve.spacing, "file", unit=curve.unit))
        shape = {"closed": curve.closed, "keep_start": curve.keep_start}
        return cls(curve.name, curve.points, **{**shape, "landmarks": curve.landmarks, **details})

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

    def curve(self, spacing: Point, unit: str, mirrored: bool) -> Curve:
        """The same object for as long as it is asked for in the same way."""
        last: Curve | None = vars(self).get("_curve")
        if last is None or (last.spacing, last.unit, last.mirrored) != (spacing, unit, mirrored):
            last = vars(self)["_curve"] = Curve(
                self.id,
                self.points,
                closed=self.closed,
                landmarks=self.landmarks,
                mirrored=mirrored,
                keep_start=self.keep_start,
                spacing=spacing,
                unit=unit,
            )
        return last


_details = attrgetter(*(each.name for each in fields(Outline) if each.name != "handles"))
