"""napari's table of shapes. Its last two axes are y and x."""

from collections.abc import Iterator, Sequence
from pathlib import Path

import numpy as np

from aias_app.formats import cells
from aias_app.formats.numerals import run_starts
from aias_app.formats.records import Entry, Ignored, NotPlanarError, RawCurve
from aias_app.formats.tabular.columns import read_columns
from aias_app.formats.tabular.sheet import Row, Sheet

_CLOSED = {"polygon": True, "path": False}


def is_header(names: Sequence[str]) -> bool:
    return {"index", "shapetype", "axis0", "axis1"} <= set(map(cells.column_key, names))


def read(path: Path, sheet: Sheet, header: Row) -> Iterator[Entry]:
    """Each shape is a specimen."""
    keys = [cells.column_key(name) for name in header.cells]
    axes = sorted((k for k, key in enumerate(keys) if key[:-1] == "axis"), key=keys.__getitem__)
    texts = [keys.index("index"), keys.index("shapetype")]
    table = read_columns(sheet, sheet.with_units(header), axes[::-1], texts)
    starts = run_starts(table.texts[0])
    for start, numbers in zip(starts, np.split(table.numbers, starts[1:]), strict=False):
        index, kind, line = table.texts[0][start], table.texts[1][start], int(table.lines[start])
        if (kind := cells.column_key(kind)) not in _CLOSED:
            yield Ignored(path, f"holds a {kind}, not a curve", line)
        elif (numbers[:, 2:] != numbers[0, 2:]).any():
            raise NotPlanarError
        else:
            name = f"{path.stem}_{index}" * (len(starts) > 1)
            yield RawCurve(path, numbers[:, :2], name, line, _CLOSED[kind], unit="px")
