"""What each panel draws of the moment that is shown."""

import numpy as np
from numpy.typing import NDArray

from aias_app.curves.curve import Array
from aias_app.gui.document import Document
from aias_app.gui.modelling.panel import Drawing, Panel
from aias_app.gui.modelling.still import Still
from aias_app.gui.widgets import counted
from aias_app.report import model_charts as charts

MOST_LINES, MOST_CELLS, MOST_DOTS = 60, 40, 3000
_NO_CURVES = "Import curves to score them on this model."


class Views:
    still: Still

    def __init__(self, document: Document) -> None:
        self._document = document
        self.history: Array = np.empty((0, 3))
        self.step = -1  # of the history
        self.total = 0  # curves, of which the still may hold only those being searched
        self.warp_reach = 0.0  # it only grows, so that the axis keeps still
        self.modes = [0, 1]  # across and up, in the scatter

    def overlay(self, panel: Panel) -> Drawing:
        if not self.still.scored:
            return _NO_CURVES
        rows, note = self._sample(MOST_LINES)
        return charts.overlay(self.marked(rows)), note

    def gallery(self, panel: Panel) -> Drawing:
        if not self.still.scored:
            return _NO_CURVES
        rows, note = self._sample(MOST_CELLS)
        roomy = panel.view.width() * panel.view.height() / len(rows) > 100**2
        marks = 64 if roomy else 16
        return charts.gallery(self.marked(rows), panel.view.aspect, roomy, marks), note

    def strip(self, panel: Panel) -> Drawing:
        if not len(self.still.model.modes):
            return "The curves all have one shape, so there are no modes."
        modes, steps = (4, 7) if panel.large else (3, 3)
        return charts.mode_strip(self.still.model, panel.view.aspect, modes, steps), ""

    def scores(self, panel: Panel) -> Drawing:
        if not (scored := self.still.scored):
            return _NO_CURVES
        rows, note = self._sample(MOST_DOTS)
        points, poor = scored.scores[rows], scored.poor_fits[rows]
        across, up = self.modes
        return charts.scatter(self._names(rows), points, poor, self.still.model, (across, up)), note

    def residuals(self, panel: Panel) -> Drawing:
        if not (scored := self.still.scored):
            return _NO_CURVES
        rows, note = self._sample(MOST_DOTS)
        values, poor = scored.residuals[rows], scored.poor_fits[rows]
        return charts.residuals(self._names(rows), values, poor), note

    def variance(self, panel: Panel) -> Drawing:
        return charts.variance(self.still.model), ""

    def left_out(self, panel: Panel) -> Drawing:
        if not (errors := self.still.left_out):
            return "Of so many curves, this is worked out for the finished model only."
        note = f"{len(errors.rows):,} of {errors.total:,} were left out in turn."
        return charts.left_out(self.still.model, errors), note if errors.sampled else ""

    def warps(self, panel: Panel) -> Drawing:
        if self.still.positions is None:
            return ""
        rows, note = self._sample(MOST_LINES)
        points = charts.departures(self.still.positions[rows], self.still.model.closed)
        self.warp_reach = max(self.warp_reach, float(np.abs(points[..., 1]).max()))
        return charts.warps(self._names(rows), points, self.warp_reach), note

    def description_length(self, panel: Panel) -> Drawing:
        return (charts.description_length(self.history, self.step), "") if len(self.history) else ""

    def proximity(self, panel: Panel) -> Drawing:
        return (charts.proximity(self.history, self.step), "") if len(self.history) else ""

    def marked(self, rows: NDArray[np.intp]) -> charts.Marked:
        scored = self.still.scored
        assert scored
        curves = [scored.curves[row] for row in rows]
        return charts.Marked.of(curves, scored.shapes[rows], self.still.model)

    def _names(self, rows: NDArray[np.intp]) -> list[str]:
        assert self.still.scored
        return [self.still.scored.curves[row].name for row in rows.tolist()]

    def _sample(self, most: int) -> tuple[NDArray[np.intp], str]:
        rows = self.still.sample(most, self._document.selection)
        total = max(self.total, len(self.still.row_of))
        note = f"A sample: {len(rows):,} of {counted(total, 'curve')}."
        return rows, note if len(rows) < total else ""
