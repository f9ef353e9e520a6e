"""Automatic outlines in a study: which outlines teach the search, and where its finds may go."""

from collections.abc import Iterable, Mapping, Sequence
from dataclasses import replace

import numpy as np

from aias_app.curves import polyline
from aias_app.curves.curve import Array
from aias_app.study.editing import edits
from aias_app.study.state.film import Film
from aias_app.study.state.ids import unused
from aias_app.study.state.outline import Outline
from aias_app.study.state.study import Study

FEWEST_TRACED = 3
_SAME_BONE = 0.05  # of its length: an outline mostly this near to another is of the same thing


def teachers(study: Study) -> list[Outline]:
    """The outlines on images that a person traced or accepted: open or closed, as most are."""
    traced = [each for each in study.outlines.values() if each.film and study.admits(each)]
    closed = 2 * sum(each.closed for each in traced) > len(traced)
    return [each for each in traced if each.closed == closed]


def untraced(study: Study) -> list[Film]:
    return [f for f in study.films.values() if f.status == "to do" and not study.outlines_on(f.id)]


def to_review(study: Study) -> list[Outline]:
    """The least confident first."""
    waiting = (o for o in study.outlines.values() if o.automatic and not study.excluded(o))
    return sorted(waiting, key=lambda outline: outline.confidence or 0.0)


def rivals(study: Study, film: str, outline: Outline) -> list[Outline]:
    """The film's outlines, finished or not, that lie on the same bone as this one."""
    others = (each for each in study.outlines_on(film) if len(each.handles) > 1)
    return [o for o in others if _near(o.points, outline) or _near(outline.points, o)]


def add_found(study: Study, found: Mapping[str, Sequence[Outline]]) -> Study:
    """Add outlines by film. Nothing is replaced: a bone that has an outline gets no second one."""
    added: dict[str, Outline] = {}
    taken = dict(study.outlines)
    for film in filter(study.films.__contains__, found):
        for outline in found[film]:
            if not rivals(study, film, outline):
                several = len(found[film]) > 1 or study.outlines_on(film)
                name = f"{film}_{outline.side}" if outline.side and several else film
                name = unused(name, taken)
                added[name] = taken[name] = replace(outline, id=name, film=film)
    return edits.put_outlines(study, added.values())


def replace_found(study: Study, old: Iterable[str], film: str, outline: Outline) -> Study:
    """Put an outline in place of those of `old` that are automatic."""
    gone = [name for name in old if study.outlines[name].automatic]
    return add_found(edits.remove_outlines(study, gone), {film: [outline]})


def _near(points: Array, outline: Outline) -> bool:
    length = polyline.arc_lengths(outline.points, outline.closed)[-1]
    gaps = polyline.project(outline.points, polyline.resample(points, 32), outline.closed)[1]
    return bool(np.median(gaps) < _SAME_BONE * length)
