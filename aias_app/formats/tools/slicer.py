"""3D Slicer's markups, as JSON, FCSV or a table: points in a plane of the patient's space."""

import json
import re
from collections.abc import Iterator, Sequence
from contextlib import suppress
from pathlib import Path
from typing import Any

import numpy as np

from aias_app.curves import polyline, spline
from aias_app.curves.configuration import Configuration
from aias_app.curves.curve import Array
from aias_app.errors import InputError
from aias_app.formats import cells, files, saving
from aias_app.formats.outgoing import Outgoing, described, landmarks_of
from aias_app.formats.records import NO_POINTS, WORLD, Entry, RawCurve, ReadOptions
from aias_app.formats.tabular.headings import find_column
from aias_app.formats.tabular.sheet import Row, Sheet
from aias_app.formats.tools.drawing import Drawing, coordinates

SUFFIX = ".mrk.json"
_SCHEMA = (
    "https://raw.githubusercontent.com/slicer/slicer/master/Modules/Loadable/Markups/Resources/"
    "Schema/markups-schema-v1.0.3.json#"
)
_AUTOMATIC_LABEL = re.compile(r"|.*[-_]\d+")
_FCSV_COLUMNS = "id,x,y,z,ow,ox,oy,oz,vis,sel,lock,label,desc,associatedNodeID"
_FLAT = 1e-3  # thickness over width
_SPARSE = np.radians(15)  # the usual turn between control points that are too few to be the curve


def read(path: Path, document: dict[str, Any]) -> Iterator[Entry]:
    markups = []
    for markup in document["markups"]:
        listed = markup.get("controlPoints", ())
        placed = [each for each in listed if each.get("positionStatus", "defined") == "defined"]
        points = coordinates([each["position"] for each in placed], 3)
        points *= 0.001 if markup.get("coordinateUnits") == "um" else 1
        labels = [str(each.get("label", "")).strip() for each in placed]
        markups.append((markup, labels, _lps(points, markup.get("coordinateSystem") == "RAS")))
    view = _view(np.concatenate([points for *_, points in markups] or [np.empty((0, 3))]))
    drawing = Drawing(_blank(path))
    for markup, labels, points in markups:
        attributes, kind = _attributes(markup), markup.get("type")
        owner, name, points = drawing.owner(None, attributes), markup.get("name", ""), points @ view
        if kind in ("Curve", "ClosedCurve"):
            closed = kind == "ClosedCurve"
            drawing.add_curve(owner, name, points if attributes else _drawn(points, closed), closed)
        elif kind == "Fiducial" and len(markups) == 1 and not attributes:
            yield from _list(path, labels, points)
        elif kind == "Fiducial":
            for label, point in zip(labels, points, strict=True):
                drawing.add_point(owner, label, point)
        else:
            drawing.ignore(f"markup {name} is of the kind {kind}, not a curve".replace("  ", " "))
    yield from drawing.entries()


def read_fcsv(path: Path, options: ReadOptions) -> Iterator[Entry]:
    """Old files say 0 for RAS, or nothing."""
    text = files.read_text(path)
    system = re.search(r"(?im)^#\s*CoordinateSystem\s*=\s*(\w+)", text)
    if system and system[1].upper() in ("2", "IJK"):
        raise InputError("counts in voxels: save it in LPS or RAS")
    stated = re.search(r"(?im)^#\s*columns\s*=\s*(.*)", text)
    names = (stated[1] if stated else _FCSV_COLUMNS).split(",")
    sheet = Sheet(text, separator=",")
    rows = [row for row in sheet.rows() if not row.cells[0].startswith("#")]
    is_ras = not system or system[1].upper() not in ("1", "LPS")
    return _rows(path, rows, names, "xyz", is_ras)


def is_header(names: Sequence[str]) -> bool:
    keys = set(map(cells.column_key, names))
    return {"label", *"lps"} <= keys or {"label", *"ras"} <= keys


def read_table(path: Path, sheet: Sheet, header: Row) -> Iterator[Entry]:
    rows = [row for row in sheet.below(sheet.with_units(header)) if len(row.cells) > 1]
    is_ras = find_column(header.cells, ["l"]) is None
    if (defined := find_column(header.cells, ["defined"])) is not None:
        rows = [row for row in rows if row.cells[defined : defined + 1] != ["0"]]
    return _rows(path, rows, header.cells, "ras" if is_ras else "lps", is_ras)


def _rows(
    path: Path, rows: Sequence[Row], names: list[str], axes: str, is_ras: bool
) -> Iterator[Entry]:
    places = [find_column(names, [name]) for name in (*axes, "label")]
    if None in places or not rows:
        raise InputError("lists no points")
    table = [[(row.cells + [""] * len(names))[k or 0] for k in places] for row in rows]
    points = np.array([[cells.number(cell) for cell in row[:3]] for row in table])
    if not (finite := np.isfinite(points).all(1)).all():
        raise InputError(f"line {rows[finite.argmin()].line} has no three finite coordinates")
    points = _lps(points, is_ras)
    return _list(path, [row[3] for row in table], points @ _view(points))


def _list(path: Path, labels: Sequence[str], points: Array) -> Iterator[Entry]:
    """Points that somebody has named are landmarks. Those merely numbered may be an outline."""
    blank = _blank(path)
    drawing = Drawing(blank)
    if len(points) >= 3 and all(map(_AUTOMATIC_LABEL.fullmatch, labels)):
        blank.points, blank.is_listed = points, True
        yield blank
        return
    for label, point in zip(labels, points, strict=True):
        drawing.add_point(blank, label, point)
    yield from drawing.entries()


def _blank(path: Path) -> RawCurve:
    is_double = path.name.lower().endswith(SUFFIX)
    return RawCurve(path, NO_POINTS, path.name[: -len(SUFFIX)] * is_double, unit=WORLD)


def _attributes(markup: dict[str, Any]) -> dict[str, Any]:
    """What `write` keeps in the description."""
    with suppress(ValueError, TypeError, RecursionError):
        return dict(json.loads(markup.get("description", "")))
    return {}


def _lps(points: Array, is_ras: bool) -> Array:
    return points * (-1, -1, 1) if is_ras else points


def _view(points: Array) -> Array:
    """The (3, 2) matrix from left, back and head to x and y, as Slicer shows their plane."""
    if len(points) and not np.abs(points).max() < 1e30:
        raise InputError("has a point with no finite coordinates")
    extents = np.ptp(points, axis=0) if len(points) else np.zeros(3)
    for flat in (2, 1, 0):
        if extents[flat] <= _FLAT * extents.max():
            return np.delete(np.diag([1.0, 1.0, -1.0]), flat, axis=1)
    raise InputError("holds 3-D points: only outlines in a plane of the patient's axes can be read")


def _drawn(points: Array, closed: bool) -> Array:
    """Slicer draws a spline through the control points."""
    steps = np.diff(polyline.path(points, closed) @ [1, 1j])
    if len(points) < 3 or not steps.all():
        return points
    is_sparse = np.median(np.abs(np.angle(steps[1:] * steps[:-1].conj()))) > _SPARSE
    return spline.through(points, closed) if is_sparse else points


def write(path: Path, specimens: Sequence[Configuration], outgoing: Outgoing) -> None:
    """In LPS, where Slicer shows the image: in mm if that states its pixel size, else in pixels."""
    (specimen,) = specimens
    header = outgoing.header(specimen)
    size = np.multiply(header.spacing, header.magnification) if header and header.spacing else 1
    description = json.dumps(described(specimen))

    def markup(kind: str, name: str, labels: Sequence[str], points: Array) -> dict[str, object]:
        pairs = zip(labels, (points * size).tolist(), strict=True)
        listed = [{"label": label, "position": [x, y, 0.0]} for label, (x, y) in pairs]
        kept = {"type": kind, "name": name, "description": description}
        return {**kept, "coordinateSystem": "LPS", "controlPoints": listed}

    markups = [
        markup("Closed" * curve.closed + "Curve", name, [""] * len(curve.points), curve.points)
        for name, curve in specimen.curves.items()
    ]
    if placed := landmarks_of(specimen):
        markups.append(markup("Fiducial", "landmarks", [*placed], np.array([*placed.values()])))
    saving.write_text(path, json.dumps({"@schema": _SCHEMA, "markups": markups}))
