"""What the optimising methods share: features of the marks, and how a set spreads over them."""

from abc import ABC, abstractmethod
from collections.abc import Callable
from dataclasses import dataclass

import numpy as np

from aias_app.correspondence.tracks import ALL, Rows, Tracks
from aias_app.curves.curve import Array

Pullback = Callable[[Array], Array]


@dataclass(frozen=True, eq=False)
class Spread:
    """A quadratic cost: the squared distance from `mean`, less the `excused` directions.

    At the features that it was fitted to, its gradient is that of the set's true cost.
    """

    mean: Array  # (d,), or (f, 1, d)
    excused: Array  # (k, d) orthogonal rows; one of unit length is excused in full
    weights: Array | float = 1.0  # (f, 1, d), where nothing is excused

    def weigh(self, features: Array) -> Array:
        """Half the cost's gradient at (..., d) features."""
        if not len(self.excused):
            return (features - self.mean) * self.weights
        offsets = (features - self.mean).reshape(-1, features.shape[-1])
        offsets -= offsets @ self.excused.T @ self.excused
        return offsets.reshape(features.shape)


class Objective(ABC):
    """A cost of where the marks lie, summed over the curves.

    `level` sets how strict it is, and `start` holds the (m, n) positions at the outset.
    """

    def __init__(self, tracks: Tracks, level: float, start: Array) -> None:
        self._tracks, self._level, self._start = tracks, level, start

    @abstractmethod
    def features(self, positions: Array, rows: Rows = ALL) -> tuple[Array, Pullback]:
        """The (f, m, d) features at (m, n) positions, with the chain rule back to those."""

    @abstractmethod
    def fit(self, features: Array) -> tuple[float, Spread]:
        """The set's cost, and its spread."""

    @abstractmethod
    def normal_matrix(self, positions: Array, basis: Array, spread: Spread) -> Array:
        """Half the Gauss-Newton matrix of a typical curve, for moves along a (k, n) basis."""

    def spread(self, positions: Array) -> Spread:
        return self.fit(self.features(positions)[0])[1]

    def evaluate(
        self, positions: Array, frozen: Spread | None = None, rows: Rows = ALL
    ) -> tuple[Array, Array]:
        """The set's (1,) cost, or each curve's under a frozen spread, and the (m, n) gradient."""
        features, pull_back = self.features(positions, rows)
        if frozen is None:
            total, spread = self.fit(features)
            return np.array([total]), 2 * pull_back(spread.weigh(features))
        weighed = frozen.weigh(features)
        return np.vecdot(weighed, features - frozen.mean).sum(0), 2 * pull_back(weighed)
