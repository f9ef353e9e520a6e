"""Edits to the protocol, which reach what is already traced. Nothing that was traced is lost."""

from collections import Counter
from collections.abc import Iterable, Mapping
from dataclasses import replace

from aias_app.curves import construction
from aias_app.curves.construction import Construction
from aias_app.curves.protocol import Protocol
from aias_app.errors import InputError
from aias_app.formats.cells import column_key
from aias_app.formats.protocol_file import checked
from aias_app.study.editing import edits, reshape, sides
from aias_app.study.editing.expecting import accounted, renamed_parts
from aias_app.study.state.outline import Outline
from aias_app.study.state.reading import Reading
from aias_app.study.state.specimen import Specimen
from aias_app.study.state.study import Study

Names = Mapping[str, str]  # the new name for an old one


def choose_protocol(study: Study, protocol: Protocol) -> Study:
    """Take up a built-in or shared protocol. Traced parts that it lacks are added to it."""
    return revise_protocol(study, *with_traced_parts(study, protocol))


def with_traced_parts(study: Study, protocol: Protocol) -> tuple[Protocol, Names]:
    """The protocol with room for what is traced or drawn, and the names that parts get in it."""
    traced = {name for each in study.specimens.values() for name in each.reading.parts}
    structures = [each for each in study.protocol.structures if each.name in traced]
    points = [each for each in study.protocol.points if each.name in traced]
    renamed = _alike([s.name for s in structures], [s.name for s in protocol.structures])
    if len(structures) == 1 and protocol.structures and not renamed:
        renamed = {structures[0].name: protocol.parts[0]}
    renamed |= _alike([p.name for p in points], [p.name for p in protocol.points])
    taken = {*protocol.parts, *(step.name for step in protocol.measurements)}
    drawn = (s for s in study.protocol.measurements if not s.inputs and s.name not in taken)
    widened = replace(
        protocol,
        structures=(*protocol.structures, *(s for s in structures if s.name not in renamed)),
        points=(*protocol.points, *(p for p in points if p.name not in renamed)),
        measurements=(*protocol.measurements, *drawn),
    )
    return widened, {old: new for old, new in renamed.items() if old != new}


def revise_protocol(
    study: Study, protocol: Protocol, renamed: Names, landmarks: Mapping[str, Names] | None = None
) -> Study:
    """As `set_protocol`, and outlines are opened or closed and given sides, as it asks.

    `landmarks` renames those of each structure, which goes by its new name.
    """
    new = set(protocol.parts) - set(study.protocol.parts)
    if taken := [step.name for step in protocol.measurements if step.name in new]:
        raise InputError(f"A step of the measurements is named {taken[0]}. Choose another name.")
    study = set_protocol(study, protocol, renamed)
    for each in protocol.structures:
        if names := (landmarks or {}).get(each.name):
            study = set_landmark_names(study, each.name, each.landmarks, names)
    closed = {each.name: each.closed for each in protocol.structures if each.closed is not None}

    def is_wrong(name: str, outline: Outline) -> bool:
        return closed.get(name, outline.closed) != outline.closed

    def followed(reading: Reading) -> Reading:
        right = {
            name: replace(reshape.cut(each), closed=closed[name])
            for name, each in reading.outlines.items()
            if is_wrong(name, each)
        }
        return replace(reading, outlines={**reading.outlines, **right})

    changed = [
        replace(each, readings=tuple(map(followed, each.readings)))
        for each in study.specimens.values()
        if any(is_wrong(*pair) for reading in each.readings for pair in reading.outlines.items())
    ]
    study = edits.put_specimens(study, changed)
    return sides.sided_pairs(study) if protocol.paired else study


def kept_measurements(
    old: Protocol, new: Protocol, renamed: Names, landmarks: Mapping[str, Names]
) -> tuple[Construction, ...]:
    """Those of `old` in the names of `new`, but for any that rest on what `new` lacks."""
    names = {name: renamed.get(name, name) for name in old.parts}
    for each in old.structures:
        own = names[each.name]
        for name in each.landmarks:
            names[f"{each.name}: {name}"] = f"{own}: {landmarks.get(own, {}).get(name, name)}"
    present = {*new.parts, *(f"{s.name}: {n}" for s in new.structures for n in s.landmarks)}
    gone, kept = {name for name in names if names[name] not in present}, []
    for step in old.measurements:
        if gone.isdisjoint([*step.inputs, *(name.partition(": ")[0] for name in step.inputs)]):
            kept.append(step)
        else:
            gone.add(step.name)
    return construction.renamed(kept, names)


def set_protocol(study: Study, protocol: Protocol, renamed: Names | None = None) -> Study:
    """`renamed` gives the new name for a part's old one. A lone structure becomes the first.

    A part that is no longer asked for stays in the readings, out of the analysis.
    """
    checked(protocol)
    old = study.protocol.structures
    if renamed is None:
        lone = len(old) == 1 and protocol.structures and not protocol.structure(old[0].name)
        renamed = {old[0].name: protocol.parts[0]} if lone else {}
    for specimen in study.specimens.values() if renamed else ():
        for reading in specimen.readings:
            _refuse_clash(specimen, reading.parts, renamed, "part")
    specimens = {
        name: renamed_parts(each, renamed)
        for name, each in study.specimens.items()
        if protocol.paired or not (each.blank and study.protocol.paired)
    }
    modelled = (renamed.get(name, name) for name in study.settings.parts)
    settings = replace(study.settings, parts=tuple(n for n in modelled if n in protocol.parts))
    changed = replace(study, protocol=protocol, specimens=specimens, settings=settings)
    return accounted(changed, study.films)


def set_landmark_names(
    study: Study, structure: str, names: Iterable[str], renamed: Names | None = None
) -> Study:
    """The landmarks that a structure asks for. `renamed` gives the new name for an old one."""
    renamed, names = renamed or {}, tuple(names)

    def followed(specimen: Specimen, reading: Reading) -> Reading:
        if (outline := reading.outlines.get(structure)) is None:
            return reading
        _refuse_clash(specimen, outline.landmarks, renamed, "landmark")
        landmarks = {renamed.get(name, name): point for name, point in outline.landmarks.items()}
        moved = replace(outline, landmarks=landmarks)
        return replace(reading, outlines={**reading.outlines, structure: moved})

    specimens = [
        replace(specimen, readings=tuple(followed(specimen, each) for each in specimen.readings))
        for specimen in (study.specimens.values() if renamed else ())
    ]
    structures = tuple(
        replace(each, landmarks=names) if each.name == structure else each
        for each in study.protocol.structures
    )
    protocol = checked(replace(study.protocol, structures=structures))
    return edits.put_specimens(replace(study, protocol=protocol), specimens)


def _alike(old: Iterable[str], new: list[str]) -> dict[str, str]:
    """Names that differ by letter case and punctuation at most."""
    keys = {column_key(name): name for name in new}
    found = {name: name if name in new else keys.get(column_key(name)) for name in old}
    counts = Counter(found.values())
    return {a: b for a, b in found.items() if b and (a == b or counts[b] == 1)}


def _refuse_clash(specimen: Specimen, names: Iterable[str], renamed: Names, noun: str) -> None:
    counts = Counter(renamed.get(name, name) for name in names)
    if taken := [name for name, count in counts.items() if count > 1]:
        raise InputError(f"{specimen.id} already has a {noun} named {taken[0]}.")
