"""Which methods to run, and with what settings."""

from dataclasses import replace

from PySide6.QtCore import Signal
from PySide6.QtWidgets import QCheckBox, QFrame, QHBoxLayout, QVBoxLayout

from aias_app.correspondence.methods import METHODS
from aias_app.correspondence.settings import Settings
from aias_app.gui.controls.settings_form import SettingsForm
from aias_app.gui.controls.widgets import tooltip
from aias_app.study.comparison.runs import Plan, plan, possible, unguided


class Choices(QFrame):
    changed = Signal()

    def __init__(self) -> None:
        super().__init__()
        self.setProperty("role", "card")
        self.methods = {key: QCheckBox(method.title) for key, method in METHODS.items()}
        self.free_ends = QCheckBox("Free ends")
        self.free_ends.setToolTip("The ends of open curves may slide inward.")
        self.form = SettingsForm()
        self.form.time_limit.setSpecialValueText("To convergence")
        self.form.time_limit.setSingleStep(0.05)
        self.form.time_limit.setToolTip("Give each run this long, to compare them at equal time.")
        self._followed: Settings | None = None
        row = QHBoxLayout()
        row.setSpacing(14)
        for box in self.methods.values():
            box.setChecked(True)
            box.toggled.connect(self.changed)
            row.addWidget(box)
        row.addStretch()
        row.addWidget(self.free_ends)
        column = QVBoxLayout(self)
        column.addLayout(row)
        column.addWidget(self.form)

    def follow(self, project: Settings, landmarks: bool) -> None:
        if project != self._followed:
            self._followed = project
            self.free_ends.setChecked(project.free_ends)
            self.form.show_settings(unguided(project))
        self.form.use_landmarks.setEnabled(landmarks)
        offered = possible(METHODS, landmarks)
        for key, box in self.methods.items():
            box.setEnabled(key in offered)
            box.setToolTip(tooltip(METHODS[key].summary if box.isEnabled() else "Needs landmarks."))

    def plans(self) -> list[Plan]:
        settings = replace(self.form.settings(), free_ends=self.free_ends.isChecked())
        chosen = (key for key, box in self.methods.items() if box.isChecked() and box.isEnabled())
        slow_last = sorted(chosen, key=lambda key: -METHODS[key].most_curves)
        return [plan(replace(settings, method=key)) for key in slow_last]
