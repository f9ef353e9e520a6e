"""The commands of automatic tracing, and the panel that says what to do next."""

from functools import partial

from PySide6.QtCore import QTimer
from PySide6.QtGui import QAction
from PySide6.QtWidgets import QHBoxLayout, QPushButton, QVBoxLayout, QWidget

from aias_app.gui.autotrace.drop import DropTool
from aias_app.gui.autotrace.refit import Refitter
from aias_app.gui.autotrace.review import ReviewQueue, noun
from aias_app.gui.autotrace.tracer import Tracer
from aias_app.gui.autotrace.trainer import Trainer
from aias_app.gui.canvas.host import Host
from aias_app.gui.controls.widgets import action, button, label
from aias_app.study.editing import automatic
from aias_app.study.editing.change import Change
from aias_app.study.state.specimen import Specimen
from aias_app.words import counted


def install(host: Host, trainer: Trainer, refitter: Refitter) -> None:
    host.canvas.layers.append(refitter.paint)
    host.add_panel("Automatic tracing", AutotracePanel(host, trainer))


class AutotracePanel(QWidget):
    def __init__(self, host: Host, trainer: Trainer) -> None:
        super().__init__()
        editor, self._host, self._document = host.editor, host, host.document
        self.trainer = trainer
        self.queue = ReviewQueue(editor, host.canvas, trainer)
        self.tracer = tracer = Tracer(editor, trainer, self.queue.show)

        self._drop_tool = tool = DropTool(editor, trainer)
        tip = "Drop the learnt shape on the image, and let it settle"
        host.add_actions([])
        self.drop = host.add_tool(tool, "Drop shape", "J", "magnet-on", tip)
        self.drop.triggered.connect(tool.pick_up)
        make = partial(action, self)
        self.this = make("Trace &this image", tracer.trace_this, "A")
        self.remaining = make("Trace all &remaining", tracer.trace_remaining, "Shift+A")
        self.again = make("Search a&gain where not found", tracer.trace_again)
        self.review = make("Re&view, least confident first", self.queue.show, "Q")
        self.accept = make("&Accept and go on", self.queue.accept, "Y")
        self.discard = make("&Discard automatic outline", self.queue.discard)
        self.borrow = make("Open a &model…", host.document.model_wanted.emit)
        self.own = make("&Learn from this project", partial(host.document.set_tracing_model, None))
        entries = [
            *(self.this, self.remaining, self.again, None),
            *(self.review, self.accept, self.discard, None),
            *(self.borrow, self.own),
        ]
        host.add_menu("Automatic", entries)

        self.status, self.verdict = label(role="muted", wrap=True), label(wrap=True)
        self.buttons = {
            each: _button_for(each, text, role)
            for each, text, role in (
                (self.this, "Trace this image", ""),
                (self.remaining, "Trace all remaining", ""),
                (self.again, "Search again where not found", ""),
                (self.review, "Review", ""),
                (self.accept, "Accept", "primary"),
                (self.discard, "Discard", ""),
            )
        }
        answers = QHBoxLayout()
        answers.addWidget(self.buttons[self.accept])
        answers.addWidget(self.buttons[self.discard])
        column = QVBoxLayout(self)
        column.setContentsMargins(0, 0, 0, 0)
        column.setSpacing(4)
        column.addWidget(self.verdict)
        column.addWidget(self.status)
        column.addLayout(answers)
        for each in (self.this, self.remaining, self.again, self.review):
            column.addWidget(self.buttons[each])

        # Of examples, films to do, films with a miss, and reviews.
        self._counts: tuple[int, ...] = ()
        self._next: str | None = None
        self._recount = QTimer(self, singleShot=True, interval=0)
        self._recount.timeout.connect(self._count_again)
        host.document.changed.connect(self._note)
        for signal in (editor.changed, trainer.changed, tracer.changed):
            signal.connect(self._show)
        self._show()

    def _note(self, change: Change) -> None:
        """Counting is slow in a large project, and most edits only move points."""
        if change.films or any(
            _standing(old) != _standing(new) for old, new in change.specimens.values()
        ):
            self._recount.start()

    def _count_again(self) -> None:
        self._counts = ()
        self._show()

    def _show(self) -> None:
        document, trainer, editor = self._document, self.trainer, self._host.editor
        study, reading = document.study, editor.reading
        if not self._counts:
            groups = (
                automatic.examples,
                automatic.untraced,
                automatic.not_found,
                automatic.to_review,
            )
            self._counts = tuple(len(group(study)) for group in groups)
            self._next = automatic.best_to_trace(study)
        traced, remaining, missed, waiting = self._counts
        able = bool(
            trainer.file or traced or (study.films and automatic.has_starter(study.protocol))
        )
        idle = able and not self.tracer.job
        reviewing = bool(editor.specimen and study.status(editor.specimen) == "to review")
        for each, offered in (
            (self.this, idle and bool(editor.film)),
            (self.remaining, idle and remaining > 0),
            (self.again, idle and missed > 0),
            (self.drop, able and bool(editor.image)),
            (self.review, waiting > 0),
            (self.accept, reviewing),
            (self.discard, reviewing),
            (self.own, bool(trainer.file)),
        ):
            each.setEnabled(offered)
        for each, shown in (
            (self.this, able and not reviewing),
            (self.remaining, able and remaining > 0 and not reviewing),
            (self.again, able and missed > 0 and not (remaining or reviewing)),
            (self.review, waiting > reviewing),
            (self.accept, reviewing),
            (self.discard, reviewing),
        ):
            self.buttons[each].setVisible(shown)
        self.buttons[self.review].setText(f"Review {counted(waiting, self._noun)}")
        self.status.setText(self._status(traced, reviewing))
        self.verdict.setVisible(reviewing)
        if reviewing:
            self.verdict.setText(f"Found automatically: {reading.confidence or 0:.0%} confident.")
        if self._host.canvas.tool is self._drop_tool and trainer.failed and not trainer.busy:
            editor.tool_done.emit()

    @property
    def _noun(self) -> str:
        return noun(self._document.study)

    def _status(self, traced: int, reviewing: bool) -> str:
        if reviewing:
            return (
                "Orange marks where it is unsure. Drag a point, and the stretch round it fits "
                "again. Shift moves it alone."
            )
        if self.trainer.file:
            return f"Uses the model {self.trainer.file.stem}."
        if traced:
            learns = f"Learns from {counted(traced, self._noun)} that you traced or accepted."
            return f"{learns} Best to trace next: {self._next}." if self._next else learns
        if not self._document.study.films:
            return "Needs images. Import some to use it."
        if automatic.has_starter(self._document.study.protocol):
            return (
                "It begins from synthetic hips. Correct and accept one, and it learns from yours."
            )
        return f"Trace one {self._noun}, and AIAS can propose the rest. It improves with each."


def _standing(specimen: Specimen | None) -> tuple | None:
    if specimen is None:
        return None
    status = "traced" if specimen.status == "checked" else specimen.status  # both teach alike
    return specimen.film, status, specimen.reading.parts


def _button_for(command: QAction, text: str, role: str) -> QPushButton:
    made = button(text, command.trigger, role=role)
    made.setToolTip(command.toolTip())
    command.enabledChanged.connect(made.setEnabled)
    return made
