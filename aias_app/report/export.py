"""A chart as a file: a figure fit for print, or the numbers behind it."""

import io
import math
from collections.abc import Iterator
from pathlib import Path

import numpy as np

from aias_app.errors import InputError
from aias_app.formats.saving import atomic
from aias_app.formats.tabular.tables import write_table
from aias_app.report.chart import Axis, Band, Chart, Dots, Labels, Layer

FORMATS = ("svg", "png", "pdf", "csv")
KINDS = "SVG drawing (*.svg);;PNG image, 300 dpi (*.png);;PDF (*.pdf);;CSV of the data (*.csv)"


def save_chart(chart: Chart, path: Path | str) -> None:
    """Write the chart in the format that the path's extension names."""
    path = Path(path)
    kind = path.suffix.lower().removeprefix(".")
    if kind not in FORMATS:
        raise InputError(f"{path}: a chart is saved as .{', .'.join(FORMATS)}")
    if kind == "csv":
        write_table(path, *table(chart))
        return
    with atomic(path) as temporary:
        temporary.write_bytes(picture(chart, kind))


def picture(chart: Chart, kind: str) -> bytes:
    # matplotlib takes half a second to load, and the window draws without it.
    from aias_app.report.figure import draw

    stream = io.BytesIO()
    draw(chart, stream, kind)
    return stream.getvalue()


def table(chart: Chart) -> tuple[list[str], Iterator[list[object]]]:
    """A header, and a row for each point that is drawn."""
    x, y = ("x", "y") if chart.shapes else (chart.x.label or "x", chart.y.label or "y")
    ramp = chart.ramp.label if chart.ramp else "value"
    rows = (row for layer in chart.layers for row in _rows(layer, chart))
    return ["series", "kind", "item", x, y, ramp], rows


def _rows(layer: Layer, chart: Chart) -> Iterator[list[object]]:
    if isinstance(layer, Band):
        for kind, edge in (("low", layer.low), ("high", layer.high)):
            for x, y in zip(layer.x, edge, strict=True):
                yield [layer.name, kind, None, x, y, None]
        return
    kind, points = type(layer).__name__.lower(), layer.points
    values = layer.values if isinstance(layer, Dots) and layer.values is not None else np.nan
    values = np.broadcast_to(values, points.shape[:-1])
    items = list(layer.texts if isinstance(layer, Labels) else layer.ids)
    # A layer of one line has one ID for all its points.
    count = len(points) if points.ndim == 3 or len(items) == len(points) else 1
    for number in range(count if points.size else 0):
        item = items[number] if items else number + 1
        own = points.reshape(count, -1, 2)[number], values.reshape(count, -1)[number]
        for (x, y), value in zip(own[0].tolist(), own[1].tolist(), strict=True):
            yield [layer.name, kind, item, _named(x, chart.x), _named(y, chart.y), value]


def _named(value: float, axis: Axis) -> float | str:
    return (
        axis.names[min(round(value), len(axis.names) - 1)]
        if axis.names and math.isfinite(value)
        else value
    )
