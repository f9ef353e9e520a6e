"""A slider for each mode."""

import numpy as np
from PySide6.QtCore import Qt, Signal
from PySide6.QtWidgets import QFrame, QGridLayout, QScrollArea, QSlider, QVBoxLayout, QWidget

from aias_app.curves.curve import Array
from aias_app.gui.controls.widgets import label
from aias_app.gui.plots.view import small_font
from aias_app.model.shape_model import LIMIT
from aias_app.report.shape_charts import share

MOST_SLIDERS = 20
_STEPS = 100  # to a standard deviation


class ModeRow(QWidget):
    def __init__(self, number: int) -> None:
        super().__init__()
        self.slider = QSlider(Qt.Orientation.Horizontal)
        self.slider.setSingleStep(_STEPS // 10)
        self.slider.setPageStep(_STEPS)
        self.slider.setRange(-round(LIMIT * _STEPS), round(LIMIT * _STEPS))
        self.slider.setAccessibleName(f"Mode {number}")
        self.share, self.score = label(role="muted"), label(role="muted")
        self.share.setToolTip("This mode's share of the variance")
        self.score.setAlignment(Qt.AlignmentFlag.AlignRight)
        # Of a fixed size, or each move of the slider would lay the page out again.
        self.score.setFixedSize(self.score.fontMetrics().size(0, " +0.0 SD"))
        grid = QGridLayout(self)
        grid.setContentsMargins(0, 0, 4, 0)
        grid.setVerticalSpacing(0)
        for column, part in enumerate((label(f"Mode {number}"), self.share, self.score)):
            grid.addWidget(part, 0, column)
        grid.addWidget(self.slider, 1, 0, 1, 3)
        grid.setColumnStretch(1, 1)
        self.slider.valueChanged.connect(self._show_score)

    def _show_score(self, value: int) -> None:
        score = round(value / _STEPS, 1)
        self.score.setText(f"{score:+.1f} SD".replace("-", "−") if score else "")


class Sliders(QScrollArea):
    moved = Signal()

    def __init__(self) -> None:
        super().__init__(widgetResizable=True)
        self.setFrameShape(QFrame.Shape.NoFrame)
        self.setHorizontalScrollBarPolicy(Qt.ScrollBarPolicy.ScrollBarAlwaysOff)
        self.setViewportMargins(0, 5, 0, 0)
        self.setFont(small_font())
        self.setFixedWidth(self.fontMetrics().horizontalAdvance("Mode 10  10.0%  +0.0 SD") + 34)
        self.setWidget(inner := QWidget())
        inner.setAutoFillBackground(False)
        self.viewport().setAutoFillBackground(False)
        self.rows: list[ModeRow] = []
        self._count = 0
        self._column = QVBoxLayout(inner)
        self._column.setContentsMargins(0, 0, 0, 0)
        self._column.setSpacing(3)
        self._column.addStretch()

    @property
    def scores(self) -> Array:
        return np.array([row.slider.value() / _STEPS for row in self.rows[: self._count]])

    def set_scores(self, scores: Array) -> None:
        """Sliders past the last of the scores go to zero."""
        self.blockSignals(True)
        for row, score in zip(self.rows, np.pad(scores, (0, len(self.rows))), strict=False):
            row.slider.setValue(round(score * _STEPS))
        self.blockSignals(False)
        self.moved.emit()

    def set_modes(self, explained: Array) -> None:
        self._count = min(len(explained), MOST_SLIDERS)
        while len(self.rows) < self._count:
            self.rows.append(row := ModeRow(len(self.rows) + 1))
            row.slider.valueChanged.connect(self.moved)
            self._column.insertWidget(len(self.rows) - 1, row)
        for mode, row in enumerate(self.rows):
            row.setVisible(mode < self._count)
            row.share.setText(share(explained[mode]) if mode < self._count else "")
