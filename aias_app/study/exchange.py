"""Between a study and the files of other tools: importing into it, and exporting from it."""

from collections.abc import Mapping
from dataclasses import replace
from pathlib import Path

import numpy as np

from aias_app.curves.curve import Curve, Side
from aias_app.errors import InputError
from aias_app.formats import files
from aias_app.formats.covariates import Covariates
from aias_app.formats.landmarks import Landmarks, match_ids, table_for
from aias_app.formats.records import Reading, ReadOptions, Skipped
from aias_app.formats.tables import write_table
from aias_app.formats.writing import WRITERS, write_curves
from aias_app.progress import Progress, unreported
from aias_app.study import edits
from aias_app.study.calibrating import with_headers
from aias_app.study.ids import unused
from aias_app.study.outline import Outline
from aias_app.study.project.file import read_project
from aias_app.study.state import Study

_ANNOTATIONS = (
    *("curve", "file", "image", "closed", "side", "group", "status", "reason", "note"),
    *("automatic", "confidence", "unit", "spacing_x", "spacing_y", "calibration", "magnification"),
)


def add_reading(study: Study, reading: Reading) -> Study:
    """Add the curves, on their images, and the other images. No curve is overwritten."""
    old_films = study.films
    study = edits.add_films(study, [*reading.images.values(), *reading.other_images])
    ids = edits.film_ids(study)
    on = {name: ids[edits.absolute(path)] for name, path in reading.images.items()}
    films = {ids.get(edits.absolute(path)): header for path, header in reading.headers.items()}
    headers = {film: header for film, header in films.items() if film}
    study = edits.adopt_headers(study, headers)
    new = (_outline(study, c, on.get(c.name)) for c in reading.curves if not _has(study, c))
    bare = {film.casefold(): film for film in study.films if film not in old_films}
    return edits.add_outlines(_put_on_films(study, bare), new)


def _has(study: Study, curve: Curve) -> bool:
    """Whether the curve is there under the same ID, point for point."""
    old = study.outlines.get(curve.name)
    return bool(old and old.closed == curve.closed and np.array_equal(old.handles, curve.points))


def _outline(study: Study, curve: Curve, film: str | None) -> Outline:
    """What came from the image's header belongs to the film alone."""
    is_films = film and (study.films[film].calibration or curve.unit == "px")
    return Outline.of(curve, film=film, **({"calibration": None} if is_films else {}))


def _put_on_films(study: Study, films: Mapping[str, str]) -> Study:
    """Curves in pixels that were imported earlier go onto the new films of their name."""
    placed = [
        replace(outline, film=film)
        for outline in study.outlines.values()
        if (film := films.get(outline.id.casefold()))
        and not (outline.film or outline.calibration)
        and outline.handles.size
        and np.median(outline.handles[:, 1]) > 0  # a TPS curve read with no image lies above it
    ]
    return with_headers(edits.put_outlines(study, placed), placed)


def landmarks_for(study: Study, path: Path, notes: list[str]) -> Landmarks:
    """A table's landmarks as `edits.add_landmarks` takes them."""
    return table_for(path, list(study.outlines), notes)


def covariate_columns(
    study: Study, table: Covariates
) -> tuple[dict[str, dict[str, str]], list[str]]:
    """The columns as `edits.add_covariates` takes them, and the IDs that match no curve."""
    owners = match_ids(table.rows, study.outlines)
    columns: dict[str, dict[str, str]] = {}
    for column in table.columns:
        numbers = table.numbers(column) or {}
        texts = {key: row[column] for key, row in table.rows.items() if row[column]}
        # Decimal commas and the like end here; a code such as 007 stays as it is.
        texts |= {key: f"{n:.15g}" for key, n in numbers.items() if not texts[key].isdecimal()}
        columns[column] = {owners[key]: text for key, text in texts.items() if key in owners}
    return columns, [key for key in table.rows if key not in owners]


def add_project(reading: Reading, path: Path, options: ReadOptions, side: Side | None) -> None:
    """Add to a reading the curves that would enter a project's model of `side`."""
    if options.points:
        raise InputError(f"{path}: a range of points applies to files, not to a project")
    study = read_project(path)
    if options.closed is not None:
        study = edits.set_closed(study, list(study.outlines), options.closed)
    if options.landmarks:
        table = landmarks_for(study, options.landmarks, reading.notes)
        study = edits.add_landmarks(study, table)
    for outline in study.outlines.values():
        if study.admits(outline) and outline.defect:
            reading.skipped.append(Skipped(path, f"curve {outline.id} {outline.defect}"))
    pins = study.settings.use_landmarks or options.landmarks
    side = side or reading.side or study.side
    reading.side = side
    for curve in study.curves(side):
        name = unused(curve.name, reading.sources)
        reading.curves.append(replace(curve, name=name, landmarks=curve.landmarks if pins else {}))
        reading.sources[name] = path
        if film := study.film_of(study.outlines[curve.name]):
            reading.images[name] = film.path


def existing_export(folder: Path, kind: str) -> bool:
    """Whether an export in this format might replace something."""
    names = ("curves", f"curves{WRITERS[kind].suffix}", "landmarks.csv", "annotations.csv")
    return any((folder / name).exists() for name in names)


def export_annotations(
    study: Study,
    folder: Path,
    kind: str,
    everything: bool = False,
    progress: Progress = unreported,
) -> int:
    """Write the model's curves, or `everything`, and give their number.

    annotations.csv lists every curve and untraced image in either case.
    """
    chosen = [o for o in study.outlines.values() if (everything or study.admits(o))]
    chosen = [outline for outline in chosen if not outline.defect]
    images = {o.id: film.path for o in chosen if (film := study.film_of(o))}
    paths = write_curves(folder, [study.curve(o) for o in chosen], kind, images, progress)
    written = {outline.id: path for outline, path in zip(chosen, paths, strict=True)}
    rows = [_annotation(study, each, written, folder) for each in study.outlines.values()]
    rows += [
        {"image": files.path_from(folder, f.path), "status": f.status}
        | {"reason": f.reason, "note": f.note}
        for f in study.films.values()
        if not study.outlines_on(f.id)
    ]
    header = files.distinct([*_ANNOTATIONS, *study.covariates])
    table = (
        [row.get(key) for key in _ANNOTATIONS]
        + [column.get(str(row.get("curve", ""))) for column in study.covariates.values()]
        for row in rows
    )
    write_table(folder / "annotations.csv", header, table)
    return len(chosen)


def _annotation(
    study: Study, outline: Outline, written: Mapping[str, Path], folder: Path
) -> dict[str, object]:
    film, calibration = study.film_of(outline), study.calibration(outline)
    (spacing_x, spacing_y), unit = study.scale(outline)
    file = written.get(outline.id)
    marked = study.excluded_by(outline) or outline
    return {
        "curve": outline.id,
        "file": file and file.relative_to(folder).as_posix(),
        "image": film and files.path_from(folder, film.path),
        "closed": "yes" if outline.closed else "no",
        "side": outline.side,
        "group": outline.group,
        "status": marked.status,
        "reason": marked.reason,
        "note": "; ".join(filter(None, [film.note if film else "", outline.note])),
        "automatic": "yes" if outline.automatic else "no",
        "confidence": outline.confidence,
        "unit": unit,
        "spacing_x": spacing_x,
        "spacing_y": spacing_y,
        "calibration": calibration and calibration.source,
        "magnification": calibration and calibration.magnification,
    }
