"""Asking in which format curves or marks are to be written, and into which folder."""

from collections.abc import Callable
from pathlib import Path

from PySide6.QtCore import QSettings, Qt, Signal
from PySide6.QtWidgets import QComboBox, QDialog, QVBoxLayout, QWidget

from aias_app.formats.writing import WRITERS
from aias_app.gui.controls.dialogs import ask, choose_folder
from aias_app.gui.controls.widgets import answers, button, label


class FormatDialog(QDialog):
    """`taken(folder, kind)` says whether writing there might replace something."""

    chosen = Signal(Path, str)  # a folder, and a key of `WRITERS`

    def __init__(
        self, parent: QWidget, what: str, detail: str, taken: Callable[[Path, str], bool]
    ) -> None:
        super().__init__(parent)
        self.setWindowTitle("Export for another tool")
        self.setAttribute(Qt.WidgetAttribute.WA_DeleteOnClose)
        self.setMinimumWidth(440)
        self._taken = taken
        self.kinds = QComboBox()
        self.kinds.setAccessibleName("Format")
        for kind, writer in WRITERS.items():
            self.kinds.addItem(writer.title, kind)
        self.kinds.setCurrentIndex(max(0, self.kinds.findData(QSettings().value("export/kind"))))
        self.confirm = button("Choose a folder…", self._choose_folder, role="primary")
        self._column = QVBoxLayout(self)
        self._column.setSpacing(10)
        for part in (
            label(f"Write {what} as", "heading"),
            self.kinds,
            label(detail, "muted", True),
        ):
            self._column.addWidget(part)
        self._column.addWidget(answers(self, self.confirm))

    def add_option(self, option: QWidget) -> None:
        self._column.insertWidget(self._column.indexOf(self.kinds) + 1, option)

    def _choose_folder(self) -> None:
        kind, folder = self.kinds.currentData(), choose_folder(self, "Export into the folder")
        if folder is None:
            return
        if self._taken(folder, kind):
            detail = "Export into a new folder within it, or replace the earlier export as a whole?"
            ways = ["Use a new folder", "Replace"]
            answer = ask(self, f"{folder.name} holds such files already.", detail, ways)
            if answer is None:
                return
            folder = folder if answer == "Replace" else _new_folder(folder)
        QSettings().setValue("export/kind", kind)
        self.accept()
        self.chosen.emit(folder, kind)


def _new_folder(parent: Path) -> Path:
    number = 1
    while (folder := parent / f"export {number}").exists():
        number += 1
    return folder
