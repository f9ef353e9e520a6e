"""The axis of the femoral shaft. Lengths are in head radii unless they are points."""

from dataclasses import dataclass

import numpy as np

from aias_app.curves import protocols
from aias_app.curves.alignment import Complex
from aias_app.curves.circle import Circle
from aias_app.curves.curve import Array
from aias_app.measuring.femur.walk import Walk, steps

# Below the trochanters: with less shaft there is no axis, or one that may be off by over 5°.
SHORTEST, SURE = 0.0, 0.25
_LEAST_FITTED = 0.5  # a shorter shaft is made up to this from the cortices above it
_LONGEST = 4.0  # further down, a whole femur's bow would tilt the axis
_LEVELS = 16
# Down the shaft from the lower end of the neck's chord: where the lesser trochanter's tip may be,
# and where it is taken to be when it is hidden behind the shaft.
_TIP_LEVELS, _USUAL_TIP = np.linspace(0.6, 1.8, 25), 1.1
_HALF_TROCHANTER, _VISIBLE = 0.6, 0.03
_FLARE = 1.25  # times the width further down, above which the bone is still trochanter


@dataclass(frozen=True, eq=False)
class Shaft:
    lateral: Complex  # the cortices, at the same levels
    medial: Complex
    direction: complex  # of unit length, towards the knee
    length: float

    @property
    def midpoints(self) -> Complex:
        return (self.lateral + self.medial) / 2

    def aside(self, points: Complex | complex) -> Array:
        """The distance of points from the axis."""
        return np.abs(((points - self.midpoints.mean()) / self.direction).imag)

    def plausible(self, radius: float) -> bool:
        """Whether it is straight, and of an even width that suits a head of this radius."""
        widths = np.abs(self.lateral - self.medial) / radius
        return bool(
            widths.min() > 0.6
            and widths.max() < min(2.2, 1.8 * widths.min())
            and self.aside(self.midpoints).max() < 0.15 * radius
        )


def find_shaft(walk: Walk, head: Circle, neck: tuple[int, int]) -> Shaft | None:
    """The shaft below the lesser trochanter, on a walk that starts on the upper side."""
    sides = walk.points[neck[0] :: -1][steps(1.5) :], walk.points[neck[1] :]
    if min(len(side) for side in sides) < steps(1.5):
        return None
    direction = complex(sum(_heading(side) for side in sides))
    for _ in range(3):
        # In this frame the real part runs down the shaft.
        frame = head.radius * direction / abs(direction)
        lateral, medial = (_cortex((side - sides[1][0]) / frame) for side in sides)
        placed = {name: ((at - sides[1][0]) / frame).real for name, at in walk.landmarks.items()}
        tip = placed.get(protocols.LESSER_TROCHANTER) or _lesser_trochanter(lateral, medial)
        top = placed.get(protocols.SHAFT_START) or _past_flare(lateral, medial, tip)
        length = min(lateral[-1].real - top, medial[-1].real - top, _LONGEST)
        # A first direction that is off can hide some of the shaft.
        levels = top + length - np.linspace(max(length, _LEAST_FITTED), 0, _LEVELS)
        outer, inner = (
            sides[1][0] + frame * (levels + 1j * np.interp(levels, side.real, side.imag))
            for side in (lateral, medial)
        )
        midpoints = (outer + inner) / 2
        spread = np.sum(((midpoints - midpoints.mean()) / frame) ** 2)
        direction = complex(frame / head.radius * np.exp(0.5j * np.angle(spread)))
    return Shaft(outer, inner, direction, length) if length > SHORTEST else None


def _heading(side: Complex) -> complex:
    """The usual direction of a side's lower part, whatever bump or cut it holds."""
    moves = np.diff(side[steps(1) : steps(6)])
    return complex(np.median(moves.real), np.median(moves.imag)) + moves.mean() / 4


def _cortex(side: Complex) -> Complex:
    """A side as far as it runs down the shaft, without the cut that closes an outline."""
    moves = np.diff(side)
    along = np.flatnonzero(moves.real > 0.9 * np.abs(moves))
    side = side[: along.max(initial=0) + 2]
    return side[side.real >= np.maximum.accumulate(side.real)]


def _past_flare(lateral: Complex, medial: Complex, tip: float) -> float:
    """The level below both trochanters, given that of the lesser one's tip."""
    levels = tip + _HALF_TROCHANTER + np.linspace(0, 1.5, 31)
    levels = levels[: max(1, np.sum(levels < min(lateral[-1].real, medial[-1].real)))]
    outer, inner = (np.interp(levels, side.real, side.imag) for side in (lateral, medial))
    widths = np.abs(outer - inner)
    return float(levels[np.argmax(widths <= _FLARE * np.median(widths[len(widths) // 2 :]))])


def _lesser_trochanter(lateral: Complex, medial: Complex) -> float:
    """The level at which the medial side bulges most."""
    outward = np.sign(medial[-1].imag - lateral[-1].imag)
    above, at, below = np.interp(_TIP_LEVELS + np.c_[[-0.4, 0, 0.4]], medial.real, medial.imag)
    bulge = outward * (at - (above + below) / 2)
    return float(_TIP_LEVELS[bulge.argmax()]) if bulge.max() > _VISIBLE else _USUAL_TIP
