"""Between a study and the files of other tools: importing into it, and exporting from it."""

from collections.abc import Mapping
from dataclasses import replace
from pathlib import Path

import numpy as np

from aias_app.errors import InputError
from aias_app.formats import files
from aias_app.formats.covariates import Covariates
from aias_app.formats.landmarks import match_ids, table_for
from aias_app.formats.records import Progress, Reading, ReadOptions, Skipped
from aias_app.formats.tables import write_table
from aias_app.formats.writing import write_curves
from aias_app.study import edits
from aias_app.study.ids import unused
from aias_app.study.outline import Outline, Side
from aias_app.study.project_file import read_project
from aias_app.study.state import Study

_ANNOTATIONS = (
    *("curve", "file", "image", "closed", "side", "group", "status", "reason", "note"),
    *("automatic", "confidence", "unit", "spacing_x", "spacing_y", "calibration", "magnification"),
)


def add_reading(study: Study, reading: Reading) -> Study:
    """Add the curves, on their images, and the other images. No curve is overwritten."""
    study = edits.add_films(study, [*reading.images.values(), *reading.other_images])
    films, known = edits.film_ids(study), already_in(study, reading)
    on = {name: films[edits.absolute(path)] for name, path in reading.images.items()}
    new = (Outline.of(c, film=on.get(c.name)) for c in reading.curves if c.name not in known)
    return edits.add_outlines(study, new)


def already_in(study: Study, reading: Reading) -> set[str]:
    """The curves that the study has under the same ID, point for point."""
    return {
        curve.name
        for curve in reading.curves
        if (old := study.outlines.get(curve.name))
        and old.closed == curve.closed
        and np.array_equal(old.handles, curve.points)
    }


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
        table = table_for(options.landmarks, list(study.outlines), reading.notes)
        study = edits.add_landmarks(study, table)
    for outline in study.outlines.values():
        if study.admits(outline) and outline.defect:
            reading.skipped.append(Skipped(path, f"curve {outline.id} {outline.defect}"))
    pins = study.settings.use_landmarks or options.landmarks
    for curve in study.curves(side):
        name = unused(curve.name, reading.sources)
        reading.curves.append(replace(curve, name=name, landmarks=curve.landmarks if pins else {}))
        reading.sources[name] = path
        if film := study.film_of(study.outlines[curve.name]):
            reading.images[name] = film.path


def export_annotations(
    study: Study,
    folder: Path,
    kind: str,
    everything: bool = False,
    progress: Progress | None = None,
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
    marked = film if film and film.status == "excluded" else outline
    return {
        "curve": outline.id,
        "file": file and file.relative_to(folder).as_posix(),
        "image": film and files.path_from(folder, film.path),
        "closed": "yes" if outline.closed else "no",
        "side": outline.side,
        "group": outline.group,
        "status": marked.status,
        "reason": marked.reason,
        "note": "; ".join(filter(None, [film and film.note, outline.note])),
        "automatic": "yes" if outline.automatic else "no",
        "confidence": outline.confidence,
        "unit": unit,
        "spacing_x": spacing_x,
        "spacing_y": spacing_y,
        "calibration": calibration and calibration.source,
        "magnification": calibration and calibration.magnification,
    }
