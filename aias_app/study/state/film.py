"""An image that a study refers to, and the size of its pixels."""

from dataclasses import dataclass
from pathlib import Path
from typing import Literal

from aias_app.curves.curve import Point
from aias_app.formats import cells
from aias_app.formats.pictures.finding import image_name
from aias_app.formats.pictures.images import Header

FilmStatus = Literal["to do", "traced", "checked", "excluded"]


@dataclass(frozen=True)
class Calibration:
    """The size of a pixel. The magnification is kept apart, so that it is applied only once."""

    pixel: Point  # `unit`s per pixel in x and in y
    source: str  # "header", "detector", "ruler", "marker ball", "magnification" or "file"
    magnification: float = 1.0
    unit: str = "mm"

    @property
    def spacing(self) -> Point:
        """`unit`s per pixel in the patient."""
        return self.pixel[0] / self.magnification, self.pixel[1] / self.magnification


@dataclass(frozen=True)
class Film:
    id: str
    path: Path
    calibration: Calibration | None = None
    aspect: float = 1.0  # a pixel's height over its width, which counts where uncalibrated
    mirrored: bool = False  # stored as a mirror image, so that a left hip looks like a right one
    status: FilmStatus = "to do"
    reason: str = ""  # why it is excluded
    note: str = ""
    subject: str = ""
    visit: str = ""
    content: str = ""  # by which its file is known, wherever that lies
    size: tuple[int, int] | None = None  # in pixels, once its header has been read
    copy_of: str = ""  # the content of the film that it is a bare copy of
    sample: str = ""  # the blind sample that it was copied for

    @property
    def alias(self) -> str | None:
        """Its ID, if it was renamed: exports then give that, and not its path."""
        name = cells.composed(image_name(self.path))
        # Where names clash, an ID has some of its folders before it.
        folders = cells.composed("_".join(self.path.parent.parts))
        has_folders = self.id.endswith(f"_{name}") and (
            f"_{self.id.removesuffix(name)}" in f"_{folders}_"
        )
        return None if self.id == name or has_folders else self.id


def header_calibration(image: Header) -> Calibration | None:
    """What the image's own header says of its pixels."""
    if image.spacing is None:
        return None
    if (factor := image.magnification) != 1:
        detector = image.spacing[0] * factor, image.spacing[1] * factor
        return Calibration(detector, "magnification", factor)
    return Calibration(image.spacing, "detector" if image.at_detector else "header")
