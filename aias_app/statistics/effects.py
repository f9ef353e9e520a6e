"""How far one figure moves with a variable, with intervals that allow for subjects.

Errors are cluster-robust, with Bell and McCaffrey's correction and degrees of freedom (CR2),
which keep them right with few subjects and with unequal groups.
"""

from dataclasses import dataclass

import numpy as np
from scipy.special import expit, stdtr, stdtrit

from aias_app.curves.curve import Array
from aias_app.statistics.design import Design, basis, without
from aias_app.statistics.subjects import Codes, sums

_SLIGHT = 0.005  # a subject's leverage, below which the correction changes nothing
_NEWTON_STEPS = 30


@dataclass(frozen=True)
class Effect:
    """All NaN where the data cannot tell."""

    value: float = np.nan
    error: float = np.nan  # standard
    freedom: float = np.nan

    @property
    def p(self) -> float:
        if self.error == 0:
            return np.nan
        return float(2 * stdtr(self.freedom, -abs(self.value) / self.error))

    def interval(self, tried: int = 1) -> tuple[float, float]:
        """The 95% interval, or one of `tried` intervals that all hold together as often."""
        reach = self.error * float(stdtrit(self.freedom, 1 - 0.025 / tried))
        return self.value - reach, self.value + reach


def slopes(values: Array, design: Design) -> list[Effect]:
    """The change in (m,) values with each tested column. NaN is no value."""
    known = ~np.isnan(values)
    design, values = design.of_rows(known), values[known]
    if not design.estimable or not np.ptp(values):
        return [Effect()] * design.tested.shape[1]
    tested = design.residuals(design.tested)
    fitted = [design.held, basis(tested, design.tested)]
    if design.pairs is None:
        fitted.append(np.full((len(values), 1), len(values) ** -0.5))
    span, weights = np.hstack(fitted), np.linalg.pinv(tested)
    misses = without(design.centred(values[:, None])[:, 0], span)
    return [_robust(each @ values, each, span, misses, design.subjects) for each in weights]


def log_odds(values: Array, design: Design) -> Effect:
    """Of the second of two groups, for each SD of (m,) values, by logistic regression."""
    known = ~np.isnan(values)
    design, values = design.of_rows(known), values[known]
    if not design.estimable or not np.ptp(values):
        return Effect()
    outcome, count = design.tested[:, 0], len(values)
    own = design.residuals(values[:, None]) / values.std(ddof=1)
    columns = np.hstack([own, design.held * count**0.5, np.ones((count, 1))])
    coefficients, step = np.zeros(columns.shape[1]), np.full(1, np.inf)
    for _ in range(_NEWTON_STEPS):
        chances = expit(columns @ coefficients)
        spread = np.sqrt(np.maximum(chances * (1 - chances), 1e-12))
        weighted, misses = columns * spread[:, None], (outcome - chances) / spread
        if abs(step[0]) < 1e-7 and own.std() > 1e-6:
            weights, span = np.linalg.pinv(weighted)[0], np.linalg.qr(weighted)[0]
            return _robust(coefficients[0], weights, span, misses, design.subjects)
        step = np.linalg.lstsq(weighted.T @ weighted, weighted.T @ misses)[0]
        coefficients += step
    return Effect()  # the values part the groups wholly, so the odds have no bound


def _robust(value: float, weights: Array, span: Array, misses: Array, subjects: Codes) -> Effect:
    """Of an estimate that weights the rows so, in a fit with this orthonormal span."""
    weights = weights.copy()
    for subject in np.flatnonzero(np.bincount(subjects, np.vecdot(span, span)) > _SLIGHT):
        rows = np.flatnonzero(subjects == subject)
        axes, sizes, _ = np.linalg.svd(span[rows], full_matrices=False)
        left = 1 - sizes**2
        gains = np.where(left > 1e-9, np.maximum(left, 1e-9) ** -0.5, 0)
        along = weights[rows] @ axes
        if (along[gains == 0] ** 2).sum() > 1e-9 * (weights @ weights):
            return Effect(float(value))  # it rests on one subject, whose noise cannot be told
        weights[rows] += axes @ ((gains - 1) * along)
    error = np.linalg.norm(np.bincount(subjects, weights * misses))
    shared = sums(span * weights[:, None], subjects)
    fitted = np.vecdot(shared, shared)
    own = np.bincount(subjects, weights**2) - fitted
    freedom = own.sum() ** 2 / (own @ own + ((shared.T @ shared) ** 2).sum() - fitted @ fitted)
    return Effect(float(value), float(error), float(freedom))


def holm(ps: Array) -> Array:
    """The p-values corrected for how many they are. NaN is no test."""
    order, corrected = np.argsort(ps), np.empty(len(ps))
    left = np.count_nonzero(~np.isnan(ps)) - np.arange(len(ps))
    corrected[order] = np.maximum.accumulate(ps[order] * left)
    return np.minimum(corrected, 1)
