"""The colours of charts on paper, and the ramps that the window shares with them."""

import numpy as np
from numpy.typing import NDArray

from aias_app.curves.curve import Array
from aias_app.report.chart import Chart, Colour, Dots

# Okabe and Ito's, which readers with any kind of colour blindness can tell apart.
SERIES = ("#0072b2", "#d55e00", "#009e73", "#cc79a7", "#e69f00", "#56b4e9", "#444444", "#b3a500")
_ROLES = {
    "text": "#1d232b",
    "muted": "#626c79",
    "line": "#d3d8de",
    "accent": "#0b6bb0",
    "warning": "#a86400",
}
# Neither very dark nor very light, so that they show on either background.
_RAMP = ((94, 60, 190), (0, 134, 200), (0, 168, 130), (214, 178, 0), (226, 80, 20))
_RING = (*_RAMP, (204, 70, 150), _RAMP[0])


def ink(colour: Colour) -> str:
    return SERIES[colour % len(SERIES)] if isinstance(colour, int) else _ROLES[colour]


def ramp(fractions: Array, cyclic: bool = False) -> NDArray[np.uint8]:
    """(..., 3) red, green and blue for values from 0 to 1."""
    stops = np.array(_RING if cyclic else _RAMP)
    at = np.linspace(0, 1, len(stops))
    return np.stack([np.interp(fractions, at, part) for part in stops.T], -1).astype(np.uint8)


def dot_colours(dots: Dots, chart: Chart) -> NDArray[np.uint8]:
    """(dots, 3) colours of dots that have values, in the order of `points.reshape(-1, 2)`."""
    assert dots.values is not None
    low, high = (chart.ramp and chart.ramp.limits) or (0.0, 1.0)
    values = np.broadcast_to(dots.values, dots.points.shape[:-1]).ravel()
    return ramp((values - low) / (high - low or 1), dots.cyclic)
