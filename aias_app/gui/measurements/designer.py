"""The editor of the protocol's measurements. The step in hand is drawn as it is made."""

from functools import partial

from PySide6.QtCore import Qt
from PySide6.QtWidgets import (
    QDialog,
    QGridLayout,
    QHBoxLayout,
    QMenu,
    QPushButton,
    QTreeWidget,
    QTreeWidgetItem,
    QWidget,
)

from aias_app.curves.construction import Construction, renamed
from aias_app.curves.protocol import Protocol
from aias_app.curves.protocols import BUILT_IN
from aias_app.errors import InputError
from aias_app.gui.controls.widgets import action, button, label, tooltip
from aias_app.gui.measurements.live import Live
from aias_app.gui.measurements.step_form import StepForm
from aias_app.measuring.kinds import traced_parts, what_each_gives, wording
from aias_app.report.overlay_style import reading_of
from aias_app.study.editing import measurements

_ABOUT = (
    "Make points, lines and circles from what is traced, then distances, angles, areas and ratios "
    "from those. Every specimen is measured so."
)


class Designer(QDialog):
    def __init__(self, live: Live, parent: QWidget) -> None:
        super().__init__(parent)
        self.setWindowTitle("Measurements")
        self._live, self._document = live, live.editor.document
        self._listed: object = None
        self.steps, self.form = QTreeWidget(), StepForm()
        self.steps.setAccessibleName("Steps")
        self.steps.setHeaderLabels(["Step", "Is"])
        self.steps.setRootIsDecorated(False)
        self.steps.setColumnWidth(0, 160)
        self.outcome = label(wrap=True)
        self.keep = button("Add", self._keep, role="primary")
        self.new, self.remove = button("New", self._begin), button("Remove", self._remove)
        self.ready_made, self._offers = QPushButton("Add built-in"), QMenu(self)
        self.ready_made.setMenu(self._offers)
        row, close = QHBoxLayout(), button("Close", self.reject)
        for each in (self.new, self.remove, self.ready_made, None, self.keep, close):
            if each:
                each.setAutoDefault(False)
            row.addWidget(each) if each else row.addStretch(1)
        self.keep.setDefault(True)
        grid = QGridLayout(self)
        for part in (label(_ABOUT, "muted", wrap=True), self.steps, self.form, self.outcome):
            grid.addWidget(part)
        grid.addLayout(row, 4, 0)
        grid.setRowStretch(1, 1)
        self.resize(480, 620)
        self.steps.itemSelectionChanged.connect(self._load)
        self.form.edited.connect(self._try)
        live.changed.connect(self._follow)
        self.finished.connect(self._stop)
        self._document.was_reset.connect(self.reject)

    def begin(self) -> None:
        self.show()
        self.activateWindow()
        self._listed = None
        self._follow()

    @property
    def _old(self) -> str:
        """The name of the step that is being changed; nothing while one is being added."""
        return next((each.text(0) for each in self.steps.selectedItems()), "")

    def _follow(self) -> None:
        if not self.isVisible():
            return
        live, protocol = self._live, self._document.study.protocol
        if (live.steps, protocol) != self._listed:
            self._listed = live.steps, protocol
            self._list(protocol)
        found, name = live.found, live.focus
        if column := next(
            (c for c in live.columns if c.name == name and name in found.values), None
        ):
            self.outcome.setText(f"On this specimen: {reading_of(found, column, live.unit)}")
        elif name:
            drawn = "It is drawn on the specimen." * (name in found.constructions)
            self.outcome.setText(found.notes.get(name) or drawn)

    def _list(self, protocol: Protocol) -> None:
        self.steps.blockSignals(True)
        self.steps.clear()
        measured = {column.name for column in self._live.columns}
        for step in self._live.steps:
            item = QTreeWidgetItem(self.steps, [step.name, wording(step)])
            item.setToolTip(1, tooltip(step.definition or wording(step)))
            font = item.font(0)
            font.setBold(step.name in measured)
            item.setFont(0, font)
        self.steps.blockSignals(False)
        self.steps.scrollToBottom()
        self._offers.clear()
        for each in BUILT_IN:
            self._offers.addAction(action(self._offers, each.name, partial(self._add, each)))
        self._load()

    def _load(self) -> None:
        """A step may use only what comes before it."""
        steps, old = self._live.steps, self._old
        place = next((n for n, each in enumerate(steps) if each.name == old), len(steps))
        sorts = traced_parts(self._document.study.protocol) | what_each_gives(steps[:place])
        self.keep.setText("Change" if old else "Add")
        self.remove.setEnabled(bool(old))
        self.new.setEnabled(bool(old))
        self.form.load(sorts, {each.name for each in steps}, steps[place] if old else None)

    def _try(self) -> None:
        try:
            step = self.form.step
            study = measurements.put_step(self._document.study, self._live.steps, step, self._old)
        except InputError as error:
            self._live.show("")
            self.outcome.setText(str(error))
        else:
            self._live.show(step.name, study.protocol.measurements)
        self.keep.setEnabled(bool(self._live.focus))

    def _keep(self) -> None:
        step: Construction = self.form.step
        text = f"{self.keep.text()} {step.name}"
        self._document.edit(text, measurements.put_step, self._live.steps, step, self._old)
        self.form.kind.setFocus(Qt.FocusReason.OtherFocusReason)

    def _begin(self) -> None:
        self.steps.clearSelection()

    def _remove(self) -> None:
        try:
            study = measurements.remove_step(self._document.study, self._live.steps, self._old)
        except InputError as error:
            self.outcome.setText(str(error))
        else:
            self._document.edit(f"Remove {self._old}", lambda _: study)

    def _add(self, built_in: Protocol) -> None:
        """A lone structure stands for a lone structure, whatever their names."""
        protocol, more = self._document.study.protocol, built_in.measurements
        if len(protocol.structures) == len(built_in.structures) == 1:
            more = renamed(more, {built_in.parts[0]: protocol.parts[0]})
        elif lacking := [s.name for s in built_in.structures if s.name not in protocol.parts]:
            self.outcome.setText(f"{built_in.name} needs structures named {', '.join(lacking)}.")
            return
        self._document.edit("Add measurements", measurements.add_steps, self._live.steps, more)

    def _stop(self) -> None:
        self._live.show("")
