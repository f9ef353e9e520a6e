"""The rows on screen. A table view asks only for those in sight, where a list view asks for all."""

from itertools import groupby
from typing import Any

from PySide6.QtCore import (
    QAbstractListModel,
    QEvent,
    QItemSelection,
    QItemSelectionModel,
    QModelIndex,
    QPersistentModelIndex,
    QRect,
    Qt,
    Signal,
)
from PySide6.QtGui import QColor, QKeyEvent, QPainter
from PySide6.QtWidgets import (
    QHeaderView,
    QStyle,
    QStyledItemDelegate,
    QStyleOptionViewItem,
    QTableView,
)

from aias_app.gui.controls import theme
from aias_app.gui.controls.widgets import tooltip
from aias_app.gui.core.document import Document
from aias_app.gui.listing import rows

Index = QModelIndex | QPersistentModelIndex
ICON = 16
# Told apart by shape, and not by colour alone.
STATUS_ICONS = {
    "To do": ("circle-outline", "muted"),
    "Traced": ("circle-slice-8", "accent"),
    rows.REVIEW: ("help-circle-outline", "warning"),
    "Checked": ("check-circle", "good"),
    "Not found": ("magnify-close", "warning"),
    "Not on the film": ("image-off-outline", "muted"),
    "Excluded": ("cancel", "muted"),
}
_DELETE_KEYS = (Qt.Key.Key_Delete, Qt.Key.Key_Backspace)
_OWN_KEYS = (*_DELETE_KEYS, Qt.Key.Key_Up, Qt.Key.Key_Down, Qt.Key.Key_Home, Qt.Key.Key_End)


class RowModel(QAbstractListModel):
    def __init__(self, document: Document) -> None:
        super().__init__()
        self.document = document
        self.rows: list[rows.Row] = []
        self.places: dict[rows.Row, int] = {}

    def show(self, shown: list[rows.Row]) -> None:
        if shown != self.rows:
            self.beginResetModel()
            self.rows, self.places = shown, dict(zip(shown, range(len(shown)), strict=True))
            self.endResetModel()

    def item(self, place: int) -> rows.Item:
        return rows.item_of(self.document.study, self.rows[place])

    def rowCount(self, parent: Index | None = None) -> int:
        return len(self.rows)

    def data(self, index: Index, role: int = Qt.ItemDataRole.DisplayRole) -> Any:
        if role == Qt.ItemDataRole.DisplayRole:
            return self.rows[index.row()][0]
        if role == Qt.ItemDataRole.ToolTipRole:
            return tooltip(rows.description(self.document, self.item(index.row())))
        return None


class RowPainter(QStyledItemDelegate):
    def __init__(self, model: RowModel) -> None:
        super().__init__(model)
        self._model = model

    def paint(self, painter: QPainter, option: QStyleOptionViewItem, index: Index) -> None:
        document, colours = self._model.document, theme.colours()
        item = self._model.item(index.row())
        status, metrics = rows.status(document.study, item), option.fontMetrics
        chosen = option.state & QStyle.StateFlag.State_Selected
        painter.fillRect(option.rect, QColor(colours.selected if chosen else colours.surface))
        free = option.rect.adjusted(10, 0, -8, 0)
        top = free.center().y() - ICON // 2 + 1
        theme.icon(*STATUS_ICONS[status]).paint(painter, QRect(free.left(), top, ICON, ICON))
        free.adjust(ICON + 8, 0, 0, 0)

        def write(text: str, colour: str, width: int, align: Qt.AlignmentFlag) -> int:
            text = metrics.elidedText(
                " ".join(text.split("\n")), Qt.TextElideMode.ElideMiddle, width
            )
            painter.setPen(QColor(colour))
            painter.drawText(free, align | Qt.AlignmentFlag.AlignVCenter, text)
            return metrics.horizontalAdvance(text) + 6 if text else 0

        right = Qt.AlignmentFlag.AlignRight
        free.adjust(0, 0, -write(rows.details(item), colours.muted, free.width() // 2, right), 0)
        for shown, icon in (
            (rows.flags(document, item), ("alert", "warning")),
            (item.note, ("note-text-outline", "muted")),
        ):
            if shown:
                theme.icon(*icon).paint(painter, QRect(free.right() - ICON, top, ICON, ICON))
                free.adjust(0, 0, -ICON - 4, 0)
        ink = colours.muted if status == "Excluded" else colours.text
        write(item.id, ink, free.width(), Qt.AlignmentFlag.AlignLeft)


class RowTable(QTableView):
    delete_pressed = Signal()

    def __init__(self, model: RowModel) -> None:
        super().__init__(showGrid=False)
        self.setTabKeyNavigation(False)
        self.setAccessibleName("Curves and images")
        self.setModel(model)
        self.setItemDelegate(RowPainter(model))
        self.setFrameShape(QTableView.Shape.NoFrame)
        self.setContextMenuPolicy(Qt.ContextMenuPolicy.CustomContextMenu)
        self.horizontalHeader().hide()
        self.horizontalHeader().setSectionResizeMode(QHeaderView.ResizeMode.Stretch)
        self.verticalHeader().hide()
        self.verticalHeader().setDefaultSectionSize(self.fontMetrics().height() + 11)

    def chosen(self) -> list[int]:
        selection = self.selectionModel().selection()
        spans = map(selection.at, range(selection.count()))
        return sorted(place for span in spans for place in range(span.top(), span.bottom() + 1))

    def choose(self, places: list[int], current: int | None) -> None:
        selection, index = QItemSelection(), self.model().index
        for _, run in groupby(enumerate(sorted(places)), key=lambda pair: pair[1] - pair[0]):
            span = [place for _, place in run]
            selection.select(index(span[0], 0), index(span[-1], 0))
        flag = QItemSelectionModel.SelectionFlag
        # Qt would compare each old span with each new one.
        self.selectionModel().reset()
        self.selectionModel().select(selection, flag.Select)
        if current is not None:
            self.selectionModel().setCurrentIndex(index(current, 0), flag.NoUpdate)
        self.viewport().update()

    def event(self, event: QEvent) -> bool:
        overriding = event.type() == QEvent.Type.ShortcutOverride
        if overriding and isinstance(event, QKeyEvent) and event.key() in _OWN_KEYS:
            event.accept()
            return True
        return super().event(event)

    def keyPressEvent(self, event: QKeyEvent) -> None:
        if event.key() not in _DELETE_KEYS:
            super().keyPressEvent(event)
        elif not event.isAutoRepeat():
            self.delete_pressed.emit()

    def keyboardSearch(self, search: str) -> None:
        """Letters are the tools' keys."""
