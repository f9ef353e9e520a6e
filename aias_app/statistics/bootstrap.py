"""How far a figure would move with another sample of subjects.

Every figure of a set of specimens is worked out on the same resamples, so any two can be paired.
"""

from dataclasses import dataclass
from functools import lru_cache

import numpy as np

from aias_app.curves.curve import Array
from aias_app.statistics.subjects import Codes, renumbered, sums

RESAMPLES = 500
TRIFLE = 0.01  # a smaller share can come from where a search happened to stop
_TAILS = (2.5, 97.5)
_AT_ONCE = 50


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


def ratio(totals: Array, counts: Array, subjects: Codes) -> Estimate:
    """The mean of what each of (m, ...) rows adds, from its total and its number of terms."""
    both = np.broadcast_arrays(totals, counts)
    flat = [sums(each.reshape(len(subjects), -1), subjects) for each in both]
    value = flat[0].sum(0) / flat[1].sum(0)
    batches = np.split(_times_drawn(len(flat[0])), RESAMPLES // _AT_ONCE)
    above, below = (np.vstack([batch @ each for batch in batches]) for each in flat)
    draws = np.divide(above, below, out=np.tile(value, (RESAMPLES, 1)), where=below > 0)
    draws = value + _widening((flat[1] > 0).sum(0)) * (draws - value)
    return Estimate(value.reshape(totals.shape[1:]), draws.reshape(RESAMPLES, *totals.shape[1:]))


def mean(values: Array, rows: np.ndarray, subjects: Codes) -> Estimate:
    """The mean of the (r, ...) values of some rows of a set. NaN is no value."""
    totals, counts = np.zeros((2, len(subjects), *values.shape[1:]))
    totals[rows], counts[rows] = np.nan_to_num(values), ~np.isnan(values)
    return ratio(totals, counts, subjects)


def over_pairs(by_target: Estimate, by_source: Estimate) -> Estimate:
    """A mean over pairs of curves, given as a mean over either curve of the pair.

    A curve moves it in both roles, so either mean alone varies only half as much as it should.
    """
    return Estimate(by_target.value, by_target.draws + by_source.draws - by_source.value)


def groups_of(subjects: Codes, most: int = 20) -> Codes:
    """Of some rows' subjects, the groups that a jackknife leaves out in turn, alike in each run."""
    return renumbered(subjects % most)


def influences(lacking: Array, groups: Codes, subjects: Codes) -> Array:
    """From a row of figures without each group, (r, k) terms whose `mean` varies as they do."""
    pulls = (len(lacking) - 1) * (lacking.mean(0) - lacking)
    members = np.bincount(groups[np.unique(subjects, return_index=True)[1]])
    # Each group has an equal say, which its subjects share as if they were independent.
    weights = np.sqrt(members) * len(groups) / (len(members) * np.bincount(groups))
    terms = (pulls * weights[:, None])[groups]
    return terms - terms.mean(0)


def _widening(subjects: Array) -> Array:
    """Resamples of few subjects vary too little. Student's t tells by how much."""
    from scipy.special import ndtri, stdtrit

    freedom, tail = np.maximum(subjects - 1, 1), _TAILS[1] / 100
    return stdtrit(freedom, tail) / ndtri(tail) * np.sqrt((freedom + 1) / freedom)


@lru_cache(maxsize=1)
def _times_drawn(subjects: int) -> np.ndarray:
    random = np.random.default_rng(0)
    drawn = (random.integers(subjects, size=subjects) for _ in range(RESAMPLES))
    return np.array([np.bincount(rows, minlength=subjects).astype(np.uint8) for rows in drawn])
