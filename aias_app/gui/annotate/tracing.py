"""The tools that lay a curve along an edge, click by click: a new outline, or a stretch of one."""

from typing import TYPE_CHECKING
from uuid import uuid4

import numpy as np
from PySide6.QtCore import Qt

from aias_app.curves.curve import Array, Point, defect
from aias_app.curves.spline import through
from aias_app.gui.canvas.drawing import is_drawable
from aias_app.gui.canvas.editor import Editor
from aias_app.gui.canvas.host import Host
from aias_app.gui.canvas.ink import Ink
from aias_app.gui.canvas.tool import Pointer, Tool
from aias_app.study.editing import edits, reshape
from aias_app.study.state.outline import Outline
from aias_app.study.state.reading import Status
from aias_app.study.state.specimen import Specimen

if TYPE_CHECKING:
    from aias_app.imaging.trace import Trace

_REACH = 4.0  # screen pixels that a click may slide onto the edge
_WIRE = "#2ee6a8"
_KEYS = "[Backspace] take back a click [Esc] discard"
_PLAIN = "[Shift] do not follow the edge "


def install(host: Host) -> None:
    editor = host.editor
    host.add_tool(TraceTool(editor), "Trace", "T", "vector-curve", "Trace a new outline")
    host.add_tool(RedrawTool(editor), "Redraw", "D", "draw", "Redraw a stretch, or lengthen an end")


class _WireTool(Tool):
    """Idle while `trace` is None. Then each click adds a leg, until `finish` or `discard`."""

    def __init__(self, editor: Editor) -> None:
        super().__init__(editor)
        self.trace: Trace | None = None
        self._pointer: Pointer | None = None

    @property
    def midway(self) -> bool:
        return self.trace is not None

    def start_at(self, pointer: Pointer) -> Point | None:
        """Where a click here would start a trace."""

    def end_at(self, pointer: Pointer) -> Point | None:
        """Where a click here would end the trace."""

    def advance(self, trace: "Trace") -> None:
        self.trace = trace

    def finish(self, joined: bool) -> None: ...

    def discard(self) -> None:
        self.trace = None

    def hover(self, pointer: Pointer) -> None:
        self._pointer = pointer

    def click(self, pointer: Pointer) -> None:
        from aias_app.imaging.trace import Trace

        self._pointer = None
        if self.trace is None:
            if start := self.start_at(pointer):
                self.advance(Trace(start))
        elif pointer.pick(self.trace.clicks[-1:]) is None:
            joins = self.end_at(pointer) is not None
            self.advance(self.trace.to(*self._leg(pointer)))
            if joins:
                self.finish(joined=True)

    def double_click(self, pointer: Pointer) -> None:
        self.key(Qt.Key.Key_Return)

    def key(self, key: int) -> bool:
        if self.trace is None:
            return False
        shorter = self.trace.back()
        if key == Qt.Key.Key_Return:
            if shorter:
                self.finish(joined=False)
        elif key in (Qt.Key.Key_Backspace, Qt.Key.Key_Delete) and shorter:
            self.advance(shorter)
        elif key in (Qt.Key.Key_Backspace, Qt.Key.Key_Delete, Qt.Key.Key_Escape):
            self.discard()
        else:
            return False
        return True

    def paint(self, ink: Ink) -> None:
        """The next leg is found here, so that it is found once a frame however fast the mouse."""
        trace, pointer = self.trace, self._pointer
        if trace and pointer:
            ink.shadow(leg := trace.preview(*self._leg(pointer)), 1.8)
            ink.line(leg, _WIRE, 1.8)
            if end := self.end_at(pointer):
                ink.dots(end, ink.colours.text, 6)
        if trace:
            ink.dots(trace.clicks, _WIRE)

    def _leg(self, pointer: Pointer) -> tuple[Point, np.ndarray | None, float]:
        image, end = self.editor.image, self.end_at(pointer)
        pixels = None if image is None or pointer.shift else image.pixels
        return end or pointer.at, pixels, 0.0 if end else _REACH / pointer.viewport.zoom


class TraceTool(_WireTool):
    """Each click is saved at once, in a reading that is still to do. All are one undo step."""

    def __init__(self, editor: Editor) -> None:
        super().__init__(editor)
        self._saved: Outline | None = None
        self._target = Specimen("")  # as it was before the first click
        self._structure = ""
        self._gesture = ""
        self.document.changed.connect(self._follow)

    @property
    def hint(self) -> str:
        if self.editor.image is None:
            return "Tracing needs an image. [D] redraw a stretch of a curve that has none"
        if self.trace is None:
            return "Click on the edge where the outline starts. [Wheel] zoom [Drag] pan"
        return f"Click along the edge, or on the start to close. [Enter] finish {_PLAIN}{_KEYS}"

    def start_at(self, pointer: Pointer) -> Point | None:
        document = self.document
        if self.editor.image is None or document.film is None:
            return None
        if document.study.protocol.structure(document.part) is None:
            return None
        if (target := self._lacking(document.film)) is None:
            document.say("Both sides are traced. Redraw one, or delete it and trace it again.")
            return None
        self._gesture, self._target, self._structure = uuid4().hex, target, document.part
        document.select(target.id, films=[document.film])
        return pointer.at

    def end_at(self, pointer: Pointer) -> Point | None:
        if self.trace and len(self.trace.legs) > 1 and pointer.pick(self.trace.clicks[:1]) == 0:
            return tuple(self.trace.clicks[0])
        return None

    def advance(self, trace: "Trace") -> None:
        if not trace.legs:
            self.discard()
        self.trace = trace
        if trace.legs:
            self._save(trace.handles)

    def finish(self, joined: bool) -> None:
        if not self._complete(joined):
            self.document.say("An outline needs at least 3 points that are not in line.")
            return
        self.editor.tool_done.emit()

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
        if not self._complete(closed=False):
            self.discard()

    def _complete(self, closed: bool) -> bool:
        if self.trace is None or defect(through(self.trace.handles)):
            return False
        handles = self.trace.handles
        self._save(handles[:-1] if closed else handles, closed, finished=True)
        self.trace = self._saved = None
        return True

    def _lacking(self, film: str) -> Specimen | None:
        """The specimen that a new outline is for: the current one, if that lacks this structure."""
        document, study = self.document, self.document.study
        for each in filter(None, [document.specimen, *study.specimens_on(film)]):
            if document.part not in each.outlines and (
                each is document.specimen or not each.absence
            ):
                return each
        if study.protocol.paired and len(study.specimens_on(film)) > 1:
            return None
        return Specimen(edits.new_specimen_id(study, film), film=film)

    def _save(self, handles: Array, closed: bool = False, finished: bool = False) -> None:
        document, target, is_new = self.document, self._target, self._saved is None
        now = document.study.specimens.get(target.id, target)
        outline = now.outlines.get(self._structure) or Outline(handles, smooth=True)
        self._saved = reshape.with_handles(outline, handles, closed=closed)
        saved = now.revised(
            document.signature(),
            outlines={**now.outlines, self._structure: self._saved},
            status=_finished(target.reading.status) if finished else "to do",
        )
        document.edit("Trace", edits.put_specimens, [saved], merge=self._gesture)
        if is_new:
            document.select(target.id)

    def _follow(self, *_: object) -> None:
        """Stop if something else, such as the Undo menu, has changed the shape."""
        if self._saved:
            specimen = self.document.study.specimens.get(self._target.id)
            now = specimen.outlines.get(self._structure) if specimen else None
            if now is None or not np.array_equal(now.handles, self._saved.handles):
                self.trace = self._saved = None


class RedrawTool(_WireTool):
    def __init__(self, editor: Editor) -> None:
        super().__init__(editor)
        self.document.selection_changed.connect(self.discard)

    @property
    def hint(self) -> str:
        outline = self.editor.outline
        if outline is None:
            return "Choose a curve to redraw."
        if self.trace is None:
            return "Click on the curve where it starts to go wrong, or on an end to lengthen it."
        ending = "" if outline.closed else "[Enter] end the curve here "
        plain = _PLAIN if self.editor.image else ""
        return f"Click along the right path, then on the curve to rejoin it. {ending}{plain}{_KEYS}"

    def start_at(self, pointer: Pointer) -> Point | None:
        outline = self.editor.outline
        if outline is None or not is_drawable(outline):
            return None
        ends = outline.points[[0, -1]]
        if not outline.closed and (end := pointer.pick(ends)) is not None:
            return tuple(ends[end])
        return pointer.on(outline.points, outline.closed)

    def end_at(self, pointer: Pointer) -> Point | None:
        return self.start_at(pointer)

    def finish(self, joined: bool) -> None:
        if self.trace is None:
            return
        handles, self.trace = self.trace.handles, None
        status = _finished(self.editor.reading.status)
        self.editor.apply(
            "Redraw", lambda each: reshape.redraw(each, handles, joined), status=status
        )
        self.editor.tool_done.emit()

    def paint(self, ink: Ink) -> None:
        if self.trace:
            ink.line(through(self.trace.handles), _WIRE, 1.8)
        elif self._pointer and (start := self.start_at(self._pointer)):
            ink.dots(start, _WIRE, 5)
        super().paint(ink)

    def reset(self) -> None:
        self.trace = self._pointer = None


def _finished(status: Status) -> Status:
    return "traced" if status == "to do" else status
