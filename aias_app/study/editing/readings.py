"""Several readings of one specimen: adding them, and choosing the one that counts."""

from collections.abc import Iterable, Mapping
from dataclasses import replace

from aias_app.study.editing import edits
from aias_app.study.state.ids import without
from aias_app.study.state.reading import Reading, Signature
from aias_app.study.state.specimen import Specimen
from aias_app.study.state.study import Study


def add_readings(study: Study, readings: Mapping[str, Iterable[Reading]]) -> Study:
    """Add readings by specimen, each once, and overwrite none.

    One of them counts only where it is finished and the specimen's own is not.
    """

    def joined(specimen: Specimen) -> Specimen:
        for new in readings[specimen.id]:
            if any(_repeats(new, old) for old in specimen.readings):
                continue
            if not specimen.readings or (new.finished and not specimen.reading.finished):
                specimen = specimen.with_reading(new)
            else:
                specimen = replace(specimen, readings=(*specimen.readings, new))
        return specimen

    return edits.put_specimens(study, (joined(study.specimens[name]) for name in readings))


def sign(study: Study, reader: str, since: str = "") -> Study:
    """Give a name to people's readings that have none, and were last edited `since` that time."""

    def lacks(reading: Reading) -> bool:
        return bool(reader) and not (reading.reader or reading.automatic) and reading.time >= since

    signed = [
        replace(s, readings=tuple(replace(r, reader=reader) if lacks(r) else r for r in s.readings))
        for s in study.specimens.values()
        if any(map(lacks, s.readings))
    ]
    return edits.put_specimens(study, signed)


def choose_reading(study: Study, name: str, index: int) -> Study:
    return edits.update_specimens(study, name, chosen=index)


def choose_reader(study: Study, like: Reading) -> Study:
    """The last finished reading of this one's reader counts, wherever there is one."""

    def chosen(specimen: Specimen) -> Specimen:
        own = [
            place
            for place, each in enumerate(specimen.readings)
            if (each.reader, each.automatic, each.sample)
            == (like.reader, like.automatic, like.sample)
            and each.finished
        ]
        return replace(specimen, chosen=own[-1]) if own else specimen

    return edits.put_specimens(study, map(chosen, study.specimens.values()))


def remove_reading(study: Study, name: str, index: int) -> Study:
    """If it counted, the latest of the others now does."""
    specimen = study.specimens[name]
    kept = specimen.readings[:index] + specimen.readings[index + 1 :]
    chosen = (
        len(kept) - 1 if index == specimen.chosen else specimen.chosen - (index < specimen.chosen)
    )
    return edits.update_specimens(study, name, readings=kept, chosen=max(chosen, 0))


def remove_part(study: Study, name: str, part: str, by: Signature | None = None) -> Study:
    """From the reading that counts. A specimen that is left with nothing is to do again."""
    specimen = study.specimens[name]
    reading = specimen.reading
    left = {"outlines": without(reading.outlines, part), "points": without(reading.points, part)}
    if reading.parts - {part}:
        return edits.put_specimens(study, [specimen.revised(by, **left)])
    emptied = specimen.revised(by, **left, corrections={}, status="to do")
    return edits.put_specimens(
        study, [emptied if len(emptied.readings) > 1 else replace(emptied, readings=())]
    )


def _repeats(new: Reading, old: Reading) -> bool:
    same_hand = new.automatic == old.automatic and new.reader in ("", old.reader)
    return same_hand and new.same_tracing(old)
