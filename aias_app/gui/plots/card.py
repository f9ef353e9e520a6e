"""A chart in a frame, with its title, its controls and a way to take it away."""

import re
from collections.abc import Sequence

from PySide6.QtCore import QSize, Qt
from PySide6.QtGui import QAction
from PySide6.QtWidgets import QFrame, QHBoxLayout, QToolButton, QVBoxLayout, QWidget

from aias_app.gui import theme
from aias_app.gui.dialogs import choose_target
from aias_app.gui.document import Document
from aias_app.gui.exporting import export
from aias_app.gui.plots.view import ChartView, small_font
from aias_app.gui.widgets import action, label, tooltip
from aias_app.report.chart import Chart
from aias_app.report.export import KINDS, save_chart


class ChartCard(QFrame):
    def __init__(self, document: Document) -> None:
        super().__init__()
        self.setProperty("role", "card")
        self._document = document
        self.view = ChartView(document)
        self.title, self.note = label(role="heading"), label(role="muted", wrap=True)
        self.title.setMinimumWidth(1)
        self.note.setFont(small_font())
        self.export = action(self, "Export chart…", self._export, tip="Export this chart")
        self.export.setIcon(theme.icon("tray-arrow-down", "muted"))
        self.view.setContextMenuPolicy(Qt.ContextMenuPolicy.ActionsContextMenu)
        self.view.addAction(self.export)

        self.head, self.body = QHBoxLayout(), QHBoxLayout()
        self.head.setSpacing(0)
        self.head.addWidget(self.title)
        self.head.addStretch()
        self._controls = QHBoxLayout()
        self.head.addLayout(self._controls)
        self.add_action(self.export)
        self.body.addWidget(self.view, 1)
        self._column = column = QVBoxLayout(self)
        column.setContentsMargins(10, 4, 4, 5)
        column.setSpacing(0)
        column.addLayout(self.head)
        column.addLayout(self.body, 1)
        column.addWidget(self.note)
        self.show_chart(Chart("", []))

    def show_chart(self, chart: Chart, note: str = "") -> None:
        """The note stands under the chart, or in place of an empty one."""
        self.view.show_chart(chart)
        self.view.setVisible(bool(chart.layers))
        self.title.setText(chart.title)
        self.title.setToolTip(tooltip(chart.caption))
        self.note.setText(note)
        empty = not chart.layers
        self.note.setVisible(bool(note) or empty)
        self.note.setAlignment(
            Qt.AlignmentFlag.AlignCenter if empty else Qt.AlignmentFlag.AlignLeft
        )
        self._column.setStretchFactor(self.note, 100 * empty)
        self.export.setEnabled(not empty)

    def add_controls(self, controls: Sequence[QWidget]) -> None:
        """In the title's row, before the buttons."""
        for control in controls:
            self._controls.addWidget(control)

    def add_action(self, offered: QAction) -> None:
        """A small button at the end of the title's row."""
        made = QToolButton()
        made.setDefaultAction(offered)
        made.setIconSize(QSize(15, 15))
        made.setFixedSize(22, 22)
        self.head.addWidget(made)

    def printed(self) -> Chart:
        """The chart that is exported."""
        return self.view.chart

    def _export(self) -> None:
        chart = self.printed()
        name = re.sub(r"\W+", "-", chart.title.lower()).strip("-")
        if path := choose_target(self, "Export the chart", f"{name}.svg", KINDS):
            export(self._document, path, lambda _: save_chart(chart, path))
