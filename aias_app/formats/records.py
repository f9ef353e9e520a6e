"""What goes into a reading of curves, what each reader yields, and what comes out."""

from collections import Counter
from collections.abc import Collection, Mapping, Sequence
from dataclasses import dataclass, field, replace
from pathlib import Path

import numpy as np

from aias_app.curves.configuration import Configuration
from aias_app.curves.curve import Array, Curve, Identity, Point, Side
from aias_app.curves.protocol import Protocol
from aias_app.errors import InputError
from aias_app.formats.pictures.images import Header

ALL_STRUCTURES = "all"
TOGETHER = "together"
NO_IDS = "none"
NO_POINTS = np.empty((0, 2))  # of a specimen that has only landmarks
WORLD = "world"  # a unit: mm on an image that states its pixel size, else pixels
SHARES = "shares"  # a unit: the width and the height of the image
MM_PER_UNIT = {"mm": 1.0, "cm": 10.0, "um": 0.001}


@dataclass(frozen=True)
class ReadOptions:
    """The user's answers. None leaves the matter to the files."""

    closed: bool | None = None
    structure: str | None = None  # labels or numbers from 1, with commas; "all"; "together"
    unit: str | None = None  # "px" or a key of MM_PER_UNIT
    origin: int | None = None  # the coordinate of the first pixel's centre: 0 or 1
    layout: str | None = None  # a key of layouts.LAYOUTS
    ids: str | None = None  # the column of a long table that tells its curves apart, or NO_IDS
    pictures: str | None = None  # a key of masks.PICTURES
    read_as: str | None = None  # a key of listing.READINGS
    points: str | None = None  # the points to keep, counted from 1, such as "1-35,40"
    landmarks: Path | None = None  # a table of curve, landmark, x, y
    images: tuple[Path, ...] = ()  # more places in which to find the curves' images
    namesakes: bool | None = None  # curves lie on a project's images that merely have their names
    protocol: Protocol | None = None  # says what is closed, and which landmarks are free points
    side: Side | None = None  # to show; by default the right, unless only left ones are named


@dataclass(frozen=True)
class Skipped:
    """Something that gave no curve. The cause reads on from the file's name."""

    file: Path
    cause: str
    line: int | None = None

    def __str__(self) -> str:
        place = f"{self.file}, line {self.line}" if self.line else str(self.file)
        return " ".join(f"{place}: {self.cause}".splitlines())

    def within(self, folder: Path) -> "Skipped":
        """With the file's path from this folder on, where it lies in it."""
        is_inside = self.file.is_relative_to(folder)
        return replace(self, file=self.file.relative_to(folder)) if is_inside else self


class Ignored(Skipped):
    """Something sound that is no curve, such as a table of ages or a rectangle."""


class NotCurvesError(InputError):
    """A file that holds something else."""


class NotPlanarError(InputError):
    def __init__(self) -> None:
        super().__init__("holds 3-D points: only outlines in a plane can be read")


class LandmarkTableError(NotCurvesError):
    def __init__(self) -> None:
        super().__init__("is a table of landmarks")


@dataclass(frozen=True)
class Question:
    """Something that the files leave open. The reading went ahead with `answer`."""

    option: str  # the field of ReadOptions, and the flag, that answers it
    text: str
    choices: Mapping[str | int, str]  # each answer, in words
    answer: str | int
    required: bool = False  # no guess is safe: a person must answer
    guessed: bool = False  # nobody has answered, and the files give little to go on


@dataclass(slots=True, eq=False)
class RawCurve:
    """A curve as its file has it, before any choice, conversion or check."""

    file: Path
    points: Array
    name: str = ""  # empty: named after the file
    line: int | None = None
    closed: bool | None = None
    structure: str = ""  # which of a specimen's parts this is
    number: int = 1  # its place among those parts
    group: str = ""  # tells apart the specimens of one name
    identity: Identity | None = None  # where the file states any of it
    landmarks: Mapping[str, Point] = field(default_factory=dict)  # of the whole specimen
    free: Collection[str] = ()  # those that the file states to lie on no curve
    image: str = ""  # the image's path, as written in the file
    unit: str | None = None  # of the coordinates, or of `scale` where there is one
    scale: float | None = None  # units per pixel
    origin: int | None = 0  # None: not stated, and not settled by custom
    y_up: bool = False
    spacing: Point | None = None  # mm per pixel
    canvas: tuple[int, int] | None = None  # the width and height of the image that it was drawn on
    ignores_turn: bool = False  # it was drawn on the image as stored, whatever EXIF says
    holds_image: bool = False  # the file has a copy of the image
    is_listed: bool = False  # the file calls its points landmarks, yet they may be an outline

    @property
    def is_points(self) -> bool:
        return self.points is NO_POINTS


Entry = RawCurve | Skipped | Question


@dataclass(eq=False)
class Contents:
    """All that some files gave. Specimens have distinct names, and no curve has a defect."""

    specimens: list[Configuration] = field(default_factory=list)
    protocol: Protocol = field(default_factory=Protocol)  # that the files imply
    images: dict[str, Path] = field(default_factory=dict)  # by specimen
    sources: dict[str, Path] = field(default_factory=dict)  # by specimen
    other_images: list[Path] = field(default_factory=list)  # found, but with no curve
    headers: dict[Path, Header] = field(default_factory=dict)  # those that were needed
    landmark_tables: list[Path] = field(default_factory=list)  # found, but not applied
    skipped: list[Skipped] = field(default_factory=list)
    ignored: list[Ignored] = field(default_factory=list)
    questions: list[Question] = field(default_factory=list)
    notes: list[str] = field(default_factory=list)
    side: Side | None = None  # that the specimens are mirrored to show

    @property
    def curves(self) -> list[Curve]:
        """Those of every structure. Each bears its specimen's name."""
        return [curve for specimen in self.specimens for curve in specimen.curves.values()]


def grouped(ignored: Sequence[Ignored], folder: Path = Path()) -> list[str]:
    """A line for each cause, since one can hold for thousands of files."""
    causes = Counter(each.cause for each in ignored)
    first = {each.cause: each for each in reversed(ignored)}
    return [
        f"Left out {first[cause].within(folder)}" + f" (and {count - 1:,} alike)" * (count > 1)
        for cause, count in causes.most_common()
    ]
