"""Making the runs of a comparison: by a search, again, or from another tool's marks."""

import time
from collections.abc import Callable, Generator, Iterable, Mapping, Sequence
from dataclasses import dataclass, replace
from itertools import islice
from pathlib import Path
from typing import TypeVar

import numpy as np
from numpy.typing import ArrayLike

from aias_app.correspondence.methods import METHODS, method_named
from aias_app.correspondence.pins import START, shared_landmarks
from aias_app.correspondence.screening import FEWEST_CURVES, check_curves
from aias_app.correspondence.settings import Settings
from aias_app.curves.configuration import Specimens, configurations
from aias_app.curves.curve import Array, Curve
from aias_app.curves.topology import Topology
from aias_app.errors import InputError
from aias_app.formats import files
from aias_app.formats.reading import read_specimens
from aias_app.formats.records import ReadOptions
from aias_app.formats.tabular.landmarks import match_ids
from aias_app.model.locating import locate
from aias_app.model.result import Result
from aias_app.model.specimen_set import SpecimenSet, with_structure
from aias_app.progress import Progress, in_turn, unreported
from aias_app.study.build import as_run, finish, from_run, search
from aias_app.study.state.run import Run
from aias_app.words import listed

Moment = tuple[float, float, float]  # seconds, description length, and the share that is done
# (n, 2) marks in each curve's own coordinates, by its name or in the curves' order.
Marks = Mapping[str, ArrayLike] | Iterable[ArrayLike]

IMPORTED = "imported"  # in place of a method, in the settings of a run that we did not make
# Landmarks are what the methods are judged by, so none is guided by them unless that is asked for.
UNGUIDED = Settings(use_landmarks=False)


@dataclass(frozen=True)
class Plan:
    name: str
    settings: Settings
    steps: int | None = None  # stop after so many, whatever the clock says


_Named = TypeVar("_Named", bound=Run | Plan)


def unguided(project: Settings) -> Settings:
    """Where a comparison starts from: what the project models, and not how it searches."""
    return replace(project, method=UNGUIDED.method, use_landmarks=False, time_limit=None)


def plan(settings: Settings, name: str = "") -> Plan:
    """Named by its method and by what sets it apart, unless it is given a name."""
    method = method_named(settings.method)
    if method.pinned is not None:  # it does not search, and has its own rule for landmarks
        settings = replace(settings, use_landmarks=False, time_limit=None)
    return Plan(name or ", ".join([method.title, *departures(settings)]), settings)


def departures(settings: Settings) -> list[str]:
    """The settings that are not the usual ones, in a few words each."""
    words = {
        "marks": f"{settings.marks} marks",
        "free_ends": "free ends",
        "alignment": f"{settings.alignment} alignment",
        "dimension": f"n = {settings.dimension}",
        "guard": "no guard",
        "time_limit": f"{settings.time_limit or 0:g} s",
        "use_landmarks": "pinned",
        "keep_misfits": "misfits kept",
        "as_traced": "as traced",
        "parts": " + ".join(settings.parts),
        "each_alone": "each aligned alone",
    }
    return [text for key, text in words.items() if getattr(settings, key) != getattr(UNGUIDED, key)]


def landmark_names(curves: Sequence[Curve]) -> list[str]:
    """Of one structure: those that two curves or more have."""
    return [name for name in shared_landmarks(curves, True) if name != START] if curves else []


def has_landmarks(specimens: Specimens) -> bool:
    given = configurations(specimens)
    structures = {name for each in given for name in each.curves}
    return any(landmark_names([s.curves[n] for s in given if n in s.curves]) for n in structures)


def possible(methods: Iterable[str], landmarks: bool) -> list[str]:
    """All but those that need landmarks, where there are none."""
    return [name for name in methods if landmarks or not method_named(name).pinned]


def all_methods(specimens: Specimens) -> list[str]:
    """Free points alone correspond already, so every method would give them the same model."""
    if any(each.curves for each in configurations(specimens)):
        return possible(METHODS, has_landmarks(specimens))
    return ["hand-built"]


def again(run: Run, stale: bool) -> Plan:
    """The plan that repeats a run: on unchanged curves step for step, even if a clock ended it."""
    return Plan(run.name, run.settings, None if stale else len(run.history) or None)


def perform(
    specimens: Specimens, plan: Plan, progress: Progress = unreported
) -> Generator[Moment, None, Run]:
    settings = replace(plan.settings, time_limit=None) if plan.steps else plan.settings
    snapshots = []
    for snapshot in islice(search(specimens, settings), plan.steps):
        snapshots.append(snapshot)
        yield snapshot.seconds, snapshot.dl, snapshot.progress
    return replace(as_run(finish(snapshots, progress), plan.name), settings=plan.settings)


def completed(specimens: Specimens, plan: Plan) -> Run:
    steps = perform(specimens, plan)
    try:
        while True:
            next(steps)
    except StopIteration as end:
        return end.value


def result_of(run: Run, specimens: Specimens) -> Result:
    """Imported marks are taken as they are, as those of a method that does not search."""
    if run.settings.method != IMPORTED:
        return from_run(run, specimens)
    settings = replace(run.settings, method="arc-length")
    return _as_marked(from_run(replace(run, settings=settings), specimens))


def _as_marked(result: Result) -> Result:
    """Another tool may give each structure its own number of marks."""
    counts = iter(own.shape[1] for own in result.positions)
    parts = tuple(
        part if part.kind == "point" else replace(part, count=next(counts) - part.closed)
        for part in result.topology.parts
    )
    return replace(result, specimen_set=replace(result.specimen_set, topology=Topology(parts)))


def run_of_marks(
    name: str,
    specimens: Specimens,
    marks_of: Callable[[str, list[Curve]], Marks],
    settings: Settings = UNGUIDED,
    timed: bool = False,
    progress: Progress = unreported,
) -> Run:
    """`marks_of` is given each structure's name and curves."""
    held = SpecimenSet.to_model(specimens, settings)
    structures = held.topology.structures
    curves, positions, seconds = [held.curves(part.name) for part in structures], [], 0.0
    for part, own, told in zip(
        structures, curves, in_turn(progress, [*map(len, curves)]), strict=True
    ):
        with held.naming(part.name):
            check_curves(own, FEWEST_CURVES, same_unit=False)
            started = time.perf_counter()
            marks = marks_of(part.name, own)
            seconds += time.perf_counter() - started
            positions.append(_located(own, marks, told))
    kept = ("alignment", "free_ends", "keep_misfits", "parts", "each_alone")
    settings = replace(UNGUIDED, method=IMPORTED, **{key: getattr(settings, key) for key in kept})
    result = _as_marked(Result(held, settings, positions))
    most = max((part.count for part in result.topology.structures), default=settings.marks)
    result = replace(result, settings=replace(settings, marks=most))
    if timed:
        result = replace(result, steps=np.array([[seconds, result.dl, np.nan]]))
    return as_run(result, name)


def _located(curves: Sequence[Curve], marks: Marks, progress: Progress) -> Array:
    names = [curve.name for curve in curves]
    if isinstance(marks, Mapping):
        keys = {own: key for key, own in match_ids(marks, names).items()}
        if missing := [own for own in names if own not in keys]:
            raise InputError(f"there are no marks for {listed(missing)}")
        marks = [marks[keys[own]] for own in names]
    arrays = [np.asarray(each, dtype=float) for each in marks]
    if len(arrays) != len(curves):
        raise InputError(f"there are marks for {len(arrays):,} curves, not for {len(curves):,}")
    positions = []
    for curve, own in zip(curves, arrays, strict=True):
        if own.shape[1:] != (2,):
            raise InputError(f"the marks of {curve.name} are not a list of x, y points")
        if len(own) != len(arrays[0]):
            raise InputError(f"{curve.name} has {len(own)} marks, and {names[0]} {len(arrays[0])}")
        positions.append(locate(curve, own))
        progress(len(positions), len(curves))
    return np.array(positions)


def run_of_file(
    path: Path, specimens: Specimens, settings: Settings = UNGUIDED, progress: Progress = unreported
) -> Run:
    """From marks in any format that holds curves, such as a table of curve, mark, x, y."""
    contents = read_specimens([path], ReadOptions(closed=False), progress)
    if problems := [*contents.skipped, *(contents.ignored if not contents.specimens else ())]:
        raise InputError(str(problems[0]))
    name = path.absolute().parent.name if path.stem.casefold() == "marks" else path.stem

    def marks_of(structure: str, _: list[Curve]) -> Marks:
        marked = with_structure(contents.specimens, structure)
        return {s.name: s.curves[structure].points for s in marked if structure in s.curves}

    with files.naming(path):
        return run_of_marks(name or path.stem, specimens, marks_of, settings, progress=progress)


def in_order(runs: Iterable[_Named]) -> list[_Named]:
    """As in the table of methods, with the plainest of each method first."""
    methods = [*METHODS, IMPORTED]

    def key(run: _Named) -> tuple[int, int]:
        return methods.index(run.settings.method), len(departures(run.settings))

    return sorted(runs, key=key)
