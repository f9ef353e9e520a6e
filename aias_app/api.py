"""The functions of the API that take plain paths, where the program's own take more."""

from collections.abc import Iterable, Mapping, Sequence
from pathlib import Path
from typing import TYPE_CHECKING, Any

from aias_app.curves.curve import Curve
from aias_app.errors import InputError
from aias_app.formats import reading as files
from aias_app.formats.images import find_images
from aias_app.formats.records import ReadOptions
from aias_app.study.exchange import add_project
from aias_app.study.project.file import is_project

if TYPE_CHECKING:
    from aias_app.imaging.asm.searcher import Searcher
    from aias_app.study.tracing import Traced


def read_curves(
    *paths: Path | str, landmarks: Path | str | None = None, skip_bad: bool = False, **answers: Any
) -> list[Curve]:
    """The curves of files, folders and projects. `answers` are fields of `ReadOptions`."""
    options = ReadOptions(landmarks=None if landmarks is None else Path(landmarks), **answers)
    projects = [Path(path) for path in paths if is_project(Path(path))]
    reading = files.read_curves([p for p in map(Path, paths) if p not in projects], options)
    for project in projects:
        add_project(reading, project, options, None)
    for question in reading.questions:
        if question.required:
            choices = " or ".join(map(repr, question.choices))
            raise InputError(f"{question.text} Answer with {question.option}={choices}")
    if reading.skipped and not (skip_bad and reading.curves):
        raise InputError(str(reading.skipped[0]))
    if not reading.curves:
        raise InputError(f"no curves were found in {', '.join(map(str, paths))}")
    return reading.curves


def train_search(curves: Sequence[Curve], images: Mapping[str, Path | str]) -> "Searcher":
    """From curves in their images' pixels, and the image of each by the curve's name."""
    from aias_app.study.tracing import learn

    return learn(curves, {name: Path(path) for name, path in images.items()})


def load_search(model: Path | str) -> "Searcher":
    """The search that a model file holds, if it was built with images."""
    from aias_app.study.tracing import load_searcher

    return load_searcher(Path(model))


def find_outlines(search: "Searcher", images: Iterable[Path | str]) -> list["Traced"]:
    """What the search finds in each of these images, and in those of these folders."""
    from aias_app.study.tracing import trace

    return list(trace(search, find_images(images)))
