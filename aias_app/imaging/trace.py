"""An outline in the making: clicks, joined along edges or by plain spans of spline."""

from dataclasses import dataclass
from functools import cached_property
from itertools import groupby

import numpy as np

from aias_app.curves.curve import Array, Point
from aias_app.curves.polyline import arc_lengths
from aias_app.curves.spline import STEPS, handles_for, through
from aias_app.imaging.livewire import Wire, follow_edge

# Handles give a wire back to this share of the usual distance between clicks: those who click
# closer together want more detail.
_DETAIL = 1 / 120
_FINEST = 0.4  # pixels


@dataclass(frozen=True, eq=False)
class Trace:
    """The first click, then a leg to each later one: a wire, or just the click if it is plain."""

    start: Point
    legs: tuple[Wire | Point, ...] = ()

    @property
    def clicks(self) -> Array:
        """Where the clicks came to lie."""
        leg = self.legs[0] if self.legs else None
        first = leg.points[0] if isinstance(leg, Wire) else self.start
        return np.array([first, *(_end(leg) for leg in self.legs)], dtype=float)

    def to(self, click: Point, pixels: np.ndarray | None = None, reach: float = 0.0) -> "Trace":
        """One leg longer: along an edge of `pixels`, or plain without them."""
        if pixels is None:
            return Trace(self.start, (*self.legs, click))
        last = self.legs[-1] if self.legs else self.start
        if self.legs and not isinstance(last, Wire):
            last = Wire(np.array([last]))
        return Trace(self.start, (*self.legs, follow_edge(pixels, last, click, reach)))

    def back(self) -> "Trace | None":
        """Without the last click."""
        return Trace(self.start, self.legs[:-1]) if self.legs else None

    @cached_property
    def handles(self) -> Array:
        """The few handles whose spline is this trace."""
        parts = [self.clicks[:1]]
        for _, run in groupby(self.legs, lambda leg: isinstance(leg, Wire)):
            legs = list(run)
            wires = [leg.points for leg in legs if isinstance(leg, Wire)]
            parts.append(_simplified(wires)[1:] if wires else np.array(legs, dtype=float))
        return np.concatenate(parts)

    def preview(self, click: Point, pixels: np.ndarray | None = None, reach: float = 0.0) -> Array:
        """The points of the leg that `to` would add."""
        leg = self.to(click, pixels, reach).legs[-1]
        if isinstance(leg, Wire):
            return leg.points
        return through([*self.handles[-3:], leg])[-STEPS - 1 :]


def _end(leg: Wire | Point) -> Array | Point:
    return leg.points[-1] if isinstance(leg, Wire) else leg


def _simplified(wires: list[Array]) -> Array:
    usual = float(np.median([arc_lengths(wire)[-1] for wire in wires]))
    return handles_for(np.concatenate(wires), tolerance=max(_FINEST, _DETAIL * usual))
