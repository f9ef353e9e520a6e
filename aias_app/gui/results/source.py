"""Keeps the study's table, and the answer to the question asked of it, in step with the project."""

from collections.abc import Callable, Generator, Mapping
from dataclasses import dataclass, replace
from functools import partial

from PySide6.QtCore import QObject, QTimer, Signal

from aias_app.errors import InputError
from aias_app.gui.core.document import Document
from aias_app.gui.core.jobs import Job
from aias_app.model.result import Result
from aias_app.study.editing.calibrating import with_headers
from aias_app.study.editing.edits import set_reported
from aias_app.study.measuring import Measured, measure_changed, measure_study
from aias_app.study.results.analysis import Analysis, answer
from aias_app.study.results.modelled import Modelled
from aias_app.study.results.table import StudyTable
from aias_app.study.state.report_plan import Question, View
from aias_app.study.state.study import Study

_MEASURED_FROM = ("specimens", "films", "protocol")
_ALSO_TABLED = ("covariates", "settings", "model_file")
_SETTLE_MS = 150
_SHOWN_IN_STAGES = 500  # specimens: fewer are done before anyone could look


@dataclass(frozen=True, eq=False)
class _Parts:
    """What takes long, kept for as long as it holds."""

    measured: Measured | None = None
    modelled: Modelled | None = None
    unmodelled: str = ""
    earlier: tuple[Study, Measured] | None = None  # the last that was measured

    @property
    def past_the_model(self) -> bool:
        return bool(self.modelled or self.unmodelled)

    @property
    def whole(self) -> bool:
        return self.past_the_model and self.measured is not None


class Source(QObject):
    """It begins work only while its page is in sight, or an export waits.

    An edit lets the table in hand finish, for the next one keeps what still holds of it.
    """

    changed = Signal()

    def __init__(self, document: Document, parent: QObject) -> None:
        super().__init__(parent)
        self._document, self._awake, self._asking = document, False, False
        self._tabulating: Job | None = None
        self._analysing: Job | None = None
        self._soon = QTimer(self, singleShot=True, interval=_SETTLE_MS)
        self._soon.timeout.connect(self._tabulate)
        self._forget()
        document.was_reset.connect(self._forget)
        document.changed.connect(self._follow)

    def _forget(self) -> None:
        self.table: StudyTable | None = None
        self.analysis: Analysis | None = None
        self.trouble = ""  # why there is no analysis
        self.view = View()
        self._wanted: Question | None = None  # none takes the first reported, or a covariate
        self._asked: object = None
        self._parts, self._study, self._revision = _Parts(), Study(), -1
        self._shown: Study | None = None  # that the table is of
        self._users: list[Callable[[StudyTable], object]] = []

    @property
    def current(self) -> bool:
        """Whether the table is whole, and of the project as it now is."""
        return self._parts.whole and self._study is self._shown and not self._outdated

    @property
    def reported(self) -> Mapping[Question, View]:
        return self._document.study.report.views

    @property
    def _outdated(self) -> bool:
        return _differ(self._study, self._document.study, *_MEASURED_FROM, *_ALSO_TABLED)

    @property
    def busy(self) -> bool:
        jobs = self._tabulating, self._analysing
        return self._soon.isActive() or any(job and job.running for job in jobs)

    @property
    def question(self) -> Question:
        """As far as the table can answer it."""
        offered = self.table.variables if self.table else []
        wanted = self._wanted or next(iter(self.reported), None)
        if wanted and wanted in self.reported:  # even if it fails, so that it can be taken out
            return wanted
        if wanted is None or wanted.by not in ("", *offered):
            return Question(self.table.first_variable if self.table else "")
        held = (name for name in wanted.adjust if name in offered and name != wanted.by)
        return replace(wanted, adjust=tuple(held))

    def ask(self, question: Question) -> None:
        self._wanted = question
        self.view = replace(self.view, pair=View.pair, figure="")
        self._analyse()

    @property
    def views(self) -> dict[Question, View]:
        """For the report: those that were added to it, or else the one that was last in view."""
        return dict(self.reported) or ({self.question: self.view} if self.analysis else {})

    def set_view(self, **values: object) -> None:
        self.view = replace(self.view, **values)  # type: ignore[arg-type]
        if self.question in self.reported:
            self._document.edit(
                "Change a view", set_reported, self.question, self.view, merge="view"
            )
        self.changed.emit()

    def set_reported(self, reported: bool) -> None:
        self._wanted = self.question
        label, view = ("Add to", self.view) if reported else ("Take out of", None)
        self._document.edit(f"{label} the report", set_reported, self.question, view)

    def set_awake(self, awake: bool) -> None:
        self._awake = awake
        if awake:
            self._tabulate()

    def set_asking(self, asking: bool) -> None:
        """Nothing is tested while no tab shows the answer."""
        self._asking = asking
        self._analyse()

    def when_current(self, use: Callable[[StudyTable], object]) -> None:
        self._users.append(use)
        self._tabulate()

    def _follow(self) -> None:
        if self._outdated and (self._awake or self._users):
            self._soon.start()
        self._analyse()

    def _tabulate(self) -> None:
        self._soon.stop()
        if self.current:
            users, self._users = self._users, []
            for use in users:
                assert self.table
                use(self.table)
            return self._analyse()
        if not self._tabulating:
            document, self._parts = self._document, self._still_holding()
            self._study, self._revision, self._shown = (
                document.study,
                document.curves_revision,
                None,
            )
            work = partial(_tables, document.study, self._parts, document.result)
            self._tabulating = document.jobs.start(
                work, "Making the table", on_items=self._show, on_end=self._ended
            )
        self._tabulating.exports = bool(self._users)

    def _still_holding(self) -> _Parts:
        old, new, parts = self._study, self._document.study, self._parts
        same_way = (old.settings, old.model_file) == (new.settings, new.model_file)
        if not same_way or self._revision != self._document.curves_revision:
            parts = replace(parts, modelled=None, unmodelled="")
        if _differ(old, new, *_MEASURED_FROM):
            parts = replace(parts, measured=None)
        return parts

    def _show(self, stages: list[tuple[_Parts, StudyTable]]) -> None:
        (self._parts, self.table), self._shown = stages[-1], self._study
        self._analyse()

    def _ended(self) -> None:
        self._tabulating = None
        stopped = not (self._outdated or self.current)
        if stopped:
            self._users = []
        elif self._awake or self._users:
            self._tabulate()
        self.changed.emit()

    def _analyse(self) -> None:
        """Shape need not wait for the measurements, which take far longer."""
        table, question = self.table, self.question
        self.view = self.reported.get(question, self.view)
        wanted = self._awake and self._asking and self._parts.past_the_model
        if table and wanted and self._asked != (table, question):
            if self._analysing:
                self._analysing.cancel()
            self.analysis, self.trouble, self._asked = None, "", (table, question)
            if question.by:
                self._analysing = self._document.jobs.start(
                    lambda job: answer(table, question, job.progress),
                    f"Testing {question.by}",
                    on_done=partial(self._answer, trouble=""),
                    on_error=partial(self._answer, None),
                )
        self.changed.emit()

    def _answer(self, analysis: Analysis | None, trouble: str) -> None:
        self.analysis = analysis
        self.trouble = f"Not tested: {trouble}." * bool(trouble)
        self.changed.emit()


def _differ(one: Study, other: Study, *fields: str) -> bool:
    return any(getattr(one, name) is not getattr(other, name) for name in fields)


def _tables(
    study: Study, parts: _Parts, built: Result | None, job: Job
) -> Generator[tuple[_Parts, StudyTable], None, None]:
    """Ever fuller ones, so that a large study shows its rows at once."""

    study = with_headers(study, study.specimens.values())

    def stage() -> tuple[_Parts, StudyTable]:
        table = StudyTable.of(study, parts.measured, parts.modelled, parts.unmodelled)
        _ = table.variables  # worked out here, and not on the window's thread
        return parts, table

    if not parts.whole and len(study.specimens) > _SHOWN_IN_STAGES:
        yield stage()
    if not parts.past_the_model:
        try:
            parts = replace(parts, modelled=Modelled.of_study(study, job.progress, built))
        except InputError as error:
            parts = replace(parts, unmodelled=str(error))
        if not parts.whole and len(study.specimens) > _SHOWN_IN_STAGES:
            yield stage()
    if not (measured := parts.measured):
        if parts.earlier:
            measured = measure_changed(study, *parts.earlier, job.progress)
        else:
            measured = measure_study(study, job.progress)
    parts = replace(parts, measured=measured, earlier=(study, measured))
    yield stage()
