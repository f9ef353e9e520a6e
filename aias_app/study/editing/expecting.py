"""Keeping the specimens in step with what the protocol expects."""

from collections.abc import Iterable, Mapping, Sequence
from dataclasses import replace

from aias_app.curves.curve import SIDES
from aias_app.curves.protocol import SOLE, FreePoint, Protocol, Structure
from aias_app.study.state.ids import in_order, unused
from aias_app.study.state.reading import Reading
from aias_app.study.state.specimen import Specimen
from aias_app.study.state.study import Study


def accounted(study: Study, films: Iterable[str | None]) -> Study:
    """With a blank specimen for each side that these films lack, where the protocol is paired."""
    known = [film for film in films if film and film in study.films]
    if not (study.protocol.paired and known):
        return study
    table = dict(study.specimens)
    for film in known:
        on_it = study.specimens_on(film)
        present = {each.side for each in on_it if not each.blank}
        # Until a person gives a specimen its side, nobody knows which one is lacking.
        lacking = [] if None in present else [side for side in SIDES if side not in present]
        for each in on_it:
            if each.blank:
                del table[each.id]
        for side in lacking:
            name = unused(f"{film}_{side}", table)
            table[name] = Specimen(name, film=film, side=side)
    same_names = table.keys() == study.specimens.keys()
    return replace(study, specimens={**study.specimens, **table} if same_names else in_order(table))


def adapted(study: Study, specimens: Sequence[Specimen]) -> tuple[Protocol, list[Specimen]]:
    """The protocol with room for these specimens, and them with a nameless outline as its first."""
    protocol = study.protocol
    if protocol.structures and not protocol.structure(SOLE):
        specimens = [renamed_parts(each, {SOLE: protocol.parts[0]}) for each in specimens]
    readings = [reading for each in specimens for reading in each.readings]
    structures = dict.fromkeys(name for each in readings for name in each.outlines)
    points = dict.fromkeys(name for each in readings for name in each.points)
    if (
        (structures or points)
        and SOLE not in structures
        and protocol.structure(SOLE) == Structure()
    ):
        in_use = any(SOLE in each.outlines for each in study.specimens.values())
        kept = tuple(each for each in protocol.structures if in_use or each.name != SOLE)
        protocol = replace(protocol, structures=kept)
    known = set(protocol.parts)
    return replace(
        protocol,
        structures=(*protocol.structures, *(Structure(n) for n in structures if n not in known)),
        points=(*protocol.points, *(FreePoint(n) for n in points if n not in known)),
    ), list(specimens)


def renamed_parts(specimen: Specimen, names: Mapping[str, str]) -> Specimen:
    """In every reading. `names` gives the new name for an old one."""

    def followed(reading: Reading) -> Reading:
        outlines = {names.get(name, name): each for name, each in reading.outlines.items()}
        points = {names.get(name, name): each for name, each in reading.points.items()}
        return replace(reading, outlines=outlines, points=points)

    if not any(each.parts & names.keys() for each in specimen.readings):
        return specimen
    return replace(specimen, readings=tuple(map(followed, specimen.readings)))
