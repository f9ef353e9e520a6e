"""From curves to a result: the steps that the window, the command line and the API share."""

from collections.abc import Sequence

import numpy as np

from aias_app.correspondence.freezing import freeze
from aias_app.correspondence.search import Snapshot, search
from aias_app.correspondence.settings import Settings
from aias_app.curves.curve import Curve
from aias_app.errors import InputError
from aias_app.model.result import Result
from aias_app.progress import Progress, unreported
from aias_app.study.state.run import Run, fingerprint


def build(
    curves: Sequence[Curve], settings: Settings | None = None, progress: Progress = unreported
) -> Result:
    """Find the correspondence of the curves."""
    return finish(curves, list(search(curves, settings or Settings())), progress)


def finish(
    curves: Sequence[Curve], snapshots: Sequence[Snapshot], progress: Progress = unreported
) -> Result:
    """The result of a search, whole or stopped. Curves that it left aside are matched to it."""
    last = snapshots[-1]
    history = np.array([(each.seconds, each.dl, each.mu) for each in snapshots])
    found = dict(zip((curve.name for curve in last.curves), last.positions, strict=True))
    if others := [curve for curve in curves if curve.name not in found]:
        matched = freeze(last.curves, last.positions, last.settings).match(others, progress)
        found.update(zip((curve.name for curve in others), matched, strict=True))
    positions = np.array([found[curve.name] for curve in curves])
    return Result(tuple(curves), last.settings, positions, history, last.converged)


def as_run(result: Result, name: str) -> Run:
    """The result in the form that a project keeps."""
    stored = result.positions, result.history, result.converged
    return Run(name, result.settings, tuple(result.names), fingerprint(result.curves), *stored)


def from_run(run: Run, curves: Sequence[Curve]) -> Result:
    """The result again, from the curves that it ran on."""
    if fingerprint(curves) != run.fingerprint:
        raise InputError(f"the curves have changed since the run {run.name}")
    by_name = {curve.name: curve for curve in curves}
    ordered = tuple(by_name[name] for name in run.curves)
    return Result(ordered, run.settings, run.positions, run.history, run.converged)
