"""Curves from files, folders and projects, where no preview can ask: for commands and the API."""

from collections.abc import Callable, Iterable, Sequence
from dataclasses import replace
from pathlib import Path

from aias_app.curves.protocol import Protocol
from aias_app.errors import InputError
from aias_app.formats.assembling.listing import READINGS
from aias_app.formats.files import expanded
from aias_app.formats.layouts import LAYOUTS
from aias_app.formats.reading import read_specimens
from aias_app.formats.records import (
    MM_PER_UNIT,
    TOGETHER,
    Contents,
    Question,
    ReadOptions,
    Skipped,
    grouped,
)
from aias_app.formats.tools.masks import PICTURES
from aias_app.progress import Progress, unreported
from aias_app.study.editing import tracings
from aias_app.study.editing.importing import add_landmark_table, landmarks_for
from aias_app.study.project.file import is_project, read_project
from aias_app.study.state.ids import unused

# How a user gives an option, with one of these values: as a flag, or as a keyword.
Spelling = Callable[[str, Sequence[object]], str]

ANSWERS: dict[str, Sequence[object]] = {
    "unit": ["px", *MM_PER_UNIT],
    "origin": [0, 1],
    "layout": list(LAYOUTS),
    "pictures": list(PICTURES),
    "read_as": list(READINGS),
}
_MOST_CHOICES, _MOST_LINES = 20, 10


def load(
    paths: Iterable[Path],
    options: ReadOptions,
    spell: Spelling,
    skip_bad: bool = False,
    progress: Progress = unreported,
    single: bool = False,
) -> Contents:
    """At least one specimen, with no question open. If `single`, each is one curve."""
    for option, allowed in ANSWERS.items():
        if (given := getattr(options, option)) not in (None, *allowed):
            raise InputError(f"{given!r} is no {option}: give {spell(option, allowed)}")
    paths = expanded(paths)
    projects = list(dict.fromkeys(filter(is_project, paths)))
    others = [path for path in paths if path not in projects]
    contents = read_specimens(others, options, progress, single=single) if others else Contents()
    for project in projects:
        _add_project(contents, project, options, single)
    for question in contents.questions:
        if question.required:
            choices = list(question.choices)[:_MOST_CHOICES]
            raise InputError(f"{question.text} Answer with {spell(question.option, choices)}")
    if contents.skipped and not (skip_bad and contents.specimens):
        more = len(contents.skipped) - 1
        advice = [f"{more:,} more cannot be read"] * bool(more)
        advice += [f"{spell('skip_bad', [True])} goes on with the rest"] * bool(contents.specimens)
        raise InputError(f"{contents.skipped[0]}" + (f" ({'; '.join(advice)})" if advice else ""))
    if not contents.specimens:
        if contents.ignored:
            raise InputError(f"no curves were found: {contents.ignored[0]}")
        hint = " (its images are no masks)" if contents.other_images else ""
        raise InputError(f"{paths[0]}: holds no curves{hint}" if paths else "no file was given")
    return contents


def remarks(contents: Contents, spell: Spelling) -> list[str]:
    """What was left out or guessed, a line each."""
    lines = [f"Skipped {each}" for each in contents.skipped]
    left_out = grouped(contents.ignored)
    lines += left_out[:_MOST_LINES]
    if len(left_out) > _MOST_LINES:
        lines.append(f"Left out more, for {len(left_out) - _MOST_LINES:,} other causes")
    lines += [
        f"{each.text} Taken: {each.choices[each.answer]}. {spell(each.option, [])} changes this."
        for each in contents.questions
        if each.guessed and each.option != "pictures"  # here there is no other use for them
    ]
    return [*lines, *contents.notes]


def _add_project(contents: Contents, path: Path, options: ReadOptions, single: bool) -> None:
    """Add to the contents the specimens that would enter a project's model."""
    if options.points:
        raise InputError(f"{path}: a range of points applies to files, not to a project")
    study = read_project(path)
    if options.closed is not None:
        study = tracings.set_closed(study, list(study.specimens), options.closed)
    if options.landmarks:
        table = landmarks_for(study, options.landmarks, contents.notes)
        study = add_landmark_table(study, table)
    protocol = _chosen(path, study.protocol, options.structure, single, contents)
    study = replace(study, protocol=protocol)
    contents.protocol = _joined(contents.protocol, protocol) if contents.specimens else protocol
    for specimen in study.admitted:
        outlines = (each for name, each in specimen.outlines.items() if protocol.structure(name))
        for defect in filter(None, (each.defect for each in outlines)):
            contents.skipped.append(Skipped(path, f"curve {specimen.id} {defect}"))
    pins = study.settings.use_landmarks or options.landmarks
    side = options.side or contents.side or study.side
    contents.side = side
    for whole in study.configurations(side):
        name = unused(whole.name, contents.sources)
        curves = {
            structure: replace(curve, name=name, landmarks=curve.landmarks if pins else {})
            for structure, curve in whole.curves.items()
        }
        contents.specimens.append(replace(whole, name=name, curves=curves))
        contents.sources[name] = path
        if film := study.film_of(study.specimens[whole.name]):
            contents.images[name] = film.path


def _chosen(
    path: Path, protocol: Protocol, wanted: str | None, single: bool, contents: Contents
) -> Protocol:
    """With only the structures that are wanted, by name or by number. A lone one always is."""
    structures = protocol.structures
    if wanted is None or wanted == TOGETHER:
        if single and len(structures) > 1:
            choices: dict[str | int, str] = {each.name: each.name for each in structures}
            text = f"{path.name} holds several structures. Which one?"
            contents.questions.append(
                Question("structure", text, choices, structures[0].name, True)
            )
        return replace(protocol, points=()) if single else protocol
    if len(structures) > 1:
        known = {str(k): each for k, each in enumerate(structures, 1)}
        known |= {each.name.casefold(): each for each in structures}
        keys = [key.strip().casefold() for key in wanted.split(",", 0 if single else -1)]
        if unknown := [key for key in keys if key not in known]:
            there = ", ".join(each.name for each in structures)
            raise InputError(f"{path}: has no structure {unknown[0]}; there are {there}")
        structures = tuple(each for each in structures if each in [known[key] for key in keys])
    return replace(protocol, structures=structures, points=())


def _joined(first: Protocol, second: Protocol) -> Protocol:
    structures = (each for each in second.structures if each.name not in first.parts)
    points = (each for each in second.points if each.name not in first.parts)
    return replace(
        first, structures=(*first.structures, *structures), points=(*first.points, *points)
    )
