"""The columns beside the names, which show once a study has something to put in them."""

from collections.abc import Callable

from aias_app.study.state.film import Film
from aias_app.study.state.specimen import Specimen
from aias_app.study.state.study import Study

NAME, SUBJECT, VISIT, SIDE, GROUP = "Name", "Subject", "Visit", "Side", "Group"


def _inherited(field: str) -> Callable[[Study, Specimen | Film], str]:
    def value(study: Study, item: Specimen | Film) -> str:
        if (own := getattr(item, field)) or isinstance(item, Film) or item.film is None:
            return own
        return getattr(study.films.get(item.film), field, "")

    return value


VALUES: dict[str, Callable[[Study, Specimen | Film], str]] = {
    NAME: lambda _, item: item.id,
    SUBJECT: _inherited("subject"),
    VISIT: _inherited("visit"),
    SIDE: lambda _, item: getattr(item, "side", None) or "",
    GROUP: lambda _, item: getattr(item, "group", ""),
}


def values_in(study: Study) -> dict[str, set[str]]:
    """Of each column that has any. A subject who only goes by a film's name is none."""
    specimens, films = study.specimens.values(), study.films.values()
    found: dict[str, set[str]] = {
        SUBJECT: {s.subject for s in specimens if s.subject != s.film} | {f.subject for f in films},
        VISIT: {each.visit for each in specimens} | {each.visit for each in films},
        SIDE: {each.side or "" for each in specimens},
        GROUP: {each.group for each in specimens},
    }
    return {column: values - {""} for column, values in found.items() if values - {""}}


def cell(study: Study, item: Specimen | Film, column: str) -> str:
    text = VALUES[column](study, item)
    return text[:1].upper() if column == SIDE else " ".join(text.split("\n"))
