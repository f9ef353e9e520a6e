"""Painting a chart's layers, whose points have been mapped to the widget's pixels."""

from collections.abc import Callable, Collection, Iterator
from functools import lru_cache

import numpy as np
import pyqtgraph as pg
from PySide6.QtCore import QPointF, QRectF, Qt
from PySide6.QtGui import QColor, QPainter, QPen, QPixmap, QPolygonF

from aias_app.curves.curve import Array
from aias_app.gui.controls import theme
from aias_app.report.chart import Band, Bars, Chart, Colour, Dots, Labels, Layer, Lines, xy
from aias_app.report.palette import dot_colours

ToPixels = Callable[[Array], Array]

_FEW_LINES = 12  # more thin lines than this are hairlines, which paint fifty times faster
_MOST_RINGED = 300
_ANCHORS = {"left": 0.0, "centre": 0.5, "right": 1.0}


def shade(colour: Colour, opacity: float = 1.0) -> QColor:
    """A chart's colour in the present theme."""
    name = theme.series(colour) if isinstance(colour, int) else getattr(theme.colours(), colour)
    made = QColor(name)
    made.setAlphaF(opacity)
    return made


def corners(layer: Layer) -> Array:
    """The points that a layer spans, in the chart's own values."""
    if isinstance(layer, Band):
        return np.vstack([xy(layer.x, layer.low), xy(layer.x, layer.high)[::-1]])
    if isinstance(layer, Bars):
        x, height = layer.points.T
        return np.stack([xy(x - layer.width / 2, height), xy(x + layer.width / 2, 0 * height)], 1)
    return layer.points


def rows(layer: Layer, to_pixels: ToPixels) -> Array:
    """(k, n, 2) pixels, with a row for each line, bar, curve's marks or lone dot."""
    points = to_pixels(corners(layer))
    if points.ndim == 2:
        points = points[None] if isinstance(layer, Lines | Band) else points[:, None]
    if isinstance(layer, Lines) and layer.closed:
        points = np.concatenate([points, points[:, :1]], 1)
    return points


def paint_layer(painter: QPainter, chart: Chart, layer: Layer, pixels: Array) -> None:
    colour = shade(layer.colour, layer.opacity)
    if isinstance(layer, Lines):
        hairline = layer.width <= 1 and len(pixels) > _FEW_LINES
        if hairline and painter.device().devicePixelRatioF() > 1.4:  # finer there, so fainter
            colour.setAlphaF(layer.opacity**0.5)
        _stroke(painter, pixels, colour, 0 if hairline else layer.width, layer.dashed)
    elif isinstance(layer, Dots):
        _stamp(painter, pixels.reshape(-1, 2), _inks(chart, layer), layer.size, layer.opacity)
    elif isinstance(layer, Labels):
        _write(painter, pixels[:, 0], layer, colour)
    else:
        painter.setPen(Qt.PenStyle.NoPen)
        painter.setBrush(colour)
        for row in pixels:
            if isinstance(layer, Band):
                painter.drawPolygon(_polygon(row[np.isfinite(row).all(1)]))
            else:
                (left, top), (right, base) = np.nan_to_num(row, nan=painter.device().height())
                painter.drawRect(QRectF(left, top, right - left, base - top))


def paint_chosen(
    painter: QPainter, chart: Chart, layer: Layer, pixels: Array, chosen: Collection[str]
) -> None:
    """Make the rows of the chosen curves stand out."""
    picked = [row for row, name in enumerate(layer.ids) if name in chosen]
    if not picked:
        return
    if isinstance(layer, Lines):
        _stroke(painter, pixels[picked], shade("text"), 1.8 if len(picked) <= _FEW_LINES else 0)
    elif isinstance(layer, Dots) and pixels.shape[1] == 1:
        painter.setPen(QPen(shade("text"), 1.6))
        painter.setBrush(Qt.BrushStyle.NoBrush)
        centres = pixels[picked[:_MOST_RINGED], 0]
        for x, y in centres[np.isfinite(centres).all(1)].tolist():
            painter.drawEllipse(QPointF(x, y), layer.size / 2 + 2.5, layer.size / 2 + 2.5)
    elif isinstance(layer, Dots):
        inks = _inks(chart, layer).reshape(pixels.shape[:2])[picked].ravel()
        _stamp(painter, pixels[picked].reshape(-1, 2), inks, layer.size + 1, 1.0)


def _inks(chart: Chart, dots: Dots) -> np.ndarray:
    """Each dot's colour, as 0xRRGGBB."""
    if dots.values is None:
        return np.full(dots.points.size // 2, shade(dots.colour).rgb() & 0xFFFFFF)
    return dot_colours(dots, chart).astype(int) @ [1 << 16, 1 << 8, 1]


def _polygon(points: Array) -> QPolygonF:
    polygon: QPolygonF = pg.functions.create_qpolygonf(len(points))
    pg.functions.ndarray_from_qpolygonf(polygon)[:] = points
    return polygon


def _stroke(
    painter: QPainter, lines: Array, colour: QColor, width: float, dashed: bool = False
) -> None:
    style = Qt.PenStyle.DashLine if dashed else Qt.PenStyle.SolidLine
    painter.setPen(QPen(colour, width, style, Qt.PenCapStyle.FlatCap, Qt.PenJoinStyle.BevelJoin))
    for line in lines if np.isfinite(lines).all() else _unbroken(lines):
        painter.drawPolyline(_polygon(line))


def _unbroken(lines: Array) -> Iterator[Array]:
    """The stretches between NaNs. None is empty: filling an empty polygon crashes Qt."""
    drawn = np.pad(np.isfinite(lines).all(-1), ((0, 0), (1, 1)))
    rows, edges = np.diff(drawn).nonzero()
    for row, start, end in zip(rows[::2], edges[::2], edges[1::2], strict=True):
        yield lines[row, start:end]


def _stamp(painter: QPainter, points: Array, inks: np.ndarray, size: float, opacity: float) -> None:
    """Copy each dot from a sheet of dots, as drawing thousands of circles is slow."""
    real = np.isfinite(points).all(1)
    if not real.any():
        return
    used, cells = np.unique(inks[real], return_inverse=True)
    scale = painter.device().devicePixelRatioF()
    sheet = _sheet(tuple(used.tolist()), size * scale)
    side = sheet.height()
    fragments = pg.Qt.internals.PrimitiveArray(QPainter.PixmapFragment, 10)
    fragments.resize(len(cells))
    table = fragments.ndarray()
    table[:, :2], table[:, 2] = points[real], cells * side
    table[:, 3:] = 0, side, side, 1 / scale, 1 / scale, 0, opacity
    first, count = fragments.drawargs()
    painter.drawPixmapFragments(first, count, sheet)


@lru_cache(32)
def _sheet(inks: tuple[int, ...], size: float) -> QPixmap:
    side = int(size) + 3
    sheet = QPixmap(side * len(inks), side)
    sheet.fill(Qt.GlobalColor.transparent)
    with QPainter(sheet) as painter:
        painter.setRenderHint(QPainter.RenderHint.Antialiasing)
        painter.setPen(Qt.PenStyle.NoPen)
        for cell, ink in enumerate(inks):
            painter.setBrush(QColor(ink))
            painter.drawEllipse(QPointF((cell + 0.5) * side, side / 2), size / 2, size / 2)
    return sheet


def _write(painter: QPainter, points: Array, labels: Labels, colour: QColor) -> None:
    """A label that would cover an earlier one is left out."""
    painter.setPen(colour)
    metrics, taken = painter.fontMetrics(), list[QRectF]()
    for (x, y), text in zip(points.tolist(), labels.texts, strict=True):
        width, height = metrics.horizontalAdvance(text), metrics.ascent()
        box = QRectF(x - width * _ANCHORS[labels.anchor], y - height / 2, width, height)
        if not any(box.intersects(other) for other in taken):
            painter.drawText(box, Qt.AlignmentFlag.AlignCenter | Qt.TextFlag.TextDontClip, text)
            taken.append(box)
