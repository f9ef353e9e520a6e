"""The dialog in which a protocol is chosen, made and saved."""

from dataclasses import replace
from functools import partial

from PySide6.QtCore import Qt
from PySide6.QtWidgets import (
    QCheckBox,
    QDialog,
    QDialogButtonBox,
    QFormLayout,
    QGridLayout,
    QHBoxLayout,
    QLineEdit,
    QPlainTextEdit,
    QPushButton,
    QWidget,
)

from aias_app.curves.protocol import Protocol
from aias_app.curves.protocols import BUILT_IN
from aias_app.errors import InputError
from aias_app.formats import protocol_file
from aias_app.formats.files import file_names
from aias_app.gui.controls.dialogs import choose_file, choose_target
from aias_app.gui.controls.widgets import action, answers, button, combo_box, label, menu_of, tool
from aias_app.gui.core.document import Document
from aias_app.gui.core.exporting import export
from aias_app.gui.protocols.diagram import Diagram
from aias_app.gui.protocols.tree import LANDMARK, POINT, SHAPES, PartTree
from aias_app.study.editing import protocols
from aias_app.study.state.study import Study
from aias_app.words import counted

KINDS = f"AIAS protocol (*{protocol_file.SUFFIX})"
_HELP = (
    "A structure is a curve, with landmarks on it in their order. A free point lies on no curve. "
    "A new name reaches all that is traced; what you remove is no longer asked for, but is kept."
)


def save_protocol(document: Document, protocol: Protocol, parent: QWidget) -> None:
    name = file_names([protocol.name or "protocol"])[0] + protocol_file.SUFFIX
    if path := choose_target(parent, "Save the protocol", name, KINDS):
        export(document, path, lambda _: protocol_file.write_protocol(path, protocol))


class ProtocolDialog(QDialog):
    def __init__(self, document: Document, parent: QWidget) -> None:
        super().__init__(parent)
        self.setWindowTitle("Protocol")
        self.setAttribute(Qt.WidgetAttribute.WA_DeleteOnClose)
        self._document = document
        self._base = _with_placed_landmarks(document.study)
        self._matched: protocols.Names = {}  # the study's parts in the names of the base
        self.title = QLineEdit(placeholderText="What the study traces, such as Knee")
        self.paired = QCheckBox("Each image shows a left and a right one")
        self.tree, self.diagram = PartTree(), Diagram()
        self.name, self.shape = QLineEdit(), combo_box("Shape", SHAPES)
        self.guide = QPlainTextEdit(placeholderText="What to trace, in a sentence")
        self.guide.setTabChangesFocus(True)
        self.note, self.error = label(role="muted", wrap=True), label(role="error", wrap=True)
        make = partial(action, self)
        self.edits = {
            "structure": make("Structure", partial(self._add, "Open curve"), icon="plus"),
            "landmark": make("Landmark", partial(self._add, LANDMARK), icon="plus"),
            "point": make("Free point", partial(self._add, POINT), icon="plus"),
            "up": make("Move up", partial(self.tree.shift, -1), "Alt+Up", "arrow-up"),
            "down": make("Move down", partial(self.tree.shift, 1), "Alt+Down", "arrow-down"),
            "remove": make("Remove", self._remove, icon="delete-outline"),
        }
        self.starts = [make(each.name, partial(self.start_from, each)) for each in BUILT_IN]
        self._lay_out()
        self.tree.currentItemChanged.connect(self._show_entry)
        self.name.textEdited.connect(self._rename)
        self.shape.activated.connect(self._reshape)
        self.guide.textChanged.connect(self._describe)
        document.was_reset.connect(self.reject)
        self._show(document.part)

    def start_from(self, protocol: Protocol) -> None:
        self._base, self._matched = protocols.with_traced_parts(self._document.study, protocol)
        self._show()

    def accept(self) -> None:
        draft = self.tree.draft()
        renamed = {old: draft.renamed.get(new, new) for old, new in self._matched.items()}
        try:
            revised = protocols.revise_protocol(
                self._document.study, self._protocol(), draft.renamed | renamed, draft.landmarks
            )
        except InputError as error:
            self._complain(error)
            return
        self._document.edit("Edit protocol", lambda _: revised)
        super().accept()

    def _lay_out(self) -> None:
        start = QPushButton("Start from", autoDefault=False)
        from_file = action(self, "A file…", self._open)
        start.setMenu(menu_of(self, [*self.starts, None, from_file]))
        top, bar = QHBoxLayout(), QHBoxLayout()
        for part in (label("Protocol:"), self.title, start):
            top.addWidget(part)
        bar.setSpacing(0)
        for place, each in enumerate(self.edits.values()):
            bar.addWidget(tool(each, text=place < 3))
        bar.insertStretch(3)
        self._form = form = QFormLayout()
        form.addRow("Name:", self.name)
        form.addRow("Shape:", self.shape)
        form.addRow("Guide:", self.guide)
        form.addRow(self.diagram)
        self.guide.setFixedHeight(6 * self.fontMetrics().lineSpacing())
        buttons = answers(self, button("OK", self.accept))
        buttons.addButton(
            button("Save as a file…", self._save), QDialogButtonBox.ButtonRole.ResetRole
        )
        grid = QGridLayout(self)
        grid.addLayout(top, 0, 0, 1, 2)
        grid.addWidget(self.paired, 1, 0, 1, 2)
        grid.addLayout(bar, 2, 0)
        grid.addWidget(self.tree, 3, 0)
        grid.addLayout(form, 3, 1)
        for row, wide in enumerate(
            (label(_HELP, "muted", True), self.note, self.error, buttons), 4
        ):
            grid.addWidget(wide, row, 0, 1, 2)
        grid.setColumnStretch(0, 5)
        grid.setColumnStretch(1, 4)
        grid.setRowStretch(3, 1)
        self.error.hide()
        self.resize(720, 500)

    def _protocol(self) -> Protocol:
        draft, name, paired = self.tree.draft(), self.title.text().strip(), self.paired.isChecked()
        made = Protocol(name, draft.structures, draft.points, paired)
        kept = protocols.kept_measurements(self._base, made, draft.renamed, draft.landmarks)
        return replace(made, measurements=kept)

    def _show(self, part: str = "") -> None:
        self.title.setText(self._base.name)
        self.paired.setChecked(self._base.paired)
        self.tree.fill(self._base, part)
        self._count_measurements()

    def _show_entry(self) -> None:
        entry, part = self.tree.entry, self.tree.part
        kind = entry.kind if entry else LANDMARK
        self.name.setEnabled(entry is not None)
        self.name.setText(entry.name if entry else "")
        self.shape.setCurrentText(kind)
        self.guide.setPlainText(entry.guide if entry else "")
        self._form.setRowVisible(self.shape, kind in SHAPES)
        self._form.setRowVisible(self.guide, kind != LANDMARK)
        self.edits["landmark"].setEnabled(bool(part and part.kind != POINT))
        landmark = entry.first_name if entry and kind == LANDMARK else ""
        shown = part.first_name if part else ""
        self.diagram.display(self._document.study, self._base, shown, landmark=landmark)
        self.diagram.setVisible(self.diagram.has_example)

    def _add(self, kind: str) -> None:
        self.tree.add(kind)
        self.name.setFocus()
        self.name.selectAll()

    def _remove(self) -> None:
        self.tree.remove()
        self._count_measurements()

    def _rename(self, name: str) -> None:
        if entry := self.tree.entry:
            entry.setText(0, name)

    def _reshape(self) -> None:
        if entry := self.tree.entry:
            entry.set_kind(self.shape.currentText())

    def _describe(self) -> None:
        if entry := self.tree.entry:
            entry.guide = " ".join(self.guide.toPlainText().split())

    def _count_measurements(self) -> None:
        steps = len(self._base.measurements) - len(self._protocol().measurements)
        self.note.setText(f"With what you removed go {counted(steps, 'step')} of the measurements.")
        self.note.setVisible(steps > 0)

    def _open(self) -> None:
        try:
            if path := choose_file(self, "Start from a protocol", KINDS):
                self.start_from(protocol_file.read_protocol(path))
        except InputError as error:
            self._complain(error)

    def _save(self) -> None:
        try:
            save_protocol(self._document, protocol_file.checked(self._protocol()), self)
        except InputError as error:
            self._complain(error)

    def _complain(self, error: InputError) -> None:
        self.error.setText(str(error))
        self.error.show()


def _with_placed_landmarks(study: Study) -> Protocol:
    """A structure that lists no landmarks gets those that lie on its outlines."""

    def placed(structure: str) -> tuple[str, ...]:
        traced = filter(None, (each.outlines.get(structure) for each in study.specimens.values()))
        return tuple(dict.fromkeys(name for each in traced for name in each.landmarks))

    old = study.protocol
    structures = (replace(s, landmarks=s.landmarks or placed(s.name)) for s in old.structures)
    return replace(old, structures=tuple(structures))
