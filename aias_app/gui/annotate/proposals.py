"""Landmarks carried over from other curves. They are no part of the project until accepted."""

from collections.abc import Collection
from functools import partial

from PySide6.QtCore import QObject, Signal

from aias_app.curves import polyline
from aias_app.curves.curve import Point
from aias_app.errors import InputError
from aias_app.gui.core.document import Document
from aias_app.gui.core.jobs import Job
from aias_app.study.editing import tracings
from aias_app.study.state.outline import Outline
from aias_app.study.state.specimen import Specimen
from aias_app.study.state.study import Study
from aias_app.words import counted

Table = dict[str, dict[str, Point]]  # by specimen, then by landmark


class Proposals(QObject):
    """They are of one structure, and are offered while it is the one in hand."""

    changed = Signal()
    made = Signal()

    def __init__(self, document: Document, parent: QObject) -> None:
        super().__init__(parent)
        self._document = document
        self._table: Table = {}
        self._structure, self._study = "", document.study  # that they were made for
        document.was_reset.connect(self.discard)
        document.changed.connect(self._follow)

    def pending(self, specimen: Specimen | None) -> dict[str, Point]:
        """Those not yet placed, on its outline as that now is."""
        if not (specimen and (outline := self._outline(specimen))):
            return {}
        left = {k: at for k, at in self._table[specimen.id].items() if k not in outline.landmarks}
        if not left or outline is self._study.specimens[specimen.id].outlines[self._structure]:
            return left
        along, _ = polyline.project(outline.points, [*left.values()], outline.closed)
        points = polyline.points_at(outline.points, along, outline.closed).tolist()
        return {name: (x, y) for name, (x, y) in zip(left, points, strict=True)}

    @property
    def waiting(self) -> list[str]:
        """The specimens that have any, in the list's order."""
        return [
            name
            for name, each in (self._document.study.specimens.items() if self._table else ())
            if (outline := self._outline(each))
            and self._table[name].keys() - outline.landmarks.keys()
        ]

    def propose(self) -> None:
        study, structure = self._document.study, self._document.part
        keep = partial(self._keep, study, structure)
        self._document.jobs.start(
            partial(_carry, study, structure), "Proposing landmarks", on_done=keep
        )

    def accept(self, skipped: Collection[str] = ()) -> None:
        """Those of the current specimen. Then go on to the next that has any."""
        document, order = self._document, self.waiting
        if (name := document.current) is None or name not in order:
            document.select(order[:1] or document.selection)
            return
        self._table[name] = {k: at for k, at in self._table[name].items() if k not in skipped}
        self._place([name])
        place = order.index(name)
        if others := order[place + 1 :] + order[:place]:
            document.select(others[0])
        self.changed.emit()

    def accept_all(self) -> None:
        self._place(names := self.waiting)
        self._document.say(f"Accepted the landmarks of {counted(len(names), 'curve')}.")

    def discard(self) -> None:
        self._table = {}
        self.changed.emit()

    def _outline(self, specimen: Specimen) -> Outline | None:
        if specimen.id not in self._table or self._document.part != self._structure:
            return None
        outline = specimen.outlines.get(self._structure)
        return None if outline is None or outline.defect else outline

    def _place(self, names: list[str]) -> None:
        document = self._document
        table = {name: self.pending(document.study.specimens[name]) for name in names}
        where = self._structure, table, document.signature()
        document.edit("Accept landmarks", tracings.accept_landmarks, *where)

    def _keep(self, study: Study, structure: str, table: Table) -> None:
        self._table, self._structure, self._study = table, structure, study
        document = self._document
        document.select_part(structure)
        if waiting := self.waiting:
            document.select(document.current if document.current in waiting else waiting[0])
            self.made.emit()
        else:
            document.say("Every curve has all the landmarks already.")
        self.changed.emit()

    def _follow(self) -> None:
        """A landmark that the protocol has renamed or dropped must not come back."""
        then, now = self._study.protocol, self._document.study.protocol
        if self._table and then != now:
            asked, proposed = (
                now.structure(self._structure),
                set[str]().union(*self._table.values()),
            )
            if not (asked and proposed <= set(asked.landmarks)):
                self.discard()


def _carry(study: Study, structure: str, job: Job) -> Table:
    from aias_app.study.proposals import propose_on, without_proposed  # slow to import

    traced = (
        s for s in study.specimens.values() if study.status(s) in ("to review", "traced", "checked")
    )
    wholes = without_proposed((study.configuration(each, study.side) for each in traced), study)
    curves = [each.curves[structure] for each in wholes if structure in each.curves]
    if not any(curve.landmarks for curve in curves):
        raise InputError(
            "Place landmarks on one curve or a few. They are then proposed on the rest."
        )
    return propose_on(curves, study.settings.free_ends, job.progress)
