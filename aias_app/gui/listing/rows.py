"""Which rows the list shows, and what each says. Nothing here touches the study."""

from collections import Counter
from collections.abc import Callable
from dataclasses import dataclass, replace

from aias_app.curves.protocols import FEMUR
from aias_app.formats.files import natural_order
from aias_app.gui.core.document import Document
from aias_app.gui.listing.columns import GROUP, NAME, SUBJECT, VALUES, VISIT
from aias_app.study.state.film import Film
from aias_app.study.state.specimen import Specimen
from aias_app.study.state.study import Study
from aias_app.words import listed

Row = tuple[str, bool]  # an ID, and whether it is that of a film with no specimen
Item = Specimen | Film
Subset = tuple[str, str]  # a column, and its value

ALL, REVIEW, INCOMPLETE, FLAGGED = "Any status", "To review", "Incomplete", "Flagged"
NOT_THERE = ("Not found", "Not on the film")
STATUSES = ("To do", "Traced", REVIEW, "Checked", *NOT_THERE, "Excluded")
WAITING = ("To do", REVIEW)


@dataclass(frozen=True)
class Filter:
    view: str = ALL
    words: str = ""
    subset: Subset | None = None


@dataclass(frozen=True)
class Order:
    column: str = NAME
    descending: bool = False


def views(study: Study) -> list[str]:
    """Those that can hold anything in such a study."""
    statuses = (each for each in STATUSES if study.films or each not in NOT_THERE)
    return [ALL, *statuses, *[INCOMPLETE] * (len(study.protocol.parts) > 1), FLAGGED]


def noun(study: Study) -> str:
    """What a row is called."""
    protocol = study.protocol
    if not protocol.paired:
        return protocol.noun
    return "hip" if FEMUR in protocol.parts and "tibia" not in protocol.parts else "specimen"


def items(study: Study) -> list[Item]:
    """The specimens, and the films that have none."""
    traced = {each.film for each in study.specimens.values()}
    return [*study.specimens.values(), *(f for f in study.films.values() if f.id not in traced)]


def rows(document: Document, wanted: Filter, order: Order) -> list[Row]:
    study = document.study
    shown = items(study)
    is_mixed = len(shown) > len(study.specimens) > 0
    shown = matching(document, wanted, shown)
    if wanted.view == REVIEW:
        shown.sort(key=lambda item: confidence(item) or 0.0)
    elif is_mixed:
        shown.sort(key=lambda item: natural_order(item.id))
    if order != Order():
        value = VALUES[order.column]
        shown.sort(key=lambda item: natural_order(value(study, item)), reverse=order.descending)
    return [(item.id, type(item) is Film) for item in shown]


def census(study: Study) -> dict[str, int]:
    """How many rows have each status, of those that any has."""
    counts = Counter(map(study.status, study.specimens.values()))
    counts.update(each.status for each in items(study)[len(study.specimens) :])
    return {name: counts[name.lower()] for name in STATUSES if counts[name.lower()]}


def lacking(study: Study, item: Item) -> list[str]:
    """The missing parts of a specimen that has some, and is not left out."""
    if isinstance(item, Film) or item.absence or not item.reading.parts or study.excluded(item):
        return []
    return study.missing(item)


def matching(document: Document, wanted: Filter, some: list[Item]) -> list[Item]:
    for test in _tests(document, wanted):
        some = list(filter(test, some))
    return some


def rank(study: Study, specimen: Specimen, wanted: Filter, order: Order) -> tuple:
    """All that says where it stands among the rows that are shown."""
    return wanted.view == REVIEW and confidence(specimen), VALUES[order.column](study, specimen)


def standing(specimen: Specimen) -> tuple:
    """All that the list says and counts of it."""
    reading = specimen.reading
    defects = [each.defect for each in reading.outlines.values()]
    facts = reading.status, reading.parts, reading.confidence, defects
    return replace(specimen, readings=()), *facts


def item_of(study: Study, row: Row) -> Item:
    return study.films[row[0]] if row[1] else study.specimens[row[0]]


def film_of(item: Item) -> str | None:
    return item.id if isinstance(item, Film) else item.film


def status(study: Study, item: Item) -> str:
    """One of the `STATUSES`."""
    return (study.status(item) if isinstance(item, Specimen) else item.status).capitalize()


def confidence(item: Item) -> float | None:
    """The search's, while its find is still to review."""
    if isinstance(item, Film) or item.status != "to review":
        return None
    return item.reading.confidence


def flags(document: Document, item: Item) -> list[str]:
    """What deserves a look."""
    found = ["its image is missing or replaced"] if film_of(item) in document.missing else []
    if isinstance(item, Specimen):
        found += document.flags(item.id)
        for name, outline in item.outlines.items() if document.study.admits(item) else ():
            if outline.defect:
                which = f"its {name} " * (len(item.outlines) > 1)
                found.append(f"{which}{outline.defect}, so it is left out of the model")
    return found


def details(study: Study, item: Item) -> str:
    """The few letters beside the name: the search's confidence, or how many parts are done."""
    if (share := confidence(item)) is not None:
        return f"{share:.0%}"
    parts, missing = len(study.protocol.parts), len(lacking(study, item))
    return f"{parts - missing}/{parts}" if missing else ""


def remarks(document: Document, item: Item) -> list[str]:
    """Why it is excluded, what it lacks and its flags, as sentences."""
    film = document.study.films.get(film_of(item) or "")
    reason = item.reason or (film.reason if film else "")
    missing = listed(lacking(document.study, item), 3)
    found = [
        reason and f"excluded: {reason}",
        missing and f"lacks {missing}",
        *flags(document, item),
    ]
    return [remark[0].upper() + remark[1:] for remark in found if remark]


def description(document: Document, item: Item) -> str:
    film = document.study.films.get(film_of(item) or "")
    lines = [item.id, status(document.study, item), *remarks(document, item)]
    for column in (SUBJECT, VISIT):
        lines += [f"{column} {text}" for text in [VALUES[column](document.study, item)] if text]
    if isinstance(item, Specimen):
        facts = [item.side and f"{item.side} side", item.group]
        facts += ["closed" if each.closed else "open" for each in item.outlines.values()][:1]
        lines.append(", ".join(filter(None, facts)))
    return "\n".join(filter(None, [*lines, item.note, str(film.path) if film else ""]))


def _tests(document: Document, wanted: Filter) -> list[Callable[[Item], object]]:
    study = document.study
    tests: list[Callable[[Item], object]] = []
    if words := wanted.words.casefold().split():
        subject, group = VALUES[SUBJECT], VALUES[GROUP]

        def mentioned(item: Item) -> bool:
            more = f"{subject(study, item)} {group(study, item)} {film_of(item) or ''}"
            text = f"{item.id} {item.note} {item.reason} {more}".casefold()
            return all(map(text.__contains__, words))

        tests.append(mentioned)
    if wanted.subset:
        value, text = VALUES[wanted.subset[0]], wanted.subset[1]
        tests.append(lambda item: value(study, item) == text)
    if wanted.view == FLAGGED:
        tests.append(lambda item: flags(document, item))
    elif wanted.view == INCOMPLETE:
        tests.append(lambda item: lacking(study, item))
    elif wanted.view != ALL:
        tests.append(lambda item: status(study, item) == wanted.view)
    return tests
