"""A table as people save it, in text or in a workbook: its separator, header and rows."""

import csv
import re
from collections import Counter
from collections.abc import Callable, Iterator
from dataclasses import dataclass, replace
from itertools import islice
from pathlib import Path

from aias_app.errors import InputError
from aias_app.formats import cells, files, limits

TEXT_SUFFIXES = (".csv", ".tsv", ".txt", ".dat", ".xy")
WORKBOOK_SUFFIXES = (".xlsx", ".xlsm", ".xls", ".ods")
TABLE_KINDS = files.dialog_kinds({"Tables": TEXT_SUFFIXES + WORKBOOK_SUFFIXES})
TOP_ROWS = 100  # the header lies within these
BLOCK = 1 << 19  # characters parsed in one call, during which no other thread runs
_SAMPLE_LINES = 24
_TOTAL = re.compile(r'(?i)\n[\t ,;"]*((grand )?totals?|sum):?"?[\t ,;|]')
_UNITS = re.compile(r"(?i)[(\[']?(px|pixels?|[mcuµμ]?m|k?g|years?|%|[-–]?)[)\]]?")
_QUOTED = re.compile(r'"[^"\n]*"')
_SPACED_NUMBERS = re.compile(r"(^|\s)[-+]?\d+(,\d+)? +[-+]?\d+,\d+\s*$|\d,\d+ +[-+]?\d+\s*$")


@dataclass(frozen=True)
class Row:
    line: int  # counted from 1
    start: int  # where it lies in the text
    end: int
    cells: list[str]  # stripped, without empty ones at the end


class Sheet:
    """Separated text. Empty rows, remarks after # and a last row of totals do not count."""

    def __init__(self, text: str, name: str = "", separator: str | None = None) -> None:
        self.name, self.separator = name, separator or _separator(text)
        tail = max(0, len(text) - BLOCK)
        last = text.rfind("\n", 0, tail + len(text[tail:].rstrip("\n\t ,;")))
        total = last > 0 and _TOTAL.match(text, last)
        # A curve that is named Sum has more rows than one.
        self.text = text[:last] if total and text.rfind(total[0], 0, last) < 0 else text

    def rows(self, start: int = 0, line: int = 1, end: int | None = None) -> Iterator[Row]:
        """The rows from this place in the text on, one by one."""
        text, place, stop = self.text, start, len(self.text) if end is None else end

        def lines() -> Iterator[str]:
            nonlocal place
            while place < stop:
                first, place = place, text.find("\n", place, stop) + 1 or stop
                whole = text[first:place]
                if len(whole) > limits.ROW_CELLS:
                    limits.check(whole.count(self.separator), limits.ROW_CELLS, "cells in a row")
                yield whole.replace("\t", " ") if self.separator == " " else whole

        reader = csv.reader(lines(), delimiter=self.separator, skipinitialspace=True)
        done = 0
        try:
            for found in reader:
                row = [cell.strip() for cell in found]
                while row and not row[-1]:
                    row.pop()
                if row:
                    yield Row(line + done, start, place, row)
                start, done = place, reader.line_num
        except csv.Error as error:
            raise InputError(f"line {line + done} is no row of a table ({error})") from error

    def find(self, wanted: Callable[[list[str]], object]) -> Row | None:
        """The first of the top rows whose cells are the wanted ones."""
        return next((row for row in islice(self.rows(), TOP_ROWS) if wanted(row.cells)), None)

    def aligned(self, row: Row) -> Row:
        """The header with each name over its column: NumPy puts a # first, and R leaves out the
        name of its row numbers."""
        rows = (each.cells for each in islice(self.below(row), _SAMPLE_LINES))
        if len(first := next(rows, row.cells)) == len(row.cells):
            return row
        below = [first, *rows]
        extra = {len(each) - len(row.cells) for each in below}
        if extra == {-1} and row.cells[0] == "#":
            return replace(row, cells=row.cells[1:])
        is_numbered = all(each[0] == str(k) for k, each in enumerate(below, 1))
        return replace(row, cells=["", *row.cells]) if extra == {1} and is_numbered else row

    def with_units(self, header: Row) -> Row:
        """The header, with the row below it if that holds units."""
        row = next(self.below(header), None)
        if not row or not all(_UNITS.fullmatch(cell) for cell in row.cells):
            return header
        units = row.cells + [""] * len(header.cells)
        names = [
            f"{name} ({unit.strip('()[]')})" if cells.column_unit(f" _{unit}") else name
            for name, unit in zip(header.cells, units, strict=False)
        ]
        return Row(header.line, header.start, row.end, names)

    def records(self, header: Row) -> Iterator[Row]:
        """The rows under a header, less its units, its repeats and remarks."""
        for row in self.below(self.with_units(header)):
            if row.cells == header.cells or (len(row.cells) == 1 and cells.is_remark(row.cells[0])):
                continue
            if len(row.cells) > len(header.cells):
                raise InputError(f"line {row.line} has more cells than the header")
            yield row

    def below(self, header: Row) -> Iterator[Row]:
        line = header.line + self.text.count("\n", header.start, header.end)
        return self.rows(header.end, line)


def _separator(text: str) -> str:
    """The mark that splits most of the first lines alike. A comma may be a decimal mark."""
    sample = text[:4096] if text.count("\n", 0, 4096) > _SAMPLE_LINES else text[:BLOCK]
    if '"' in sample:
        sample = _QUOTED.sub("q", sample)
    present = [mark for mark in "\t;|," if mark in sample]
    if " " not in sample and len(present) == 1:
        return present[0]
    lines = [line for line in sample.split("\n")[:TOP_ROWS] if line.strip()]

    def agreement(mark: str) -> int:
        counts = Counter(line.strip().count(mark) for line in lines if mark in line.strip())
        return max(counts.values(), default=0)

    best = max(present, key=lambda mark: agreement(mark) * (0.8 if mark == "," else 1), default=" ")
    if 2 * agreement(best) < min(len(lines), agreement(" ")):
        return " "
    spaced = best == "," and 2 * sum(bool(_SPACED_NUMBERS.search(s)) for s in lines) > len(lines)
    return " " if spaced else best


def read_sheets(path: Path) -> list[Sheet]:
    """The one sheet of a text file, or a workbook's visible sheets that hold anything."""
    if path.suffix.lower() not in WORKBOOK_SUFFIXES:
        return [Sheet(files.read_text(path))]
    from aias_app.formats.tabular.workbooks import sheets_as_text

    return [Sheet(text, name, ",") for name, text in sheets_as_text(path).items()] or [Sheet("")]
