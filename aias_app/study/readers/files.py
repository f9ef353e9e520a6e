"""What two inputs to an agreement are, and what to call them."""

import re
from pathlib import Path

from aias_app.errors import InputError
from aias_app.formats import cells, files
from aias_app.formats.tabular.sheet import TEXT_SUFFIXES, WORKBOOK_SUFFIXES, read_sheets

_COORDINATE = re.compile(r"x\d*")


def are_measurements(first: Path, second: Path) -> bool:
    """Or else curves."""
    tables = [path for path in (first, second) if _is_measurements(path)]
    if len(tables) == 1:
        raise InputError(f"{tables[0]}: is a table with no x and y, but the other is no such table")
    return bool(tables)


def _is_measurements(path: Path) -> bool:
    """Whether it is a table with no column of coordinates."""
    if not (path.is_file() and path.suffix.lower() in (*TEXT_SUFFIXES, *WORKBOOK_SUFFIXES)):
        return False

    def has_coordinates(row: list[str]) -> bool:
        return any(_COORDINATE.fullmatch(cells.column_key(cell)) for cell in row)

    with files.naming(path):
        return not any(sheet.find(has_coordinates) for sheet in read_sheets(path))


def readers_of(first: Path, second: Path) -> tuple[str, str]:
    """The one name in which their paths last differ: a report holds no path."""
    parts = ([*path.parent.parts, path.stem][::-1] for path in map(files.absolute, (first, second)))
    return next(
        (pair for pair in zip(*parts, strict=False) if len(set(pair)) > 1), ("first", "second")
    )
