"""Works through the queue of runs, and keeps the project's runs measured, one job at a time."""

from collections.abc import Callable, Generator, Iterable
from dataclasses import replace
from functools import partial
from pathlib import Path
from typing import Any

import numpy as np
from PySide6.QtCore import QObject, QTimer, Signal

from aias_app.curves.configuration import Configuration
from aias_app.gui.core.document import Document
from aias_app.gui.core.jobs import Job
from aias_app.study.comparison import runs
from aias_app.study.comparison.assessment import STRICT, Assessment, assess, with_strict
from aias_app.study.comparison.ranking import Comparison
from aias_app.study.comparison.runs import Moment, Plan
from aias_app.study.editing import edits
from aias_app.study.editing.change import Change
from aias_app.study.proposals import without_proposed
from aias_app.study.results.inputs import with_attached_subjects
from aias_app.study.state.ids import unused
from aias_app.study.state.run import Run, fingerprint
from aias_app.study.state.study import Study


class Lab(QObject):
    changed = Signal()
    ticked = Signal()  # the running search has moved on

    def __init__(self, document: Document, parent: QObject) -> None:
        super().__init__(parent)
        self._document = document
        self._job: Job | None = None
        self._awake = False
        self._batch = 0
        self._forget()
        document.was_reset.connect(self._forget)
        document.changed.connect(self._follow)

    def _forget(self) -> None:
        self.queue: list[Plan] = []  # the first is running
        self.moments: list[Moment] = []
        self.hidden: set[str] = set()
        self.rank_by, self.strict = "", False
        self.curve_count, self.landmarks = 0, False
        self._assessed: dict[str, Assessment] = {}
        self._digest, self._revision = "", -1  # of the curves, as last looked at
        self._tried: set[str] = set()  # the titles of tasks, since the last edit

    @property
    def ready(self) -> bool:
        """Whether what is known of the curves is up to date."""
        return self._revision == self._document.curves_revision

    @property
    def busy(self) -> bool:
        return self._job is not None

    @property
    def runs(self) -> list[Run]:
        return runs.in_order(self._document.study.runs.values())

    def stale(self, run: Run) -> bool:
        return bool(self._digest) and run.fingerprint != self._digest

    @property
    def assessed(self) -> list[Assessment]:
        """Those of the present curves, shown or not."""
        current = (run.name for run in self.runs if not self.stale(run))
        return [self._assessed[name] for name in current if name in self._assessed]

    @property
    def comparison(self) -> Comparison | None:
        shown = [each for each in self.assessed if each.name not in self.hidden]
        alike = [
            each for each in shown if each.result.topology.names == shown[0].result.topology.names
        ]
        return Comparison(alike, self.rank_by) if alike else None

    def set_awake(self, awake: bool) -> None:
        self._awake = awake
        self._advance()

    def hide(self, names: Iterable[str]) -> None:
        """Show all the runs but these. One that comes into view hides those of other parts."""
        known: list[Run | Plan] = [*self.runs, *self.queue]
        before, self.hidden = self.hidden, set(names)
        new = [*self.queue[-1:], *(each for each in known if each.name in before - self.hidden)]
        if new:
            self.hidden |= {
                each.name for each in known if each.settings.parts != new[-1].settings.parts
            }
        self._tried.clear()
        self._advance()

    def rank(self, measure: str) -> None:
        self.rank_by = measure
        self.measure_strictly() if measure == STRICT else self._advance()

    def measure_strictly(self) -> None:
        """Add the strict leave-one-out error to each shown run, now and until a stop."""
        self.strict = True
        self._tried.clear()
        self._advance()

    def enqueue(self, plans: Iterable[Plan], experiment: bool = False) -> None:
        """A plan takes the place of a run with its name and settings.

        For an experiment any run with the settings will do as it is, and the others are hidden.
        """
        self._batch += not self.queue
        study, wanted = self._document.study, set()
        for plan in plans:
            known: list[Run | Plan] = [*self.queue, *study.runs.values()]
            alike = [each for each in known if each.settings == plan.settings]
            same = next((each for each in alike if each.name == plan.name), None)
            same = same or next((each for each in alike if experiment), None)
            name = same.name if same else unused(plan.name, {each.name for each in known})
            wanted.add(name)
            done = experiment and isinstance(same, Run) and not self.stale(same)
            if not (done or isinstance(same, Plan)):
                self.queue.append(replace(plan, name=name))
        self.hide((set(study.runs) if experiment else self.hidden) - wanted)

    def repeat(self, names: Iterable[str]) -> None:
        chosen = (self._document.study.runs[name] for name in names)
        own = [run for run in chosen if run.settings.method != runs.IMPORTED]
        self.enqueue(runs.again(run, self.stale(run)) for run in own)

    def stop(self) -> None:
        """The runs that have finished are kept."""
        if self._job:
            self._job.stop()
        del self.queue[1:]
        self.changed.emit()

    def import_marks(self, path: Path) -> None:
        study = self._document.study

        def work(job: Job) -> Run:
            return runs.run_of_file(path, _compared(study), study.settings, job.progress)

        def keep(run: Run) -> None:
            kept = self._document.study.runs
            free = {name for name, old in kept.items() if self.stale(old)}
            free = {name for name in free if kept[name].settings.method == runs.IMPORTED}
            run = replace(run, name=unused(run.name, kept.keys() - free))
            self._document.edit("Import marks", edits.put_run, run)

        self._document.jobs.start(work, f"Reading {path.name}", on_done=keep)

    def _follow(self, change: Change) -> None:
        """A renamed run keeps its figures, and stays hidden."""
        kept = self._document.study.runs
        by_array = {id(each.run.history): each for each in self._assessed.values()}
        found = {name: by_array.get(id(run.history)) for name, run in kept.items()}
        self.hidden |= {name for name, old in found.items() if old and old.name in self.hidden}
        self.hidden &= kept.keys()
        self._assessed = {name: replace(old, run=kept[name]) for name, old in found.items() if old}
        self._tried.clear()
        if self._awake:
            QTimer.singleShot(0, self, self._advance)

    def _advance(self) -> None:
        if not self._job:
            self._start_next()
        self.changed.emit()

    def _start_next(self) -> None:
        study = self._document.study
        if not (self._awake or self.queue):
            return
        if not self.ready:
            looked = partial(self._looked, self._document.curves_revision)
            return self._start(lambda job: _look(study), "", looked)
        for run in sorted(self.runs, key=lambda run: run.name in self.hidden):
            title = f"Measuring {run.name}"
            if not (self.stale(run) or run.name in self._assessed) and self._first_try(title):
                return self._start(partial(_assess, run, study), title, self._measured)
        if self.queue:
            plan = self.queue[0]
            work = partial(_search, plan, study)
            return self._start(work, f"Running {plan.name}", partial(self._ran, plan), plan)
        for each in self.assessed if self.strict else ():
            title = f"Strict leave-one-out of {each.name}"
            if not (STRICT in each.figures or each.name in self.hidden) and self._first_try(title):
                return self._start(partial(_strict, each), title, self._measured)

    def _first_try(self, title: str) -> bool:
        """A task that fails must not start again for ever."""
        first = title not in self._tried
        self._tried.add(title)
        return first

    def _start(
        self,
        work: Callable[[Job], Any],
        title: str,
        on_done: Callable[[Any], object],
        plan: Plan | None = None,
    ) -> None:
        def failed(message: str) -> None:
            self._document.notify(f"{title}: {message}", level="error", key="compare")

        def ended() -> None:
            self._job, self.moments = None, []
            self.queue = [each for each in self.queue if each is not plan]
            if job.stopping:
                self.queue, self.strict = [], False
            self._advance()

        self._job = job = self._document.jobs.start(
            work, title, on_items=self._tick, on_done=on_done, on_error=failed, on_end=ended
        )

    def _tick(self, moments: list[Moment]) -> None:
        self.moments += moments
        self.ticked.emit()

    def _looked(self, revision: int, found: tuple[str, int, bool]) -> None:
        self._revision, (self._digest, self.curve_count, self.landmarks) = revision, found

    def _measured(self, assessment: Assessment) -> None:
        if self._document.study.runs.get(assessment.name) is assessment.run:
            self._assessed[assessment.name] = assessment

    def _ran(self, plan: Plan, run: Run) -> None:
        old = self._document.study.runs.get(run.name)
        if plan.steps and old and old.fingerprint == run.fingerprint:
            same = all(map(np.array_equal, old.positions, run.positions))
            self._document.say(f"{run.name} gave {'exactly the same' if same else 'other'} marks.")
        self._document.edit("Run methods", edits.put_run, run, merge=f"runs {self._batch}")


def _compared(study: Study) -> list[Configuration]:
    return with_attached_subjects(without_proposed(study.configurations(), study), study)


def _look(study: Study) -> tuple[str, int, bool]:
    specimens = _compared(study)
    return fingerprint(specimens), len(specimens), runs.has_landmarks(specimens)


def _assess(run: Run, study: Study, job: Job) -> Assessment:
    return assess(run, _compared(study), job.progress)


def _strict(assessment: Assessment, job: Job) -> Assessment:
    return with_strict([assessment], job.progress)[0]


def _search(plan: Plan, study: Study, job: Job) -> Generator[Moment, None, Run]:
    return runs.perform(_compared(study), plan, job.progress)
