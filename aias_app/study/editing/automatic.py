"""Automatic readings in a study: which specimens teach the search, and where its finds may go."""

from collections.abc import Iterable, Mapping, Sequence
from dataclasses import replace

import numpy as np

from aias_app.curves import polyline
from aias_app.curves.curve import Array
from aias_app.study.editing import edits
from aias_app.study.state.film import Film
from aias_app.study.state.outline import Outline
from aias_app.study.state.specimen import Specimen
from aias_app.study.state.study import Study

FEWEST_TRACED = 3
_SAME_BONE = 0.05  # of its length: an outline mostly this near to another is of the same thing


def teachers(study: Study) -> list[Specimen]:
    """Those on images that a person traced or accepted: open or closed, as most are."""
    first = study.protocol.parts[0]
    traced = [each for each in study.admitted if each.film and first in each.outlines]
    closed = 2 * sum(each.outlines[first].closed for each in traced) > len(traced)
    return [each for each in traced if each.outlines[first].closed == closed]


def untraced(study: Study) -> list[Film]:
    """The films that have no specimen, or one that is only expected."""

    def waits(on_it: list[Specimen]) -> bool:
        return not on_it or any(not (each.readings or each.absence) for each in on_it)

    return [
        f for f in study.films.values() if f.status == "to do" and waits(study.specimens_on(f.id))
    ]


def to_review(study: Study) -> list[Specimen]:
    """The least confident first."""
    waiting = (each for each in study.specimens.values() if study.status(each) == "to review")
    return sorted(waiting, key=lambda specimen: specimen.reading.confidence or 0.0)


def rivals(study: Study, film: str, found: Specimen) -> list[Specimen]:
    """The film's specimens, finished or not, that lie on the same bone as this one."""

    def overlaps(other: Specimen) -> bool:
        pairs = ((a, b) for a in other.outlines.values() for b in found.outlines.values())
        return any(
            len(a.handles) > 1 and (_near(a.points, b) or _near(b.points, a)) for a, b in pairs
        )

    return [each for each in study.specimens_on(film) if overlaps(each)]


def add_found(study: Study, found: Mapping[str, Sequence[Specimen]]) -> Study:
    """Add specimens by film. Nothing is replaced: a bone that is traced gets no second outline."""
    added = []
    for film in filter(study.films.__contains__, found):
        for specimen in found[film]:
            if not rivals(study, film, specimen):
                several = len(found[film]) > 1 or study.specimens_on(film)
                name = f"{film}_{specimen.side}" if specimen.side and several else film
                added.append(replace(specimen, id=name, film=film))
    return edits.add_specimens(study, added)


def replace_found(study: Study, old: Iterable[str], film: str, found: Specimen) -> Study:
    """Put a find in place of those of `old` that are still to review."""
    gone = [name for name in old if study.specimens[name].status == "to review"]
    return add_found(edits.remove_specimens(study, gone), {film: [found]})


def _near(points: Array, outline: Outline) -> bool:
    length = polyline.arc_lengths(outline.points, outline.closed)[-1]
    gaps = polyline.project(outline.points, polyline.resample(points, 32), outline.closed)[1]
    return bool(np.median(gaps) < _SAME_BONE * length)
