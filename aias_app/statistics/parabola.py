"""Whether one figure follows a curve in another."""

import numpy as np

from aias_app.curves.curve import Array


def parabola(x: Array, y: Array) -> tuple[Array, float]:
    """The coefficients of y as a parabola in x, and the share of y's variance that it predicts.

    The share is of points left out of the fit, so that one far point makes no relation.
    """
    powers = np.vander(x, 3)
    inverse = np.linalg.pinv(powers)
    coefficients, leverage = inverse @ y, np.vecdot(powers, inverse.T)
    misses = (y - powers @ coefficients) / np.maximum(1 - leverage, 1e-9)
    return coefficients, max(0.0, float(1 - misses @ misses / (len(y) * y.var() or np.inf)))
