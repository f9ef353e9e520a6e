"""From dropped or chosen files to one undoable edit."""

from collections.abc import Callable, Sequence
from functools import partial
from pathlib import Path

from PySide6.QtCore import QObject
from PySide6.QtGui import QAction
from PySide6.QtWidgets import QWidget

from aias_app.formats.reading import FILE_KINDS, read_curves
from aias_app.formats.records import Contents, ReadOptions
from aias_app.formats.tabular.sheet import TABLE_KINDS
from aias_app.gui.controls.dialogs import choose_file, choose_files
from aias_app.gui.controls.widgets import action
from aias_app.gui.core.document import Document
from aias_app.gui.importing.exporter import Exporter
from aias_app.gui.importing.preview import Preview, Read
from aias_app.study.editing import tracings
from aias_app.study.editing.importing import add_contents, landmarks_for
from aias_app.study.state.study import Study
from aias_app.words import counted, listed


def install(
    document: Document, add_to_menu: Callable[[str, list[QAction]], object], window: QWidget
) -> None:
    importer, exporter = Importer(document, window), Exporter(document, window)
    document.import_requested.connect(importer.import_paths)
    add_to_menu(
        "Import",
        [
            action(importer, "Curves, with preview…", importer.choose_and_preview),
            action(importer, "Landmark table…", importer.choose_landmarks),
        ],
    )
    add_to_menu("Export", [exporter.action])


class Importer(QObject):
    """Clean files go straight in. The preview opens where something is unclear or was skipped."""

    def __init__(self, document: Document, window: QWidget) -> None:
        super().__init__(window)
        self._document, self._window = document, window

    def choose_and_preview(self) -> None:
        if paths := choose_files(self._window, "Import curves", FILE_KINDS):
            self.import_paths(paths, preview=True)

    def choose_landmarks(self) -> None:
        if path := choose_file(self._window, "Import a table of landmarks", TABLE_KINDS):
            self.import_landmarks(path)

    def import_paths(self, paths: Sequence[Path], preview: bool = False) -> None:
        films = [film.path for film in self._document.study.films.values()]
        read = partial(read_curves, paths, known_images=films)
        self._document.jobs.start(
            lambda job: read(ReadOptions(), job.progress),
            "Reading",
            on_done=partial(self._was_read, list(paths), read, preview),
        )

    def import_landmarks(self, path: Path) -> None:
        study = self._document.study
        if not study.specimens:
            self._document.complain(f"{path.name} holds landmarks. Import their curves first.")
            return
        notes: list[str] = []
        self._document.jobs.start(
            lambda _: landmarks_for(study, path, notes),
            "Reading landmarks",
            on_done=partial(self._place, notes),
        )

    def _place(self, notes: list[str], table: dict) -> None:
        self._document.edit("Import landmarks", tracings.add_landmarks, table)
        placed = counted(sum(map(len, table.values())), "landmark")
        self._document.say(f"Placed {placed} on {counted(len(table), 'curve')}.")
        self._note(notes)

    def _was_read(self, paths: list[Path], read: Read, preview: bool, contents: Contents) -> None:
        is_unclear = any(each.required or each.guessed for each in contents.questions)
        faults = contents.skipped + contents.ignored
        if contents.curves and (preview or is_unclear or contents.skipped):
            self._show(paths, read, contents)
        elif contents.curves or contents.other_images or set(paths) & set(contents.landmark_tables):
            self._add(paths, contents)
            self._note([str(each) for each in contents.skipped])
        elif len(faults) > 1 or contents.questions:
            self._show(paths, read, contents)
        else:
            empty = f"{listed([path.name for path in paths])}: holds no curves or images."
            self._document.complain(str(faults[0]) if faults else empty)

    def _show(self, paths: list[Path], read: Read, contents: Contents) -> None:
        dialog = Preview(self._document.jobs, paths, read, contents, self._window)
        dialog.confirmed.connect(self._add)
        self._document.was_reset.connect(dialog.reject)
        dialog.open()

    def _add(self, paths: list[Path], contents: Contents) -> None:
        before = self._document.study
        self._document.jobs.start(
            lambda _: add_contents(before, contents),
            "Importing",
            on_done=partial(self._commit, paths, contents, before),
        )

    def _commit(self, paths: list[Path], contents: Contents, before: Study, after: Study) -> None:
        document = self._document
        if document.study is not before:  # it was edited in the meantime
            self._add(paths, contents)
            return
        document.edit("Import", lambda _: after)
        curves = [name for name in after.specimens if name not in before.specimens]
        films = [name for name in after.films if name not in before.films]
        if curves:
            document.select(curves[0])
        elif films:
            document.select_film(films[0])
        document.say(_summary(len(curves), len(films), len(contents.curves) - len(curves)))
        self._note(contents.notes)
        for table in contents.landmark_tables:
            if table in paths:
                self.import_landmarks(table)
            elif curves:
                # Unasked, they would steer the search: the table may be an answer key.
                offer = {"Import landmarks": partial(self.import_landmarks, table)}
                text = f"There are landmarks beside these curves, in {table.name}."
                document.notify(text, offer, key="landmarks")

    def _note(self, notes: Sequence[str]) -> None:
        if notes:
            self._document.notify("\n".join(notes), level="warning", key="import")


def _summary(curves: int, images: int, known: int) -> str:
    parts = [counted(n, noun) for n, noun in ((curves, "curve"), (images, "image")) if n]
    text = f"Imported {' and '.join(parts)}." if parts else "Nothing new to import."
    return text + f" The project has {counted(known, 'curve')} of these already." * bool(known)
