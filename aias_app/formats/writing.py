"""Curves, or a model's marks, for another tool: the one table of writers."""

from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass
from functools import partial
from pathlib import Path

from aias_app.curves import polyline
from aias_app.curves.configuration import Configuration
from aias_app.curves.curve import Curve
from aias_app.errors import InputError
from aias_app.formats import files, saving
from aias_app.formats.pictures.images import readable_header
from aias_app.formats.tabular import tables
from aias_app.formats.tabular.landmarks import write_landmarks
from aias_app.formats.tools import arrays, imagej, labelme, pts, tps
from aias_app.progress import Progress, unreported


@dataclass(frozen=True)
class Writer:
    title: str
    suffix: str
    write: Callable[[Path, Sequence[Curve], Mapping[str, Path]], None]
    file_each: bool = False
    holds_landmarks: bool = False
    y_up: bool = False


def _unit(curves: Sequence[Curve]) -> str:
    """The unit of the coordinates themselves, where that is a length."""
    return "mm" if all((c.unit, c.spacing) == ("mm", (1, 1)) for c in curves) else ""


def _csv(path: Path, curves: Sequence[Curve], images: Mapping[str, Path]) -> None:
    tables.write_points(path, polyline.path(curves[0].points, curves[0].closed), _unit(curves))


def _table(path: Path, curves: Sequence[Curve], images: Mapping[str, Path]) -> None:
    walks = (polyline.path(curve.points, curve.closed) for curve in curves)
    tables.write_marks(path, [curve.name for curve in curves], walks, "point", _unit(curves))


def write_contours(path: Path, specimen: Configuration, several: bool, unit: str = "") -> None:
    """`x,y`, or `structure,x,y` for a protocol of `several` structures."""
    walks = {name: polyline.path(c.points, c.closed) for name, c in specimen.curves.items()}
    if several:
        tables.write_structures(path, walks, unit)
    else:
        tables.write_points(path, next(iter(walks.values())), unit)


WRITERS = {
    "csv": Writer("CSV, a file for each curve", ".csv", _csv, file_each=True),
    "table": Writer("CSV, one table", ".csv", _table),
    "xlsx": Writer("Excel, one table", ".xlsx", _table),
    "tps": Writer("TPS curves (tpsDig, Momocs)", ".tps", tps.write, holds_landmarks=True),
    "tps-lm": Writer(
        "TPS, each point a landmark (geomorph, MorphoJ)",
        ".tps",
        partial(tps.write, as_lm=True),
        y_up=True,
    ),
    "pts": Writer(
        "Points files (BoneFinder, menpo)",
        ".pts",
        lambda path, curves, _: pts.write(path, curves[0]),
        file_each=True,
    ),
    "roi": Writer(
        "ImageJ selections",
        ".roi",
        lambda path, curves, _: imagej.write(path, curves[0]),
        file_each=True,
    ),
    "labelme": Writer(
        "LabelMe",
        ".json",
        lambda path, curves, images: labelme.write(path, curves[0], images.get(curves[0].name)),
        file_each=True,
        holds_landmarks=True,
    ),
    "mat": Writer("MATLAB", ".mat", lambda path, curves, _: arrays.write_mat(path, curves)),
}


def write_curves(
    folder: Path | str,
    curves: Sequence[Curve],
    kind: str = "csv",
    images: Mapping[str, Path] | None = None,
    progress: Progress = unreported,
    stem: str = "curves",
) -> list[Path]:
    """Write `stem`.suffix, or `stem`/ID.suffix, and give each curve's file.

    Where the format has no place for landmarks, they go into landmarks.csv.
    """
    if kind not in WRITERS:
        raise InputError(f"{kind} is no format; there are {', '.join(WRITERS)}")
    writer, folder, images = WRITERS[kind], Path(folder), images or {}
    if writer.file_each:
        names = files.file_names(curve.name for curve in curves)
        paths = [folder / stem / (name + writer.suffix) for name in names]
        parts = [(path, [curve]) for path, curve in zip(paths, curves, strict=True)]
    else:
        paths = [folder / (stem + writer.suffix)] * len(curves)
        parts = [(path, list(curves)) for path in paths[:1]]
    with saving.together(under=folder):
        for done, (path, part) in enumerate(parts):
            progress(done, len(parts))
            writer.write(path, part, images)
        if not writer.holds_landmarks and any(curve.landmarks for curve in curves):
            # In the coordinates of the curves' files, under the names that those give the curves.
            if writer.y_up:
                curves = [tps.upturned(c, readable_header(images.get(c.name))) for c in curves]
            ids = [path.stem for path in paths] if writer.file_each else [c.name for c in curves]
            table = {key: curve.landmarks for key, curve in zip(ids, curves, strict=True)}
            write_landmarks(folder / "landmarks.csv", table)
    return paths
