"""Writing tables, as CSV or as a workbook. Text stays text, and numbers keep every digit."""

import csv
import io
import math
from collections.abc import Iterable, Iterator, Mapping, Sequence
from functools import lru_cache
from itertools import chain
from pathlib import Path
from typing import Any

import numpy as np
import orjson

from aias_app.curves.curve import Array
from aias_app.errors import InputError
from aias_app.formats import cells, saving

Rows = tuple[Sequence[str], Iterable[Iterable[object]]]  # a header, and the rows under it

_WORKBOOK_ROWS, _WORKBOOK_COLUMNS = 1_048_576, 16_384
_QUOTED = frozenset(',;\t|"\n')


def write_table(path: Path, header: Sequence[str], rows: Iterable[Iterable[object]]) -> None:
    """Write .xlsx, .tsv or else CSV. None and NaN become empty cells."""
    path = Path(path)
    suffix = path.suffix.lower()
    if suffix == ".xlsx":
        return write_workbook(path, {"Sheet1": (header, rows)})
    with saving.atomic(path) as temporary:
        temporary.write_bytes(as_csv(header, rows, "\t" if suffix == ".tsv" else ","))


def write_figures(
    path: Path,
    header: Sequence[str],
    names: Sequence[str],
    figures: Array,
    notes: Sequence[tuple[object, ...]],
) -> None:
    """`write_table` for rows of a name, many numbers and a few other cells, but far sooner."""
    if Path(path).suffix.lower() in (".xlsx", ".tsv"):
        rows = zip(names, figures.tolist(), notes, strict=True)
        return write_table(path, header, ((name, *row, *note) for name, row, note in rows))
    cell = lru_cache(4096, typed=True)(lambda v: _csv_cell("" if v is None else str(v)))
    ends = (b",".join(map(cell, note)) for note in notes)
    lines = map(b",".join, zip(map(_csv_cell, names), pairs(figures), ends, strict=True))
    with saving.atomic(Path(path)) as temporary:
        temporary.write_bytes(as_csv(header, ()) + b"\n".join([*lines, b""]))


def write_workbook(path: Path, sheets: Mapping[str, Rows]) -> None:
    from xlsxwriter import Workbook

    data = io.BytesIO()
    with Workbook(data, {"constant_memory": True}) as book:
        bold = book.add_format({"bold": True})
        for name, table in sheets.items():
            _fill(path, book.add_worksheet(name), bold, _plain_rows(*table))
    with saving.atomic(path) as temporary:
        temporary.write_bytes(data.getvalue())


def as_csv(header: Sequence[str], rows: Iterable[Iterable[object]], separator: str = ",") -> bytes:
    text = io.StringIO()
    csv.writer(text, delimiter=separator, lineterminator="\n").writerows(
        [_csv_text(value) if isinstance(value, str) else value for value in row]
        for row in _plain_rows(header, rows)
    )
    return text.getvalue().encode(errors="replace")


def write_marks(
    path: Path,
    names: Sequence[str],
    marks: Iterable[Array],
    structures: Sequence[tuple[str, int]] = (),
) -> None:
    """Write `curve,mark,x,y` from one (n, 2) array a specimen, or `curve,structure,mark,x,y`
    given the name and the number of marks of each structure. One that is NaN has no rows."""
    if not structures:
        write_long(path, ["curve", "mark"], zip(names), marks)
        return
    ends = np.cumsum([count for _, count in structures])
    spans = [slice(end - count, end) for (_, count), end in zip(structures, ends, strict=True)]
    keys = ((name, structure) for name in names for structure, _ in structures)
    parts = (points[span] for points in marks for span in spans)
    parts = (part[:0] if math.isnan(part[0, 0]) else part for part in parts)
    write_long(path, ["curve", "structure", "mark"], keys, parts)


def write_long(
    path: Path,
    header: Sequence[str],
    keys: Iterable[Sequence[str]],
    curves: Iterable[Array],
    unit: str = "",
) -> None:
    """A row for each point: its curve's keys, its number from 1, x and y."""
    path, header = Path(path), [*header, *_axes(unit)]
    keyed = zip(keys, curves, strict=True)
    if path.suffix.lower() in (".xlsx", ".tsv"):
        rows = ((*key, k, *xy) for key, ps in keyed for k, xy in enumerate(ps.tolist(), 1))
        write_table(path, header, rows)
        return
    with saving.atomic(path) as temporary, temporary.open("wb") as stream:
        stream.write(",".join(header).encode())
        for key, points in keyed:
            if len(points):
                start = b"\n%b,%%b," % b",".join(map(_csv_cell, key)).replace(b"%", b"%%")
                stream.write(
                    (start + _printed(points).replace(b"],[", start)) % _numbers(len(points))
                )
        stream.write(b"\n")


@lru_cache(1024)
def _numbers(count: int) -> tuple[bytes, ...]:
    return tuple(b"%d" % k for k in range(1, count + 1))


def write_points(path: Path, points: Array, unit: str = "") -> None:
    """Write one curve as `x,y`."""
    with saving.atomic(path) as temporary:
        temporary.write_bytes(b"\n".join([",".join(_axes(unit)).encode(), *pairs(points), b""]))


def write_structures(path: Path, walks: Mapping[str, Array], unit: str = "") -> None:
    """Write a specimen's curves as `structure,x,y`."""
    rows = [",".join(["structure", *_axes(unit)]).encode()]
    for name, points in walks.items():
        cell = _csv_cell(name) + b","
        rows += [cell + pair for pair in pairs(points)]
    with saving.atomic(path) as temporary:
        temporary.write_bytes(b"\n".join([*rows, b""]))


def pairs(points: Array) -> list[bytes]:
    """Each point as "x,y" in the fewest digits that read back exactly."""
    return _printed(points).split(b"],[") if len(points) else []


def _printed(points: Array) -> bytes:
    """As x,y],[x,y. A JSON library prints floats many times faster than Python or numpy do."""
    text = orjson.dumps(np.ascontiguousarray(points, float), option=orjson.OPT_SERIALIZE_NUMPY)
    return text[2:-2].replace(b"null", b"") if b"n" in text else text[2:-2]


def spaced_pairs(points: Array) -> list[str]:
    """Each point as "x y"."""
    return [pair.decode().replace(",", " ") for pair in pairs(points)]


def _axes(unit: str) -> list[str]:
    return [f"x_{unit}", f"y_{unit}"] if unit else ["x", "y"]


def _plain_rows(header: Sequence[str], rows: Iterable[Iterable[object]]) -> Iterator[list[object]]:
    return ([_plain(value) for value in row] for row in chain([header], rows))


def _plain(value: object) -> object:
    if isinstance(value, np.generic):
        value = value.item()
    return None if isinstance(value, float) and not math.isfinite(value) else value


def _csv_text(text: str) -> str:
    return cells.guarded(text.replace("\r\n", "\n").replace("\r", "\n"))


def _csv_cell(text: str) -> bytes:
    text = _csv_text(text)
    if not _QUOTED.isdisjoint(text):
        text = '"' + text.replace('"', '""') + '"'
    return text.encode(errors="replace")


def _fill(path: Path, sheet: Any, bold: object, table: Iterator[list[object]]) -> None:
    sheet.freeze_panes(1, 0)
    for line, row in enumerate(table):
        if line >= _WORKBOOK_ROWS or len(row) > _WORKBOOK_COLUMNS:
            raise InputError(f"{path}: the table is too large for a workbook; save it as CSV")
        for column, value in enumerate(row):
            if line == 0:
                sheet.set_column(column, column, max(12, len(str(value)) + 2))
            if isinstance(value, int | float):
                sheet.write(line, column, value)
            elif value not in (None, ""):
                sheet.write_string(line, column, str(value), None if line else bold)
