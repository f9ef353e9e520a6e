"""Whether shape goes with a group or a number."""

from dataclasses import dataclass

import numpy as np

from aias_app.curves.curve import Array
from aias_app.curves.pca import principal_axes

_DIRECTIONS = 64  # of shape; the rest hold next to nothing and are left out
_MANY_CURVES = 500
_SHUFFLES, _SHUFFLES_OF_MANY = 9999, 999
_NUMBERS_AT_ONCE = 2_000_000


@dataclass(frozen=True)
class Association:
    explained: float  # the share of the shapes' variance, R²
    p: float
    shuffles: int


def permutation_test(aligned: Array, design: Array) -> Association:
    """How often shuffled (m, j) predictors explain as much of the (m, n, 2) aligned shapes.

    R² ranks the shuffles as Goodall's F does.
    """
    rows = (aligned - aligned.mean(0)).reshape(len(aligned), -1)
    total = float(np.vecdot(rows, rows).sum())
    design = design - design.mean(0)
    values, axes = principal_axes(design, 1e-10 * float((design**2).sum()))
    basis = design @ axes.T / np.sqrt(values[: len(axes)])
    shuffles = _SHUFFLES if len(rows) <= _MANY_CURVES else _SHUFFLES_OF_MANY
    if total <= 1e-20 * float((aligned**2).sum()):
        return Association(0.0, 1.0, shuffles)
    leading = rows @ principal_axes(rows, 1e-14 * total, _DIRECTIONS)[1].T
    seen = ((basis.T @ leading) ** 2).sum()
    random, as_large = np.random.default_rng(0), 0
    size = max(1, _NUMBERS_AT_ONCE // basis.size)
    for first in range(0, shuffles, size):
        orders = np.tile(np.arange(len(rows)), (min(size, shuffles - first), 1))
        shuffled = basis.T[:, random.permuted(orders, axis=1)]
        as_large += (((shuffled @ leading) ** 2).sum((0, 2)) >= seen * (1 - 1e-9)).sum()
    explained = float(((basis.T @ rows) ** 2).sum()) / total
    return Association(explained, (int(as_large) + 1) / (shuffles + 1), shuffles)


def holm(ps: Array) -> Array:
    """The p-values corrected for how many they are."""
    order, corrected = np.argsort(ps), np.empty(len(ps))
    corrected[order] = np.maximum.accumulate(ps[order] * np.arange(len(ps), 0, -1))
    return np.minimum(corrected, 1)


def shapes_along(aligned: Array, values: Array, at: Array) -> Array:
    """The (k, n, 2) shapes that a straight-line fit on (m,) values expects at k of them."""
    centred = values - values.mean()
    slope = np.tensordot(centred, aligned, 1) / (centred @ centred)
    return aligned.mean(0) + (at - values.mean())[:, None, None] * slope


def parabola(x: Array, y: Array) -> tuple[Array, float]:
    """The coefficients of y as a parabola in x, and the share of y's variance that it predicts.

    The share is of points left out of the fit, so that one far point makes no relation.
    """
    powers = np.vander(x, 3)
    inverse = np.linalg.pinv(powers)
    coefficients, leverage = inverse @ y, np.vecdot(powers, inverse.T)
    misses = (y - powers @ coefficients) / np.maximum(1 - leverage, 1e-9)
    return coefficients, max(0.0, float(1 - misses @ misses / (len(y) * y.var() or np.inf)))
