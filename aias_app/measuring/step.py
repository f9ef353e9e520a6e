"""What a kind of construction is, and what it may do beside giving its figure."""

from collections.abc import Callable, Mapping
from dataclasses import dataclass, field
from typing import TypeVar

import numpy as np

from aias_app.curves.alignment import Complex
from aias_app.measuring.figures import Contour, Figure

POINT, LINE, CIRCLE, CURVE = "point", "line", "circle", "curve"
GROUP = "group"  # of curves, which has an extent but no length or area
LENGTH, AREA, ANGLE, RATIO, PERCENT = "length", "area", "angle", "ratio", "percent"
NUMBERS = (LENGTH, AREA, ANGLE, RATIO, PERCENT)
LIKE_ITS_INPUTS = "like its inputs"


@dataclass
class Step:
    """One construction as it is carried out on one specimen."""

    name: str
    number: float
    corrections: Mapping[str, complex]
    lines: list[Complex] = field(default_factory=list)  # drawn with its own value
    grips: dict[str, complex] = field(default_factory=dict)  # the points that a person may move
    # These three pass on to whatever is made from it.
    basis: list[Complex] = field(default_factory=list)  # lines that a reader must judge as well
    doubts: list[str] = field(default_factory=list)
    corrected: bool = False

    def draw(self, *places: complex) -> None:
        self.lines.append(np.array(places))

    def draw_arc(self, corner: complex, start: complex, sweep: float, size: float) -> None:
        """From the direction `start`, through `sweep` radians."""
        turns = np.exp(1j * np.linspace(0, sweep, 24))
        self.lines.append(corner + size * start / abs(start) * turns)

    def grip(self, name: str, found: complex, on: Contour | None = None) -> complex:
        """The point as found, unless a person has moved it. It then stays `on` its curve."""
        if name in self.corrections:
            found, self.corrected = self.corrections[name], True
            found = complex(on.nearest(found)[0]) if on else found
        self.grips[name] = found
        return found


@dataclass(frozen=True)
class Kind:
    make: Callable[..., Figure]  # from a `Step` and the inputs
    gives: str
    wording: str  # the inputs stand for {0}, {1}… and the number for {number}
    takes: tuple[tuple[str, ...], ...]  # what each input may be
    number: float | None = None  # its usual value, where the kind takes one
    lenient: bool = False  # an input that is missing comes as None


Make = TypeVar("Make", bound=Callable[..., Figure])
KINDS: dict[str, Kind] = {}


def kind(
    name: str,
    gives: str,
    wording: str,
    *takes: str | tuple[str, ...],
    number: float | None = None,
    lenient: bool = False,
) -> Callable[[Make], Make]:
    """Enter a function in `KINDS`. Protocols store the name, so it must never change."""

    def enter(make: Make) -> Make:
        slots = tuple((each,) if isinstance(each, str) else each for each in takes)
        KINDS[name] = Kind(make, gives, wording, slots, number, lenient)
        return make

    return enter
