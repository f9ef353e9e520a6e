"""The paper's experiments: one click runs one, and sets its claims beside what is measured."""

from functools import partial

from PySide6.QtWidgets import QButtonGroup, QHBoxLayout, QWidget

from aias_app.gui.compare.lab import Lab
from aias_app.gui.compare.views import RunsView
from aias_app.gui.controls.widgets import button
from aias_app.gui.core.document import Document
from aias_app.gui.plots.sheet import Sheet
from aias_app.report import comparison_charts as charts
from aias_app.report import comparison_tables
from aias_app.study.comparison.presets import EXPERIMENTS
from aias_app.study.comparison.ranking import Comparison

_INVITATION = "Pick an experiment of Ericsson and Åström's paper to run it on these curves."
# The tab of either panel that shows the experiment's figures.
_TABS = {"compactness": (1, 0), "speed": (0, 0), "combined": (0, 0), "collapse": (2, 1)}


class Paper(RunsView):
    needs_runs = False

    def __init__(self, document: Document, lab: Lab) -> None:
        super().__init__(document, lab)
        self.chosen = ""
        self.buttons, self._group = {}, QButtonGroup(self)
        choices = QWidget()
        row = QHBoxLayout(choices)
        row.setContentsMargins(0, 0, 0, 0)
        for key, experiment in EXPERIMENTS.items():
            made = self.buttons[key] = button(experiment.title, partial(self.run, key))
            made.setCheckable(True)
            made.setMinimumWidth(60)
            made.setToolTip(f"The paper's {experiment.figures}")
            self._group.addButton(made)
            row.addWidget(made)
        self.sheet = Sheet(document)
        self.grid.addWidget(choices, 0, 0, 1, 2)
        self.grid.addWidget(self.sheet, 1, 0, 1, 2)
        self.add_panel(
            {"DL against time": self.history, "Modes": self.strips, "Marks": self.marks}, 2, 0
        )
        figures = {"Plain leave-one-out": charts.leave_one_out, "Coverage": charts.coverage}
        self.add_panel({name: self.drawn(chart) for name, chart in figures.items()}, 2, 1)
        lab.ticked.connect(self._tick)
        document.selection_changed.connect(self.refresh)

    def run(self, key: str) -> None:
        self.chosen = key
        self.buttons[key].setChecked(True)
        for panel, tab in zip(self.panels, _TABS[key], strict=True):
            panel.tabs.setCurrentIndex(tab)
        self.lab.enqueue(EXPERIMENTS[key].plans(self.lab.landmarks), experiment=True)

    def _tick(self) -> None:
        if self.panels[0].isVisible() and self.panels[0].tabs.currentIndex() == 0:
            self.panels[0].draw()

    def prepare(self) -> None:
        if not self.chosen:
            return self.sheet.show_table(None, _INVITATION)
        experiment = EXPERIMENTS[self.chosen]
        wanted = [plan.settings for plan in experiment.plans(landmarks=True)]
        runs = [each for each in self.lab.assessed if each.run.settings in wanted]
        self.comparison = Comparison(runs) if runs else None
        verdicts, notes = experiment.verdicts(runs), []
        if len(verdicts) < len(experiment.claims) and not self.lab.busy:
            possible = len(experiment.plans(self.lab.landmarks))
            notes = ["Click the experiment to make the runs that are missing or out of date."]
            notes = notes if len(runs) < possible else ["Hand-built needs landmarks."]
        lead = f"{experiment.title}: the paper's {experiment.figures}"
        self.sheet.show_table(comparison_tables.claims(verdicts) if verdicts else None, lead, notes)
