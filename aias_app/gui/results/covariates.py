"""Attaching a table of groups or covariates, and removing its columns."""

from pathlib import Path

from PySide6.QtCore import QObject
from PySide6.QtGui import QAction
from PySide6.QtWidgets import QMenu, QWidget

from aias_app.formats.tabular.sheet import TABLE_KINDS
from aias_app.gui.controls.dialogs import choose_file
from aias_app.gui.controls.widgets import action, literal
from aias_app.gui.core.document import Document
from aias_app.study.editing.covariates import add_covariates, remove_covariates
from aias_app.study.results.inputs import Attachment, read_attachment
from aias_app.words import counted


class CovariateActions(QObject):
    def __init__(self, document: Document, page: QWidget) -> None:
        super().__init__(page)
        self._document, self._page = document, page
        tip = "A table with a column of IDs, and columns of groups or numbers"
        self.attach = action(self, "&Groups or covariates…", self._choose, (), "table-plus", tip)
        self.attach.setIconText("Attach table…")
        self.remove = QMenu("Remove a co&variate", page)
        self.remove.triggered.connect(self._remove)
        document.changed.connect(self._offer)
        self._offer()

    def attach_table(self, path: Path) -> None:
        study, title = self._document.study, f"Reading {path.name}"
        self._document.jobs.start(lambda _: read_attachment(study, path), title, on_done=self._add)

    def _choose(self) -> None:
        if path := choose_file(self._page, "Attach groups or covariates", TABLE_KINDS):
            self._document.page_requested.emit("Results")
            self.attach_table(path)

    def _add(self, found: Attachment) -> None:
        self._document.edit("Attach table", add_covariates, found.columns)
        columns, specimens = (
            counted(len(found.columns), "column"),
            counted(found.matched, "specimen"),
        )
        text = f"Attached {columns} to {specimens}."
        if found.remark:
            self._document.notify(f"{text} {found.remark}", level="warning", key="covariates")
        else:
            self._document.say(text)

    def _offer(self) -> None:
        names = list(self._document.study.covariates)
        if names != [each.data() for each in self.remove.actions()]:
            self.remove.clear()
            for name in names:
                self.remove.addAction(literal(name)).setData(name)
        self.remove.setEnabled(bool(names))

    def _remove(self, entry: QAction) -> None:
        self._document.edit("Remove column", remove_covariates, entry.data())
