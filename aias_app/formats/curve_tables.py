"""Curves in tables: one a file (`x,y`), long (`id,x,y`) or wide (`id,x1,y1,…`)."""

import re
from collections.abc import Iterator, Sequence
from functools import lru_cache
from itertools import islice
from pathlib import Path

import numpy as np

from aias_app.errors import InputError
from aias_app.formats import cells, layouts, limits
from aias_app.formats.records import (
    NO_IDS,
    Finding,
    Ignored,
    LandmarkTableError,
    NotCurvesError,
    Question,
    ReadOptions,
    Skipped,
    Trace,
)
from aias_app.formats.sheet import (
    ID_COLUMNS,
    TOP_ROWS,
    Columns,
    Row,
    Sheet,
    find_column,
    read_sheets,
    run_starts,
)
from aias_app.words import listed

LANDMARK_COLUMNS = ("landmark", "landmarks", "landmarkname", "landmarkid")
_ORDER_COLUMNS = ("mark", "point", "pointid", "pointindex", "vertex", "vertexindex", "order")
_STRUCTURE_COLUMNS = ("structure", "part", "bone", "label", "side")
_COORDINATE = re.compile(
    r"(?:pos|position|coord|coordinate|point|pt|p|lm)?(\d{0,7})([xy])"
    r"(?:pos|position|coord|coords|coordinate|coordinates|value)?(\d{0,7})"
)
_ROW_AND_COLUMN = {"col": "x", "column": "x", "row": "y", "axis1": "x", "axis0": "y"}
_SAMPLE_ROWS = 2000


def read(path: Path, options: ReadOptions) -> Iterator[Finding]:
    """Several sheets of curves are structures, so that they are never pooled unasked."""
    sheets = read_sheets(path)
    if len(sheets) == 1:
        yield from _read_sheet(path, sheets[0], options)
        return
    found: dict[str, list[Finding]] = {}
    for sheet in sheets:
        try:
            found[sheet.name] = list(_read_sheet(path, sheet, options))
        except NotCurvesError as error:
            yield Ignored(path, f"sheet {sheet.name} {error}")
    for number, (name, findings) in enumerate(found.items(), 1):
        for finding in findings:
            if isinstance(finding, Trace) and len(found) > 1:
                finding.structure, finding.number = f"{name} {finding.structure}".strip(), number
            yield finding


def coordinate_columns(names: Sequence[str]) -> tuple[int, ...]:
    """The places of x and y in a header, or of x1, y1, x2, …; empty if it names none."""
    return _coordinate_columns(tuple(names))


@lru_cache(maxsize=16)
def _coordinate_columns(names: tuple[str, ...]) -> tuple[int, ...]:
    keys = [cells.column_key(name) for name in names]
    for spelling in (keys, [_ROW_AND_COLUMN.get(key, "") for key in keys]):
        places: dict[str, dict[int, list[int]]] = {"x": {}, "y": {}}
        for place, key in enumerate(spelling):
            if found := _COORDINATE.fullmatch(key):
                places[found[2]].setdefault(int(found[1] or found[3] or -1), []).append(place)
        points = sorted(places["x"].keys() & places["y"].keys())
        if points:
            pairs = (zip(places["x"][k], places["y"][k], strict=False) for k in points)
            return tuple(place for pair in pairs for both in pair for place in both)
    return ()


def _read_sheet(path: Path, sheet: Sheet, options: ReadOptions) -> Iterator[Finding]:
    header = sheet.find(coordinate_columns)
    if header is None:
        yield from _read_unnamed(path, sheet, options)
        return
    if find_column(header.cells, LANDMARK_COLUMNS) is not None:
        raise LandmarkTableError
    coordinates, header = coordinate_columns(header.cells), sheet.with_units(header)
    if len(coordinates) == 2:
        findings = _read_long(path, sheet, header, coordinates, options.ids)
    else:
        findings = _read_wide(path, sheet, header, coordinates)
    unit = cells.column_unit(header.cells[coordinates[0]])
    for finding in findings:
        if isinstance(finding, Trace):
            finding.unit = unit
        yield finding


def _read_long(
    path: Path, sheet: Sheet, header: Row, coordinates: Sequence[int], ids: str | None
) -> Iterator[Finding]:
    if len(header.cells) == 2:
        yield from _grouped(path, sheet.columns(header, coordinates), [])
        return
    names = list(header.cells)
    roles = {}
    id_columns = [cells.column_key(ids)] if ids else ID_COLUMNS
    for role, wanted in (("name", id_columns), ("structure", _STRUCTURE_COLUMNS)):
        if (place := find_column(names, wanted)) is not None:
            roles[role], names[place] = place, ""
    order, depth = find_column(names, _ORDER_COLUMNS), find_column(names, ("z",))
    if ids and ids != NO_IDS and "name" not in roles:
        raise InputError(f"has no column {ids}, only {listed(header.cells, 12)}")
    if not ids and "name" not in roles:
        others = [k for k in range(len(names)) if k not in (*coordinates, order, depth)]
        place = _grouping_column(sheet, header, [k for k in others if k not in roles.values()])
        if place is not None:
            roles["name"], column = place, names[place]
            choices: dict[str | int, str] = {column: f"Yes: {column}", NO_IDS: "No: one curve"}
            text = f"Does the column {column} of {path.name} tell its curves apart?"
            yield Question("ids", text, choices, column, guessed=True)
    numbers = [*coordinates, *(k for k in (depth, order) if k is not None)]
    table = sheet.columns(header, numbers, list(roles.values()))
    if depth is not None and (abs(np.diff(np.nan_to_num(table.numbers[:, 2]))) > 0).mean() > 0.5:
        raise InputError("holds 3-D points: only outlines in a plane can be read")
    traces = list(_grouped(path, table, list(roles), ordered=order is not None))
    # ImageJ's Label, or an image's name, on every row of a file with one curve.
    is_tag = "name" in roles and cells.column_key(header.cells[roles["name"]]) in ("label", "image")
    if is_tag and len(traces) == 1 and isinstance(traces[0], Trace):
        traces[0].image, traces[0].name = traces[0].name, ""
    yield from traces


def _grouping_column(sheet: Sheet, header: Row, places: Sequence[int]) -> int | None:
    """A column of IDs under an unknown name: one whose values come in runs and never return."""
    rows = [row.cells for row in islice(sheet.below(header), _SAMPLE_ROWS)] if places else []
    for place in places:
        values = np.array([row[place] for row in rows if len(row) > place and row[place]], object)
        runs = len(run_starts(values))
        is_cut_short = runs == 1 and len(rows) == _SAMPLE_ROWS
        if is_cut_short or (1 < runs == len(set(values)) and 3 * runs <= len(rows)):
            return place
    return None


def _grouped(
    path: Path, table: Columns, roles: Sequence[str], ordered: bool = False
) -> Iterator[Finding]:
    """A curve for each value of the text columns. If `ordered`, the last number sorts the rows."""
    count = len(table.lines)
    if not count:
        raise InputError("has no points")
    groups: dict[tuple[str, str], list[tuple[int, int]]] = {("", ""): [(0, count)]}
    texts = dict(zip(roles, table.texts, strict=True))
    if "name" in texts and count >= 3 and _counts_points(texts["name"]):
        del texts["name"]
    if texts:
        groups, name = {}, ""
        starts = sorted({k for column in texts.values() for k in run_starts(column).tolist()})
        for start, end in zip(starts, [*starts[1:], count], strict=True):
            # Spreadsheets often name a curve on its first row alone.
            name = (texts["name"][start] if "name" in texts else "") or name
            structure = texts["structure"][start] if "structure" in texts else ""
            groups.setdefault((name, structure), []).append((start, end))
        limits.check(len(groups), limits.CURVES, "curves")
    parts: dict[str, int] = {}
    for (name, structure), runs in groups.items():
        rows = slice(*runs[0]) if len(runs) == 1 else np.concatenate([np.arange(*r) for r in runs])
        numbers, lines = table.numbers[rows], table.lines[rows]
        if ordered and not (numbers[1:, -1] > numbers[:-1, -1]).all():
            order = np.argsort(numbers[:, -1], kind="stable")
            if (np.diff(numbers[order, -1]) == 0).any():
                cause = f"curve {name or path.stem} has two points of the same number"
                yield Skipped(path, cause, int(lines[0]))
                continue
            if np.isfinite(numbers[:, -1]).all():
                numbers, lines = numbers[order], lines[order]
        points = numbers[:, :2]
        if not np.isfinite(points).all():
            line = int(lines[np.isfinite(points).all(1).argmin()])
            yield Skipped(path, f"curve {name or path.stem} has no finite number for x or y", line)
            continue
        parts[name] = parts.get(name, 0) + 1
        line = int(lines[0])
        yield Trace(path, points, name, line, structure=structure, number=parts[name])


def _counts_points(column: np.ndarray) -> bool:
    """Whether a column only numbers the rows."""
    return column[0] != column[1] != column[2] and all(
        text.isdecimal() and len(text) < 12 and int(text) - k == int(column[0])
        for k, text in enumerate(column)
    )


def _read_wide(
    path: Path, sheet: Sheet, header: Row, coordinates: Sequence[int]
) -> Iterator[Finding]:
    place = find_column(header.cells, ID_COLUMNS)
    if place is None and min(coordinates) > 0:
        place = 0
    table = sheet.columns(header, coordinates, [] if place is None else [place])
    if not len(table.lines):
        raise InputError("has no points")
    limits.check(len(table.lines), limits.CURVES, "curves")
    curves = table.numbers.reshape(len(table.lines), -1, 2)
    is_repeated = len({cells.column_key(header.cells[k]) for k in coordinates}) == 2
    if is_repeated:  # x,y,x,y: curves side by side
        for k, points in enumerate(curves.swapaxes(0, 1), 1):
            yield Trace(path, layouts.without_padding(points), f"{path.stem}_{k}")
        return
    if curves.shape[1] < 3:
        raise NotCurvesError("has two points in each row, which make no curve")
    for k, (points, line) in enumerate(zip(curves, table.lines.tolist(), strict=True)):
        name = (table.texts and table.texts[0][k]) or f"{path.stem}_{k + 1}"
        yield Trace(path, layouts.without_padding(points), name, line)


def _read_unnamed(path: Path, sheet: Sheet, options: ReadOptions) -> Iterator[Finding]:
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
    is_index = len(first) >= 3 and _counts_points(first)
    if len(above) == width and not _is_bare_header(above, is_index):
        raise NotCurvesError(f"has no columns x and y, only {', '.join(above[:6])}"[:200])
    is_text = not all(map(cells.is_number, first))
    repeats = 2 * len(set(first)) <= len(first) and len(run_starts(first)) == len(set(first))
    if width == 2:
        if 2 * sum(map(cells.is_number, first)) <= len(first):
            raise NotCurvesError("has no columns x and y")
        yield from _grouped(path, sheet.columns(top, [0, 1], header=False), [])
    elif width == 3 and len({row[2] for row in body}) == 1 and not is_text:  # x, y and a level z
        yield from _grouped(path, sheet.columns(top, [0, 1], header=False), [])
    elif width in (3, 4) and (repeats or (is_index and width == 3)):
        if width == 4 and "landmark" in path.stem.casefold():
            raise LandmarkTableError
        if width == 4 and not all(row[1].isdecimal() for row in body):
            raise InputError("has four columns and no header: name the columns x and y")
        table = sheet.columns(top, [width - 2, width - 1], [0], header=False)
        yield from _grouped(path, table, ["name"])
    elif width < 6:
        error = NotCurvesError if is_text else InputError
        raise error(f"has {width} columns and no header: name the columns x and y")
    else:
        widest = max(sheet.rows(top.start), key=lambda row: len(row.cells))
        top = Row(top.line, top.start, top.end, widest.cells)
        named = is_text or (len(top.cells) % 2 == 1 and all(text.isdecimal() for text in first))
        table = sheet.columns(top, range(named, len(top.cells)), [0] * named, header=False)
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
