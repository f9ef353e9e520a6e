"""The Readers tab: who agrees with whom, on what, and where they differ."""

from functools import partial

from PySide6.QtCore import Qt
from PySide6.QtWidgets import QHBoxLayout, QStackedWidget, QVBoxLayout, QWidget

from aias_app.gui.controls.choosers import chooser, fill
from aias_app.gui.controls.dialogs import CSV_OR_EXCEL, choose_target
from aias_app.gui.controls.widgets import action, message, tab_bar, tool
from aias_app.gui.core.document import Document
from aias_app.gui.core.exporting import export
from aias_app.gui.core.jobs import Job
from aias_app.gui.plots.grid import PanelGrid
from aias_app.gui.plots.panel import Drawing, Panel
from aias_app.gui.plots.sheet import Sheet
from aias_app.gui.readers.sampling import Sampling
from aias_app.gui.readers.side_by_side import SideBySide
from aias_app.report import agreement as shown
from aias_app.report.agreement_files import write_figures
from aias_app.report.tables import figure
from aias_app.study.readers.agreement import Agreement
from aias_app.study.readers.pairings import Pairing, of_pairing, pairings
from aias_app.study.results.table import StudyTable

_MOST_PARTS = 6
_NONE_YET = (
    "Agreement needs three or more specimens that were read twice: by two people, by one person "
    "twice, or by the search and then by a person."
)


class AgreementGrid(PanelGrid):
    """The table of one agreement, a Bland-Altman plot, and the map along the outline."""

    def __init__(self, document: Document) -> None:
        super().__init__(document)
        self.agreement: Agreement | None = None
        self.sheet = Sheet(document)
        self.measure = chooser("Measure", self.refresh)
        self.grid.addWidget(self.sheet, 0, 0, 2, 1, Qt.AlignmentFlag.AlignTop)
        self.plot = self.add_panel({"Bland-Altman": self._bland_altman}, 0, 1)
        self.plot.add_controls([self.measure])
        self.map = self.add_panel({"Along the outline": self._map}, 1, 1)
        for column, share in enumerate((6, 5)):
            self.grid.setColumnStretch(column, share)

    def prepare(self) -> None:
        if found := self.agreement:
            fill(self.measure, {each.name: each.title for each in found.measures})
            self.sheet.show_table(shown.measures_table(found), shown.summary(found), found.notes)

    def _bland_altman(self, panel: Panel) -> Drawing:
        if not (found := self.agreement):
            return ""
        return shown.bland_altman(found, found.measures[self.measure.currentIndex()]), ""

    def _map(self, panel: Panel) -> Drawing:
        if not (found := self.agreement):
            return ""
        if not found.gaps:
            return "There is no shape model, so only the measurements are compared."
        means = [f"{each.part} {figure(each.mean.value)}" for each in found.distances]
        note = f"Means: {', '.join(means)}." if 1 < len(means) <= _MOST_PARTS or panel.large else ""
        return shown.along_outline(found), note


class Readers(QWidget):
    """`show_table` gives it the study and its model, whenever it is in sight and they are known."""

    def __init__(self, document: Document) -> None:
        super().__init__()
        self._document, self.sampling = document, Sampling(document, self)
        self._table: StudyTable | None = None
        self._job: Job | None = None
        self._pairings: list[Pairing] = []
        self._asked: tuple[Pairing, StudyTable] | None = None
        self.pair = chooser("Readers", self._update)
        self.pair.setMaximumWidth(340)
        self.views = tab_bar(["Agreement", "Disagreements"])
        self.figures, self.side_by_side = AgreementGrid(document), SideBySide(document)
        self.message = message()
        self.export = action(
            self,
            "Export…",
            self._export,
            (),
            "table-arrow-right",
            "Every figure of these two readers, with its interval",
        )
        self._lay_out()
        self.views.currentChanged.connect(self._update)

    @property
    def busy(self) -> bool:
        return bool(self._job and self._job.running)

    def show_table(self, table: StudyTable | None) -> None:
        """None while the model is being made."""
        self._table, self._pairings = table, pairings(self._document.study)
        titles = {p.title: f"{p.title} ({len(p.readings):,})" for p in self._pairings}
        # A pair that a merge has just made is the one that is wanted.
        fill(self.pair, titles, next((t for t in titles if self.pair.findData(t) < 0), None))
        self._update()

    def _lay_out(self) -> None:
        bar, self._stack = QHBoxLayout(), QStackedWidget()
        for part in (self.pair, self.views):
            bar.addWidget(part)
        bar.addStretch()
        for offered in (self.sampling.draw, self.sampling.merge, self.export):
            bar.addWidget(tool(offered))
        for page in (self.figures, self.side_by_side, self.message):
            self._stack.addWidget(page)
        column = QVBoxLayout(self)
        column.setContentsMargins(0, 0, 0, 0)
        column.addLayout(bar)
        column.addWidget(self._stack, 1)

    def _update(self) -> None:
        for part in (self.pair, self.views):
            part.setVisible(bool(self._pairings))
        if not self._pairings:
            return self._say(_NONE_YET)
        pairing, table, asked = self._pairings[self.pair.currentIndex()], self._table, self._asked
        # Choosing a reading changes the model a little, and the list must hold still meanwhile.
        if (
            asked
            and asked[0] == pairing
            and (table in (None, asked[1]) or self.views.currentIndex())
        ):
            return self._turn()
        if table is None:
            return self._say("Making the model…")
        self._say("Comparing the readings…")
        self._asked, modelled = (pairing, table), table.modelled
        self._job = self._document.jobs.start(
            lambda job: of_pairing(
                table.study, pairing, modelled.frozen if modelled else None, job.progress
            ),
            "Comparing the readings",
            on_done=partial(self._show, pairing),
            on_error=self.message.setText,
        )

    def _say(self, text: str) -> None:
        if self._job:
            self._job.cancel()
        self._asked = self.figures.agreement = None
        self.message.setText(text)
        self._turn()

    def _show(self, pairing: Pairing, agreement: Agreement) -> None:
        self.figures.agreement = agreement
        self._turn()
        self.side_by_side.show_pair(pairing, agreement)
        self.figures.refresh()

    def _turn(self) -> None:
        is_known = self.figures.agreement is not None
        self._stack.setCurrentIndex(self.views.currentIndex() if is_known else 2)
        self.export.setEnabled(is_known)

    def _export(self) -> None:
        found = self.figures.agreement
        if found and (
            path := choose_target(self, "Export the agreement", "agreement.csv", CSV_OR_EXCEL)
        ):
            export(self._document, path, lambda _: write_figures(path, [found]))
