"""ImageJ's selections: a .roi file, or a zip of them."""

import logging
import re
import zipfile
from collections.abc import Iterator
from pathlib import Path, PurePosixPath
from typing import TYPE_CHECKING

import numpy as np

from aias_app.curves.curve import Curve
from aias_app.errors import InputError
from aias_app.formats import files, limits, saving
from aias_app.formats.records import Entry, Ignored, NotCurvesError, RawCurve, ReadOptions, Skipped

if TYPE_CHECKING:
    from roifile import ImagejRoi

_CLOSED = {"POLYGON": True, "FREEHAND": True, "TRACED": True, "POLYLINE": False, "FREELINE": False}
_OTHERS = {
    "POINT": "loose points",
    "OVAL": "an oval",
    "RECT": "a rectangle",
    "LINE": "a straight line",
    "ANGLE": "an angle",
}
# ImageJ counts an area's outline from the corners of pixels, and a line from their centres.
_CORNER = 0.5
_AUTOMATIC_NAME = re.compile(r"\d{4,5}(-\d+)+")

# The library logs what it makes of a damaged file; we report that ourselves.
logging.getLogger("roifile").addHandler(logging.NullHandler())


def read(path: Path, options: ReadOptions) -> Iterator[Entry]:
    files.check_size(path)
    if path.suffix.lower() == ".roi":
        yield _trace(path, path.read_bytes())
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
    traces = []
    for member, data in contents.items():
        try:
            trace = _trace(path, data)
        except InputError as error:
            kind = Ignored if isinstance(error, NotCurvesError) else Skipped
            yield kind(path, f"{member} {error}")
            continue
        traces.append(trace)
        trace.number = len(traces)
        is_named = not _AUTOMATIC_NAME.fullmatch(member.stem)
        trace.structure = member.stem if is_named else str(trace.number)
    if len(traces) == 1:  # its name then tells it from nothing
        traces[0].structure = ""
    yield from traces


def _trace(path: Path, data: bytes) -> RawCurve:
    from roifile import ImagejRoi

    with files.decoding("ImageJ selection"):
        roi = ImagejRoi.frombytes(data)
        kind = roi.roitype.name
        if roi.composite:
            raise NotCurvesError("holds a composite selection, not one curve")
        if kind not in _CLOSED:
            raise NotCurvesError(f"holds {_OTHERS.get(kind, 'no selection')}, not a curve")
        with np.errstate(invalid="ignore"):
            points = np.array(roi.coordinates(), dtype=float).reshape(-1, 2)
    closed = _CLOSED[kind]
    return RawCurve(path, points - _CORNER * closed, closed=closed, unit="px")


def write(path: Path, curve: Curve) -> None:
    """A polygon or a polyline. The format keeps about seven digits of each coordinate."""
    with saving.atomic(path) as temporary:
        temporary.write_bytes(_selection(path, curve).tobytes())


def _selection(path: Path, curve: Curve) -> "ImagejRoi":
    from roifile import ROI_OPTIONS, ROI_TYPE, ImagejRoi

    points = curve.points + _CORNER * curve.closed
    if not -5000 <= points.min() <= points.max() <= 32_000 or np.ptp(points) > 32_000:
        raise InputError(f"{path}: ImageJ cannot hold coordinates outside -5,000 to 32,000")
    roi = ImagejRoi.frompoints(points.astype(np.float32), name=curve.name)
    roi.roitype = ROI_TYPE.POLYGON if curve.closed else ROI_TYPE.POLYLINE
    roi.options |= ROI_OPTIONS.SUB_PIXEL_RESOLUTION
    return roi
