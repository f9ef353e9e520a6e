"""A table as people save it, in text or in a workbook, read a column at a time."""

import csv
import re
from collections import Counter
from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass, replace
from itertools import chain, islice
from pathlib import Path

import numpy as np
from numpy.typing import NDArray

from aias_app.curves.curve import Array
from aias_app.errors import InputError
from aias_app.formats import cells, files, limits, numerals
from aias_app.formats.numerals import run_starts

TEXT_SUFFIXES = (".csv", ".tsv", ".txt", ".dat", ".xy")
WORKBOOK_SUFFIXES = (".xlsx", ".xlsm", ".xls", ".ods")
TABLE_KINDS = files.dialog_kinds({"Tables": TEXT_SUFFIXES + WORKBOOK_SUFFIXES})
ID_COLUMNS = (
    *("curve", "curveid", "curvename", "id", "specimen", "specimenid", "name", "subject"),
    *("subjectid", "patient", "patientid", "participant", "participantid", "sample", "sampleid"),
    *("case", "caseid", "shape", "shapeid", "file", "filename", "image", "imageid", "label", "eid"),
)
TOP_ROWS = 100  # the header lies within these
_BLOCK = 1 << 19  # characters parsed in one call, during which no other thread runs
_SAMPLE_LINES = 24
_TOTAL = re.compile(r'(?i)\n[\t ,;"]*((grand )?totals?|sum):?"?[\t ,;|]')
_UNITS = re.compile(r"(?i)[(\[']?(px|pixels?|[mcuµμ]?m|k?g|years?|%|[-–]?)[)\]]?")
# Beside decimal commas, a point may stand between thousands: this keeps numpy from reading it.
_SWAPPED_MARKS = str.maketrans(",.", ".,")
_PLAIN_TEXT = re.compile(r'"([^"]*)"|[^"]*')
_QUOTED = re.compile(r'"[^"\n]*"')
_SPACED_NUMBERS = re.compile(r"(^|\s)[-+]?\d+(,\d+)? +[-+]?\d+,\d+\s*$|\d,\d+ +[-+]?\d+\s*$")


@dataclass(frozen=True)
class Row:
    line: int  # counted from 1
    start: int  # where it lies in the text
    end: int
    cells: list[str]  # stripped, without empty ones at the end


@dataclass(frozen=True)
class Columns:
    """Some columns of the rows that are not empty."""

    lines: NDArray[np.int32]
    numbers: Array  # (rows, columns); NaN where a cell holds no number
    texts: list[NDArray[np.object_]]


class Sheet:
    """Separated text. Empty rows, remarks after # and a last row of totals do not count."""

    def __init__(self, text: str, name: str = "", separator: str | None = None) -> None:
        self.name, self.separator = name, separator or _separator(text)
        tail = max(0, len(text) - _BLOCK)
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

    def below(self, header: Row) -> Iterator[Row]:
        line = header.line + self.text.count("\n", header.start, header.end)
        return self.rows(header.end, line)

    def columns(
        self, top: Row, numbers: Sequence[int], texts: Sequence[int] = (), header: bool = True
    ) -> Columns:
        """These columns of all rows below the `top` one, which counts too if it is no header."""
        start = top.end if header else top.start
        line = top.line + self.text.count("\n", top.start, start)
        parts: list[Columns] = []
        while not parts or start < len(self.text):
            end = self.text.find("\n", start + _BLOCK) + 1 or len(self.text)
            block = self.text[start:end]
            if plain := self._plain(block, line, top, numbers, texts):
                parts.append(plain)
                start, line = end, line + len(plain.lines)
                continue
            if block.count('"') % 2:  # a quoted cell may run on
                block, end = self.text[start:], len(self.text)
            # Each short row is filled out to the width of the table.
            limits.check(block.count("\n") * len(numbers), limits.SHEET_CELLS, "cells")
            parts.append(
                self._regular(block, line, top, numbers, texts)
                or self._irregular(self.rows(start, line, end), top, header, numbers, texts)
            )
            start, line = end, line + block.count("\n")
        if len(parts) == 1:
            return parts[0]
        return Columns(
            np.concatenate([part.lines for part in parts]),
            np.concatenate([part.numbers for part in parts]),
            [np.concatenate(column) for column in zip(*(p.texts for p in parts), strict=True)],
        )

    def _plain(
        self, block: str, line: int, top: Row, numbers: Sequence[int], texts: Sequence[int]
    ) -> Columns | None:
        """A block as programs write it: every row complete, and every number plain."""
        data = (block if block.endswith("\n") else block + "\n").encode(errors="replace")
        separator, width = self.separator.encode(), len(top.cells)
        if max(*numbers, *texts, 0) >= width or b"#" in data:
            return None
        if separator == b" " and any(gap in b"\n" + data for gap in (b"\t", b"  ", b" \n", b"\n ")):
            return None
        if not texts and list(numbers) == list(range(width)):
            values, runs = numerals.plain_rows(data, separator, width), list[numerals.Runs]()
        else:
            values, runs = numerals.mixed_rows(data, separator, width, numbers, texts) or (None, [])
        words = []
        for found, counts in runs:
            names = [_PLAIN_TEXT.fullmatch(name.decode()) for name in found]
            if not all(names):
                return None
            meant = [cells.unguarded(name[name.lastindex or 0]) for name in names if name]
            words.append(np.repeat(np.array(meant, object), counts))
        if values is None:
            return None
        return Columns(np.arange(line, line + len(values), dtype=np.int32), values, words)

    def _regular(
        self, block: str, line: int, top: Row, numbers: Sequence[int], texts: Sequence[int]
    ) -> Columns | None:
        """A block in which every row is complete or empty, at the speed of numpy's parser."""
        block = block.rstrip("\n")
        rows = block.split("\n")
        lines = np.arange(line, line + len(rows), dtype=np.int32)
        if not self._is_complete(block, len(rows), len(top.cells)):
            rows = [row.rstrip(self.separator + " ") for row in rows]
            lines, rows = lines[[bool(row) for row in rows]], list(filter(None, rows))
            block = "\n".join(rows)
            if plain := self._plain(block, line, top, numbers, texts):
                return replace(plain, lines=lines)
            if not self._is_complete(block, len(rows), len(top.cells)):
                return None
        if block[0] == "#" or "\n#" in block:
            return None
        has_commas = self.separator != "," and "," in block
        numeric = block.translate(_SWAPPED_MARKS).split("\n") if has_commas else rows
        form = {"delimiter": self.separator.strip(" ") or None, "comments": None, "quotechar": '"'}
        fields = [("numbers", float, (len(numbers),)), ("texts", object, (len(texts),))]
        try:
            table = np.loadtxt(numeric, fields, usecols=[*numbers, *texts], ndmin=1, **form)  # type: ignore[call-overload]
        except ValueError:
            return None
        if len(table) != len(rows):
            return None
        words = [_tidied(column, has_commas) for column in table["texts"].T]
        return Columns(lines, table["numbers"].copy(), words)

    def _is_complete(self, block: str, height: int, width: int) -> bool:
        if self.separator == " ":
            return bool(block) and len(block.split()) == height * width
        is_whole = block.count(self.separator) == height * (width - 1)
        return bool(block) and is_whole and self.separator * (width - 1) + "\n" not in block + "\n"

    def _irregular(
        self,
        rows: Iterator[Row],
        top: Row,
        header: bool,
        numbers: Sequence[int],
        texts: Sequence[int],
    ) -> Columns:
        width, lines, figures, words = len(top.cells), [], [], []
        for row in rows:
            found = row.cells + [""] * (width - len(row.cells))
            wanted = [found[column] for column in numbers]
            is_remark = cells.is_remark(found[0]) and not any(map(cells.is_number, wanted))
            if is_remark or (header and _is_same_header(row, top)):
                continue
            if len(found) > width and cells.is_number(found[width]):
                raise InputError(
                    f"line {row.line} has {len(found)} cells, but line {top.line} has {width}"
                )
            lines.append(row.line)
            figures.append(wanted)
            words.append([found[column] for column in texts])
        mark = cells.decimal_mark(chain.from_iterable(figures))
        values = np.array(
            [cells.number(cell, mark) if cell else np.nan for cell in chain.from_iterable(figures)]
        )
        columns = np.array(words, dtype=object).reshape(len(lines), len(texts)).T
        return Columns(
            np.array(lines, dtype=np.int32),
            values.reshape(len(lines), len(numbers)),
            [_tidied(column) for column in columns],
        )


def _is_same_header(row: Row, top: Row) -> bool:
    first, own = row.cells[0], top.cells[0]
    return first.lower() == own.lower() and str(row.cells).lower() == str(top.cells).lower()


def _tidied(column: NDArray[np.object_], swapped: bool = False) -> NDArray[np.object_]:
    """The texts as their writer meant them, with one string for each run to save memory."""
    starts = run_starts(column)
    meant = (text.translate(_SWAPPED_MARKS) if swapped else text for text in column[starts])
    texts = np.array([cells.unguarded(text) for text in meant], dtype=object)
    return np.repeat(texts, np.diff(starts, append=len(column)))


def _separator(text: str) -> str:
    """The mark that splits most of the first lines alike. A comma may be a decimal mark."""
    sample = text[:4096] if text.count("\n", 0, 4096) > _SAMPLE_LINES else text[:_BLOCK]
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


def find_column(names: Sequence[str], wanted: Sequence[str]) -> int | None:
    """The place of the column that bears the earliest of the wanted names."""
    keys = [cells.column_key(name) for name in names]
    return next((keys.index(key) for key in wanted if key in keys), None)
