"""One reading of a specimen on its film, with another faintly beside it."""

import numpy as np
from PySide6.QtCore import Signal
from PySide6.QtGui import QColor, QMouseEvent, QPainter, QPaintEvent, QResizeEvent, QWheelEvent
from PySide6.QtWidgets import QSizePolicy, QWidget

from aias_app.gui.canvas.ink import Ink
from aias_app.gui.canvas.picture import Picture
from aias_app.gui.canvas.surface import ZOOM_STEP, place_of
from aias_app.gui.canvas.viewport import Viewport
from aias_app.gui.controls import theme
from aias_app.study.state.reading import Reading

_MARGIN = 36


class FilmView(QWidget):
    """Views that share a viewport zoom and pan together."""

    moved = Signal()

    def __init__(self, viewport: Viewport, which: int) -> None:
        super().__init__()
        self.setSizePolicy(QSizePolicy.Policy.Ignored, QSizePolicy.Policy.Expanding)
        self.picture: Picture | None = None
        self.readings: tuple[Reading, ...] = ()  # both
        self._viewport, self._which, self._held = viewport, which, np.zeros(2)

    def frame(self) -> None:
        if self.readings:
            self._viewport.size = np.array([self.width(), self.height()], dtype=float)
            self._viewport.fit(np.vstack([each.places for each in self.readings]), _MARGIN)
            self.moved.emit()

    def paintEvent(self, event: QPaintEvent) -> None:
        colours = theme.DARK if self.picture else theme.colours()
        with QPainter(self) as painter:
            painter.fillRect(self.rect(), QColor("black" if self.picture else colours.surface))
            if self.picture:
                self.picture.paint(painter, self._viewport)
            ink = Ink(painter, self._viewport, colours)
            for which in (1 - self._which, self._which) if self.readings else ():
                reading, is_own = self.readings[which], which == self._which
                colour = colours.series[which]
                for outline in reading.outlines.values():
                    ink.line(outline.points, colour, 2 if is_own else 1, outline.closed, not is_own)
                    ink.dots(list(outline.landmarks.values()), colour, 4 if is_own else 2)
                ink.dots(list(reading.points.values()), colour, 4 if is_own else 2)

    def resizeEvent(self, event: QResizeEvent) -> None:
        self.frame()

    def wheelEvent(self, event: QWheelEvent) -> None:
        self._viewport.magnify(ZOOM_STEP ** (event.angleDelta().y() / 120), place_of(event))
        self.moved.emit()

    def mousePressEvent(self, event: QMouseEvent) -> None:
        self._held = place_of(event)

    def mouseMoveEvent(self, event: QMouseEvent) -> None:
        self._viewport.pan(place_of(event) - self._held)
        self._held = place_of(event)
        self.moved.emit()

    def mouseDoubleClickEvent(self, event: QMouseEvent) -> None:
        self.frame()
