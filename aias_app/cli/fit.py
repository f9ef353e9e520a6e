"""`aias fit`"""

import argparse
from collections import Counter
from collections.abc import Iterator, Sequence
from pathlib import Path

import numpy as np

from aias_app.cli.messages import progress_bar, say
from aias_app.cli.weights import add_weights_flag, use_weights
from aias_app.curves import polyline
from aias_app.curves.curve import SIDES, Side
from aias_app.errors import InputError
from aias_app.formats import cells, files
from aias_app.formats.pictures.finding import find_images, image_ids
from aias_app.formats.results import is_result
from aias_app.formats.saving import together
from aias_app.formats.tabular.landmarks import write_landmarks
from aias_app.formats.tabular.sheet import read_sheets
from aias_app.formats.tabular.tables import write_points, write_structures, write_table
from aias_app.imaging.autotrace.search import Fit
from aias_app.imaging.autotrace.searcher import Searcher
from aias_app.study.state.reading import UNSURE
from aias_app.study.tracing.batch import Traced, trace, trace_on
from aias_app.study.tracing.journal import Journal
from aias_app.study.tracing.learning import load_searcher, networks_for
from aias_app.words import counted

_HEADER = ("image", "confidence", "status", "curve", "side", "mirrored", "inverted", "note")


def add_arguments(parser: argparse.ArgumentParser) -> None:
    parser.add_argument("model", type=Path, metavar="MODEL", help="from aias build --images")
    parser.add_argument("images", nargs="+", type=Path, metavar="IMAGES", help="files or folders")
    parser.add_argument("--cluster", metavar="ADDRESS", help="of a Dask scheduler to work on")
    add_weights_flag(parser)


def run(args: argparse.Namespace) -> int:
    use_weights(args)
    searcher, paths = load_searcher(args.model), find_images(args.images)
    if not paths:
        raise InputError(f"{args.images[0]}: holds no images")
    _earlier_files(args.out, searcher)
    journal = Journal(args.out, args.model, searcher.topology)
    found = {traced.path: traced for traced in journal.read(paths)}
    if found:
        say(f"Going on from {counted(len(found), 'image')} that an earlier run searched.")
    with progress_bar("Fitting", "images") as progress:
        for traced in _trace(args, searcher, [path for path in paths if path not in found]):
            journal.add(traced)
            found[traced.path] = traced
            progress(len(found), len(paths))
    results = [found[path] for path in paths]
    with together(outdated=_earlier_files(args.out, searcher), under=args.out):
        _write(args.out, results, searcher)
    journal.discard()
    return _report(results, searcher, args.out)


def _trace(args: argparse.Namespace, searcher: Searcher, paths: Sequence[Path]) -> Iterator[Traced]:
    if args.cluster:
        return trace_on(args.cluster, searcher, paths)
    networks_for(searcher, say)
    return trace(searcher, paths)


def _write(out: Path, results: Sequence[Traced], searcher: Searcher) -> None:
    names = image_ids([traced.path for traced in results])
    rows: list[Sequence[object]] = []
    points = {}
    for name, stems, traced in zip(names, _stems(names, results, searcher), results, strict=True):
        for stem, fit in zip(stems, traced.fits, strict=True):
            _write_contours(out / "contours" / f"{stem}.csv", fit)
            points[stem] = {k: (round(x, 3), round(y, 3)) for k, (x, y) in fit.free_points.items()}
            how = (fit.side, int(fit.mirrored), int(fit.inverted))
            rows.append((name, round(fit.confidence, 3), "found", stem, *how, _unsure(fit)))
        status = "unreadable" if traced.error else "not found"
        rows += [
            (name, 0, status, None, side, None, None, traced.error)
            for side in _lacking(traced, searcher)
        ]
    if searcher.topology.points:
        write_landmarks(out / "landmarks.csv", points)
    write_table(out / "fits.csv", _HEADER, rows)


def _write_contours(path: Path, fit: Fit) -> None:
    walks = {
        part.name: polyline.path(fit.outlines[part.name], part.closed).round(3)
        for part in fit.topology.structures
    }
    if len(fit.topology.parts) == 1:
        write_points(path, next(iter(walks.values())))
    elif walks:
        write_structures(path, walks)


def _stems(names: Sequence[str], results: Sequence[Traced], searcher: Searcher) -> list[list[str]]:
    """The ID of each fit in each image. Every image has its name before a second fit takes one."""
    fits = [(k, n, fit) for k, traced in enumerate(results) for n, fit in enumerate(traced.fits)]
    further = [(k, n, fit) for k, n, fit in fits if n or searcher.expects_both_sides]
    wanted = [
        f"{names[k]}_{fit.side if searcher.paired and fit.side else n + 1}" for k, n, fit in further
    ]
    distinct = files.file_names([*names, *wanted])
    stems = [[stem] * len(traced.fits) for stem, traced in zip(distinct, results, strict=False)]
    for (k, n, _), stem in zip(further, distinct[len(names) :], strict=True):
        stems[k][n] = stem
    return stems


def _lacking(traced: Traced, searcher: Searcher) -> list[Side | None]:
    """The side of each specimen that was expected and not found."""
    if searcher.expects_both_sides:
        return [side for side in SIDES if side not in [fit.side for fit in traced.fits]]
    return [] if traced.fits else [None]


def _unsure(fit: Fit) -> str:
    """Each part, or stretch of one, that deserves a look."""
    places = []
    for part, _ in fit.topology:
        unsure = fit.of(part.name, fit.doubt) >= UNSURE
        bounds = np.flatnonzero(np.diff(unsure, prepend=False, append=False)).reshape(-1, 2)
        along = polyline.arc_lengths(fit.of(part.name, fit.marks))
        if part.kind == "point":
            places += [part.name] * len(bounds)
        elif len(bounds):
            shares = 100 * along.take(bounds - np.array([0, 1])) / along[-1]
            places.append(f"{part.name} " + " ".join(f"{a:.0f}-{b:.0f}%" for a, b in shares))
    return f"unsure: {'; '.join(places)}" if places else ""


def _earlier_files(out: Path, searcher: Searcher) -> list[Path]:
    """Those of the last fit. One that it does not list, or a newer one, may be a person's work."""
    table, contours = out / "fits.csv", sorted((out / "contours").glob("*.csv"))
    rows = read_sheets(table)[0].rows() if is_result(table) else ()
    column = _HEADER.index("curve")
    ours = {cells.unguarded(row.cells[column]) for row in rows if len(row.cells) > column}
    points = [
        path for path in [out / "landmarks.csv"] if path.exists() and searcher.topology.points
    ]
    for path in (*contours, *points):
        listed = bool(ours) if path in points else cells.composed(path.stem) in ours
        if not listed or path.stat().st_mtime > table.stat().st_mtime:
            raise InputError(f"{path}: is not as aias fit wrote it; choose another --out")
    return contours


def _report(results: Sequence[Traced], searcher: Searcher, out: Path) -> int:
    say(*(f"aias: {traced.error}" for traced in results if traced.error))
    counts = Counter(_status(traced, searcher) for traced in results)
    tally = ", ".join(f"{count:,} {status}" for status, count in sorted(counts.items()))
    say(f"Images: {tally}. Written to {out}")
    found = [(fit.confidence, traced.path.name) for traced in results for fit in traced.fits]
    if len(results) > 1 and found:
        say(f"The search would learn most from tracing {min(found)[1]}, where it is least sure.")
    return int("unreadable" in counts)


def _status(traced: Traced, searcher: Searcher) -> str:
    if traced.fits:
        return "with one side not found" if _lacking(traced, searcher) else "found"
    return "unreadable" if traced.error else "not found"
