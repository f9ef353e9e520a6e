"""napari's table of shapes. Its last two axes are y and x."""

import re
from collections.abc import Iterator
from pathlib import Path

import numpy as np

from aias_app.errors import InputError
from aias_app.formats.records import Entry, Ignored, RawCurve
from aias_app.formats.tabular.sheet import Sheet, run_starts

HEADER = re.compile(r'(?i)"?index\W+shape-type\W+vertex-index\W+axis-0\W+axis-1')
_CLOSED = {"polygon": True, "path": False}


def read(path: Path, sheet: Sheet) -> Iterator[Entry]:
    """Each shape is a specimen."""
    header = next(sheet.rows())
    axes = [k for k, name in enumerate(header.cells) if name.lower().startswith("axis-")]
    if len(axes) < 2:
        raise InputError("has no columns axis-0 and axis-1")
    table = sheet.columns(header, axes[::-1], [0, 1])
    starts = run_starts(table.texts[0])
    for start, numbers in zip(starts, np.split(table.numbers, starts[1:]), strict=False):
        index, kind, line = table.texts[0][start], table.texts[1][start], int(table.lines[start])
        if kind not in _CLOSED:
            yield Ignored(path, f"holds a {kind}, not a curve", line)
        elif (numbers[:, 2:] != numbers[0, 2:]).any():
            raise InputError("holds 3-D points: only outlines in a plane can be read")
        else:
            name = f"{path.stem}_{index}" * (len(starts) > 1)
            yield RawCurve(path, numbers[:, :2], name, line, _CLOSED[kind], unit="px")
