"""What the canvas asks of a mouse tool."""

from dataclasses import dataclass

import numpy as np
from numpy.typing import ArrayLike
from PySide6.QtCore import Qt

from aias_app.curves import polyline
from aias_app.curves.curve import Array, Point
from aias_app.gui.canvas.editor import Editor
from aias_app.gui.canvas.ink import Ink
from aias_app.gui.canvas.viewport import Viewport

NEAR = 9.0  # screen pixels within which the pointer is on a thing


@dataclass(frozen=True)
class Pointer:
    """Nearness is judged on the screen, so it is the same at any zoom and shape of pixel."""

    at: Point  # in the image
    viewport: Viewport
    shift: bool = False

    def pick(self, points: ArrayLike) -> int | None:
        """Which of these points it is on."""
        gaps = np.hypot(*((np.reshape(points, (-1, 2)) - self.at) * self.viewport.scale).T)
        return int(gaps.argmin()) if len(gaps) and gaps.min() <= NEAR else None

    def snap(self, points: Array, closed: bool = False) -> tuple[Point, float]:
        """The nearest point of a curve, and how many screen pixels away it is."""
        scale = self.viewport.scale
        screen = (points - self.at) * scale
        position, gap = polyline.project(screen, (0, 0), closed)
        x, y = (polyline.points_at(screen, position[0], closed) / scale + self.at).tolist()
        return (x, y), float(gap[0])

    def on(self, points: Array, closed: bool = False) -> Point | None:
        """The point of a curve that it is on."""
        if len(points) < 2:
            return None
        point, gap = self.snap(points, closed)
        return point if gap <= NEAR else None


class Drag:
    """One gesture. It gets `move` at least once before `release`, and else only `cancel`."""

    slip = 1  # screen pixels that the pointer may move in what is still a click

    def move(self, pointer: Pointer) -> None: ...

    def release(self, pointer: Pointer) -> None: ...

    def cancel(self) -> None: ...


class Tool:
    """The left button and the keys go to the tool. The canvas repaints after each call."""

    cursor = Qt.CursorShape.CrossCursor
    draws_focus = True  # from the list, where the Backspace of its hint would delete a curve
    clears_view = False  # of the measurements' constructions, which would hide the edges

    def __init__(self, editor: Editor) -> None:
        self.editor = editor
        self.document = editor.document

    @property
    def hint(self) -> str:
        """What to do next, with keys in brackets: "[Enter] finish"."""
        return ""

    def grab(self, pointer: Pointer) -> Drag | None:
        """What a drag from here would do; with None it pans."""
        return None

    def click(self, pointer: Pointer) -> None: ...

    def double_click(self, pointer: Pointer) -> None:
        """Follows a `click` in the same place."""

    def hover(self, pointer: Pointer) -> None: ...

    def key(self, key: int) -> bool:
        """Act on a key, and say whether it meant anything."""
        return False

    @property
    def midway(self) -> bool:
        """Whether Undo should be Backspace, and take back only the last click."""
        return False

    def paint(self, ink: Ink) -> None: ...

    def reset(self) -> None:
        """The tool is put down, or another image is shown."""
