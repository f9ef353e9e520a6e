"""The measurements of one curve as a small table, with the reason for each gap or doubt."""

from PySide6.QtCore import QEvent, QObject, Qt, Signal
from PySide6.QtWidgets import QFrame, QGridLayout, QLabel, QVBoxLayout, QWidget

from aias_app.femur.measure import LENGTHS, Measurements
from aias_app.gui.controls.widgets import label, tooltip
from aias_app.gui.measurements.captions import CAPTIONS


class Readout(QWidget):
    pointed = Signal(object)  # the measure under the pointer, or None

    def __init__(self) -> None:
        super().__init__()
        self.values: dict[str, QLabel] = {}
        self.notes = label(role="muted", wrap=True)
        self._table = QWidget()
        grid = QGridLayout(self._table)
        grid.setContentsMargins(0, 0, 0, 0)
        grid.setVerticalSpacing(0)
        grid.setColumnStretch(1, 1)
        for row, (name, caption) in enumerate(CAPTIONS.items()):
            swatch, title = QFrame(), label(caption.title)
            swatch.setFixedSize(12, 3)
            swatch.setStyleSheet(f"background: {caption.colour}")
            title.setContentsMargins(0, 2, 0, 2)
            title.setToolTip(tooltip(caption.tip))
            self.values[name] = label()
            for part in (title, self.values[name]):
                part.setObjectName(name)
                part.installEventFilter(self)
            grid.addWidget(swatch, row, 0)
            grid.addWidget(title, row, 1)
            grid.addWidget(self.values[name], row, 2, Qt.AlignmentFlag.AlignRight)
        column = QVBoxLayout(self)
        column.setContentsMargins(0, 0, 0, 0)
        column.addWidget(self._table)
        column.addWidget(self.notes)

    def eventFilter(self, watched: QObject, event: QEvent) -> bool:
        if event.type() in (QEvent.Type.Enter, QEvent.Type.Leave):
            self.pointed.emit(watched.objectName() if event.type() == QEvent.Type.Enter else None)
        return False

    def display(self, found: Measurements, unit: str) -> None:
        for name, cell in self.values.items():
            cell.setText(_text(found, name, unit))
            cell.setToolTip(tooltip(found.notes.get(name, "")))
        self._table.setVisible(bool(found.values))
        self.notes.setText("\n".join(f"{note}." for note in found.measures_by_note()))
        self.notes.setVisible(bool(found.notes))


def _text(found: Measurements, name: str, unit: str) -> str:
    if name not in found.values:
        return "–"
    value, doubt = found.values[name], "? " if name in found.notes else ""
    if name not in LENGTHS:
        return f"{doubt}{value:.1f}°"
    return f"{doubt}{value:.1f} {unit}" if value >= 10 else f"{doubt}{value:.3g} {unit}"
