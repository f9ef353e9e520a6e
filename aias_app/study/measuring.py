"""The measurements of a study's specimens."""

from collections.abc import Iterable, Iterator, Mapping, Sequence
from dataclasses import dataclass, replace
from functools import cache, partial
from itertools import groupby
from operator import is_not
from typing import Any

import numpy as np

from aias_app.curves.configuration import Configuration
from aias_app.curves.curve import Point, opposite
from aias_app.measuring.kinds import Column, columns
from aias_app.measuring.measure import Constructions, Measurements, Pixels, built_in, measure
from aias_app.progress import Progress, unreported
from aias_app.study.editing.calibrating import with_headers
from aias_app.study.editing.films import image_of
from aias_app.study.parallel import on_all_cores
from aias_app.study.state.film import Film
from aias_app.study.state.reading import Reading
from aias_app.study.state.specimen import Specimen
from aias_app.study.state.study import Study
from aias_app.words import counted

# For fewer, starting the workers takes longer than it saves.
_WORTH_ALL_CORES = {"curves": 1000, "films": 100}


@dataclass(frozen=True)
class Measured:
    columns: tuple[Column, ...]
    rows: Mapping[str, Measurements]  # by specimen, without their lines

    def __str__(self) -> str:
        taken = [each for each in self.rows.values() if each.values]
        noted = sum(bool(each.notes) for each in taken)
        text = f"Measured {len(taken):,} of {counted(len(self.rows), 'specimen')}"
        return text + f"; {noted:,} with a doubtful or missing value" * bool(noted)


@dataclass(frozen=True)
class Inputs:
    """All that one reading's measurements depend on, beside the constructions."""

    specimen: Configuration
    other: Configuration | None
    corrections: Mapping[str, Point]
    film: Film | None

    def measure(
        self, steps: Constructions, pixels: Pixels | np.ndarray | None, **more: Any
    ) -> Measurements:
        more |= {"other": self.other, "corrections": self.corrections, "film": pixels}
        return measure(self.specimen, steps, **more)


def constructions_of(study: Study, insist: bool = False) -> Constructions:
    """The protocol's, after the built-in ones that suit what is traced, unless it has those."""
    own = study.protocol.measurements
    begun = (each for each in study.specimens.values() if each.reading.status != "to do")
    suited = built_in(map(study.configuration, begun), insist and not own)
    return own if {each.name for each in own} & {each.name for each in suited} else suited + own


def inputs_of(study: Study, specimen: Specimen, reading: Reading | None = None) -> Inputs:
    """Of the reading that counts, unless another is given."""
    reading, film = reading or specimen.reading, study.film_of(specimen)
    whole = study.configuration(specimen, reading=reading)
    # With those that are no usable curves, so that a note can say what is wrong with them.
    shared = specimen.id, False, whole.spacing, whole.unit, whole.identity
    curves = {name: outline.curve(*shared) for name, outline in reading.outlines.items()}
    other = other_side(study, specimen)
    return Inputs(
        replace(whole, curves=curves),
        study.configuration(other, reading=_by_same_reader(other, reading)) if other else None,
        reading.corrections,
        film,
    )


def other_side(study: Study, specimen: Specimen) -> Specimen | None:
    """The specimen that shares its film, or with no film its ID but for the side."""
    if specimen.side is None:
        return None
    side = opposite(specimen.side)
    if specimen.film:
        return next((each for each in study.specimens_on(specimen.film) if each.side == side), None)
    stem, ending = specimen.id[: -len(specimen.side)], specimen.id[-len(specimen.side) :]
    spelt = side if ending.islower() else side.upper() if ending.isupper() else side.title()
    return study.specimens.get(stem + spelt)


def _by_same_reader(other: Specimen, reading: Reading) -> Reading:
    """A second reader's horizontal runs through their own teardrops, where they placed both."""

    def reader(each: Reading) -> tuple[str, bool]:
        return each.reader, each.automatic

    alike = (each for each in (other.reading, *other.readings) if reader(each) == reader(reading))
    return next(alike, other.reading) if reading.reader else other.reading


def measure_readings(
    study: Study, readings: Iterable[tuple[Specimen, Reading]], steps: Constructions
) -> Iterator[Measurements]:
    """In order, and without their lines. A film is read once for neighbours that share it."""
    every = (inputs_of(study, *each) for each in readings)
    batches = [list(each) for _, each in groupby(every, lambda each: each.film or id(each))]
    least = _WORTH_ALL_CORES["films" if study.films else "curves"]
    for batch in on_all_cores(partial(_on_one_film, steps), batches, least, each=least // 2):
        yield from batch


def _on_one_film(steps: Constructions, batch: Sequence[Inputs]) -> list[Measurements]:
    pixels = cache(partial(_pixels, film)) if (film := batch[0].film) else None
    found = (each.measure(steps, pixels) for each in batch)
    return [Measurements(each.values, each.notes, each.corrected) for each in found]


def _pixels(film: Film) -> np.ndarray | None:
    image = image_of(film)
    return image.pixels if image else None


def measure_study(
    study: Study, progress: Progress = unreported, steps: Constructions | None = None
) -> Measured:
    """Every specimen has a row. One that is absent or not traced has only a note."""
    study = with_headers(study, study.specimens.values())
    steps = constructions_of(study) if steps is None else steps
    names = [each.name for each in columns(steps)]
    absences = {name: _absence(study, each) for name, each in study.specimens.items()}
    present = [(each, each.reading) for each in study.specimens.values() if not absences[each.id]]
    results, rows = measure_readings(study, present, steps), {}
    for done, (name, note) in enumerate(absences.items()):
        progress(done, len(absences))
        rows[name] = Measurements({}, dict.fromkeys(names, note)) if note else next(results)
    return Measured(columns(steps), rows)


def measure_changed(
    study: Study, earlier: Study, measured: Measured, progress: Progress = unreported
) -> Measured:
    """As `measure_study`, but it keeps what still holds of an earlier study's measurements."""
    steps = constructions_of(study)
    if steps != constructions_of(earlier):
        return measure_study(study, progress, steps)

    def bases(whole: Study, name: str) -> tuple[object, ...]:
        own = whole.specimens.get(name)
        return (own, whole.film_of(own), other_side(whole, own)) if own else (None,) * 3

    stale = {n for n in study.specimens if any(map(is_not, bases(study, n), bases(earlier, n)))}
    stale |= {o.id for name in stale if (o := other_side(study, study.specimens[name]))}
    some = {name: each for name, each in study.specimens.items() if name in stale}
    rows = {**measured.rows, **measure_study(replace(study, specimens=some), progress, steps).rows}
    return Measured(measured.columns, {name: rows[name] for name in study.specimens})


def _absence(study: Study, specimen: Specimen) -> str:
    if cause := study.excluded_by(specimen):
        return f"Excluded: {cause.reason}" if cause.reason else "Excluded"
    begun = specimen.reading.parts or specimen.reading.corrections
    return (specimen.absence or ("" if begun else "not traced")).capitalize()
