"""The Compare page: a bar, the tabs, and the list of runs."""

from PySide6.QtWidgets import (
    QHBoxLayout,
    QProgressBar,
    QSizePolicy,
    QStackedWidget,
    QVBoxLayout,
)

from aias_app.correspondence.screening import FEWEST_CURVES
from aias_app.formats.reading import FILE_KINDS
from aias_app.gui.compare.choices import Choices
from aias_app.gui.compare.exports import Exports
from aias_app.gui.compare.lab import Lab
from aias_app.gui.compare.paper import Paper
from aias_app.gui.compare.run_list import RunList
from aias_app.gui.compare.view import View
from aias_app.gui.compare.views import Marks, Modes, Quality, Ranking
from aias_app.gui.controls.dialogs import choose_file
from aias_app.gui.controls.widgets import action, button, label, message, tab_bar, tool
from aias_app.gui.core.document import Document
from aias_app.gui.core.page import Page
from aias_app.words import counted

_VIEWS: dict[str, type[View]] = {
    "Ranking": Ranking,
    "Quality": Quality,
    "Modes": Modes,
    "Marks": Marks,
    "The paper": Paper,
}
_PROGRESS_STEPS = 200


class ComparePage(Page):
    def __init__(self, document: Document) -> None:
        super().__init__(document)
        self.lab = lab = Lab(document, self)
        self.choices, self.runs = Choices(), RunList(document, lab)
        self.exports = Exports(document, lab, self)
        self._views: dict[str, View] = {}
        self._offer()
        self._lay_out()
        for signal in (lab.changed, self.choices.changed, self.tabs.currentChanged):
            signal.connect(self._refresh)
        self.tabs.tabBarClicked.connect(lambda _: self.setFocus())  # or a button of the tab gets it
        lab.ticked.connect(self._show_progress)

    def view(self, name: str) -> View:
        """Each is built when it is first needed."""
        if name not in self._views:
            self._views[name] = _VIEWS[name](self.document, self.lab)
            self._stack.addWidget(self._views[name])
        return self._views[name]

    def turn_to(self, name: str) -> View:
        self.tabs.setCurrentIndex(list(_VIEWS).index(name))
        return self.view(name)

    def set_awake(self, awake: bool) -> None:
        self.lab.set_awake(awake)

    def _offer(self) -> None:
        tip = "Add the chosen methods to the queue"
        self.run = action(self, "&Run methods", self._run, ("Ctrl+R", "F5"), tip=tip)
        tip = "Stop, and keep the runs that have finished"
        self.stop = action(self, "&Stop", self.lab.stop, "Ctrl+.", "stop", tip)
        self.choose = action(self, "&Methods and settings", self._refresh, icon="tune-variant")
        self.choose.setCheckable(True)
        tip = "Add the marks that another tool made, as a run"
        self.marks = action(self, "&Marks of another tool…", self._import_marks, (), "import", tip)
        self.marks.setIconText("Import marks…")
        self.menus["Import"] = [self.marks]
        self.menus["Export"] = [self.exports.report, self.exports.table]
        self.menus["Com&pare"] = [
            self.run,
            self.stop,
            self.choose,
            self.exports.claims,
            None,
            *self.runs.entries,
        ]

    def _lay_out(self) -> None:
        self.run_button = button("Run", self.run.trigger, "play", "primary")
        self.run_button.setToolTip(self.run.toolTip())
        self.progress = QProgressBar(maximum=_PROGRESS_STEPS, textVisible=False)
        self.progress.setFixedWidth(90)
        self.state = label(role="muted")
        self.state.setSizePolicy(QSizePolicy.Policy.Ignored, QSizePolicy.Policy.Preferred)
        bar = QHBoxLayout()
        for part in (self.run_button, tool(self.stop), tool(self.choose), self.progress):
            bar.addWidget(part)
        bar.addWidget(self.state, 1)
        for each in (self.marks, self.exports.table, self.exports.report):
            bar.addWidget(tool(each))

        self.tabs = tab_bar(_VIEWS)
        self.absence = message()
        self._stack = QStackedWidget()
        self._stack.addWidget(self.absence)
        views, body = QVBoxLayout(), QHBoxLayout()
        views.addWidget(self.tabs)
        views.addWidget(self._stack, 1)
        body.addLayout(views, 1)
        body.addWidget(self.runs)
        column = QVBoxLayout(self)
        column.setContentsMargins(8, 7, 8, 6)
        column.setSpacing(6)
        column.addLayout(bar)
        column.addWidget(self.choices)
        column.addLayout(body, 1)
        self.choices.hide()
        self.runs.hide()

    def _run(self) -> None:
        self.lab.enqueue(self.choices.plans())

    def _import_marks(self) -> None:
        if path := choose_file(self, "Import another tool's marks", FILE_KINDS):
            self.document.page_requested.emit("Compare")
            self.lab.import_marks(path)

    def _refresh(self) -> None:
        lab, name = self.lab, list(_VIEWS)[self.tabs.currentIndex()]
        enough = lab.curve_count >= FEWEST_CURVES
        study = self.document.study
        self.choices.follow(study.settings, study.protocol, lab.landmarks)
        self.choices.setVisible(self.choose.isChecked())
        methods = len(self.choices.plans())
        self.run_button.setText(f"{'Queue' if lab.queue else 'Run'} {counted(methods, 'method')}")
        for part in (self.run, self.run_button):
            part.setEnabled(enough and methods > 0)
        self.stop.setEnabled(lab.busy)
        self.runs.setVisible(bool(lab.runs or lab.queue))
        self._show_progress()
        if enough and (lab.comparison or lab.queue or not _VIEWS[name].needs_runs):
            self._stack.setCurrentWidget(self.view(name))
        else:
            self.absence.setText(self._why_none())
            self._stack.setCurrentWidget(self.absence)

    def _show_progress(self) -> None:
        queue, moments = self.lab.queue, self.lab.moments
        self.progress.setVisible(bool(queue))
        self.progress.setValue(round(_PROGRESS_STEPS * moments[-1][2]) if moments else 0)
        waiting = f", and {len(queue) - 1} more to come" * (len(queue) > 1)
        self.state.setText(f"{queue[0].name}{waiting}" if queue else "")

    def _why_none(self) -> str:
        lab, noun = self.lab, self.document.study.protocol.noun
        if lab.busy or not lab.ready:
            return ""
        if lab.curve_count < FEWEST_CURVES:
            return f"A comparison needs {FEWEST_CURVES} finished {noun}s or more."
        if not lab.runs:
            return (
                f"Press Run to see which method does best on these {lab.curve_count:,} {noun}s.\n"
                "Or repeat an experiment under “The paper”."
            )
        if all(map(lab.stale, lab.runs)):
            return "The curves have changed since these runs were made. Run them again."
        return "Tick a run in the list to show it."
