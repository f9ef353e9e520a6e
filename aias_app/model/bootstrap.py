"""How far a figure would move with another sample of curves.

Every figure of a set of curves is worked out on the same resamples, so any two can be paired.
"""

from collections.abc import Iterator
from dataclasses import dataclass
from functools import lru_cache

import numpy as np

from aias_app.curves.curve import Array

RESAMPLES = 500
TRIFLE = 0.01  # a smaller share can come from where a search happened to stop
_TAILS = (2.5, 97.5)
_AT_ONCE = 50
_GROUPS = 20  # that a jackknife leaves out in turn


@dataclass(frozen=True, eq=False)
class Estimate:
    """A figure, or a row of them, with its value in each resample."""

    value: Array  # (...)
    draws: Array  # (RESAMPLES, ...)

    def __float__(self) -> float:
        return float(self.value)

    def at(self, index: int) -> "Estimate":
        """One figure of a row, or its last if the row is shorter."""
        index = min(index, len(self.value) - 1)
        return Estimate(self.value[index], self.draws[:, index])

    @property
    def interval(self) -> Array:
        """The (2, ...) ends of the 95% interval. No figure is negative."""
        return np.maximum(np.percentile(self.draws, _TAILS, axis=0), 0)

    def above(self, other: "Estimate") -> Array:
        """The 95% interval of how much higher it is, resample by resample."""
        return np.percentile(self.draws - other.draws, _TAILS, axis=0)

    def below(self, other: "Estimate") -> bool:
        """Whether it is lower beyond noise."""
        return bool(other.above(self)[0] > 1e-9 and other.value > (1 + TRIFLE) * self.value)


def widened(value: Array, draws: Array, curves: Array | int) -> Estimate:
    """Resamples of few curves vary too little. Student's t tells by how much."""
    from scipy.special import ndtri, stdtrit

    freedom, tail = np.maximum(curves - 1, 1), _TAILS[1] / 100
    factor = stdtrit(freedom, tail) / ndtri(tail) * np.sqrt((freedom + 1) / freedom)
    return Estimate(value, value + factor * (draws - value))


@lru_cache(maxsize=1)
def _counts(curves: int) -> np.ndarray:
    random = np.random.default_rng(0)
    drawn = (random.integers(curves, size=curves) for _ in range(RESAMPLES))
    return np.array([np.bincount(rows, minlength=curves).astype(np.uint8) for rows in drawn])


def resamples(curves: int) -> Iterator[Array]:
    """How often each curve is drawn, as (some resamples, curves) batches."""
    for first in range(0, RESAMPLES, _AT_ONCE):
        yield _counts(curves)[first : first + _AT_ONCE].astype(float)


def ratio(sums: Array, counts: Array) -> Estimate:
    """The mean of what each of (m, ...) curves adds, from its sum and its number of terms."""
    flat = [np.reshape(each, (len(sums), -1)) for each in np.broadcast_arrays(sums, counts)]
    value = flat[0].sum(0) / flat[1].sum(0)
    above, below = (np.vstack([batch @ each for batch in resamples(len(sums))]) for each in flat)
    draws = np.divide(above, below, out=np.tile(value, (RESAMPLES, 1)), where=below > 0)
    shape, curves = sums.shape[1:], (flat[1] > 0).sum(0)
    return widened(value.reshape(shape), draws.reshape(RESAMPLES, *shape), curves.reshape(shape))


def mean(values: Array, rows: np.ndarray, curves: int) -> Estimate:
    """The mean of the (r, ...) values of some rows of a set of curves. NaN is no value."""
    sums, counts = np.zeros((2, curves, *values.shape[1:]))
    sums[rows], counts[rows] = np.nan_to_num(values), ~np.isnan(values)
    return ratio(sums, counts)


def over_pairs(by_target: Estimate, by_source: Estimate) -> Estimate:
    """A mean over pairs of curves, given as a mean over either curve of the pair.

    A curve moves it in both roles, so either mean alone varies only half as much as it should.
    """
    return Estimate(by_target.value, by_target.draws + by_source.draws - by_source.value)


def groups_of(rows: np.ndarray) -> np.ndarray:
    """The jackknife's group of each row, from 0 up. Every run groups the curves alike."""
    return np.unique(rows % _GROUPS, return_inverse=True)[1]


def influences(lacking: Array, groups: np.ndarray) -> Array:
    """From a row of figures without each group, (r, k) terms whose `mean` varies as they do."""
    pulls = (len(lacking) - 1) * (lacking.mean(0) - lacking)
    terms = (pulls * np.sqrt(np.bincount(groups))[:, None])[groups]
    return terms - terms.mean(0)
