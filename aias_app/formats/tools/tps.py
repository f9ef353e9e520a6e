"""TPS files, as tpsDig writes them: y points up, and the scale has no unit."""

import json
import math
import re
from collections.abc import Iterator, Sequence
from contextlib import suppress
from dataclasses import dataclass, field, replace
from itertools import accumulate
from pathlib import Path, PureWindowsPath

import numpy as np

from aias_app.curves.configuration import Configuration
from aias_app.curves.curve import Array
from aias_app.errors import InputError
from aias_app.formats import cells, files, saving
from aias_app.formats.outgoing import Outgoing, described, landmarks_of
from aias_app.formats.pictures.images import Header
from aias_app.formats.records import (
    MM_PER_UNIT,
    NO_POINTS,
    Entry,
    NotPlanarError,
    RawCurve,
    ReadOptions,
    Skipped,
)
from aias_app.formats.tabular.tables import spaced_pairs
from aias_app.formats.tools.drawing import stated_by

_KEYWORD = re.compile(r"^[ \t]*([A-Za-z]+3?)[ \t]*=(.*)$", re.MULTILINE)
_LIKE_KEYWORD = re.compile(r"=|L(?=M)|I(?=D|MAGE)")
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
            is_ours = _extras(specimen.fields.get("COMMENT", ""))
            if has_curves and not (specimen.curves or is_ours):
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
            raise NotPlanarError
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
    blank = RawCurve(path, NO_POINTS, name, specimen.landmarks.line, unit="px", y_up=True)
    blank.image, blank.group = specimen.fields.get("IMAGE", ""), str(specimen.landmarks.line)
    if 0 < (scale := cells.number(specimen.fields.get("SCALE", ""))) < math.inf:
        unit = extras.get("unit")
        blank.scale, blank.unit = scale, unit if unit in list(MM_PER_UNIT) else None
    blank = stated_by(blank, extras)
    listed = _points(specimen.landmarks, gaps=True)
    listed[(listed == _MISSING).all(1)] = np.nan
    curves = [(_points(block), block) for block in specimen.curves]
    if not curves and not (counts := _each(extras, "counts", int)) and "landmarks" not in extras:
        counts, blank.is_listed = [len(listed)], not extras
    if not curves:  # any stand in the landmarks' place
        *parts, listed = np.split(listed, list(accumulate(counts)))
        curves = [(points, specimen.landmarks) for points in parts]
    names = _each(extras, "landmarks", str)
    if len(names) != len(listed):
        names = [f"{'LM' * (len(curves) > 1)}{k + 1}" for k in range(len(listed))]
    pairs = zip(names, listed.tolist(), strict=True)
    blank.landmarks = {key: (x, y) for key, (x, y) in pairs if not math.isnan(x + y)}
    if len(curves) > 1 and not extras:  # they are fixed points, which often just anchor the ends
        blank.free = blank.landmarks
    structures, closed = _each(extras, "structures", str), _each(extras, "closed", bool)
    return [
        replace(
            blank,
            points=points,
            line=block.line,
            closed=closed[k] if k < len(closed) else block.closed,
            structure=structures[k] if k < len(structures) else str(k + 1),
            number=k + 1,
        )
        for k, (points, block) in enumerate(curves)
    ] or [blank]


def _each(extras: dict, key: str, kind: type) -> list:
    """The values under a key, if all are of this kind."""
    values = extras.get(key, [])
    values = values if isinstance(values, list) else [values]
    return values if all(isinstance(each, kind) for each in values) else []


def _extras(comment: str) -> dict:
    """What TPS has no keyword for, which `write` keeps in the comment."""
    with suppress(ValueError, RecursionError):
        if comment.startswith("{"):
            return json.loads(comment)
    return {}


def write(
    path: Path, specimens: Sequence[Configuration], outgoing: Outgoing, as_lm: bool = False
) -> None:
    """Every specimen lists the same landmarks, with -1 -1 for those that it lacks.

    With `as_lm`, the curves' points stand in the landmarks' place, before the free points.
    """
    free = {name for each in specimens for name in each.points}
    names = [name for name in outgoing.landmarks if name in free or not as_lm]
    with saving.atomic(path) as temporary, temporary.open("wb") as stream:
        for specimen in specimens:
            lines = _coordinates(specimen, names, outgoing.header(specimen), as_lm)
            lines += _fields(specimen, names, outgoing, path.parent, as_lm)
            stream.write("\n".join([*lines, ""]).encode(errors="replace"))


def upturned(points: Array, header: Header | None) -> Array:
    """In the file's coordinates: y points up, from the bottom of the image."""
    return points * (1, -1) + (0, header.size[1] - 1 if header else 0)


def _coordinates(
    specimen: Configuration, names: Sequence[str], header: Header | None, as_lm: bool
) -> list[str]:
    placed = landmarks_of(specimen)
    own = np.reshape([placed.get(name, (np.nan, np.nan)) for name in names], (-1, 2))
    listed = spaced_pairs(np.nan_to_num(upturned(own, header), nan=_MISSING[0]))
    curves = [spaced_pairs(upturned(curve.points, header)) for curve in specimen.curves.values()]
    if as_lm:
        listed, curves = [point for curve in curves for point in curve] + listed, []
    lines = [f"LM={len(listed)}", *listed]
    if curves:
        are_closed = all(curve.closed for curve in specimen.curves.values())
        lines.append(f"{'OUTLINES' if are_closed else 'CURVES'}={len(curves)}")
    for points in curves:
        lines += [f"POINTS={len(points)}", *points]
    return lines


def _fields(
    specimen: Configuration, names: Sequence[str], outgoing: Outgoing, folder: Path, as_lm: bool
) -> list[str]:
    lines, curves = [], specimen.curves.values()
    if outgoing.header(specimen):  # without the image's height, the coordinates cannot refer to it
        lines.append(f"IMAGE={outgoing.reference(specimen, folder)}")
    lines.append(f"ID={' '.join(specimen.name.splitlines())}")
    extras = described(specimen) | {
        "specimen": None,
        "structures": list(specimen.curves),
        "closed": [curve.closed for curve in curves],
        "counts": as_lm and [len(curve.points) for curve in curves],
        "landmarks": names,
    }
    if specimen.unit != "px" and specimen.spacing[0] == specimen.spacing[1]:
        lines.append(f"SCALE={float(specimen.spacing[0])!r}")
        extras["unit"] = specimen.unit
    comment = json.dumps({key: value for key, value in extras.items() if value})
    # Other readers look for their keywords anywhere in a line.
    return [*lines, "COMMENT=" + _LIKE_KEYWORD.sub(lambda m: f"\\u{ord(m[0]):04x}", comment)]
