"""TPS files, as tpsDig writes them: y points up, and the scale has no unit."""

import json
import math
import re
from collections.abc import Iterator, Mapping, Sequence
from contextlib import suppress
from dataclasses import dataclass, field, replace
from pathlib import Path, PureWindowsPath

import numpy as np

from aias_app.curves.curve import Array, Curve
from aias_app.errors import InputError
from aias_app.formats import cells, files, saving
from aias_app.formats.pictures.images import Header, readable_header
from aias_app.formats.records import MM_PER_UNIT, Entry, RawCurve, ReadOptions, Skipped
from aias_app.formats.tabular.tables import spaced_pairs

_KEYWORD = re.compile(r"^[ \t]*([A-Za-z]+3?)[ \t]*=(.*)$", re.MULTILINE)
_MISSING = (-1.0, -1.0)
_CLOSED = {"OUTLINES": True, "CURVES": None}


@dataclass
class _Block:
    """A count, and the lines of coordinates below it."""

    line: int
    count: str
    text: str
    closed: bool | None = None


@dataclass
class _Specimen:
    landmarks: _Block
    curves: list[_Block] = field(default_factory=list)
    fields: dict[str, str] = field(default_factory=dict)


class _BadLineError(InputError):
    def __init__(self, cause: str, line: int) -> None:
        super().__init__(cause)
        self.line = line


def read(path: Path, options: ReadOptions) -> Iterator[Entry]:
    specimens = _specimens(files.read_text(path))
    # Outlines are often stored as landmarks, in files that then have no curves at all.
    has_curves = any(specimen.curves for specimen in specimens)
    for k, (specimen, name) in enumerate(zip(specimens, _names(specimens), strict=True), 1):
        name = name or f"{path.stem}_{k}" * (len(specimens) > 1)
        try:
            if has_curves and not specimen.curves:
                raise _BadLineError("has landmarks but no curve", specimen.landmarks.line)
            yield from _traces(path, specimen, name)
        except _BadLineError as error:
            yield Skipped(path, f"specimen {name or path.stem} {error}", error.line)


def _names(specimens: Sequence[_Specimen]) -> list[str]:
    """The IDs, or the images' names where the IDs only count from 0, as tpsUtil's do."""
    ids = [each.fields.get("ID", "") for each in specimens]
    stems = [PureWindowsPath(each.fields.get("IMAGE", "")).stem for each in specimens]
    is_count = "0" in ids and all(re.fullmatch(r"0|[1-9]\d*", each) for each in ids)
    is_ours = any(_extras(each.fields.get("COMMENT", "")) for each in specimens[:1])
    if is_count and not is_ours and all(stems) and len(set(stems)) == len(stems):
        return stems
    return [own or stem for own, stem in zip(ids, stems, strict=True)]


def _specimens(text: str) -> list[_Specimen]:
    specimens: list[_Specimen] = []
    before, *parts = _KEYWORD.split(text)
    line, closed = before.count("\n") + 1, None
    for key, value, below in zip(parts[::3], parts[1::3], parts[2::3], strict=True):
        key, value = key.upper(), value.strip()
        if key == "LM3":
            raise InputError("holds 3-D points: only outlines in a plane can be read")
        if key == "LM":
            specimens.append(_Specimen(_Block(line, value, below)))
            closed = None
        elif not specimens:
            pass
        elif key == "POINTS":
            specimens[-1].curves.append(_Block(line, value, below, closed))
        elif cells.is_number(next(iter(below.split(None, 1)), "")) and key != "COMMENT":
            raise InputError(f"has numbers below line {line}, which no LM= or POINTS= counts")
        elif key in _CLOSED:
            closed = _CLOSED[key]
        else:
            specimens[-1].fields[key] = value
        line += below.count("\n")
    if not specimens:
        raise InputError("has no line LM=, with which each specimen of a TPS file begins")
    return specimens


def _points(block: _Block, gaps: bool = False) -> Array:
    """With `gaps`, a point may be NA."""
    rows, points = cells.point_lines(block.text, block.line)
    if not (finite := np.isfinite(points)).all():
        for (line, row), both in zip(rows.items(), finite, strict=True):
            if not both.all() and not (gaps and set(row.upper().split()) <= {"NA", "NAN"}):
                raise _BadLineError("has no finite number for x or y", line)
    if cells.number(block.count) != len(points):
        raise _BadLineError(f"states {block.count[:20]} points but lists {len(points)}", block.line)
    return points


def _traces(path: Path, specimen: _Specimen, name: str) -> list[RawCurve]:
    extras = _extras(specimen.fields.get("COMMENT", ""))
    scale = cells.number(specimen.fields.get("SCALE", ""))
    traces = []
    for number, block in enumerate(specimen.curves or [specimen.landmarks], 1):
        points = _points(block, gaps=not specimen.curves)
        if not specimen.curves:
            points[(points == _MISSING).all(1)] = np.nan
        trace = RawCurve(
            path, points, name, block.line, block.closed, str(number), number, y_up=True
        )
        trace.group, trace.is_listed = str(specimen.landmarks.line), not specimen.curves
        trace.image, trace.unit = specimen.fields.get("IMAGE", ""), "px"
        if 0 < scale < math.inf:
            unit = extras.get("unit")
            trace.scale, trace.unit = scale, unit if unit in list(MM_PER_UNIT) else None
        if isinstance(extras.get("closed"), bool):
            trace.closed = extras["closed"]
        traces.append(trace)
    if specimen.curves:
        placed = _points(specimen.landmarks, gaps=True).tolist()
        names = extras.get("landmarks")
        if not isinstance(names, list) or len(names) != len(placed):
            names = [f"{'LM' * (len(traces) > 1)}{k + 1}" for k in range(len(placed))]
        pairs = zip(names, placed, strict=True)
        found = {str(n): (x, y) for n, (x, y) in pairs if (x, y) != _MISSING and x + y == x + y}
        for trace in traces:
            # Beside several curves they are fixed points, which often just anchor the ends.
            trace.landmarks, trace.free = found, found if len(traces) > 1 else ()
    return traces


def _extras(comment: str) -> dict:
    """What TPS has no keyword for, which `write` keeps in the comment."""
    with suppress(ValueError, RecursionError):
        if comment.startswith("{"):
            return json.loads(comment)
    return {}


def write(
    path: Path, curves: Sequence[Curve], images: Mapping[str, Path], as_lm: bool = False
) -> None:
    """Every specimen lists the same landmarks, with -1 -1 for those that it lacks.

    With `as_lm`, the curve's points stand in the landmarks' place.
    """
    names = list(dict.fromkeys(name for curve in curves for name in curve.landmarks))
    with saving.atomic(path) as temporary, temporary.open("wb") as stream:
        for curve in curves:
            lines = _record(curve, None if as_lm else names, images.get(curve.name), path.parent)
            stream.write("\n".join([*lines, ""]).encode(errors="replace"))


def upturned(curve: Curve, header: Header | None) -> Curve:
    """In the file's coordinates: y points up, from the bottom of the image."""
    top = header.size[1] - 1 if header else 0
    landmarks = {name: (x, top - y) for name, (x, y) in curve.landmarks.items()}
    return replace(curve, points=curve.points * (1, -1) + (0, top), landmarks=landmarks)


def _record(curve: Curve, names: list[str] | None, image: Path | None, folder: Path) -> list[str]:
    header = readable_header(image)
    curve = upturned(curve, header)
    points = spaced_pairs(curve.points)
    if names is None:
        lines = [f"LM={len(points)}", *points]
    else:
        landmarks = np.array([curve.landmarks.get(name, _MISSING) for name in names])
        lines = [f"LM={len(names)}", *spaced_pairs(landmarks)]
        lines += ["OUTLINES=1" if curve.closed else "CURVES=1", f"POINTS={len(points)}", *points]
    if image and header:  # without its height, the coordinates cannot refer to it
        lines.append(f"IMAGE={files.path_from(folder, image)}")
    lines.append(f"ID={' '.join(curve.name.splitlines())}")
    extras: dict[str, object] = {"closed": curve.closed, **({"landmarks": names} if names else {})}
    if curve.unit != "px" and curve.spacing[0] == curve.spacing[1]:
        lines.append(f"SCALE={float(curve.spacing[0])!r}")
        extras["unit"] = curve.unit
    return [*lines, f"COMMENT={json.dumps(extras)}"]
