"""An axis with few ticks, at round numbers."""

import html
import math
from collections.abc import Sequence

import pyqtgraph as pg
from PySide6.QtCore import Qt
from PySide6.QtGui import QFont, QFontMetrics

from aias_app.report.chart import Axis

_APART = {"bottom": 48, "left": 28}  # the fewest pixels from one tick to the next
_ROOM_FOR_A_DECADE = {"bottom": 3, "left": 2}  # in steps, to label its 1, 2 and 5
_MOST_STEPS = 9


class RoundAxis(pg.AxisItem):
    def __init__(self, side: str, font: QFont) -> None:
        self._axis, self._metrics = Axis(), QFontMetrics(font)
        super().__init__(side, maxTickLength=3)
        self.enableAutoSIPrefix(False)
        self.setStyle(tickFont=font, tickTextOffset=2, hideOverlappingLabels=False)
        self.label.setFont(font)

    def measure(self, axis: Axis, low: float, high: float) -> None:
        """Take on an axis, and make room for its labels over this range."""
        if axis.label != self._axis.label:
            self.setLabel(html.escape(axis.label))
        self._axis, self.picture = axis, None
        room = self._metrics.height() + 7 if axis.label else 4
        if self.orientation == "left":
            [(_, ticks)] = self.tickValues(low, high, math.inf)
            widest = max(map(self._metrics.horizontalAdvance, self.tickStrings(ticks)), default=0)
            self.setWidth(room + 8 * math.ceil(widest / 8) + 4)
        else:
            self.setHeight(room + self._metrics.height() + 1)
        self.update()

    def tickValues(self, low: float, high: float, size: float) -> list[tuple[float, list[float]]]:
        low, high = sorted((low, high))
        most = min(max(size / _APART[self.orientation], 2.5), _MOST_STEPS)
        if self._axis.names:
            return [(1, [k for k in range(len(self._axis.names)) if low <= k <= high])]
        if not self._axis.log:
            ticks, finer = (round_values(low, high, n, self._axis.whole) for n in (most, 2 * most))
            return [(1, ticks if len(ticks) > 1 else finer)]
        low, high = max(low, -300), min(high, 300)
        if high - low < 0.7:
            values = round_values(10**low, 10**high, most)
        elif high - low < max(most / _ROOM_FOR_A_DECADE[self.orientation], 1.25):
            decades = range(math.floor(low), math.ceil(high))
            values = [digit * 10.0**decade for decade in decades for digit in (1, 2, 5)]
        else:
            values = [10.0**decade for decade in round_values(low, high, most, whole=True)]
        return [(1, [tick for tick in map(math.log10, values) if low <= tick <= high])]

    def tickStrings(self, values: Sequence[float], *_: object) -> list[str]:
        if names := self._axis.names:
            room = int(0.95 * self.width() / len(names)) if self.orientation == "bottom" else 9999
            cut = Qt.TextElideMode.ElideMiddle
            return [self._metrics.elidedText(names[round(value)], cut, room) for value in values]
        plain = [10**value if self._axis.log else value for value in values]
        return [f"{value:g}".replace("e-0", "e-").replace("-", "−") for value in plain]


def round_values(low: float, high: float, most: float, whole: bool = False) -> list[float]:
    """The multiples in a range of the least round step that gives no more than `most` steps."""
    if not high > low:
        return []
    least = max((high - low) / most, whole)
    decade = 10.0 ** math.floor(math.log10(least))
    step = next(digit * decade for digit in (1, 2, 5, 10) if digit * decade >= least)
    return [k * step for k in range(math.ceil(low / step), math.floor(high / step) + 1)]
