"""Noticing that images have moved, and asking where to."""

from collections.abc import Iterator
from functools import partial
from pathlib import Path

from PySide6.QtCore import QObject
from PySide6.QtWidgets import QWidget

from aias_app.formats.files import absolute, files_in
from aias_app.gui.controls.dialogs import choose_file, choose_folder
from aias_app.gui.controls.widgets import action
from aias_app.gui.core.document import Document
from aias_app.gui.core.jobs import Job
from aias_app.study.editing import edits, relink
from aias_app.study.editing.change import Change
from aias_app.words import counted


class Relinking(QObject):
    def __init__(self, document: Document, window: QWidget) -> None:
        super().__init__(window)
        self._document, self._window = document, window
        self._check: Job | None = None
        self.find_all = action(self, "Find &moved images…", self._choose_folder)
        self.find_one = action(self, "&Locate this image…", self._choose_file)
        document.was_reset.connect(self.check)
        document.changed.connect(self._changed)
        document.selection_changed.connect(self._enable)
        self._enable()

    def check(self) -> None:
        """Off the window's thread, as a network drive that has gone can be slow to say so."""
        study = self._document.study
        if self._check:
            self._check.cancel()
        if study.films:
            self._check = self._document.jobs.start(
                lambda _: relink.missing(study), on_done=self._checked
            )
        else:
            self._checked([])

    def search(self, folder: Path) -> None:
        study = self._document.study

        def files(job: Job) -> Iterator[Path]:
            for path in files_in(folder):
                job.progress(0, 0)
                yield path

        self._document.jobs.start(
            lambda job: relink.matches(study, relink.missing(study), files(job)),
            "Looking for the images",
            on_done=partial(self._found, folder),
            on_end=self.check,
        )

    def _changed(self, change: Change) -> None:
        lost = self._document.missing
        for name, (old, new) in change.films.items():
            moved = old and new and old.path != new.path
            if moved or (lost and not old) or (name in lost and not new):
                self.check()
                return

    def _checked(self, lost: list[str]) -> None:
        document = self._document
        document.set_missing(name for name in lost if name in document.study.films)
        document.dismiss("missing")
        if document.missing:
            example = document.study.films[min(document.missing)].path
            others = len(document.missing) - 1
            text = f"{example} and {counted(others, 'other image')}" if others else str(example)
            buttons = {"Find in a folder…": self._choose_folder}
            document.notify(
                f"Not found: {text}. The curves are safe.", buttons, "warning", "missing"
            )

    def _found(self, folder: Path, places: dict[str, Path]) -> None:
        if self._document.edit("Relink images", relink.relink, places):
            self._document.say(f"Found {counted(len(places), 'image')}.")
        elif self._document.missing:
            self._document.complain(
                f"{folder} holds no sure match. If an image was renamed, or its name occurs twice, "
                "select it and use File > Locate this image."
            )

    def _choose_folder(self) -> None:
        if folder := choose_folder(self._window, "Choose the folder that now holds the images"):
            self.search(folder)
        else:
            self.check()

    def _choose_file(self) -> None:
        document, film = self._document, self._document.film
        if film and (path := choose_file(self._window, f"Locate the image of {film}")):
            owner = edits.film_ids(document.study).get(absolute(path), film)
            if owner == film:
                document.edit("Relink image", relink.relink, {film: path})
            else:
                document.complain(f"{path.name} is in the project already, as {owner}.")

    def _enable(self) -> None:
        self.find_one.setEnabled(self._document.film is not None)
        self.find_all.setEnabled(bool(self._document.study.films))
