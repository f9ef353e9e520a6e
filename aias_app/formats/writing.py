"""Specimens, or a model's marks, for another tool: the one table of writers."""

from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass
from functools import partial
from pathlib import Path
from typing import Literal

import numpy as np

from aias_app.curves.configuration import Configuration, Specimens, configurations
from aias_app.curves.curve import Array
from aias_app.errors import InputError
from aias_app.formats import files, saving
from aias_app.formats.assembling.naming import identity_in
from aias_app.formats.outgoing import Outgoing, landmarks_of
from aias_app.formats.pictures.images import Header
from aias_app.formats.tabular import contours
from aias_app.formats.tabular.landmarks import write_landmarks
from aias_app.formats.tools import arrays, coco, imagej, labelme, masks, pts, slicer, tps
from aias_app.progress import Progress, unreported


@dataclass(frozen=True)
class Writer:
    title: str
    suffix: str
    write: Callable[[Path, Sequence[Configuration], Outgoing], None]
    file_each: Literal["specimen", "image"] | None = None
    holds_landmarks: bool = False
    holds_points: bool = False  # free points, even if no landmarks
    as_written: Callable[[Array, Header | None], Array] | None = None  # where it moves the points
    suffix_of_several: str = ""  # where several structures need another

    @property
    def suffixes(self) -> tuple[str, ...]:
        return tuple(filter(None, (self.suffix, self.suffix_of_several)))


WRITERS = {
    "csv": Writer("CSV, a file for each specimen", ".csv", contours.write_one, "specimen"),
    "table": Writer("CSV, one table", ".csv", contours.write_all),
    "xlsx": Writer("Excel, one table", ".xlsx", contours.write_all),
    "tps": Writer("TPS curves (tpsDig)", ".tps", tps.write, holds_landmarks=True),
    "tps-lm": Writer(
        "TPS, each point a landmark (geomorph, MorphoJ)",
        ".tps",
        partial(tps.write, as_lm=True),
        holds_points=True,
        as_written=tps.upturned,
    ),
    "pts": Writer("Points files (BoneFinder, menpo)", ".pts", pts.write, "specimen"),
    "roi": Writer(
        "ImageJ selections",
        ".roi",
        imagej.write,
        "specimen",
        as_written=imagej.as_stored,
        suffix_of_several=".zip",
    ),
    "labelme": Writer("LabelMe", ".json", labelme.write, "specimen", holds_landmarks=True),
    "coco": Writer("COCO", ".json", coco.write, holds_landmarks=True),
    "masks": Writer("Label masks, a PNG for each image", "_mask.png", masks.write, "image"),
    "slicer": Writer(
        "3D Slicer markups", slicer.SUFFIX, slicer.write, "specimen", holds_landmarks=True
    ),
    "mat": Writer("MATLAB", ".mat", arrays.write_mat),
}


def write_curves(
    folder: Path | str,
    specimens: Specimens,
    kind: str = "csv",
    images: Mapping[str, Path] | None = None,
    progress: Progress = unreported,
    stem: str = "curves",
    aliases: Mapping[Path, str] | None = None,
) -> list[Path]:
    """Write `stem`.suffix, or `stem`/ID.suffix, and give each specimen's file.

    Where the format has no place for landmarks and free points, they go into landmarks.csv.
    An image among the `aliases` is referred to by that name, and not by its path.
    """
    if kind not in WRITERS:
        raise InputError(f"{kind} is no format; there are {', '.join(WRITERS)}")
    writer, folder = WRITERS[kind], Path(folder)
    whole = configurations(specimens)
    outgoing, table = Outgoing.of(whole, images or {}, aliases or {}), folder / "landmarks.csv"
    is_held = [bool(each.curves or writer.holds_landmarks or writer.holds_points) for each in whole]
    paths = _paths(folder, stem, writer, whole, outgoing)
    parts: dict[Path, list[Configuration]] = {}
    for path, specimen, held in zip(paths, whole, is_held, strict=True):
        if held:
            parts.setdefault(path, []).append(specimen)
    with saving.together(under=folder):
        for done, (path, part) in enumerate(parts.items()):
            progress(done, len(parts))
            writer.write(path, part, outgoing)
        if not writer.holds_landmarks:
            # Under the names that the curves' files give the specimens.
            is_named = writer.file_each == "specimen"
            ids = [path.stem for path in paths] if is_named else [each.name for each in whole]
            _write_landmarks(table, dict(zip(ids, whole, strict=True)), writer, outgoing)
    return [path if held else table for path, held in zip(paths, is_held, strict=True)]


def _paths(
    folder: Path, stem: str, writer: Writer, specimens: Sequence[Configuration], outgoing: Outgoing
) -> list[Path]:
    suffix = writer.suffixes[-1 if outgoing.has_several else 0]
    if not writer.file_each:
        return [folder / (stem + suffix)] * len(specimens)
    sharing = outgoing.images if writer.file_each == "image" else {}
    owners = [sharing.get(each.name, each.name) for each in specimens]
    names: dict[Path | str, str] = {}
    for owner, each in zip(owners, specimens, strict=True):
        # Both hips of a film go by the ID that they share, and never by the image's path.
        is_shared = isinstance(owner, Path) and identity_in(each.name).subject
        names.setdefault(owner, is_shared or each.name)
    stems = dict(zip(names, files.file_names(names.values()), strict=True))
    within = folder / stem
    return [within / (stems[owner] + suffix) for owner in owners]


def _write_landmarks(
    path: Path, specimens: Mapping[str, Configuration], writer: Writer, outgoing: Outgoing
) -> None:
    """In the coordinates of the curves' files."""
    table = {}
    for key, specimen in specimens.items():
        if placed := landmarks_of(specimen):
            points = np.array(list(placed.values()))
            moved = (
                writer.as_written(points, outgoing.header(specimen))
                if writer.as_written
                else points
            )
            table[key] = dict(zip(placed, moved.tolist(), strict=True))
    if table:
        write_landmarks(path, table)
