"""From dropped or chosen files to one undoable edit."""

from collections.abc import Callable, Sequence
from dataclasses import replace
from functools import partial
from pathlib import Path

from PySide6.QtCore import QObject
from PySide6.QtGui import QAction
from PySide6.QtWidgets import QWidget

from aias_app.formats.protocol_file import SUFFIX as PROTOCOL_SUFFIX
from aias_app.formats.reading import FILE_KINDS, read_specimens
from aias_app.formats.records import Contents, ReadOptions
from aias_app.formats.tabular.sheet import TABLE_KINDS, TEXT_SUFFIXES, WORKBOOK_SUFFIXES
from aias_app.gui.controls.dialogs import choose_file, choose_files
from aias_app.gui.controls.widgets import action
from aias_app.gui.core.document import Document
from aias_app.gui.importing.exporter import Exporter
from aias_app.gui.importing.preview import Preview, Read
from aias_app.gui.importing.pseudonymiser import Pseudonymiser
from aias_app.gui.protocols.commands import open_protocol
from aias_app.gui.readings.merger import Merger
from aias_app.progress import Progress
from aias_app.study.editing import subjects
from aias_app.study.editing.importing import (
    add_contents,
    add_landmark_table,
    landmarks_for,
    namesakes,
    put_on_films,
)
from aias_app.study.readers import colleagues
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
            importer.merger.action,
        ],
    )
    add_to_menu("Study", [importer.merger.reader.action])
    add_to_menu("Export", [exporter.action, Pseudonymiser(document, window).action])


class Importer(QObject):
    """Clean files go straight in. The preview opens where something is unclear or was skipped."""

    def __init__(self, document: Document, window: QWidget) -> None:
        super().__init__(window)
        self._document, self._window = document, window
        self.merger = Merger(document, window)

    def choose_and_preview(self) -> None:
        if paths := choose_files(self._window, "Import curves", FILE_KINDS):
            self.import_paths(paths, preview=True)

    def choose_landmarks(self) -> None:
        if path := choose_file(self._window, "Import a table of landmarks", TABLE_KINDS):
            self.import_landmarks(path)

    def import_paths(self, paths: Sequence[Path], preview: bool = False) -> None:
        for path in (shared := [each for each in paths if each.suffix.lower() == PROTOCOL_SUFFIX]):
            open_protocol(self._document, path)
        if not (paths := [path for path in paths if path not in shared]):
            return
        study = self._document.study
        films = [film.path for film in study.films.values()]

        def read(options: ReadOptions, progress: Progress) -> Contents:
            return read_specimens(paths, replace(options, protocol=study.protocol), progress, films)

        self._document.jobs.start(
            lambda job: read(ReadOptions(), job.progress),
            "Reading",
            on_done=partial(self._was_read, list(paths), read, preview),
        )

    def import_landmarks(self, path: Path) -> None:
        study = self._document.study
        if not any(each.outlines for each in study.specimens.values()):
            self.import_paths([path])
            return
        notes: list[str] = []
        self._document.jobs.start(
            lambda _: landmarks_for(study, path, notes),
            "Reading landmarks",
            on_done=partial(self._has_landmarks, path, notes),
        )

    def _has_landmarks(self, path: Path, notes: list[str], table: dict) -> None:
        study, place = self._document.study, partial(self._place, notes, table)
        if again := colleagues.placed_again(study, table):
            some = counted(len(again), study.protocol.noun)
            text = f"{path.name} has other places for the landmarks of {some}."
            theirs = partial(colleagues.study_of_landmarks, table=table)
            self.merger.offer(text, theirs, "Replace mine", place)
        else:
            place()

    def _place(self, notes: list[str], table: dict) -> None:
        self._document.edit("Import landmarks", add_landmark_table, table)
        placed = counted(sum(map(len, table.values())), "landmark")
        bearers = counted(len(table), self._document.study.protocol.noun)
        self._document.say(f"Placed {placed} on {bearers}.")
        self._note(notes)

    def _was_read(self, paths: list[Path], read: Read, preview: bool, contents: Contents) -> None:
        is_unclear = any(each.required or each.guessed for each in contents.questions)
        faults = contents.skipped + contents.ignored
        if tables := _tables_of_known_curves(self._document.study, contents):
            for table in tables:
                self.import_landmarks(table)
        elif contents.specimens and (preview or is_unclear or contents.skipped):
            self._show(paths, read, contents)
        elif contents.specimens or contents.other_images:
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
        study, apart = self._document.study, partial(self._add_apart, paths, contents)

        def decide(again: list[str]) -> None:
            if not again:
                apart()
                return
            text = f"These files trace {counted(len(again), study.protocol.noun)} here again."
            theirs = partial(colleagues.study_of, contents=contents)
            self.merger.offer(text, theirs, "They are different ones", apart)

        if any(each.name in study.specimens for each in contents.specimens):
            self._document.jobs.start(
                lambda _: colleagues.read_again(study, contents), "Importing", on_done=decide
            )
        else:
            apart()

    def _add_apart(self, paths: list[Path], contents: Contents) -> None:
        before = self._document.study
        self._document.jobs.start(
            lambda _: add_contents(before, contents),
            "Importing",
            on_done=partial(self._commit, paths, contents, before),
        )

    def _commit(self, paths: list[Path], contents: Contents, before: Study, after: Study) -> None:
        document = self._document
        if document.study is not before:  # it was edited in the meantime
            self._add_apart(paths, contents)
            return
        document.edit("Import", lambda _: after)
        had = {name: each.readings for name, each in before.specimens.items()}
        traced = (each for each in after.specimens.values() if each.readings)
        curves = [each.id for each in traced if each.readings is not had.get(each.id)]
        films = [name for name in after.films if name not in before.films]
        if curves:
            document.select(curves[0])
        elif films:
            document.select_film(films[0])
        known = max(0, len(contents.specimens) - len(curves))
        document.say(_summary(after.protocol.noun, len(curves), len(films), known))
        self._note(contents.notes)
        if films:
            self._look_for_patients()
        if places := namesakes(after, films):
            put = partial(document.edit, "Put on the images", put_on_films, places)
            text = (
                f"These images have the names of {counted(len(places), after.protocol.noun)} here."
            )
            document.notify(text, {"They were traced on them": put}, key="namesakes")
        for table in contents.landmark_tables:
            if table in paths:
                self.import_landmarks(table)
            elif curves:
                # Unasked, they would steer the search: the table may be an answer key.
                offer = {"Import landmarks": partial(self.import_landmarks, table)}
                text = f"There are landmarks beside these {after.protocol.noun}s, in {table.name}."
                document.notify(text, offer, key="landmarks")

    def _look_for_patients(self) -> None:
        """The statistics would take two visits of one person for two people."""
        document, study = self._document, self._document.study

        def offer(told: subjects.Told) -> None:
            if count := subjects.split_patients(study, told):
                text = (
                    f"By their DICOM headers, {counted(count, 'patient')} here would each count as "
                    "several people."
                )
                group = partial(document.edit, "Set subjects", subjects.identify, told)
                document.notify(text, {"Group films by patient": group}, "warning", "patients")

        document.jobs.start(lambda job: subjects.by_headers(study, job.progress), on_done=offer)

    def _note(self, notes: Sequence[str]) -> None:
        if notes:
            self._document.notify("\n".join(notes), level="warning", key="import")


def _tables_of_known_curves(study: Study, contents: Contents) -> list[Path]:
    """Landmarks that come alone go onto the project's curves, if it has any."""
    tables = list(dict.fromkeys(contents.sources.values()))
    kinds = TEXT_SUFFIXES + WORKBOOK_SUFFIXES
    if contents.protocol.structures or not all(path.suffix.lower() in kinds for path in tables):
        return []
    return tables if any(each.outlines for each in study.specimens.values()) else []


def _summary(noun: str, added: int, images: int, known: int) -> str:
    parts = [counted(n, each) for n, each in ((added, noun), (images, "image")) if n]
    text = f"Imported {' and '.join(parts)}." if parts else "Nothing new to import."
    return text + f" The project has {counted(known, noun)} of these already." * bool(known)
