"""A workbook's sheets as comma-separated text, so that one parser reads every table."""

import csv
import io
import re
import zipfile
from pathlib import Path, PurePosixPath
from xml.etree import ElementTree

from python_calamine import CalamineSheet, CalamineWorkbook, SheetVisibleEnum

from aias_app.formats import cells, files, limits

_PADDED = re.compile(r'((?:"[^"]*"|\\.)*)(0+)')  # such as 000 or "P"00


def sheets_as_text(path: Path) -> dict[str, str]:
    """The visible sheets that hold anything, by name."""
    files.check_size(path)
    texts, merges = {}, path.suffix.lower() != ".ods"
    with files.decoding("workbook"):
        padded = {}
        if zipfile.is_zipfile(path):
            _check_workbook(path)
            padded = _padded_cells(path)
        with CalamineWorkbook.from_path(path) as book:
            shown = (s.name for s in book.sheets_metadata if s.visible == SheetVisibleEnum.Visible)
            for name in shown:
                if rows := _values(book.get_sheet_by_name(name, load_merged_cells=merges)):
                    _pad(rows, padded.get(name, []))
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


def _column(letters: bytes) -> int:
    """Counted from 1."""
    return sum((c - 64) * 26**k for k, c in enumerate(letters[::-1]))


def _pad(rows: list[list], padded: list[tuple[int, int, str, int]]) -> None:
    for row, column, prefix, width in padded:
        value = rows[row][column] if row < len(rows) and column < len(rows[row]) else None
        if isinstance(value, int | float) and value >= 0 and value % 1 == 0:
            rows[row][column] = f"{prefix}{int(value):0{width}}"


def _padded_cells(path: Path) -> dict[str, list[tuple[int, int, str, int]]]:
    """An ID that is shown as 007 may be stored as 7, and the library gives no formats.

    By sheet: the row, column, prefix and width of each such cell.
    """
    with zipfile.ZipFile(path) as archive:
        if "xl/styles.xml" not in archive.namelist():
            return {}

        def parsed(member: str, element: str) -> list[ElementTree.Element]:
            return ElementTree.fromstring(archive.read(f"xl/{member}")).findall(element)

        codes = {}
        for each in parsed("styles.xml", "{*}numFmts/{*}numFmt"):
            if (found := _PADDED.fullmatch(each.get("formatCode", ""))) and found[0] != "0":
                codes[each.get("numFmtId")] = re.sub(r'["\\]', "", found[1]), len(found[2])
        if not codes:
            return {}
        formats = [codes.get(each.get("numFmtId")) for each in parsed("styles.xml", "{*}cellXfs/*")]
        links = parsed("_rels/workbook.xml.rels", "*")
        members = {link.get("Id"): PurePosixPath(link.get("Target", "")).name for link in links}
        sheets: dict[str, list[tuple[int, int, str, int]]] = {}
        for sheet in parsed("workbook.xml", "{*}sheets/*"):
            link = next(value for key, value in sheet.items() if key.endswith("}id"))
            if (member := f"xl/worksheets/{members[link]}") in archive.namelist():
                styled = re.findall(rb'<c r="([A-Z]+)(\d+)"[^>]*? s="(\d+)"', archive.read(member))
                sheets[sheet.get("name", "")] = [
                    (int(row) - 1, _column(letters) - 1, *code)
                    for letters, row, style in styled
                    if (code := formats[int(style)])
                ]
        return sheets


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
                    width = max(width, _column(letters))
                limits.check(height * width, limits.SHEET_CELLS, "cells in a sheet")
