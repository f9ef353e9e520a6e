"""The expert settings of a search."""

from dataclasses import replace
from typing import Any

from PySide6.QtCore import Signal
from PySide6.QtWidgets import (
    QCheckBox,
    QComboBox,
    QDoubleSpinBox,
    QGridLayout,
    QSpinBox,
    QWidget,
)

from aias_app.correspondence import settings as limits
from aias_app.correspondence.settings import Settings
from aias_app.gui.controls.widgets import combo_box, label, tooltip

_TIPS = {
    "alignment": "What counts as pose and not as shape. Similarity takes out position, turn and "
    "size; rigid keeps size in the model; affine takes out stretch and shear too.",
    "marks": "The points that stand for each curve.",
    "dimension": "For AIAS and Combined: the dimension of the curve that all are views of.",
    "time_limit": "The search stops after this long, at its best so far.",
    "use_landmarks": "A landmark that you placed becomes the same mark on every curve that has it.",
    "guard": "Keeps the marks from crowding where the curves agree. Off, a result may look "
    "compact and mean nothing.",
    "keep_misfits": "Curves very unlike the rest are otherwise scored, but do not shape the model.",
    "as_traced": "For curves that were all begun at the same place and traced the same way round: "
    "none is reversed, and the first point of each is its first mark.",
}


class SettingsForm(QWidget):
    """It has no field for the method or the ends: those pass through from `show_settings`."""

    edited = Signal(str)  # by the user, with the name of the setting

    def __init__(self) -> None:
        super().__init__()
        self._shown = Settings()
        self.alignment = combo_box("Alignment", map(str.capitalize, limits.ALIGNMENTS))
        self.marks = QSpinBox(minimum=limits.MIN_MARKS, maximum=limits.MAX_MARKS, singleStep=8)
        self.dimension = QSpinBox(minimum=limits.MIN_DIMENSION - 1, maximum=limits.MAX_DIMENSION)
        self.dimension.setSpecialValueText("Automatic")
        self.time_limit = QDoubleSpinBox(maximum=86_400, suffix=" s")
        self.time_limit.setSpecialValueText("None")
        self.use_landmarks = QCheckBox("Landmarks pin the marks")
        self.guard = QCheckBox("Guard against collapse")
        self.keep_misfits = QCheckBox("Keep misfits in the model")
        self.as_traced = QCheckBox("Keep starts and directions")

        grid = QGridLayout(self)
        grid.setContentsMargins(0, 0, 0, 0)
        fields = {
            "Alignment": self.alignment,
            "Marks": self.marks,
            "Dimension n": self.dimension,
            "Time limit": self.time_limit,
        }
        for place, (text, field) in enumerate(fields.items()):
            field.setAccessibleName(text)
            grid.addWidget(label(text), place % 2, place // 2 * 3)
            grid.addWidget(field, place % 2, place // 2 * 3 + 1)
            grid.setColumnMinimumWidth(place // 2 * 3 + 2, 12)
        boxes = self.use_landmarks, self.guard, self.keep_misfits, self.as_traced
        for place, box in enumerate(boxes):
            grid.addWidget(box, place % 2, 6 + place // 2 * 2)
        grid.setColumnMinimumWidth(7, 12)
        grid.setColumnStretch(9, 1)
        for name, tip in _TIPS.items():
            self._attend(name, getattr(self, name), tip)
        self.show_settings(self._shown)

    def settings(self) -> Settings:
        dimension = self.dimension.value()
        return replace(
            self._shown,
            alignment=limits.ALIGNMENTS[self.alignment.currentIndex()],
            marks=self.marks.value(),
            dimension=dimension if dimension >= limits.MIN_DIMENSION else None,
            time_limit=self.time_limit.value() or None,
            use_landmarks=self.use_landmarks.isChecked(),
            guard=self.guard.isChecked(),
            keep_misfits=self.keep_misfits.isChecked(),
            as_traced=self.as_traced.isChecked(),
        )

    def show_settings(self, settings: Settings) -> None:
        self._shown = settings
        self.blockSignals(True)
        self.alignment.setCurrentIndex(limits.ALIGNMENTS.index(settings.alignment))
        self.marks.setValue(settings.marks)
        self.dimension.setValue(settings.dimension or 0)
        self.time_limit.setValue(settings.time_limit or 0)
        self.use_landmarks.setChecked(settings.use_landmarks)
        self.guard.setChecked(settings.guard)
        self.keep_misfits.setChecked(settings.keep_misfits)
        self.as_traced.setChecked(settings.as_traced)
        self.blockSignals(False)

    def _attend(self, name: str, field: Any, tip: str) -> None:
        field.setToolTip(tooltip(tip))
        if isinstance(field, QCheckBox):
            changed = field.toggled
        elif isinstance(field, QComboBox):
            changed = field.currentIndexChanged
        else:
            field.setKeyboardTracking(False)
            changed = field.valueChanged
        changed.connect(lambda _: self.edited.emit(name))
