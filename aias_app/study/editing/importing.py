"""Bringing what was read from files into a study: curves, images, and landmarks."""

from collections.abc import Mapping
from dataclasses import replace
from pathlib import Path

import numpy as np

from aias_app.curves.configuration import Configuration
from aias_app.formats.files import absolute
from aias_app.formats.records import Contents
from aias_app.formats.tabular.landmarks import Landmarks, table_for
from aias_app.study.editing import edits
from aias_app.study.editing.calibrating import with_headers
from aias_app.study.state.specimen import Specimen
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
    new = (_specimen(study, c, on.get(c.name)) for c in contents.specimens if not _has(study, c))
    bare = {film.casefold(): film for film in study.films if film not in old_films}
    return edits.add_specimens(_put_on_films(study, bare), new)


def _has(study: Study, whole: Configuration) -> bool:
    """Whether the specimen is there under the same ID, point for point."""
    old = study.specimens.get(whole.name)
    return bool(
        old and len(old.outlines) == len(whole.curves) and old.reading.points == whole.points
    ) and all(
        outline.closed == curve.closed and np.array_equal(outline.handles, curve.points)
        for outline, curve in zip(
            study.specimens[whole.name].outlines.values(), whole.curves.values(), strict=True
        )
    )


def _specimen(study: Study, whole: Configuration, film: str | None) -> Specimen:
    """What came from the image's header belongs to the film alone."""
    is_films = film and (study.films[film].calibration or whole.unit == "px")
    return Specimen.of(whole, film=film, **({"calibration": None} if is_films else {}))


def _put_on_films(study: Study, films: Mapping[str, str]) -> Study:
    """Curves in pixels that were imported earlier go onto the new films of their name."""
    placed = [
        replace(specimen, film=film)
        for specimen in study.specimens.values()
        if (film := films.get(specimen.id.casefold()))
        and not (specimen.film or specimen.calibration)
        # A TPS curve read with no image lies above it.
        and all(
            o.handles.size and np.median(o.handles[:, 1]) > 0 for o in specimen.outlines.values()
        )
    ]
    return with_headers(edits.put_specimens(study, placed), placed)


def landmarks_for(study: Study, path: Path, notes: list[str]) -> Landmarks:
    """A table's landmarks as `tracings.add_landmarks` takes them."""
    return table_for(path, list(study.specimens), notes)
