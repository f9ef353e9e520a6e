"""The default method's objective: marks should fall where the outlines bend alike."""

from functools import cached_property

import numpy as np

from aias_app.correspondence.objective import Objective, Pullback, Spread
from aias_app.correspondence.tracks import ALL, Rows, Table
from aias_app.curves.alignment import size, turn_to
from aias_app.curves.curve import Array

_PLACE = slice(2, 4)  # among the features


class Likeness(Objective):
    """The variance of each feature at each mark, on a log scale from a deviation of `level` up.

    So a feature counts most where the curves agree on it: a finger's tip is found by its bend,
    however the finger is held. Of a mark's place, only what no smooth deformation explains counts.
    """

    @cached_property
    def _table(self) -> Table:
        """Two curvatures, and the x and y of the place and of the heading.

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

    def _unexplained(self, places: Array) -> Array:
        deformation = self._tracks.deformation(places.shape[-1])
        return deformation.residual(places) if deformation else places

    def features(self, positions: Array, rows: Rows = ALL) -> tuple[Array, Pullback]:
        values, slopes = self._table.at(positions, rows)
        values[_PLACE] = self._unexplained(values[_PLACE])
        weight = positions.shape[1] ** -0.5

        def pull_back(gradient: Array) -> Array:
            gradient[_PLACE] = self._unexplained(gradient[_PLACE])
            return np.einsum("fmn,fmn->mn", gradient, slopes) * weight

        values *= weight
        return values, pull_back

    def fit(self, features: Array) -> tuple[float, Spread]:
        _, curves, marks = features.shape
        fine, place, heading = self._tracks.tuning.levels
        levels = self._level * np.array([fine, 1, place, place, heading, heading])[:, None]
        mean, floors = features.mean(1, keepdims=True), curves / marks * levels**2
        offsets = features - mean
        ratios = np.einsum("fmn,fmn->fn", offsets, offsets) / floors
        # An x shares its variance with its y, so that turning all the curves changes nothing.
        ratios[2::2] = ratios[3::2] = (ratios[2::2] + ratios[3::2]) / 2
        spread = Spread(mean, np.empty((0, marks)), 1 / (1 + ratios[:, None]))
        return float((floors * np.log1p(ratios)).sum()), spread

    def normal_matrix(self, positions: Array, basis: Array, spread: Spread) -> Array:
        slopes, (curves, marks) = self._table.at(positions)[1], positions.shape
        weights = np.asarray(spread.weights)[:, 0]
        steepness = np.einsum("fmn,fmn->fn", slopes, slopes) / curves
        # Curves share most of their slopes. What they do not, no deformation explains.
        usual = slopes[_PLACE].mean(1)
        steepness[_PLACE] -= usual**2
        moved = self._unexplained(basis * usual[:, None])
        shared = ((moved * weights[_PLACE, None]) @ moved.swapaxes(1, 2)).sum(0)
        return ((basis * (weights * steepness).sum(0)) @ basis.T + shared) / marks
