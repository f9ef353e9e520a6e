"""Who has read the same specimens of a study, and how well each two of them agree."""

from collections import Counter
from collections.abc import Iterator, Mapping
from dataclasses import dataclass, replace
from itertools import combinations

from aias_app.errors import InputError
from aias_app.model.frozen import FrozenModel
from aias_app.progress import Progress, in_turn, unreported
from aias_app.study.editing import edits
from aias_app.study.editing.calibrating import with_headers
from aias_app.study.measuring import measure_study
from aias_app.study.readers.agreement import FEWEST, Agreement
from aias_app.study.readers.tracings import of_tracings
from aias_app.study.results.inputs import with_attached_subjects
from aias_app.study.results.modelled import Modelled
from aias_app.study.state.reading import Signature
from aias_app.study.state.specimen import Specimen
from aias_app.study.state.study import Study

AUTOMATIC, UNNAMED = "Automatic", "Unnamed reader"


@dataclass(frozen=True)
class Pairing:
    readers: tuple[str, str]
    readings: Mapping[str, tuple[int, int]]  # by specimen, the index of each one's

    @property
    def title(self) -> str:
        return " against ".join(self.readers)


def pairings(study: Study) -> list[Pairing]:
    """Of every two who have read enough of the same specimens. Those of people come first."""
    several = (each for each in study.specimens.values() if len(each.readings) > 1)
    read = {s.id: dict(_independent(s)) for s in several if not (s.absence or study.excluded(s))}
    first_places = Counter(next(iter(own)) for own in read.values() if own)
    found: dict[tuple[str, str], dict[str, tuple[int, int]]] = {}
    for name, own in read.items():
        readers = sorted(own, key=lambda who: (who != AUTOMATIC, -first_places[who], who))
        for one, other in combinations(readers, 2):
            found.setdefault((one, other), {})[name] = own[one], own[other]
    made = [Pairing(*each) for each in found.items() if len(each[1]) >= FEWEST]
    return sorted(made, key=lambda each: (AUTOMATIC in each.readers, -len(each.readings)))


def of_pairing(
    study: Study, pairing: Pairing, model: FrozenModel | None, progress: Progress = unreported
) -> Agreement:
    """Without a model, of the measurements alone."""
    study = with_headers(study, [study.specimens[name] for name in pairing.readings])
    both = [_as_read(study, pairing, which) for which in (0, 1)]
    side = (model and model.side) or study.side
    first, second = (
        with_attached_subjects(
            (each.configuration(each.specimens[name], side) for name in pairing.readings), study
        )
        for each in both
    )
    *measuring, tracing = in_turn(progress, [len(first)] * 3)
    measured = list(map(measure_study, both, measuring))
    found = of_tracings(pairing.readers, first, second, measured, model, tracing)
    same = sum(_unchanged(study.specimens[n], *pairing.readings[n]) for n in found.names)
    return replace(found, unchanged=same)


def of_study(
    study: Study, model: FrozenModel | None = None, progress: Progress = unreported
) -> list[Agreement]:
    """Of each of its `pairings`, by default on the study's own model, if it can have one."""
    if not (found := pairings(study)):
        return []
    notes = []
    try:
        model = model or Modelled.of_study(study, progress).frozen
    except InputError as error:
        if study.model_file:
            raise
        notes.append(f"There is no shape model: {error}.")
    steps = in_turn(progress, [len(each.readings) for each in found])
    made = (of_pairing(study, each, model, step) for each, step in zip(found, steps, strict=True))
    return [replace(each, notes=[*notes, *each.notes]) for each in made]


def let_count(study: Study, name: str, index: int, by: Signature) -> Study:
    """To choose the search's reading is to accept it."""
    specimen = replace(study.specimens[name], chosen=index)
    if not specimen.reading.finished:
        accepted = replace(specimen.reading, status="checked", automatic=False, revises=True)
        specimen = specimen.with_reading(replace(accepted, reader=by.reader, time=by.time))
    return edits.put_specimens(study, [specimen])


def _independent(specimen: Specimen) -> Iterator[tuple[str, int]]:
    """Each finished reading that began as no person's, under a name for who read and when."""
    times = Counter[str]()
    for index, reading in enumerate(specimen.readings):
        who = AUTOMATIC if reading.automatic else reading.reader or UNNAMED
        if reading.parts and (reading.automatic or (reading.finished and not reading.revises)):
            times[who] += 1
            if times[who] == 1:
                yield who, index
            elif not reading.automatic:
                yield f"{who}, repeat" + f" {times[who] - 1}" * (times[who] > 2), index


def _unchanged(specimen: Specimen, one: int, other: int) -> bool:
    first = specimen.readings[one]
    return first.automatic and first.same_tracing(specimen.readings[other])


def _as_read(study: Study, pairing: Pairing, which: int) -> Study:
    """The specimens as one of the two read them, with those that share their films."""
    own = [replace(study.specimens[n], chosen=both[which]) for n, both in pairing.readings.items()]
    beside = [other for each in own if each.film for other in study.specimens_on(each.film)]
    return replace(study, specimens={each.id: each for each in (*beside, *own)})
