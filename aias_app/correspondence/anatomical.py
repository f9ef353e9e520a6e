"""The default method's objective: marks should fall where the outlines bend alike."""

from functools import cached_property

import numpy as np

from aias_app.correspondence.objective import Objective, Pullback, Spread
from aias_app.correspondence.tracks import Table
from aias_app.curves.alignment import size, turn_to
from aias_app.curves.curve import Array


class Likeness(Objective):
    """The variance of each feature at each mark, on a log scale from a deviation of `level` up.

    So a feature counts most where the curves agree on it: a finger's tip is found by its bend,
    however the finger is held.
    """

    @cached_property
    def _table(self) -> Table:
        """Two curvatures, and the x and y of the position and of the heading.

        Each curve is posed by its marks at the start, which the stage before has improved.
        """
        marks, tuning = self._tracks.table.at(self._start)[0], self._tracks.tuning
        middle, count = marks.mean(1, keepdims=True), marks.shape[1]
        turn = turn_to(marks - middle, self._tracks.reference(count))
        scale = tuning.position_weight * count**0.5 / size(marks - middle)
        curvatures, headings = self._tracks.bends
        place = (self._tracks.points[:, ::2] - middle) * (turn * scale)
        heading = headings * (turn * tuning.heading_weight)
        fine, broad = tuning.fine_weight * curvatures[0], curvatures[1]
        return Table(np.stack([fine, broad, place.real, place.imag, heading.real, heading.imag]))

    def features(self, positions: Array) -> tuple[Array, Pullback]:
        values, slopes = self._table.at(positions)
        weight = positions.shape[1] ** -0.5
        return values * weight, lambda gradient: (gradient * slopes).sum(0) * weight

    def fit(self, features: Array) -> tuple[float, Spread]:
        _, curves, marks = features.shape
        mean, floor = features.mean(1, keepdims=True), curves / marks * self._level**2
        offsets = features - mean
        ratios = np.einsum("fmn,fmn->fn", offsets, offsets) / floor
        # An x shares its variance with its y, so that turning all the curves changes nothing.
        ratios[2::2] = ratios[3::2] = (ratios[2::2] + ratios[3::2]) / 2
        spread = Spread(mean, np.empty((0, marks)), 1 / (1 + ratios[:, None]))
        return floor * float(np.log1p(ratios).sum()), spread

    def normal_matrix(self, positions: Array, basis: Array, spread: Spread) -> Array:
        slopes = self._table.at(positions)[1]
        return (basis * (spread.weights * slopes**2).sum(0).mean(0)) @ basis.T / positions.shape[1]
