"""A whole chart as one item of a plot. An item for each line would paint many times slower."""

from collections.abc import Collection

import numpy as np
import pyqtgraph as pg
from PySide6.QtCore import QPointF, QRectF
from PySide6.QtGui import QPainter, QTransform

from aias_app.curves.curve import Array
from aias_app.gui.plots import painting
from aias_app.report.chart import Chart, Lines

REACH = 10  # pixels within which the pointer is on a curve


class ChartItem(pg.GraphicsObject):
    def __init__(self, box: pg.ViewBox) -> None:
        super().__init__()
        self.chart = Chart("", [])
        self._box = box
        self._chosen: Collection[str] = ()
        self._bounds = QRectF()
        self.setParentItem(box)
        box.sigResized.connect(self._fill)

    def set_chart(self, chart: Chart) -> None:
        self.chart = chart
        self.update()

    def set_chosen(self, chosen: Collection[str]) -> None:
        self._chosen = chosen
        if any(len(layer.ids) for layer in self.chart.layers):
            self.update()

    def plotted(self, points: Array) -> Array:
        """(..., 2) values as the axes count them: on a logarithmic axis, their logarithms."""
        points = np.array(points, dtype=float)
        for column, axis in enumerate((self.chart.x, self.chart.y)):
            if axis.log:
                values = points[..., column]
                points[..., column] = np.log10(np.where(values > 0, values, np.nan))
        return points

    def to_pixels(self, points: Array) -> Array:
        """From the chart's values to this item's pixels."""
        view: QTransform = self._box.childTransform()
        return self.plotted(points) * (view.m11(), view.m22()) + (view.dx(), view.dy())

    def curve_at(self, place: QPointF) -> str | None:
        """The ID of the curve whose line or dot lies nearest, if any is within reach."""
        found, least = None, float(REACH)
        for layer in self.chart.layers:
            if len(layer.ids):
                offsets = painting.rows(layer, self.to_pixels) @ [1, 1j] - complex(*place.toTuple())
                if isinstance(layer, Lines):
                    offsets = _nearest_on_segments(offsets)
                distances = np.nan_to_num(np.abs(offsets), nan=np.inf).min(1)
                if distances.min() <= least:
                    found, least = layer.ids[int(distances.argmin())], distances.min()
        return found

    def boundingRect(self) -> QRectF:
        return self._bounds

    def paint(self, painter: QPainter, *_: object) -> None:
        painter.setRenderHints(
            QPainter.RenderHint.Antialiasing | QPainter.RenderHint.SmoothPixmapTransform
        )
        painter.setFont(self.getViewWidget().font())
        layers = [(layer, painting.rows(layer, self.to_pixels)) for layer in self.chart.layers]
        for layer, pixels in layers:
            painting.paint_layer(painter, self.chart, layer, pixels)
        for layer, pixels in layers if self._chosen else ():
            painting.paint_chosen(painter, self.chart, layer, pixels, self._chosen)

    def _fill(self) -> None:
        self.prepareGeometryChange()
        self._bounds = self._box.rect()


def _nearest_on_segments(lines: np.ndarray) -> np.ndarray:
    """Of (k, n) complex polylines, each segment's point nearest to zero."""
    starts, steps = lines[:, :-1], np.diff(lines)
    along = -(starts * steps.conj()).real / np.maximum(np.abs(steps) ** 2, 1e-12)
    return starts + np.clip(along, 0, 1) * steps
