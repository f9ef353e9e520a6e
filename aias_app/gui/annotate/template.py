"""The dialog that names and orders a structure's landmarks."""

from collections.abc import Iterable

from PySide6.QtCore import Qt
from PySide6.QtWidgets import (
    QDialog,
    QFormLayout,
    QHBoxLayout,
    QListWidget,
    QListWidgetItem,
    QVBoxLayout,
    QWidget,
)

from aias_app.curves.protocols import FEMUR_LANDMARKS
from aias_app.errors import InputError
from aias_app.gui.controls.widgets import answers, button, label
from aias_app.gui.core.document import Document
from aias_app.study.editing.protocols import set_landmark_names
from aias_app.study.state.ids import unused

_OLD_NAME = Qt.ItemDataRole.UserRole
_HELP = (
    "List the landmarks in their order along the curve. Double-click one to rename it on every "
    "curve. One that you remove is no longer asked for, but stays where it was placed."
)


class TemplateDialog(QDialog):
    def __init__(self, document: Document, parent: QWidget) -> None:
        super().__init__(parent)
        self.setWindowTitle("Landmark template")
        self.setAttribute(Qt.WidgetAttribute.WA_DeleteOnClose)
        self._document = document
        self.list, self.error = QListWidget(), label(role="error", wrap=True)
        self.list.setDragDropMode(QListWidget.DragDropMode.InternalMove)
        self.list.setSpacing(2)
        self.buttons = {
            "add": button("Add", self._add),
            "remove": button("Remove", lambda: self.list.takeItem(self.list.currentRow())),
            "up": button("Move up", lambda: self._move(-1)),
            "down": button("Move down", lambda: self._move(1)),
            "femur": button(
                "Use the built-in\nproximal femur", lambda: self._fill(FEMUR_LANDMARKS)
            ),
        }
        side = QVBoxLayout()
        for each in self.buttons.values():
            each.setAutoDefault(False)
            side.addWidget(each)
        side.insertStretch(len(self.buttons) - 1)
        row = QHBoxLayout()
        row.addWidget(self.list, 1)
        row.addLayout(side)
        form = QFormLayout(self)
        form.addRow(label(_HELP, "muted", wrap=True))
        form.addRow(row)
        form.addRow(self.error)
        form.addRow(answers(self, button("OK", self.accept)))
        self.resize(460, 400)

        study, part = document.study, document.part
        traced = filter(None, (each.outlines.get(part) for each in study.specimens.values()))
        structure = study.protocol.structure(part)
        asked = structure.landmarks if structure else ()
        self._fill(asked or dict.fromkeys(name for each in traced for name in each.landmarks))

    def accept(self) -> None:
        items = [self.list.item(row) for row in range(self.list.count())]
        pairs = [(item.data(_OLD_NAME), name) for item in items if (name := item.text().strip())]
        names = [name for _, name in pairs]
        renamed = {old: new for old, new in pairs if old and old != new}
        try:
            revised = set_landmark_names(self._document.study, self._document.part, names, renamed)
        except InputError as error:
            self.error.setText(str(error))
            return
        self._document.edit("Edit template", lambda _: revised)
        super().accept()

    def _fill(self, names: Iterable[str]) -> None:
        self.list.clear()
        for name in names:
            self._insert(self.list.count(), name).setData(_OLD_NAME, name)

    def _insert(self, row: int, name: str) -> QListWidgetItem:
        item = QListWidgetItem(name)
        item.setFlags(item.flags() | Qt.ItemFlag.ItemIsEditable)
        self.list.insertItem(row, item)
        return item

    def _add(self) -> None:
        count = self.list.count()
        name = unused(f"landmark {count + 1}", [self.list.item(row).text() for row in range(count)])
        item = self._insert(self.list.currentRow() + 1 or count, name)
        self.list.setCurrentItem(item)
        self.list.editItem(item)

    def _move(self, step: int) -> None:
        row = self.list.currentRow()
        if row >= 0 and 0 <= row + step < self.list.count():
            self.list.insertItem(row + step, self.list.takeItem(row))
            self.list.setCurrentRow(row + step)
