"""A chart's legend and colour bar, as one line of rich text that can wrap."""

import html

import numpy as np

from aias_app.gui.plots.painting import shade
from aias_app.report.chart import Chart, Dots, Layer, Lines
from aias_app.report.palette import ramp

_RAMP_STEPS = 24


def legend(chart: Chart) -> str:
    entries = [f"{_sign(layer)}&nbsp;{_unbroken(name)}" for name, layer in chart.legend.items()]
    if chart.ramp and chart.ramp.limits:
        low, high = chart.ramp.limits
        cells = "".join(
            f"<span style='background: #{bytes(colour).hex()}'>&nbsp;</span>"
            for colour in ramp(np.linspace(0, 1, _RAMP_STEPS))
        )
        entries.append(f"{_unbroken(chart.ramp.label)}&nbsp;{low:.3g}&nbsp;{cells}&nbsp;{high:.3g}")
    return "&nbsp;&nbsp; ".join(entries)


def _sign(layer: Layer) -> str:
    sign = "●" if isinstance(layer, Dots) else "■"
    if isinstance(layer, Lines):
        sign = "╍" if layer.dashed else "━"
    return f"<span style='color: {shade(layer.colour).name()}'>{sign}</span>"


def _unbroken(text: str) -> str:
    return html.escape(text).replace(" ", "&nbsp;")
