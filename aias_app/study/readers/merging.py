"""Bringing a blind reading back into the study that it was drawn from."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass, replace
from pathlib import Path

import numpy as np

from aias_app.errors import InputError
from aias_app.study.editing import edits, films
from aias_app.study.editing.readings import add_readings
from aias_app.study.project.file import read_project
from aias_app.study.readers import blind
from aias_app.study.state.film import Film
from aias_app.study.state.reading import Reading
from aias_app.study.state.specimen import Specimen
from aias_app.study.state.study import Study
from aias_app.words import counted, listed


@dataclass(frozen=True)
class Returned:
    readings: dict[str, Reading]  # by the study's specimens
    unread: int  # films of the sample on which nothing is finished
    strays: list[str]  # the reader's specimens that are none of the study's
    disputed: list[str]  # the study's that count, and that the reader left out, with any reason

    @property
    def unsigned(self) -> bool:
        return not all(each.reader for each in self.readings.values())

    def __str__(self) -> str:
        text = f"Merged {counted(len(self.readings), 'blind reading')}."
        text += f" Not read: {counted(self.unread, 'film')}." * bool(self.unread)
        text += f" Left out by the reader: {listed(self.disputed)}." * bool(self.disputed)
        return text + f" Not in this study: {listed(self.strays)}." * bool(self.strays)


def returned(study: Study, path: Path) -> Returned:
    """From the reading's project, or from its package if that was read here."""
    theirs = read_project(blind.unpacked(path) if blind.is_package(path) else path)
    if not blind.is_blind(theirs):
        raise InputError(f"{path}: is no blind reading")
    ids = films.by_content(films.note_contents(study, films.contents(study.films.values())))
    if not any(film.copy_of in ids for film in theirs.films.values()):
        raise InputError(f"{path}: was drawn from another study")
    readings, strays, disputed, unread = dict[str, Reading](), [], list[str](), 0
    for film in theirs.films.values():
        finished = [each for each in theirs.specimens_on(film.id) if theirs.admits(each)]
        unread += not finished
        own = study.specimens_on(ids[film.copy_of]) if film.copy_of in ids else []
        disputed += _left_out(theirs, film, list(filter(study.admits, own)))
        for specimen in finished:
            if (name := counterpart(specimen, own)) is None or name in readings:
                strays.append(specimen.id)
            else:
                readings[name] = replace(specimen.reading, sample=film.sample, revises=False)
    if not readings:
        raise InputError(
            f"{path}: holds no finished reading. The reader's work is in the project "
            f"“Blind reading {next(iter(theirs.films.values())).sample}”, which they send back."
        )
    return Returned(readings, unread, strays, disputed)


def _left_out(theirs: Study, film: Film, own: Sequence[Specimen]) -> Iterator[str]:
    """Those of `own` that the reader of this film has excluded, or has not seen on it."""
    if film.status == "excluded":
        yield from (f"{each.id} ({film.reason or film.status})" for each in own)
        return
    for each in theirs.specimens_on(film.id):
        if each.absence in ("excluded", "not on the film") and (name := counterpart(each, own)):
            yield f"{name} ({each.reason or each.absence})"


def merge(study: Study, found: Returned, reader: str = "") -> Study:
    """Beside the readings that count. `reader` signs those that have no name.

    To merge a reader's sample again brings it up to date, and is no repeat reading.
    """
    changed, fresh = [], {}
    for name, new in found.readings.items():
        new, specimen = replace(new, reader=new.reader or reader), study.specimens[name]
        owners = [(each.sample, each.reader) for each in specimen.readings]
        if (new.sample, new.reader) in owners:
            readings = list(specimen.readings)
            readings[owners.index((new.sample, new.reader))] = new
            changed.append(replace(specimen, readings=tuple(readings)))
        else:
            fresh[name] = [new]
    return add_readings(edits.put_specimens(study, changed), fresh)


def counterpart(theirs: Specimen, own: Sequence[Specimen]) -> str | None:
    """The one of its side or, where a side is not known, the one that it lies on."""
    if same_side := [each.id for each in own if theirs.side and each.side == theirs.side]:
        return same_side[0]
    unsided = (each for each in own if not (each.side and theirs.side))
    return next((each.id for each in unsided if lies_on(theirs.reading, each.reading)), None)


def lies_on(new: Reading, old: Reading) -> bool:
    if not (new.parts and old.parts):
        return False
    points = old.places
    apart = np.hypot(*(points.mean(0) - new.places.mean(0)))
    return bool(apart < np.hypot(*np.ptp(points, axis=0)) / 2)
