"""A mean shape and its modes of variation."""

from dataclasses import dataclass
from functools import cached_property

import numpy as np
from numpy.typing import ArrayLike

from aias_app.curves.alignment import Complex, as_complex, as_points, as_vectors, radius
from aias_app.curves.curve import Array, Mask
from aias_app.curves.pca import principal_axes
from aias_app.curves.topology import Topology
from aias_app.model.completion import complete
from aias_app.model.superimposition import aligned_to, pose_groups, target_of

LIMIT = 3.0  # standard deviations
SQUARED = "(% of size)²"
_FEWEST_MODES, _EXPLAINED = 10, 0.99
_ROUNDING = 5e-5  # a deviation, relative to the size, that comes of a curve's points alone


@dataclass(frozen=True, eq=False)
class ShapeModel:
    """Shapes come in as (m, n) complex marks in any pose. Scores are in standard deviations.

    Except in `fit`, the marks of a part that a specimen lacks may be NaN.
    """

    topology: Topology
    alignment: str
    target: Complex  # (n,) what shapes are aligned to
    mean: Array  # (n, 2)
    modes: Array  # (k, n, 2), each of unit norm
    deviations: Array  # (k,)
    total_variance: float
    each_alone: bool = False

    @classmethod
    def fit(
        cls,
        shapes: Complex,
        topology: Topology,
        alignment: str = "similarity",
        each_alone: bool = False,
    ) -> "ShapeModel":
        """Keep the modes that hold 99% of the variance, and at least ten if there are so many."""
        masks = pose_groups(topology, each_alone)
        target = target_of(shapes, masks, alignment)
        rows = as_vectors(aligned_to(shapes, target, masks, alignment))
        mean = rows.mean(0)
        rows -= mean
        values, axes = principal_axes(rows, len(rows) * _ROUNDING**2 * (mean @ mean))
        variances = values[: len(axes)] / (len(rows) - 1)
        enough = np.searchsorted(variances.cumsum(), _EXPLAINED * variances.sum()) + 1
        axes = axes[: max(enough, _FEWEST_MODES)]
        signs = np.sign(axes[np.arange(len(axes)), np.abs(axes).argmax(1)])
        modes = (axes * signs[:, None]).reshape(len(axes), len(target), 2)
        deviations, total = np.sqrt(variances[: len(axes)]), float(variances.sum())
        mean = mean.reshape(-1, 2)
        return cls(topology, alignment, target, mean, modes, deviations, total, each_alone)

    @property
    def explained(self) -> Array:
        """Each mode's share of the total variance."""
        return self.deviations**2 / (self.total_variance or 1)

    @property
    def radius(self) -> float:
        """The mean's RMS radius: the size that percentages are of."""
        return float(np.sqrt((self.mean**2).sum(1).mean()))

    def align(self, shapes: Complex) -> Array:
        """The (m, n, 2) shapes in the model's own pose, with the likeliest marks for any NaN."""
        if lacking := _alike(np.isnan(shapes)):
            shapes, mean = shapes.copy(), as_complex(self.mean)
            modes = as_complex(self.modes) * self.deviations[:, None]
            for rows in lacking:
                shapes[rows] = complete(shapes[rows], mean, modes, self._masks, self.alignment)
        return as_points(aligned_to(shapes, self.target, self._masks, self.alignment))

    def sizes(self, shapes: Complex) -> Array:
        """Each shape's RMS radius in its own unit; if it lacks a part, the likeliest."""
        sizes = radius(shapes)
        for rows in _alike(np.isnan(shapes)):
            seen, whole = ~np.isnan(shapes[rows[0]]), as_complex(self.align(shapes[rows]))
            sizes[rows] = radius(shapes[rows][:, seen]) * radius(whole) / radius(whole[:, seen])
        return sizes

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

    def explain(self, aligned: Array, seen: Array | float = 1.0) -> tuple[Array, Array]:
        """The scores of aligned shapes, and their residuals: RMS, in % of the mean's RMS radius.

        `seen` is the share of each shape's marks that were not filled in.
        """
        scores = self._scores(aligned)
        misses = self.shape(scores)
        misses -= aligned
        flat = misses.reshape(len(aligned), -1)
        return scores, self.percent(np.vecdot(flat, flat) / seen)

    def percent(self, squared: Array) -> Array:
        """Squared distances between aligned shapes, in the measure of residuals."""
        return np.sqrt(self.squared_percent(squared))

    def squared_percent(self, squared: Array) -> Array:
        """The same in the unit `SQUARED`."""
        return 1e4 * squared / (self.mean**2).sum()

    @cached_property
    def _masks(self) -> list[Mask]:
        return pose_groups(self.topology, self.each_alone)


def _alike(absent: Mask) -> list[np.ndarray]:
    """The rows that lack marks, gathered by which."""
    found: dict[bytes, list[int]] = {}
    for row in np.flatnonzero(absent.any(1)).tolist():
        found.setdefault(absent[row].tobytes(), []).append(row)
    return [np.array(rows) for rows in found.values()]
