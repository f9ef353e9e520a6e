"""Sending the files that are chosen, dropped or named at the start to the part that opens them."""

from collections.abc import Sequence
from pathlib import Path

from PySide6.QtWidgets import QWidget

from aias_app.gui.controls.dialogs import (
    MODEL_KINDS,
    MODEL_SUFFIX,
    choose_file,
    choose_files,
    choose_folder,
    remember,
)
from aias_app.gui.core.document import Document
from aias_app.gui.shell.project import Project
from aias_app.study.project.file import is_project
from aias_app.study.readers.blind import is_package


class Opening:
    def __init__(self, document: Document, project: Project, window: QWidget) -> None:
        self._document, self._project, self._window = document, project, window

    def open_paths(self, paths: Sequence[Path]) -> None:
        """Open a project, or add curves and images to this one."""
        if paths:
            remember(paths[0])
        if projects := [path for path in paths if is_project(path) or is_package(path)]:
            if len(paths) == 1:
                self._project.open(projects[0])
            else:
                self._document.complain(f"{projects[0].name} is a project: open it by itself.")
            return
        if models := [path for path in paths if path.suffix.lower() == MODEL_SUFFIX]:
            self._document.page_requested.emit("Model")
            self._document.model_chosen.emit(models[-1])
        if rest := [path for path in paths if path not in models]:
            self._document.import_requested.emit(rest)

    def choose_files(self) -> None:
        self.open_paths(choose_files(self._window, "Add images or curves"))

    def choose_folder(self) -> None:
        if folder := choose_folder(self._window, "Add a folder of images or curves"):
            self.open_paths([folder])

    def choose_model(self) -> None:
        if path := choose_file(self._window, "Open a model", MODEL_KINDS):
            self.open_paths([path])
