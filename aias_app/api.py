"""The functions of the API that take plain paths, where the program's own take more."""

import logging
from collections.abc import Iterable, Mapping, Sequence
from dataclasses import replace
from pathlib import Path
from typing import TYPE_CHECKING, Any

from aias_app.curves.configuration import Configuration, configurations
from aias_app.curves.curve import Curve
from aias_app.curves.protocol import Protocol
from aias_app.formats.pictures.finding import find_images
from aias_app.formats.protocol_file import read_protocol
from aias_app.formats.records import Contents, ReadOptions
from aias_app.study.loading import load, remarks
from aias_app.study.results.inputs import lone_project, study_of_files, with_tables
from aias_app.study.state.study import ModelFile

if TYPE_CHECKING:
    from aias_app.correspondence.settings import Settings
    from aias_app.imaging.autotrace.searcher import Searcher
    from aias_app.study.results.table import StudyTable
    from aias_app.study.tracing.batch import Traced


Paths = Path | str | Iterable[Path | str]

_log = logging.getLogger("aias_app")


def read_curves(*paths: Paths, **options: Any) -> list[Curve]:
    """The curves of files, folders and projects. The keywords are the command line's flags."""
    return _sided(_read(paths, True, **options)).curves


def read_specimens(*paths: Paths, **options: Any) -> list[Configuration]:
    """As `read_curves`, but each specimen has all its structures and free points."""
    return _sided(_read(paths, False, **options)).specimens


def _sided(contents: Contents) -> Contents:
    """Each knows the side that it was mirrored to, for a model may be of the other."""
    side = contents.side
    specimens = [s.relabelled(shows=side) if s.identity.side else s for s in contents.specimens]
    return replace(contents, specimens=specimens)


def _read(
    paths: Sequence[Paths],
    single: bool,
    landmarks: Path | str | None = None,
    images: Paths = (),
    structure: str | int | None = None,
    skip_bad: bool = False,
    protocol: Protocol | Path | str | None = None,
    **answers: Any,
) -> Contents:
    options = ReadOptions(
        landmarks=None if landmarks is None else Path(landmarks),
        images=tuple(_listed(images)),
        structure=None if structure is None else str(structure),
        protocol=read_protocol(protocol) if isinstance(protocol, Path | str) else protocol,
        **answers,
    )
    every = [path for each in paths for path in _listed(each)]
    contents = load(every, options, _keyword, skip_bad, single=single)
    for line in remarks(contents, _keyword):
        _log.warning(line)
    return contents


def study_table(
    *paths: Paths,
    covariates: Paths = (),
    model: Path | str | None = None,
    settings: "Settings | None" = None,
    **options: Any,
) -> "StudyTable":
    """Of a project as it is, or of files with the keywords of `read_specimens`."""
    from aias_app.study.results.table import StudyTable

    every, notes = [path for each in paths for path in _listed(each)], list[str]()
    if project := lone_project(every, bool(options)):
        study = with_tables(project, _listed(covariates), notes)
    else:
        study = study_of_files(_read(every, False, **options), _listed(covariates), notes)
    for line in notes:
        _log.warning(line)
    file = ModelFile(Path(model)) if model else study.model_file
    return StudyTable.of_study(replace(study, settings=settings or study.settings, model_file=file))


def train_search(
    specimens: Sequence[Curve | Configuration], images: Mapping[str, Path | str]
) -> "Searcher":
    """From curves or specimens in their images' pixels, and the image of each by its name."""
    from aias_app.study.tracing.learning import learn, new_learner

    paths = {name: Path(path) for name, path in images.items()}
    return learn(new_learner(), configurations(specimens), paths)


def load_search(model: Path | str) -> "Searcher":
    """The search that a model file holds, if it was built with images."""
    from aias_app.study.tracing.learning import load_searcher

    return load_searcher(Path(model))


def find_outlines(search: "Searcher", images: Paths) -> list["Traced"]:
    """What the search finds in each of these images, and in those of these folders."""
    from aias_app.study.tracing.batch import trace

    return list(trace(search, find_images(_listed(images))))


def _listed(paths: Paths) -> list[Path]:
    return [Path(paths)] if isinstance(paths, Path | str) else [Path(path) for path in paths]


def _keyword(option: str, values: Sequence[object]) -> str:
    return f"{option}={' or '.join(map(repr, values))}"
