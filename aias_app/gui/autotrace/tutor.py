"""The trained search of the open project: learnt when first needed, and again when outdated."""

from collections.abc import Callable
from pathlib import Path
from typing import TYPE_CHECKING

from PySide6.QtCore import QObject, Signal

from aias_app.gui.core.document import Document
from aias_app.gui.core.jobs import Job
from aias_app.study.editing.automatic import FEWEST_TRACED, teachers

if TYPE_CHECKING:
    from aias_app.imaging.asm.searcher import Searcher

_WORTH_LEARNING = 0.1  # new outlines, as a share of those already learnt


class Tutor(QObject):
    changed = Signal()

    def __init__(self, document: Document, parent: QObject) -> None:
        super().__init__(parent)
        self._document = document
        self.searcher: Searcher | None = None
        self.file: Path | None = None  # a saved model that is used in place of the project's own
        self.failed = False  # the last job gave no searcher, or has not yet
        self._learnt: set[tuple] = set()
        self._job: Job | None = None
        self._waiting: list[Callable[[Searcher], object]] = []
        document.was_reset.connect(self._forget)
        document.tracing_model_changed.connect(self._follow)
        self._follow()

    @property
    def able(self) -> bool:
        return bool(self.file) or len(teachers(self._document.study)) >= FEWEST_TRACED

    @property
    def busy(self) -> bool:
        return self._job is not None

    def when_ready(self, use: Callable[["Searcher"], object]) -> None:
        """Call `use` with an up-to-date searcher, unless training fails or is stopped."""
        lessons = self._lessons()
        current = self._learnt <= lessons and (
            len(lessons) <= (1 + _WORTH_LEARNING) * len(self._learnt)
        )
        if self.searcher and (self.file or current):
            use(self.searcher)
            return
        self._waiting.append(use)
        if not self._job:
            study = self._document.study

            def work(job: Job) -> "Searcher":
                from aias_app.study.tracing import learn_from

                return learn_from(study, job.progress)

            self._start(work, "Learning from your outlines", lessons, None)

    def _follow(self) -> None:
        if path := self._document.tracing_model:
            self._open(path)
        elif self.file:
            self._forget()

    def _open(self, path: Path) -> None:
        def work(job: Job) -> "Searcher":
            from aias_app.study.tracing import load_searcher

            return load_searcher(path)

        self._start(work, "Opening the model", set(), path)

    def _forget(self) -> None:
        self._cancel()
        self.searcher, self.file, self.failed, self._learnt = None, None, False, set()
        self.changed.emit()

    def _lessons(self) -> set[tuple]:
        """All that training reads of each outline."""
        study = self._document.study
        return {
            (outline.handles.tobytes(), outline.trim, each.side, outline.closed, film.path)
            for each in teachers(study)
            if (film := study.film_of(each))
            for outline in each.outlines.values()
        }

    def _start(
        self, work: Callable[[Job], "Searcher"], title: str, lessons: set[tuple], file: Path | None
    ) -> None:
        def done(searcher: "Searcher") -> None:
            self.searcher, self.file, self._learnt, self.failed = searcher, file, lessons, False

        def ended() -> None:
            if self._job is job:
                self._job, waiting, self._waiting = None, self._waiting, []
                if self.searcher and not self.failed:
                    for use in waiting:
                        use(self.searcher)
                self.changed.emit()

        if self._job:
            self._cancel()
        self.failed = True
        job = self._job = self._document.jobs.start(work, title, on_done=done, on_end=ended)
        self.changed.emit()

    def _cancel(self) -> None:
        job, self._job, self._waiting = self._job, None, []
        if job:
            job.cancel()
