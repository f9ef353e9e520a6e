"""A chart drawn live. A curve picked in it is selected everywhere."""

import numpy as np
import pyqtgraph as pg
from PySide6.QtCore import QPoint, QPointF, QSize, Qt, Signal
from PySide6.QtGui import QFont, QMouseEvent, QResizeEvent
from PySide6.QtWidgets import QLabel, QSizePolicy, QToolTip, QVBoxLayout, QWidget

from aias_app.curves.curve import Array
from aias_app.gui.controls import theme
from aias_app.gui.controls.widgets import tooltip
from aias_app.gui.core.document import Document
from aias_app.gui.plots.axis import RoundAxis
from aias_app.gui.plots.chart_item import ChartItem
from aias_app.gui.plots.legend import legend
from aias_app.gui.plots.painting import corners
from aias_app.report.chart import Chart

_MARGIN = 0.04  # of the range, at either end


def small_font() -> QFont:
    font = QFont()
    font.setPointSizeF(font.pointSizeF() * 0.9)
    return font


class Plot(pg.GraphicsView):
    """The wheel zooms, a drag then pans, and a double click shows the whole chart again."""

    def __init__(self, document: Document) -> None:
        super().__init__()
        self.setFont(small_font())
        self.setFocusPolicy(Qt.FocusPolicy.NoFocus)
        self.setSizePolicy(QSizePolicy.Policy.Ignored, QSizePolicy.Policy.Ignored)
        self._document = document
        self._box = pg.ViewBox(enableMenu=False)
        self._box.disableAutoRange()
        self._axis_items = RoundAxis("bottom", self.font()), RoundAxis("left", self.font())
        self.picture = ChartItem(self._box)
        self._hovered: str | None = None
        self._pressed = QPoint()
        self._zoomed = False
        grid = pg.GraphicsLayout()
        grid.setContentsMargins(0, 4, 16, 0)  # half of the last tick's label
        grid.setSpacing(0)
        grid.addItem(self._box, 0, 1)
        for item, cell in zip(self._axis_items, ((1, 1), (0, 0)), strict=True):
            grid.addItem(item, *cell)
            item.linkToView(self._box)
            item.hide()
        self.setCentralItem(grid)
        self._box.sigRangeChangedManually.connect(self._keep_zoom)
        self._box.sigResized.connect(self._frame)
        document.selection_changed.connect(self._highlight)
        self._highlight()

    def show_chart(self, chart: Chart) -> None:
        """A zoom lasts for as long as the charts have the same title and axes."""
        old = self.picture.chart
        self._zoomed &= old.titles == chart.titles
        self.picture.set_chart(chart)
        if (chart.shapes, chart.one_scale) != (old.shapes, old.one_scale):
            self._box.setAspectLocked(chart.shapes or chart.one_scale)
            self._box.invertY(chart.shapes)
        for item in self._axis_items:
            if item.isVisible() != (wanted := bool(chart.layers) and not chart.shapes):
                item.show() if wanted else item.hide()
        self._frame()

    def to_screen(self, point: Array) -> QPoint:
        """Where in the viewport a point of the chart lies."""
        return self.mapFromScene(self.picture.mapToScene(QPointF(*self.picture.to_pixels(point))))

    def mousePressEvent(self, event: QMouseEvent) -> None:
        self._pressed = event.position().toPoint()
        super().mousePressEvent(event)

    def mouseReleaseEvent(self, event: QMouseEvent) -> None:
        super().mouseReleaseEvent(event)
        still = (event.position().toPoint() - self._pressed).manhattanLength() < 5
        if still and event.button() == Qt.MouseButton.LeftButton and (name := self._under(event)):
            adding = event.modifiers() & Qt.KeyboardModifier.ControlModifier
            before = self._document.selection if adding else ()
            others = [each for each in before if each != name]
            self._document.select(others if name in before else [*others, name], name)

    def mouseDoubleClickEvent(self, event: QMouseEvent) -> None:
        self._zoomed = False
        self._frame()

    def mouseMoveEvent(self, event: QMouseEvent) -> None:
        # To pan a chart that is all in view could only be a slip.
        if self._zoomed or not event.buttons():
            super().mouseMoveEvent(event)
        name = None if event.buttons() else self._under(event)
        if name != self._hovered:
            self._hover(name)
            QToolTip.showText(event.globalPosition().toPoint(), tooltip(name or ""), self)

    def leaveEvent(self, event: object) -> None:
        super().leaveEvent(event)
        if self._hovered:
            self._hover(None)

    def _under(self, event: QMouseEvent) -> str | None:
        place = self.picture.mapFromScene(self.mapToScene(event.position().toPoint()))
        return self.picture.curve_at(place) if self.picture.contains(place) else None

    def _hover(self, name: str | None) -> None:
        self._hovered = name
        shape = Qt.CursorShape.PointingHandCursor if name else Qt.CursorShape.ArrowCursor
        self.viewport().setCursor(shape)
        self._highlight()

    def _highlight(self) -> None:
        self.picture.set_chosen({*self._document.selection, *filter(None, [self._hovered])})

    def _keep_zoom(self) -> None:
        self._zoomed = True
        self.picture.update()

    def _frame(self) -> None:
        chart = self.picture.chart
        if self._zoomed or not chart.layers:
            return
        spans = self._spans(chart)
        if not chart.shapes:
            for item, axis, span in zip(self._axis_items, (chart.x, chart.y), spans, strict=True):
                item.measure(axis, *span)
        self._box.setRange(xRange=spans[0], yRange=spans[1], padding=0)

    def _spans(self, chart: Chart) -> list[tuple[float, float]]:
        points = np.vstack([corners(layer).reshape(-1, 2) for layer in chart.layers])
        points, spans = self.picture.plotted(points), []
        for column, axis in enumerate((chart.x, chart.y)):
            values = points[:, column]
            if axis.limits:
                values = self.picture.plotted(np.repeat([axis.limits], 2, 0).T)[:, column]
            values = values[np.isfinite(values)]
            low, high = (values.min(), values.max()) if len(values) else (0, 1)
            share = _MARGIN / 2 if chart.shapes and axis.limits else _MARGIN
            margin = share * (high - low) or _MARGIN * abs(high) or 1
            spans.append((float(low - margin), float(high + margin)))
        return spans


class ChartView(QWidget):
    resized = Signal()

    def __init__(self, document: Document) -> None:
        super().__init__()
        self.plot = Plot(document)
        self.legend = QLabel(textFormat=Qt.TextFormat.RichText, wordWrap=True)
        self.legend.setFont(small_font())
        self.legend.setAlignment(Qt.AlignmentFlag.AlignCenter)
        self.legend.setMinimumWidth(1)
        column = QVBoxLayout(self)
        column.setContentsMargins(0, 0, 0, 0)
        column.setSpacing(0)
        column.addWidget(self.plot, 1)
        column.addWidget(self.legend)
        self.legend.hide()
        theme.on_change(self._explain)

    @property
    def chart(self) -> Chart:
        return self.plot.picture.chart

    @property
    def aspect(self) -> float:
        """Width over height, for laying shapes out to fill the view."""
        return max(self.width(), 1) / max(self.height(), 1)

    def show_chart(self, chart: Chart) -> None:
        self.plot.show_chart(chart)
        self.setAccessibleName(chart.title)
        self._explain()

    def minimumSizeHint(self) -> QSize:
        return QSize(120, 70)

    def resizeEvent(self, event: QResizeEvent) -> None:
        self.resized.emit()

    def _explain(self) -> None:
        self.legend.setText(text := legend(self.chart))
        self.legend.setVisible(bool(text))
