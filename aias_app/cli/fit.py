"""`aias fit`"""

import argparse
from collections import Counter
from collections.abc import Sequence
from pathlib import Path

from aias_app.cli.messages import progress_bar, say
from aias_app.curves import polyline
from aias_app.errors import InputError
from aias_app.formats import cells, files
from aias_app.formats.pictures.images import find_images, image_ids
from aias_app.formats.results import is_result
from aias_app.formats.saving import together
from aias_app.formats.tabular.sheet import read_sheets
from aias_app.formats.tabular.tables import write_points, write_table
from aias_app.study.tracing import Traced, load_searcher, trace

_HEADER = ("image", "confidence", "status", "curve", "side", "mirrored", "inverted", "note")


def add_arguments(parser: argparse.ArgumentParser) -> None:
    parser.add_argument("model", type=Path, metavar="MODEL", help="from aias build --images")
    parser.add_argument("images", nargs="+", type=Path, metavar="IMAGES", help="files or folders")


def run(args: argparse.Namespace) -> int:
    searcher, paths = load_searcher(args.model), find_images(args.images)
    if not paths:
        raise InputError(f"{args.images[0]}: holds no images")
    earlier = _earlier_contours(args.out)
    results = []
    with progress_bar("Fitting", "images") as progress:
        for traced in trace(searcher, paths):
            results.append(traced)
            progress(len(results), len(paths))
    with together(outdated=earlier):
        _write(args.out, results, searcher.closed)
    return _report(results, args.out)


def _write(out: Path, results: Sequence[Traced], closed: bool) -> None:
    names = image_ids([traced.path for traced in results])
    # Every image has its name before a second outline takes one.
    seconds = [
        f"{name}_{fit.side or 2}"
        for name, traced in zip(names, results, strict=True)
        for fit in traced.fits[1:]
    ]
    stems = files.file_names([*names, *seconds])
    further = iter(stems[len(names) :])
    rows: list[Sequence[object]] = []
    for name, stem, traced in zip(names, stems, results, strict=False):
        if not traced.fits:
            rows.append((name, 0, _status(traced), None, None, None, None, traced.error))
        for number, fit in enumerate(traced.fits):
            curve = next(further) if number else stem
            points = polyline.path(fit.points, closed).round(3)
            write_points(out / "contours" / f"{curve}.csv", points)
            how = (fit.side, int(fit.mirrored), int(fit.inverted))
            rows.append((name, round(fit.confidence, 3), "found", curve, *how, None))
    write_table(out / "fits.csv", _HEADER, rows)


def _earlier_contours(out: Path) -> list[Path]:
    """Those of the last fit. One that it does not list, or a newer one, may be a person's work."""
    table, contours = out / "fits.csv", sorted((out / "contours").glob("*.csv"))
    rows = read_sheets(table)[0].rows() if is_result(table) else ()
    column = _HEADER.index("curve")
    ours = {cells.unguarded(row.cells[column]) for row in rows if len(row.cells) > column}
    for path in contours:
        if cells.composed(path.stem) not in ours or path.stat().st_mtime > table.stat().st_mtime:
            raise InputError(f"{path}: is not as aias fit wrote it; choose another --out")
    return contours


def _status(traced: Traced) -> str:
    return "unreadable" if traced.error else "found" if traced.fits else "not found"


def _report(results: Sequence[Traced], out: Path) -> int:
    say(*(f"aias: {traced.error}" for traced in results if traced.error))
    counts = Counter(map(_status, results))
    tally = ", ".join(f"{count:,} {status}" for status, count in sorted(counts.items()))
    say(f"Images: {tally}. Written to {out}")
    return int("unreadable" in counts)
