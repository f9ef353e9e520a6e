"""Which rows the list shows, and what each says. Nothing here touches the study."""

from collections.abc import Callable
from dataclasses import dataclass

from aias_app.formats.files import natural_order
from aias_app.gui.core.document import Document
from aias_app.study.state.film import Film
from aias_app.study.state.specimen import Specimen
from aias_app.study.state.study import Study

Row = tuple[str, bool]  # an ID, and whether it is that of a film with no specimen
Item = Specimen | Film
Subset = tuple[str, str | None]  # a field of `Specimen`, and its value

ALL, REVIEW, FLAGGED = "Any status", "To review", "Flagged"
VIEWS = (
    ALL,
    "To do",
    "Traced",
    REVIEW,
    "Checked",
    "Not found",
    "Not on the film",
    "Excluded",
    FLAGGED,
)
WAITING = ("To do", REVIEW)


@dataclass(frozen=True)
class Filter:
    view: str = ALL
    words: str = ""
    subset: Subset | None = None


def rows(document: Document, wanted: Filter) -> list[Row]:
    study = document.study
    traced = {each.film for each in study.specimens.values()}
    films = [film for name, film in study.films.items() if name not in traced]
    items: list[Item] = [*study.specimens.values(), *films]
    for test in _tests(document, wanted):
        items = list(filter(test, items))
    if wanted.view == REVIEW:
        items.sort(key=lambda item: confidence(item) or 0.0)
    elif films and study.specimens:
        items.sort(key=lambda item: natural_order(item.id))
    return [(item.id, type(item) is Film) for item in items]


def item_of(study: Study, row: Row) -> Item:
    return study.films[row[0]] if row[1] else study.specimens[row[0]]


def film_of(item: Item) -> str | None:
    return item.id if isinstance(item, Film) else item.film


def status(study: Study, item: Item) -> str:
    """One of the `VIEWS`."""
    return (study.status(item) if isinstance(item, Specimen) else item.status).capitalize()


def confidence(item: Item) -> float | None:
    """The search's, while its find is still to review."""
    if isinstance(item, Film) or item.status != "to review":
        return None
    return item.reading.confidence


def flags(document: Document, item: Item) -> list[str]:
    """What deserves a look."""
    found = ["its image is missing"] if film_of(item) in document.missing else []
    if isinstance(item, Specimen):
        found += document.flags(item.id)
        for name, outline in item.outlines.items() if document.study.admits(item) else ():
            if outline.defect:
                which = f"its {name} " * (len(item.outlines) > 1)
                found.append(f"{which}{outline.defect}, so it is left out of the model")
    return found


def details(item: Item) -> str:
    """The few letters beside the name."""
    if isinstance(item, Film):
        return ""
    sure = "" if (share := confidence(item)) is None else f"{share:.0%}"
    parts = [item.group, sure, (item.side or "")[:1].upper()]
    return "  ".join(filter(None, parts))


def remarks(document: Document, item: Item) -> list[str]:
    """Why it is excluded, and its flags, as sentences."""
    film = document.study.films.get(film_of(item) or "")
    reason = item.reason or (film.reason if film else "")
    found = [reason and f"excluded: {reason}", *flags(document, item)]
    return [remark[0].upper() + remark[1:] for remark in found if remark]


def description(document: Document, item: Item) -> str:
    film = document.study.films.get(film_of(item) or "")
    lines = [item.id, status(document.study, item), *remarks(document, item)]
    if isinstance(item, Specimen):
        facts = [item.side and f"{item.side} side", item.group]
        facts += ["closed" if each.closed else "open" for each in item.outlines.values()][:1]
        lines.append(", ".join(filter(None, facts)))
    return "\n".join(filter(None, [*lines, item.note, str(film.path) if film else ""]))


def _tests(document: Document, wanted: Filter) -> list[Callable[[Item], object]]:
    tests: list[Callable[[Item], object]] = []
    if words := wanted.words.casefold().split():

        def mentioned(item: Item) -> bool:
            more = f"{item.group} {item.film or ''}" if isinstance(item, Specimen) else ""
            text = f"{item.id} {item.note} {item.reason} {more}".casefold()
            return all(map(text.__contains__, words))

        tests.append(mentioned)
    if wanted.subset:
        field, value = wanted.subset
        tests.append(lambda item: isinstance(item, Specimen) and getattr(item, field) == value)
    if wanted.view == FLAGGED:
        tests.append(lambda item: flags(document, item))
    elif wanted.view != ALL:
        tests.append(lambda item: status(document.study, item) == wanted.view)
    return tests
