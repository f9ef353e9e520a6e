"""A specimen as a search leaves it."""

from dataclasses import dataclass

from aias_app.curves.alignment import Complex
from aias_app.curves.curve import Array


@dataclass(frozen=True, eq=False)
class Estimate:
    marks: Complex  # on the plane, reflected if mirrored
    mirrored: bool
    inverted: bool  # of the other polarity than most training images
    confidence: float
    doubt: Array  # of each mark, from 0 to 1
