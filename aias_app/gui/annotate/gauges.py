"""The tools that measure something of known size: a ruler, and a marker ball."""

from collections.abc import Callable

import numpy as np

from aias_app.curves.curve import Point
from aias_app.gui.canvas.editor import Editor
from aias_app.gui.canvas.ink import Ink
from aias_app.gui.canvas.tool import Drag, Pointer, Tool
from aias_app.report.overlay_style import DRAFT
from aias_app.study.editing.calibrating import span

_CIRCLE = np.exp(2j * np.pi * np.arange(96) / 96)


class RulerTool(Tool, Drag):
    """A drag, or two clicks. The stroke stays drawn while `ask(source, span)` has its say."""

    source = "ruler"
    aim = "from one end of a known length to the other."

    def __init__(self, editor: Editor, ask: Callable[[str, float], None]) -> None:
        super().__init__(editor)
        self._ask = ask
        self._start: Point | None = None
        self._end: Point | None = None
        self._done = False

    @property
    def hint(self) -> str:
        if not (self.editor.picture or self.editor.outline):
            return "Choose an image to calibrate."
        return f"Drag {self.aim} [Wheel] zoom [Esc] cancel"

    def grab(self, pointer: Pointer) -> Drag | None:
        if not (self.editor.picture or self.editor.outline):
            return None
        if self._start is None or self._done:
            self._start, self._end, self._done = pointer.at, None, False
        return self

    def move(self, pointer: Pointer) -> None:
        if not self._done:
            self._end = pointer.at

    hover = move

    def release(self, pointer: Pointer) -> None:
        if self._start and pointer.pick(self._start) is None:
            self._start, self._end = self.settled(self._start, pointer)
            self._done = True
            self._ask(self.source, span(self._start, self._end, self.editor.aspect))

    click = release

    def settled(self, start: Point, pointer: Pointer) -> tuple[Point, Point]:
        return start, pointer.at

    def paint(self, ink: Ink) -> None:
        if self._start and self._end:
            self.draw(ink, self._start, self._end)

    def draw(self, ink: Ink, start: Point, end: Point) -> None:
        ink.line([start, end], DRAFT)
        ink.dots([start, end], DRAFT, 3)
        length, calibration = span(start, end, self.editor.aspect), self.editor.calibration
        size, unit = (calibration.spacing[0], calibration.unit) if calibration else (1, "px")
        ink.text(end, f"{length * size:.4g} {unit}", ink.colours.text)

    def reset(self) -> None:
        self._start = self._end = None


class BallTool(RulerTool):
    source = "marker ball"
    aim = "across the middle of the ball. The circle snaps to its rim. [Shift] do not snap"

    def settled(self, start: Point, pointer: Pointer) -> tuple[Point, Point]:
        if self.editor.image is None or pointer.shift:
            return start, pointer.at
        from aias_app.imaging.ball import ball_across

        return ball_across(self.editor.image.pixels, start, pointer.at, self.editor.aspect)

    def draw(self, ink: Ink, start: Point, end: Point) -> None:
        rim = _CIRCLE * span(start, end, self.editor.aspect) / 2
        offsets = np.stack([rim.real, rim.imag / self.editor.aspect], axis=1)
        ink.line(np.mean([start, end], axis=0) + offsets, DRAFT, closed=True)
        super().draw(ink, start, end)
