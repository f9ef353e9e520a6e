"""What a user should know about the curves behind a result."""

from collections.abc import Sequence
from dataclasses import dataclass
from typing import Literal

from aias_app.curves.curve import Curve, Mask
from aias_app.words import listed

Kind = Literal[
    "other side", "misfit", "poor fit", "ends", "cut short", "landmarks", "no landmarks", "reversed"
]

_WORDS: dict[Kind, str] = {
    "other side": "Mirror images of the rest, so probably the other side",
    "misfit": "Very unlike the rest, so scored but left out of the model",
    "poor fit": "Fitted poorly by the model, so worth a look",
    "ends": "The ends do not correspond, so a mode measures how much was traced. Most of all",
    "cut short": "Free ends left out over 40% of the length",
    "landmarks": "A landmark lies off the curve, and was not used",
    "no landmarks": "Landmarks placed this model's marks, so scores differ for curves without them",
    "reversed": "Traced the other way round, and reversed for the analysis",
}


@dataclass(frozen=True)
class Finding:
    kind: Kind
    curves: tuple[str, ...]

    def __str__(self) -> str:
        return f"{_WORDS[self.kind]}: {listed(self.curves)}"


def about(kind: Kind, curves: Sequence[Curve], which: Mask) -> tuple[Finding, ...]:
    """One finding, or none if it concerns no curve."""
    names = tuple(curve.name for curve, meant in zip(curves, which, strict=True) if meant)
    return (Finding(kind, names),) if names else ()
