"""Left and right: which side a place on a film shows, and changing a specimen's."""

import re
from dataclasses import replace

import numpy as np

from aias_app.curves.curve import Array, Point, Side, opposite
from aias_app.study.editing import edits
from aias_app.study.state.film import Film
from aias_app.study.state.ids import Ids, each_of, unused
from aias_app.study.state.reading import Reading
from aias_app.study.state.specimen import Specimen
from aias_app.study.state.study import Study

_ENDING = re.compile(r"(?i)(?<=.[_ -])(left|right|l|r)(?=( \(\d+\))?$)")
_MARGIN = 0.25  # of a specimen's breadth: a place this near to it is on it


def specimen_at(
    study: Study, film: Film, part: str, place: Point, width: int, stated: str | None = None
) -> Specimen | None:
    """Whose `part` starts at this place of a paired film that is `width` pixels wide.

    It is that of the specimen that lies there or in that half, or else of the side that the
    header has `stated`, or else of the side that a front view shows in that half.
    """
    present = [each for each in study.specimens_on(film.id) if each.absence != "not on the film"]
    if near := [each for each in present if _surrounds(each.reading, place)]:
        return min(near, key=lambda each: np.hypot(*(extent(each.reading) - place).T).min())
    on_the_left = place[0] < width / 2

    def misfit(specimen: Specimen) -> tuple[bool, bool]:
        if len(points := extent(specimen.reading)):
            is_elsewhere = bool(points[:, 0].mean() < width / 2) != on_the_left
            return is_elsewhere, is_elsewhere
        return specimen.side != (stated or _side_of_half(film, on_the_left)), False

    lacking = [each for each in present if part not in each.reading.parts]
    return min(sorted(lacking, key=lambda each: each.blank), key=misfit, default=None)


def sided_pairs(study: Study) -> Study:
    """Where a film has two specimens with no side, they get those of a front view."""
    sided = []
    for film in study.films.values():
        pair = study.specimens_on(film.id)
        if len(pair) == 2 and all(not s.side and len(extent(s.reading)) for s in pair):
            pair.sort(key=lambda each: extent(each.reading)[:, 0].mean())
            sided += [replace(s, side=_side_of_half(film, s is pair[0])) for s in pair]
    return edits.put_specimens(study, sided)


def set_side(study: Study, ids: Ids, side: Side | None) -> Study:
    """An ID that ends in the old side gets the new one. On a paired film the two change places."""
    chosen = [study.specimens[name] for name in each_of(ids)]
    changes = {each.id: side for each in chosen if each.side != side and not each.blank}
    for each in chosen if study.protocol.paired and side else ():
        if each.id in changes and each.film and each.side:
            others = (s for s in study.specimens_on(each.film) if s.side == side and not s.blank)
            changes |= {other.id: each.side for other in others}
    moved, sided = {}, dict[str, Specimen]()
    for name, new in changes.items():
        old = study.specimens[name]
        wanted = _with_ending(name, old.side, new)
        holder = study.specimens.get(wanted)
        is_free = wanted not in sided and (not holder or holder.blank or wanted in changes)
        moved[name] = wanted if is_free else unused(wanted, {*study.specimens, *sided})
        sided[moved[name]] = replace(old, id=moved[name], side=new)
    # What is known about a row goes with it to a new ID, and stays where that ID was in use.
    fresh = {old: name for old, name in moved.items() if name not in study.specimens}
    changed = edits.readdressed(edits.put_specimens(study, sided.values()), "specimen", fresh)
    gone = changes.keys() - sided.keys()
    return edits.remove_specimens(changed, gone) if gone else changed


def extent(reading: Reading) -> Array:
    """All its handles and free points."""
    lines = (each.handles for each in reading.outlines.values())
    points = np.vstack([np.empty((0, 2)), *lines, *reading.points.values()])
    return points[np.isfinite(points).all(1)]


def _side_of_half(film: Film, left_half: bool) -> Side:
    side: Side = "right" if left_half else "left"
    return opposite(side) if film.mirrored else side


def _surrounds(reading: Reading, place: Point) -> bool:
    if not len(points := extent(reading)):
        return False
    low, high = points.min(0), points.max(0)
    margin = _MARGIN * (high - low).min()
    return bool(((low - margin <= place) & (place <= high + margin)).all())


def _with_ending(name: str, old: Side | None, new: Side | None) -> str:
    found = _ENDING.search(name)
    if not found or not old or found[1][0].lower() != old[0]:
        return name
    if new is None:
        return name[: found.start() - 1]
    word = new[0] if len(found[1]) == 1 else new
    word = word.upper() if found[1].isupper() else word.title() if found[1].istitle() else word
    return name[: found.start()] + word
