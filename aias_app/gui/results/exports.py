"""Taking the study's table and its report away."""

from collections.abc import Callable
from functools import partial
from pathlib import Path

from PySide6.QtCore import QObject
from PySide6.QtWidgets import QWidget

from aias_app.gui.controls.dialogs import ask, choose_target
from aias_app.gui.controls.widgets import action
from aias_app.gui.core.document import Document
from aias_app.gui.core.exporting import export, offer_to_open
from aias_app.gui.core.jobs import Job
from aias_app.gui.results.source import Source
from aias_app.report.study_report import write_study_report
from aias_app.study.results.analysis import answers
from aias_app.study.results.exports import write_study_table
from aias_app.study.results.table import StudyTable

_EXCEL_OR_CSV = "Excel (*.xlsx);;CSV (*.csv)"
SUMMARIES, EACH_SPECIMEN = "Summaries only", "Each specimen"


class Exports(QObject):
    def __init__(self, document: Document, source: Source, page: QWidget) -> None:
        super().__init__(page)
        self._document, self._source, self._page = document, source, page
        self.long = action(self, "Study table, a ro&w a specimen…", partial(self._table, False))
        self.wide = action(self, "Study table, a row a s&ubject…", partial(self._table, True))
        tip = "One HTML file: counts, measurements, modes, agreement, analyses and methods"
        self.report = action(self, "Study re&port…", self._report, (), "file-chart-outline", tip)
        self.report.setIconText("Report…")
        self.entries = [self.long, self.wide, self.report]
        document.changed.connect(self._offer)
        self._offer()

    def _offer(self) -> None:
        for each in self.entries:
            each.setEnabled(not self._document.study.empty)

    def _table(self, wide: bool) -> None:
        name = "subjects.xlsx" if wide else "table.xlsx"
        self._export(
            name, _EXCEL_OR_CSV, lambda path, table, _: write_study_table(path, table, wide)
        )

    def _report(self) -> None:
        source, titles, answer = self._source, self._document.study.report.titles, SUMMARIES
        views = source.views
        known = source.table.columns if source.table else {}
        if any(each.by in known and known[each.by].kind == "covariate" for each in views):
            question = "Should the charts show each specimen’s group or value?"
            detail = (
                "With summaries only, the report holds no person’s covariate and can be passed on."
            )
            answer = ask(self._page, question, detail, [SUMMARIES, EACH_SPECIMEN]) or ""

        def write(path: Path, table: StudyTable, job: Job) -> None:
            analyses = answers(table, views, job.progress)
            write_study_report(path, table, analyses, answer == EACH_SPECIMEN, titles, job.progress)

        if answer:
            self._export("report.html", "Web page (*.html)", write)

    def _export(
        self, name: str, kinds: str, write: Callable[[Path, StudyTable, Job], None]
    ) -> None:
        if path := choose_target(self._page, "Export the results", name, kinds):
            tell = partial(offer_to_open, self._document, path)
            self._source.when_current(
                lambda table: export(
                    self._document, path, partial(write, path, table), lambda _: tell()
                )
            )
