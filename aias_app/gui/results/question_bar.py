"""Where the user says what to set shape against, and what to hold equal."""

from dataclasses import replace
from functools import partial

from PySide6.QtGui import QAction
from PySide6.QtWidgets import QCheckBox, QHBoxLayout, QMenu, QPushButton, QWidget

from aias_app.formats.files import natural_order
from aias_app.gui.controls.choosers import chooser, fill
from aias_app.gui.controls.widgets import action, label, literal
from aias_app.gui.results.source import Source
from aias_app.study.state.report_plan import Question
from aias_app.words import listed


class QuestionBar(QWidget):
    def __init__(self, source: Source) -> None:
        super().__init__()
        self._source = source
        self.by = chooser("What to set shape and the measurements against", self._choose)
        self.by.setMaxVisibleItems(25)
        self.reference = chooser("The group that the others are set against", self._refer)
        self.adjust, self.held = QPushButton(), QMenu(self)
        self.adjust.setToolTip("What to hold equal")
        self.adjust.setMenu(self.held)
        self.adjust.setMaximumWidth(260)
        self.held.aboutToShow.connect(self._offer)
        self.held.triggered.connect(self._toggle)
        self.reported = QCheckBox("In the report")
        self.reported.setToolTip("Keep this analysis for the study report")
        self.reported.clicked.connect(source.set_reported)
        self.kept, self.list = QPushButton(), QMenu(self)
        self.kept.setMenu(self.list)
        self.list.aboutToShow.connect(self._list)
        row = QHBoxLayout(self)
        row.setContentsMargins(0, 0, 0, 0)
        self._against = label(" Against")
        by = label("By"), self.by, self._against, self.reference
        for part in (*by, label(" Adjust for"), self.adjust, self.reported, self.kept):
            row.addWidget(part)
        row.addStretch()
        source.changed.connect(self._show)
        self._show()

    def _show(self) -> None:
        source = self._source
        question, offered = source.question, source.table.variables if source.table else []
        fill(self.by, {name: name or "Nothing" for name in ("", *offered)}, question.by)
        levels = source.analysis.sample.variable.levels if source.analysis else ()
        if levels or not source.busy:  # or it would flicker while the test runs
            fill(
                self.reference,
                {a: a for a in sorted(levels, key=natural_order)},
                "".join(levels[:1]),
            )
            for part in (self._against, self.reference):
                part.setVisible(bool(levels))
        self.adjust.setText(literal(listed(question.adjust, 3)) or "Nothing")
        self.adjust.setEnabled(bool(question.by) and len(offered) > 1)
        self.reported.setEnabled(bool(question.by))
        self.reported.setChecked(question in source.reported)
        self.kept.setText(f"{len(source.reported)} in the report")
        self.kept.setVisible(any(each != question for each in source.reported))

    def _list(self) -> None:
        self.list.clear()
        for each in self._source.reported:
            text = each.by + f", adjusted for {listed(each.adjust)}" * bool(each.adjust)
            self.list.addAction(action(self.list, literal(text), partial(self._source.ask, each)))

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
        self._source.ask(replace(self._source.question, adjust=held))

    def _refer(self) -> None:
        self._source.ask(replace(self._source.question, reference=self.reference.currentData()))

    def _choose(self) -> None:
        self._source.ask(Question(self.by.currentData(), self._source.question.adjust))
