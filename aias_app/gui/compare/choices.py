"""Which methods to run, and with what settings."""

from dataclasses import replace

from PySide6.QtCore import Signal
from PySide6.QtWidgets import QCheckBox, QFrame, QHBoxLayout, QVBoxLayout

from aias_app.correspondence.methods import METHODS
from aias_app.correspondence.settings import Settings
from aias_app.curves.protocol import Protocol
from aias_app.gui.controls.parts_button import PartsButton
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
        self.form, self.parts = SettingsForm(), PartsButton()
        self.parts.edited.connect(self._choose_parts)
        self._protocol = Protocol()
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
        row.addWidget(self.parts)
        column = QVBoxLayout(self)
        column.addLayout(row)
        column.addWidget(self.form)

    def follow(self, project: Settings, protocol: Protocol, landmarks: bool) -> None:
        if project != self._followed:
            self._followed = project
            self.free_ends.setChecked(project.free_ends)
            self.form.show_settings(unguided(project))
        self.form.use_landmarks.setEnabled(landmarks)
        self._protocol = protocol
        self.free_ends.setVisible(any(not each.closed for each in protocol.structures))
        self.parts.show_choice(protocol, self.form.settings())
        by_hand = [key for key, method in METHODS.items() if method.pinned]
        offered = possible(METHODS, landmarks) if protocol.structures else by_hand
        why_not = "Needs landmarks." if protocol.structures else "Free points correspond already."
        for key, box in self.methods.items():
            box.setEnabled(key in offered)
            box.setToolTip(tooltip(METHODS[key].summary if box.isEnabled() else why_not))

    def plans(self) -> list[Plan]:
        settings = replace(self.form.settings(), free_ends=self.free_ends.isChecked())
        chosen = (key for key, box in self.methods.items() if box.isChecked() and box.isEnabled())
        slow_last = sorted(chosen, key=lambda key: -METHODS[key].most_curves)
        return [plan(replace(settings, method=key)) for key in slow_last]

    def _choose_parts(self, parts: tuple[str, ...], each_alone: bool) -> None:
        self.form.show_settings(replace(self.form.settings(), parts=parts, each_alone=each_alone))
        self.parts.show_choice(self._protocol, self.form.settings())
