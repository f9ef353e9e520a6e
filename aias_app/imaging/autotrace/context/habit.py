"""Where in their images the training specimens lay, and of which side they were.

A film often shows look-alikes: the other clavicle, the next finger or tooth. Habit only chooses
between them. It never decides whether a specimen is there.
"""

from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np

from aias_app.curves.alignment import Complex, as_points
from aias_app.curves.curve import Array
from aias_app.imaging.autotrace.marking import Marked
from aias_app.imaging.autotrace.pyramid import Extent, reflect

# The shares of its score that a specimen loses far from the usual place, and on a side never seen.
_ELSEWHERE, _OTHER_SIDE = 0.25, 0.3
_WANDERING = 0.1  # of the image: how far a place is taken to vary, after one specimen
_REACH = 2.5  # standard deviations at which half is lost
_BOTH_SIDES = 0.1  # the share of specimens from which a side is as usual as the other


@dataclass(frozen=True, eq=False)
class Habit:
    """Places are shares of the image's sides from its middle, reflected for a mirrored specimen."""

    place: Array
    spread: Array
    mirrored: float  # the share of specimens

    def familiarity(self, centres: Complex, mirrored: bool, extent: Extent) -> Array:
        """Up to 1, of specimens with these centres."""
        away = (((_places(centres, mirrored, extent) - self.place) / self.spread) ** 2).sum(-1)
        share = self.mirrored if mirrored else 1 - self.mirrored
        side = np.interp(share, (0, _BOTH_SIDES), (1 - _OTHER_SIDE, 1))
        return side * (1 - _ELSEWHERE * away / (away + _REACH**2))


def learn_habit(marked: Sequence[Marked]) -> Habit:
    places = np.array([_places(m.marks.mean(), m.mirrored, m.example.extent) for m in marked])
    spread = np.sqrt(places.var(0) + (_WANDERING / len(marked)) ** 2)
    return Habit(places.mean(0), spread, float(np.mean([each.mirrored for each in marked])))


def _places(centres: Complex, mirrored: bool, extent: Extent) -> Array:
    sides = np.array([extent.width, extent.height])
    offsets = centres - reflect(complex(*sides) / 2, mirrored)
    return as_points(offsets).reshape(*np.shape(centres), 2) / sides
