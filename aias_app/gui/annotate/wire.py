"""What the tools share that lay a curve along an edge, click by click."""

from typing import TYPE_CHECKING

import numpy as np
from PySide6.QtCore import Qt

from aias_app.curves.curve import Point
from aias_app.gui.canvas.editor import Editor
from aias_app.gui.canvas.ink import Ink
from aias_app.gui.canvas.tool import Pointer, Tool
from aias_app.study.state.reading import Status

if TYPE_CHECKING:
    from aias_app.imaging.trace import Trace

WIRE = "#2ee6a8"
KEYS = "[Backspace] take back a click [Esc] discard"
PLAIN = "[Shift] do not follow the edge "
_REACH = 4.0  # screen pixels that a click may slide onto the edge


class WireTool(Tool):
    """Idle while `trace` is None. Then each click adds a leg, until `finish` or `discard`."""

    clears_view = True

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
            ink.line(leg, WIRE, 1.8)
            if end := self.end_at(pointer):
                ink.dots(end, ink.colours.text, 6)
        if trace:
            ink.dots(trace.clicks, WIRE)

    def _leg(self, pointer: Pointer) -> tuple[Point, np.ndarray | None, float]:
        image, end = self.editor.image, self.end_at(pointer)
        pixels = None if image is None or pointer.shift else image.pixels
        return end or pointer.at, pixels, 0.0 if end else _REACH / pointer.viewport.zoom


def finished_status(status: Status) -> Status:
    return "traced" if status == "to do" else status
