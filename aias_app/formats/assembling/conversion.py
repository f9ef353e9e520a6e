"""From a file's coordinates to ours: pixels, x right, y down, pixel centres at integers."""

import re
from collections.abc import Sequence
from dataclasses import dataclass, replace
from pathlib import Path

import numpy as np

from aias_app.curves.curve import STRAIGHT, Array, defect
from aias_app.errors import InputError
from aias_app.formats import limits
from aias_app.formats.pictures.frames import Frame, upright
from aias_app.formats.pictures.images import Header, readable_header
from aias_app.formats.records import MM_PER_UNIT, SHARES, WORLD, Question, RawCurve, ReadOptions

_AS_IT_IS = Frame()
_PLAIN_PICTURES = (".png", ".jpg", ".jpeg", ".bmp")  # which have no pixel size, and one page
_CHECKED_AT_ONCE = 200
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


def surely_sound(curves: Sequence[Array]) -> list[bool]:
    """For many curves at once, which would plainly pass `check_points`."""
    sure: list[bool] = []
    for first in range(0, len(curves), _CHECKED_AT_ONCE):
        some = curves[first : first + _CHECKED_AT_ONCE]
        counts = np.array([len(points) for points in some])
        if not 3 <= counts.min() <= counts.max() <= limits.POINTS_A_CURVE:
            sure += [False] * len(some)
            continue
        starts = counts.cumsum() - counts
        x, y = np.concatenate(some).T.copy()
        with np.errstate(all="ignore"):
            reach = np.abs(x[starts]) + np.abs(y[starts])
            x, y = x - np.repeat(x[starts], counts), y - np.repeat(y[starts], counts)
            sx, sy, xx, xy, yy = (np.add.reduceat(v, starts) for v in (x, y, x * x, x * y, y * y))
            reach += np.sqrt(xx + yy)
            xx, xy, yy = xx - sx * sx / counts, xy - sx * sy / counts, yy - sy * sy / counts
            is_wide = xx * yy - xy * xy > (2 * STRAIGHT * (xx + yy)) ** 2
        sure += (is_wide & (reach < limits.COORDINATE)).tolist()
    return sure


def repeats_first_point(points: Array) -> bool:
    """To within rounding, which is judged by the size of the curve."""
    at, half = points.item, len(points) // 2
    x, y = at(0, 0), at(0, 1)
    gap = abs(x - at(-1, 0)) + abs(y - at(-1, 1))
    return gap <= 1e-9 * (abs(x - at(half, 0)) + abs(y - at(half, 1)))


@dataclass
class Converter:
    """Applies the unit and origin, and collects the questions that they raise."""

    options: ReadOptions

    def __post_init__(self) -> None:
        self.questions: dict[str, Question] = {}
        self.headers: dict[Path, Header | None] = {}
        self.resized: set[Path] = set()  # images whose curves were drawn on a copy of another size

    def frame(self, trace: RawCurve, image: Path | None) -> Frame:
        """Refuses a specimen that cannot lie on this image."""
        unit = self._unit(trace, image)
        is_moved = image or trace.y_up or trace.spacing or trace.origin != 0 or self.options.origin
        if unit == "px" and not is_moved:
            return _AS_IT_IS
        if trace.y_up:
            header = self._header(image)
            frame = Frame(image, factor=(1, -1), shift=(0, header.size[1] - 1.0 if header else 0))
            if trace.scale and unit != "px":
                size = trace.scale * MM_PER_UNIT.get(unit, 1.0)
                frame = replace(
                    frame, spacing=(size, size), unit="mm" if unit in MM_PER_UNIT else unit
                )
        elif unit in MM_PER_UNIT:
            frame = self._from_lengths(image, MM_PER_UNIT[unit])
        else:
            frame = self._from_pixels(trace, image)
        if not frame.image or frame.image.suffix.lower() in _PLAIN_PICTURES:
            return frame
        if header := self._header(image):
            if unit in ("px", SHARES) and (header.spacing or not trace.spacing):
                spacing = header.spacing or (1.0, header.aspect)
                frame = replace(frame, spacing=spacing, unit="mm" if header.spacing else "px")
            return replace(frame, mirrored=header.mirrored)
        return frame

    def _from_lengths(self, image: Path | None, size: float) -> Frame:
        header = self._header(image)
        if not (header and header.spacing):
            return Frame(None, (size, size), "mm")
        size /= header.magnification  # other tools know only the detector's pixels
        return Frame(
            image, header.spacing, "mm", (size / header.spacing[0], size / header.spacing[1])
        )

    def _from_pixels(self, trace: RawCurve, image: Path | None) -> Frame:
        origin = self._origin(trace, image)
        needs_header = trace.canvas or trace.ignores_turn or trace.unit == SHARES
        header, frame = self._header(image) if needs_header else None, _AS_IT_IS
        if trace.unit == SHARES:
            if not header:
                raise InputError("is in shares of its image, which was not found: give the images")
            frame = Frame(factor=header.size, shift=(-0.5, -0.5))
        elif header and image and trace.canvas != header.size:
            frame = self._fitted(trace, image, header)
        elif origin:
            frame = Frame(shift=(-origin, -origin))
        if trace.spacing:
            x, y = np.divide(trace.spacing[:: -1 if frame.swapped else 1], np.abs(frame.factor))
            frame = replace(frame, spacing=(x.item(), y.item()), unit="mm")
        return replace(frame, image=image) if image else frame

    def _fitted(self, trace: RawCurve, image: Path, header: Header) -> Frame:
        """For a drawing on the image before it was turned, or on a smaller or larger copy."""
        if not trace.canvas or (header.orientation > 4 and trace.canvas == header.size[::-1]):
            return upright(header)
        (width, height), (own_width, own_height) = header.size, trace.canvas
        x, y = width / own_width, height / own_height
        if abs(height / x - own_height) > 1 and abs(width / y - own_width) > 1:
            raise InputError(
                f"was drawn on an image of {own_width} × {own_height} pixels, "
                f"but {image.name} has {width} × {height}"
            )
        self.resized.add(image)
        return Frame(factor=(x, y), shift=((x - 1) / 2, (y - 1) / 2))

    def _header(self, image: Path | None) -> Header | None:
        if image and image not in self.headers:
            self.headers[image] = readable_header(image)
        return self.headers[image] if image else None

    def _unit(self, trace: RawCurve, image: Path | None) -> str:
        given = self.options.unit
        if trace.unit == WORLD:
            header = self._header(image)
            return given if given in MM_PER_UNIT else "mm" if header and header.spacing else "px"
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
