"""Replaying a finished search, step by step."""

from PySide6.QtCore import Qt, QTimer, Signal
from PySide6.QtGui import QHideEvent
from PySide6.QtWidgets import QHBoxLayout, QSlider, QWidget

from aias_app.gui.controls import theme
from aias_app.gui.controls.widgets import action, label, tool
from aias_app.gui.core.document import Document
from aias_app.gui.core.jobs import Job
from aias_app.gui.modelling.state import ModelState
from aias_app.gui.modelling.work import Outcome

_REPLAY_MS, _STEP_MS = 4000, (80, 450)


class Timeline(QWidget):
    moved = Signal(ModelState, int)  # to this step; the last one has the finished model

    def __init__(self, document: Document) -> None:
        super().__init__()
        self._document = document
        self._outcome: Outcome | None = None
        self._job: Job | None = None
        self._shown = 0
        self.play = action(self, "Replay the search", self._play_or_halt, "Ctrl+Shift+R", "replay")
        self.slider = QSlider(Qt.Orientation.Horizontal)
        self.slider.setPageStep(1)
        self.slider.setAccessibleName("Step of the search")
        self.moment = label(role="muted")
        self.moment.setFixedWidth(
            self.fontMetrics().horizontalAdvance("0.000 s · description length ")
        )
        self._clock = QTimer(self)
        self._clock.timeout.connect(self._advance)
        row = QHBoxLayout(self)
        row.setContentsMargins(0, 0, 0, 0)
        for part in (tool(self.play), self.slider, self.moment):
            row.addWidget(part, part is self.slider)
        self.slider.valueChanged.connect(self._fetch)
        self.slider.sliderPressed.connect(self._halt)
        self.set_outcome(None)

    def set_outcome(self, outcome: Outcome | None) -> None:
        self._halt()
        if self._job:
            self._job.cancel()
        self._outcome = self._job = None
        self._shown = max(len(outcome.snapshots) - 1, 0) if outcome else 0
        self.slider.setRange(0, self._shown)
        self.slider.setValue(self._shown)
        self._outcome = outcome
        self.slider.setEnabled(self._shown > 0)
        self.play.setEnabled(self._shown > 0)
        self.moment.clear()

    def hideEvent(self, event: QHideEvent) -> None:
        self._halt()

    def _play_or_halt(self) -> None:
        if self._clock.isActive():
            self._halt()
            return
        if self.slider.value() == self.slider.maximum():
            self.slider.setValue(0)
        shortest, longest = _STEP_MS
        self._clock.start(min(max(_REPLAY_MS // self.slider.maximum(), shortest), longest))
        self.play.setIcon(theme.icon("pause"))

    def _halt(self) -> None:
        self._clock.stop()
        self.play.setIcon(theme.icon("replay"))
        self.play.setIconText("Replay")

    def _advance(self) -> None:
        self.slider.setValue(self.slider.value() + 1)
        if self.slider.value() == self.slider.maximum():
            self._halt()

    def _fetch(self) -> None:
        """One step at a time is worked out, and then the one that the slider has reached."""
        outcome, step = self._outcome, self.slider.value()
        busy = self._job and (self._job.running or self._job.stopping)
        if outcome is None or step == self._shown or busy:
            return
        self._shown, snapshot = step, outcome.snapshots[step]
        if step == self.slider.maximum():
            self.moment.clear()
            self.moved.emit(outcome.state, step)
            return
        self.moment.setText(f"{snapshot.seconds:.3f} s · {snapshot.title}")
        self._job = self._document.jobs.start(
            lambda job: ModelState.of_snapshot(snapshot, outcome.state.model),
            on_done=lambda state: self.moved.emit(state or outcome.state, step),
            on_end=self._fetch,
        )
