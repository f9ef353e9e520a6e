"""The default method's objective: marks should fall where the outlines bend alike."""

import numpy as np

from aias_app.correspondence.objective import Objective, Pullback, Spread
from aias_app.curves.curve import Array


class Likeness(Objective):
    """The variance of the bend features at each mark, averaged over the marks."""

    def features(self, positions: Array) -> tuple[Array, Pullback]:
        values, slopes = self._tracks.bends.at(positions)
        weight = positions.shape[1] ** -0.5
        return values * weight, lambda gradient: (gradient * slopes).sum(0) * weight

    def fit(self, features: Array) -> tuple[float, Spread]:
        mean = features.mean(1, keepdims=True)
        offsets = (features - mean).ravel()
        return float(offsets @ offsets), Spread(mean, np.empty((0, features.shape[-1])))

    def normal_matrix(self, positions: Array, basis: Array, spread: Spread) -> Array:
        slopes = self._tracks.bends.at(positions)[1]
        return (basis * (slopes**2).sum(0).mean(0)) @ basis.T / positions.shape[1]
