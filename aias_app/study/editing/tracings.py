"""Edits to what is traced, in the reading that counts."""

from collections.abc import Callable, Mapping
from dataclasses import replace

from aias_app.curves.curve import Point
from aias_app.study.editing import edits, protocols, reshape
from aias_app.study.state.ids import Ids, each_of, without
from aias_app.study.state.outline import Outline
from aias_app.study.state.reading import Signature
from aias_app.study.state.specimen import Specimen
from aias_app.study.state.study import Study


def put_outline(
    study: Study, name: str, structure: str, outline: Outline | None, by: Signature | None = None
) -> Study:
    """Give a specimen's structure this outline, or none."""
    old = study.specimens[name].outlines
    new = without(old, structure) if outline is None else {**old, structure: outline}
    return _revise(study, study.specimens[name], by, outlines=new)


def put_point(
    study: Study, name: str, part: str, point: Point | None, by: Signature | None = None
) -> Study:
    """Place or move a specimen's free point, or remove it with None."""
    old = study.specimens[name].reading.points
    new = without(old, part) if point is None else {**old, part: (float(point[0]), float(point[1]))}
    return _revise(study, study.specimens[name], by, points=new)


def put_landmark(
    study: Study,
    name: str,
    structure: str,
    landmark: str,
    point: Point | None,
    by: Signature | None = None,
) -> Study:
    """Place or move one, or remove it with None. A new name is then asked for on every specimen."""
    outline, asked = study.specimens[name].outlines[structure], study.protocol.structure(structure)
    old = outline.landmarks
    if point and asked and landmark not in asked.landmarks:
        study = protocols.set_landmark_names(study, structure, (*asked.landmarks, landmark))
    new = without(old, landmark) if point is None else {**old, landmark: point}
    return put_outline(study, name, structure, replace(outline, landmarks=new), by)


def accept_landmarks(
    study: Study, structure: str, table: Mapping[str, Mapping[str, Point]], by: Signature | None
) -> Study:
    """Place proposed landmarks on one structure, by specimen and name."""

    def placed(specimen: Specimen) -> Specimen:
        old = specimen.outlines[structure]
        own = table[specimen.id]
        new = replace(
            old, landmarks={**old.landmarks, **own}, proposed=(*old.proposed, *own.values())
        )
        return specimen.revised(by, outlines={**specimen.outlines, structure: new})

    return edits.put_specimens(study, [placed(study.specimens[name]) for name in table])


def add_landmarks(study: Study, table: Mapping[str, Mapping[str, Point]]) -> Study:
    """Place landmarks by specimen and name. Rows of unknown specimens are passed over.

    Each is a free point if the protocol says so, and else goes on the structure that it names or
    that lies nearest.
    """
    free = {each.name for each in study.protocol.points}
    owners = {name: s.name for s in study.protocol.structures for name in s.landmarks}

    def placed(specimen: Specimen) -> Specimen:
        outlines, points = dict(specimen.outlines), dict(specimen.reading.points)
        for name, point in table[specimen.id].items():
            if name in free:
                points[name] = point
            elif outlines:
                on = owners[name] if owners.get(name) in outlines else _nearest(outlines, point)
                outlines[on] = replace(
                    outlines[on], landmarks={**outlines[on].landmarks, name: point}
                )
        return specimen.revised(outlines=outlines, points=points)

    known = (study.specimens[name] for name in table if name in study.specimens)
    return edits.put_specimens(study, map(placed, known))


def set_closed(
    study: Study, ids: Ids, closed: bool, structure: str | None = None, by: Signature | None = None
) -> Study:
    """A curve is closed where its ends are now: what was trimmed off stays off."""

    def changed(outline: Outline) -> Outline:
        return outline if outline.closed == closed else replace(reshape.cut(outline), closed=closed)

    return _reshape_all(study, ids, changed, structure, by)


def reverse(
    study: Study, ids: Ids, structure: str | None = None, by: Signature | None = None
) -> Study:
    return _reshape_all(study, ids, reshape.reverse, structure, by)


def _reshape_all(
    study: Study,
    ids: Ids,
    change: Callable[[Outline], Outline],
    structure: str | None,
    by: Signature | None,
) -> Study:
    """One structure, or every one. An imported curve that nobody has signed stays imported."""

    def changed(specimen: Specimen) -> Specimen:
        old, reading = specimen.outlines, specimen.reading
        new = {name: change(old[name]) for name in old if structure in (None, name)}
        signature = by if reading.reader or reading.time else None
        return specimen.revised(signature, outlines={**old, **new})

    return edits.put_specimens(study, (changed(study.specimens[name]) for name in each_of(ids)))


def _revise(study: Study, specimen: Specimen, by: Signature | None, **parts: Mapping) -> Study:
    first = {} if specimen.readings else {"status": "traced"}
    return edits.put_specimens(study, [specimen.revised(by, **parts, **first)])


def _nearest(outlines: Mapping[str, Outline], point: Point) -> str:
    if len(outlines) == 1:
        return next(iter(outlines))
    return min(outlines, key=lambda name: reshape.distance(outlines[name], point))
