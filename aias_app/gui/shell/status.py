"""The status bar: what just happened, what is running, and whether the work is saved."""

from functools import partial

from PySide6.QtCore import QTimer
from PySide6.QtWidgets import (
    QHBoxLayout,
    QProgressBar,
    QSizePolicy,
    QStatusBar,
    QWidget,
)

from aias_app.gui.controls.widgets import action, label, tool, tooltip
from aias_app.gui.core.document import Document
from aias_app.gui.core.jobs import Job
from aias_app.gui.shell.saver import Saver

MESSAGE_MS = 8000
QUIET_MS = 200  # a shorter job would only flicker


class StatusBar(QStatusBar):
    def __init__(self, document: Document, saver: Saver) -> None:
        super().__init__(sizeGripEnabled=False)
        self._document, self._saver = document, saver
        self.saved = label(role="muted")
        self.saved.setContentsMargins(8, 3, 8, 3)
        self.addPermanentWidget(self.saved)
        document.said.connect(self._say)
        document.was_reset.connect(self.clearMessage)
        document.jobs.started.connect(self._watch)
        saver.changed.connect(self._show_saved)

    def _say(self, text: str) -> None:
        self.showMessage(text, MESSAGE_MS)

    def _watch(self, job: Job) -> None:
        if job.title:
            meter = Meter(job, self)
            QTimer.singleShot(QUIET_MS, meter, partial(self.insertPermanentWidget, 0, meter))
            QTimer.singleShot(QUIET_MS, meter, meter.show)

    def _show_saved(self) -> None:
        saver = self._saver
        if saver.trouble or saver.draft_trouble:
            text = "Not saved"
        elif saver.busy:
            text = "Saving…"
        elif saver.file:
            text = "Saved"
        else:
            text = "Kept as a draft · Ctrl+S names it" if saver.draft else ""
        self.saved.setText(text)
        self.saved.setToolTip(tooltip(str(saver.file.path) if saver.file else ""))


class Meter(QWidget):
    """A job's title and progress, and a button that stops it. It goes when the job ends."""

    def __init__(self, job: Job, parent: QWidget) -> None:
        super().__init__(parent)
        self.hide()
        self.setSizePolicy(QSizePolicy.Policy.Maximum, QSizePolicy.Policy.Preferred)
        self.count = label(role="muted")
        self.bar = QProgressBar(maximum=0, textVisible=False)
        self.bar.setFixedWidth(140)
        self.stop = tool(action(self, "Stop", job.stop, icon="close"), text=False)
        self.stop.setFixedSize(20, 20)
        row = QHBoxLayout(self)
        row.setContentsMargins(8, 0, 0, 0)
        for part in (label(job.title[:80]), self.count, self.bar, self.stop):
            row.addWidget(part)
        job.progressed.connect(self._advance)
        job.ended.connect(self.deleteLater)

    def _advance(self, done: int, total: int) -> None:
        self.bar.setMaximum(1000 if total else 0)
        self.bar.setValue(1000 * done // max(total, 1))
        self.count.setText(f"{done:,} of {total:,}" if total else "")
