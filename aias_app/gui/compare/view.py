"""What the tabs of the Compare step have in common."""

from collections.abc import Callable, Mapping
from typing import Any

from PySide6.QtCore import QTimer
from PySide6.QtGui import QShowEvent
from PySide6.QtWidgets import QComboBox, QGridLayout, QWidget

from aias_app.gui.compare.lab import Lab
from aias_app.gui.controls.widgets import combo_box
from aias_app.gui.core.document import Document
from aias_app.gui.plots.panel import Drawing, Panel


class View(QWidget):
    """A grid of panels and other parts. It draws only while it is in sight."""

    needs_runs = True

    def __init__(self, document: Document, lab: Lab) -> None:
        super().__init__()
        self.document, self.lab = document, lab
        self.panels: list[Panel] = []
        self.grid = QGridLayout(self)
        self.grid.setContentsMargins(0, 0, 0, 0)
        self.grid.setSpacing(6)
        self._soon = QTimer(self, singleShot=True, interval=15)
        self._soon.timeout.connect(self._redraw)
        lab.changed.connect(self.refresh)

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


def fill(box: QComboBox, entries: Mapping[Any, str], wanted: object = None) -> None:
    """Offer these values under these words, and keep the choice where it is still among them."""
    wanted = box.currentData() if wanted is None else wanted
    box.blockSignals(True)
    if [(box.itemData(k), box.itemText(k)) for k in range(box.count())] != list(entries.items()):
        box.clear()
        for value, text in entries.items():
            box.addItem(text, value)
    box.setCurrentIndex(max(box.findData(wanted), 0))
    box.blockSignals(False)


def chooser(name: str, on_change: Callable[[], object]) -> QComboBox:
    box = combo_box(name)
    box.setSizeAdjustPolicy(QComboBox.SizeAdjustPolicy.AdjustToContents)
    box.setToolTip(name)
    box.setMaximumWidth(220)
    box.currentIndexChanged.connect(lambda _: on_change())
    return box
