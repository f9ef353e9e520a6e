"""The tool that redraws a stretch of an outline, or lengthens an end."""

from aias_app.curves.curve import Point
from aias_app.curves.spline import through
from aias_app.gui.annotate.wire import KEYS, PLAIN, WIRE, WireTool, finished_status
from aias_app.gui.canvas.drawing import is_drawable
from aias_app.gui.canvas.editor import Editor
from aias_app.gui.canvas.host import Host
from aias_app.gui.canvas.ink import Ink
from aias_app.gui.canvas.tool import Pointer
from aias_app.study.editing import reshape


def install(host: Host) -> None:
    tip = "Redraw a stretch, or lengthen an end"
    host.add_tool(RedrawTool(host.editor), "Redraw", "D", "draw", tip)


class RedrawTool(WireTool):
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
        plain = PLAIN if self.editor.image else ""
        return f"Click along the right path, then on the curve to rejoin it. {ending}{plain}{KEYS}"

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
        status = finished_status(self.editor.reading.status)
        self.editor.apply(
            "Redraw", lambda each: reshape.redraw(each, handles, joined), status=status
        )
        self.editor.tool_done.emit()

    def paint(self, ink: Ink) -> None:
        if self.trace:
            ink.line(through(self.trace.handles), WIRE, 1.8)
        elif self._pointer and (start := self.start_at(self._pointer)):
            ink.dots(start, WIRE, 5)
        super().paint(ink)

    def reset(self) -> None:
        self.trace = self._pointer = None
