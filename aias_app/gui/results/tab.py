"""What the tabs of the Results step have in common."""

from aias_app.gui.core.document import Document
from aias_app.gui.plots.grid import PanelGrid
from aias_app.gui.plots.panel import Drawing, Panel
from aias_app.gui.results.source import Source
from aias_app.report.chart import Chart

_NO_VARIABLE = "Choose a variable under “By”, or attach a table of groups or numbers."


class Tab(PanelGrid):
    asks = True  # it shows the answer to the question in the page's bar

    def __init__(self, document: Document, source: Source) -> None:
        super().__init__(document)
        self.source = source
        source.changed.connect(self.refresh)

    def why_none(self) -> str:
        """Of there being no analysis of shape."""
        source = self.source
        if source.busy or not source.table:
            return ""
        if source.table.unmodelled:
            return f"There is no shape model: {source.table.unmodelled}."
        if source.analysis:
            return "Too few shapes in the model have a value."
        return source.trouble if source.question.by else _NO_VARIABLE


def captioned(chart: Chart, panel: Panel) -> Drawing:
    """An enlarged panel shows the caption by itself."""
    return chart, "" if panel.large else chart.caption
