"""The cohort explorer: one model's curves, by their groups and covariates."""

from collections.abc import Mapping
from dataclasses import dataclass, replace
from functools import partial
from itertools import combinations
from pathlib import Path

from PySide6.QtCore import Qt
from PySide6.QtWidgets import QHBoxLayout, QSlider, QSpinBox, QWidget

from aias_app.errors import InputError
from aias_app.formats.tabular.covariates import read_covariates
from aias_app.formats.tabular.sheet import TABLE_KINDS
from aias_app.gui.compare.lab import Lab
from aias_app.gui.compare.view import View, chooser, fill
from aias_app.gui.controls.dialogs import choose_file
from aias_app.gui.controls.widgets import button, label
from aias_app.gui.core.document import Document
from aias_app.gui.core.jobs import Job
from aias_app.gui.plots.panel import Drawing, Panel
from aias_app.model.result import Result
from aias_app.report import cohort_charts as charts
from aias_app.report.chart import Chart
from aias_app.study import cohort
from aias_app.study.editing.covariates import add_covariates, covariate_columns, remove_covariates
from aias_app.study.state.covariates import Covariate
from aias_app.study.state.study import Study
from aias_app.words import counted, listed

_NO_MODEL = "Run a method here, or build a model in the Model step."
_NO_VARIABLE = "Attach a table with a column of IDs and columns of groups or numbers."


@dataclass(frozen=True, eq=False)
class Explored:
    result: Result
    columns: list[str]
    column: str
    variable: cohort.Variable | None = None
    contrast: cohort.Contrast | None = None
    trouble: str = _NO_VARIABLE  # why there is no contrast


def explore(result: Result, study: Study, column: str | None, job: Job) -> Explored:
    """By the first column there is, unless one is named. An empty name asks for none."""
    columns = cohort.columns(study, result.names)
    if column not in ("", *columns):
        column = next(iter(columns), "")
    _ = result.scores, result.aligned  # worked out here, and not on the window's thread
    if not column:
        return Explored(result, list(columns), "")
    variable = None
    try:
        variable = cohort.Variable.of(column, columns[column], result.names)
        return Explored(result, list(columns), column, variable, cohort.contrast(result, variable))
    except InputError as error:
        return Explored(result, list(columns), column, variable, trouble=f"Not tested: {error}.")


class Cohort(View):
    needs_runs = False

    def __init__(self, document: Document, lab: Lab) -> None:
        super().__init__(document, lab)
        self.explored: Explored | None = None
        self._asked: object = None
        self._column: str | None = None
        self._job: Job | None = None
        self.model = chooser("The model to explore", self.refresh)
        self.column = chooser("What to colour and test by", self._choose_column)
        self.pair = chooser("The groups to set against each other", self.refresh)
        self.across, self.up = (self._spin(name, 1, 99) for name in ("Mode across", "Mode up"))
        self.up.setValue(2)
        self.times = self._spin("Draw the difference this many times as large", 1, 20)
        self.times.setPrefix("× ")
        self.modes = QSlider(Qt.Orientation.Horizontal)
        self.modes.setValue(3)
        self.modes.setPageStep(1)
        self.modes.setFixedWidth(150)
        self.modes.setAccessibleName("Modes used")
        self.modes.setToolTip("Modes used")
        self.modes.valueChanged.connect(self._slide)
        self.detach = button("Remove column", self._remove_column)
        self._lay_out()
        for signal in (document.result_changed, document.selection_changed):
            signal.connect(self.refresh)

    def _spin(self, name: str, low: int, high: int) -> QSpinBox:
        box = QSpinBox(minimum=low, maximum=high)
        box.setToolTip(name)
        box.setAccessibleName(name)
        box.valueChanged.connect(self.refresh)
        return box

    def _lay_out(self) -> None:
        choices = QWidget()
        row = QHBoxLayout(choices)
        row.setContentsMargins(0, 0, 0, 0)
        self.attach_button = button("Attach table…", self.choose_table, "table-plus")
        for part in (label("Model"), self.model, label("By"), self.column, self.attach_button):
            row.addWidget(part)
        row.addWidget(self.detach)
        row.addStretch()
        self.grid.addWidget(choices, 0, 0, 1, 2)
        scores = self.add_panel({"Scores": self._scores}, 1, 0)
        scores.add_controls([label("Modes ", "muted"), self.across, self.up])
        self.add_panel({"Mean shapes": self._means}, 1, 1)
        self._rebuilt = self.add_panel({"Reconstruction": self._reconstruction}, 2, 0)
        self._rebuilt.add_controls([self.modes])
        self.add_panel({"Difference": self._difference}, 2, 1).add_controls([self.pair, self.times])

    def prepare(self) -> None:
        models: dict[str, Result] = {each.name: each.result for each in self.lab.assessed}
        titles = {name: name for name in models}
        if self.document.result:
            models[""], titles[""] = self.document.result, "Of the Model step"
        fill(self.model, titles)
        result = models.get(self.model.currentData())
        study = self.document.study
        if (asked := (result, study.covariates, study.specimens, self._column)) != self._asked:
            self._asked = asked
            self._explore(result)
        explored = self.explored
        columns = ["", *explored.columns] if explored else []
        fill(self.column, {c: c or "Nothing" for c in columns}, explored and explored.column)
        self.detach.setVisible(self.column.currentData() in study.covariates)
        labels = explored.contrast.labels if explored and explored.contrast else ()
        pairs = combinations(labels, 2)
        fill(self.pair, {place: f"{a} → {b}" for place, (a, b) in enumerate(pairs)})
        self.pair.setVisible(len(labels) > 2)
        if explored:
            count = len(explored.result.model.modes)
            self.modes.setMaximum(count)
            for box in (self.across, self.up):
                box.setMaximum(max(count, 2))

    def _explore(self, result: Result | None) -> None:
        if self._job:
            self._job.cancel()
        if result is None:
            self.explored = None
            return
        work = partial(explore, result, self.document.study, self._column)
        self._job = self.document.jobs.start(work, "Testing the groups", on_done=self._show)

    def _show(self, explored: Explored) -> None:
        self.explored = explored
        self.refresh()

    def _choose_column(self) -> None:
        self._column = self.column.currentData()
        self.refresh()

    def _slide(self) -> None:
        self._rebuilt.draw()

    def _scores(self, panel: Panel) -> Drawing:
        if not (explored := self.explored):
            return _NO_MODEL
        modes = self.across.value() - 1, self.up.value() - 1
        chart = charts.mode_against_mode(explored.result, modes, explored.variable)
        if (curved := charts.most_curved(explored.result)) and curved != modes:
            return chart, f"Modes {curved[0] + 1} and {curved[1] + 1} follow a curve."
        return _captioned(chart, panel)

    def _means(self, panel: Panel) -> Drawing:
        if not (self.explored and self.explored.contrast):
            return self.explored.trouble if self.explored else ""
        return _captioned(charts.mean_shapes(self.explored.contrast), panel)

    def _difference(self, panel: Panel) -> Drawing:
        if not (self.explored and (contrast := self.explored.contrast)):
            return "How one group's mean differs from another's." if self.explored else ""
        pair = list(combinations(range(len(contrast.labels)), 2))[self.pair.currentIndex()]
        return _captioned(charts.difference(contrast, pair, self.times.value()), panel)

    def _reconstruction(self, panel: Panel) -> Drawing:
        if not self.explored:
            return ""
        result, current = self.explored.result, self.document.current
        names = result.names
        row = names.index(current) if current in names else 0
        return _captioned(charts.reconstruction(result, row, self.modes.value()), panel)

    def choose_table(self) -> None:
        if path := choose_file(self, "Attach groups or covariates", TABLE_KINDS):
            self.attach_table(path)

    def attach_table(self, path: Path) -> None:
        study = self.document.study
        self.document.jobs.start(
            lambda job: covariate_columns(study, read_covariates(path)),
            f"Reading {path.name}",
            on_done=lambda found: self._attached(path, *found),
        )

    def _attached(self, path: Path, columns: Mapping[str, Covariate], unmatched: list[str]) -> None:
        document, names = self.document, list(self.document.study.specimens)
        alone = replace(document.study, covariates=columns)
        matched = set[str]().union(*map(alone.covariate, columns))
        if not matched:
            examples = f"none of its IDs ({listed(unmatched)}) is a curve's ({listed(names)})"
            return document.complain(f"{path.name} was not attached: {examples}.")
        self._column = next(iter(columns))
        document.edit("Attach table", add_covariates, columns)
        text = f"Attached {counted(len(columns), 'column')} to {counted(len(matched), 'curve')}."
        without = [name for name in names if name not in matched]
        if unmatched:
            text += f" No curve is named {listed(unmatched)}."
        if without:
            text += f" There is no value for {listed(without)}."
        if unmatched or without:
            document.notify(text, level="warning", key="covariates")
        else:
            document.say(text)

    def _remove_column(self) -> None:
        self.document.edit("Remove column", remove_covariates, self.column.currentData())


def _captioned(chart: Chart, panel: Panel) -> Drawing:
    """An enlarged panel shows the caption by itself."""
    return chart, "" if panel.large else chart.caption
