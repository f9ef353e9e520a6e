"""The rows on screen. A table view asks only for those in sight, where a list view asks for all."""

from collections.abc import Mapping
from itertools import groupby
from typing import Any

from PySide6.QtCore import (
    QAbstractTableModel,
    QEvent,
    QItemSelection,
    QItemSelectionModel,
    QRect,
    Qt,
    Signal,
)
from PySide6.QtGui import QColor, QFontMetrics, QKeyEvent, QPainter
from PySide6.QtWidgets import (
    QHeaderView,
    QStyle,
    QStyledItemDelegate,
    QStyleOptionViewItem,
    QTableView,
)

from aias_app.gui.controls import theme
from aias_app.gui.controls.widgets import Index, tooltip
from aias_app.gui.core.document import Document
from aias_app.gui.listing import columns, rows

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
_PARTLY = ("circle-slice-4", "accent")
_WIDEST = 104  # of a column beside the names
_DELETE_KEYS = (Qt.Key.Key_Delete, Qt.Key.Key_Backspace)
_OWN_KEYS = (*_DELETE_KEYS, Qt.Key.Key_Up, Qt.Key.Key_Down, Qt.Key.Key_Home, Qt.Key.Key_End)


class RowModel(QAbstractTableModel):
    def __init__(self, document: Document) -> None:
        super().__init__()
        self.document = document
        self.rows: list[rows.Row] = []
        self.places: dict[rows.Row, int] = {}
        self.columns = [columns.NAME]
        self.order = rows.Order()

    def show(self, shown: list[rows.Row], titles: list[str]) -> None:
        if (shown, titles) != (self.rows, self.columns):
            self.beginResetModel()
            self.columns = titles
            self.rows, self.places = shown, dict(zip(shown, range(len(shown)), strict=True))
            self.endResetModel()

    def item(self, place: int) -> rows.Item:
        return rows.item_of(self.document.study, self.rows[place])

    def rowCount(self, parent: Index | None = None) -> int:
        return len(self.rows)

    def columnCount(self, parent: Index | None = None) -> int:
        return len(self.columns)

    def cell(self, place: int, column: str) -> str:
        return columns.cell(self.document.study, self.item(place), column)

    def starts_group(self, place: int) -> bool:
        """Rows of one value in the column that sorts them are a group."""
        column = self.order.column
        if column == columns.NAME or place == 0:
            return False
        return self.cell(place, column) != self.cell(place - 1, column)

    def headerData(self, section: int, orientation: Qt.Orientation, role: int = 0) -> Any:
        if orientation == Qt.Orientation.Horizontal and role == Qt.ItemDataRole.DisplayRole:
            title, arrow = self.columns[section], "▴▾"[self.order.descending]
            is_sorted = title == self.order.column and self.order != rows.Order()
            return title + arrow * is_sorted
        return None

    def data(self, index: Index, role: int = Qt.ItemDataRole.DisplayRole) -> Any:
        if role == Qt.ItemDataRole.DisplayRole:
            return self.cell(index.row(), self.columns[index.column()])
        if role == Qt.ItemDataRole.ToolTipRole:
            return tooltip(rows.description(self.document, self.item(index.row())))
        return None


class RowPainter(QStyledItemDelegate):
    def __init__(self, model: RowModel) -> None:
        super().__init__(model)
        self._model = model

    def paint(self, painter: QPainter, option: QStyleOptionViewItem, index: Index) -> None:
        model, colours, area = self._model, theme.colours(), option.rect
        chosen = option.state & QStyle.StateFlag.State_Selected
        painter.fillRect(area, QColor(colours.selected if chosen else colours.surface))
        if model.starts_group(index.row()):
            painter.fillRect(area.left(), area.top(), area.width(), 1, QColor(colours.faded))
        if index.column():
            text = model.cell(index.row(), model.columns[index.column()])
            _write(painter, area.adjusted(4, 0, -2, 0), text, colours.muted)
        else:
            self._paint_name(painter, area.adjusted(10, 0, -4, 0), model.item(index.row()))

    def _paint_name(self, painter: QPainter, free: QRect, item: rows.Item) -> None:
        document, colours = self._model.document, theme.colours()
        status, top = rows.status(document.study, item), free.center().y() - ICON // 2 + 1
        is_partial = status == "Traced" and rows.lacking(document.study, item)
        icon = theme.icon(*(_PARTLY if is_partial else STATUS_ICONS[status]))
        icon.paint(painter, QRect(free.left(), top, ICON, ICON))
        free.adjust(ICON + 8, 0, 0, 0)
        if details := rows.details(document.study, item):
            width = painter.fontMetrics().horizontalAdvance(details) + 2
            _write(painter, free.adjusted(free.width() - width, 0, 0, 0), details, colours.muted)
            free.adjust(0, 0, -width - 4, 0)
        for shown, sign in (
            (rows.flags(document, item), ("alert", "warning")),
            (item.note, ("note-text-outline", "muted")),
        ):
            if shown:
                theme.icon(*sign).paint(painter, QRect(free.right() - ICON, top, ICON, ICON))
                free.adjust(0, 0, -ICON - 4, 0)
        ink = colours.muted if status == "Excluded" else colours.text
        _write(painter, free, columns.cell(document.study, item, columns.NAME), ink)


def shortened(text: str, metrics: QFontMetrics, width: int) -> str:
    """Without its middle. The end, where visits and sides stand, gets most of the room."""
    if metrics.horizontalAdvance(text) <= width:
        return text
    end = metrics.elidedText(text, Qt.TextElideMode.ElideLeft, width * 3 // 4)
    start = metrics.elidedText(
        text, Qt.TextElideMode.ElideRight, width - metrics.horizontalAdvance(end[1:])
    )
    return start[:-1] + end


def _write(painter: QPainter, area: QRect, text: str, colour: str) -> None:
    painter.setPen(QColor(colour))
    text = shortened(text, painter.fontMetrics(), area.width())
    painter.drawText(area, Qt.AlignmentFlag.AlignVCenter, text)


class RowTable(QTableView):
    delete_pressed = Signal()
    space_pressed = Signal()

    def __init__(self, model: RowModel) -> None:
        super().__init__(showGrid=False)
        self.setTabKeyNavigation(False)
        self.setAccessibleName("Curves and images")
        self.setModel(model)
        self.setItemDelegate(RowPainter(model))
        self.setFrameShape(QTableView.Shape.NoFrame)
        self.setContextMenuPolicy(Qt.ContextMenuPolicy.CustomContextMenu)
        self.setSelectionBehavior(QTableView.SelectionBehavior.SelectRows)
        self.setHorizontalScrollBarPolicy(Qt.ScrollBarPolicy.ScrollBarAlwaysOff)
        # Qt's own header selects a column at a click, and asks each row whether it is selected.
        self.setHorizontalHeader(header := QHeaderView(Qt.Orientation.Horizontal, self))
        header.setObjectName("columns")
        header.setDefaultAlignment(Qt.AlignmentFlag.AlignLeft | Qt.AlignmentFlag.AlignVCenter)
        header.setToolTip("Click to sort and group. Double-click a value to show only its rows.")
        header.setSectionsClickable(True)
        header.sectionPressed.disconnect()
        header.sectionEntered.disconnect()
        header.setSelectionModel(QItemSelectionModel(model, header))
        self.fit_columns({})
        self.verticalHeader().hide()
        self.verticalHeader().setDefaultSectionSize(self.fontMetrics().height() + 11)

    def fit_columns(self, values: Mapping[str, set[str]]) -> int:
        """To the values of those beside the names, and give their width in all."""
        header, measure = self.horizontalHeader(), self.fontMetrics().horizontalAdvance
        header.setVisible(bool(values))
        header.setSectionResizeMode(0, QHeaderView.ResizeMode.Stretch)
        for place, (title, texts) in enumerate(values.items(), 1):
            longest = "" if title == columns.SIDE else max(texts, key=len)[:40]
            width = max(measure(f"{title}▴"), measure(longest)) + 9
            header.resizeSection(place, min(width, _WIDEST))
        return sum(map(header.sectionSize, range(1, len(values) + 1)))

    def chosen(self) -> list[int]:
        selection = self.selectionModel().selection()
        spans = map(selection.at, range(selection.count()))
        return sorted({place for span in spans for place in range(span.top(), span.bottom() + 1)})

    def choose(self, places: list[int], current: int | None) -> None:
        selection, index = QItemSelection(), self.model().index
        for _, run in groupby(enumerate(sorted(places)), key=lambda pair: pair[1] - pair[0]):
            span = [place for _, place in run]
            selection.select(index(span[0], 0), index(span[-1], self.model().columnCount() - 1))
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
        is_space = event.key() == Qt.Key.Key_Space and not event.modifiers()
        if not is_space and event.key() not in _DELETE_KEYS:
            super().keyPressEvent(event)
        elif not event.isAutoRepeat():
            (self.space_pressed if is_space else self.delete_pressed).emit()

    def keyboardSearch(self, search: str) -> None:
        """Letters are the tools' keys."""
