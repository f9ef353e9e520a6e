"""One reader's, or the search's, version of a specimen."""

from collections.abc import Mapping
from dataclasses import dataclass, field
from datetime import UTC, datetime
from typing import Literal

import numpy as np

from aias_app.curves.curve import Array, Point
from aias_app.study.state.outline import Outline

Status = Literal["to do", "to review", "traced", "checked"]

UNSURE = 0.5  # the doubt from which a place deserves a look


@dataclass(frozen=True)
class Signature:
    """Who makes an edit, and when."""

    reader: str = ""
    time: str = field(default_factory=lambda: datetime.now(UTC).isoformat(timespec="seconds"))


@dataclass(frozen=True)
class Reading:
    outlines: Mapping[str, Outline] = field(default_factory=dict)  # by structure
    points: Mapping[str, Point] = field(default_factory=dict)  # the free ones
    corrections: Mapping[str, Point] = field(default_factory=dict)  # of constructions, by name
    status: Status = "traced"
    reader: str = ""
    time: str = ""  # of its last edit, in ISO 8601; empty where that is not known
    automatic: bool = False  # just as the search found it
    confidence: float | None = None  # of the search that it is, or began as; from 0 to 1
    doubts: Mapping[str, float] = field(default_factory=dict)  # the search's, of free points
    sample: str = ""  # the blind sample that it was read in
    revises: bool = False  # it began as a person's reading, and so is no independent one

    @property
    def finished(self) -> bool:
        return self.status in ("traced", "checked")

    @property
    def parts(self) -> set[str]:
        return {*self.outlines, *self.points}

    @property
    def places(self) -> Array:
        """The (n, 2) points of all its parts."""
        free = np.reshape(list(self.points.values()), (-1, 2))
        return np.vstack([free, *(each.points for each in self.outlines.values())])

    def same_tracing(self, other: "Reading") -> bool:
        """Whether the analysis would see no difference."""
        return self is other or (
            (self.points, self.corrections) == (other.points, other.corrections)
            and self.outlines.keys() == other.outlines.keys()
            and all(each.same_curve(other.outlines[name]) for name, each in self.outlines.items())
        )
