"""From specimens to a result: the steps that the window, the command line and the API share."""

from collections.abc import Iterator, Sequence

import numpy as np

from aias_app.correspondence.freezing import freeze
from aias_app.correspondence.search import Snapshot
from aias_app.correspondence.settings import Settings
from aias_app.curves.configuration import Specimens, configurations
from aias_app.curves.curve import Array, Curve
from aias_app.errors import InputError
from aias_app.model.joint_search import JointSnapshot, joint_search
from aias_app.model.result import Result
from aias_app.model.specimen_set import SpecimenSet
from aias_app.progress import Progress, in_turn, unreported
from aias_app.study.state.run import Run, fingerprint


def build(
    specimens: Specimens, settings: Settings | None = None, progress: Progress = unreported
) -> Result:
    """Find the correspondence of each structure, for one model of them all."""
    return finish(list(search(specimens, settings or Settings())), progress)


def search(specimens: Specimens, settings: Settings) -> Iterator[JointSnapshot]:
    return joint_search(SpecimenSet.to_model(specimens, settings), settings)


def finish(snapshots: Sequence[JointSnapshot], progress: Progress = unreported) -> Result:
    """The result of a search, whole or stopped. Curves that it left aside are matched to it."""
    last = snapshots[-1]
    curves = [last.specimens.curves(part.name) for part in last.specimens.topology.structures]
    left = [len(own) - len(each.curves) for own, each in zip(curves, last.structures, strict=True)]
    positions = tuple(map(_positions, curves, last.structures, in_turn(progress, left)))
    return Result(last.specimens, last.settings, positions, tuple(snapshots), last.converged)


def _positions(curves: Sequence[Curve], last: Snapshot, progress: Progress) -> Array:
    found = dict(zip((curve.name for curve in last.curves), last.positions, strict=True))
    if others := [curve for curve in curves if curve.name not in found]:
        matched = freeze(last.curves, last.positions, last.settings).match(others, progress)
        found.update(zip((curve.name for curve in others), matched, strict=True))
    return np.array([found[curve.name] for curve in curves])


def as_run(result: Result, name: str) -> Run:
    """The result in the form that a project keeps."""
    digest = fingerprint([*result.specimens, *result.specimen_set.unscored])
    stored = tuple(result.positions), result.history, result.converged
    return Run(name, result.settings, tuple(result.names), digest, *stored)


def from_run(run: Run, specimens: Specimens) -> Result:
    """The result again, from the specimens that it ran on."""
    given = configurations(specimens)
    if fingerprint(given) != run.fingerprint:
        raise InputError(f"the curves have changed since the run {run.name}")
    rows = {name: row for row, name in enumerate(run.curves)}
    given.sort(key=lambda each: rows.get(each.name, len(rows)))
    held = SpecimenSet.to_model(given, run.settings)
    return Result(held, run.settings, run.positions, run.history, run.converged)
