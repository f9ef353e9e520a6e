"""Noticing that images have moved or been replaced, and asking where the right ones are."""

from collections.abc import Iterator
from functools import partial
from pathlib import Path

from PySide6.QtCore import QObject
from PySide6.QtWidgets import QWidget

from aias_app.formats.files import absolute, files_in
from aias_app.formats.pictures.images import Header, read_header
from aias_app.gui.controls.dialogs import ask, choose_file, choose_folder
from aias_app.gui.controls.widgets import action
from aias_app.gui.core.document import Document
from aias_app.gui.core.jobs import Job
from aias_app.study.editing import edits, films, relink
from aias_app.study.editing.change import Change
from aias_app.study.state.study import Study
from aias_app.words import counted, listed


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
                lambda _: _look(study), on_done=lambda seen: self._checked(*seen)
            )
        else:
            self._checked([], [], {})

    def search(self, folder: Path) -> None:
        study = self._document.study

        def files(job: Job) -> Iterator[Path]:
            for path in files_in(folder):
                job.progress(0, 0)
                yield path

        self._document.jobs.start(
            lambda job: relink.matches(study, _lost(study), files(job)),
            "Looking for the images",
            on_done=partial(self._found, folder),
            on_end=self.check,
        )

    def locate(self, film: str, path: Path) -> None:
        self._document.jobs.start(
            lambda _: read_header(path), on_done=partial(self._link, film, path), on_end=self.check
        )

    def _changed(self, change: Change) -> None:
        lost = self._document.missing
        for name, (old, new) in change.films.items():
            moved = old and new and (old.path != new.path or old.content not in ("", new.content))
            if moved or (lost and not old) or (name in lost and not new):
                self.check()
                return

    def _checked(self, gone: list[str], replaced: list[str], contents: dict[str, str]) -> None:
        document = self._document
        document.amend(films.note_contents, contents)
        gone, replaced = (
            [n for n in names if n in document.study.films] for names in (gone, replaced)
        )
        document.set_missing([*gone, *replaced])
        document.dismiss("missing")
        texts = []
        if gone:
            others = f" and {counted(len(gone) - 1, 'other image')}" * (len(gone) > 1)
            texts.append(f"Not found: {document.study.films[gone[0]].path}{others}.")
        if replaced:
            texts.append(f"No longer the image that was traced: {listed(replaced, 3)}.")
        if texts:
            buttons = {"Find in a folder…": self._choose_folder}
            if replaced:
                film = document.study.films[replaced[0]]
                buttons["Use the new image…"] = partial(self.locate, film.id, film.path)
            text = " ".join([*texts, "The curves are safe."])
            document.notify(text, buttons, "warning", "missing")

    def _found(self, folder: Path, places: dict[str, Path]) -> None:
        document = self._document
        unsure = [
            n for n in places if n in document.study.films and not document.study.films[n].content
        ]
        if document.edit("Relink images", relink.relink, places):
            document.say(f"Found {counted(len(places), 'image')}.")
            if unsure:
                text = f"Found by name alone: {listed(unsure, 3)}. See that the curves lie on them."
                document.notify(text, {"Undo": document.undo}, "warning", "by name")
        elif document.missing:
            document.complain(
                f"{folder} holds none of these images. If one was converted or anonymised since, "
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
                self.locate(film, path)
            else:
                document.complain(f"{path.name} is in the project already, as {owner}.")

    def _link(self, name: str, path: Path, header: Header) -> None:
        document = self._document
        if (film := document.study.films.get(name)) is None:
            return
        if films.is_same(film, header):
            edit = films.keep_picture
        elif not films.in_use(document.study, film):
            edit = films.change_picture
        else:
            detail = (
                "As a new image it brings its own pixel size, and what was traced on the old one "
                "is excluded until you include it again."
            )
            ways = {"Use as a new image": films.change_picture}
            if film.size == header.size:
                ways["It is the same picture"] = films.keep_picture
            question = f"{path.name} is not the file that {name} was traced on."
            if (answer := ask(self._window, question, detail, list(ways))) is None:
                return
            edit = ways[answer]
        document.edit("Relink image", edit, name, path, header)

    def _enable(self) -> None:
        self.find_one.setEnabled(self._document.film is not None)
        self.find_all.setEnabled(bool(self._document.study.films))


def _look(study: Study) -> tuple[list[str], list[str], dict[str, str]]:
    return relink.missing(study), relink.replaced(study), films.contents(study.films.values())


def _lost(study: Study) -> list[str]:
    return [*relink.missing(study), *relink.replaced(study)]
