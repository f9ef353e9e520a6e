"""Bringing what was read from files into a study: specimens, images and landmarks."""

from collections.abc import Iterable, Mapping
from dataclasses import replace
from pathlib import Path

import numpy as np

from aias_app.curves.configuration import Configuration
from aias_app.curves.protocol import SOLE, FreePoint, Protocol
from aias_app.curves.protocols import BUILT_IN
from aias_app.formats.assembling import placing
from aias_app.formats.assembling.naming import identity_in
from aias_app.formats.files import absolute
from aias_app.formats.pictures.images import readable_header
from aias_app.formats.records import Contents
from aias_app.formats.tabular.landmarks import Landmarks, table_for
from aias_app.study.editing import edits, films, protocols, subjects, tracings
from aias_app.study.editing.calibrating import with_headers
from aias_app.study.editing.expecting import adapted, renamed_parts
from aias_app.study.editing.relink import relink
from aias_app.study.state.film import Film
from aias_app.study.state.ids import unused
from aias_app.study.state.specimen import Specimen
from aias_app.study.state.study import Study


def add_contents(study: Study, contents: Contents) -> Study:
    """Add the specimens, on their images, and the other images. Nothing is overwritten."""
    study, ids = _with_films(_with_protocol(study, contents), contents)
    on = {name: ids[absolute(path)] for name, path in contents.images.items()}
    names = _lone_names(study, contents.protocol)
    new, completed, filled = [], [], set()
    for whole in contents.specimens:
        specimen = renamed_parts(_specimen(study, whole, on.get(whole.name)), names)
        if (row := _noted_row(study, specimen)) and row.id not in filled:
            filled.add(row.id)
            completed.append(_filled(row, specimen))
        elif not (old := study.specimens.get(specimen.id)):
            new.append(specimen)
        elif _completes(specimen, old):
            completed.append(_joined(old, specimen))
        elif not _has(old, specimen):
            new.append(specimen)
    protocol, completed = adapted(study, completed)
    study = edits.put_specimens(replace(study, protocol=protocol), completed)
    return edits.add_specimens(study, _apart_from_namesakes(study, new))


def _apart_from_namesakes(study: Study, new: list[Specimen]) -> list[Specimen]:
    """Another site's p1_left is another person's, and so is the p1_right that comes with it."""
    clashing = {
        each.subject
        for each in new
        if (old := study.specimens.get(each.id))
        and old.readings
        and each.subject
        and study.identity(old) == study.identity(each)
    }
    taken = {study.identity(each).subject for each in study.specimens.values() if clashing}
    return [
        replace(each, subject=unused(each.subject, taken)) if each.subject in clashing else each
        for each in new
    ]


def _with_films(study: Study, contents: Contents) -> tuple[Study, dict[Path, str]]:
    """And each image's film. A copy of a film's file, under the same name, is that film."""
    paths = [*map(absolute, (*contents.images.values(), *contents.other_images))]
    old, ids = study.films, edits.film_ids(study)
    found = films.contents(Film(str(path), path) for path in {*paths} - ids.keys())
    known = films.by_content(study)
    for path, content in zip(map(Path, found), found.values(), strict=True):
        if content in known and old[known[content]].path.name == path.name:
            ids[path] = known[content]
    lost = {ids[path]: path for path in paths if path in ids and not old[ids[path]].path.exists()}
    study = edits.add_films(relink(study, lost), (path for path in paths if path not in ids))
    ids |= edits.film_ids(study)
    study = films.note_contents(study, {ids[Path(path)]: each for path, each in found.items()})
    headers = {ids.get(absolute(path), ""): header for path, header in contents.headers.items()}
    # An image that was here before may have been replaced since.
    traced_on = {ids[path]: path for path in map(absolute, contents.images.values())}
    for name, path in traced_on.items():
        if name in old and (header := headers.get(name) or readable_header(path)):
            headers[name] = (
                films.checked(old[name], header) if films.in_use(study, old[name]) else header
            )
    study = subjects.with_later_films(study, study.films.keys() - old.keys())
    return films.adopt_headers(study, headers), ids


def _with_protocol(study: Study, contents: Contents) -> Study:
    """A study that has neither tracings nor a protocol of its own takes that of the files."""
    implied, is_traced = contents.protocol, any(s.readings for s in study.specimens.values())
    if is_traced or not contents.specimens or study.protocol != Protocol():
        return study
    if len(implied.parts) == 1 and implied.structures:  # each tracing says whether it is closed
        implied = replace(implied, structures=(replace(implied.structures[0], closed=None),))
    for known in BUILT_IN:
        if len(known.parts) > 1 and _kinds(known) <= _kinds(implied):
            structures = (known.structure(each.name) or each for each in implied.structures)
            points = [*known.points, *(p for p in implied.points if p.name not in known.parts)]
            implied = replace(
                known, paired=implied.paired, structures=tuple(structures), points=tuple(points)
            )
    return protocols.set_protocol(study, implied, {})


def _kinds(protocol: Protocol) -> set[tuple[str, bool | None]]:
    closing = {each.name: each.closed for each in protocol.structures}
    return {(name, closing.get(name)) for name in protocol.parts}


def _lone_names(study: Study, implied: Protocol) -> dict[str, str]:
    """Where either side has one structure with no name, the other's one is the same."""
    own, theirs = study.protocol.structures, implied.structures
    is_lone = len(theirs) == 1 and own and SOLE in (theirs[0].name, own[0].name)
    is_known = is_lone and study.protocol.structure(theirs[0].name)
    return {theirs[0].name: own[0].name} if is_lone and not is_known else {}


def _noted_row(study: Study, new: Specimen) -> Specimen | None:
    """Its row on its film, if that is untraced but has a note, an exclusion or the like."""
    rows = study.specimens_on(new.film) if new.film else ()
    untraced = (each for each in rows if not (each.readings or each.blank))
    return next((s for s in untraced if s.id == new.id or (s.side and s.side == new.side)), None)


def _filled(row: Specimen, new: Specimen) -> Specimen:
    fields = ("side", "subject", "visit", "calibration")
    gaps = {name: getattr(row, name) or getattr(new, name) for name in fields}
    return replace(row.with_reading(new.reading), **gaps)


def _completes(new: Specimen, old: Specimen) -> bool:
    """Whether it brings other parts of the same specimen, such as a roof for a femur."""
    is_elsewhere = new.film not in (None, old.film) or new.calibration not in (
        None,
        old.calibration,
    )
    return bool(old.readings) and not (is_elsewhere or new.reading.parts & old.reading.parts)


def _joined(old: Specimen, new: Specimen) -> Specimen:
    outlines, points = (
        {**old.outlines, **new.outlines},
        {**old.reading.points, **new.reading.points},
    )
    return old.revised(outlines=outlines, points=points)


def _has(old: Specimen, new: Specimen) -> bool:
    """Whether each of its parts is there, point for point."""
    return new.reading.points.items() <= old.reading.points.items() and all(
        (own := old.outlines.get(name))
        and own.closed == outline.closed
        and np.array_equal(own.handles, outline.handles)
        for name, outline in new.outlines.items()
    )


def _specimen(study: Study, whole: Configuration, film: str | None) -> Specimen:
    """What came from the header belongs to the film alone, whose subject outranks an ID's."""
    specimen = Specimen.of(whole, film=film)
    if film and (study.films[film].calibration or whole.unit == "px"):
        specimen = replace(specimen, calibration=None)
    if film and study.films[film].subject and specimen.subject == identity_in(whole.name).subject:
        specimen = replace(specimen, subject="")
    return specimen


def namesakes(study: Study, among: Iterable[str]) -> dict[str, str]:
    """Of the specimens in pixels that have no film, the one of their name among these films.

    It may be another site's, so a person decides.
    """
    named = {film.casefold(): film for film in among}
    return {
        specimen.id: film
        for specimen in study.specimens.values()
        if not (specimen.film or specimen.calibration)
        and (film := named.get(specimen.id.casefold()) or named.get(specimen.subject.casefold()))
        # A TPS curve read with no image lies above it.
        and all(
            o.handles.size and np.median(o.handles[:, 1]) > 0 for o in specimen.outlines.values()
        )
    }


def put_on_films(study: Study, places: Mapping[str, str]) -> Study:
    placed = [
        replace(study.specimens[name], film=film)
        for name, film in places.items()
        if name in study.specimens and film in study.films
    ]
    return with_headers(edits.put_specimens(study, placed), placed)


def landmarks_for(study: Study, path: Path, notes: list[str]) -> Landmarks:
    """A table's landmarks as `add_landmark_table` takes them."""
    return table_for(path, list(study.specimens), notes)


def add_landmark_table(study: Study, table: Landmarks) -> Study:
    """The protocol gains a free point for each unknown name that lies on no curve."""
    protocol, bearers = study.protocol, dict[str, list[Specimen]]()
    known = {*protocol.parts, *(name for each in protocol.structures for name in each.landmarks)}
    for key, placed in table.items():
        for name in placed if key in study.specimens else ():
            bearers.setdefault(name, []).append(study.specimens[key])

    def is_free(name: str) -> bool:
        some = placing.sample(bearers[name])
        examples = [(study.configuration(each).curves, table[each.id][name]) for each in some]
        return name in placing.KNOWN_FREE or not placing.nearest(examples).structure

    new = (FreePoint(name) for name in bearers if name not in known and is_free(name))
    protocol = replace(protocol, points=(*protocol.points, *new))
    return tracings.add_landmarks(replace(study, protocol=protocol), table)
