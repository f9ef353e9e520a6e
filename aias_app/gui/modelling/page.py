"""The Model page: a bar, the panels, and a timeline with the model's figures."""

from collections.abc import Callable
from functools import partial

import numpy as np
from PySide6.QtWidgets import QHBoxLayout, QStackedWidget, QVBoxLayout

from aias_app.gui.controls.widgets import action, message, tool
from aias_app.gui.core.document import Document
from aias_app.gui.core.page import Page
from aias_app.gui.modelling.advice import Advice, lack_of_curves
from aias_app.gui.modelling.bar import Bar
from aias_app.gui.modelling.board import Board
from aias_app.gui.modelling.builder import Builder
from aias_app.gui.modelling.choices import Choices
from aias_app.gui.modelling.exports import Exports
from aias_app.gui.modelling.figures import Figures
from aias_app.gui.modelling.state import ModelState
from aias_app.gui.modelling.timeline import Timeline
from aias_app.study.editing import tracings

_ERROR = "model error"


class ModelPage(Page):
    def __init__(self, document: Document) -> None:
        super().__init__(document)
        self.builder = builder = Builder(document, self)
        self.choices, self.advice = Choices(document, self), Advice(document, builder)
        self.bar, self.board = Bar(builder, self.choices), Board(document)
        self.timeline, self.figures = Timeline(document), Figures()
        self.exports = Exports(document, builder, self.board)
        self.absence = message()
        self._complained = ""
        self._offer()
        self._lay_out()
        builder.changed.connect(self._explain)
        builder.ticked.connect(self._show_live)
        builder.finished.connect(self._show_outcome)
        self.timeline.moved.connect(self._show_step)
        self.advice.recall.changed.connect(self._offer_findings)
        self._offer_findings()

    def set_awake(self, awake: bool) -> None:
        self.builder.set_awake(awake)
        self.advice.set_awake(awake)

    def _offer(self) -> None:
        bar, tip = self.bar, "Score this project's curves on a model from a file"
        choose = self.document.model_wanted.emit
        self.open = action(self, "&Open a model…", choose, icon="folder-open-outline", tip=tip)
        self.open.setIconText("Open a model…")
        bar.add_button(self.open)
        bar.add_menu("Export", "tray-arrow-down", self.exports.entries)
        self.menus["Export"] = self.exports.entries
        self.menus["&Model"] = [bar.run, bar.pause, bar.stop, None, self.timeline.play]
        self.menus["&Model"] += [self.advice.recall, bar.expert, None, self.open, bar.leave]

    def _lay_out(self) -> None:
        self._stack = QStackedWidget()
        self._stack.addWidget(self.absence)
        self._stack.addWidget(self.board)
        self._findings = tool(self.advice.recall)
        foot = QHBoxLayout()
        foot.addWidget(self.timeline, 1)
        foot.addStretch()
        foot.addWidget(self.figures)
        foot.addWidget(self._findings)
        column = QVBoxLayout(self)
        column.setContentsMargins(8, 7, 8, 3)
        column.setSpacing(6)
        column.addWidget(self.bar)
        column.addWidget(self.choices.card)
        column.addWidget(self._stack, 1)
        column.addLayout(foot)

    def _offer_findings(self) -> None:
        self._findings.setVisible(self.advice.recall.isVisible())

    def _show(self, state: ModelState | None) -> None:
        self.board.show_state(state)
        outcome = self.builder.outcome
        study = self.document.study if self.builder.live or not outcome else outcome.study
        self.figures.show_state(state, len(study.specimens))
        self._stack.setCurrentWidget(self.board if state else self.absence)
        self.timeline.setVisible(
            bool(state and state.model.topology.structures) and not self.builder.reference
        )

    def _show_live(self, state: ModelState | None) -> None:
        self.board.show_history(np.array(self.builder.history))
        if state:
            self.board.views.total = self.builder.total
            self.timeline.set_outcome(None)
            self._show(state)

    def _show_outcome(self) -> None:
        outcome, views = self.builder.outcome, self.board.views
        result = outcome.result if outcome else None
        views.warp_reach, views.total = 0.0, len(result.names) if result else 0
        self.timeline.set_outcome(outcome)
        self.board.show_history(result.history if result else np.empty((0, 3)))
        self._show(outcome.state if outcome else None)

    def _show_step(self, state: ModelState, step: int) -> None:
        self.board.show_history(self.board.views.history, step)
        self._show(state)

    def _explain(self) -> None:
        """Say why there is no model; where an older one is in view, in a notice."""
        builder, noun = self.builder, self.document.study.protocol.noun
        error = builder.error and f"The {noun}s cannot be {self._verb()}: {builder.error}."
        complaint = error if self.board.state and self.isVisible() else ""
        if complaint != self._complained:
            self._complained = complaint
            self.document.dismiss(_ERROR)
            if complaint:
                self.document.notify(complaint, self._remedy(), "error", _ERROR)
        if not self.board.state:
            self.timeline.hide()
            self.absence.setText(self._why_none(error))

    def _remedy(self) -> dict[str, Callable[[], object]]:
        """For curves that are open where a reference model's are closed, or the reverse."""
        document, reference = self.document, self.builder.reference
        for part in reference.model.shape.topology.structures if reference else ():
            protocol = document.study.protocol
            name = part.name if len(protocol.structures) > 1 else None
            odd = [
                each.id
                for each in document.study.specimens.values()
                if any(
                    o.closed != part.closed for n, o in each.outlines.items() if name in (n, None)
                )
            ]
            if odd:
                text = "Close them" if part.closed else "Open them"
                how = odd, part.closed, name, document.signature()
                return {text: partial(document.edit, text, tracings.set_closed, *how)}
        return {}

    def _verb(self) -> str:
        return "scored on this model" if self.builder.reference else "modelled"

    def _why_none(self, error: str) -> str:
        if self.builder.running or self.builder.waiting:
            return "Building the model…"
        return lack_of_curves(self.document.study) or error or "Press Run to build the model."
