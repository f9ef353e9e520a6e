"""Making the runs of a comparison: by a search, again, or from another tool's marks."""

from collections.abc import Generator, Iterable, Mapping, Sequence
from dataclasses import dataclass, replace
from itertools import islice
from pathlib import Path
from typing import TypeVar

import numpy as np
from numpy.typing import ArrayLike

from aias_app.correspondence.methods import METHODS, method_named
from aias_app.correspondence.pins import START, shared_landmarks
from aias_app.correspondence.screening import FEWEST_CURVES, check_curves
from aias_app.correspondence.search import search
from aias_app.correspondence.settings import Settings
from aias_app.curves.curve import Curve
from aias_app.errors import InputError
from aias_app.formats import files
from aias_app.formats.reading import read_curves
from aias_app.formats.records import ReadOptions
from aias_app.formats.tabular.landmarks import match_ids
from aias_app.model.locating import locate
from aias_app.model.result import Result
from aias_app.progress import Progress, unreported
from aias_app.study.build import as_run, finish, from_run
from aias_app.study.state.run import Run
from aias_app.words import listed

Moment = tuple[float, float, float]  # seconds, description length, and the share that is done

IMPORTED = "imported"  # in place of a method, in the settings of a run that we did not make
# Landmarks are what the methods are judged by, so none is guided by them unless that is asked for.
UNGUIDED = Settings(use_landmarks=False)


@dataclass(frozen=True)
class Plan:
    name: str
    settings: Settings
    steps: int | None = None  # stop after so many, whatever the clock says


_Named = TypeVar("_Named", bound=Run | Plan)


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
    }
    return [text for key, text in words.items() if getattr(settings, key) != getattr(UNGUIDED, key)]


def landmark_names(curves: Sequence[Curve]) -> list[str]:
    """Those that two curves or more have."""
    return [name for name in shared_landmarks(curves, True) if name != START] if curves else []


def possible(methods: Iterable[str], landmarks: bool) -> list[str]:
    """All but those that need landmarks, where there are none."""
    return [name for name in methods if landmarks or not method_named(name).pinned]


def again(run: Run, stale: bool) -> Plan:
    """The plan that repeats a run: on unchanged curves step for step, even if a clock ended it."""
    return Plan(run.name, run.settings, None if stale else len(run.history))


def perform(
    curves: Sequence[Curve], plan: Plan, progress: Progress = unreported
) -> Generator[Moment, None, Run]:
    settings = replace(plan.settings, time_limit=None) if plan.steps else plan.settings
    snapshots = []
    for snapshot in islice(search(curves, settings), plan.steps):
        snapshots.append(snapshot)
        yield snapshot.seconds, snapshot.dl, snapshot.progress
    return replace(as_run(finish(curves, snapshots, progress), plan.name), settings=plan.settings)


def completed(curves: Sequence[Curve], plan: Plan) -> Run:
    steps = perform(curves, plan)
    try:
        while True:
            next(steps)
    except StopIteration as end:
        return end.value


def result_of(run: Run, curves: Sequence[Curve]) -> Result:
    """Imported marks are taken as they are, as those of a method that does not search."""
    if run.settings.method == IMPORTED:
        run = replace(run, settings=replace(run.settings, method="arc-length"))
    return from_run(run, curves)


def run_of_marks(
    name: str,
    curves: Sequence[Curve],
    marks: Mapping[str, ArrayLike] | Iterable[ArrayLike],
    settings: Settings = UNGUIDED,
    seconds: float | None = None,
    progress: Progress = unreported,
) -> Run:
    """From (n, 2) marks in each curve's own coordinates, by its name or in the curves' order."""
    check_curves(curves, FEWEST_CURVES, same_unit=settings.alignment == "rigid")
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
    kept = {key: getattr(settings, key) for key in ("alignment", "free_ends", "keep_misfits")}
    settings = replace(UNGUIDED, method=IMPORTED, marks=len(arrays[0]), **kept)
    result = Result(curves, settings, np.array(positions))
    if seconds is not None:
        result = replace(result, history=np.array([[seconds, result.dl, np.nan]]))
    return as_run(result, name)


def run_of_file(
    path: Path,
    curves: Sequence[Curve],
    settings: Settings = UNGUIDED,
    progress: Progress = unreported,
) -> Run:
    """From marks in any format that holds curves, such as a table of curve, mark, x, y."""
    contents = read_curves([path], ReadOptions(closed=False), progress)
    if problems := [*contents.skipped, *(contents.ignored if not contents.curves else ())]:
        raise InputError(str(problems[0]))
    name = path.absolute().parent.name if path.stem.casefold() == "marks" else path.stem
    with files.naming(path):
        marks = {each.name: each.points for each in contents.curves}
        return run_of_marks(name or path.stem, curves, marks, settings, progress=progress)


def in_order(runs: Iterable[_Named]) -> list[_Named]:
    """As in the table of methods, with the plainest of each method first."""
    methods = [*METHODS, IMPORTED]

    def key(run: _Named) -> tuple[int, int]:
        return methods.index(run.settings.method), len(departures(run.settings))

    return sorted(runs, key=key)
