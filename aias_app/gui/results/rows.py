"""The study's table as Qt sees it. Only the cells in sight are ever made into text."""

from typing import Any

import numpy as np
from PySide6.QtCore import QAbstractTableModel, Qt
from PySide6.QtGui import QColor

from aias_app.gui.controls import theme
from aias_app.gui.controls.widgets import Index, tooltip
from aias_app.study.results.columns import OWN_UNIT, Column
from aias_app.study.results.filtering import matching, ordered
from aias_app.study.results.table import StudyTable

# Plain numbers, for Qt asks each cell for seven roles, and comparing with an enum is slow.
_TEXT, _TIP, _ALIGNMENT, _INK = (
    int(role)
    for role in (
        Qt.ItemDataRole.DisplayRole,
        Qt.ItemDataRole.ToolTipRole,
        Qt.ItemDataRole.TextAlignmentRole,
        Qt.ItemDataRole.ForegroundRole,
    )
)
_LEFT = int(Qt.AlignmentFlag.AlignLeft | Qt.AlignmentFlag.AlignVCenter)
_RIGHT = int(Qt.AlignmentFlag.AlignRight | Qt.AlignmentFlag.AlignVCenter)


class Rows(QAbstractTableModel):
    def __init__(self) -> None:
        super().__init__()
        self.table: StudyTable | None = None
        self.columns: list[Column] = []
        self.shown = np.empty(0, dtype=np.intp)  # the table's rows, filtered and sorted
        self.sorted_by: tuple[str, bool] = ("", False)  # a column, and whether descending
        self._filter = ""

    def show(self, table: StudyTable | None, text: str) -> None:
        if (table, text) != (self.table, self._filter):
            self.table, self._filter = table, text
            self._arrange()

    def sort_by(self, column: int) -> None:
        """A second time turns the order round."""
        name = self.columns[column].name
        self.sorted_by = name, self.sorted_by == (name, False)
        self._arrange()

    def cell(self, row: int, column: int) -> str:
        own = self.columns[column]
        value = own.values[self.shown[row]]
        if not own.numeric:
            return str(value)
        exact = own.kind == "covariate" or own.name == "in_model"
        return "" if np.isnan(value) else f"{value:.15g}" if exact else f"{value:.2f}"

    def rowCount(self, parent: Index | None = None) -> int:
        return len(self.shown)

    def columnCount(self, parent: Index | None = None) -> int:
        return len(self.columns)

    def data(self, index: Index, role: int = _TEXT) -> Any:
        if role == _TEXT:
            return self.cell(index.row(), index.column())
        if role == _ALIGNMENT:
            return _RIGHT if self.columns[index.column()].numeric else _LEFT
        if role == _INK and self.table and not self.table.analysed[self.shown[index.row()]]:
            return QColor(theme.colours().muted)
        if role == _TIP and not self.columns[index.column()].numeric:
            return tooltip(self.cell(index.row(), index.column()))
        return None

    def headerData(self, section: int, orientation: Qt.Orientation, role: int = _TEXT) -> Any:
        if role not in (_TEXT, _TIP, _ALIGNMENT) or orientation != Qt.Orientation.Horizontal:
            return None
        column = self.columns[section]
        unit = column.unit.replace(OWN_UNIT, "unit")
        return {
            _TEXT: column.name,
            _TIP: tooltip(f"{column.definition} ({unit})" if unit else column.definition),
            _ALIGNMENT: _RIGHT if column.numeric else _LEFT,
        }[role]

    def _arrange(self) -> None:
        self.beginResetModel()
        self.columns, self.shown = [], np.empty(0, dtype=np.intp)
        if table := self.table:
            name, descending = self.sorted_by
            order = np.arange(len(table))
            if name in table.columns:
                order = ordered(table.columns[name], descending)
            self.columns, self.shown = table.telling, order[matching(table, self._filter)[order]]
        self.endResetModel()
