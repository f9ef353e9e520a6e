"""Where the user says what to set shape against, and what to hold equal."""

from PySide6.QtGui import QAction
from PySide6.QtWidgets import QCheckBox, QHBoxLayout, QMenu, QPushButton, QWidget

from aias_app.gui.controls.choosers import chooser, fill
from aias_app.gui.controls.widgets import label, literal
from aias_app.gui.results.source import Question, Source
from aias_app.words import listed


class QuestionBar(QWidget):
    def __init__(self, source: Source) -> None:
        super().__init__()
        self._source = source
        self.by = chooser("What to set shape and the measurements against", self._choose)
        self.by.setMaxVisibleItems(25)
        self.adjust, self.held = QPushButton(), QMenu(self)
        self.adjust.setToolTip("What to hold equal")
        self.adjust.setMenu(self.held)
        self.adjust.setMaximumWidth(260)
        self.held.aboutToShow.connect(self._offer)
        self.held.triggered.connect(self._toggle)
        self.reported = QCheckBox("In the report")
        self.reported.setToolTip("Keep this analysis for the study report")
        self.reported.clicked.connect(source.set_reported)
        row = QHBoxLayout(self)
        row.setContentsMargins(0, 0, 0, 0)
        for part in (label("By"), self.by, label(" Adjust for"), self.adjust, self.reported):
            row.addWidget(part)
        row.addStretch()
        source.changed.connect(self._show)
        self._show()

    def _show(self) -> None:
        source = self._source
        question, offered = source.question, source.table.variables if source.table else []
        fill(self.by, {name: name or "Nothing" for name in ("", *offered)}, question.by)
        self.adjust.setText(literal(listed(question.adjust, 3)) or "Nothing")
        self.adjust.setEnabled(bool(question.by) and len(offered) > 1)
        self.reported.setEnabled(bool(question.by))
        self.reported.setChecked(question in source.reported)

    def _offer(self) -> None:
        question, table = self._source.question, self._source.table
        self.held.clear()
        for name in table.variables if table else ():
            if name != question.by:
                entry = self.held.addAction(literal(name))
                entry.setData(name)
                entry.setCheckable(True)
                entry.setChecked(name in question.adjust)

    def _toggle(self, entry: QAction) -> None:
        held = tuple(each.data() for each in self.held.actions() if each.isChecked())
        self._source.ask(Question(self._source.question.by, held))

    def _choose(self) -> None:
        self._source.ask(Question(self.by.currentData(), self._source.question.adjust))
