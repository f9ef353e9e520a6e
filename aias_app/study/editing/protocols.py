"""Edits to the protocol, which reach what is already traced. Nothing that was traced is lost."""

from collections import Counter
from collections.abc import Iterable, Mapping
from dataclasses import replace

from aias_app.curves.protocol import Protocol
from aias_app.errors import InputError
from aias_app.study.editing import edits
from aias_app.study.editing.expecting import accounted, renamed_parts
from aias_app.study.state.reading import Reading
from aias_app.study.state.specimen import Specimen
from aias_app.study.state.study import Study


def set_protocol(
    study: Study, protocol: Protocol, renamed: Mapping[str, str] | None = None
) -> Study:
    """`renamed` gives the new name for a part's old one. A lone structure becomes the first.

    A part that is no longer asked for stays in the readings, out of the analysis.
    """
    if not protocol.parts:
        raise InputError("A protocol needs at least one structure or point.")
    _refuse_twins(protocol.parts, "parts")
    for structure in protocol.structures:
        _refuse_twins(structure.landmarks, "landmarks")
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
        if protocol.paired or not each.blank
    }
    return accounted(replace(study, protocol=protocol, specimens=specimens), study.films)


def set_landmark_names(
    study: Study, structure: str, names: Iterable[str], renamed: Mapping[str, str] | None = None
) -> Study:
    """The landmarks that a structure asks for. `renamed` gives the new name for an old one."""
    renamed, names = renamed or {}, tuple(names)
    _refuse_twins(names, "landmarks")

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
    protocol = replace(study.protocol, structures=structures)
    return edits.put_specimens(replace(study, protocol=protocol), specimens)


def _refuse_twins(names: Iterable[str], plural: str) -> None:
    if twice := [name for name, count in Counter(names).items() if count > 1]:
        raise InputError(f"Two {plural} are named {twice[0]}.")


def _refuse_clash(
    specimen: Specimen, names: Iterable[str], renamed: Mapping[str, str], noun: str
) -> None:
    counts = Counter(renamed.get(name, name) for name in names)
    if taken := [name for name, count in counts.items() if count > 1]:
        raise InputError(f"{specimen.id} already has a {noun} named {taken[0]}.")
