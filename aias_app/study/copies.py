"""Films for a project that is passed on: the pictures, with no name, path or tag."""

from collections.abc import Mapping
from pathlib import Path

from aias_app.formats.files import file_names
from aias_app.formats.pictures.content import write_bare
from aias_app.formats.pictures.images import read_header, read_image
from aias_app.progress import Progress, unreported
from aias_app.study.editing import films
from aias_app.study.state.film import Film

FOLDER = "films"


def bare_films(
    originals: Mapping[str, Film],
    folder: Path,
    pictures: bool = True,
    progress: Progress = unreported,
) -> dict[str, Film]:
    """Under these new IDs, in `folder`/films. Without `pictures`, no file is written, and the
    originals can still be found by their content."""
    made, stems = {}, file_names(originals)
    for done, (stem, (name, film)) in enumerate(zip(stems, originals.items(), strict=True)):
        progress(done, len(originals))
        path, content, copy_of = folder / FOLDER / f"{stem}.png", film.content, film.copy_of
        if pictures:
            film = films.read_from(film, films.checked(film, read_header(film.path)))
            content, copy_of = write_bare(path, read_image(film.path)), film.content
        facts = {key: getattr(film, key) for key in ("calibration", "aspect", "mirrored", "size")}
        made[name] = Film(name, path, content=content, copy_of=copy_of, **facts)
    return made
