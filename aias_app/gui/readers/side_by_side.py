"""The disagreements, worst first, to choose the reading that counts."""

from functools import partial

from PySide6.QtCore import QModelIndex, QStringListModel, Qt
from PySide6.QtGui import QShowEvent
from PySide6.QtWidgets import QGridLayout, QListView, QVBoxLayout, QWidget

from aias_app.gui.canvas.loader import Loader
from aias_app.gui.canvas.viewport import Viewport
from aias_app.gui.controls.choosers import chooser, fill
from aias_app.gui.controls.widgets import action, button, label
from aias_app.gui.core.document import Document
from aias_app.gui.readers.film_view import FilmView
from aias_app.report.tables import figure
from aias_app.study.editing.films import is_same
from aias_app.study.readers.agreement import Agreement, Measure
from aias_app.study.readers.pairings import Pairing, let_count
from aias_app.study.state.reading import Reading

_LIST_WIDTH = 230


class SideBySide(QWidget):
    def __init__(self, document: Document) -> None:
        super().__init__()
        self._document, self._viewport = document, Viewport()
        self._shown: tuple[Pairing, Agreement] | None = None
        self._names: list[str] = []
        self._loader = Loader(document.jobs, self)
        self.by = chooser("Worst first, by", self._rank)
        self.list, self._rows = QListView(uniformItemSizes=True), QStringListModel(self)
        self.list.setModel(self._rows)
        self.list.setObjectName("contents")
        self.list.setAccessibleName("Specimens, worst first")
        self.list.setEditTriggers(QListView.EditTrigger.NoEditTriggers)
        self.list.setTextElideMode(Qt.TextElideMode.ElideRight)
        self.list.setHorizontalScrollBarPolicy(Qt.ScrollBarPolicy.ScrollBarAlwaysOff)
        self.views = [FilmView(self._viewport, which) for which in (0, 1)]
        self.titles = [label(role="heading"), label(role="heading")]
        self.buttons = [button("", partial(self.choose, which)) for which in (0, 1)]
        self.addActions([action(self, "", partial(self.choose, k), str(k + 1)) for k in (0, 1)])
        self._lay_out()
        self.list.selectionModel().currentChanged.connect(self._turned)
        self._loader.loaded.connect(self._draw)
        document.changed.connect(self._draw)
        document.was_reset.connect(self._loader.forget)
        document.selection_changed.connect(self._follow)

    @property
    def name(self) -> str | None:
        row = self.list.currentIndex().row()
        return self._names[row] if 0 <= row < len(self._names) else None

    def show_pair(self, pairing: Pairing, agreement: Agreement) -> None:
        if self._shown != (pairing, agreement):
            self._shown = pairing, agreement
            measures = (each for each in agreement.measures if each.kind != "coordinate")
            by_distance = {"": "By distance, in % of size"} if agreement.gaps else {}
            fill(self.by, by_distance | {m.name: f"By {m.title.lower()}" for m in measures})
            self._rank()

    def choose(self, which: int) -> None:
        """And go on to the next."""
        if self._shown and (name := self.name) and (readings := self._readings()):
            document, index = self._document, self._shown[0].readings[name][which]
            if not self._counts(readings[which]):
                document.edit("Choose a reading", let_count, name, index, document.signature())
            self._turn_to(min(self.list.currentIndex().row() + 1, len(self._names) - 1))

    def showEvent(self, event: QShowEvent) -> None:
        self._turned(self.list.currentIndex())

    def _lay_out(self) -> None:
        grid, side = QGridLayout(self), QVBoxLayout()
        grid.setContentsMargins(0, 0, 0, 0)
        grid.setSpacing(6)
        for part in (self.by, self.list):
            part.setFixedWidth(_LIST_WIDTH)
            side.addWidget(part)
        grid.addLayout(side, 0, 0, 3, 1)
        for column, parts in enumerate(zip(self.titles, self.views, self.buttons, strict=True), 1):
            for row, each in enumerate(parts):
                each.setSizePolicy(
                    each.sizePolicy().Policy.Ignored, each.sizePolicy().verticalPolicy()
                )
                grid.addWidget(each, row, column)
            grid.setColumnStretch(column, 1)
            parts[2].setFocusPolicy(Qt.FocusPolicy.NoFocus)
            for view in self.views:
                parts[1].moved.connect(view.update)

    def _measure(self) -> Measure | None:
        measures = self._shown[1].measures if self._shown else ()
        return next((each for each in measures if each.name == self.by.currentData()), None)

    def _rank(self) -> None:
        if self._shown:
            measure = self._measure()
            ranked, unit = (
                self._shown[1].worst_first(measure),
                measure.unit if measure else "%",
            )
            self._names = [name for name, _ in ranked]
            self._rows.setStringList(
                [f"{name}: {_amount(abs(value), unit)}" for name, value in ranked]
            )
            self._turn_to(0)

    def _turn_to(self, row: int) -> None:
        self.list.setCurrentIndex(self._rows.index(row))
        self._draw()

    def _turned(self, index: QModelIndex) -> None:
        study, row = self._document.study, max(index.row(), 0)
        coming = (study.specimens.get(name) for name in self._names[row : row + 3])
        self._loader.want([film.path for each in coming if each and (film := study.film_of(each))])
        if self.name and self.isVisible():
            self._document.select(self.name)
        self._draw()
        self.views[0].frame()

    def _follow(self) -> None:
        if self._document.current != self.name and self._document.current in self._names:
            self._turn_to(self._names.index(self._document.current))

    def _readings(self) -> tuple[Reading, ...]:
        """None where an undo has taken one away."""
        specimen = self._document.study.specimens.get(self.name or "")
        if not (self._shown and specimen):
            return ()
        both = self._shown[0].readings[specimen.id]
        return (
            tuple(specimen.readings[k] for k in both) if max(both) < len(specimen.readings) else ()
        )

    def _counts(self, reading: Reading) -> bool:
        counting = self._document.study.specimens[self.name or ""].reading
        return counting is reading or (counting.revises and counting.same_tracing(reading))

    def _draw(self) -> None:
        study, readings, picture = self._document.study, self._readings(), None
        if readings and (film := study.film_of(study.specimens[self.name or ""])):
            self._viewport.aspect, picture = film.aspect, self._loader.pictures.get(film.path)
            picture = picture if picture and is_same(film, picture.header) else None
        for which, (view, title, chosen) in enumerate(
            zip(self.views, self.titles, self.buttons, strict=True)
        ):
            view.picture, view.readings = picture, readings
            view.update()
            title.setText(self._title(which) if readings else "")
            counts = bool(readings) and self._counts(readings[which])
            chosen.setText(
                f"{'✓ This reading counts' if counts else 'Let this reading count'} ({which + 1})"
            )
            chosen.setEnabled(bool(readings))

    def _title(self, which: int) -> str:
        assert self._shown
        agreement, measure = self._shown[1], self._measure()
        if measure is None:
            return agreement.readers[which]
        value = (measure.first, measure.second)[which][agreement.names.index(self.name)]
        return f"{agreement.readers[which]}: {_amount(value, measure.unit)}"


def _amount(value: float, unit: str) -> str:
    return figure(value) + " " * unit[:1].isalpha() + unit
