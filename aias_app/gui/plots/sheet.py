"""Sentences and tables, as rich text that can be selected and copied."""

from collections.abc import Sequence
from dataclasses import asdict

from PySide6.QtCore import QSize, Qt
from PySide6.QtWidgets import QSizePolicy, QTextBrowser

from aias_app.formats.tabular.tables import write_table
from aias_app.gui.controls import theme
from aias_app.gui.controls.dialogs import CSV_OR_EXCEL, choose_target
from aias_app.gui.controls.widgets import action
from aias_app.gui.core.document import Document
from aias_app.gui.core.exporting import export
from aias_app.report.tables import Table, templates


class Sheet(QTextBrowser):
    """As high as its text, where there is room."""

    def __init__(self, document: Document) -> None:
        super().__init__()
        self.setProperty("role", "card")
        self.setSizePolicy(QSizePolicy.Policy.Expanding, QSizePolicy.Policy.Maximum)
        self.document().setDocumentMargin(8)
        self.document().documentLayout().documentSizeChanged.connect(self.updateGeometry)
        self.table: Table | None = None
        self._document, self._lead, self._notes = document, "", list[str]()
        self.setContextMenuPolicy(Qt.ContextMenuPolicy.ActionsContextMenu)
        self.addAction(action(self, "Copy table", self._copy_all))
        self.addAction(action(self, "Export table…", self._export))
        theme.on_change(self._render)

    def show_table(self, table: Table | None, lead: str = "", notes: Sequence[str] = ()) -> None:
        if (table, lead, list(notes)) != (self.table, self._lead, self._notes):
            self.table, self._lead, self._notes = table, lead, list(notes)
            self._render()

    def sizeHint(self) -> QSize:
        margins = self.contentsMargins()
        return QSize(
            400, int(self.document().size().height()) + margins.top() + margins.bottom() + 1
        )

    def minimumSizeHint(self) -> QSize:
        return QSize(200, 40)

    def _render(self) -> None:
        page = templates().get_template("sheet.html")
        parts = {"table": self.table, "lead": self._lead, "notes": self._notes}
        place = self.verticalScrollBar().value()
        self.setHtml(page.render(parts, ink=theme.series, colours=asdict(theme.colours())))
        self.verticalScrollBar().setValue(place)

    def _copy_all(self) -> None:
        self.selectAll()
        self.copy()

    def _export(self) -> None:
        table = self.table
        if table and (path := choose_target(self, "Export the table", "table.csv", CSV_OR_EXCEL)):
            export(self._document, path, lambda _: write_table(path, *table.plain()))
