"""The jobs of this package as the API offers them, on paths."""

import logging
from pathlib import Path

from aias_app.curves.configuration import Specimens
from aias_app.curves.protocol import Protocol
from aias_app.errors import InputError
from aias_app.formats.records import Contents, ReadOptions
from aias_app.model.frozen import FrozenModel
from aias_app.study.loading import load
from aias_app.study.project.file import read_project
from aias_app.study.readers import blind
from aias_app.study.readers.agreement import Agreement
from aias_app.study.readers.files import readers_of
from aias_app.study.readers.pairings import of_study
from aias_app.study.readers.projects import merge_into
from aias_app.study.readers.sets import of_sets
from aias_app.study.readers.tables import of_tables

_log = logging.getLogger("aias_app")


def agree(
    first: Specimens | Path | str, second: Specimens | Path | str, model: FrozenModel | None = None
) -> Agreement:
    """Of two sets of specimens, or of two files that are tables of measurements."""
    if isinstance(first, Path | str) and isinstance(second, Path | str):
        tables = Path(first), Path(second)
        found = of_tables(readers_of(*tables), *tables)
    elif isinstance(first, Path | str) or isinstance(second, Path | str):
        raise InputError("give two tables by their paths, or two sets from read_specimens")
    else:
        found = of_sets(("first", "second"), first, second, model)
    for note in found.notes:
        _log.warning(note)
    return found


def reader_agreements(project: Path | str, model: FrozenModel | None = None) -> list[Agreement]:
    """Of every two who have read the same specimens of a project, the search among them."""
    return of_study(read_project(Path(project)), model)


def draw_sample(
    project: Path | str,
    package: Path | str,
    films: int | None = None,
    again: bool = False,
    seed: int | None = None,
) -> list[str]:
    """Write a package for a blind reading, and give the IDs of its films."""
    study = read_project(Path(project))
    blind.write_package(Path(package), study, drawn := blind.draw(study, films, again, seed))
    return drawn


def merge_reading(project: Path | str, reading: Path | str, reader: str = "") -> str:
    """Add to the project's file a blind reading, or a colleague's project or curves, and say what
    was done. `reader` signs what has no name."""

    def read(protocol: Protocol) -> Contents:
        return load([Path(reading)], ReadOptions(protocol=protocol), lambda option, _: option)

    return merge_into(Path(project), [Path(reading)], reader, read, "reader=")
