"""The tool that traces the part in hand, or places it if it is a point, and then the next."""

from dataclasses import replace
from typing import TYPE_CHECKING
from uuid import uuid4

import numpy as np
from PySide6.QtCore import Qt

from aias_app.curves.curve import Array, Point, defect
from aias_app.curves.protocol import Structure
from aias_app.curves.spline import through
from aias_app.gui.annotate.guide import Guide, has_steps, named, remove_part_in_hand
from aias_app.gui.annotate.wire import KEYS, PLAIN, WireTool, finished_status
from aias_app.gui.canvas.drags import PointDrag, point_at
from aias_app.gui.canvas.editor import Editor
from aias_app.gui.canvas.tool import Drag, Pointer
from aias_app.study.editing import edits, reshape, sides
from aias_app.study.state.outline import Outline
from aias_app.study.state.specimen import Specimen

if TYPE_CHECKING:
    from aias_app.imaging.trace import Trace


class TraceTool(WireTool):
    """Each click is saved at once, in a reading that is still to do. All are one undo step."""

    def __init__(self, editor: Editor, guide: Guide) -> None:
        super().__init__(editor)
        self._guide = guide
        self._saved: Outline | None = None
        self._target = Specimen("")  # as it was before the first click
        self._structure = Structure()
        self._gesture = ""
        self.document.changed.connect(self._follow)
        self.document.selection_changed.connect(self._keep_to_target)

    @property
    def hint(self) -> str:
        document, study = self.document, self.document.study
        if self.editor.image is None:
            return "Tracing needs an image. [D] redraw a stretch of a curve that has none"
        if self.trace:
            start = "" if self._structure.closed is False else ", or on the start to close"
            return f"Click along the edge{start}. [Enter] finish {PLAIN}{KEYS}"
        what = f"“{named(study, (document.specimen, document.part))}”"
        if not study.protocol.structure(document.part):
            return f"Click on {what}. [Space] skip it [Backspace] go back [Wheel] zoom [Drag] pan"
        if has_steps(study.protocol) and document.outline:
            another = "" if study.protocol.paired else " A click starts another specimen on it."
            return f"This image is complete.{another} [Space] next to trace [Esc] edit"
        if has_steps(study.protocol):
            return f"Click on the edge where {what} starts. [Space] skip it [Wheel] zoom [Drag] pan"
        return "Click on the edge where the outline starts. [Wheel] zoom [Drag] pan"

    def grab(self, pointer: Pointer) -> Drag | None:
        found = None if self.trace else point_at(self.editor, pointer)
        if found and found[0] is self.editor.specimen:
            return PointDrag(self.editor, found[1], pointer)
        return None

    def key(self, key: int) -> bool:
        document, protocol = self.document, self.document.study.protocol
        if self.trace:
            return super().key(key) or key == Qt.Key.Key_Space
        if key == Qt.Key.Key_Backspace and self._guide.back():
            if not protocol.structure(document.part):
                remove_part_in_hand(document)
            elif document.outline:
                self.editor.tool_done.emit()
            return True
        return key == Qt.Key.Key_Space and self._guide.skip()

    def start_at(self, pointer: Pointer) -> Point | None:
        document = self.document
        if (target := self._target_at(pointer.at)) is None:
            return None
        if (structure := document.study.protocol.structure(document.part)) is None:
            self._place(target, pointer.at)
            return None
        self._gesture, self._target, self._structure = uuid4().hex, target, structure
        document.select(target.id, films=[target.film or ""])
        return pointer.at

    def end_at(self, pointer: Pointer) -> Point | None:
        trace, may_close = self.trace, self._structure.closed is not False
        if trace and may_close and len(trace.legs) > 1 and pointer.pick(trace.clicks[:1]) == 0:
            return tuple(trace.clicks[0])
        return None

    def advance(self, trace: "Trace") -> None:
        if not trace.legs:
            self.discard()
        self.trace = trace
        if trace.legs:
            self._save(trace.handles)

    def finish(self, joined: bool) -> None:
        if self._complete(joined):
            self._go_on()
        else:
            self.document.say("An outline needs at least 3 points that are not in line.")

    def discard(self) -> None:
        saved, self.trace, self._saved = self._saved, None, None
        if saved:
            target = self._target
            if target.blank:
                self.document.edit("Discard trace", edits.remove_specimens, target.id)
            else:
                self.document.edit("Discard trace", edits.put_specimens, [target])

    def reset(self) -> None:
        """To move on is to finish."""
        self._follow()
        if not self._complete(joined=False):
            self.discard()

    def _target_at(self, place: Point) -> Specimen | None:
        """The specimen that gets the part in hand, if it starts here."""
        document, study = self.document, self.document.study
        film, image, part = self.editor.film, self.editor.image, document.part
        if film is None or image is None:
            return None
        on_it, is_point = study.specimens_on(film.id), not study.protocol.structure(part)
        if study.protocol.paired and all(each.side for each in on_it):
            width = image.pixels.shape[1]
            found = sides.specimen_at(study, film, part, place, width, image.laterality)
            if found and (is_point or part not in found.outlines):
                return found
            what = named(study, (found, part))
            document.say(f"The {what} is traced already. Choose it, and Shift+T traces it again.")
            return None
        if document.specimen and (is_point or part not in document.specimen.outlines):
            return document.specimen
        open_rows = (each for each in on_it if each.absence in (None, "not found"))
        lacking = (each for each in open_rows if part not in each.reading.parts)
        return next(lacking, None) or Specimen(edits.new_specimen_id(study, film.id), film=film.id)

    def _place(self, target: Specimen, point: Point) -> None:
        document, reading = self.document, target.reading
        status = reading.status if reading.parts else "traced"
        points = {**reading.points, document.part: point}
        placed = target.revised(document.signature(), points=points, status=status)
        document.edit(f"Place {document.part}", edits.put_specimens, [placed])
        document.select(target.id)
        self._go_on()

    def _go_on(self) -> None:
        if not (has_steps(self.document.study.protocol) and self._guide.advance()):
            self.editor.tool_done.emit()

    def _complete(self, joined: bool) -> bool:
        if self.trace is None or defect(through(self.trace.handles)):
            return False
        handles, closed = self.trace.handles, joined or bool(self._structure.closed)
        self._save(handles[:-1] if joined else handles, closed, finished=True)
        self.trace = self._saved = None
        return True

    def _save(self, handles: Array, closed: bool = False, finished: bool = False) -> None:
        document, target, is_new = self.document, self._target, self._saved is None
        now = document.study.specimens.get(target.id, target)
        outline = now.outlines.get(self._structure.name) or Outline(handles, smooth=True)
        self._saved = reshape.with_handles(outline, handles, closed=closed)
        saved = now.revised(
            document.signature(),
            outlines={**now.outlines, self._structure.name: self._saved},
            status=finished_status(target.reading.status) if finished else "to do",
        )
        document.edit("Trace", edits.put_specimens, [saved], merge=self._gesture)
        if is_new:
            document.select(target.id)

    def _keep_to_target(self) -> None:
        document = self.document
        is_elsewhere = self._saved and document.current != self._target.id
        if self.trace and (is_elsewhere or document.part != self._structure.name):
            self.reset()

    def _follow(self, *_: object) -> None:
        """Stop if something else, such as the Undo menu, has changed the shape.

        Follow the specimen if a change of its side has renamed it.
        """
        if not self._saved:
            return
        for each in filter(
            None, [self.document.study.specimens.get(self._target.id), *self.editor.specimens]
        ):
            now = each.outlines.get(self._structure.name)
            if now and np.array_equal(now.handles, self._saved.handles):
                self._target = replace(self._target, id=each.id, side=each.side)
                return
        self.trace = self._saved = None
