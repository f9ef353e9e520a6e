"""Taking a comparison away."""

from collections.abc import Callable
from functools import partial
from pathlib import Path

from PySide6.QtCore import QObject
from PySide6.QtWidgets import QWidget

from aias_app.gui.compare.lab import Lab
from aias_app.gui.controls.dialogs import CSV_OR_EXCEL, choose_target
from aias_app.gui.controls.widgets import action
from aias_app.gui.core.document import Document
from aias_app.gui.core.exporting import export, offer_to_open
from aias_app.gui.core.jobs import Job
from aias_app.report.comparison_report import write_comparison, write_report
from aias_app.study.comparison.ranking import Comparison


class Exports(QObject):
    def __init__(self, document: Document, lab: Lab, page: QWidget) -> None:
        super().__init__(page)
        self._document, self._lab, self._page = document, lab, page
        tip = "One HTML file with the figures, the tables and a methods paragraph"
        self.report = action(
            self, "Comparison &report…", self._report, (), "file-chart-outline", tip
        )
        self.report.setIconText("Report…")
        tip = "The figures of each run, with their intervals"
        self.table = action(self, "Comparison &table…", self._table, (), "table-arrow-right", tip)
        self.table.setIconText("Table…")
        self.claims = action(self, "The paper’s &claims in the report", lambda: None)
        self.claims.setCheckable(True)
        lab.changed.connect(self._offer)
        document.changed.connect(self._offer)
        self._offer()

    def _offer(self) -> None:
        for each in (self.report, self.table):
            each.setEnabled(self._lab.ready and self._lab.comparison is not None)

    def _report(self) -> None:
        claims, titles = self.claims.isChecked(), self._document.study.report.titles

        def write(path: Path, comparison: Comparison, job: Job) -> None:
            write_report(path, comparison, (), job.progress, claims=claims, titles=titles)

        self._export("report.html", "Web page (*.html)", write)

    def _table(self) -> None:
        self._export("comparison.csv", CSV_OR_EXCEL, lambda path, c, job: write_comparison(path, c))

    def _export(
        self, name: str, kinds: str, write: Callable[[Path, Comparison, Job], None]
    ) -> None:
        comparison = self._lab.comparison
        if comparison and (path := choose_target(self._page, "Export the comparison", name, kinds)):
            work = partial(write, path, comparison)
            export(self._document, path, work, lambda _: offer_to_open(self._document, path))
