"""The list of specimens and films, kept in step with the document."""

from functools import partial

from PySide6.QtCore import QPoint, Qt, QTimer
from PySide6.QtGui import QAction
from PySide6.QtWidgets import (
    QFrame,
    QHBoxLayout,
    QVBoxLayout,
)

from aias_app.gui.controls.widgets import Index, label, menu_of, tool
from aias_app.gui.core.document import Document
from aias_app.gui.listing import columns, rows
from aias_app.gui.listing.curve_actions import CurveActions
from aias_app.gui.listing.details import Details
from aias_app.gui.listing.filters import Filters
from aias_app.gui.listing.table import RowModel, RowTable
from aias_app.study.editing.change import Change
from aias_app.study.state.specimen import Specimen
from aias_app.words import counted

_FEW = 100  # changed rows, past which the whole list is made again
_NAMES_WIDTH = 176  # the least that the columns leave to the names


class Listing(QFrame):
    def __init__(self, document: Document) -> None:
        super().__init__()
        self._document = document
        self._syncing = False
        self._place = 0  # of the current row or, once that has left the list, of its successor
        self._values: dict[str, set[str]] = {}  # of each column beside the names
        self.filters = Filters(rows.views(document.study))
        self.model = RowModel(document)
        self.table = RowTable(self.model)
        self.summary, self.census = label(role="muted", wrap=True), label(role="muted", wrap=True)
        self.census.setContentsMargins(10, 0, 6, 5)
        self.details = Details(document)
        self.details.finished.connect(self.table.setFocus)
        actions = CurveActions.of(document)
        self._menu = menu_of(self, [*actions.entries, None, *actions.reshaping])
        self._footer = QHBoxLayout()
        self._lay_out()
        self._tally_soon = QTimer(self, singleShot=True, interval=120)
        self._tally_soon.timeout.connect(self.tally)
        self.filters.changed.connect(self._refill)
        self.filters.search.returnPressed.connect(self._enter)
        self.table.selectionModel().selectionChanged.connect(self._picked)
        self.table.selectionModel().currentChanged.connect(self._picked)
        self.table.horizontalHeader().sectionClicked.connect(self._sort)
        self.table.doubleClicked.connect(self._isolate)
        self.table.delete_pressed.connect(actions.delete.trigger)
        self.table.space_pressed.connect(document.onward_wanted)
        self.table.customContextMenuRequested.connect(self._offer)
        document.was_reset.connect(self._show_all)
        document.changed.connect(self._changed)
        document.flags_changed.connect(self._flagged)
        document.selection_changed.connect(self._follow)
        document.filter_requested.connect(self._show_view)

    def add_buttons(self, actions: list[QAction]) -> None:
        for each in actions:
            made = tool(each, text=False)
            made.setFocusPolicy(Qt.FocusPolicy.NoFocus)
            self._footer.addWidget(made)

    def begin(self) -> None:
        """Select the first row that waits for work, or else the first, unless one is selected."""
        if self.model.rows and self._current() is None:
            study, places = self._document.study, range(len(self.model.rows))
            waiting = (p for p in places if rows.status(study, self.model.item(p)) in rows.WAITING)
            place = next(waiting, 0)
            self._select([place], place)

    def step(self, by: int) -> None:
        current = self._current()
        place = self._place + (by if current is not None else min(by, 0))
        if current is None and by > 0:
            place = min(place, len(self.model.rows) - 1)
        if 0 <= place < len(self.model.rows):
            self._select([place], place)
        else:
            self._document.say(f"This is the {'end' if by > 0 else 'start'} of the list.")

    def tally(self) -> None:
        study = self._document.study
        parts = [counted(len(study.films), "image")] if study.films else []
        parts.append(counted(len(study.specimens), rows.noun(study)))
        census, admitted, more = rows.census(study), len(study.admitted), []
        if admitted != len(study.specimens):
            more.append(f"{admitted:,} for the model")
            out = (name for name in census if name not in ("Traced", "Checked"))
            more += [f"{census[name]:,} {name.lower()}" for name in out]
        if self.filters.chosen != rows.Filter():
            more.append(f"{len(self.model.rows):,} shown")
        for shown, line in ((self.summary, parts), (self.census, more)):
            shown.setText(", ".join(each.replace(" ", "\xa0") for each in line))
        self.census.setVisible(bool(more))
        self.filters.offer_views(rows.views(study))
        if (values := columns.values_in(study)) != self._values:
            self._values = values
            self._offer_subsets()

    def _lay_out(self) -> None:
        self._footer.setContentsMargins(10, 3, 2, 3)
        self._footer.setSpacing(0)
        self._footer.addWidget(self.summary, 1)
        column = QVBoxLayout(self)
        column.setContentsMargins(0, 0, 0, 0)
        column.setSpacing(0)
        column.addWidget(self.filters)
        column.addWidget(self.table, 1)
        column.addLayout(self._footer)
        column.addWidget(self.census)
        column.addWidget(self.details)

    def _offer_subsets(self, chosen: rows.Subset | None = None) -> None:
        self.filters.offer_subsets(self._values, chosen)
        if self.model.order.column not in self._values:
            self.model.order = rows.Order()
        self._refill()
        self.setMinimumWidth(_NAMES_WIDTH + self.table.fit_columns(self._values))

    def _sort(self, section: int) -> None:
        column, old = self.model.columns[section], self.model.order
        self.model.order = rows.Order(column, column == old.column and not old.descending)
        self._refill()
        self.table.horizontalHeader().viewport().update()

    def _isolate(self, index: Index) -> None:
        """Show only the rows of this value or, the second time, all again."""
        column = self.model.columns[index.column()]
        subset = column, columns.VALUES[column](self._document.study, self.model.item(index.row()))
        if subset == self.filters.chosen.subset:
            self.filters.subset.setCurrentIndex(0)
        elif column != columns.NAME:
            self._offer_subsets(subset)

    def _show_all(self) -> None:
        self._place, self.model.order = 0, rows.Order()
        self._show_view(rows.ALL)

    def _show_view(self, view: str) -> None:
        self.filters.show_only(view)
        self._refill()
        if view != rows.ALL and self.model.rows:
            self._select([0], 0)

    def _changed(self, change: Change) -> None:
        is_plain = self.filters.chosen == rows.Filter() and self.model.order == rows.Order()
        stay = is_plain and all(old and new for old, new in change.films.values())
        pairs = [(old, new) for old, new in change.specimens.values() if old and new]
        are_same = len(pairs) == len(change.specimens) and all(a.film == b.film for a, b in pairs)
        is_wide = len(pairs) > _FEW or "protocol" in change.values or (change.films and not stay)
        if is_wide or not are_same:
            self._refill()
        elif change.films or any(rows.standing(old) != rows.standing(new) for old, new in pairs):
            self._revise(pairs)
        if self.filters.chosen == rows.Filter(rows.REVIEW) and not self.model.rows:
            self.filters.view.setCurrentText(rows.ALL)  # the queue is done

    def _revise(self, pairs: list[tuple[Specimen, Specimen]]) -> None:
        """After most edits the rows stay in their order, and at most one leaves the filter."""
        document, model, wanted = self._document, self.model, self.filters.chosen
        rank = partial(rows.rank, document.study, wanted=wanted, order=model.order)
        shown = {each.id for each in rows.matching(document, wanted, [new for _, new in pairs])}
        if any(
            (old.id, False) not in model.places or rank(old) != rank(new)
            for old, new in pairs
            if new.id in shown
        ):
            self._refill()
        elif gone := {(old.id, False) for old, _ in pairs if old.id not in shown}:
            self._fill([row for row in model.rows if row not in gone])
        else:
            self.table.viewport().update()
            self._tally_soon.start()

    def _flagged(self) -> None:
        if self.filters.chosen.view == rows.FLAGGED:
            self._refill()
        self.table.viewport().update()

    def _refill(self) -> None:
        self._fill(rows.rows(self._document, self.filters.chosen, self.model.order))

    def _fill(self, shown: list[rows.Row]) -> None:
        scrolled = self.table.verticalScrollBar().value()
        if self.sender() is self.filters:
            self._place = scrolled = 0
        self.model.show(shown, [columns.NAME, *self._values])
        self.table.verticalScrollBar().setValue(scrolled)
        self.table.viewport().update()
        self._follow()
        self._tally_soon.start()

    def _current(self) -> int | None:
        """The place of the current specimen, or else of the film on show."""
        document, places = self._document, self.model.places
        if document.current is not None:
            return places.get((document.current, False))
        if document.film is None:
            return None
        on_it = [(each.id, False) for each in document.study.specimens_on(document.film)]
        return next((places[row] for row in [(document.film, True), *on_it] if row in places), None)

    def _follow(self) -> None:
        document, places, current = self._document, self.model.places, self._current()
        if current is not None:
            self._place = current
        self._note_upcoming(current)
        if self._syncing:
            return
        chosen = [(name, False) for name in document.selection]
        chosen += [(name, True) for name in document.selected_films]
        shown = {places[row] for row in chosen if row in places} | {current}
        self._syncing = True
        self.table.choose([place for place in shown if place is not None], current)
        self._syncing = False

    def _note_upcoming(self, current: int | None) -> None:
        near = [] if current is None else [current + 1, current + 2, current - 1, current - 2]
        items = [self.model.item(place) for place in near if 0 <= place < len(self.model.rows)]
        films = dict.fromkeys(map(rows.film_of, items))
        self._document.upcoming = tuple(f for f in films if f and f != self._document.film)

    def _picked(self) -> None:
        if not self._syncing:
            self._syncing = True
            try:
                self._select(self.table.chosen(), self.table.currentIndex().row())
            finally:
                self._syncing = False

    def _select(self, places: list[int], current: int) -> None:
        chosen = [self.model.rows[place] for place in places]
        specimens = [name for name, is_film in chosen if not is_film]
        films = [name for name, is_film in chosen if is_film]
        name, is_film = self.model.rows[current] if current in places else (None, False)
        if is_film and name:
            self._document.select(specimens, films=[name, *films])
        else:
            self._document.select(specimens, name, films)

    def _enter(self) -> None:
        if self.model.rows:
            self._select([0], 0)
            self.table.setFocus()

    def _offer(self, point: QPoint) -> None:
        self._menu.popup(self.table.viewport().mapToGlobal(point))
