"""Keeps the model in step with the project: runs, pauses, stops, and rebuilds after edits."""

from collections.abc import Callable
from threading import Event

from PySide6.QtCore import QObject, QTimer, Signal

from aias_app.gui.core.document import Document
from aias_app.gui.core.jobs import Job
from aias_app.gui.modelling.model_files import ModelFiles
from aias_app.gui.modelling.state import ModelState
from aias_app.gui.modelling.work import (
    Outcome,
    ReferenceModel,
    Tick,
    scoring,
    searching,
    without_the_rest,
)
from aias_app.study.editing import edits
from aias_app.study.state.study import ModelFile

SMALL_SET = 300  # curves, up to which the model is built unasked
_QUICK_SECONDS = 3.0  # a method that took longer waits for Run
_SLOW_METHODS = ("mdl-classic",)
_SETTLE_MS = 200


class Builder(QObject):
    changed = Signal()  # in state or progress
    ticked = Signal(object)  # with the newest `ModelState` of a live search, or None
    finished = Signal()  # `outcome` is another one, or a live search has gone without one

    def __init__(self, document: Document, parent: QObject) -> None:
        super().__init__(parent)
        self._document = document
        self._job: Job | None = None
        self._enough = Event()
        self._awake = False
        self._soon = QTimer(self, singleShot=True, interval=_SETTLE_MS)
        self._soon.timeout.connect(self._catch_up)
        self._forget()
        document.was_reset.connect(self._reset)
        self.files = ModelFiles(document, self)
        self.files.adopted.connect(self._refer_to)
        document.changed.connect(self._follow)
        document.curves_changed.connect(self._follow)

    def _forget(self) -> None:
        self.outcome: Outcome | None = None
        self.reference: ReferenceModel | None = None
        self.history: list[tuple[float, float, float]] = []  # of the search that is running
        self.live, self.activity, self.progress, self._error = False, "", 0.0, ""
        self.total = 0  # curves
        self._built: object = None  # the input of the outcome
        self._tried: object = None  # and of the last run, which may have failed
        self._own: tuple[Outcome | None, object] = None, None  # kept beside a reference
        self._was_slow = ""
        self._study = self._document.study  # of the last run
        self._searched: Tick | None = None  # its last, while the rest are being matched
        self._users: list[Callable[[Outcome], object]] = []  # who wait for it

    @property
    def running(self) -> bool:
        return self._job is not None

    @property
    def paused(self) -> bool:
        return self._job is not None and self._job.paused

    @property
    def stale(self) -> bool:
        return self.outcome is not None and self._built != self._input()

    @property
    def error(self) -> str:
        """Why the last run failed, unless something has changed since."""
        return self._error if self._tried == self._input() else ""

    @property
    def automatic(self) -> bool:
        """Whether the model follows edits without being asked to."""
        study = self._document.study
        if len(study.specimens) > SMALL_SET:
            return False
        method = study.settings.method
        return bool(self.reference) or (method not in _SLOW_METHODS and method != self._was_slow)

    @property
    def waiting(self) -> bool:
        """Whether a run is about to begin by itself."""
        return self._soon.isActive()

    def set_awake(self, awake: bool) -> None:
        """Nothing begins by itself while the page is out of sight."""
        self._awake = awake
        self._soon.stop()
        self._catch_up()

    def run(self, live: bool = True) -> None:
        """A run that is not live leaves the last model in view until it has the next."""
        self._cancel()
        self._tried, self._enough = self._input(), Event()
        study, reference, enough = self._document.study, self.reference, self._enough
        self._study = study
        self.live, self.history, self._error = live and not reference, [], ""
        self.activity, self.progress = "Scoring" if reference else "Preparing", 0.0
        self._start(
            lambda job: (
                scoring(study, reference, job.progress)
                if reference
                else searching(study, live, enough, job.progress)
            )
        )

    def when_current(self, use: Callable[[Outcome], object]) -> None:
        """Call `use` with a model of the project as it now is, unless its run fails or stops."""
        if self.outcome and not (self.stale or self.running):
            use(self.outcome)
            return
        self._users.append(use)
        if self._job and self._tried == self._input():
            self._job.exports = True
            self._job.resume()
        else:
            self.run(live=self._awake)

    def pause_or_resume(self) -> None:
        if self._job:
            self._job.resume() if self._job.paused else self._job.pause()
            self.changed.emit()

    def stop(self) -> None:
        """A search keeps its best so far. Once it is over, the model is of those it searched."""
        if not self._job:
            return
        self._disappoint()
        if self.reference:
            self._job.stop()
        elif last := self._searched:
            study, self.activity = self._study, "Stopping"
            self._cancel()
            self._start(lambda _: without_the_rest(study, last))
        else:
            self._enough.set()
            self._job.resume()
        self.changed.emit()

    def mirror_to_reference(self) -> None:
        if self.reference:
            file = ModelFile(self.reference.path, mirror=True)
            self._document.edit("Mirror", edits.set_model_file, file)
            self.run()

    def _refer_to(self, reference: ReferenceModel | None) -> None:
        """Score on this model from now on. None goes back to the project's own."""
        if self.reference is None:
            if reference is None:
                return
            self._own = self.outcome, self._built
        self._cancel()
        self._disappoint()
        self.reference, self._error = reference, ""
        if reference:
            bare = Outcome(self._document.study, ModelState(reference.model.shape))
            self._show(bare, None)
            self.run()
        else:
            self._show(*self._own)
            self._tried, self._own = self._built, (None, None)
            self._catch_up()

    def _input(self) -> object:
        study = self._document.study
        way = (self.reference, study.model_file) if self.reference else study.settings
        return self._document.curves_revision, way

    def _reset(self) -> None:
        self._cancel()
        self._forget()
        self._show(None, None)

    def _follow(self) -> None:
        if self._awake:
            if self.automatic and self._tried != self._input():
                self._soon.start(_SETTLE_MS if self.outcome else 0)
            self.changed.emit()

    def _catch_up(self) -> None:
        if self._awake and self.automatic and self._tried != self._input():
            self.run(live=self.outcome is None)
        self.changed.emit()

    def _start(self, work: Callable[[Job], object]) -> None:
        title = "" if self._awake else "Building the model"
        self._job = job = self._document.jobs.start(
            work, title, on_items=self._tick, on_done=self._done, on_error=self._failed
        )
        job.exports = bool(self._users)
        job.progressed.connect(self._count)
        job.ended.connect(self._ended)
        self.changed.emit()

    def _disappoint(self) -> None:
        if self._users and self._error:
            self._document.complain(f"Nothing was exported: {self._error}.")
        elif self._users:
            self._document.say("Nothing was exported.")
        self._users = []

    def _cancel(self) -> None:
        self._soon.stop()
        if job := self._job:
            job.progressed.disconnect(self._count)
            job.ended.disconnect(self._ended)
            job.cancel()
        self._job, self.live, self._searched = None, False, None

    def _tick(self, ticks: list[Tick]) -> None:
        self.history += [tick.figures for tick in ticks]
        self.activity, self.progress = f"Searching: {ticks[-1].title}", ticks[-1].progress
        self.total, self._searched = ticks[-1].total, ticks[-1] if ticks[-1].searched else None
        if self.live:
            self.ticked.emit(next((tick.state for tick in reversed(ticks) if tick.state), None))
        self.changed.emit()

    def _count(self, done: int, total: int) -> None:
        matching = f"{'Scoring' if self.reference else 'Matching'} {done:,} of {total:,}"
        self.activity, self.progress = matching if done < total else "Finishing", done / total
        self.changed.emit()

    def _done(self, outcome: Outcome) -> None:
        if result := outcome.result:
            self._was_slow = result.settings.method if result.seconds > _QUICK_SECONDS else ""
        self._job, self.live = None, False
        self._show(outcome, self._tried)
        users, self._users = self._users, []
        for use in users:
            use(outcome)

    def _failed(self, message: str) -> None:
        self._error = message

    def _ended(self) -> None:
        if self._job and not self._job.running:
            was_live, self._job, self.live = self.live, None, False
            self._disappoint()
            if was_live:
                self.finished.emit()
            self.changed.emit()

    def _show(self, outcome: Outcome | None, built: object) -> None:
        self.outcome, self._built = outcome, built
        self._document.result = outcome.result if outcome else None
        self.finished.emit()
        self.changed.emit()
