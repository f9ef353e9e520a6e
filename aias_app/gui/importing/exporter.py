"""Exporting the annotations of the whole project."""

from functools import partial
from pathlib import Path

from PySide6.QtCore import QObject, QSettings, Qt
from PySide6.QtWidgets import QCheckBox, QComboBox, QDialog, QHBoxLayout, QVBoxLayout, QWidget

from aias_app.formats.writing import WRITERS
from aias_app.gui.dialogs import ask, choose_folder
from aias_app.gui.document import Document
from aias_app.gui.exporting import export
from aias_app.gui.widgets import action, button, label
from aias_app.study.exchange import existing_export, export_annotations
from aias_app.study.state import Study
from aias_app.words import counted


class Exporter(QObject):
    def __init__(self, document: Document, window: QWidget) -> None:
        super().__init__(window)
        self._document, self._window = document, window
        self.action = action(self, "Curves and annotations…", self._open)
        document.changed.connect(self._enable)
        self._enable()

    def _enable(self) -> None:
        self.action.setEnabled(bool(self._document.study.outlines or self._document.study.films))

    def _open(self) -> None:
        dialog = ExportDialog(self._document.study, self._window)
        dialog.accepted.connect(partial(self._choose_folder, dialog))
        dialog.open()

    def _choose_folder(self, dialog: "ExportDialog") -> None:
        kind, everything = dialog.kinds.currentData(), dialog.everything.isChecked()
        QSettings().setValue("export/kind", kind)
        folder = choose_folder(self._window, "Export into the folder")
        if folder is None:
            return
        if existing_export(folder, kind):
            detail = "Export into a new folder within it, or replace the files of the same name?"
            answers = ["Use a new folder", "Replace"]
            answer = ask(self._window, f"{folder.name} holds curves already.", detail, answers)
            if answer is None:
                return
            folder = folder if answer == "Replace" else _new_folder(folder)
        study = self._document.study
        export(
            self._document,
            folder,
            lambda job: export_annotations(study, folder, kind, everything, job.progress),
            lambda count: self._document.say(f"Exported {counted(count, 'curve')} to {folder}"),
        )


class ExportDialog(QDialog):
    def __init__(self, study: Study, parent: QWidget) -> None:
        super().__init__(parent)
        self.setWindowTitle("Export curves and annotations")
        self.setAttribute(Qt.WidgetAttribute.WA_DeleteOnClose)
        self.kinds = QComboBox()
        self.kinds.setAccessibleName("Format")
        for kind, writer in WRITERS.items():
            self.kinds.addItem(writer.title, kind)
        self.kinds.setCurrentIndex(max(0, self.kinds.findData(QSettings().value("export/kind"))))
        others = sum(not study.admits(outline) for outline in study.outlines.values())
        self.everything = QCheckBox(f"Also the {others:,} excluded, unfinished or unreviewed")
        self.confirm = button("Choose folder…", self.accept, role="primary")
        curves = counted(len(study.outlines) - others, "curve")
        detail = (
            "Landmarks go with the curves. The table annotations.csv lists each curve's image, "
            "side, status, note and calibration. Images are not copied."
        )
        column, row = QVBoxLayout(self), QHBoxLayout()
        column.setSpacing(10)
        for part in (label(f"Write {curves} as", "heading"), self.kinds, self.everything):
            column.addWidget(part)
        column.addWidget(label(detail, "muted", wrap=True))
        column.addLayout(row)
        row.addStretch()
        row.addWidget(button("Cancel", self.reject))
        row.addWidget(self.confirm)
        self.confirm.setDefault(True)
        self.everything.setVisible(bool(others))
        self.setMinimumWidth(440)


def _new_folder(parent: Path) -> Path:
    number = 1
    while (folder := parent / f"export {number}").exists():
        number += 1
    return folder
