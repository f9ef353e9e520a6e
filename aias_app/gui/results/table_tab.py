"""The study's one table, and beside it the counts."""

from PySide6.QtCore import QEvent, QItemSelectionModel, QModelIndex, Qt
from PySide6.QtGui import QKeyEvent, QKeySequence
from PySide6.QtWidgets import QApplication, QHBoxLayout, QLineEdit, QTableView

from aias_app.gui.controls.widgets import label, tooltip
from aias_app.gui.core.document import Document
from aias_app.gui.plots.sheet import Sheet
from aias_app.gui.results.rows import Rows
from aias_app.gui.results.source import Source
from aias_app.gui.results.tab import Tab
from aias_app.report import results_tables
from aias_app.study.results.table import StudyTable
from aias_app.words import counted

_COUNTS_WIDTH, _WIDEST_COLUMN, _ROWS_MEASURED = 230, 420, 60
_FILTER_TIP = "Any text, or comparisons, parted by commas:\nleft, status = checked, mode_1 > 2"


class Grid(QTableView):
    def __init__(self, rows: Rows) -> None:
        super().__init__(showGrid=False, wordWrap=False)
        self.setTabKeyNavigation(False)
        self.rows = rows
        self.setObjectName("results")
        self.setAccessibleName("The study's table")
        self.setModel(rows)
        self.setSelectionBehavior(QTableView.SelectionBehavior.SelectRows)
        self.setSelectionMode(QTableView.SelectionMode.SingleSelection)
        self.setHorizontalScrollMode(QTableView.ScrollMode.ScrollPerPixel)
        self.verticalHeader().hide()
        self.verticalHeader().setDefaultSectionSize(self.fontMetrics().height() + 7)
        header = self.horizontalHeader()
        header.setHighlightSections(False)
        header.sectionClicked.connect(rows.sort_by)
        self._sized: list[str] = []
        rows.modelReset.connect(self._fit)

    def event(self, event: QEvent) -> bool:
        if isinstance(event, QKeyEvent) and event.matches(QKeySequence.StandardKey.Copy):
            row, columns = self.currentIndex().row(), range(len(self.rows.columns))
            if row >= 0:
                QApplication.clipboard().setText("\t".join(self.rows.cell(row, k) for k in columns))
            event.accept()
            return True
        return super().event(event)

    def keyboardSearch(self, search: str) -> None:
        """It would read every row; the filter does that job."""

    def _fit(self) -> None:
        rows, header, width = (
            self.rows,
            self.horizontalHeader(),
            self.fontMetrics().horizontalAdvance,
        )
        names, (by, descending) = [each.name for each in rows.columns], rows.sorted_by
        header.setSortIndicatorShown(by in names)
        order = Qt.SortOrder.DescendingOrder if descending else Qt.SortOrder.AscendingOrder
        header.setSortIndicator(names.index(by) if by in names else -1, order)
        if names != self._sized:
            self._sized = names
            some = range(0, len(rows.shown), len(rows.shown) // _ROWS_MEASURED + 1)
            for column, name in enumerate(names):
                widest = max([width(name) + 12, *(width(rows.cell(row, column)) for row in some)])
                self.setColumnWidth(column, min(widest + 18, _WIDEST_COLUMN))


class TableTab(Tab):
    asks = False

    def __init__(self, document: Document, source: Source) -> None:
        super().__init__(document, source)
        self.rows, self.counts = Rows(), Sheet(document)
        self.table, self.tally = Grid(self.rows), label(role="muted")
        self.filter = QLineEdit(placeholderText="Filter, as in: left, mode_1 > 2")
        self.filter.setClearButtonEnabled(True)
        self.filter.setAccessibleName("Filter the table")
        self.filter.setToolTip(tooltip(_FILTER_TIP))
        self.filter.setMaximumWidth(340)
        self.counts.setFixedWidth(_COUNTS_WIDTH)
        self._counted: StudyTable | None = None
        bar = QHBoxLayout()
        bar.addWidget(self.filter, 1)
        bar.addWidget(self.tally, 1)
        self.grid.addLayout(bar, 0, 0)
        self.grid.addWidget(self.table, 1, 0)
        self.grid.addWidget(self.counts, 0, 1, 2, 1, Qt.AlignmentFlag.AlignTop)
        self.filter.textChanged.connect(self.refresh)
        self.table.selectionModel().currentRowChanged.connect(self._select)
        self.table.activated.connect(self._open)
        self.rows.modelReset.connect(self._follow)
        document.selection_changed.connect(self._follow)

    def prepare(self) -> None:
        table = self.source.table
        self.rows.show(table, self.filter.text())
        shown, total = len(self.rows.shown), len(table) if table else 0
        some = f"{shown:,} of " * (shown < total)
        self.tally.setText(f"{some}{counted(total, 'specimen')}. A double click opens one.")
        if table is not self._counted:
            self._counted = table
            self.counts.show_table(results_tables.flow(table) if table else None)

    def _select(self, index: QModelIndex) -> None:
        if index.isValid() and (table := self.rows.table):
            name, film = (table[key][self.rows.shown[index.row()]] for key in ("specimen", "film"))
            if name not in self.document.study.specimens:
                self.document.select_film(film)
            elif name != self.document.current:
                self.document.select(name)

    def _open(self, index: QModelIndex) -> None:
        self._select(index)
        self.document.page_requested.emit("Annotate")

    def _follow(self) -> None:
        if self.document.current and (table := self.rows.table):
            flags = QItemSelectionModel.SelectionFlag
            for row in (table["specimen"][self.rows.shown] == self.document.current).nonzero()[0]:
                index = self.rows.index(row, max(self.table.currentIndex().column(), 0))
                self.table.setAutoScroll(self.sender() is self.document)  # a sort starts at the top
                self.table.selectionModel().setCurrentIndex(
                    index, flags.ClearAndSelect | flags.Rows
                )
                self.table.setAutoScroll(True)
