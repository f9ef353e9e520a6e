"""How well shape tells the groups apart, and the shape that does it."""

from collections.abc import Callable
from functools import partial

from aias_app.gui.core.document import Document
from aias_app.gui.plots.panel import Drawing, Panel
from aias_app.gui.plots.sheet import Sheet
from aias_app.gui.results.source import Source
from aias_app.gui.results.tab import Tab, captioned
from aias_app.report import contrast_charts, results_tables, results_wording
from aias_app.report.chart import Chart
from aias_app.study.results.contrast import Contrast


class ClassificationTab(Tab):
    def __init__(self, document: Document, source: Source) -> None:
        super().__init__(document, source)
        self.sheet = Sheet(document)
        self.grid.addWidget(self.sheet, 0, 0, 1, 2)
        self.add_panel({"Along the axis": partial(self._drawn, contrast_charts.along_axis)}, 1, 0)
        self.add_panel({"Its shapes": partial(self._drawn, contrast_charts.axis_shapes)}, 1, 1)
        for panel in self.panels:
            panel.setMinimumHeight(220)

    def prepare(self) -> None:
        if shape := self.source.analysis and self.source.analysis.shape:
            lead = results_wording.classed(shape) or f"{shape.variable.name} makes no groups."
            self.sheet.show_table(results_tables.confusion(shape), lead)
        else:
            self.sheet.show_table(None, self.why_none())

    def _drawn(self, chart: Callable[[Contrast], Chart], panel: Panel) -> Drawing:
        shape = self.source.analysis and self.source.analysis.shape
        return captioned(chart(shape), panel) if shape else ""
