"""Exporting a copy of the project that names nobody."""

from PySide6.QtCore import QObject, Qt
from PySide6.QtWidgets import QCheckBox, QDialog, QListWidget, QListWidgetItem, QVBoxLayout, QWidget

from aias_app.gui.controls.dialogs import CSV_OR_EXCEL, choose_folder, choose_target
from aias_app.gui.controls.widgets import action, answers, button, label
from aias_app.gui.core.document import Document
from aias_app.gui.core.exporting import export
from aias_app.study.pseudonyms import pseudonymise, safe_covariates
from aias_app.study.state.covariates import KEYS
from aias_app.study.state.ids import unused
from aias_app.study.state.study import Study

_ABOUT = (
    "In the copy, people are numbered at random, and so are their films and curves. Names, paths, "
    "dates of visits and notes go into a key, which you keep apart. This project stays as it is."
)
_BURNT_IN = (
    "Letters that are burnt into a picture stay: look at the copies before you pass them on."
)


class PseudonymDialog(QDialog):
    def __init__(self, study: Study, parent: QWidget) -> None:
        super().__init__(parent)
        self.setWindowTitle("Pseudonymised copy")
        self.setAttribute(Qt.WidgetAttribute.WA_DeleteOnClose)
        self.setMinimumWidth(460)
        self.images = QCheckBox("Copy the pictures, without their DICOM tags")
        self.images.setChecked(True)
        self.covariates, safe = QListWidget(), safe_covariates(study)
        self.covariates.setMaximumHeight(160)
        self.covariates.setObjectName("contents")
        self.covariates.setAccessibleName("Covariates to keep")
        names = (name for name in study.covariates if name.casefold() not in KEYS)
        self._items = [QListWidgetItem(name, self.covariates) for name in names]
        for item in self._items:
            item.setCheckState(
                Qt.CheckState.Checked if item.text() in safe else Qt.CheckState.Unchecked
            )
        column = QVBoxLayout(self)
        column.setSpacing(10)
        column.addWidget(label(_ABOUT, "muted", wrap=True))
        for parts, are_needed in (
            ((self.images, label(_BURNT_IN, "muted", wrap=True)), study.films),
            (
                (label("Covariates to keep. The others go into the key."), self.covariates),
                self._items,
            ),
        ):
            for part in parts:
                column.addWidget(part)
                part.setVisible(bool(are_needed))
        column.addWidget(answers(self, button("Choose the places…", self.accept, role="primary")))

    @property
    def kept(self) -> list[str]:
        return [item.text() for item in self._items if item.checkState() == Qt.CheckState.Checked]


class Pseudonymiser(QObject):
    def __init__(self, document: Document, window: QWidget) -> None:
        super().__init__(window)
        self._document, self._window = document, window
        self.action = action(self, "Pseudonymised cop&y of the project…", self._ask)
        document.changed.connect(self._enable)
        self._enable()

    def _enable(self) -> None:
        self.action.setEnabled(not self._document.study.empty)

    def _ask(self) -> None:
        dialog = PseudonymDialog(self._document.study, self._window)
        dialog.accepted.connect(lambda: self._write(dialog.kept, dialog.images.isChecked()))
        dialog.open()

    def _write(self, kept: list[str], images: bool) -> None:
        document, study = self._document, self._document.study
        parent = choose_folder(self._window, "Where should the copy’s folder be made?")
        key = parent and choose_target(
            self._window, "Where do you keep the key?", "key.csv", CSV_OR_EXCEL
        )
        if parent and key:
            folder = parent / unused("Pseudonymised", {each.name for each in parent.iterdir()})
            text = f"The folder {folder} can be passed on. Keep {key.name} to yourself."
            export(
                document,
                folder,
                lambda job: pseudonymise(study, folder, key, kept, images, job.progress),
                lambda _: document.notify(text),
            )
