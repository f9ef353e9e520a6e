"""How measurements look on a film, in the window and in figures alike."""

from collections.abc import Iterator, Mapping, Sequence
from itertools import cycle

from aias_app.curves.curve import Array
from aias_app.measuring.kinds import Column
from aias_app.measuring.measure import Measurements
from aias_app.measuring.step import ANGLE, PERCENT, RATIO

TRACING, DRAFT = "#ffd23f", "#ff7ad9"  # the outline in hand, and a length that is being drawn
DOUBTED, CORRECTED = "?", "*"
# Of middling brightness, to show on a film and on a white canvas alike.
# fmt: off
_COLOURS = (
    "#3d9be0", "#1fbd8f", "#dd6fb0", "#f0782a", "#9b8cf2", "#f2555a", "#22c3d6", "#8fbf26",
    "#d9a066", "#6f8dff", "#ff4fd8", "#4fd06a", "#9aa7b4",
)
# fmt: on


def colours(shown: Sequence[Column]) -> dict[str, str]:
    return dict(zip((column.name for column in shown), cycle(_COLOURS), strict=False))


def coloured_lines(found: Measurements, inks: Mapping[str, str]) -> Iterator[tuple[Array, str]]:
    """Each line once, in the colour of the first measurement that rests on it."""
    seen = set()
    for name, colour in inks.items():
        for line in found.constructions.get(name, ()):
            if id(line) not in seen:
                seen.add(id(line))
                yield line, colour


def reading_of(found: Measurements, column: Column, of_length: str) -> str:
    """A value with its unit, marked if it is in doubt or corrected; a dash if there is none."""
    name, unit = column.name, column.unit(of_length)
    if name not in found.values:
        return "–"
    value = found.values[name]
    if column.quantity in (ANGLE, PERCENT):
        text = f"{value:z.1f}{unit}"
    elif abs(value) >= (100 if column.quantity == RATIO else 1000):
        text = f"{value:,.0f} {unit}"
    else:
        text = f"{value:.1f} {unit}" if abs(value) >= 10 else f"{value:#.3g} {unit}"
    marks = DOUBTED * (name in found.notes) + CORRECTED * (name in found.corrected)
    return f"{marks} {text}".strip().replace("-", "−")
