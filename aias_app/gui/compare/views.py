"""The tabs that set the shown runs side by side."""

from collections.abc import Callable

import numpy as np

from aias_app.gui.compare.lab import Lab
from aias_app.gui.compare.view import View
from aias_app.gui.controls.choosers import chooser, fill
from aias_app.gui.core.document import Document
from aias_app.gui.plots.panel import Drawing, Panel
from aias_app.gui.plots.sheet import Sheet
from aias_app.report import comparison_charts as charts
from aias_app.report import comparison_shapes as shapes
from aias_app.report import comparison_tables, comparison_wording
from aias_app.report.chart import Chart
from aias_app.report.line_charts import Series, history_chart
from aias_app.study.comparison.assessment import MEASURES, STRICT, Assessment
from aias_app.study.comparison.ranking import Comparison, colours

_NO_MARKS = "This takes marks that slide along curves, and shapes that differ."


class RunsView(View):
    comparison: Comparison | None = None

    def prepare(self) -> None:
        self.comparison = self.lab.comparison

    def drawn(
        self, chart: Callable[[Comparison], Chart], absent: str = ""
    ) -> Callable[[Panel], Drawing]:
        def draw(panel: Panel) -> Drawing:
            made = self.comparison and chart(self.comparison)
            return (made, "") if made and made.layers else absent

        return draw

    def history(self, panel: Panel) -> Drawing:
        lab, done = self.lab, self.comparison.runs if self.comparison else ()
        if not (lab.queue and lab.moments):
            return self.drawn(charts.history, "None of these runs searched." * bool(done))(panel)
        plan, (seconds, lengths, _) = lab.queue[0], np.array(lab.moments).T
        others = [each for each in done if each.name != plan.name]
        colour = colours([*(each.run for each in others), plan])[plan.name]
        running = [Series(plan.name, seconds, lengths, colour)]
        return charts.history(Comparison(others), running) if others else history_chart(running), ""

    def strips(self, panel: Panel) -> Drawing:
        if not self.comparison:
            return ""
        chart = shapes.mode_strips(self.comparison, panel.view.aspect, 3 + panel.large)
        return chart, "" if panel.large else "Dashed is −3 SD, solid +3 SD and grey the mean."

    def marks(self, panel: Panel) -> Drawing:
        if not self.comparison:
            return ""
        row = self.row(self.comparison)
        note = f"{self.comparison.specimens[row].name}. Pick another in the list or in a chart."
        return shapes.marks_on(self.comparison, row, panel.view.aspect), note

    def row(self, comparison: Comparison) -> int:
        """That of the selected curve, or else of one that tells the runs apart."""
        names, current = comparison.runs[0].run.curves, self.document.current
        return names.index(current) if current in names else shapes.most_disputed(comparison)


class Ranking(RunsView):
    def __init__(self, document: Document, lab: Lab) -> None:
        super().__init__(document, lab)
        self.sheet = Sheet(document)
        self.rank_by = chooser("Rank the runs by", self._rank)
        self.grid.addWidget(self.sheet, 0, 0)
        views = {
            "Differences": self.drawn(charts.differences, "This takes two ranked runs."),
            "At each landmark": self._by_landmark,
        }
        panel = self.add_panel(views, 1, 0)
        panel.add_controls([self.rank_by])
        panel.setMinimumHeight(175)

    def prepare(self) -> None:
        super().prepare()
        if not (comparison := self.comparison):
            return self.sheet.show_table(None, "The first run is on its way.")
        lead, notes = (
            comparison_wording.outcome(comparison),
            comparison_wording.cautions(comparison),
        )
        self.sheet.show_table(comparison_tables.ranking(comparison), lead, notes)
        offered = (key for key in MEASURES if key in (*comparison.measures, STRICT))
        titles = {key: f"By {MEASURES[key].title.lower()}" for key in offered}
        awaited = self.lab.strict and self.lab.rank_by == STRICT
        fill(self.rank_by, titles, STRICT if awaited else comparison.rank_by)

    def _by_landmark(self, panel: Panel) -> Drawing:
        if not (self.comparison and (chart := charts.by_landmark(self.comparison)).layers):
            return "Place or import landmarks: they tell which run finds the same anatomy."
        return chart, ""

    def _rank(self) -> None:
        self.lab.rank(self.rank_by.currentData())


class Quality(RunsView):
    def __init__(self, document: Document, lab: Lab) -> None:
        super().__init__(document, lab)
        self._history = self.add_panel({"DL against time": self.history}, 0, 0)
        left_out = {"Plain leave-one-out": self.drawn(charts.leave_one_out), "Strict": self._strict}
        self.left_out = self.add_panel(left_out, 0, 1)
        self.left_out.tabs.currentChanged.connect(self._want_strict)
        self.add_panel({"Compactness": self.drawn(charts.compactness)}, 1, 0)
        others = {"Specificity": charts.specificity, "Coverage": charts.coverage}
        self.add_panel({name: self.drawn(chart, _NO_MARKS) for name, chart in others.items()}, 1, 1)
        lab.ticked.connect(self._tick)

    def _tick(self) -> None:
        if self._history.isVisible():
            self._history.draw()

    def _want_strict(self, tab: int) -> None:
        if tab:
            self.lab.measure_strictly()

    def _strict(self, panel: Panel) -> Drawing:
        if not self.comparison:
            return ""
        chart = charts.leave_one_out(self.comparison, strict=True)
        lacking = [each.name for each in self.comparison.runs if STRICT not in each.figures]
        if lacking and self.lab.busy:
            return chart, "Searching again without each fifth of the curves…"
        return chart, f"Not measured for {', '.join(lacking)}." if lacking else ""


class Modes(RunsView):
    def __init__(self, document: Document, lab: Lab) -> None:
        super().__init__(document, lab)
        self.add_panel({"Modes at ±3 SD": self.strips}, 0, 0).setMinimumHeight(240)
        self.sheet = Sheet(document)
        self.grid.addWidget(self.sheet, 1, 0)

    def prepare(self) -> None:
        super().prepare()
        self.sheet.show_table(
            comparison_tables.variance_by_mode(self.comparison) if self.comparison else None
        )


class Marks(RunsView):
    def __init__(self, document: Document, lab: Lab) -> None:
        super().__init__(document, lab)
        self.run = chooser("The run whose curves are shown", self.refresh)
        self.add_panel({"Marks on one curve": self.marks}, 0, 0, 1, 2)
        warps = self.drawn(lambda each: charts.warps_of(each, self.row(each)), _NO_MARKS)
        self.add_panel({"Its warps": warps}, 1, 0)
        of_run = {"All curves": self._all_curves, "All warps": self._all_warps}
        self.add_panel(of_run, 1, 1).add_controls([self.run])
        document.selection_changed.connect(self.refresh)

    def prepare(self) -> None:
        super().prepare()
        runs = self.comparison.runs if self.comparison else ()
        fill(self.run, {each.name: each.name for each in runs})

    def _chosen(self) -> Assessment | None:
        return self.comparison[self.run.currentData()] if self.comparison else None

    def _all_curves(self, panel: Panel) -> Drawing:
        run = self._chosen()
        return (shapes.all_curves(run, panel.view.aspect), shapes.sampled(run)) if run else ""

    def _all_warps(self, panel: Panel) -> Drawing:
        if not (self.comparison and (run := self._chosen())):
            return ""
        return shapes.all_warps(run, self.comparison.colours[run.name]), shapes.sampled(run)
