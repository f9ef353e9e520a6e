"""Asking for a chart's title and the titles of its axes."""

from PySide6.QtWidgets import QDialog, QFormLayout, QLineEdit, QWidget

from aias_app.gui.controls.widgets import answers, button
from aias_app.report.chart import Chart
from aias_app.study.state.report_plan import Titles


class TitlesDialog(QDialog):
    """A field that is left empty keeps the chart's own title."""

    def __init__(self, parent: QWidget, chart: Chart, chosen: Titles) -> None:
        super().__init__(parent)
        self.setWindowTitle("Titles")
        self.setMinimumWidth(420)
        self.fields = [
            QLineEdit(text, placeholderText=own)
            for text, own in zip(chosen, chart.titles, strict=True)
        ]
        form = QFormLayout(self)
        for name, field in zip(("Title", "Across", "Up"), self.fields, strict=True):
            if name == "Title" or not chart.shapes:
                form.addRow(name, field)
        form.addRow(answers(self, button("Change", self.accept)))

    @property
    def titles(self) -> Titles:
        return Titles(*(field.text() or field.placeholderText() for field in self.fields))
