"""A traced outline."""

from collections.abc import Mapping
from dataclasses import dataclass, field
from typing import Literal

import numpy as np
from numpy.typing import NDArray

Array = NDArray[np.float64]
Mask = NDArray[np.bool_]
Point = tuple[float, float]
Side = Literal["left", "right"]
SIDES: tuple[Side, ...] = ("left", "right")

# Width over length below which a curve counts as straight, rounding in a file included.
STRAIGHT = 1e-3


@dataclass(frozen=True)
class Identity:
    """Whose specimen it is, of which side and when. What is not known is empty."""

    subject: str = ""
    side: Side | None = None
    visit: str = ""


@dataclass(frozen=True, eq=False)
class Curve:
    """A polyline of (n, 2) points in its own coordinates: x right, y down.

    A closed curve joins its last point to its first. `spacing` and `mirrored` apply to the
    analysis alone, so every result comes back in the curve's own coordinates.
    """

    name: str
    points: Array
    closed: bool = False
    landmarks: Mapping[str, Point] = field(default_factory=dict)
    mirrored: bool = False
    keep_start: bool = False  # a person chose the start and direction: do not search for them
    spacing: Point = (1.0, 1.0)  # `unit`s per step in x and in y
    unit: str = "px"
    identity: Identity = Identity()
    shows: Side | None = None  # the side that it was mirrored to, if it was read with no model

    def __post_init__(self) -> None:
        points = np.array(self.points, dtype=float)
        points.flags.writeable = False
        object.__setattr__(self, "points", points)

    @property
    def axes(self) -> Array:
        """The factors on x and y that take own coordinates to those of the analysis."""
        return np.array([-self.spacing[0] if self.mirrored else self.spacing[0], self.spacing[1]])


def defect(points: Array) -> str | None:
    """Why these points make no usable curve, as words that follow its name; None if they do."""
    if points.ndim != 2 or points.shape[1] != 2:
        return "is not a list of x, y points"
    if not np.isfinite(points).all():
        return f"has no finite number at point {np.isfinite(points).all(1).argmin() + 1}"
    if len(points) >= 3:
        centred = points - np.ones(len(points)) @ points / len(points)  # sooner than `mean`
        (xx, xy), (_, yy) = (centred.T @ centred).tolist()
        if xx * yy - xy * xy > (STRAIGHT * (xx + yy)) ** 2:
            return None
    if len(np.unique(points, axis=0)) < 3:
        return "has fewer than 3 distinct points"
    return "is a straight line"


def opposite(side: Side) -> Side:
    return "left" if side == "right" else "right"
