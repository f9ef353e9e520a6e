"""Exporting the annotations of the whole project."""

from pathlib import Path

from PySide6.QtCore import QObject
from PySide6.QtWidgets import QCheckBox, QWidget

from aias_app.gui.controls.format_dialog import FormatDialog
from aias_app.gui.controls.widgets import action
from aias_app.gui.core.document import Document
from aias_app.gui.core.exporting import export
from aias_app.study.annotations import existing_export, export_annotations
from aias_app.words import counted

_DETAIL = (
    "Landmarks go with the curves. The table annotations.csv lists each one's subject, side, "
    "status, note, calibration and covariates, which may identify people. Images are not copied."
)


class Exporter(QObject):
    def __init__(self, document: Document, window: QWidget) -> None:
        super().__init__(window)
        self._document, self._window = document, window
        self.action = action(self, "Curves and annotations…", self._open)
        document.changed.connect(self._enable)
        self._enable()

    def _enable(self) -> None:
        self.action.setEnabled(bool(self._document.study.specimens or self._document.study.films))

    def _open(self) -> None:
        study = self._document.study
        others = sum(bool(each.readings) for each in study.specimens.values()) - len(study.admitted)
        curves = counted(len(study.admitted), study.protocol.noun)
        dialog = FormatDialog(self._window, curves, _DETAIL, existing_export)
        everything = QCheckBox(f"Also the {others:,} excluded, unfinished or unreviewed")
        dialog.add_option(everything)
        everything.setVisible(bool(others))
        dialog.chosen.connect(
            lambda folder, kind: self._write(folder, kind, everything.isChecked())
        )
        dialog.open()

    def _write(self, folder: Path, kind: str, everything: bool) -> None:
        study = self._document.study
        noun = study.protocol.noun
        export(
            self._document,
            folder,
            lambda job: export_annotations(
                study, folder, kind, everything, job.progress, alone=True
            ),
            lambda count: self._document.say(f"Exported {counted(count, noun)} to {folder}"),
        )
