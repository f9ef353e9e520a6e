"""Merging a colleague's project or curves into a study, as readings. Nothing is overwritten."""

import math
from collections import ChainMap, Counter
from collections.abc import Container, Mapping
from dataclasses import dataclass, replace

import numpy as np

from aias_app.curves.curve import Point
from aias_app.curves.protocol import Protocol
from aias_app.formats.files import absolute
from aias_app.formats.records import Contents
from aias_app.formats.tabular.landmarks import Landmarks
from aias_app.study.editing import edits, films, protocols
from aias_app.study.editing.expecting import accounted, renamed_parts
from aias_app.study.editing.importing import add_contents, add_landmark_table
from aias_app.study.editing.readings import add_readings
from aias_app.study.editing.sides import extent
from aias_app.study.pseudonyms import is_pseudonym
from aias_app.study.readers.merging import counterpart, lies_on
from aias_app.study.state.film import Film
from aias_app.study.state.ids import in_order, unused
from aias_app.study.state.outline import Outline
from aias_app.study.state.reading import Reading
from aias_app.study.state.specimen import Specimen
from aias_app.study.state.study import Study
from aias_app.words import counted, listed

_ROUNDING = 1e-3  # of coordinates in a file
_PROBES = 32  # points by which a curve is known again


@dataclass(frozen=True)
class Merged:
    study: Study
    further: list[str]  # the specimens that have gained a reading
    new: list[str]  # those that only the colleague had read
    disputed: list[str]  # those that count here, and that the colleague left out
    other_units: list[str]  # the colleague's that were not merged, being in other coordinates
    unplaced: list[str]  # those of a pseudonymised copy that could be any of the study's
    unsigned: bool  # whether a reading that came in has no reader's name

    def __str__(self) -> str:
        noun = self.study.protocol.noun
        lines = [
            self.further and f"{counted(len(self.further), noun)} gained a reading.",
            self.new and f"Added {counted(len(self.new), noun)} that had none here.",
            self.disputed and f"Left out by them, but still in here: {listed(self.disputed)}.",
            self.other_units and f"Not merged, being in other units: {listed(self.other_units)}.",
            self.unplaced
            and f"Not merged, as only the key tells whose they are: {listed(self.unplaced)}.",
        ]
        return " ".join(each for each in lines if each) or "They have no reading that is not here."


def study_of(study: Study, contents: Contents) -> Study:
    """What was read from files, as a colleague's study on the same films."""
    return add_contents(Study(study.films, protocol=study.protocol), contents)


def read_again(study: Study, contents: Contents) -> list[str]:
    """The study's specimens of which these look like further readings: of their ID, and on them."""
    found, ids = [], edits.film_ids(study)
    for whole in contents.specimens:
        old, image = study.specimens.get(whole.name), contents.images.get(whole.name)
        if not old or (image and old.film and ids.get(absolute(image), old.film) != old.film):
            continue
        new = Specimen.of(whole).reading
        is_lone = len(new.outlines) == 1 == len(study.protocol.structures)
        if is_lone and not new.parts & old.reading.parts and len(old.outlines) == 1:
            new = replace(new, outlines=dict(zip(old.outlines, new.outlines.values(), strict=True)))
        shares = new.parts & old.reading.parts
        if shares and lies_on(new, old.reading) and not any(_holds(r, new) for r in old.readings):
            found.append(old.id)
    return found


def placed_again(study: Study, table: Landmarks) -> list[str]:
    """The specimens that have a landmark or a free point elsewhere than this table has it."""

    def differs(specimen: Specimen) -> bool:
        own = ChainMap(*(dict(each.landmarks) for each in specimen.outlines.values()))
        own.update(specimen.reading.points)
        pairs = ((own[name], point) for name, point in table[specimen.id].items() if name in own)
        return any(math.dist(*pair) > _ROUNDING for pair in pairs)

    return [name for name in table if name in study.specimens and differs(study.specimens[name])]


def study_of_landmarks(study: Study, table: Landmarks) -> Study:
    """A colleague's landmarks lie on curves that they did not trace: no independent reading."""
    placed = add_landmark_table(study, table)

    def theirs(specimen: Specimen) -> Specimen:
        old = specimen.reading
        reading = Reading(old.outlines, old.points, revises=bool(old.outlines))
        return replace(specimen, readings=(reading,), chosen=0)

    known = (name for name in table if name in placed.specimens)
    return replace(placed, specimens={name: theirs(placed.specimens[name]) for name in known})


def is_unsigned(study: Study) -> bool:
    readings = (reading for each in study.specimens.values() for reading in each.readings)
    return any(map(_lacks_name, readings))


def merge(study: Study, theirs: Study, reader: str = "") -> Merged:
    """`reader` signs those of their readings that have no name. Films are matched by content.

    A specimen's own reading goes on counting, unless it is unfinished and theirs is not.
    """
    study, renamed = _with_their_parts(study, theirs)
    whose = _whose_films(study)
    study, film_ids = _with_their_films(study, theirs, whose)
    further: dict[str, list[Reading]] = {}
    known = dict(study.specimens)
    fresh, disputed, other_units, unplaced = dict[str, Specimen](), [], [], []
    originals = _originals(study, theirs)
    for each in (renamed_parts(s, renamed) for s in theirs.specimens.values() if not s.blank):
        left_out = theirs.excluded_by(each)
        if left_out:
            each = replace(each, absence="excluded", reason=left_out.reason)
        film = theirs.film_of(each)
        each = replace(each, film=film_ids.get(each.film or ""))
        is_copy = film and film.copy_of and film.copy_of == study.films[film_ids[film.id]].content
        if is_copy:  # whose pseudonyms mean nothing here
            each = replace(each, subject="", visit="")
        each = replace(each, subject=whose.get(each.film or "", each.subject))
        own = originals[each.id] if each.id in originals else _own(study, each)
        signed = tuple(_signed(reading, reader) for reading in each.readings)
        if own is None and each.id in originals:
            unplaced += [each.id] * bool(each.readings)
        elif own and _is_in_other_units(each, own):
            other_units.append(each.id)
        elif own is None or own.id in further or own.id in fresh:
            name = unused(each.id, ChainMap(fresh, known))
            fresh[name] = replace(each, id=name, readings=signed)
        elif own.blank:
            fresh[own.id] = replace(each, id=own.id, film=own.film, side=own.side, readings=signed)
        else:
            disputed += [own.id] * bool(left_out and study.admits(own))
            # What counts for them comes first, so that it counts here if any does.
            ordered = sorted(signed, key=lambda reading: reading is not signed[each.chosen])
            further[own.id] = [_beside(own, new) for new in ordered if _is_new(own, new)]
    further = {name: readings for name, readings in further.items() if readings}
    merged = edits.put_specimens(add_readings(study, further), fresh.values())
    new = [name for name, each in fresh.items() if each.readings]
    came = [*further.values(), *(each.readings for each in fresh.values())]
    unsigned = any(_lacks_name(reading) for readings in came for reading in readings)
    return Merged(merged, list(further), new, disputed, other_units, unplaced, unsigned)


def _with_their_parts(study: Study, theirs: Study) -> tuple[Study, protocols.Names]:
    if study.protocol == Protocol() and not any(s.readings for s in study.specimens.values()):
        return protocols.set_protocol(study, theirs.protocol, {}), {}
    protocol, renamed = protocols.with_traced_parts(theirs, study.protocol)
    return replace(study, protocol=protocol), renamed


def _whose_films(study: Study) -> dict[str, str]:
    """Where the study knows whose a film is, the subject that a new specimen on it must state."""
    stated = {s.film: s.subject for s in study.specimens.values() if s.film and s.subject}
    return {film.id: "" for film in study.films.values() if film.subject} | stated


def _with_their_films(
    study: Study, theirs: Study, whose: Container[str]
) -> tuple[Study, dict[str, str]]:
    """And the ID that each of theirs has here. A film gains only what it lacks."""
    by_path = edits.film_ids(study)
    if any(film.path not in by_path for film in theirs.films.values()):
        study = films.note_contents(study, films.contents(study.films.values()))
        theirs = films.note_contents(theirs, films.contents(theirs.films.values()))
    by_content, table, ids = films.by_content(study), dict(study.films), {}

    def is_alike(film: Film, name: str | None) -> bool:
        own = study.films.get(name or "")
        return own is not None and (
            own.content == film.content or "" in (own.content, film.content)
        )

    for film in theirs.films.values():
        likely = by_path.get(film.path), film.id, by_content.get(film.content)
        if name := next((each for each in likely if is_alike(film, each)), None):
            own = table[name]
            gaps = (
                ("calibration", "visit") if name in whose else ("calibration", "visit", "subject")
            )
            table[name] = replace(own, **{k: getattr(own, k) or getattr(film, k) for k in gaps})
        elif not (name := by_content.get(film.copy_of)):  # as in a pseudonymised copy
            name = unused(film.id, table)
            table[name] = replace(film, id=name)
        ids[film.id] = name
    changed = replace(study, films=in_order(table))
    return accounted(changed, table.keys() - study.films.keys()), ids


def _originals(study: Study, theirs: Study) -> dict[str, Specimen | None]:
    """If theirs is a pseudonymised copy, the study's specimen for each that has no film.

    Their IDs say nothing, but one that was not traced afresh still has most of its points.
    """
    hidden = [s for s in theirs.specimens.values() if not s.film and is_pseudonym(s.subject)]

    def points(specimen: Specimen) -> list[Point]:
        return [(x, y) for each in specimen.readings[:1] for x, y in extent(each).tolist()]

    probes = {s.id: set((own := points(s))[:: len(own) // _PROBES + 1]) for s in hidden}
    holders: dict[Point, list[str]] = {point: [] for some in probes.values() for point in some}
    for specimen in study.specimens.values() if hidden else ():
        for point in holders.keys() & points(specimen):
            holders[point].append(specimen.id)
    found: dict[str, Specimen | None] = dict.fromkeys(probes)
    taken = set[str]()
    for name, some in probes.items():
        votes = Counter(own for point in some for own in holders[point] if own not in taken)
        best = name if votes[name] == max(votes.values(), default=0) else votes.most_common(1)[0][0]
        if 2 * votes[best] > len(some):
            found[name] = study.specimens[best]
            taken.add(best)
    return found if any(own and own.id != name for name, own in found.items()) else {}


def _own(study: Study, theirs: Specimen) -> Specimen | None:
    namesake = study.specimens.get(theirs.id)
    if namesake and not (theirs.film and namesake.film):
        return namesake
    if theirs.film is None:
        return None
    on_it = study.specimens_on(theirs.film)
    if name := counterpart(theirs, on_it):
        return study.specimens[name]
    return namesake if namesake in on_it and not (namesake and namesake.reading.parts) else None


def _is_in_other_units(theirs: Specimen, own: Specimen) -> bool:
    """A film's are pixels. Other coordinates are those of the file that they came from."""

    def is_in_pixels(specimen: Specimen) -> bool:
        scale = specimen.calibration
        return bool(specimen.film) or scale is None or scale.pixel != (1.0, 1.0)

    if is_in_pixels(theirs) and is_in_pixels(own):
        return False
    return theirs.calibration != own.calibration


def _lacks_name(reading: Reading) -> bool:
    return not (reading.reader or reading.automatic)


def _signed(reading: Reading, reader: str) -> Reading:
    return replace(reading, reader=reader) if _lacks_name(reading) else reading


def _is_new(own: Specimen, reading: Reading) -> bool:
    """In a copy of this project, what they left alone is no reading of theirs."""
    return bool(reading.parts) and not any(_holds(old, reading) for old in own.readings)


def _holds(old: Reading, new: Reading) -> bool:
    """Whether all of the new one is in the old, if need be after a trip through a file."""

    def has(own: Mapping[str, Point], theirs: Mapping[str, Point]) -> bool:
        return all(n in own and math.dist(own[n], p) <= _ROUNDING for n, p in theirs.items())

    def has_outline(own: Outline, theirs: Outline) -> bool:
        return own.same_curve(theirs) or (
            own.points.shape == theirs.points.shape
            and np.allclose(own.points, theirs.points, rtol=0, atol=_ROUNDING)
            and has(own.landmarks, theirs.landmarks)
        )

    return has(old.points, new.points) and all(
        name in old.outlines and has_outline(old.outlines[name], each)
        for name, each in new.outlines.items()
    )


def _beside(own: Specimen, new: Reading) -> Reading:
    """One that was edited from a person's reading here is no independent one."""
    handles = {*map(tuple, extent(new).tolist())}
    by_people = (extent(old).tolist() for old in own.readings if not old.automatic)
    shared = (handles.intersection(map(tuple, each)) for each in by_people if new.time)
    return replace(new, revises=True) if any(2 * len(s) > len(handles) for s in shared) else new
