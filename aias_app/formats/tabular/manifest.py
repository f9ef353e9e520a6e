"""The table annotations.csv, which lists an export: it tells whose each file is."""

from collections.abc import Sequence
from contextlib import suppress
from pathlib import Path, PurePosixPath

from aias_app.curves.curve import Identity
from aias_app.errors import InputError
from aias_app.formats import cells, files
from aias_app.formats.records import RawCurve
from aias_app.formats.tabular.sheet import read_sheets

NAME = "annotations.csv"


def read_manifest(path: Path) -> list[dict[str, str]] | None:
    """Its rows, by column; None if it is some other table."""
    with files.naming(path):
        header, *rows = [row.cells for row in read_sheets(path)[0].rows()] or [[]]
    if header[:2] != ["curve", "file"]:
        return None
    return [dict(zip(header, map(cells.unguarded, row), strict=False)) for row in rows]


def is_manifest(path: Path) -> bool:
    with suppress(OSError):
        if path.name == NAME:
            with path.open("rb") as stream:
                return stream.read(11) == b"curve,file,"
    return False


def identify(traces: Sequence[RawCurve], manifest: Path) -> None:
    """Give subject, side and visit to the exported curves whose format has no place for them."""
    stated = {}
    with suppress(InputError):
        for row in read_manifest(manifest) or ():
            who = Identity(
                row.get("subject", ""), cells.side(row.get("side", "")), row.get("visit", "")
            )
            if who != Identity() and (file := row.get("file")):
                path = manifest.parent / PurePosixPath(file)
                stated[path, row["curve"]] = stated[path, ""] = who
    for trace in traces:
        trace.identity = trace.identity or stated.get((trace.file, trace.name))
