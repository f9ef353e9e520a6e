"""What became of every film and specimen: the figures of a paper's flow chart."""

from collections import Counter
from collections.abc import Iterable, Iterator
from typing import NamedTuple

from aias_app.study.results.table import StudyTable
from aias_app.study.state.covariates import spellings

_NOT_ANALYSED = ("to do", "not on the film", "not found", "to review", "excluded")
_ORIGINS = {
    "imported": "Imported",
    "by hand": "By hand",
    "automatic": "Automatic, unchanged",
    "corrected": "Automatic, corrected",
    "reviewed": "Automatic, changes not recorded",
}


class Count(NamedTuple):
    depth: int  # it is a part of the last count of less depth
    what: str
    number: int


def counts(table: StudyTable) -> list[Count]:
    """The parts of the specimens add up to them all."""
    study, analysed, statuses = table.study, table.analysed, table["status"]
    subjects, present = (len(set(table["subject"][rows])) for rows in (slice(None), analysed))
    found = [Count(0, "Subjects", subjects), Count(1, "With none analysed", subjects - present)]
    reasons = [film.reason for film in study.films.values() if film.status == "excluded"]
    found += [Count(0, "Films", len(study.films)), Count(1, "Excluded", len(reasons))]
    found += [*_by_reason(reasons), Count(0, "Specimens", len(table))]
    found += [Count(1, each.capitalize(), int((statuses == each).sum())) for each in _NOT_ANALYSED]
    found += _by_reason(table["reason"][statuses == "excluded"])
    found.append(Count(1, "Analysed", int(analysed.sum())))
    origins = Counter(table["origin"][analysed])
    found += [Count(2, words, origins[origin]) for origin, words in _ORIGINS.items()]
    if table.modelled:
        found.append(Count(0, "Shapes in the model", shapes := int(table.modelled.included.sum())))
        found.append(Count(0, "Incomplete, mirrored or misfit", int(analysed.sum()) - shapes))
    return [each for each in found if each.number]


def _by_reason(reasons: Iterable[str]) -> Iterator[Count]:
    reasons = [reason.strip() or "No reason given" for reason in reasons]
    spelt = spellings(reasons)
    return (Count(2, *each) for each in Counter(map(spelt.__getitem__, reasons)).most_common())
