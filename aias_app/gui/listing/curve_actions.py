"""What can be done to the selected curves and images, wherever it is offered."""

from collections.abc import Callable
from functools import partial
from typing import Any

from PySide6.QtCore import QObject
from PySide6.QtGui import QAction
from PySide6.QtWidgets import QApplication, QInputDialog

from aias_app.curves.curve import Side
from aias_app.formats.files import natural_order
from aias_app.gui.controls.widgets import action
from aias_app.gui.core.document import Document
from aias_app.gui.listing import columns, rows
from aias_app.study.editing import edits, renaming, review, sides, subjects, tracings
from aias_app.study.state.reading import Status
from aias_app.study.state.study import Study
from aias_app.words import counted

REASONS = (
    "Poor image quality",
    "Bone partly outside the image",
    "Implant",
    "Fracture",
    "Duplicate",
)
_MOST_OFFERED = 200


class CurveActions(QObject):
    """Get it with `of`: two actions with one key would both be dead."""

    def __init__(self, document: Document) -> None:
        super().__init__(document)
        self._document = document
        make = partial(action, self)
        self.left = make("&Left side", partial(self.set_side, "left"), "L")
        self.right = make("&Right side", partial(self.set_side, "right"), "R")
        self.no_side = make("No side", partial(self.set_side, None))
        self.check = make("Mark as &checked", partial(self.set_status, "checked"), "C")
        self.traced = make("Mark as traced", partial(self.set_status, "traced"))
        self.to_do = make("Mark as to do", partial(self.set_status, "to do"))
        self.exclude = make("E&xclude…", self._exclude, "X")
        self.absent = make("Mark as not on the &film", self._mark_absent, "0", "image-off-outline")
        self.include = make("&Include again", self._include, "Shift+X")
        self.reverse = make("Re&verse direction", self._reverse, "V", tip="Swap the two ends")
        self.close = make("", self._close_or_open, "O", tip="Join the two ends, or part them")
        self.subject = make("Set su&bject…", partial(self._set_field, columns.SUBJECT))
        self.visit = make("Set visi&t…", partial(self._set_field, columns.VISIT))
        self.group = make("Set &group…", partial(self._set_field, columns.GROUP))
        self.rename = make("Rena&me…", self._rename, "F2")
        self.delete = make("&Delete", self._delete)
        self.remove_film = make("Remove image from project", self._remove_films)
        self.reshaping = [self.reverse, self.close]  # their keys work only where curves are edited
        self.statuses = [
            self.check,
            self.traced,
            self.to_do,
            self.absent,
            self.exclude,
            self.include,
        ]
        self.entries: list[QAction | None] = [
            *(*self.statuses, None),
            *(self.left, self.right, self.no_side, self.subject, self.visit, self.group, None),
            *(self.rename, self.delete, self.remove_film),
        ]
        document.selection_changed.connect(self._enable)
        document.changed.connect(self._enable)
        self._enable()

    @classmethod
    def of(cls, document: Document) -> "CurveActions":
        return document.findChild(cls) or cls(document)

    def set_side(self, side: Side | None) -> None:
        document = self._document
        chosen = [document.study.specimens[name].readings for name in document.selection]
        self._edit(f"Set {side or 'no'} side", sides.set_side, side)
        # Their IDs may have changed with their sides.
        own = {id(each) for each in chosen if each}
        if moved := [s.id for s in document.study.specimens.values() if id(s.readings) in own]:
            document.select(moved, document.current)

    def set_status(self, status: Status) -> None:
        document = self._document
        arguments = document.selection, status, document.signature(), self._films_alone()
        done = self._do(f"Mark as {status}", lambda study: review.set_status(study, *arguments))
        if not done and self.include.isEnabled():
            document.say("What is left out stays so, until you include it again (Shift+X).")

    def leave_out(self, reason: str) -> None:
        chosen, films = self._document.selection, self._films_alone()
        self._do(
            "Exclude", lambda study: review.set_absent(study, chosen, "excluded", reason, films)
        )

    def _films_alone(self) -> list[str]:
        """The selected films that no selected specimen lies on."""
        document = self._document
        under = {document.study.specimens[name].film for name in document.selection}
        return [film for film in document.selected_films if film not in under]

    def _bare_films(self) -> list[str]:
        """The selected films on which nothing is traced, and no row is left unselected."""
        document, chosen = self._document, set(self._document.selection)
        return [
            film
            for film in document.selected_films
            if all(each.id in chosen and each.blank for each in document.study.specimens_on(film))
        ]

    def _enable(self) -> None:
        document, study = self._document, self._document.study
        specimens = [study.specimens[name] for name in document.selection]
        films = [study.films[name] for name in document.selected_films]
        for each in (self.left, self.right, self.no_side, self.traced, self.reverse, self.group):
            each.setEnabled(bool(specimens))
        for each in (self.check, self.to_do, self.exclude, self.rename, self.subject, self.visit):
            each.setEnabled(bool(specimens or films))
        self.absent.setVisible(bool(study.films))
        self.absent.setEnabled(bool(specimens and films))
        absent = any(each.absence for each in specimens)
        self.include.setEnabled(absent or any(each.status == "excluded" for each in films))
        closed, asked = self._all_closed(), study.protocol.structure(document.part)
        self.close.setEnabled(bool(specimens and asked and asked.closed != closed))
        self.close.setText("Open curve" if closed else "Close curve")
        self.delete.setEnabled(bool(specimens or self._bare_films()))
        self.remove_film.setEnabled(bool(films))

    def _edit(self, label: str, edit: Callable[..., Study], *args: Any, **values: Any) -> None:
        specimens = self._document.selection
        self._do(label, lambda study: edit(study, specimens, *args, **values), films=[])

    def _do(
        self, label: str, edit: Callable[[Study], Study], films: list[str] | None = None
    ) -> bool:
        """Edit, and say so: a single key can do this to rows that are out of sight."""
        specimens = self._document.selection
        films = self._films_alone() if films is None else films
        kinds = (specimens, rows.noun(self._document.study)), (films, "image")
        counts = [counted(len(ids), noun) for ids, noun in kinds if ids]
        names = [*specimens, *films]
        if done := self._document.edit(label, edit):
            self._document.say(f"{label}: {names[0] if len(names) == 1 else ' and '.join(counts)}")
        return done

    def _all_closed(self) -> bool:
        document = self._document
        chosen = (
            document.study.specimens[n].outlines.get(document.part) for n in document.selection
        )
        return {outline.closed for outline in chosen if outline} == {True}

    def _reverse(self) -> None:
        self._edit("Reverse", tracings.reverse, self._document.part, self._document.signature())

    def _close_or_open(self) -> None:
        closed = not self._all_closed()
        how = closed, self._document.part, self._document.signature()
        self._edit("Close" if closed else "Open", tracings.set_closed, *how)

    def _exclude(self) -> None:
        study = self._document.study
        tables = (study.specimens.values(), study.films.values())
        used = {each.reason for table in tables for each in table if each.status == "excluded"}
        reasons = ["", *dict.fromkeys([*sorted(used - {""}), *REASONS])]
        reason, agreed = QInputDialog.getItem(
            QApplication.activeWindow(), "Exclude from the model", "Reason:", reasons
        )
        if agreed:
            self.leave_out(reason.strip())

    def _include(self) -> None:
        specimens, films = self._document.selection, self._films_alone()
        self._do("Include", lambda study: review.include(study, specimens, films))

    def _mark_absent(self) -> None:
        self._edit("Mark as not on the film", review.set_absent, "not on the film")

    def _set_field(self, column: str) -> None:
        document, field = self._document, column.lower()
        item = document.specimen or document.study.films[document.selected_films[0]]
        own = columns.VALUES[column](document.study, item)
        used = columns.values_in(document.study).get(column, set())
        texts = sorted({"", own, *(used if len(used) <= _MOST_OFFERED else ())}, key=natural_order)
        text, agreed = QInputDialog.getItem(
            QApplication.activeWindow(), f"Set {field}", f"{column}:", texts, texts.index(own)
        )
        if agreed and column == columns.GROUP:
            self._edit("Set group", edits.update_specimens, group=text.strip())
        elif agreed:
            where = document.selection, document.selected_films
            self._do(f"Set {field}", lambda s: subjects.set_field(s, *where, field, text.strip()))

    def _rename(self) -> None:
        document = self._document
        is_film = document.current is None
        old = document.current or document.film or ""
        new, agreed = QInputDialog.getText(QApplication.activeWindow(), "Rename", "Name:", text=old)
        rename = edits.rename_film if is_film else renaming.rename
        if agreed and document.edit("Rename", rename, old, new):
            (document.select_film if is_film else document.select)(new.strip())

    def _delete(self) -> None:
        specimens, films = self._document.selection, self._bare_films()
        self._do(
            "Delete",
            lambda study: edits.remove_films(edits.remove_specimens(study, specimens), films),
            films,
        )

    def _remove_films(self) -> None:
        films = self._document.selected_films
        if self._document.edit("Remove image", edits.remove_films, films):
            self._document.say(f"Removed {counted(len(films), 'image')}. No file was deleted.")
