"""What is learnt of a specimen's surroundings."""

from collections.abc import Mapping
from dataclasses import dataclass
from statistics import NormalDist

import numpy as np

from aias_app.curves.curve import Array
from aias_app.imaging.autotrace.context.locator import Locator
from aias_app.imaging.autotrace.context.templates import Templates
from aias_app.imaging.autotrace.context.views import Basis, Window


@dataclass(frozen=True, eq=False)
class Appearance:
    """How the marks look in a view of the specimen. Windows are in the units of their priors."""

    window: Window
    close_ups: Mapping[str, Window]  # of the structures that are small in that view
    knots: Templates  # a few marks of every part, with their wide surroundings
    profiles: Mapping[str, tuple[Templates, Templates]]  # across each structure: coarse and fine
    spots: Templates  # the free points, and the ends of open structures


@dataclass(frozen=True, eq=False)
class Calibration:
    """What is usual in a training film that was left out."""

    resemblance: float
    freedom: Mapping[str, float]  # from 0 to 1: how far each structure may leave the shape model
    spreads: Array  # for each mark, the mean of its structure's, or of the free points'
    unsure: float  # times that, from which a mark is in doubt
    scatter: float  # of the logarithm of the error, about what the spreads foretold

    def confidence(self, spreads: Array) -> float:
        """The chance that a fit's error is less than twice the usual."""
        return NormalDist(log_excess(spreads / self.spreads), self.scatter).cdf(np.log(2))

    def doubt(self, spreads: Array) -> Array:
        """From 0 to 1, and a half where a mark begins to be in doubt."""
        return 1 / (1 + (self.unsure * self.spreads / spreads) ** 3)


def log_excess(spreads: Array) -> float:
    """The logarithm of the error that these spreads foretell, both relative to the usual."""
    return float(np.log(np.mean(spreads**2)))


@dataclass(frozen=True, eq=False)
class Context:
    digests: tuple[str, ...]  # of the networks' weights
    basis: Basis
    locator: Locator
    appearance: Appearance
    shading: Array  # the mean of `Grey.shading` at the knots, as the networks are shown it
    polarity: int  # which takes most training images to that one
    calibration: Calibration
