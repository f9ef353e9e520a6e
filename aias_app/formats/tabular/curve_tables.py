"""Curves in tables: one a file (`x,y`), long (`id,x,y`) or wide (`id,x1,y1,…`)."""

import re
from collections.abc import Iterator, Sequence
from functools import lru_cache
from itertools import islice
from pathlib import Path

import numpy as np

from aias_app.errors import InputError
from aias_app.formats import cells, files, layouts, limits
from aias_app.formats.numerals import run_starts
from aias_app.formats.records import (
    Entry,
    Ignored,
    LandmarkTableError,
    NotCurvesError,
    NotPlanarError,
    RawCurve,
    ReadOptions,
)
from aias_app.formats.tabular import long_tables
from aias_app.formats.tabular.columns import read_columns
from aias_app.formats.tabular.headings import ID_COLUMNS, find_column
from aias_app.formats.tabular.sheet import TOP_ROWS, Row, Sheet

LANDMARK_COLUMNS = ("landmark", "landmarks", "landmarkname", "landmarkid")
_COORDINATE = re.compile(
    r"(?:pos|position|coord|coordinate|point|pt|p|lm)?(\d{0,7})([xy])"
    r"(?:pos|position|coord|coords|coordinate|coordinates|value)?(\d{0,7})"
)
_MORPHOJ = re.compile(r"(raw|proc)coord\d+")
_DEPTH = re.compile(r"\D{0,10}?(\d{1,7}z|z\d{1,7})")
_ROW_AND_COLUMN = {"col": "x", "column": "x", "row": "y", "axis1": "x", "axis0": "y"}


def read(path: Path, sheets: Sequence[Sheet], options: ReadOptions) -> Iterator[Entry]:
    """Several sheets of curves are structures, so that they are never pooled unasked."""
    if len(sheets) == 1:
        yield from _read_sheet(path, sheets[0], options)
        return
    found: dict[str, list[Entry]] = {}
    for sheet in sheets:
        try:
            found[sheet.name] = list(_read_sheet(path, sheet, options))
        except NotCurvesError as error:
            yield Ignored(path, f"sheet {sheet.name} {error}")
    for number, (name, findings) in enumerate(found.items(), 1):
        for finding in findings:
            if isinstance(finding, RawCurve) and len(found) > 1:
                finding.structure, finding.number = f"{name} {finding.structure}".strip(), number
            yield finding


def coordinate_columns(names: Sequence[str]) -> tuple[int, ...]:
    """The places of x and y in a header, or of x1, y1, x2, …; empty if it names none."""
    return _coordinate_columns(tuple(names))


@lru_cache(maxsize=16)
def _coordinate_columns(names: tuple[str, ...]) -> tuple[int, ...]:
    keys = [cells.column_key(name) for name in names]
    for kind in ("raw", "proc"):
        run = {key: k for k, key in enumerate(keys) if _MORPHOJ.fullmatch(key) and kind in key}
        if run:
            return tuple(run[key] for key in sorted(run, key=files.natural_order))
    # Of three axes, it is unclear which two are meant.
    known = {} if "axis2" in keys else _ROW_AND_COLUMN
    for spelling in (keys, [known.get(key, "") for key in keys]):
        places: dict[str, dict[int, list[int]]] = {"x": {}, "y": {}}
        for place, key in enumerate(spelling):
            if found := _COORDINATE.fullmatch(key):
                places[found[2]].setdefault(int(found[1] or found[3] or -1), []).append(place)
        points = sorted(places["x"].keys() & places["y"].keys())
        if points:
            pairs = (zip(places["x"][k], places["y"][k], strict=False) for k in points)
            return tuple(place for pair in pairs for both in pair for place in both)
    return ()


def _read_sheet(path: Path, sheet: Sheet, options: ReadOptions) -> Iterator[Entry]:
    header = sheet.find(coordinate_columns)
    if header is None:
        yield from _read_unnamed(path, sheet, options)
        return
    if find_column(header.cells, LANDMARK_COLUMNS) is not None:
        raise LandmarkTableError
    header = sheet.aligned(header)
    coordinates, header = coordinate_columns(header.cells), sheet.with_units(header)
    if len(coordinates) == 2:
        findings = long_tables.read(path, sheet, header, coordinates, options.ids)
    else:
        findings = _read_wide(path, sheet, header, coordinates)
    unit = cells.column_unit(header.cells[coordinates[0]])
    for finding in findings:
        if isinstance(finding, RawCurve):
            finding.unit = unit
        yield finding


def _read_wide(
    path: Path, sheet: Sheet, header: Row, coordinates: Sequence[int]
) -> Iterator[Entry]:
    place = find_column(header.cells, ID_COLUMNS)
    if place is None and min(coordinates) > 0:
        place = 0
    depths = [k for k, name in enumerate(header.cells) if _DEPTH.fullmatch(cells.column_key(name))]
    table = read_columns(sheet, header, [*coordinates, *depths], [] if place is None else [place])
    if not len(table.lines):
        raise InputError("has no points")
    limits.check(len(table.lines), limits.CURVES, "curves")
    numbers, depth = np.split(table.numbers, [len(coordinates)], axis=1)
    is_listed = bool(_MORPHOJ.fullmatch(cells.column_key(header.cells[coordinates[0]])))
    if (np.abs(depth - depth[:, :1]) > 0).any() or (is_listed and _runs_in_threes(numbers)):
        raise NotPlanarError
    curves = numbers.reshape(len(table.lines), -1, 2)
    is_repeated = len({cells.column_key(header.cells[k]) for k in coordinates}) == 2
    if is_repeated:  # x,y,x,y: curves side by side
        for k, points in enumerate(curves.swapaxes(0, 1), 1):
            yield RawCurve(path, layouts.without_padding(points), f"{path.stem}_{k}")
        return
    if curves.shape[1] < 3:
        raise NotCurvesError("has two points in each row, which make no curve")
    for k, (points, line) in enumerate(zip(curves, table.lines.tolist(), strict=True)):
        name = (table.texts and table.texts[0][k]) or f"{path.stem}_{k + 1}"
        yield RawCurve(path, layouts.without_padding(points), name, line, is_listed=is_listed)


def _runs_in_threes(numbers: np.ndarray) -> bool:
    """MorphoJ numbers x, y and any z alike, but each is most like the next of its own axis."""
    count = numbers.shape[1]
    if count % 2 or count % 3:
        return bool(count % 2)
    bounded = np.clip(numbers, -limits.COORDINATE, limits.COORDINATE)
    two, three = (np.nansum(np.abs(bounded[:, k:] - bounded[:, :-k])) / (count - k) for k in (2, 3))
    return bool(three < two)


def _read_unnamed(path: Path, sheet: Sheet, options: ReadOptions) -> Iterator[Entry]:
    """A table with no header, or with one that does not say x and y."""
    rows = list(islice(sheet.rows(), TOP_ROWS))
    if not rows:
        raise InputError("is empty")
    top = _first_data_row(rows)
    if top is None:
        raise NotCurvesError("has no columns x and y")
    width, place = len(top.cells), rows.index(top)
    above = rows[place - 1].cells if place else []
    body = [row.cells for row in rows[place:] if len(row.cells) == width]
    first = np.array([row[0] for row in body], dtype=object)
    is_index = long_tables.counts_points(first)
    if len(above) == width and not _is_bare_header(above, is_index):
        raise NotCurvesError(f"has no columns x and y, only {', '.join(above[:6])}"[:200])
    is_text = not all(map(cells.is_number, first))
    repeats = 2 * len(set(first)) <= len(first) and len(run_starts(first)) == len(set(first))
    if width == 2:
        if 2 * sum(map(cells.is_number, first)) <= len(first):
            raise NotCurvesError("has no columns x and y")
        yield from long_tables.grouped(path, read_columns(sheet, top, [0, 1], header=False), [])
    elif width == 3 and len({row[2] for row in body}) == 1 and not is_text:  # x, y and a level z
        yield from long_tables.grouped(path, read_columns(sheet, top, [0, 1], header=False), [])
    elif width in (3, 4) and (repeats or (is_index and width == 3)):
        if width == 4 and "landmark" in path.stem.casefold():
            raise LandmarkTableError
        if width == 4 and not all(row[1].isdecimal() for row in body):
            raise InputError("has four columns and no header: name the columns x and y")
        table = read_columns(sheet, top, [width - 2, width - 1], [0], header=False)
        yield from long_tables.grouped(path, table, ["name"])
    elif width < 6:
        error = NotCurvesError if is_text else InputError
        raise error(f"has {width} columns and no header: name the columns x and y")
    else:
        widest = max(sheet.rows(top.start), key=lambda row: len(row.cells))
        top = Row(top.line, top.start, top.end, widest.cells)
        named = is_text or (len(top.cells) % 2 == 1 and all(text.isdecimal() for text in first))
        table = read_columns(sheet, top, range(named, len(top.cells)), [0] * named, header=False)
        names = table.texts[0].tolist() if named else ()
        yield from layouts.read_block(path, table.numbers, options, names, table.lines.tolist())


def _first_data_row(rows: Sequence[Row]) -> Row | None:
    """The first row that ends in a number and is like the rows below it, so not in a title."""
    for k, row in enumerate(rows):
        ends = [cells.is_number(cell) for cell in row.cells[-2:]]
        if len(ends) < 2 or not any(ends) or row.cells == ["", "0", "1"]:
            continue
        first = row.cells[0]
        if cells.is_remark(first):
            continue
        following = rows[k + 1].cells if k + 1 < len(rows) else row.cells
        is_pair = all(ends) and (len(row.cells) >= 6 or len(following) <= len(row.cells))
        # Taken for a title, a damaged first point would vanish with no word.
        was_number = cells.is_missing(first) or any(map(cells.is_number, first.split()))
        if is_pair or (was_number and len(following) == len(row.cells)):
            return row
    return None


def _is_bare_header(names: Sequence[str], is_index: bool) -> bool:
    """Whether these column names, which are not x and y, may still stand over coordinates."""
    keys = [cells.column_key(name) for name in names]
    if all(re.fullmatch(r"(v|var|x|col|column|unnamed)?\d*", key) for key in keys):
        return True
    if names[0].startswith("#"):
        return True
    return len(names) == 2 and not is_index and find_column(names, ID_COLUMNS) is None
