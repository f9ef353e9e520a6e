"""Bringing what was read from files into a study: curves, images, landmarks and covariates."""

from collections.abc import Mapping
from dataclasses import replace
from pathlib import Path

import numpy as np

from aias_app.curves.curve import Curve
from aias_app.formats.files import absolute
from aias_app.formats.records import Contents
from aias_app.formats.tabular.covariates import Covariates
from aias_app.formats.tabular.landmarks import Landmarks, match_ids, table_for
from aias_app.study.editing import edits
from aias_app.study.editing.calibrating import with_headers
from aias_app.study.state.outline import Outline
from aias_app.study.state.study import Study


def add_contents(study: Study, contents: Contents) -> Study:
    """Add the curves, on their images, and the other images. No curve is overwritten."""
    old_films = study.films
    study = edits.add_films(study, [*contents.images.values(), *contents.other_images])
    ids = edits.film_ids(study)
    on = {name: ids[absolute(path)] for name, path in contents.images.items()}
    films = {ids.get(absolute(path)): header for path, header in contents.headers.items()}
    headers = {film: header for film, header in films.items() if film}
    study = edits.adopt_headers(study, headers)
    new = (_outline(study, c, on.get(c.name)) for c in contents.curves if not _has(study, c))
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
