"""Films are known by their content, so that no image lends another its pixel size."""

from collections.abc import Iterable, Mapping
from contextlib import suppress
from dataclasses import replace
from pathlib import Path

from aias_app.errors import InputError
from aias_app.formats.files import absolute
from aias_app.formats.pictures.content import content_of
from aias_app.formats.pictures.images import Header, read_header, read_image
from aias_app.imaging.image import Image
from aias_app.study.state.film import Film, header_calibration
from aias_app.study.state.study import Study

REPLACED = "Its image was replaced"
_STATED = ("header", "detector")


def contents(films: Iterable[Film]) -> dict[str, str]:
    """Of those films that have none noted, and whose file can be read."""
    found = {}
    for film in films:
        with suppress(OSError):
            if not film.content:
                found[film.id] = content_of(film.path)
    return found


def note_contents(study: Study, found: Mapping[str, str]) -> Study:
    bare = (film for film in study.films.values() if film.id in found and not film.content)
    return _put(study, (replace(film, content=found[film.id]) for film in bare))


def by_content(study: Study) -> dict[str, str]:
    """The ID of each film by its content. One that two films share tells neither."""
    ids: dict[str, str | None] = {"": None}
    for film in study.films.values():
        ids[film.content] = None if film.content in ids else film.id
    return {content: name for content, name in ids.items() if name is not None}


def is_same(film: Film, header: Header) -> bool:
    """Whether this is the film's image. Version 1 noted no content, only the pixel size."""
    if film.size:
        return film.content == header.content
    own = film.calibration
    is_stated = own is not None and own.source in _STATED and not film.copy_of
    agrees = not (own and is_stated) or own.pixel == header.spacing
    return agrees and film.content in ("", header.content)


def checked(film: Film, header: Header) -> Header:
    if not is_same(film, header):
        raise InputError(f"{film.path}: is no longer the image that {film.id} was")
    return header


def image_of(film: Film | None) -> Image | None:
    """None if it cannot be read, or if another has taken its place."""
    with suppress(InputError):
        if film and is_same(film, read_header(film.path)):
            return read_image(film.path)
    return None


def in_use(study: Study, film: Film) -> bool:
    """Whether anything that a person has done rests on its pixels."""
    by_hand = film.calibration is not None and film.calibration.source not in _STATED
    return by_hand or any(each.readings for each in study.specimens_on(film.id))


def read_from(film: Film, header: Header) -> Film:
    """With what its own header says. That is noted once, as a bare copy has no header."""
    film = replace(film, calibration=film.calibration or header_calibration(header))
    if film.size:
        return film
    facts = {key: getattr(header, key) for key in ("content", "size", "aspect", "mirrored")}
    return replace(film, **facts)


def adopt_headers(study: Study, headers: Mapping[str, Header | None]) -> Study:
    """Take the pixel size from each film's header, unless the film is calibrated already.

    Another image in its place takes over only while nothing rests on the first.
    """
    changed = []
    for name, header in headers.items():
        if header and (film := study.films.get(name)):
            if is_same(film, header):
                changed.append(read_from(film, header))
            elif not in_use(study, film):
                changed.append(read_from(_unread(film), header))
    return _put(study, changed)


def keep_picture(study: Study, name: str, path: Path, header: Header) -> Study:
    """A person vouches that this file shows the very picture, as after anonymising it."""
    film = study.films[name]
    if film.size not in (None, header.size):
        raise InputError(f"{path.name} is not of the size that {name} had.")
    film = replace(film, path=absolute(path), content=header.content, size=header.size)
    return _put(study, [read_from(film, header)])


def change_picture(study: Study, name: str, path: Path, header: Header) -> Study:
    """The film takes another image, with that one's pixel size. What was traced on the old one is
    excluded until a person has looked at it."""
    film = read_from(_unread(replace(study.films[name], path=absolute(path))), header)
    stale = {
        each.id: replace(each, calibration=None, absence="excluded", reason=each.reason or REPLACED)
        for each in study.specimens_on(name)
        if each.readings
    }
    return replace(_put(study, [film]), specimens={**study.specimens, **stale})


def _unread(film: Film) -> Film:
    return replace(film, calibration=None, size=None, copy_of="")


def _put(study: Study, films: Iterable[Film]) -> Study:
    changed = {film.id: film for film in films if film != study.films[film.id]}
    return replace(study, films={**study.films, **changed}) if changed else study
