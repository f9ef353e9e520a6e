"""The drawing surface. It pans, zooms and windows by itself, and leaves the rest to a tool."""

from collections.abc import Callable
from dataclasses import dataclass

import numpy as np
from PySide6.QtCore import QEvent, QPoint, Qt, Signal
from PySide6.QtGui import (
    QColor,
    QKeyEvent,
    QKeySequence,
    QMouseEvent,
    QNativeGestureEvent,
    QPainter,
    QPaintEvent,
    QPixmap,
    QResizeEvent,
    QSinglePointEvent,
    QWheelEvent,
)
from PySide6.QtWidgets import QAbstractItemView, QWidget

from aias_app.curves.curve import Array
from aias_app.gui.canvas.drawing import draw_absence, draw_marks, draw_outlines
from aias_app.gui.canvas.editor import Editor
from aias_app.gui.canvas.ink import Ink
from aias_app.gui.canvas.tool import Drag, Pointer, Tool
from aias_app.gui.canvas.viewport import Viewport
from aias_app.gui.controls import theme
from aias_app.study.editing.change import Change

Button = Qt.MouseButton
ZOOM_STEP = 1.25
_SLIP = 4  # screen pixels that a click may move without becoming a drag


@dataclass
class _Press:
    button: Button
    pointer: Pointer
    last: Array  # on the screen
    drag: Drag | None
    moved: bool = False


class Canvas(QWidget):
    handled = Signal()  # the tool has had an event
    onward = Signal()  # the space bar, where the tool has no use for it
    menu_requested = Signal(QPoint, Pointer)

    def __init__(self, editor: Editor) -> None:
        super().__init__()
        self.viewport = Viewport()
        self.layers: list[Callable[[Ink], None]] = []
        self.bare = False  # the image alone, to see the edge under a curve
        self.tool = Tool(editor)
        self._editor = editor
        self._press: _Press | None = None
        self._place = np.zeros(2)  # of the pointer on the screen
        self._backdrop, self._backdrop_key = QPixmap(), object()
        self.setMouseTracking(True)
        self.setFocusPolicy(Qt.FocusPolicy.StrongFocus)
        self.setContextMenuPolicy(Qt.ContextMenuPolicy.PreventContextMenu)
        self.setAttribute(Qt.WidgetAttribute.WA_OpaquePaintEvent)
        self.setMinimumSize(240, 200)
        editor.changed.connect(self._redraw)
        editor.turned.connect(self._turn)
        editor.image_shown.connect(self.fit)
        editor.document.changed.connect(self._interrupt)

    def set_tool(self, tool: Tool) -> None:
        self._let_go()
        old, self.tool, self.bare = self.tool, tool, False
        old.reset()
        self._handled()

    def fit(self) -> None:
        editor = self._editor
        self.viewport.aspect = editor.aspect
        if editor.picture:
            self.viewport.fit(editor.picture.corners)
        elif editor.reading.parts:
            reading = editor.reading
            points = np.vstack(
                [*(o.whole for o in reading.outlines.values()), *reading.points.values()]
            )
            if len(points := points[np.isfinite(points).all(1)]):
                self.viewport.fit(points, margin=50)
        self.update()

    def magnify(self, factor: float, about: Array | None = None) -> None:
        self.viewport.magnify(factor, self.viewport.size / 2 if about is None else about)
        self.update()

    def paintEvent(self, event: QPaintEvent) -> None:
        colours = theme.DARK if self._editor.film else theme.colours()
        with QPainter(self) as painter:
            painter.drawPixmap(0, 0, self._film_on(colours.surface))
            if not self.bare:
                ink = Ink(painter, self.viewport, colours)
                draw_absence(self._editor, ink)
                for paint in self.layers:
                    paint(ink)
                draw_outlines(self._editor, ink)
                self.tool.paint(ink)
                draw_marks(self._editor, ink)

    def resizeEvent(self, event: QResizeEvent) -> None:
        self.viewport.size = np.array([self.width(), self.height()], dtype=float)
        if self.viewport.fitted:
            self.fit()

    def mousePressEvent(self, event: QMouseEvent) -> None:
        if self._press is None:
            self.bare, pointer = False, self._pointer(event)
            drag = self.tool.grab(pointer) if event.button() == Button.LeftButton else None
            self._press = _Press(event.button(), pointer, place_of(event), drag)

    def mouseDoubleClickEvent(self, event: QMouseEvent) -> None:
        if event.button() == Button.LeftButton:
            self._let_go()
            self.tool.double_click(self._pointer(event))
            self._handled()
        else:
            self.mousePressEvent(event)

    def mouseMoveEvent(self, event: QMouseEvent) -> None:
        if event.buttons() == Button.NoButton:  # a dialog may have taken the release
            self._let_go()
        press, place = self._press, place_of(event)
        self._place = place
        if press is None:
            if self.tool.draws_focus and isinstance(self.window().focusWidget(), QAbstractItemView):
                self.setFocus()
            self.tool.hover(self._pointer(event))
        elif press.moved or np.hypot(*(place - press.last)) > (
            press.drag.slip if press.drag else _SLIP
        ):
            shift, press.last, press.moved = place - press.last, place, True
            if press.drag:
                press.drag.move(self._pointer(event))
            elif press.button != Button.RightButton:
                self.viewport.pan(shift)
            elif self._editor.picture:
                self._editor.picture.drag_window(shift)
        self._handled()

    def mouseReleaseEvent(self, event: QMouseEvent) -> None:
        press = self._press
        if press is None or press.button != event.button():
            return
        if press.moved:
            self._press = None
            if press.drag:
                press.drag.release(self._pointer(event))
        else:
            self._let_go()
            if press.button == Button.LeftButton:
                self.tool.click(press.pointer)
            elif press.button == Button.RightButton:
                self.menu_requested.emit(event.globalPosition().toPoint(), press.pointer)
        self._handled()

    def wheelEvent(self, event: QWheelEvent) -> None:
        self.magnify(ZOOM_STEP ** (event.angleDelta().y() / 120), place_of(event))

    def keyPressEvent(self, event: QKeyEvent) -> None:
        undoes = event.matches(QKeySequence.StandardKey.Undo)
        key = Qt.Key.Key_Return if event.key() == Qt.Key.Key_Enter else event.key()
        if key == Qt.Key.Key_Shift:
            self.tool.hover(self._pointer_at(self._place, shift=True))
        elif self._press:
            if key == Qt.Key.Key_Escape:
                self._let_go()
        elif not self.tool.key(Qt.Key.Key_Backspace if undoes else key):
            if key == Qt.Key.Key_Escape:
                self._editor.tool_done.emit()
            elif key == Qt.Key.Key_Space and not event.isAutoRepeat():
                self.onward.emit()
            event.ignore()
        self._handled()

    def keyReleaseEvent(self, event: QKeyEvent) -> None:
        if event.key() == Qt.Key.Key_Shift:
            self.tool.hover(self._pointer_at(self._place, shift=False))
            self._handled()

    def event(self, event: QEvent) -> bool:
        if isinstance(event, QNativeGestureEvent):
            if event.gestureType() == Qt.NativeGestureType.ZoomNativeGesture:
                self.magnify(1 + event.value(), place_of(event))
        elif isinstance(event, QKeyEvent) and event.type() == QEvent.Type.ShortcutOverride:
            # No shortcut may change the study under a gesture.
            undoes = event.matches(QKeySequence.StandardKey.Undo)
            event.setAccepted(bool(self._press) or (undoes and self.tool.midway))
            return True
        return super().event(event)

    def _pointer(self, event: QMouseEvent) -> Pointer:
        shift = Qt.KeyboardModifier.ShiftModifier in event.modifiers()
        return self._pointer_at(place_of(event), shift)

    def _pointer_at(self, place: Array, shift: bool) -> Pointer:
        x, y = self.viewport.to_image(place).tolist()
        return Pointer((x, y), self.viewport, shift)

    def _film_on(self, background: str) -> QPixmap:
        """Kept between frames, for most of them move only the curve."""
        picture, view, ratio = self._editor.picture, self.viewport, self.devicePixelRatioF()
        look = picture and (picture, picture.window, picture.inverted)
        key = (look, background, ratio, *view.centre, *view.scale, *view.size)
        if key != self._backdrop_key:
            self._backdrop, self._backdrop_key = QPixmap(self.size() * ratio), key
            self._backdrop.setDevicePixelRatio(ratio)
            self._backdrop.fill(QColor(background))
            if picture:
                with QPainter(self._backdrop) as painter:
                    picture.paint(painter, view)
        return self._backdrop

    def _handled(self) -> None:
        self.setCursor(self.tool.cursor)
        self.update()
        self.handled.emit()

    def _redraw(self) -> None:
        self.viewport.aspect = self._editor.aspect
        self.update()

    def _let_go(self) -> None:
        press, self._press = self._press, None
        if press and press.drag:
            press.drag.cancel()

    def _interrupt(self, change: Change) -> None:
        """A gesture on an outline that a job has just changed would write back its old state."""
        if self._press and self._press.drag and self._editor.document.current in change.specimens:
            self._let_go()

    def _turn(self) -> None:
        self.set_tool(self.tool)
        self.fit()


def place_of(event: QSinglePointEvent) -> Array:
    return np.array([event.position().x(), event.position().y()])
