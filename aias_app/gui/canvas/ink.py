"""Drawing on the canvas. Places are in the image's coordinates, and sizes in screen pixels."""

import numpy as np
from numpy.typing import ArrayLike
from pyqtgraph import arrayToQPath
from PySide6.QtCore import QLineF, QPointF, QRectF, Qt
from PySide6.QtGui import QColor, QPainter, QPen

from aias_app.curves.curve import Array
from aias_app.curves.polyline import path
from aias_app.gui.canvas.viewport import Viewport
from aias_app.gui.controls import theme

_MARGIN = 20
_SHADOW = "#50000000"


class Ink:
    def __init__(self, painter: QPainter, viewport: Viewport, colours: theme.Colours) -> None:
        self.painter, self.viewport, self.colours = painter, viewport, colours
        painter.setRenderHint(QPainter.RenderHint.Antialiasing)

    def line(
        self,
        points: ArrayLike,
        colour: str,
        width: float = 1.5,
        closed: bool = False,
        dashed: bool = False,
    ) -> None:
        screen = self.viewport.to_screen(path(np.reshape(points, (-1, 2)), closed))
        if len(screen) < 2:
            return
        self.painter.setPen(QPen(QColor(colour), width))
        screen = _thinned(screen)
        starts, ends = screen[:-1], screen[1:]
        seen = self._sees(np.minimum(starts, ends), np.maximum(starts, ends))
        if dashed:
            self.painter.setPen(QPen(QColor(colour), width, Qt.PenStyle.DashLine))
            self.painter.setBrush(Qt.BrushStyle.NoBrush)
            self.painter.drawPath(arrayToQPath(*screen.T, connect=np.append(seen, False)))
        else:  # separate lines take a tenth of the time of one wide path
            steps = np.hstack([starts, ends])[seen].tolist()
            self.painter.drawLines([QLineF(*step) for step in steps])

    def shadow(self, points: ArrayLike, width: float, closed: bool = False) -> None:
        """To go under a line of this width, for bone is as bright as the lines."""
        if self.colours.dark:
            self.line(points, _SHADOW, width + 2, closed)

    def dots(self, points: ArrayLike, colour: str, radius: float = 3.5) -> None:
        screen = self.viewport.to_screen(np.reshape(points, (-1, 2)))
        self._fill(colour)
        for x, y in screen[self._sees(screen, screen)].tolist():
            self.painter.drawEllipse(QPointF(x, y), radius, radius)

    def rings(self, points: ArrayLike, colour: str, radius: float = 3.5) -> None:
        """Which leave what lies under them in sight."""
        screen = self.viewport.to_screen(np.reshape(points, (-1, 2)))
        self.painter.setPen(QPen(QColor(colour), 1.2))
        self.painter.setBrush(Qt.BrushStyle.NoBrush)
        for x, y in screen[self._sees(screen, screen)].tolist():
            self.painter.drawEllipse(QPointF(x, y), radius, radius)

    def shape(self, point: ArrayLike, corners: ArrayLike, colour: str) -> None:
        """A polygon whose `corners` count from the point."""
        self._fill(colour)
        screen = self.viewport.to_screen(point) + np.asarray(corners)
        self.painter.drawPolygon([QPointF(x, y) for x, y in screen.tolist()])

    def text(self, point: ArrayLike, text: str, colour: str, leftward: bool = False) -> None:
        """On a plate beside the point, so that it reads on bone and on air."""
        x, y = self.viewport.to_screen(point).tolist()
        metrics = self.painter.fontMetrics()
        width, height = metrics.horizontalAdvance(text) + 8, metrics.height() + 2
        plate = QRectF(x - 10 - width if leftward else x + 10, y - height / 2, width, height)
        shade = QColor(self.colours.surface)
        shade.setAlphaF(0.75)
        self.painter.fillRect(plate, shade)
        self.painter.setPen(QColor(colour))
        self.painter.drawText(plate, Qt.AlignmentFlag.AlignCenter, text)

    def _fill(self, colour: str) -> None:
        self.painter.setPen(QPen(QColor(self.colours.surface), 1))
        self.painter.setBrush(QColor(colour))

    def _sees(self, low: Array, high: Array) -> np.ndarray:
        return ((high > -_MARGIN) & (low < self.viewport.size + _MARGIN)).all(1)


def _thinned(screen: Array) -> Array:
    """Without the points that lie within two pixels of the one before."""
    cells = screen // 2
    return screen[np.concatenate([[True], (cells[1:-1] != cells[:-2]).any(1), [True]])]
