"""The dialog that reads subjects, sides and visits from a source, and shows what would come."""

from collections.abc import Callable
from pathlib import Path
from typing import Any

from PySide6.QtCore import QAbstractTableModel, Qt, QTimer
from PySide6.QtGui import QAction, QColor
from PySide6.QtWidgets import (
    QComboBox,
    QDialog,
    QHBoxLayout,
    QHeaderView,
    QTableView,
    QTabWidget,
    QVBoxLayout,
    QWidget,
)

from aias_app.curves.curve import Identity
from aias_app.formats.assembling.patterns import NamePattern, guesses
from aias_app.formats.tabular.identities import read_identities
from aias_app.formats.tabular.sheet import TABLE_KINDS
from aias_app.gui.controls import theme
from aias_app.gui.controls.dialogs import choose_file
from aias_app.gui.controls.widgets import Index, action, answers, button, label
from aias_app.gui.core.document import Document
from aias_app.gui.core.jobs import Job
from aias_app.study.editing import subjects
from aias_app.study.state.study import Study
from aias_app.words import counted, listed

_PATTERN_HELP = (
    "Write {subject}, {visit} and {side} where they stand, and * for what does not matter. "
    "Folders come before a slash, as in {subject}/{visit}/*. {subject:4} takes four letters."
)
_TABLE_HELP = "It needs a column named image, file or curve, and any of subject, side and visit."
_DICOM_HELP = (
    "Images of one patient get one random pseudonym, and visits are counted by date. "
    "No name, ID or date enters the project."
)
_NOBODY = Identity()

Line = tuple[str, Identity | None]  # a name, and what it would get


def install(
    document: Document, add_to_menu: Callable[[str, list[QAction]], object], window: QWidget
) -> None:
    entry = action(window, "&Subjects and visits…", lambda: SubjectDialog(document, window).open())
    add_to_menu("Study", [entry])
    document.changed.connect(lambda _: entry.setEnabled(not document.study.empty))
    entry.setEnabled(not document.study.empty)


class SubjectDialog(QDialog):
    def __init__(self, document: Document, parent: QWidget) -> None:
        super().__init__(parent)
        self.setWindowTitle("Subjects and visits")
        self.setAttribute(Qt.WidgetAttribute.WA_DeleteOnClose)
        self._document, self._told = document, subjects.Told()
        self._job: Job | None = None
        self._table: Path | None = None
        self.pattern = QComboBox(editable=True, insertPolicy=QComboBox.InsertPolicy.NoInsert)
        self.pattern.setAccessibleName("Pattern")
        self.pattern.setCompleter(None)  # type: ignore[arg-type]
        self.pattern.addItems(guesses(subjects.places(document.study)))
        self.sources, self.model = QTabWidget(), _Lines(self)
        self.summary, self.error = label(wrap=True), label(role="error", wrap=True)
        self.apply = button("Apply", self.accept)
        self._lay_out()
        self._soon = QTimer(self, singleShot=True, interval=150)
        self._soon.timeout.connect(self._read)
        self.pattern.currentTextChanged.connect(self._wait)
        self.sources.currentChanged.connect(self._read)
        self.finished.connect(self._stop)
        document.was_reset.connect(self.reject)
        self._read()

    def use_table(self, path: Path | None) -> None:
        self._table = path or self._table
        self._read()

    def accept(self) -> None:
        document, before = self._document, self._document.study
        study, told = document.study, self._told
        # A job may have removed a row while this was open.
        present = {name: each for name, each in told.specimens.items() if name in study.specimens}
        if document.edit("Set subjects", subjects.identify, subjects.Told(told.films, present)):
            lost = [
                name
                for name in before.covariates
                if len(document.study.covariate(name)) < len(before.covariate(name))
            ]
            if lost:
                text = f"Some values of {listed(lost)} went by the old subjects or visits."
                document.notify(f"{text} Import their table again.", level="warning")
        super().accept()

    def _lay_out(self) -> None:
        choose = button(
            "Choose a table…", lambda: self.use_table(choose_file(self, "Table", TABLE_KINDS))
        )
        choose.setAutoDefault(False)
        for title, control, text in (
            ("From names and folders", self.pattern, _PATTERN_HELP),
            ("From a table", choose, _TABLE_HELP),
            ("From DICOM", None, _DICOM_HELP),
        ):
            self.sources.addTab(page := QWidget(), title)
            own = QVBoxLayout(page)
            if control:
                own.addLayout(row := QHBoxLayout())
                row.addWidget(control, control is self.pattern)
                row.addStretch(control is not self.pattern)
            own.addWidget(label(text, "muted", wrap=True))
        self.sources.setTabVisible(2, bool(self._document.study.films))
        view = QTableView(showGrid=False, wordWrap=False)
        view.setModel(self.model)
        view.setTextElideMode(Qt.TextElideMode.ElideLeft)
        view.setSelectionMode(QTableView.SelectionMode.NoSelection)
        view.setFocusPolicy(Qt.FocusPolicy.NoFocus)
        view.verticalHeader().hide()
        view.verticalHeader().setDefaultSectionSize(self.fontMetrics().height() + 6)
        view.horizontalHeader().setDefaultAlignment(Qt.AlignmentFlag.AlignLeft)
        view.horizontalHeader().setSectionResizeMode(0, QHeaderView.ResizeMode.Stretch)
        column = QVBoxLayout(self)
        for part in (self.sources, view, self.summary, self.error, answers(self, self.apply)):
            column.addWidget(part, part is view)
        self.pattern.setFocus()
        self.resize(660, 540)

    def _wait(self) -> None:
        self._stop()
        self._soon.start()

    def _stop(self) -> None:
        self._soon.stop()
        self.apply.setEnabled(False)
        if self._job:
            self._job.cancel()

    def _read(self) -> None:
        self._stop()
        study, text, table = self._document.study, self.pattern.currentText(), self._table
        source = self.sources.currentIndex()

        def work(job: Job) -> tuple[subjects.Told, list[Line]]:
            if source == 0:
                told = subjects.by_pattern(study, NamePattern(text))
            elif source == 1:
                told = subjects.by_table(study, read_identities(table) if table else {})
            else:
                told = subjects.by_headers(study, job.progress)
            return told, _lines(study, told, text.count("/") if source == 0 else 0)

        title = "Reading headers" * (source == 2)
        self._job = self._document.jobs.start(work, title, on_done=self._show, on_error=self._fail)

    def _show(self, found: tuple[subjects.Told, list[Line]]) -> None:
        self._told, lines = found
        self.model.show(lines)
        told = [each for _, each in lines if each]
        counts = [
            counted(len(values), noun)
            for noun in ("subject", "visit")
            if (values := {getattr(each, noun) for each in told} - {""})
        ]
        text = f"Found for {len(told):,} of {len(lines):,}" + f": {', '.join(counts)}" * bool(
            counts
        )
        rest = " The others stay as they are." * (0 < len(told) < len(lines))
        self.summary.setText(f"{text}.{rest}")
        self.summary.show()
        self.error.hide()
        self.apply.setEnabled(bool(told))

    def _fail(self, message: str) -> None:
        self._show((subjects.Told(), [(name, None) for name, _ in self.model.lines]))
        self.error.setText(message)
        self.error.show()
        self.summary.hide()


class _Lines(QAbstractTableModel):
    _TITLES = ("Name", "Subject", "Visit", "Side")

    def __init__(self, parent: QWidget) -> None:
        super().__init__(parent)
        self.lines: list[Line] = []

    def show(self, lines: list[Line]) -> None:
        self.beginResetModel()
        self.lines = lines
        self.endResetModel()

    def rowCount(self, parent: Index | None = None) -> int:
        return len(self.lines)

    def columnCount(self, parent: Index | None = None) -> int:
        return len(self._TITLES)

    def headerData(self, section: int, orientation: Qt.Orientation, role: int = 0) -> Any:
        is_title = orientation == Qt.Orientation.Horizontal and role == Qt.ItemDataRole.DisplayRole
        return self._TITLES[section] if is_title else None

    def data(self, index: Index, role: int = Qt.ItemDataRole.DisplayRole) -> Any:
        name, told = self.lines[index.row()]
        if role == Qt.ItemDataRole.DisplayRole:
            who = told or _NOBODY
            return (name, who.subject, who.visit, who.side)[index.column()]
        if role == Qt.ItemDataRole.ForegroundRole and told is None:
            return QColor(theme.colours().warning)
        return None


def _lines(study: Study, told: subjects.Told, folders: int) -> list[Line]:
    """A line for each film, or for its specimens if they are what was read. Misfits come first."""
    lines: list[Line] = []
    for film in study.films.values():
        own = [each.id for each in study.specimens_on(film.id) if each.id in told.specimens]
        name = (
            "/".join([*film.path.parts[-1 - folders : -1], film.path.stem]) if folders else film.id
        )
        lines += [(n, told.specimens[n]) for n in own] or [(name, told.films.get(film.id))]
    lines += [(s.id, told.specimens.get(s.id)) for s in study.specimens.values() if not s.film]
    return sorted(lines, key=lambda line: line[1] is not None)
