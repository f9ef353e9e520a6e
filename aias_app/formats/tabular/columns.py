"""Whole columns of a sheet, each block of rows by the fastest parser that understands it."""

import re
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, replace
from itertools import chain

import numpy as np
from numpy.typing import NDArray

from aias_app.curves.curve import Array
from aias_app.errors import InputError
from aias_app.formats import cells, limits, numerals
from aias_app.formats.numerals import run_starts
from aias_app.formats.tabular.sheet import BLOCK, Row, Sheet

# Beside decimal commas, a point may stand between thousands: this keeps numpy from reading it.
_SWAPPED_MARKS = str.maketrans(",.", ".,")
_PLAIN_TEXT = re.compile(r'"([^"]*)"|[^"]*')


@dataclass(frozen=True)
class Columns:
    """Some columns of the rows that are not empty."""

    lines: NDArray[np.int32]
    numbers: Array  # (rows, columns); NaN where a cell holds no number
    texts: list[NDArray[np.object_]]


def read_columns(
    sheet: Sheet, top: Row, numbers: Sequence[int], texts: Sequence[int] = (), header: bool = True
) -> Columns:
    """These columns of all rows below the `top` one, which counts too if it is no header."""
    start = top.end if header else top.start
    line = top.line + sheet.text.count("\n", top.start, start)
    parts: list[Columns] = []
    while not parts or start < len(sheet.text):
        end = sheet.text.find("\n", start + BLOCK) + 1 or len(sheet.text)
        block = sheet.text[start:end]
        if plain := _plain(sheet, block, line, top, numbers, texts):
            parts.append(plain)
            start, line = end, line + len(plain.lines)
            continue
        if block.count('"') % 2:  # a quoted cell may run on
            block, end = sheet.text[start:], len(sheet.text)
        # Each short row is filled out to the width of the table.
        limits.check(block.count("\n") * len(numbers), limits.SHEET_CELLS, "cells")
        parts.append(
            _regular(sheet, block, line, top, numbers, texts)
            or _irregular(sheet.rows(start, line, end), top, header, numbers, texts)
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
    sheet: Sheet, block: str, line: int, top: Row, numbers: Sequence[int], texts: Sequence[int]
) -> Columns | None:
    """A block as programs write it: every row complete, and every number plain."""
    data = (block if block.endswith("\n") else block + "\n").encode(errors="replace")
    separator, width = sheet.separator.encode(), len(top.cells)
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
    sheet: Sheet, block: str, line: int, top: Row, numbers: Sequence[int], texts: Sequence[int]
) -> Columns | None:
    """A block in which every row is complete or empty, at the speed of numpy's parser."""
    block = block.rstrip("\n")
    rows = block.split("\n")
    lines = np.arange(line, line + len(rows), dtype=np.int32)
    if not _is_complete(sheet.separator, block, len(rows), len(top.cells)):
        rows = [row.rstrip(sheet.separator + " ") for row in rows]
        lines, rows = lines[[bool(row) for row in rows]], list(filter(None, rows))
        block = "\n".join(rows)
        if plain := _plain(sheet, block, line, top, numbers, texts):
            return replace(plain, lines=lines)
        if not _is_complete(sheet.separator, block, len(rows), len(top.cells)):
            return None
    if block[0] == "#" or "\n#" in block:
        return None
    has_commas = sheet.separator != "," and "," in block
    numeric = block.translate(_SWAPPED_MARKS).split("\n") if has_commas else rows
    form = {"delimiter": sheet.separator.strip(" ") or None, "comments": None, "quotechar": '"'}
    fields = [("numbers", float, (len(numbers),)), ("texts", object, (len(texts),))]
    try:
        table = np.loadtxt(numeric, fields, usecols=[*numbers, *texts], ndmin=1, **form)  # type: ignore[call-overload]
    except ValueError:
        return None
    if len(table) != len(rows):
        return None
    words = [_tidied(column, has_commas) for column in table["texts"].T]
    return Columns(lines, table["numbers"].copy(), words)


def _is_complete(separator: str, block: str, height: int, width: int) -> bool:
    if separator == " ":
        return bool(block) and len(block.split()) == height * width
    is_whole = block.count(separator) == height * (width - 1)
    return bool(block) and is_whole and separator * (width - 1) + "\n" not in block + "\n"


def _irregular(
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
