"""How far the curves of a set already agree in pose, start and direction, as they were given.

Where a shape is nearly symmetric, that is the only evidence of which way round it goes. In a
set that does not agree, it counts for nothing.
"""

from dataclasses import dataclass, replace
from statistics import median  # NumPy's imports a large module on first use

import numpy as np
from numpy.typing import NDArray

from aias_app.curves.curve import Array

Ways = NDArray[np.intp]  # 0 as drawn, 1 reversed, 2 mirrored, 3 mirrored and reversed

_NARROWEST, _WIDEST = 0.2, 0.55  # radians of spread: any wider is no agreement
_LEAST_SPREAD = 0.3  # added to that of the margins, whose tails are heavy
_OTHER_AXIS = 0.1
_RAREST = 0.01  # no exception is taken to be less likely than this


@dataclass(frozen=True)
class UsualAngle:
    """A `share` of the angles lie about `centre`, with a normal `spread`, and the rest anywhere."""

    centre: float = 0.0
    spread: float = _WIDEST
    share: float = 0.0

    @classmethod
    def of(cls, angles: Array) -> "UsualAngle":
        centre = float(np.angle(np.exp(1j * angles).sum()))
        offsets = _wrapped(angles - centre)
        shift, spread = middle_and_spread(offsets)
        misses, spread = np.abs(offsets - shift), max(spread, _NARROWEST)
        share = (np.count_nonzero(misses < 3 * spread) - 1) / len(angles) - _RAREST
        return cls(centre + shift, spread, max(share, 0)) if spread < _WIDEST else cls()

    def odds(self, angles: Array) -> Array:
        """How many times likelier each angle is than among random ones."""
        if not self.share:
            return np.ones(angles.shape)
        bell = np.exp(-0.5 * (_wrapped(angles - self.centre) / self.spread) ** 2)
        return 1 - self.share + self.share * (2 * np.pi) ** 0.5 / self.spread * bell


@dataclass(frozen=True)
class Conventions:
    """Relative to a template."""

    weight: float  # a candidate's distance is divided by its odds to this power
    pose: UsualAngle  # by which a curve is turned from it
    start: UsualAngle  # where on it a closed curve begins, a lap being 2π
    ways: tuple[float, ...]  # how common each is

    def surcharge(self, poses: Array, starts: Array) -> Array:
        """The factors on the distances of (4, m, k) candidates, for their way, pose and start."""
        odds = self.pose.odds(poses)
        # A file whose y runs the other way holds a mirror image too, but upside down.
        odds[2:] = np.maximum(odds[2:], _OTHER_AXIS * self.pose.odds(poses[2:] + np.pi))
        odds *= np.array(self.ways)[:, None, None] * self.start.odds(starts)
        return odds**-self.weight

    def tempered(self, margins: Array) -> "Conventions":
        """With less weight, the more surely shape alone decides in this set.

        If the right candidate's margin in log distance is normal, with mean μ and variance σ²,
        a margin x is worth 2μx / σ² in log odds.
        """
        middle, spread = middle_and_spread(margins)
        variance = spread**2 + _LEAST_SPREAD**2
        return replace(self, weight=min(self.weight, variance / max(2 * middle, 1e-9)))

    def mirrored(self) -> "Conventions":
        """Relative to the template's mirror image."""
        pose = replace(self.pose, centre=-self.pose.centre)
        return replace(self, pose=pose, ways=tuple(self.ways[way ^ 2] for way in range(4)))

    def reversed(self) -> "Conventions":
        start = replace(self.start, centre=-self.start.centre)
        return replace(self, start=start, ways=tuple(self.ways[way ^ 1] for way in range(4)))

    def started_at(self, angle: float) -> "Conventions":
        return replace(self, start=replace(self.start, centre=self.start.centre - angle))


def middle_and_spread(values: Array) -> tuple[float, float]:
    """The median, and the standard deviation that the median deviation from it implies."""
    middle = median(values.tolist())
    return middle, 1.48 * median(np.abs(values - middle).tolist())


def shares(ways: Ways) -> tuple[float, ...]:
    return tuple(((np.bincount(ways, minlength=4) + 0.5) / len(ways) + _RAREST).tolist())


def _wrapped(angles: Array) -> Array:
    return angles - 2 * np.pi * np.rint(angles / (2 * np.pi))
