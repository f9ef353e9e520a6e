"""The measurements of one specimen as a small table, with the reason for each gap or doubt."""

from PySide6.QtCore import QEvent, QObject, Qt, Signal
from PySide6.QtWidgets import QFrame, QGridLayout, QLabel, QSizePolicy, QVBoxLayout, QWidget

from aias_app.gui.controls.widgets import label, tooltip
from aias_app.measuring.kinds import Column
from aias_app.measuring.measure import Measurements
from aias_app.report.overlay_style import CORRECTED, colours, reading_of


class Readout(QWidget):
    pointed = Signal(str)  # the measurement under the pointer, or nothing

    def __init__(self) -> None:
        super().__init__()
        self.values: dict[str, QLabel] = {}
        self.notes = label(role="muted", wrap=True)
        self._columns: tuple[Column, ...] = ()
        self._table = QWidget()
        self._layout = QVBoxLayout(self)
        self._layout.setContentsMargins(0, 0, 0, 0)
        self._layout.addWidget(self._table)
        self._layout.addWidget(self.notes)

    def eventFilter(self, watched: QObject, event: QEvent) -> bool:
        if event.type() in (QEvent.Type.Enter, QEvent.Type.Leave):
            self.pointed.emit(watched.objectName() if event.type() == QEvent.Type.Enter else "")
        return False

    def display(
        self, columns: tuple[Column, ...], found: Measurements, unit: str, explain: bool
    ) -> None:
        """Without `explain`, the notes are only in the tooltips."""
        if columns != self._columns:
            self._lay_out(columns)
        for column in columns:
            cell = self.values[column.name]
            cell.setText(reading_of(found, column, unit))
            cell.setToolTip(tooltip(found.notes.get(column.name, "")))
        notes = dict.fromkeys(note for name, note in found.notes.items() if name in self.values)
        lines = [f"{note}." for note in notes if explain]
        lines += [f"{CORRECTED} Rests on a corrected point."] * bool(found.corrected)
        self._table.setVisible(bool(found.values))
        self.notes.setText("\n".join(lines) if lines or found.values else "Nothing to measure yet.")
        self.notes.setVisible(bool(self.notes.text()))

    def _lay_out(self, columns: tuple[Column, ...]) -> None:
        old, self._table, self._columns, self.values = self._table, QWidget(), columns, {}
        self._layout.replaceWidget(old, self._table)
        old.hide()
        old.deleteLater()
        grid = QGridLayout(self._table)
        grid.setContentsMargins(0, 0, 0, 0)
        grid.setVerticalSpacing(0)
        grid.setColumnStretch(1, 1)
        for row, (column, colour) in enumerate(
            zip(columns, colours(columns).values(), strict=False)
        ):
            swatch, title, value = QFrame(), label(column.title), label()
            swatch.setFixedSize(12, 3)
            swatch.setStyleSheet(f"background: {colour}")
            title.setContentsMargins(0, 1, 0, 1)
            title.setSizePolicy(QSizePolicy.Policy.Ignored, QSizePolicy.Policy.Preferred)
            title.setToolTip(tooltip(f"{column.title}: {column.definition}."))
            self.values[column.name] = value
            for part in (title, value):
                part.setObjectName(column.name)
                part.installEventFilter(self)
            grid.addWidget(swatch, row, 0)
            grid.addWidget(title, row, 1)
            grid.addWidget(value, row, 2, Qt.AlignmentFlag.AlignRight)
