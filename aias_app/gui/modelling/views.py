"""What each panel draws of the moment that is shown."""

from dataclasses import replace

import numpy as np
from numpy.typing import NDArray

from aias_app.curves.curve import Array
from aias_app.gui.core.document import Document
from aias_app.gui.modelling.state import ModelState
from aias_app.gui.plots.panel import Drawing, Panel
from aias_app.report import model_charts as charts
from aias_app.report import shape_charts
from aias_app.report.chart import Chart

MOST_LINES, MOST_CELLS, MOST_DOTS = 80, 40, 3000  # curves; three times these, enlarged
_RISE = 0.5  # of the description length, which would look like a fault
_NO_CURVES = "Import curves, or drop them here, to score them on this model."


class Views:
    def __init__(self, document: Document) -> None:
        self._document = document
        self.shown: ModelState | None = None
        self.history: Array = np.empty((0, 3))
        self.step = -1  # of the history
        self.total = 0  # curves, of which the state may hold only those being searched
        self.warp_reach = 0.0  # it only grows, so that the axis stays put
        self.modes = [0, 1]  # across and up, in the scatter

    @property
    def state(self) -> ModelState:
        assert self.shown
        return self.shown

    def overlay(self, panel: Panel) -> Drawing:
        if not self.state.scored:
            return _NO_CURVES
        rows = self._sample(MOST_LINES, panel)
        return self._noted(shape_charts.overlay(self.marked(rows)), rows)

    def gallery(self, panel: Panel) -> Drawing:
        if not self.state.scored:
            return _NO_CURVES
        rows = self._sample(MOST_CELLS, panel)
        roomy = panel.printing or panel.view.width() * panel.view.height() / len(rows) > 100**2
        marks = 64 if roomy else 16
        return self._noted(
            shape_charts.gallery(self.marked(rows), panel.view.aspect, roomy, marks), rows
        )

    def strip(self, panel: Panel) -> Drawing:
        if not len(self.state.model.modes):
            return "All have one shape, so there are no modes."
        modes, steps = (4, 7) if panel.large else (3, 3)
        return shape_charts.mode_strip(self.state.model, panel.view.aspect, modes, steps), ""

    def scores(self, panel: Panel) -> Drawing:
        if not (scored := self.state.scored):
            return _NO_CURVES
        rows = self._sample(MOST_DOTS, panel)
        points, poor = scored.scores[rows], scored.poor_fits[rows]
        across, up = self.modes
        return self._noted(
            charts.scatter(self._names(rows), points, poor, self.state.model, (across, up)), rows
        )

    def residuals(self, panel: Panel) -> Drawing:
        if not (scored := self.state.scored):
            return _NO_CURVES
        rows = self._sample(MOST_DOTS, panel)
        values, poor = scored.residuals[rows], scored.poor_fits[rows]
        return self._noted(charts.residuals(self._names(rows), values, poor), rows)

    def variance(self, panel: Panel) -> Drawing:
        return charts.variance(self.state.model), ""

    def left_out(self, panel: Panel) -> Drawing:
        if not (errors := self.state.left_out):
            return "Of so many curves, this is worked out for the finished model only."
        note = f"{len(errors.rows):,} of {errors.total:,} were left out in turn."
        return charts.left_out(self.state.model, errors), note if errors.sampled else ""

    def warps(self, panel: Panel) -> Drawing:
        if not (scored := self.state.scored):
            return _NO_CURVES
        rows = self._sample(MOST_LINES, panel)
        topology = self.state.model.topology
        chart = charts.warps(self._names(rows), scored.positions[rows], topology, self.warp_reach)
        assert chart.y.limits
        self.warp_reach = chart.y.limits[1]
        return self._noted(chart, rows)

    def description_length(self, panel: Panel) -> Drawing:
        if not len(self.history):
            return ""
        rose = self.history[-1, 1] > self.history[:, 1].min() + _RISE
        note = "It may rise: only MDL minimises it." if rose else ""
        return charts.description_length(self.history, self.step), note

    def proximity(self, panel: Panel) -> Drawing:
        return (charts.proximity(self.history, self.step), "") if len(self.history) else ""

    def marked(self, rows: NDArray[np.intp]) -> shape_charts.Marked:
        scored = self.state.scored
        assert scored
        return shape_charts.Marked.of(
            scored.specimen_set.take(rows), scored.shapes[rows], self.state.model
        )

    def _names(self, rows: NDArray[np.intp]) -> list[str]:
        assert self.state.scored
        return [self.state.scored.names[row] for row in rows.tolist()]

    def _sample(self, most: int, panel: Panel) -> NDArray[np.intp]:
        return self.state.sample(most * (3 if panel.large else 1), self._document.selection)

    def _noted(self, chart: Chart, rows: NDArray[np.intp]) -> Drawing:
        """A sample says so under the chart, and in the title that an export has."""
        total = max(self.total, len(self.state.row_of))
        if len(rows) == total:
            return chart, ""
        part = f"{len(rows):,} of {total:,} {self.state.model.topology.noun}s"
        return replace(chart, title=f"{chart.title} ({part})"), f"A sample: {part}."
