"""`aias fit`"""

import argparse
import sys
from collections import Counter
from collections.abc import Sequence
from pathlib import Path

from aias_app.cli.progress import progress_bar
from aias_app.curves import polyline
from aias_app.errors import InputError
from aias_app.formats import files
from aias_app.formats.images import find_images, image_name
from aias_app.formats.tables import write_points, write_table
from aias_app.study.tracing import Traced, load_searcher, trace

_HEADER = ("image", "confidence", "status", "curve", "side", "mirrored", "inverted", "note")


def add_arguments(parser: argparse.ArgumentParser) -> None:
    parser.add_argument("model", type=Path, metavar="MODEL", help="from aias build --images")
    parser.add_argument("images", nargs="+", type=Path, metavar="IMAGES", help="files or folders")


def run(args: argparse.Namespace) -> int:
    searcher, paths = load_searcher(args.model), find_images(args.images)
    if not paths:
        raise InputError(f"{args.images[0]}: holds no images")
    folder = args.out / "contours"
    _refuse_to_overwrite(folder, args.out / "fits.csv")
    results = []
    with progress_bar("Fitting", "images") as progress:
        for traced in trace(searcher, paths):
            results.append(traced)
            progress(len(results), len(paths))

    names = _names(paths)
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
            (folder / f"{stem}.csv").unlink(missing_ok=True)
            rows.append((name, 0, _status(traced), None, None, None, None, traced.error))
        for number, fit in enumerate(traced.fits):
            curve = next(further) if number else stem
            write_points(
                folder / f"{curve}.csv", polyline.path(fit.points, searcher.closed).round(3)
            )
            how = (fit.side, int(fit.mirrored), int(fit.inverted))
            rows.append((name, round(fit.confidence, 3), "found", curve, *how, None))
    write_table(args.out / "fits.csv", _HEADER, rows)
    return _report(results, args.out)


def _refuse_to_overwrite(folder: Path, table: Path) -> None:
    """Contours with no table of fits beside them are not ours, and may be a person's tracings."""
    if not table.exists() and any(folder.glob("*.csv")):
        raise InputError(
            f"{folder}: holds curves that aias fit did not write; choose another --out"
        )


def _names(paths: Sequence[Path]) -> list[str]:
    """Each file's stem, with its folder where stems clash."""
    stems = Counter(map(image_name, paths))
    return files.distinct(
        f"{path.absolute().parent.name}_{name}" if stems[name := image_name(path)] > 1 else name
        for path in paths
    )


def _status(traced: Traced) -> str:
    return "unreadable" if traced.error else "found" if traced.fits else "not found"


def _report(results: Sequence[Traced], out: Path) -> int:
    for traced in results:
        if traced.error:
            print(f"aias: {traced.error}", file=sys.stderr)
    counts = Counter(map(_status, results))
    tally = ", ".join(f"{count:,} {status}" for status, count in sorted(counts.items()))
    print(f"Images: {tally}. Written to {out}", file=sys.stderr)
    return int("unreadable" in counts)
