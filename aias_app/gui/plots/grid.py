"""A grid of panels and other parts, any of which can be enlarged."""

from collections.abc import Callable, Mapping

from PySide6.QtCore import QTimer
from PySide6.QtGui import QShowEvent
from PySide6.QtWidgets import QGridLayout, QWidget

from aias_app.gui.core.document import Document
from aias_app.gui.plots.panel import Drawing, Panel


class PanelGrid(QWidget):
    """It draws only while it is in sight."""

    def __init__(self, document: Document) -> None:
        super().__init__()
        self.document = document
        self.panels: list[Panel] = []
        self.grid = QGridLayout(self)
        self.grid.setContentsMargins(0, 0, 0, 0)
        self.grid.setSpacing(6)
        self._soon = QTimer(self, singleShot=True, interval=15)
        self._soon.timeout.connect(self._redraw)

    def add_panel(self, views: Mapping[str, Callable[[Panel], Drawing]], *cell: int) -> Panel:
        panel = Panel(self.document, views)
        panel.outdated.connect(self.refresh)
        panel.view.resized.connect(self.refresh)
        panel.enlarge.toggled.connect(self._enlarge)
        self.grid.addWidget(panel, *cell)
        self.panels.append(panel)
        return panel

    def refresh(self) -> None:
        if self.isVisible() and not self._soon.isActive():
            self._soon.start()

    def showEvent(self, event: QShowEvent) -> None:
        self._redraw()

    def prepare(self) -> None:
        """Bring all but the panels up to date."""

    def _redraw(self) -> None:
        self.prepare()
        for panel in self.panels:
            if panel.isVisibleTo(self):
                panel.draw()

    def _enlarge(self) -> None:
        large = next((panel for panel in self.panels if panel.large), None)
        for part in self.findChildren(QWidget):
            if part.parent() is self:
                part.setVisible(large in (None, part))
        self.refresh()
