"""How a file's coordinates lie on an image."""

from dataclasses import dataclass
from pathlib import Path

from aias_app.curves.curve import Array, Point
from aias_app.formats.pictures.images import Header
from aias_app.formats.pictures.plain import TURNS


@dataclass(frozen=True)
class Frame:
    """How a specimen's coordinates become ours: x and y may be swapped, then scaled and shifted."""

    image: Path | None = None  # unless the specimen cannot be placed on it
    spacing: Point = (1.0, 1.0)
    unit: str = "px"
    factor: Point = (1.0, 1.0)
    shift: Point = (0.0, 0.0)
    swapped: bool = False
    mirrored: bool = False  # the image is stored as a mirror image

    def points(self, points: Array) -> Array:
        points = points[:, ::-1] if self.swapped else points
        is_same = (self.factor, self.shift) == ((1, 1), (0, 0))
        return points if is_same else points * self.factor + self.shift

    def point(self, point: Point) -> Point:
        x, y = point[::-1] if self.swapped else point
        return x * self.factor[0] + self.shift[0], y * self.factor[1] + self.shift[1]

    def back(self, points: Array) -> Array:
        points = (points - self.shift) / self.factor
        return points[:, ::-1] if self.swapped else points


def upright(header: Header) -> Frame:
    """From an image as it is stored to the image as EXIF turns it."""
    swapped, down, across = TURNS.get(header.orientation, (False, 1, 1))
    width, height = header.size
    shift = (width - 1.0) * (across < 0), (height - 1.0) * (down < 0)
    return Frame(factor=(across, down), shift=shift, swapped=swapped)
