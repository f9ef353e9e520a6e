"""ImageJ's selections: a .roi file, or a zip of them."""

import logging
import re
import zipfile
from collections.abc import Iterator, Sequence
from pathlib import Path, PurePosixPath
from typing import TYPE_CHECKING

import numpy as np

from aias_app.curves import polyline
from aias_app.curves.configuration import Configuration
from aias_app.curves.curve import Array, Curve
from aias_app.errors import InputError
from aias_app.formats import files, limits, saving
from aias_app.formats.outgoing import Outgoing
from aias_app.formats.pictures.frames import upright
from aias_app.formats.pictures.images import Header
from aias_app.formats.records import Entry, Ignored, NotCurvesError, RawCurve, ReadOptions, Skipped

if TYPE_CHECKING:
    from roifile import ImagejRoi

_CLOSED = {"POLYGON": True, "FREEHAND": True, "TRACED": True, "POLYLINE": False, "FREELINE": False}
_OTHERS = {
    "POINT": "loose points",
    "RECT": "a rectangle",
    "LINE": "a straight line",
    "ANGLE": "an angle",
}
# ImageJ counts an area's outline from the corners of pixels, and a line from their centres.
_CORNER = 0.5
_NAMED = b"Selections are named by structure"
_OVAL_POINTS = 128
_SPLINE_STEPS = 24  # from one handle to the next
_AUTOMATIC_NAME = re.compile(r"\d{4,5}(-\d+)+")

# The library logs what it makes of a damaged file; we report that ourselves.
logging.getLogger("roifile").addHandler(logging.NullHandler())


def read(path: Path, options: ReadOptions) -> Iterator[Entry]:
    files.check_size(path)
    if path.suffix.lower() == ".roi":
        yield from _traces(path, path.read_bytes())
        return
    with files.decoding("zip archive"), zipfile.ZipFile(path) as archive:
        members = [
            name
            for name in archive.namelist()
            if name.lower().endswith(".roi")
            and not any(part.startswith(files.HIDDEN) for part in PurePosixPath(name).parts)
        ]
        if not members:
            raise NotCurvesError("holds no ImageJ selections; unpack it to read other files")
        files.check_unpacked_size(archive)
        limits.check(len(members), limits.CURVES, "selections")
        contents = {PurePosixPath(name): archive.read(name) for name in members}
    traces: list[RawCurve] = []
    for member, data in contents.items():
        try:
            found = _traces(path, data)
        except InputError as error:
            kind = Ignored if isinstance(error, NotCurvesError) else Skipped
            yield kind(path, f"{member} {error}")
            continue
        number = traces[-1].number + 1 if traces else 1
        for trace in found:
            trace.number = number
            trace.structure = str(number) if _AUTOMATIC_NAME.fullmatch(member.stem) else member.stem
        traces += found
    if len(traces) == 1 and archive.comment != _NAMED:  # its name then tells it from nothing
        traces[0].structure = ""
    yield from traces


def _traces(path: Path, data: bytes) -> list[RawCurve]:
    from roifile import ImagejRoi

    with files.decoding("ImageJ selection"), np.errstate(all="ignore"):
        outlines, closed = _outlines(ImagejRoi.frombytes(data))
    return [
        RawCurve(path, points - _CORNER * closed, closed=closed, unit="px", ignores_turn=True)
        for points in outlines
    ]


def _outlines(roi: "ImagejRoi") -> tuple[list[Array], bool]:
    """What ImageJ draws, and whether that is closed."""
    from roifile import ROI_OPTIONS

    kind = roi.roitype.name
    if roi.composite:  # such as a brush paints
        return _apart([np.array(part, float) for part in roi.coordinates(multi=True)]), True
    if kind == "OVAL":
        box = roi.left, roi.top, roi.right - roi.left, roi.bottom - roi.top
        x, y, width, height = (roi.xd, roi.yd, roi.widthd, roi.heightd) if roi.widthd else box
        turn = np.linspace(0, 2 * np.pi, _OVAL_POINTS, endpoint=False)
        return [
            np.c_[x + width * (1 + np.cos(turn)) / 2, y + height * (1 + np.sin(turn)) / 2]
        ], True
    if kind not in _CLOSED:
        raise NotCurvesError(f"holds {_OTHERS.get(kind, 'no selection')}, not a curve")
    points, closed = np.array(roi.coordinates(), dtype=float).reshape(-1, 2), _CLOSED[kind]
    is_fitted = roi.options & ROI_OPTIONS.SPLINE_FIT and len(points) >= 3
    return [_spline(points, closed) if is_fitted else points], closed


def _apart(rings: list[Array]) -> list[Array]:
    """Areas side by side are specimens. Of any others it is unclear which is meant."""
    lows, highs = (np.array([end(ring, axis=0) for ring in rings]) for end in (np.min, np.max))
    spans = (highs - lows).max(1)
    largest = spans.argmax()
    is_hole = ((lows > lows[largest]) & (highs < highs[largest])).all(1)
    if is_hole.any() or spans.min() < spans.max() / 3:
        raise InputError("holds a selection with holes or specks: split it in ImageJ")
    return rings


def _spline(handles: Array, closed: bool) -> Array:
    """ImageJ's: cubic, with knots spaced by the square roots of the chords."""
    from scipy.interpolate import CubicSpline

    walk = polyline.path(handles, closed)
    chords = np.diff(polyline.arc_lengths(walk))
    knots = np.r_[0, np.sqrt(np.maximum(chords, 1e-6)).cumsum()]
    spline = CubicSpline(knots, walk, bc_type="periodic" if closed else "natural")
    return spline(np.linspace(0, knots[-1], _SPLINE_STEPS * len(chords) + 1, endpoint=not closed))


def write(path: Path, specimens: Sequence[Configuration], outgoing: Outgoing) -> None:
    """A polygon or a polyline, or a zip of several. Each coordinate keeps about seven digits."""
    (specimen,), several = specimens, outgoing.has_several
    selections = {
        name: _selection(path, curve, name if several else curve.name, outgoing.header(specimen))
        for name, curve in specimen.curves.items()
    }
    with saving.atomic(path) as temporary:
        if not several:
            temporary.write_bytes(*selections.values())
            return
        with zipfile.ZipFile(temporary, "w") as archive:
            archive.comment = _NAMED
            for stem, data in zip(files.file_names(selections), selections.values(), strict=True):
                archive.writestr(zipfile.ZipInfo(f"{stem}.roi"), data)


def as_stored(points: Array, header: Header | None) -> Array:
    """ImageJ does not turn a photo as EXIF asks."""
    return upright(header).back(points) if header else points


def _selection(path: Path, curve: Curve, name: str, header: Header | None) -> bytes:
    from roifile import ROI_OPTIONS, ROI_TYPE, ImagejRoi

    points = as_stored(curve.points, header) + _CORNER * curve.closed
    if not -5000 <= points.min() <= points.max() <= 32_000 or np.ptp(points) > 32_000:
        raise InputError(f"{path}: ImageJ cannot hold coordinates outside -5,000 to 32,000")
    roi = ImagejRoi.frompoints(points.astype(np.float32), name=name)
    roi.roitype = ROI_TYPE.POLYGON if curve.closed else ROI_TYPE.POLYLINE
    roi.options |= ROI_OPTIONS.SUB_PIXEL_RESOLUTION
    return roi.tobytes()
