"""A card of the Model step, which may offer several views under tabs in place of its title."""

from collections.abc import Callable, Mapping

from PySide6.QtCore import Qt, Signal
from PySide6.QtWidgets import QTabBar

from aias_app.gui import theme
from aias_app.gui.document import Document
from aias_app.gui.plots.card import ChartCard
from aias_app.gui.widgets import action, tooltip
from aias_app.report.chart import Chart

# A chart and the note under it, or else why there is none.
Drawing = tuple[Chart, str] | str


class Panel(ChartCard):
    outdated = Signal()

    def __init__(
        self, document: Document, views: Mapping[str, Callable[["Panel"], Drawing]]
    ) -> None:
        super().__init__(document)
        self._views = list(views.values())
        self.printing = False  # paper holds more detail than a small panel
        self.tabs = QTabBar(drawBase=False, expanding=False, usesScrollButtons=False)
        self.tabs.setObjectName("views")
        self.tabs.setElideMode(Qt.TextElideMode.ElideRight)
        self.tabs.setFocusPolicy(Qt.FocusPolicy.TabFocus)
        for name in views:
            self.tabs.addTab(name)
        self.title.hide()
        self.head.insertWidget(0, self.tabs)
        self.enlarge = action(self, "Enlarge", self._show_size)
        self.enlarge.setCheckable(True)
        self.add_action(self.enlarge)
        self._show_size()
        self.tabs.currentChanged.connect(self.outdated)

    @property
    def large(self) -> bool:
        return self.enlarge.isChecked()

    def draw(self) -> None:
        chart, note = self._drawing()
        self.tabs.setTabToolTip(self.tabs.currentIndex(), tooltip(chart.caption))
        self.show_chart(chart, f"{chart.caption} {note}".strip() if self.large else note)

    def printed(self) -> Chart:
        self.printing = True
        try:
            return self._drawing()[0]
        finally:
            self.printing = False

    def _drawing(self) -> tuple[Chart, str]:
        drawing = self._views[self.tabs.currentIndex()](self)
        return (Chart("", []), drawing) if isinstance(drawing, str) else drawing

    def _show_size(self) -> None:
        self.enlarge.setIcon(theme.icon(f"arrow-{'collapse' if self.large else 'expand'}", "muted"))
        self.enlarge.setToolTip("Back to all panels (Esc)" if self.large else "Enlarge")
        self.enlarge.setShortcut("Esc" if self.large else "")
