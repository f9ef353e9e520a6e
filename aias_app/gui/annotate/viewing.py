"""How the image is shown: zoom, brightness and contrast, and inversion."""

from functools import partial

import numpy as np
from PySide6.QtCore import QObject, Qt
from PySide6.QtGui import QAction

from aias_app.gui.canvas.host import Host
from aias_app.gui.canvas.picture import Picture
from aias_app.gui.canvas.surface import ZOOM_STEP
from aias_app.gui.canvas.tool import Drag, Pointer, Tool
from aias_app.gui.controls.widgets import action


def install(host: Host) -> None:
    Viewing(host)


class _Windowing(Drag):
    def __init__(self, picture: Picture, pointer: Pointer) -> None:
        self._picture, self._last = picture, pointer.at

    def move(self, pointer: Pointer) -> None:
        self._picture.drag_window(np.subtract(pointer.at, self._last) * pointer.viewport.scale)
        self._last = pointer.at


class WindowTool(Tool):
    """For a track pad. With a mouse, the right button does this under any tool."""

    cursor = Qt.CursorShape.SizeAllCursor

    @property
    def hint(self) -> str:
        if not (picture := self.editor.picture):
            return "There is no image to adjust."
        low, high = picture.window
        return (
            f"Drag up for brighter, left for more contrast. Level {(low + high) / 2:.5g}, "
            f"width {high - low:.5g}. [Double-click] reset [Esc] done"
        )

    def grab(self, pointer: Pointer) -> Drag | None:
        return _Windowing(self.editor.picture, pointer) if self.editor.picture else None

    def double_click(self, pointer: Pointer) -> None:
        if picture := self.editor.picture:
            picture.window = picture.first_window


class Viewing(QObject):
    def __init__(self, host: Host) -> None:
        super().__init__(host.canvas)
        self._editor, self._canvas = editor, canvas = host.editor, host.canvas
        make = partial(action, self)
        fit = make("&Fit to window", self._fit, ["F", "Ctrl+0"], "fit-to-screen-outline")
        tip = "Zoom to this curve, and to each that follows"
        self._close_up = close_up = make("Zoom to cur&ves", self._frame, "Z", "magnify-scan", tip)
        close_up.setCheckable(True)
        self._invert = make("&Invert", self._flip, "I", "invert-colors")
        self._invert.setCheckable(True)
        host.add_actions([fit, close_up, self._invert])
        window = host.add_tool(WindowTool(editor), "Brightness and contrast", "W", "contrast-box")
        for each in (fit, close_up, self._invert, window):
            each.setPriority(QAction.Priority.LowPriority)
        host.add_menu(
            "View",
            [
                make("Zoom in", partial(canvas.magnify, ZOOM_STEP), ["+", "=", "Ctrl++"]),
                make("Zoom out", partial(canvas.magnify, 1 / ZOOM_STEP), ["-", "Ctrl+-"]),
                *(fit, close_up, None, self._invert),
                make("&Reset brightness and contrast", self._reset, "Shift+W"),
                make("&Hide or show the drawing", self._peek, "H"),
            ],
        )
        self._invert.setEnabled(False)
        editor.image_shown.connect(self._follow)
        for signal in (editor.turned, editor.image_shown, editor.document.selection_changed):
            signal.connect(self._keep_close)

    def _follow(self) -> None:
        """Inversion is a taste of the reader's, so it passes on to the next image."""
        picture = self._editor.picture
        self._invert.setEnabled(picture is not None)
        if picture:
            picture.inverted = self._invert.isChecked()

    def _flip(self) -> None:
        self._follow()
        self._canvas.update()

    def _reset(self) -> None:
        if picture := self._editor.picture:
            picture.window = picture.first_window
            self._canvas.update()

    def _peek(self) -> None:
        self._canvas.bare = not self._canvas.bare
        self._canvas.handled.emit()
        self._canvas.update()

    def _fit(self) -> None:
        self._close_up.setChecked(False)
        self._canvas.fit()

    def _frame(self) -> None:
        self._canvas.fit()
        self._keep_close()

    def _keep_close(self) -> None:
        if self._close_up.isChecked() and (whole := self._editor.configuration) and whole.curves:
            points = np.vstack([each.points for each in whole.curves.values()])
            self._canvas.viewport.frame(np.vstack([points, *whole.points.values()]), margin=50)
            self._canvas.update()
