"""A random sample of films for a blind reading, as one package, and its way back."""

import random
import re
import secrets
import shutil
import tempfile
import zipfile
from collections.abc import Sequence
from dataclasses import replace
from pathlib import Path

from aias_app.errors import InputError
from aias_app.formats import files, saving
from aias_app.progress import Progress, unreported
from aias_app.study import copies
from aias_app.study.editing import edits
from aias_app.study.project.file import SUFFIX as PROJECT_SUFFIX
from aias_app.study.project.file import write_project
from aias_app.study.state.specimen import Specimen
from aias_app.study.state.study import Study

SUFFIX = ".aiasreading"
USUAL_FILMS = 30
_PROJECT = re.compile(rf"Blind reading [0-9a-f]{{6}}\{PROJECT_SUFFIX}")
_FILM = re.compile(rf"{copies.FOLDER}/\d+\.png")
_MOST_GROWTH = 100  # its pictures are compressed already


def readable(study: Study, again: bool = False) -> list[str]:
    """The films that can be read once more, or only those that were read blind before.

    A reader must be able to tell which specimen is meant, by its side or as the only one.
    """

    def suits(on_it: Sequence[Specimen]) -> bool:
        sides = [each.side for each in on_it if each.readings]
        is_clear = len(sides) == 1 or (None not in sides and len(set(sides)) == len(sides))
        was_drawn = any(reading.sample for each in on_it for reading in each.readings)
        return is_clear and any(map(study.admits, on_it)) and (was_drawn or not again)

    return [name for name in study.films if suits(study.specimens_on(name))]


def draw(
    study: Study, count: int | None = None, again: bool = False, seed: int | None = None
) -> list[str]:
    """Films at random, in a random order."""
    pool = readable(study, again)
    if not pool:
        kind = "has been read blind" if again else "has a finished specimen"
        raise InputError(f"No film {kind}, so none can be read again.")
    count = min(len(pool), USUAL_FILMS) if count is None else count
    if not 0 < count <= len(pool):
        raise InputError(f"Choose 1 to {len(pool):,} films: no more can be read again.")
    return random.Random(seed).sample(pool, count)


def write_package(
    path: Path, study: Study, drawn: Sequence[str], progress: Progress = unreported
) -> None:
    """It holds the pictures under numbers, their pixel sizes, the protocol and the sides."""
    sample, digits = secrets.token_hex(3), len(str(len(drawn)))
    originals = {f"{k:0{digits}}": study.films[name] for k, name in enumerate(drawn, 1)}
    with tempfile.TemporaryDirectory() as place:
        folder = files.absolute(Path(place))
        bare = copies.bare_films(originals, folder, progress=progress)
        blind = Study(
            {k: replace(f, sample=sample) for k, f in bare.items()}, protocol=study.protocol
        )
        wanted = [
            Specimen(f"{code}_{each.side}", film=code, side=each.side)
            for code, film in originals.items()
            for each in study.specimens_on(film.id)
            if each.side and study.admits(each)
        ]
        project = folder / f"Blind reading {sample}{PROJECT_SUFFIX}"
        write_project(project, edits.put_specimens(blind, wanted))
        with saving.atomic(path) as draft, zipfile.ZipFile(draft, "w") as package:
            for file in (project, *(film.path for film in bare.values())):
                package.write(file, file.relative_to(folder).as_posix())


def is_blind(study: Study) -> bool:
    return any(film.sample for film in study.films.values())


def is_package(path: Path) -> bool:
    return path.suffix.lower() == SUFFIX and not path.is_dir()


def unpacked(path: Path, progress: Progress = unreported) -> Path:
    """The package's project, in a folder beside it. One that is there already is gone on with."""
    with files.naming(path), files.decoding("reading package"), zipfile.ZipFile(path) as package:
        names = package.namelist()
        (name,) = filter(_PROJECT.fullmatch, names)
        folder = path.with_name(Path(name).stem)
        if not (folder / name).exists():
            members = [*filter(_FILM.fullmatch, names), name]
            if (
                sum(package.getinfo(each).file_size for each in members)
                > _MOST_GROWTH * path.stat().st_size
            ):
                raise InputError("is no reading package: it unpacks to far more than its size")
            with saving.together(under=folder):
                for done, member in enumerate(members):
                    progress(done, len(members))
                    with saving.atomic(folder / member) as draft, draft.open("wb") as stream:
                        shutil.copyfileobj(package.open(member), stream)
    return folder / name
