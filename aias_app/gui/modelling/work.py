"""What the Model step does off the window's thread: search, or score on a model from a file."""

import time
from collections.abc import Generator, Sequence
from contextlib import closing
from dataclasses import dataclass, replace
from pathlib import Path
from threading import Event

from aias_app.correspondence.screening import FEWEST_CURVES
from aias_app.gui.modelling.state import ModelState
from aias_app.model.frozen import FrozenModel
from aias_app.model.joint_search import JointSnapshot
from aias_app.model.result import Result
from aias_app.model.sides import mirror
from aias_app.progress import Progress
from aias_app.study.build import finish, search
from aias_app.study.state.study import Study
from aias_app.threads import one_blas_thread

_STATE_SECONDS = 0.12  # at least, between live pictures
_STATE_SHARE = 0.2  # of the time, at most, goes into them


@dataclass(frozen=True)
class Tick:
    """A step of a search."""

    title: str
    progress: float
    figures: tuple[float, float, float]  # seconds, DL and μ
    state: ModelState | None  # now and then
    total: int  # curves, of which the state holds those being searched
    searched: Sequence[JointSnapshot] = ()  # all steps, once only the matching of the rest is left


@dataclass(frozen=True, eq=False)
class ReferenceModel:
    """A model from a file, on which the project's curves are scored."""

    path: Path
    model: FrozenModel

    @property
    def name(self) -> str:
        return self.path.name


@dataclass(frozen=True, eq=False)
class Outcome:
    study: Study  # as it was
    state: ModelState
    result: Result | None = None  # none with a reference model
    snapshots: Sequence[JointSnapshot] = ()
    stopped: bool = False
    unmatched: int = 0  # curves that a stop left out


def searching(
    study: Study, live: bool, enough: Event, progress: Progress
) -> Generator[Tick, None, Outcome]:
    """`enough` ends the search at its best so far."""
    snapshots, due = list[JointSnapshot](), 0.0
    with one_blas_thread():
        with closing(search(study.configurations(), study.settings)) as steps:  # type: ignore[type-var]
            for snapshot in steps:
                snapshots.append(snapshot)
                state, began = None, time.perf_counter()
                if live and began >= due:
                    state = ModelState.of_snapshot(snapshot)
                    due = began + max(_STATE_SECONDS, (time.perf_counter() - began) / _STATE_SHARE)
                figures = snapshot.seconds, snapshot.dl, snapshot.mu
                yield Tick(
                    snapshot.title, snapshot.progress, figures, state, len(snapshot.specimens)
                )
                if enough.is_set():
                    break
        stopped, last = enough.is_set(), snapshots[-1]
        total = len(last.specimens)
        if FEWEST_CURVES <= len(last.searched()[0]) < total:
            state = ModelState.of_snapshot(last) if live and state is None else None
            yield Tick(last.title, 1.0, figures, state, total, snapshots)
        result = finish(snapshots, progress)
        for figure in ("included", "model", "scored"):  # long on a large set, so look up between
            progress(total, total)
            getattr(result, figure)
        return Outcome(study, ModelState.of_result(result), result, snapshots, stopped)


def without_the_rest(study: Study, last: Tick) -> Outcome:
    """The model of just the curves that were searched."""
    with one_blas_thread():
        final = last.searched[-1]
        searched, positions = final.searched()
        result = Result(searched, final.settings, positions, last.searched, final.converged)
        unmatched = last.total - len(searched)
        return Outcome(study, ModelState.of_result(result), result, last.searched, True, unmatched)


def scoring(study: Study, reference: ReferenceModel, progress: Progress) -> Outcome:
    model = reference.model
    state = ModelState(model.shape)
    if specimens := study.configurations(model.side):
        with one_blas_thread():
            if study.model_file and study.model_file.mirror:
                specimens = mirror(specimens, model.other_side(specimens))
            state = replace(state, scored=model.score(specimens, progress))
    return Outcome(study, state)
