"""The trained search of the open project: learnt when first needed, and again when outdated."""

from collections.abc import Callable, Generator
from pathlib import Path
from typing import TYPE_CHECKING

from PySide6.QtCore import QObject, Signal

from aias_app.gui.core.document import Document
from aias_app.gui.core.jobs import Job
from aias_app.study.editing.automatic import examples, has_starter, untraced

if TYPE_CHECKING:
    from aias_app.imaging.autotrace.searcher import Searcher
    from aias_app.imaging.autotrace.training import Learner

_NOTICE = "pretrained weights"


class Trainer(QObject):
    changed = Signal()
    _announced = Signal(str)  # from the job's thread

    def __init__(self, document: Document, parent: QObject) -> None:
        super().__init__(parent)
        self._document = document
        self.searcher: Searcher | None = None
        self.file: Path | None = None  # a saved model that is used in place of the project's own
        self.failed = False  # the last job gave no searcher, or has not yet
        self._learner: Learner | None = None  # idle, with what it has seen of this project's films
        self._learnt: list[object] = []
        self._job: Job | None = None
        self._waiting: list[Callable[[Searcher], object]] = []
        self._announced.connect(self._announce)
        document.was_reset.connect(self._forget)
        document.tracing_model_changed.connect(self._follow)
        self._follow()

    @property
    def able(self) -> bool:
        study = self._document.study
        return bool(self.file or has_starter(study.protocol) or examples(study))

    @property
    def busy(self) -> bool:
        return self._job is not None

    def when_ready(self, use: Callable[["Searcher"], object]) -> None:
        """Call `use` with an up-to-date searcher, unless training fails or is stopped."""
        if self.searcher and (self.file or self._learnt == self._material()):
            use(self.searcher)
        else:
            self._waiting.append(use)
            self._learn()

    def catch_up(self) -> None:
        """Learn what was accepted since, in the background, while any film is left to trace."""
        is_learning = self.searcher and self.searcher.context and not self._waiting
        if is_learning and untraced(self._document.study):
            self.when_ready(lambda _: None)

    def _learn(self) -> None:
        if self._job:
            return
        study, learner, announce = self._document.study, self._learner, self._announced.emit

        def begin(job: Job) -> "Searcher":
            from aias_app.study.tracing.learning import begin_on

            return begin_on(study.protocol, announce, job.progress)

        def work(job: Job) -> Generator["Learner", None, "Searcher"]:
            from aias_app.study.tracing.learning import learn_from, new_learner

            yield (own := learner or new_learner(announce))
            return learn_from(own, study, progress=job.progress)

        if has_starter(study.protocol) and not examples(study):
            self._start(begin, "Learning from synthetic hips", self._material(), None)
        else:
            self._learner = None
            self._start(work, "Learning from your outlines", self._material(), None)

    def _follow(self) -> None:
        if path := self._document.tracing_model:
            self._open(path)
        elif self.file:
            self._forget()

    def _open(self, path: Path) -> None:
        def work(job: Job) -> "Searcher":
            from aias_app.study.tracing.learning import load_searcher, networks_for

            networks_for(searcher := load_searcher(path), announce)
            return searcher

        announce = self._announced.emit
        self._forget()
        self._start(work, "Opening the model", [], path)

    def _forget(self) -> None:
        job, self._job, self._waiting = self._job, None, []
        if job:
            job.cancel()
        self.searcher, self.file, self.failed, self._learner = None, None, False, None
        self.changed.emit()

    def _material(self) -> list[object]:
        """All that training reads."""
        study = self._document.study
        traced = (
            (each.reading.outlines, each.reading.points, each.side, film.path)
            for each in examples(study)
            if (film := study.film_of(each))
        )
        return [study.protocol.parts, study.protocol.paired, *traced]

    def _start(
        self, work: Callable[[Job], object], title: str, material: list[object], file: Path | None
    ) -> None:
        def keep(learners: list["Learner"]) -> None:
            self._learner = learners[0]

        def done(searcher: "Searcher") -> None:
            self.searcher, self.file, self._learnt, self.failed = searcher, file, material, False

        def ended() -> None:
            if self._job is job:
                self._job, waiting, self._waiting = None, self._waiting, []
                for use in () if self.failed else waiting:
                    self.when_ready(use)
                self.changed.emit()

        self.failed = True
        handlers = {"on_items": keep, "on_done": done, "on_end": ended}
        job = self._job = self._document.jobs.start(work, title, **handlers)
        self.changed.emit()

    def _announce(self, text: str) -> None:
        self._document.notify(text, key=_NOTICE)
