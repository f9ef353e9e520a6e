"""What narrows the list: a search, a status, and a side, visit, group or subject."""

from collections.abc import Mapping

from PySide6.QtCore import QSignalBlocker, Signal
from PySide6.QtWidgets import (
    QComboBox,
    QGridLayout,
    QLineEdit,
    QWidget,
)

from aias_app.formats.files import natural_order
from aias_app.gui.controls.widgets import combo_box
from aias_app.gui.listing import columns, rows

SIDES: dict[str, rows.Subset | None] = {
    "Any side": None,
    "Left": (columns.SIDE, "left"),
    "Right": (columns.SIDE, "right"),
    "No side": (columns.SIDE, ""),
}
MOST_VALUES = 200  # of a column in the filter; more are found by search


class Filters(QWidget):
    changed = Signal()

    def __init__(self, views: list[str]) -> None:
        super().__init__()
        self._subsets = SIDES
        self.search = QLineEdit(placeholderText="Search names and notes", clearButtonEnabled=True)
        self.view = _choice("Show by status", views)
        self.subset = _choice("Show one side, visit, group or subject", list(SIDES))
        grid = QGridLayout(self)
        grid.setContentsMargins(8, 7, 8, 8)
        grid.setSpacing(6)
        grid.addWidget(self.search, 0, 0, 1, 2)
        grid.addWidget(self.view, 1, 0)
        grid.addWidget(self.subset, 1, 1)
        self.search.textChanged.connect(self.changed)
        self.view.currentIndexChanged.connect(self.changed)
        self.subset.currentIndexChanged.connect(self.changed)

    @property
    def chosen(self) -> rows.Filter:
        subset = self._subsets.get(self.subset.currentText())
        return rows.Filter(self.view.currentText(), self.search.text(), subset)

    def find_text(self) -> None:
        self.search.setFocus()
        self.search.selectAll()

    def show_only(self, view: str) -> None:
        self.search.clear()
        self.subset.setCurrentIndex(0)
        self.view.setCurrentText(view)

    def offer_views(self, views: list[str]) -> None:
        _refill_box(self.view, views)

    def offer_subsets(self, by_column: Mapping[str, set[str]], chosen: rows.Subset | None) -> None:
        """The one that is `chosen`, or was, is offered however many others there are."""
        chosen = chosen or self.chosen.subset
        self._subsets = dict(SIDES)
        for column in (columns.VISIT, columns.GROUP, columns.SUBJECT):
            values = by_column.get(column, set())
            some = sorted(values, key=natural_order) if len(values) <= MOST_VALUES else []
            some += [chosen[1]] if chosen and chosen[0] == column and chosen[1] in values else []
            self._subsets |= {f"{column} {value}": (column, value) for value in some}
        titles = list(self._subsets)
        titles[0] = "Everyone" if len(titles) > len(SIDES) else titles[0]
        current = next((text for text, each in self._subsets.items() if each == chosen), "")
        _refill_box(self.subset, titles, current)


def _refill_box(box: QComboBox, options: list[str], current: str | None = None) -> None:
    """With no signal, unless its choice is gone."""
    current = box.currentText() if current is None else current
    if options != list(map(box.itemText, range(box.count()))):
        with QSignalBlocker(box):
            box.clear()
            box.addItems(options)
            box.setCurrentIndex(box.findText(current))
    box.setCurrentIndex(max(box.findText(current), 0))


def _choice(tip: str, options: list[str]) -> QComboBox:
    box = combo_box(tip, options)
    box.setMinimumContentsLength(6)
    box.setToolTip(f"{tip}. What is hidden here stays in the model.")
    box.setSizeAdjustPolicy(QComboBox.SizeAdjustPolicy.AdjustToMinimumContentsLengthWithIcon)
    return box
