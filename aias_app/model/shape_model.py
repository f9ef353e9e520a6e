"""A mean shape and its modes of variation."""

from dataclasses import dataclass

import numpy as np
from numpy.typing import ArrayLike

from aias_app.curves.alignment import (
    Complex,
    align,
    as_points,
    as_vectors,
    mean_shape,
    normalise,
    turn_to,
)
from aias_app.curves.curve import Array
from aias_app.curves.pca import principal_axes

LIMIT = 3.0  # standard deviations
SQUARED = "(% of size)²"
_FEWEST_MODES, _EXPLAINED = 10, 0.99
_ROUNDING = 5e-5  # a deviation, relative to the size, that comes of a curve's points alone


@dataclass(frozen=True, eq=False)
class ShapeModel:
    """Shapes come in as (m, n) complex marks in any pose. Scores are in standard deviations."""

    closed: bool
    alignment: str
    target: Complex  # (n,) what shapes are aligned to
    mean: Array  # (n, 2)
    modes: Array  # (k, n, 2), each of unit norm
    deviations: Array  # (k,)
    total_variance: float

    @classmethod
    def fit(cls, shapes: Complex, closed: bool, alignment: str = "similarity") -> "ShapeModel":
        """Keep the modes that hold 99% of the variance, and at least ten if there are so many."""
        target = _target(shapes, alignment)
        rows = as_vectors(align(shapes, target, alignment))
        mean = rows.mean(0)
        rows -= mean
        values, axes = principal_axes(rows, len(rows) * _ROUNDING**2 * (mean @ mean))
        variances = values[: len(axes)] / (len(rows) - 1)
        enough = np.searchsorted(variances.cumsum(), _EXPLAINED * variances.sum()) + 1
        axes = axes[: max(enough, _FEWEST_MODES)]
        signs = np.sign(axes[np.arange(len(axes)), np.abs(axes).argmax(1)])
        modes = (axes * signs[:, None]).reshape(len(axes), len(target), 2)
        deviations, total = np.sqrt(variances[: len(axes)]), float(variances.sum())
        return cls(closed, alignment, target, mean.reshape(-1, 2), modes, deviations, total)

    @property
    def explained(self) -> Array:
        """Each mode's share of the total variance."""
        return self.deviations**2 / (self.total_variance or 1)

    @property
    def radius(self) -> float:
        """The mean's RMS radius: the size that percentages are of."""
        return float(np.sqrt((self.mean**2).sum(1).mean()))

    def align(self, shapes: Complex) -> Array:
        """The (m, n, 2) shapes in the model's own pose."""
        return as_points(align(shapes, self.target, self.alignment))

    def carry(self, shapes: Complex, points: Complex) -> Array:
        """(m, p) other points of the same curves, moved along with their marks by `align`."""
        centres = shapes.mean(1, keepdims=True)
        poses = np.linalg.pinv(as_points(shapes - centres)) @ self.align(shapes)
        return as_points(points - centres) @ poses

    def scores(self, shapes: Complex) -> Array:
        """(m, k)"""
        return self._scores(self.align(shapes))

    def _scores(self, aligned: Array) -> Array:
        offsets = (aligned - self.mean).reshape(len(aligned), -1)
        return offsets @ self.modes.reshape(-1, self.mean.size).T / self.deviations

    def shape(self, scores: ArrayLike = (), limit: float = np.inf) -> Array:
        """The (..., n, 2) shapes with (..., j) scores on the first j modes, held to ±`limit`."""
        held = np.clip(scores, -limit, limit)
        count = held.shape[-1]
        return self.mean + np.tensordot(held * self.deviations[:count], self.modes[:count], 1)

    def explain(self, aligned: Array) -> tuple[Array, Array]:
        """The scores of aligned shapes, and their residuals: RMS, in % of the mean's RMS radius."""
        scores = self._scores(aligned)
        return scores, self.percent(((aligned - self.shape(scores)) ** 2).sum((1, 2)))

    def percent(self, squared: Array) -> Array:
        """Squared distances between aligned shapes, in the measure of residuals."""
        return np.sqrt(self.squared_percent(squared))

    def squared_percent(self, squared: Array) -> Array:
        """The same in the unit `SQUARED`."""
        return 1e4 * squared / (self.mean**2).sum()


def _target(shapes: Complex, alignment: str) -> Complex:
    """The mean of the aligned shapes, standing the way that they stood on average."""
    normalised = normalise(shapes)
    target = mean_shape(normalised, rounds=5)
    for _ in range(3 if alignment == "affine" else 0):
        target = normalise(align(normalised, target, alignment).mean(0))
    return target * np.exp(-1j * np.angle(turn_to(normalised, target).sum()))
