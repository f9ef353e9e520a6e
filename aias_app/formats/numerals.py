"""Rows of plain numbers, parsed twice as fast as numpy can: they are nearly JSON already."""

import re
from functools import cache

import numpy as np
import orjson

from aias_app.curves.curve import Array

_DIGITS = b"0123456789+-.eE"


def plain_rows(data: bytes, separator: bytes, width: int) -> Array | None:
    """The (rows, width) numbers of lines that each end in a line feed. None unless that is all
    that they hold. Beside another separator, a comma is a decimal mark."""
    if separator != b",":
        # Beside decimal commas, a point may stand between thousands.
        marks = (b",.", b".?") if b"," in data else (b"", b"")
        data = data.translate(bytes.maketrans(separator + marks[0], b"," + marks[1]))
    skeleton = data.translate(None, _DIGITS)
    if not skeleton or skeleton != (b"," * (width - 1) + b"\n") * (len(skeleton) // width):
        return None
    try:
        numbers = orjson.loads(b"[%b]" % data[:-1].replace(b"\n", b","))
    except ValueError:
        return None
    is_whole = len(numbers) == len(skeleton)
    return np.fromiter(numbers, float, len(numbers)).reshape(-1, width) if is_whole else None


def keyed_rows(
    data: bytes, separator: bytes, width: int, leading: int
) -> tuple[list[bytes], list[int], Array] | None:
    """As `plain_rows`, where each line begins with `leading` cells of text.

    Gives that text for each run of lines that share it, the length of each run, and the numbers.
    """
    keys, counts, parts, end = [], [], [], 0
    while run := _run(separator, leading).match(data, end):
        end, lines = run.end(), data[run.end(1) : run.end()]
        keys.append(run[1])
        parts.append(bare := lines.replace(b"\n" + run[1], b"\n"))
        counts.append(1 + (len(lines) - len(bare)) // len(run[1]))
    numbers = plain_rows(b"".join(parts), separator, width - leading) if end == len(data) else None
    return None if numbers is None else (keys, counts, numbers)


@cache
def _run(separator: bytes, leading: int) -> re.Pattern[bytes]:
    mark = re.escape(separator)
    cell = rb'[^ \t\n"#]+' if separator == b" " else rb'[^%b\n"#]*' % mark
    return re.compile(rb"((?:%b%b){%d}).*+\n(?:\1.*+\n)*+" % (cell, mark, leading))
