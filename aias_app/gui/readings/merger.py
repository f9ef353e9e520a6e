"""Importing a colleague's project or curves as readings, once it is known whose they are."""

from collections.abc import Callable
from functools import partial
from pathlib import Path

from PySide6.QtCore import QObject, Qt
from PySide6.QtWidgets import (
    QDialog,
    QDialogButtonBox,
    QFormLayout,
    QLineEdit,
    QPushButton,
    QWidget,
)

from aias_app.gui.controls.dialogs import choose_file
from aias_app.gui.controls.widgets import action, answers, button, label
from aias_app.gui.core.document import Document, Level
from aias_app.gui.readings.reader import LONGEST_NAME, ReaderName
from aias_app.study.editing import readings
from aias_app.study.project.file import SUFFIX, read_project
from aias_app.study.readers import blind, colleagues
from aias_app.study.state.study import Study

_KEPT = "As readings they overwrite nothing, and yours go on counting."


class Merger(QObject):
    def __init__(self, document: Document, window: QWidget) -> None:
        super().__init__(window)
        self._document, self._window = document, window
        self.reader = ReaderName(document, window)
        self.action = action(self, "A colleague's project, as readings…", self._choose)

    def merge_project(self, path: Path) -> None:
        self._document.jobs.start(
            lambda _: read_project(path), f"Reading {path.name}", on_done=partial(self._read, path)
        )

    def offer(
        self,
        text: str,
        theirs: Callable[[Study], Study],
        other_answer: str,
        otherwise: Callable[[], object],
    ) -> None:
        """For files that trace again what is traced here. `theirs` makes a study of them."""
        dialog = self._ask(f"{text} {_KEPT}", theirs, unsigned=True)
        other = button(other_answer, dialog.reject)
        other.clicked.connect(lambda: otherwise())
        dialog.add_answer(other)

    def _choose(self) -> None:
        if path := choose_file(self._window, "A colleague's project", f"AIAS project (*{SUFFIX})"):
            self.merge_project(path)

    def _read(self, path: Path, theirs: Study) -> None:
        if blind.is_blind(theirs) > blind.is_blind(self._document.study):
            self._document.complain(
                f"{path.name} is a blind reading. Use File > Import > Blind reading."
            )
            return
        text = f"This adds the tracings of {path.name}. {_KEPT}"
        self._ask(text, lambda _: theirs, colleagues.is_unsigned(theirs))

    def _ask(self, text: str, theirs: Callable[[Study], Study], unsigned: bool) -> "NamesDialog":
        document = self._document
        own = document.reader if colleagues.is_unsigned(document.study) else None
        dialog = NamesDialog(self._window, text, unsigned, own)
        dialog.accepted.connect(lambda: self._merge(theirs, *dialog.names))
        document.was_reset.connect(dialog.reject)
        dialog.open()
        return dialog

    def _merge(self, theirs: Callable[[Study], Study], their_name: str, own_name: str) -> None:
        document, before = self._document, self._document.study

        def commit(merged: colleagues.Merged) -> None:
            if document.study is not before:  # it was edited in the meantime
                self._merge(theirs, their_name, own_name)
                return
            document.edit("Merge readings", lambda _: merged.study)
            if shown := [*merged.further, *merged.new]:
                document.select(shown[0])
            level: Level = "warning" if merged.other_units or merged.unplaced else "info"
            document.notify(str(merged), level=level, key="merged")

        document.jobs.start(
            lambda _: colleagues.merge(readings.sign(before, own_name), theirs(before), their_name),
            "Merging",
            on_done=commit,
        )


class NamesDialog(QDialog):
    def __init__(self, parent: QWidget, text: str, asks_theirs: bool, own: str | None) -> None:
        """`own` is the name to offer for the study's unsigned readings; None if there are none."""
        super().__init__(parent)
        self.setWindowTitle("Add as readings")
        self.setAttribute(Qt.WidgetAttribute.WA_DeleteOnClose)
        self.theirs, self.own = QLineEdit(maxLength=LONGEST_NAME), QLineEdit(maxLength=LONGEST_NAME)
        self.own.setText(own or "")
        self.confirm = button("Add as readings", self.accept)
        self._answers = answers(self, self.confirm)
        form = QFormLayout(self)
        form.addRow(label(text, wrap=True))
        form.addRow("Who traced those?", self.theirs)
        form.addRow("Who traced the ones here?", self.own)
        form.addRow(self._answers)
        form.setRowVisible(self.theirs, asks_theirs)
        form.setRowVisible(self.own, own is not None)
        self.confirm.setEnabled(not asks_theirs)
        self.theirs.textChanged.connect(lambda name: self.confirm.setEnabled(bool(name.strip())))
        self.setMinimumWidth(460)
        (self.theirs if asks_theirs else self.own).setFocus()

    @property
    def names(self) -> tuple[str, str]:
        return self.theirs.text().strip(), self.own.text().strip()

    def add_answer(self, answer: QPushButton) -> None:
        self._answers.addButton(answer, QDialogButtonBox.ButtonRole.ActionRole)
