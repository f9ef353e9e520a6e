"""A table of groups or covariates, one row a specimen, subject, visit or hip."""

import math
import re
from collections import Counter
from dataclasses import dataclass
from itertools import islice
from pathlib import Path

from aias_app.errors import InputError
from aias_app.formats import cells, files, limits
from aias_app.formats.tabular.headings import ID_COLUMNS, SIDE_COLUMNS, VISIT_COLUMNS, find_column
from aias_app.formats.tabular.sheet import TOP_ROWS, Row, Sheet, read_sheets

_GAP = re.compile(r"(?i)[-–—?]+|unknown|missing|not (known|done|recorded|available)|n[./]?[adk]\.?")


@dataclass(frozen=True)
class Covariates:
    columns: list[str]
    rows: dict[str, dict[str, str]]  # by the row's name, then by column; a missing value is empty
    ids: dict[str, str]  # by the row's name, which adds the side and visit where an ID repeats
    side_column: str | None = None
    visit_column: str | None = None

    def numbers(self, column: str) -> dict[str, float] | None:
        """The column's values by row, less the missing ones; None unless all are numbers."""
        texts = {key: row[column] for key, row in self.rows.items() if row[column]}
        mark = cells.decimal_mark(texts.values())
        values = {key: cells.number(text, mark) for key, text in texts.items()}
        return values if values and all(map(math.isfinite, values.values())) else None


def read_covariates(path: Path) -> Covariates:
    """The ID is in the column so named (curve, id, specimen and the like), or else the first."""
    with files.naming(path):
        headed = [(sheet, row) for sheet in read_sheets(Path(path)) if (row := _header(sheet))]
        if not headed:
            raise InputError("needs a header, a column of IDs and at least one other column")
        sheet, header = max(headed, key=lambda pair: _names_an_id(pair[1]))
        names = [cells.unguarded(name) for name in header.cells]
        key = find_column(names, ID_COLUMNS)
        if key is None:
            key = next((k for k, name in enumerate(names) if name), 0) if len(names) < 3 else 0
        places = [k for k, name in enumerate(names) if name and k != key]
        columns = files.distinct(names[k] for k in places)
        limits.check(sheet.text.count("\n") * len(names), limits.SHEET_CELLS, "cells")
        read: list[tuple[int, str, dict[str, str]]] = []
        for row in sheet.records(header):
            found = [cells.unguarded(cell) for cell in row.cells] + [""] * len(names)
            values = {c: _value(found[k]) for c, k in zip(columns, places, strict=True)}
            if not found[key]:
                raise InputError(f"line {row.line} has no ID")
            read.append((row.line, found[key], values))
        if not read or not columns:
            raise InputError("has no values below its header")
        for column in columns:
            _empty_the_gaps([row for *_, row in read], column)
        return _named(columns, read)


def _empty_the_gaps(rows: list[dict[str, str]], column: str) -> None:
    """Among numbers, a dash or a word such as "unknown" is no value. Among words it is a group."""
    texts = {row[column] for row in rows} - {""}
    gaps = set(filter(_GAP.fullmatch, texts))
    if gaps and all(map(cells.is_number, texts - gaps)):
        for row in rows:
            row[column] = "" if row[column] in gaps else row[column]


def _named(columns: list[str], read: list[tuple[int, str, dict[str, str]]]) -> Covariates:
    side, visit = (
        None if (place := find_column(columns, wanted)) is None else columns[place]
        for wanted in (SIDE_COLUMNS, VISIT_COLUMNS)
    )
    repeats = len({key for _, key, _ in read}) < len(read)
    sides = [(line, row[side]) for line, _, row in read if side and row[side]]
    odd = [(line, text) for line, text in sides if not cells.side(text)]
    if odd:
        # A column named hip may hold a girth. It is one of sides if it alone tells rows apart.
        rows = {(key, row.get(side or ""), row.get(visit or "")) for _, key, row in read}
        tells_apart = len(rows) > len({(key, when) for key, _, when in rows})
        if repeats and (tells_apart or 2 * len(odd) < len(sides)):
            raise InputError(f"line {odd[0][0]} has {odd[0][1]} as its side: write left or right")
        side = None
    table = Covariates(columns, {}, {}, side, visit)
    for line, key, row in read:
        more = [row[column] for column in (side, visit) if repeats and column and row[column]]
        name = f"{key} ({', '.join(more)})" if more else key
        if table.rows.setdefault(name, row) != row:
            raise InputError(f"line {line} gives {name} a second, different row")
        table.ids[name] = key
    return table


def _value(text: str) -> str:
    return "" if cells.is_missing(text) and text != "-" else text  # as in a column of + and -


def _names_an_id(row: Row) -> bool:
    return find_column(row.cells, ID_COLUMNS) is not None


def _header(sheet: Sheet) -> Row | None:
    """The first row as wide as the table; any above it are a title."""
    rows = [row for row in islice(sheet.rows(), TOP_ROWS) if len(row.cells) > 1]
    if not rows:
        return None
    if _names_an_id(rows[0]) and (aligned := sheet.aligned(rows[0])) != rows[0]:
        return aligned
    width = Counter(len(row.cells) for row in reversed(rows)).most_common(1)[0][0]
    wide = [row for row in rows if len(row.cells) >= width]
    named = (row for row in wide[:5] if _names_an_id(row))
    return next((row for row in named if not any(map(cells.is_number, row.cells))), wide[0])
