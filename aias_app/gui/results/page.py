"""The Results page: tabs, the question that they answer, and the exports."""

from PySide6.QtWidgets import QHBoxLayout, QStackedWidget, QVBoxLayout

from aias_app.gui.controls.widgets import action, menu_tool, tab_bar, tool
from aias_app.gui.core.document import Document
from aias_app.gui.core.page import Page
from aias_app.gui.readers.sampling import Sampling
from aias_app.gui.results.classification_tab import ClassificationTab
from aias_app.gui.results.covariates import CovariateActions
from aias_app.gui.results.effects_tab import EffectsTab
from aias_app.gui.results.exports import Exports
from aias_app.gui.results.question_bar import QuestionBar
from aias_app.gui.results.readers_tab import ReadersTab
from aias_app.gui.results.shape_tab import ShapeTab
from aias_app.gui.results.source import Source
from aias_app.gui.results.tab import Tab
from aias_app.gui.results.table_tab import TableTab

_TABS: dict[str, type[Tab]] = {
    "Table": TableTab,
    "Shape": ShapeTab,
    "Effects": EffectsTab,
    "Classification": ClassificationTab,
    "Readers": ReadersTab,
}


class ResultsPage(Page):
    def __init__(self, document: Document) -> None:
        super().__init__(document)
        self.source = Source(document, self)
        self.covariates = CovariateActions(document, self)
        self.exports = Exports(document, self.source, self)
        self.sampling = Sampling(document, self)
        self.question = QuestionBar(self.source)
        self._tabs: dict[str, Tab] = {}
        self.menus["Import"] = [self.covariates.attach, self.sampling.merge]
        self.menus["Export"] = [*self.exports.entries, self.sampling.draw]
        self.menus["Edit"] = [self.covariates.remove.menuAction()]
        self._lay_out()
        self.tabs.currentChanged.connect(self._turn)
        self._turn(0)

    def tab(self, name: str) -> Tab:
        """Each is built when it is first needed."""
        if name not in self._tabs:
            self._tabs[name] = _TABS[name](self.document, self.source)
            self._stack.addWidget(self._tabs[name])
        return self._tabs[name]

    def turn_to(self, name: str) -> Tab:
        self.tabs.setCurrentIndex(list(_TABS).index(name))
        return self.tab(name)

    def set_awake(self, awake: bool) -> None:
        self.source.set_awake(awake)

    def _lay_out(self) -> None:
        self.tabs = tab_bar(_TABS)
        export = action(self, "Export table", lambda: None, icon="table-arrow-right")
        table = menu_tool(export, [self.exports.long, self.exports.wide])
        bar = QHBoxLayout()
        bar.addWidget(self.tabs)
        bar.addStretch()
        for part in (tool(self.covariates.attach), table, tool(self.exports.report)):
            bar.addWidget(part)
        self._stack = QStackedWidget()
        column = QVBoxLayout(self)
        column.setContentsMargins(8, 7, 8, 6)
        column.setSpacing(6)
        column.addLayout(bar)
        column.addWidget(self.question)
        column.addWidget(self._stack, 1)

    def _turn(self, index: int) -> None:
        tab = self.tab(list(_TABS)[index])
        self.question.setVisible(tab.asks)
        self.source.set_asking(tab.asks)
        self._stack.setCurrentWidget(tab)
