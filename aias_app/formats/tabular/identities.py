"""A table that gives the subject, side and visit of each image or curve."""

import re
from pathlib import Path

from aias_app.curves.curve import Identity
from aias_app.errors import InputError
from aias_app.formats import cells, files
from aias_app.formats.tabular.headings import (
    SIDE_COLUMNS,
    SUBJECT_COLUMNS,
    VISIT_COLUMNS,
    find_column,
)
from aias_app.formats.tabular.sheet import Row, Sheet, read_sheets

_NAME_COLUMNS = (
    *("image", "imageid", "imagename", "file", "filename", "film", "path", "curve", "curveid"),
    *("specimen", "specimenid", "name", "id"),
)
_SUBJECT_COLUMNS = (*SUBJECT_COLUMNS, "case", "caseid", "id")
_WHOLE = re.compile(r"^(\d+)[.,]0$")  # as pandas writes a column that has a gap


def read_identities(path: Path) -> dict[str, Identity]:
    """By the name in each row. An image that has a row for each side gets no side."""
    with files.naming(path):
        for sheet in read_sheets(path):
            if header := sheet.find(_places):
                return _read(sheet, sheet.aligned(header))
        raise InputError(
            "needs a column named image, file or curve, and one named subject, side or visit"
        )


def _places(names: list[str]) -> list[int | None]:
    """The columns of the name, the subject, the side and the visit; none unless two are there."""
    key = find_column(names, _NAME_COLUMNS)
    others = [name if place != key else "" for place, name in enumerate(names)]
    places = [find_column(others, each) for each in (_SUBJECT_COLUMNS, SIDE_COLUMNS, VISIT_COLUMNS)]
    return [] if key is None or places == [None] * 3 else [key, *places]


def _read(sheet: Sheet, header: Row) -> dict[str, Identity]:
    places, found, two_sided = _places(header.cells), dict[str, Identity](), set()
    for row in sheet.records(header):
        name, subject, side, visit = (_cell(row, place) for place in places)
        if not name:
            raise InputError(f"line {row.line} has no name")
        if side and not cells.side(side):
            raise InputError(f"line {row.line} has {side[:40]} as its side: write left or right")
        new = Identity(subject, cells.side(side), visit)
        old = found.setdefault(name, new)
        if (old.subject, old.visit) != (subject, visit):
            raise InputError(f"line {row.line} gives {name} a second subject or visit")
        if old.side != new.side:
            two_sided.add(name)
    if not found:
        raise InputError("has no rows below its header")
    return found | {
        name: Identity(found[name].subject, None, found[name].visit) for name in two_sided
    }


def _cell(row: Row, place: int | None) -> str:
    text = cells.unguarded(row.cells[place]) if place is not None and place < len(row.cells) else ""
    return "" if cells.is_missing(text) else _WHOLE.sub(r"\1", text)
