"""From a file's coordinates to ours: pixels, x right, y down, pixel centres at integers."""

import re
from collections.abc import Sequence
from dataclasses import dataclass
from pathlib import Path

import numpy as np

from aias_app.curves.curve import Array, Point, defect
from aias_app.errors import InputError
from aias_app.formats import limits
from aias_app.formats.pictures.images import PICTURE_SUFFIXES, Header, readable_header
from aias_app.formats.records import MM_PER_UNIT, Question, RawCurve, ReadOptions

UNKNOWN_UNIT = "units"
_LENGTHS: dict[str | int, str] = {"mm": "Millimetres", "cm": "Centimetres", "um": "Micrometres"}


def point_ranges(text: str) -> list[tuple[int, int | None]]:
    """The first and last point of each part of "1-35, 40, 60-45, 70-". None is the last of all."""
    ranges: list[tuple[int, int | None]] = []
    for part in text.split(","):
        found = re.fullmatch(r"\s*([1-9]\d{0,8})\s*(?:([-–:])\s*([1-9]\d{0,8})?\s*)?", part)
        if not found:
            raise InputError(f"{text!r} is no range of points; count from 1, as in 1-35,40")
        first = int(found[1])
        ranges.append((first, int(found[3]) if found[3] else None if found[2] else first))
    return ranges


def keep_points(trace: RawCurve, ranges: Sequence[tuple[int, int | None]]) -> None:
    count, parts = len(trace.points), []
    for first, last in ranges:
        last = last or max(count, first)
        if max(first, last) > count:
            raise InputError(f"has {count} points, so no point {max(first, last)}")
        part = trace.points[min(first, last) - 1 : max(first, last)]
        parts.append(part if first <= last else part[::-1])
    points = np.concatenate(parts)
    if len(points) < count:  # a part of a closed curve need not be closed
        trace.closed = None
    trace.points = points


def check_points(points: Array) -> None:
    limits.check(len(points), limits.POINTS_A_CURVE, "points")
    if len(points) and limits.COORDINATE < np.abs(points).max() < np.inf:
        raise InputError(f"has a coordinate beyond {limits.COORDINATE:g}")
    if cause := defect(points):
        raise InputError(cause)


def repeats_first_point(points: Array) -> bool:
    """To within rounding, which is judged by the size of the curve."""
    (x, y), (last_x, last_y) = points[0].tolist(), points[-1].tolist()
    mid_x, mid_y = points[len(points) // 2].tolist()
    return abs(x - last_x) + abs(y - last_y) <= 1e-9 * (abs(x - mid_x) + abs(y - mid_y))


def ends_meet(outlines: Sequence[Array]) -> bool:
    """Whether the gap between the ends is, on every curve, just one more step along it."""
    gaps_in_steps = []
    for points in outlines:
        steps = np.hypot(*(points[1:] - points[:-1]).T)
        gap, length = np.hypot(*(points[0] - points[-1])), steps.sum()
        if gap > 1.5 * steps.max() or gap > 0.08 * length:
            return False
        gaps_in_steps.append(gap * len(steps) / length)
    return bool(outlines) and bool(np.median(gaps_in_steps) <= 1.5)


@dataclass(frozen=True)
class Frame:
    """How a specimen's coordinates become ours."""

    image: Path | None  # unless the specimen cannot be placed on it
    spacing: Point
    unit: str
    factor: Point
    shift: Point

    def points(self, points: Array) -> Array:
        is_same = (self.factor, self.shift) == ((1, 1), (0, 0))
        return points if is_same else points * self.factor + self.shift

    def point(self, point: Point) -> Point:
        return point[0] * self.factor[0] + self.shift[0], point[1] * self.factor[1] + self.shift[1]


@dataclass
class Converter:
    """Applies the unit and origin, and collects the questions that they raise."""

    options: ReadOptions

    def __post_init__(self) -> None:
        self.questions: dict[str, Question] = {}
        self.headers: dict[Path, Header | None] = {}

    def frame(self, trace: RawCurve, image: Path | None) -> Frame:
        factor, shift, spacing = (1.0, 1.0), (0.0, 0.0), (1.0, 1.0)
        unit = self._unit(trace, image)
        if trace.scale:
            if unit != "px":
                spacing = (trace.scale * MM_PER_UNIT.get(unit, 1.0),) * 2
        elif unit in MM_PER_UNIT:
            header, size = self._header(image), MM_PER_UNIT[unit]
            if header and header.spacing:
                spacing = header.spacing
                size /= header.magnification  # other tools know only the detector's pixels
                factor = (size / spacing[0], size / spacing[1])
            else:
                spacing, image = (size, size), None
        if unit == "px" and not trace.y_up:
            shift = (-float(self._origin(trace, image)),) * 2
        if trace.y_up:
            header = self._header(image)
            factor, shift = (1.0, -1.0), (0.0, header.size[1] - 1.0 if header else 0.0)
        is_dicom = image and image.suffix.lower() not in PICTURE_SUFFIXES
        if unit == "px" and is_dicom and (header := self._header(image)):
            spacing, unit = header.spacing or (1.0, header.aspect), "mm" if header.spacing else unit
        return Frame(image, spacing, "mm" if unit in MM_PER_UNIT else unit, factor, shift)

    def _header(self, image: Path | None) -> Header | None:
        if image and image not in self.headers:
            self.headers[image] = readable_header(image)
        return self.headers[image] if image else None

    def _unit(self, trace: RawCurve, image: Path | None) -> str:
        given = self.options.unit
        if trace.unit:
            return trace.unit
        if trace.scale:
            choices = {UNKNOWN_UNIT: "Not known", **_LENGTHS, "px": "Ignore the scale"}
            self._ask("unit", "What unit is the scale in?", choices, given or UNKNOWN_UNIT)
            return given or UNKNOWN_UNIT
        if trace.origin is None:
            header = self._header(image)
            calibrated = bool(header and header.spacing)
            # BoneFinder writes millimetres for the images that state their spacing.
            unit = given if given and given != UNKNOWN_UNIT else "mm" if calibrated else "px"
            choices = {"px": "Pixels", **_LENGTHS}
            self._ask("unit", "What unit are the points in?", choices, unit, calibrated)
            return unit
        return given if given in MM_PER_UNIT else "px"

    def _origin(self, trace: RawCurve, image: Path | None) -> int:
        origin = self.options.origin or 0
        if trace.origin is None:
            choices: dict[str | int, str] = {0: "0 (BoneFinder, Python)", 1: "1 (menpo, MATLAB)"}
            matters = bool(image and self.options.images)
            self._ask("origin", "Do pixels count from 0 or from 1?", choices, origin, matters)
        return origin if trace.unit is None else 0

    def _ask(
        self,
        option: str,
        text: str,
        choices: dict[str | int, str],
        answer: str | int,
        matters: bool = False,
    ) -> None:
        guessed = getattr(self.options, option) is None
        if (guessed and matters) or option not in self.questions:
            required = guessed and matters
            self.questions[option] = Question(option, text, choices, answer, required, guessed)
