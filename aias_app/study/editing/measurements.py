"""Edits to what is measured: the protocol's constructions, and the points that a person moves."""

from collections.abc import Mapping
from dataclasses import replace

from aias_app.curves.construction import MOST_CONSTRUCTIONS, Construction, renamed
from aias_app.curves.curve import Point
from aias_app.errors import InputError
from aias_app.measuring.hip import NAMED_GRIPS
from aias_app.measuring.kinds import fault, traced_parts, what_each_gives
from aias_app.measuring.measure import Constructions
from aias_app.measuring.values import drawn_points
from aias_app.study.editing import edits
from aias_app.study.state.ids import new_name
from aias_app.study.state.reading import Reading, Signature
from aias_app.study.state.specimen import Specimen
from aias_app.study.state.study import Study
from aias_app.words import listed


def correct(
    study: Study,
    specimen: Specimen,
    points: Mapping[str, Point | None],
    by: Signature | None = None,
) -> Study:
    """Move points of constructions on a specimen, which may be new. None takes one back."""
    both = {**specimen.reading.corrections, **points}
    kept = {name: (float(at[0]), float(at[1])) for name, at in both.items() if at is not None}
    return edits.put_specimens(study, [specimen.revised(by, corrections=kept)])


def draw(
    study: Study,
    specimen: Specimen,
    name: str,
    tool: str,
    points: list[Point],
    by: Signature | None = None,
) -> Study:
    """Keep a ruler or an angle. A new name becomes a column for every specimen."""
    steps, name = study.protocol.measurements, name.strip()
    if not any((each.name, each.kind) == (name, tool) for each in steps):
        study = put_step(study, steps, Construction(name, tool))
    return correct(study, specimen, dict(zip(drawn_points(name, tool), points, strict=True)), by)


def put_step(study: Study, steps: Constructions, step: Construction, old: str = "") -> Study:
    """Make `steps` the protocol's, with this one after them, or in place of the one named `old`."""
    parts = traced_parts(study.protocol)
    if not step.name.strip():
        raise InputError("A measurement needs a name.")
    step = replace(step, name=new_name(step.name, old, {*parts, *(each.name for each in steps)}))
    if not old:
        if len(steps) >= MOST_CONSTRUCTIONS:
            raise InputError(f"A protocol holds at most {MOST_CONSTRUCTIONS} steps.")
        return _with_steps(study, (*steps, step))
    steps = tuple(step if each.name == old else each for each in steps)
    study = _with_steps(study, renamed(steps, {old: step.name}))
    return _follow_corrections(study, old, step.name) if old != step.name else study


def add_steps(study: Study, steps: Constructions, more: Constructions) -> Study:
    """With those of `more` whose names are new."""
    taken = {each.name for each in steps}
    return _with_steps(study, steps + tuple(each for each in more if each.name not in taken))


def remove_step(study: Study, steps: Constructions, name: str) -> Study:
    if users := [each.name for each in steps if name in each.inputs]:
        raise InputError(f"{name} is needed for {listed(users)}. Remove or change those first.")
    study = _with_steps(study, tuple(each for each in steps if each.name != name))
    return _follow_corrections(study, name, None)


def _with_steps(study: Study, steps: Constructions) -> Study:
    sorts = traced_parts(study.protocol) | what_each_gives(steps)
    for step in steps:
        if problem := fault(step, [sorts.get(name) for name in step.inputs]):
            raise InputError(f"{step.name} {problem}.")
    return replace(study, protocol=replace(study.protocol, measurements=steps))


def _follow_corrections(study: Study, old: str, new: str | None) -> Study:
    """The points of a step go by its name, alone or with one of these words after it."""
    endings = "", " start", " corner", " end", " left", " right", " top", " bottom"
    steps = study.protocol.measurements
    others = {name for each in steps for name in (each.name, *NAMED_GRIPS.get(each.kind, ()))}
    names = {old + end: new and new + end for end in endings if old + end not in others}

    def followed(reading: Reading) -> Reading:
        moved = ((names.get(name, name), at) for name, at in reading.corrections.items())
        return replace(reading, corrections={name: at for name, at in moved if name})

    touched = (
        replace(specimen, readings=tuple(map(followed, specimen.readings)))
        for specimen in study.specimens.values()
        if any(names.keys() & each.corrections.keys() for each in specimen.readings)
    )
    return edits.put_specimens(study, touched)
