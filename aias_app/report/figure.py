"""Drawing a chart on paper, with matplotlib."""

import textwrap
import threading
import warnings
from typing import Any, BinaryIO

import matplotlib as mpl
import numpy as np
from matplotlib import ticker
from matplotlib.axes import Axes
from matplotlib.cm import ScalarMappable
from matplotlib.collections import LineCollection
from matplotlib.colors import ListedColormap, Normalize
from matplotlib.figure import Figure
from matplotlib.lines import Line2D

from aias_app.curves.curve import Array
from aias_app.report.chart import Axis, Band, Bars, Chart, Dots, Labels, Layer, Lines
from aias_app.report.palette import dot_colours, ink, ramp

WIDTH, HEIGHT, TALLEST = 6.3, 3.9, 4.8  # inches: the text block of a page
_ROW = 0.17  # inches for each name up an axis
DPI = 300
_POINTS_PER_PIXEL = 0.75
_MOST_VECTOR_DOTS = 6000  # more become one image inside an SVG or PDF
_STYLE: dict[Any, Any] = {
    "font.size": 9,
    "font.sans-serif": ["DejaVu Sans", "Arial", "Helvetica"],
    "text.parse_math": False,
    "text.color": ink("text"),
    "axes.titlesize": 10,
    "axes.titleweight": "bold",
    "axes.titlelocation": "left",
    "axes.edgecolor": ink("muted"),
    "axes.spines.top": False,
    "axes.spines.right": False,
    "axes.axisbelow": True,
    "grid.color": ink("line"),
    "grid.linewidth": 0.4,
    "legend.frameon": False,
    "svg.fonttype": "none",  # text stays text, for an editor to change
    "svg.hashsalt": "aias",
    "pdf.fonttype": 42,  # journals refuse Type 3
}
_UNDATED: dict[str, Any] = {"svg": {"Date": None}, "pdf": {"CreationDate": None}}
# matplotlib's style is global, and two jobs may export at once.
_ONE_AT_A_TIME = threading.Lock()


def draw(chart: Chart, stream: BinaryIO, kind: str) -> None:
    with _ONE_AT_A_TIME, mpl.rc_context(_STYLE), warnings.catch_warnings():
        warnings.filterwarnings("ignore", "Glyph .* missing")
        figure = Figure((WIDTH, _height(chart)), layout="constrained")
        axes = figure.add_subplot()
        axes.set_title(chart.title)
        for order, layer in enumerate(chart.layers):
            _draw_layer(axes, layer, chart, {"alpha": layer.opacity, "zorder": 2 + order})
        _frame(axes, chart)
        _legend(figure, chart)
        if chart.ramp:
            colours = ListedColormap(ramp(np.linspace(0, 1, 256)) / 255)
            scale = ScalarMappable(Normalize(*chart.ramp.limits or (0, 1)), colours)
            figure.colorbar(scale, ax=axes, label=chart.ramp.label, shrink=0.8, aspect=30)
        figure.savefig(stream, format=kind, dpi=DPI, metadata=_UNDATED.get(kind))


def _height(chart: Chart) -> float:
    drawn = [each.points.reshape(-1, 2) for each in chart.layers if not isinstance(each, Band)]
    if not (chart.shapes and drawn):
        return TALLEST if chart.one_scale else max(HEIGHT, 0.9 + _ROW * len(chart.y.names))
    points = np.concatenate(drawn)
    across, down = np.nanmax(points, 0) - np.nanmin(points, 0)
    if chart.x.limits and chart.y.limits:
        across, down = np.ptp(chart.x.limits), np.ptp(chart.y.limits)
    return float(np.clip(WIDTH * down / (across or 1) + 0.6, 2.2, TALLEST))


def _draw_layer(axes: Axes, layer: Layer, chart: Chart, common: dict[str, Any]) -> None:
    colour = ink(layer.colour)
    match layer:
        case Lines():
            lines = layer.points.reshape(-1, *layer.points.shape[-2:])
            lines = np.concatenate([lines, lines[:, :1]], 1) if layer.closed else lines
            width, dashes = layer.width * _POINTS_PER_PIXEL, "--" if layer.dashed else "-"
            drawn = LineCollection(list(lines), colors=colour, lw=width, ls=dashes, **common)
            axes.add_collection(drawn, autolim=False)
            axes.update_datalim(_finite(lines))
        case Dots():
            x, y = layer.points.reshape(-1, 2).T
            fill = colour if layer.values is None else dot_colours(layer, chart) / 255
            area, many = (layer.size * _POINTS_PER_PIXEL) ** 2, len(x) > _MOST_VECTOR_DOTS
            axes.scatter(x, y, area, fill, linewidths=0, rasterized=many, **common)
        case Band():
            axes.fill_between(layer.x, layer.low, layer.high, color=colour, linewidth=0, **common)
        case Bars():
            axes.bar(layer.points[:, 0], layer.points[:, 1], layer.width, color=colour, **common)
        case Labels():
            side = layer.anchor.replace("centre", "center")
            for (x, y), text in zip(layer.points, layer.texts, strict=True):
                axes.text(x, y, text, color=colour, size=8, ha=side, va="center", **common)
            axes.update_datalim(_finite(layer.points))


def _finite(points: Array) -> Array:
    return points[np.isfinite(points).all(-1)]


def _frame(axes: Axes, chart: Chart) -> None:
    if chart.shapes:
        if chart.x.limits and chart.y.limits:
            axes.update_datalim(np.transpose([chart.x.limits, chart.y.limits]))
        axes.margins(0.02)
        axes.set_aspect("equal", "datalim")
        axes.invert_yaxis()
        axes.set_axis_off()
        return
    axes.grid()
    axes.margins(0.03, 0.05)
    axes.set(xlabel=chart.x.label, ylabel=chart.y.label)
    axes.set(xscale="log" if chart.x.log else "linear", yscale="log" if chart.y.log else "linear")
    axes.autoscale_view()
    if chart.one_scale:
        axes.set_aspect("equal", "datalim")
    else:
        axes.set(xlim=chart.x.limits, ylim=chart.y.limits)
    _ticks(axes.xaxis, chart.x, 72 // (len(chart.x.names) or 1))
    _ticks(axes.yaxis, chart.y, 28)


def _ticks(drawn: Any, axis: Axis, letters: int) -> None:
    if axis.names:
        names = [textwrap.fill(name, letters, break_long_words=False) for name in axis.names]
        drawn.set_ticks(range(len(names)), names, size=8)
    elif axis.log:
        low, high = drawn.get_view_interval()
        drawn.set_major_locator(ticker.LogLocator(subs=(1,) if high > 300 * low else (1, 2, 5)))
        drawn.set_major_formatter(ticker.StrMethodFormatter("{x:g}"))
        drawn.set_minor_formatter(ticker.NullFormatter())
    elif axis.whole:
        drawn.set_major_locator(ticker.MaxNLocator(integer=True, steps=[1, 2, 5, 10]))


def _legend(figure: Figure, chart: Chart) -> None:
    """Below the axes, where it hides nothing."""
    if named := chart.legend:
        keys = [_key(layer) for layer in named.values()]
        columns = max(1, min(len(named), 76 // (max(map(len, named)) + 7)))
        figure.legend(keys, list(named), loc="outside lower center", ncols=columns)


def _key(layer: Layer) -> Line2D:
    colour = ink(layer.colour)
    if isinstance(layer, Lines):
        return Line2D([], [], color=colour, linestyle="--" if layer.dashed else "-")
    return Line2D([], [], color=colour, linestyle="", marker="o" if type(layer) is Dots else "s")
