"""A chart in a frame, with tabs for its other views, its controls and a way to take it away."""

import re
from collections.abc import Callable, Mapping, Sequence

from PySide6.QtCore import QSize, Qt, Signal
from PySide6.QtWidgets import QFrame, QHBoxLayout, QVBoxLayout, QWidget

from aias_app.gui.controls import theme
from aias_app.gui.controls.dialogs import choose_target
from aias_app.gui.controls.widgets import action, label, tab_bar, tool, tooltip
from aias_app.gui.core.document import Document
from aias_app.gui.core.exporting import export
from aias_app.gui.plots.titles import TitlesDialog
from aias_app.gui.plots.view import ChartView, small_font
from aias_app.report.chart import Chart
from aias_app.report.export import KINDS, save_chart
from aias_app.study.editing.change import Change
from aias_app.study.editing.edits import set_titles

# A chart and the note under it, or else why there is none.
Drawing = tuple[Chart, str] | str


class Panel(QFrame):
    outdated = Signal()

    def __init__(
        self, document: Document, views: Mapping[str, Callable[["Panel"], Drawing]]
    ) -> None:
        super().__init__()
        self.setProperty("role", "card")
        self._document, self._views = document, list(views.values())
        self.printing = False  # paper holds more detail than a small panel
        self.tabs = tab_bar(views)
        self.tabs.setElideMode(Qt.TextElideMode.ElideRight)
        self.tabs.setFocusPolicy(Qt.FocusPolicy.TabFocus)
        self.view, self.note = ChartView(document), label(role="muted", wrap=True)
        self.note.setFont(small_font())
        self.export = action(self, "Export chart…", self._export, tip="Export this chart")
        self.export.setIcon(theme.icon("tray-arrow-down", "muted"))
        self.enlarge = action(self, "Enlarge", self._show_size)
        self.enlarge.setCheckable(True)
        self.view.setContextMenuPolicy(Qt.ContextMenuPolicy.ActionsContextMenu)
        self.rename = action(self, "Change titles…", self._rename, tip="Change this chart's titles")
        self.rename.setIcon(theme.icon("format-title", "muted"))
        self.view.addActions([self.export, self.rename])
        self.heading = label(role="heading")
        self.heading.setMinimumWidth(1)
        self._lay_out()
        self._show_size()
        self._show(Chart("", []), "")
        self.tabs.currentChanged.connect(self.outdated)
        document.changed.connect(self._follow_titles)

    @property
    def large(self) -> bool:
        return self.enlarge.isChecked()

    def add_controls(self, controls: Sequence[QWidget]) -> None:
        """In the row of the tabs, before the buttons."""
        for control in controls:
            self._controls.addWidget(control)

    def draw(self) -> None:
        own, note = self._drawing()
        chart = own.as_named(self._document.study.report.titles)
        self.heading.setText(chart.title)
        self.heading.setVisible(chart.title != own.title)
        self.tabs.setTabToolTip(self.tabs.currentIndex(), tooltip(chart.caption))
        self._show(chart, f"{chart.caption} {note}".strip() if self.large else note)

    def printed(self) -> Chart:
        """The chart that is exported."""
        self.printing = True
        try:
            return self._drawing()[0].as_named(self._document.study.report.titles)
        finally:
            self.printing = False

    def _lay_out(self) -> None:
        head, self._controls, self.body = QHBoxLayout(), QHBoxLayout(), QHBoxLayout()
        head.setSpacing(0)
        self._controls.setSpacing(4)
        head.addWidget(self.tabs)
        head.addStretch()
        head.addLayout(self._controls)
        for offered in (self.export, self.enlarge):
            head.addWidget(made := tool(offered, text=False))
            made.setIconSize(QSize(15, 15))
            made.setFixedSize(22, 22)
        self.body.addWidget(self.view, 1)
        self._column = column = QVBoxLayout(self)
        column.setContentsMargins(10, 4, 4, 5)
        column.setSpacing(0)
        column.addLayout(head)
        column.addWidget(self.heading)
        self.heading.hide()
        column.addLayout(self.body, 1)
        column.addWidget(self.note)

    def _drawing(self) -> tuple[Chart, str]:
        drawing = self._views[self.tabs.currentIndex()](self)
        return (Chart("", []), drawing) if isinstance(drawing, str) else drawing

    def _show(self, chart: Chart, note: str) -> None:
        """The note stands under the chart, or in place of an empty one."""
        empty, places = not chart.layers, Qt.AlignmentFlag
        self.view.show_chart(chart)
        self.view.setVisible(not empty)
        self.note.setText(note)
        self.note.setVisible(bool(note) or empty)
        self.note.setAlignment(places.AlignCenter if empty else places.AlignLeft)
        self._column.setStretchFactor(self.note, 100 * empty)
        self.export.setEnabled(not empty)
        self.rename.setEnabled(not empty)

    def _show_size(self) -> None:
        self.enlarge.setIcon(theme.icon(f"arrow-{'collapse' if self.large else 'expand'}", "muted"))
        self.enlarge.setToolTip("Back to all panels (Esc)" if self.large else "Enlarge")
        self.enlarge.setShortcut("Esc" if self.large else "")

    def _follow_titles(self, change: Change) -> None:
        if "report" in change.values:
            self.outdated.emit()

    def _rename(self) -> None:
        chart, titles = self._drawing()[0], self._document.study.report.titles
        dialog = TitlesDialog(self, chart, titles.get(chart.titles, chart.titles))
        if dialog.exec():
            self._document.edit("Change titles", set_titles, chart.titles, dialog.titles)
        dialog.deleteLater()

    def _export(self) -> None:
        chart = self.printed()
        name = re.sub(r"\W+", "-", chart.title.lower()).strip("-")
        if path := choose_target(self, "Export the chart", f"{name}.svg", KINDS):
            export(self._document, path, lambda _: save_chart(chart, path))
