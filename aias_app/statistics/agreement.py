"""How well repeated readings of one measure agree.

The intervals are the textbook ones where each subject gives one row. Where some give several, the
rows count for as many independent ones as leaving out each subject in turn shows them to be worth.
"""

from collections.abc import Callable
from dataclasses import dataclass

import numpy as np
from scipy.special import chdtri, fdtri, stdtrit

from aias_app.curves.curve import Array
from aias_app.statistics.subjects import Codes, renumbered, sums

LIMIT = 1.96  # SDs of the differences, either side of their mean
DETECTABLE = 2.77  # standard errors of measurement
_TAIL = 0.025


@dataclass(frozen=True)
class Interval:
    """A value and its 95% interval. NaN is what the data cannot tell."""

    value: float = np.nan
    low: float = np.nan
    high: float = np.nan


@dataclass(frozen=True)
class Reliability:
    """Of two readings. A difference is the second less the first."""

    count: int
    subjects: int
    icc: Interval = Interval()
    bias: Interval = Interval()
    lower_limit: Interval = Interval()
    upper_limit: Interval = Interval()
    error: float = np.nan  # the standard error of measurement, bias included

    @property
    def detectable_change(self) -> float:
        return DETECTABLE * self.error


def reliability(first: Array, second: Array, subjects: Codes) -> Reliability:
    """Of (m,) values each. A row counts if it has both."""
    both = np.isfinite(first) & np.isfinite(second)
    ratings, subjects = np.stack([first, second], 1)[both], renumbered(subjects[both])
    counts = len(ratings), len(np.unique(subjects))
    if len(ratings) < 2:
        return Reliability(*counts)
    differences = ratings[:, 1] - ratings[:, 0]
    bias = mean_of(differences, subjects)
    spread = _deviation(differences, subjects)
    error = float(np.sqrt(np.mean(differences**2) / 2))
    limits = _limit(bias, spread, -LIMIT), _limit(bias, spread, LIMIT)
    return Reliability(*counts, icc(ratings, subjects), bias, *limits, error)


def icc(ratings: Array, subjects: Codes | None = None) -> Interval:
    """Shrout and Fleiss's ICC(2,1) of (m, readers) ratings: two-way, absolute agreement."""
    count, readers = ratings.shape
    if not np.ptp(ratings):
        return Interval()
    centred = (ratings - ratings.mean()) / ratings.std()
    terms = np.c_[np.ones(count), (centred**2).sum(1), centred.sum(1) ** 2, centred]
    if not np.ptp(centred, axis=1).any():
        return Interval(1.0, 1.0, 1.0)
    with np.errstate(divide="ignore", invalid="ignore"):
        value = _icc(terms.sum(0))
        rows, columns, error = _mean_squares(terms.sum(0))
        n, k = _worth(terms, subjects, _icc), readers
        columns = error + (columns - error) * n / count
        # Satterthwaite's degrees of freedom, of the denominator as a sum of two mean squares.
        parts = k * value * columns, (n * (1 + (k - 1) * value) - k * value) * error
        freedom = (k - 1) * sum(parts) ** 2 / (parts[0] ** 2 + parts[1] ** 2 / (n - 1))
        ends = rows / fdtri(n - 1, freedom, [1 - _TAIL, _TAIL])
        low, high = n * (ends - error) / (k * columns + (k * n - k - n) * error + n * ends)
    return Interval(*(float(each) if np.isfinite(each) else np.nan for each in (value, low, high)))


def mean_of(values: Array, subjects: Codes) -> Interval:
    """Of (m,) values, with the jackknife's interval over subjects."""
    mean, totals = float(values.mean()), sums(np.c_[np.ones(len(values)), values], subjects)
    if len(totals) < 2:
        return Interval(mean)
    error = np.sqrt(_jackknife(totals, lambda total: total[..., 1] / total[..., 0]))
    reach = float(error * stdtrit(len(totals) - 1, 1 - _TAIL))
    return Interval(mean, mean - reach, mean + reach)


def _mean_squares(total: Array) -> tuple[Array, Array, Array]:
    """Between rows, between readers and left over, from the sum of the rows' terms."""
    n, k, by_reader = total[..., 0], total.shape[-1] - 3, total[..., 3:]
    level = by_reader.sum(-1) ** 2 / (n * k)
    rows, columns = total[..., 2] / k - level, (by_reader**2).sum(-1) / n - level
    error = np.maximum(total[..., 1] - level - rows - columns, 0)
    return rows / (n - 1), columns / (k - 1), error / ((n - 1) * (k - 1))


def _icc(total: Array) -> Array:
    (rows, columns, error), n, k = _mean_squares(total), total[..., 0], total.shape[-1] - 3
    return (rows - error) / (rows + (k - 1) * error + k * (columns - error) / n)


def _deviation(values: Array, subjects: Codes) -> Interval:
    spread, centred = float(values.std(ddof=1)), values - values.mean()
    terms = np.c_[np.ones(len(values)), centred**2]
    freedom = _worth(terms, subjects, lambda total: total[..., 1] / total[..., 0]) - 1
    with np.errstate(divide="ignore", invalid="ignore"):
        low, high = spread * np.sqrt(freedom / chdtri(freedom, [_TAIL, 1 - _TAIL]))
    return Interval(spread, float(low), float(high))


def _limit(bias: Interval, spread: Interval, times: float) -> Interval:
    """Zou's way to an interval of a sum, from those of its two terms."""
    value = bias.value + times * spread.value
    down, up = sorted(times * (end - spread.value) for end in (spread.low, spread.high))
    reach = bias.high - bias.value
    return Interval(value, value - float(np.hypot(reach, down)), value + float(np.hypot(reach, up)))


def _worth(terms: Array, subjects: Codes | None, statistic: Callable[[Array], Array]) -> float:
    """In independent rows: no fewer than the subjects, and no more than the rows."""
    totals = terms if subjects is None else sums(terms, subjects)
    if len(totals) == len(terms) or len(totals) < 3:
        return len(totals)
    together, apart = _jackknife(totals, statistic), _jackknife(terms, statistic)
    share = apart / together if together > 0 else 0.0
    return float(np.clip(np.nan_to_num(share) * len(terms), len(totals), len(terms)))


def _jackknife(totals: Array, statistic: Callable[[Array], Array]) -> float:
    """The variance of a statistic of their sum, from leaving out each row of `totals`."""
    return float(statistic(totals.sum(0) - totals).var() * (len(totals) - 1))
