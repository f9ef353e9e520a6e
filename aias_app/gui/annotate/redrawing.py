"""The tool that redraws a stretch of an outline, or lengthens an end."""

from aias_app.curves.curve import Point
from aias_app.curves.spline import through
from aias_app.gui.annotate.wire import KEYS, PLAIN, WIRE, WireTool, finished_status
from aias_app.gui.canvas.drawing import is_drawable
from aias_app.gui.canvas.editor import Editor
from aias_app.gui.canvas.host import Host
from aias_app.gui.canvas.ink import Ink
from aias_app.gui.canvas.tool import Pointer
from aias_app.gui.canvas.viewport import Viewport
from aias_app.study.editing import reshape
from aias_app.study.state.outline import Outline


def install(host: Host) -> None:
    tip = "Redraw a stretch, or lengthen an end"
    host.add_tool(RedrawTool(host.editor), "Redraw", "D", "draw", tip)


class RedrawTool(WireTool):
    def __init__(self, editor: Editor) -> None:
        super().__init__(editor)
        self._viewport: Viewport | None = None
        self._outline: Outline | None = None  # the one that was clicked on
        self.document.selection_changed.connect(self.discard)

    @property
    def hint(self) -> str:
        outline = self.editor.outline
        if outline is None:
            return "Choose a curve to redraw."
        if self.trace is None:
            return "Click on the curve where it starts to go wrong, or on an end to lengthen it."
        if self._rejoins:
            ending = "[Enter] rejoin the curve here"
        else:
            ending = "[Enter] " + ("rejoin the curve" if outline.closed else "end the curve here")
        plain = PLAIN if self.editor.image else ""
        return f"Click along the right path, back to the curve. {ending} {plain}{KEYS}"

    def start_at(self, pointer: Pointer) -> Point | None:
        outline = self.editor.outline
        if outline is None or not is_drawable(outline):
            return None
        ends = outline.points[[0, -1]]
        if not outline.closed and (end := pointer.pick(ends)) is not None:
            return tuple(ends[end])
        return pointer.on(outline.points, outline.closed)

    def click(self, pointer: Pointer) -> None:
        """No click ends it, for the right path mostly runs close to the wrong one."""
        self._viewport, self._outline = pointer.viewport, self.editor.outline
        super().click(pointer)

    def finish(self, joined: bool) -> None:
        self._apply()
        self.editor.tool_done.emit()

    def paint(self, ink: Ink) -> None:
        if self.trace:
            ink.line(through(self.trace.handles), WIRE, 1.8)
        elif self._pointer and (start := self.start_at(self._pointer)):
            ink.dots(start, WIRE, 5)
        super().paint(ink)
        if self.trace and self._rejoins:
            ink.dots(self.trace.clicks[-1], ink.colours.text, 6)

    def reset(self) -> None:
        """To take up another tool is to finish, where the path is back at the curve."""
        if self._rejoins and self.editor.outline is self._outline:
            self._apply()
        self.trace = self._pointer = None

    @property
    def _rejoins(self) -> bool:
        if not (self.trace and self.trace.legs and self._viewport):
            return False
        return self.start_at(Pointer(tuple(self.trace.clicks[-1]), self._viewport)) is not None

    def _apply(self) -> None:
        if self.trace:
            rejoins, handles, self.trace = self._rejoins, self.trace.handles, None
            status = finished_status(self.editor.reading.status)
            self.editor.apply(
                "Redraw", lambda each: reshape.redraw(each, handles, rejoins), status=status
            )
