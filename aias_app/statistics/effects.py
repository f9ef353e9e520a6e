"""How far one figure moves with a variable, with intervals that allow for subjects.

Errors are cluster-robust, with Bell and McCaffrey's correction and degrees of freedom (CR2),
which keep them right with few subjects and with unequal groups.
"""

from dataclasses import dataclass
from functools import partial

import numpy as np
from scipy.special import expit, stdtr, stdtrit

from aias_app.curves.curve import Array
from aias_app.statistics.design import Design, basis, without
from aias_app.statistics.subjects import Codes, numbered, sums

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


def slopes(values: Array, design: Design) -> list[list[Effect]]:
    """For each column of (m, k) values, its change with each tested column. NaN is no value."""
    found = [[Effect()] * design.tested.shape[1] for _ in values.T]
    gaps = numbered(np.isnan(column).tobytes() for column in values.T)
    for alike in (np.flatnonzero(gaps == gap) for gap in np.unique(gaps)):
        known = ~np.isnan(values[:, alike[0]])
        if known.any() and (own := design.of_rows(known)).estimable:
            for column, effects in zip(alike, _slopes(values[known][:, alike], own), strict=True):
                found[column] = effects
    return found


def _slopes(values: Array, design: Design) -> list[list[Effect]]:
    tested = design.residuals(design.tested)
    fitted = [design.held, basis(tested, design.tested)]
    if design.pairs is None:
        fitted.append(np.full((len(values), 1), len(values) ** -0.5))
    span, centred = np.hstack(fitted), design.centred(values)
    weights: np.ndarray = np.linalg.pinv(tested)
    centred[:, np.abs(centred).max(0) <= 1e-12 * np.abs(values).max(0)] = 0  # rounding
    misses, found = without(centred, span), []
    for own, inflated in zip(weights, _inflated(weights.T, span, design.subjects).T, strict=True):
        errors, freedom = _robust(inflated, span, misses, design.subjects)
        found.append(
            map(partial(Effect, freedom=freedom), (own @ centred).tolist(), errors.tolist())
        )
    return [list(each) for each in zip(*found, strict=True)]


def log_odds(values: Array, design: Design) -> Effect:
    """Of the second of two groups, for each SD of (m,) values, by logistic regression.

    Its errors are inflated only for what is held equal: with few subjects, Wald's interval is
    already on the wide side.
    """
    known = ~np.isnan(values)
    if (
        len(np.unique(values := values[known])) < 2
        or not (design := design.of_rows(known)).estimable
    ):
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
            held = np.linalg.qr(weighted[:, 1:-1])[0]
            weights = _inflated(weights[:, None], held, design.subjects)[:, 0]
            error, freedom = _robust(weights, span, misses[:, None], design.subjects)
            return Effect(float(coefficients[0]), error.item(), freedom)
        step = np.linalg.lstsq(weighted.T @ weighted, weighted.T @ misses)[0]
        coefficients += step
    return Effect()  # the values part the groups wholly, so the odds have no bound


def _inflated(weights: Array, span: Array, subjects: Codes) -> Array:
    """(m, j) weights of rows, raised as far as a fit with this span shrinks the rows' misses."""
    weights, whole = weights.copy(), (weights**2).sum(0)
    alone = np.zeros(len(whole), dtype=bool)  # rests on one subject, whose noise cannot be told
    for subject in np.flatnonzero(np.bincount(subjects, np.vecdot(span, span)) > _SLIGHT):
        rows = np.flatnonzero(subjects == subject)
        axes, sizes, _ = np.linalg.svd(span[rows], full_matrices=False)
        left, along = 1 - sizes**2, axes.T @ weights[rows]
        alone |= (along[left < 1e-9] ** 2).sum(0) > 1e-9 * whole
        weights[rows] += axes * (np.where(left < 1e-9, 1, left) ** -0.5 - 1) @ along
    return np.where(alone, np.nan, weights)


def _robust(weights: Array, span: Array, misses: Array, subjects: Codes) -> tuple[Array, float]:
    """The (k,) errors and the degrees of freedom of an estimate with these (m,) weights.

    Its fit has an orthonormal (m, p) span, and leaves (m, k) misses.
    """
    errors = np.linalg.norm(sums(weights[:, None] * misses, subjects), axis=0)
    shared = sums(weights[:, None] * span, subjects)
    fitted = np.vecdot(shared, shared)
    own = sums(weights**2, subjects) - fitted
    across = ((shared.T @ shared) ** 2).sum() - fitted @ fitted
    return errors, float(own.sum() ** 2 / (own @ own + across))


def holm(ps: Array) -> Array:
    """The p-values corrected for how many they are. NaN is no test."""
    order, corrected = np.argsort(ps), np.empty(len(ps))
    left = np.count_nonzero(~np.isnan(ps)) - np.arange(len(ps))
    corrected[order] = np.maximum.accumulate(ps[order] * left)
    return np.minimum(corrected, 1)
