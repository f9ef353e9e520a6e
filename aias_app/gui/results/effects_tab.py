"""Each measurement and mode against the variable."""

from PySide6.QtWidgets import QSizePolicy

from aias_app.gui.controls.choosers import chooser, fill
from aias_app.gui.core.document import Document
from aias_app.gui.plots.panel import Drawing, Panel
from aias_app.gui.plots.sheet import Sheet
from aias_app.gui.results.source import Source
from aias_app.gui.results.tab import Tab, captioned
from aias_app.report import effect_charts, results_tables, results_wording
from aias_app.report.results_tables import less


class EffectsTab(Tab):
    def __init__(self, document: Document, source: Source) -> None:
        super().__init__(document, source)
        self.sheet = Sheet(document)
        self.sheet.setSizePolicy(QSizePolicy.Policy.Ignored, QSizePolicy.Policy.Ignored)
        self.group = chooser("The group to set against the first", self.refresh)
        self.figure = chooser("The measurement or mode to plot", self._choose)
        self.grid.addWidget(self.sheet, 0, 0, 2, 1)
        self.add_panel({"Effects": self._forest}, 0, 1).add_controls([self.group])
        self.add_panel({"Values": self._values}, 1, 1).add_controls([self.figure])
        for column, share in enumerate((5, 4)):
            self.grid.setColumnStretch(column, share)
        for row, share in enumerate((3, 2)):
            self.grid.setRowStretch(row, share)

    def prepare(self) -> None:
        analysis = self.source.analysis
        levels = analysis.sample.variable.levels if analysis else ()
        effects = analysis.effects if analysis else ()
        groups = range(1, len(levels))
        fill(self.group, {k: less(analysis.sample.variable, k) for k in groups} if analysis else {})
        strongest = min(effects, key=lambda each: each.effect.p).column.name if effects else ""
        figures = {each.column.name: each.column.label for each in effects}
        fill(self.figure, figures, self.source.view.figure or strongest)
        self.group.setVisible(len(levels) > 2)
        self.figure.setVisible(bool(effects))
        if analysis:
            table = results_tables.effects(analysis, self.group.currentData())
            self.sheet.show_table(table, results_wording.asked(analysis.sample))
        else:
            self.sheet.show_table(None, self.source.trouble or self.why_none())

    def _choose(self) -> None:
        self.source.set_view(figure=self.figure.currentData())

    def _forest(self, panel: Panel) -> Drawing:
        if not (analysis := self.source.analysis):
            return ""
        return captioned(effect_charts.forest(analysis, self.group.currentData() or 1), panel)

    def _values(self, panel: Panel) -> Drawing:
        if not ((analysis := self.source.analysis) and analysis.effects):
            return ""
        column = analysis.table.column(self.figure.currentData())
        return captioned(effect_charts.figure_against(analysis, column), panel)
