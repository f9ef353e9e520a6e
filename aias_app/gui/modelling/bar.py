"""The row above the panels: what to run, the buttons that run it, and how far it has come."""

from collections.abc import Iterable

from PySide6.QtCore import Qt
from PySide6.QtGui import QAction
from PySide6.QtWidgets import QHBoxLayout, QProgressBar, QSizePolicy, QWidget

from aias_app.gui.controls import theme
from aias_app.gui.controls.widgets import action, button, label, menu_tool, tool, tooltip
from aias_app.gui.modelling.builder import Builder
from aias_app.gui.modelling.choices import Choices
from aias_app.words import counted

_PROGRESS_STEPS = 200


class Bar(QWidget):
    def __init__(self, builder: Builder, choices: Choices) -> None:
        super().__init__()
        self._builder, self._choices = builder, choices
        self.run = action(self, "&Run", builder.run, ("Ctrl+R", "F5"), tip="Build the model")
        self.pause = action(self, "&Pause", builder.pause_or_resume, "Ctrl+P", "pause")
        self.stop = action(
            self, "&Stop", builder.stop, "Ctrl+.", "stop", "Stop, and keep the best so far"
        )
        self.expert = action(self, "S&ettings", self.refresh, icon="tune-variant")
        self.expert.setCheckable(True)
        self.leave = action(self, "&Close the model", builder.files.close, icon="close")
        self.leave.setToolTip("Go back to this project's own model")

        self.run_button = button("Run", self.run.trigger, "play", "primary")
        self.run_button.setToolTip(self.run.toolTip())
        self.pause_button, self.stop_button = tool(self.pause), tool(self.stop)
        self.expert_button, self.leave_button = tool(self.expert), tool(self.leave, text=False)
        self.model_name = label(role="heading")
        self.model_name.setMaximumWidth(260)
        self._yielding = [self.pause_button, self.stop_button]  # their text, to the parts' button
        self.progress = QProgressBar(maximum=_PROGRESS_STEPS, textVisible=False)
        self.progress.setFixedWidth(90)
        self.status, self.stale = label(role="muted"), label("Out of date", "warning")
        self.status.setSizePolicy(QSizePolicy.Policy.Ignored, QSizePolicy.Policy.Preferred)

        part: QWidget
        self._row = row = QHBoxLayout(self)
        row.setContentsMargins(0, 0, 0, 0)
        row.setSpacing(6)
        for part in (
            choices.method,
            self.model_name,
            self.leave_button,
            choices.kind,
            choices.parts,
        ):
            row.addWidget(part)
        row.addWidget(self.run_button)
        for part in (self.pause_button, self.stop_button, self.progress, self.stale, self.status):
            row.addWidget(part, part is self.status)
        row.addWidget(self.expert_button)
        builder.changed.connect(self.refresh)
        self.refresh()  # with all its parts in sight it would widen the window

    def add_menu(self, text: str, icon: str, entries: Iterable[QAction | None]) -> None:
        self._row.addWidget(menu_tool(action(self, text, lambda: None, icon=icon), entries))

    def add_button(self, offered: QAction) -> None:
        self._yielding.append(made := tool(offered))
        self._row.addWidget(made)

    def refresh(self) -> None:
        builder, reference = self._builder, self._builder.reference
        self._choices.refresh(not reference)
        self._choices.card.setVisible(self.expert.isChecked() and not reference)
        styles, crowded = Qt.ToolButtonStyle, not self._choices.parts.isHidden()
        for made in self._yielding:
            made.setToolButtonStyle(
                styles.ToolButtonIconOnly if crowded else styles.ToolButtonTextBesideIcon
            )
        self.expert_button.setVisible(not reference)
        for part in (self.model_name, self.leave_button):
            part.setVisible(bool(reference))
        self.leave.setEnabled(bool(reference))
        self.model_name.setText(reference.name if reference else "")
        self.model_name.setToolTip(tooltip(self.model_name.text()))
        self.run_button.setText("Score" if reference else "Run")
        for each in (self.pause, self.stop):
            each.setEnabled(builder.running)
        if self.pause.iconText() != (verb := "Resume" if builder.paused else "Pause"):
            self.pause.setText(f"&{verb}")
            self.pause.setIcon(theme.icon("play-pause" if builder.paused else "pause"))
        self.progress.setVisible(builder.running)
        self.progress.setValue(round(builder.progress * _PROGRESS_STEPS))
        self.stale.setVisible(builder.stale and not builder.running)
        self.status.setText(self._words())
        self.status.setToolTip(tooltip(self.status.text()))

    def _words(self) -> str:
        builder, outcome = self._builder, self._builder.outcome
        if builder.running:
            return "Paused" if builder.paused else builder.activity
        if builder.stale:
            by_hand = not (builder.waiting or builder.error)
            return f"Press {self.run_button.text()} to update it." if by_hand else ""
        if outcome is None:
            return ""
        noun = outcome.state.model.topology.noun
        if builder.reference:
            return f"A model of {counted(builder.reference.model.curve_count, noun)}"
        if outcome.unmatched:
            return f"Stopped, without {counted(outcome.unmatched, noun)}"
        assert outcome.result
        if not outcome.result.topology.structures:
            return "The points correspond as they were placed"
        seconds, limit = outcome.result.seconds, outcome.result.settings.time_limit
        if outcome.stopped or (limit and outcome.snapshots[-1].seconds >= limit):
            return f"Stopped after {_lasting(seconds)}, at the best so far"
        return f"Searched in {_lasting(seconds)}"


def _lasting(seconds: float) -> str:
    return f"{seconds:.1f} s" if seconds >= 1 else f"{max(1000 * seconds, 1):.0f} ms"
