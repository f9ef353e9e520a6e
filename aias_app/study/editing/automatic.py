"""Automatic readings in a study: what the search learns from, and where its finds may go."""

from collections.abc import Iterable, Mapping, Sequence
from dataclasses import replace

import numpy as np

from aias_app.curves import polyline
from aias_app.curves.curve import Array, Point
from aias_app.curves.protocol import Protocol
from aias_app.curves.protocols import PROXIMAL_FEMUR, WHOLE_HIP
from aias_app.study.editing import edits
from aias_app.study.editing.expecting import adapted
from aias_app.study.state.film import Film
from aias_app.study.state.ids import unused
from aias_app.study.state.outline import Outline
from aias_app.study.state.reading import Reading
from aias_app.study.state.specimen import Specimen
from aias_app.study.state.study import Study

_SAME_BONE = 0.05  # of its length: an outline mostly this near to another is of the same thing


def examples(study: Study) -> list[Specimen]:
    """Those on images that a person traced or accepted, with a usable part."""

    def usable(reading: Reading) -> bool:
        return bool(reading.points) or not all(o.defect for o in reading.outlines.values())

    return [each for each in study.admitted if each.film and usable(each.reading)]


def has_starter(protocol: Protocol) -> bool:
    """Whether the search can begin on it with nothing traced."""
    own = protocol.name, protocol.parts
    return any(own == (hip.name, hip.parts) for hip in (PROXIMAL_FEMUR, WHOLE_HIP))


def untraced(study: Study) -> list[Film]:
    """The films that have no specimen, or one that is only expected."""

    def waits(on_it: list[Specimen]) -> bool:
        return not on_it or any(not (each.readings or each.absence) for each in on_it)

    return [
        f for f in study.films.values() if f.status == "to do" and waits(study.specimens_on(f.id))
    ]


def not_found(study: Study) -> list[Film]:
    """The films in which the search missed a specimen."""
    missed = {each.film for each in study.specimens.values() if study.status(each) == "not found"}
    return [film for film in study.films.values() if film.id in missed]


def to_review(study: Study) -> list[Specimen]:
    """The least confident first."""
    waiting = (each for each in study.specimens.values() if study.status(each) == "to review")
    return sorted(waiting, key=lambda specimen: specimen.reading.confidence or 0.0)


def best_to_trace(study: Study) -> str | None:
    """The film from which the search would learn most: one that it missed, or is least sure of."""
    if missed := not_found(study):
        return missed[0].id
    return next((each.film for each in to_review(study)), None)


def rivals(study: Study, film: str, found: Specimen) -> list[Specimen]:
    """The film's specimens, finished or not, that lie on the same bone as this one."""

    def overlaps(other: Specimen) -> bool:
        pairs = ((a, b) for a in other.outlines.values() for b in found.outlines.values())
        return _shares_points(other.reading.points, found.reading.points) or any(
            len(a.handles) > 1 and (_near(a.points, b) or _near(b.points, a)) for a, b in pairs
        )

    return [each for each in study.specimens_on(film) if overlaps(each)]


def add_found(study: Study, found: Mapping[str, Sequence[Specimen]]) -> Study:
    """Take in what a search of these films gave. What they were expected to show is then not found.

    Nothing is replaced: a bone that is traced, or a side that is accounted for, gets no outline.
    """
    searched = list(filter(study.films.__contains__, found))
    study = _placed(study, {film: found[film] for film in searched})
    rows = [
        study.specimens_on(film) or [Specimen(unused(film, study.specimens), film=film)]
        for film in searched
    ]
    missed = (each for row in rows for each in row if not (each.readings or each.absence))
    return edits.put_specimens(study, [replace(each, absence="not found") for each in missed])


def replace_found(study: Study, old: Iterable[str], film: str, found: Specimen) -> Study:
    """Put a find in place of those of `old` that are still to review."""
    return _placed(discard(study, old), {film: [found]})


def discard(study: Study, ids: Iterable[str]) -> Study:
    """Drop the readings of those that are to review. A row that says more than that stays."""
    waiting = [study.specimens[name] for name in ids if study.specimens[name].status == "to review"]
    emptied = []
    for each in waiting:
        kept = tuple(reading for reading in each.readings if reading.status != "to review")
        emptied.append(replace(each, readings=kept, chosen=max(len(kept) - 1, 0)))
    study = edits.put_specimens(study, emptied)
    return edits.remove_specimens(study, [each.id for each in emptied if each.blank])


def _placed(study: Study, found: Mapping[str, Sequence[Specimen]]) -> Study:
    """Each find takes the row that waits for it, or else a new one."""
    added, filled = [], {}
    for film, finds in found.items():
        on_it = study.specimens_on(film)
        for find in (each for each in finds if not rivals(study, film, each)):
            rows = [s for s in on_it if s.side == find.side or not (s.side and find.side)]
            waiting = (s for s in rows if not s.readings and s.absence in (None, "not found"))
            if row := next((each for each in waiting if each.id not in filled), None):
                filled[row.id] = replace(
                    row, readings=find.readings, side=row.side or find.side, absence=None
                )
            elif not any((study.protocol.paired and row.side) or not row.readings for row in rows):
                name = f"{film}_{find.side}" if find.side and (len(finds) > 1 or on_it) else film
                added.append(replace(find, id=name, film=film))
    protocol, fitting = adapted(study, list(filled.values()))
    return edits.add_specimens(
        edits.put_specimens(replace(study, protocol=protocol), fitting), added
    )


def _shares_points(these: Mapping[str, Point], those: Mapping[str, Point]) -> bool:
    """Whether free points of the same names lie much nearer than the points lie to each other."""
    gaps = [np.hypot(*np.subtract(at, those[name])) for name, at in these.items() if name in those]
    return bool(gaps and np.median(gaps) < 0.5 * np.hypot(*np.std(list(those.values()), 0)))


def _near(points: Array, outline: Outline) -> bool:
    length = polyline.arc_lengths(outline.points, outline.closed)[-1]
    gaps = polyline.project(outline.points, polyline.resample(points, 32), outline.closed)[1]
    return bool(np.median(gaps) < _SAME_BONE * length)
