"""Finding images that have moved."""

from collections.abc import Iterable, Mapping
from dataclasses import replace
from pathlib import Path

from aias_app.formats.files import absolute
from aias_app.study.state.study import Study

Tail = tuple[str, ...]


def missing(study: Study) -> list[str]:
    """The films whose image cannot be found."""
    return [film.id for film in study.films.values() if not _is_file(film.path)]


def matches(study: Study, lost: Iterable[str], files: Iterable[Path]) -> dict[str, Path]:
    """The new place of each lost film that is beyond doubt, among `files`.

    Scanners give every patient's film the same name, so a match needs a tail of the path that no
    other film of the study has, and only one of the files. A wrong image is worse than none.
    """
    films = [study.films[name] for name in lost]
    names = {film.path.name.casefold() for film in films}
    used = {film.path for film in study.films.values()}
    free = {absolute(path) for path in files if path.name.casefold() in names} - used
    olds, news, found = _by_tail(used), _by_tail(free), {}
    for film in films:
        for tail in _tails(film.path):
            if len(olds[tail]) == 1 and len(news.get(tail, ())) == 1:
                found[film.id] = news[tail][0]
                break
    return found


def relink(study: Study, places: Mapping[str, Path]) -> Study:
    known = (film for film in study.films.values() if film.id in places)
    moved = {film.id: replace(film, path=absolute(places[film.id])) for film in known}
    return replace(study, films={**study.films, **moved})


def _tails(path: Path) -> list[Tail]:
    parts = tuple(part.casefold() for part in path.parts)
    return [parts[-length:] for length in range(1, len(parts) + 1)]


def _by_tail(paths: Iterable[Path]) -> dict[Tail, list[Path]]:
    table: dict[Tail, list[Path]] = {}
    for path in paths:
        for tail in _tails(path):
            table.setdefault(tail, []).append(path)
    return table


def _is_file(path: Path) -> bool:
    try:
        return path.is_file()
    except OSError:  # in a folder that may not be read
        return False
