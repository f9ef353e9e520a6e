"""The preview's drawing: curves as they were read, over their image where there is one."""

import math
from collections.abc import Sequence

import numpy as np
import pyqtgraph as pg
from PySide6.QtCore import QRectF

from aias_app.curves import polyline
from aias_app.curves.configuration import Configuration
from aias_app.formats.outgoing import landmarks_of
from aias_app.gui.controls import theme
from aias_app.imaging.image import Image

_MOST_CURVES = 200
_MOST_POINTS = 400  # of each curve among many, and to mark one by one
_MOST_NUMBERS = 40
_MARGIN_ON_IMAGE = 0.15


class Sketch(pg.PlotWidget):
    def __init__(self) -> None:
        super().__init__(enableMenu=False)
        self.invertY()
        self.setAspectLocked()
        self.image, self.line = pg.ImageItem(), pg.PlotCurveItem(connect="finite")
        self.dots = pg.ScatterPlotItem(size=4, pen=None, brush=theme.series(0))
        self.starts = pg.ScatterPlotItem(size=8, pen=None, brush=theme.series(2))
        self.landmarks = pg.ScatterPlotItem(size=10, symbol="d", pen=None, brush=theme.series(1))
        self._numbers: list[pg.TextItem] = []
        for item in (self.image, self.line, self.dots, self.starts, self.landmarks):
            self.addItem(item)

    def show_all(self, specimens: Sequence[Configuration]) -> int:
        """Draw them, or an even sample of a large set, and give the number drawn."""
        shown = specimens[:: max(1, math.ceil(len(specimens) / _MOST_CURVES))]
        self._draw(shown, _MOST_POINTS)
        return len(shown)

    def show_one(self, specimen: Configuration, numbered: bool) -> None:
        points = np.concatenate([np.empty((0, 2)), *(c.points for c in specimen.curves.values())])
        self._draw([specimen], len(points))
        if len(points) <= _MOST_POINTS:
            self.dots.setData(pos=points)
        for k in (
            range(0, len(points), math.ceil(len(points) / _MOST_NUMBERS))
            if numbered and len(points)
            else ()
        ):
            number = pg.TextItem(str(k + 1), theme.series(4), anchor=(0, 1))
            number.setPos(*points[k])
            self.addItem(number, ignoreBounds=True)
            self._numbers.append(number)

    def show_image(self, image: Image) -> None:
        rows, columns = image.pixels.shape
        sample = image.pixels[:: max(1, rows // 256), :: max(1, columns // 256)]
        low, high = image.window or np.percentile(sample, [0.5, 99.5]).tolist()
        self.image.setImage(image.pixels, levels=(low, high if high > low else low + 1))
        self.image.setRect(QRectF(-0.5, -0.5, columns, rows))
        self.image.show()
        self.setAspectLocked(ratio=1 / image.aspect)
        self.autoRange(padding=_MARGIN_ON_IMAGE, items=[self.line, self.landmarks])

    def _draw(self, specimens: Sequence[Configuration], most: int) -> None:
        curves = [curve for specimen in specimens for curve in specimen.curves.values()]
        while self._numbers:
            self.removeItem(self._numbers.pop())
        self.image.hide()
        self.dots.clear()
        gap = np.full((1, 2), np.nan)
        thinned = (c.points[:: math.ceil(len(c.points) / most)] for c in curves)
        walks = [polyline.path(p, c.closed) for p, c in zip(thinned, curves, strict=True)]
        x, y = np.concatenate([part for walk in walks for part in (walk, gap)] or [gap[:0]]).T
        # A wide pen takes long to draw.
        pen = pg.mkPen(theme.series(0), width=2 if len(x) < 2 * _MOST_POINTS else 1)
        self.line.setData(x, y, pen=pen, connect="finite", antialias=len(x) < 20_000)
        self.starts.setData(pos=np.reshape([curve.points[0] for curve in curves], (-1, 2)))
        placed = [point for specimen in specimens for point in landmarks_of(specimen).values()]
        self.landmarks.setData(pos=np.reshape(placed, (-1, 2)))
        self.setAspectLocked()
        self.autoRange()
