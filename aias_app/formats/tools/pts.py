"""The .pts files of BoneFinder and menpo, which state no unit, origin or order."""

import re
from collections.abc import Iterator, Sequence
from pathlib import Path

import numpy as np

from aias_app.curves import polyline
from aias_app.curves.configuration import Configuration
from aias_app.errors import InputError
from aias_app.formats import cells, files, saving
from aias_app.formats.outgoing import Outgoing
from aias_app.formats.records import Entry, RawCurve, ReadOptions, Skipped
from aias_app.formats.tabular.tables import spaced_pairs

_COUNT = re.compile(r"(?i)n_points\s*:\s*(\d{1,12})")


def read(path: Path, options: ReadOptions) -> Iterator[Entry]:
    head, opened, rest = files.read_text(path).partition("{")
    body, closed, tail = rest.partition("}")
    if not (opened and closed):
        raise InputError("has no list of points between { and }")
    if "{" in tail:
        raise InputError("holds several lists of points: save each as a file of its own")
    rows, points = cells.point_lines(body, head.count("\n") + 1)
    stated = _COUNT.search(head)
    if not (finite := np.isfinite(points).all(1)).all():
        cause = f"curve {path.stem} has no finite number for x or y"
        yield Skipped(path, cause, list(rows)[finite.argmin()])
    elif stated and int(stated[1]) != len(points):
        raise InputError(f"states {stated[1]} points but lists {len(points)}")
    else:
        yield RawCurve(path, points, origin=None)


def write(path: Path, specimens: Sequence[Configuration], outgoing: Outgoing) -> None:
    """Pixels count from 0. A closed curve repeats its first point."""
    if outgoing.has_several:
        raise InputError("A points file holds one curve: choose one structure, or another format.")
    (curve,) = specimens[0].curves.values()
    rows = spaced_pairs(polyline.path(curve.points, curve.closed))
    saving.write_text(path, "\n".join(["version: 1", f"n_points: {len(rows)}", "{", *rows, "}\n"]))
