"""Finding images that have moved."""

from collections.abc import Iterable, Mapping, Sequence
from contextlib import suppress
from dataclasses import replace
from pathlib import Path

from aias_app.formats.files import absolute
from aias_app.formats.pictures.content import bytes_in, content_of
from aias_app.formats.pictures.images import readable_header
from aias_app.study.editing.films import in_use, is_same
from aias_app.study.state.film import Film
from aias_app.study.state.study import Study

Tail = tuple[str, ...]


def missing(study: Study) -> list[str]:
    """The films whose image cannot be found."""
    return [film.id for film in study.films.values() if _size(film.path) is None]


def replaced(study: Study) -> list[str]:
    """The films in use whose file has another size now. Showing a film makes the full check."""
    known = (film for film in study.films.values() if film.content and in_use(study, film))
    return [film.id for film in known if _size(film.path) not in (None, bytes_in(film.content))]


def matches(study: Study, lost: Iterable[str], files: Iterable[Path]) -> dict[str, Path]:
    """The new place of each lost film that is beyond doubt, among `files`: under any name, if it
    has the film's content. A wrong image is worse than none."""
    films = {name: study.films[name] for name in lost}
    used = {film.path for film in study.films.values() if film.id not in films}
    free = [path for path in dict.fromkeys(map(absolute, files)) if path not in used]
    sizes = {bytes_in(film.content) for film in films.values()} - {""}
    copies: dict[str, list[Path]] = {}
    for path in free if sizes else ():
        if _size(path) in sizes:
            with suppress(OSError):
                copies.setdefault(content_of(path), []).append(path)
    twins: dict[str, list[Film]] = {}
    for film in films.values():
        twins.setdefault(film.content, []).append(film)
    unknown, found = twins.pop("", []), dict[str, Path]()
    for content, same in twins.items():
        if places := copies.get(content):
            found |= {same[0].id: places[0]} if len(same) == 1 else {}
            found |= _by_name(same, [film.path for film in same], places)
    named = _by_name(
        unknown, (film.path for film in study.films.values()), {*free} - {*found.values()}
    )
    return found | {name: path for name, path in named.items() if _may_be(films[name], path)}


def relink(study: Study, places: Mapping[str, Path]) -> Study:
    known = (film for film in study.films.values() if film.id in places)
    moved = {film.id: replace(film, path=absolute(places[film.id])) for film in known}
    return replace(study, films={**study.films, **moved})


def _by_name(films: Sequence[Film], olds: Iterable[Path], news: Iterable[Path]) -> dict[str, Path]:
    """Scanners give every patient's film the same name, so a match needs a tail of the path that
    only one of the old paths has, and only one of the new."""
    if not films:
        return {}
    names = {film.path.name.casefold() for film in films}
    old, new = _by_tail(olds), _by_tail(path for path in news if path.name.casefold() in names)
    found = {}
    for film in films:
        for tail in _tails(film.path):
            if len(old[tail]) == 1 and len(new.get(tail, ())) == 1:
                found[film.id] = new[tail][0]
                break
    return found


def _may_be(film: Film, path: Path) -> bool:
    header = readable_header(path)
    return header is None or is_same(film, header)


def _tails(path: Path) -> list[Tail]:
    parts = tuple(part.casefold() for part in path.parts)
    return [parts[-length:] for length in range(1, len(parts) + 1)]


def _by_tail(paths: Iterable[Path]) -> dict[Tail, list[Path]]:
    table: dict[Tail, list[Path]] = {}
    for path in paths:
        for tail in _tails(path):
            table.setdefault(tail, []).append(path)
    return table


def _size(path: Path) -> str | None:
    try:
        return str(path.stat().st_size) if path.is_file() else None
    except OSError:  # in a folder that may not be read
        return None
