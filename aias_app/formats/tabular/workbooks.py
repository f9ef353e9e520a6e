"""A workbook's sheets as comma-separated text, so that one parser reads every table."""

import csv
import io
import re
import zipfile
from pathlib import Path

from python_calamine import CalamineSheet, CalamineWorkbook, SheetVisibleEnum

from aias_app.formats import cells, files, limits


def sheets_as_text(path: Path) -> dict[str, str]:
    """The visible sheets that hold anything, by name."""
    files.check_size(path)
    texts, merges = {}, path.suffix.lower() != ".ods"
    with files.decoding("workbook"):
        if zipfile.is_zipfile(path):
            _check_workbook(path)
        with CalamineWorkbook.from_path(path) as book:
            shown = (s.name for s in book.sheets_metadata if s.visible == SheetVisibleEnum.Visible)
            for name in shown:
                if rows := _values(book.get_sheet_by_name(name, load_merged_cells=merges)):
                    text = io.StringIO()
                    csv.writer(text, lineterminator="\n").writerows(
                        map(_as_text, row) for row in rows
                    )
                    texts[name] = text.getvalue()
    return texts


def _values(page: CalamineSheet) -> list[list]:
    """A cell merged down a column, such as a group's name, holds for each of its rows."""
    rows = page.to_python(skip_empty_area=False)
    for (top, left), (bottom, right) in page.merged_cell_ranges or ():
        for row in rows[top + 1 : bottom + 1] if left == right else ():
            if left < len(row):
                row[left] = rows[top][left]
    return rows


def _as_text(value: object) -> str:
    if isinstance(value, str):
        return cells.guarded(value.replace("\r", ""))
    return str(value).removesuffix(".0")


def _check_workbook(path: Path) -> None:
    """One stray cell far from the rest would make the library fill all the space between."""
    with zipfile.ZipFile(path) as archive:
        files.check_unpacked_size(archive)
        for member in archive.namelist():
            if member.startswith("xl/worksheets/"):
                xml = archive.read(member)
                height = max(map(int, re.findall(rb'<row [^>]*?r="(\d{1,9})"', xml)), default=0)
                width = 0
                for letters in set(re.findall(rb'<c [^>]*?r="([A-Z]{1,3})\d+"[^>/]*>', xml)):
                    width = max(width, sum((c - 64) * 26**k for k, c in enumerate(letters[::-1])))
                limits.check(height * width, limits.SHEET_CELLS, "cells in a sheet")
