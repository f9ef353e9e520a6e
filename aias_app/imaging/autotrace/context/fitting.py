"""Move a specimen's marks to where their templates match, keeping to a likely shape."""

from collections.abc import Mapping
from dataclasses import dataclass
from functools import cached_property

import numpy as np
from scipy.special import softmax

from aias_app.curves.alignment import Complex
from aias_app.curves.curve import Array
from aias_app.curves.topology import Topology
from aias_app.imaging.autotrace.context.locator import PER_CELL, best_poses
from aias_app.imaging.autotrace.context.model import Appearance
from aias_app.imaging.autotrace.context.templates import lattice
from aias_app.imaging.autotrace.context.views import View
from aias_app.imaging.autotrace.edges.path import crossings
from aias_app.imaging.autotrace.edges.strip import OFFSETS, REACH
from aias_app.imaging.autotrace.prior import Prior, Wish
from aias_app.imaging.autotrace.pyramid import Extent, Floats, reflect

_NEARBY = np.exp(np.linspace(-0.16, 0.16, 5) + 1j * np.linspace(-0.16, 0.16, 5)[:, None]).ravel()
_NARROWING = (2.5, 2.0, 1.4, 1.2, 1.2)  # cells within which a knot is expected, step by step
_MISLEADING = 0.02  # the chance that a profile misleads altogether
# The log odds that a score of 1 is worth.
_KNOT_SHARPNESS, _PROFILE_SHARPNESS, _SPOT_SHARPNESS = 12.0, 4.0, 18.0
_NEAR = 5.0  # steps of a profile within which the outline is expected
_SLACK = 0.7  # steps by which it strays from one profile to the next
_LEAST_ERROR = 1.2  # steps
_SPOT_REACH = 6  # steps
_SPOT_NEAR, _SPOT_ERROR = 0.7, 0.05  # cells within which a spot is expected, and its least error
# A spot's error over the width of its belief. Where an outline ends is more a matter of its shape.
_POINT_LOOSENESS, _END_LOOSENESS = 0.35, 1.5
_LEAST_SEEN = 0.4  # of the knots


@dataclass(frozen=True, eq=False)
class Fitter:
    """In one view of a specimen."""

    topology: Topology
    prior: Prior
    appearance: Appearance
    view: View
    extent: Extent

    def rough(self) -> Complex:
        """The marks, from the knots alone."""
        window, knots, prior = self.view.window, self.appearance.knots.marks, self.prior
        factors = _NEARBY * window.cell / self.appearance.window.cell
        _, factor, shift = next(best_poses(self._scores, self._grid, prior.mean[knots], factors))
        marks = factor * prior.mean + shift
        for near in _NARROWING:
            marks = prior.fit(marks, [self._knots_wish(marks, near)])
        return marks

    def resemblance(self, marks: Complex) -> float:
        """How well the knots match here: 1 in a training film, and about 0 by chance."""
        knots = self.appearance.knots
        axes, seen = np.full(len(knots.marks), self._cell(marks)), self._inside(marks[knots.marks])
        scores = knots.near(self.view, marks[knots.marks], axes, (0, 0))[:, 0, 0]
        return float(scores[seen].mean()) if seen.mean() >= _LEAST_SEEN else 0.0

    def step(self, marks: Complex, close_ups: Mapping[str, View] | None = None) -> Complex:
        """Take the likeliest shape, by the coarse profiles or, given `close_ups`, the fine ones."""
        wishes = [self._knots_wish(marks, _NARROWING[-1])]
        for name in self.appearance.profiles:
            rows, axes, odds = self.across(marks, name, close_ups)
            evidence = odds * np.exp(-0.5 * (OFFSETS / _NEAR) ** 2)
            closed = self.topology.only([name]).parts[0].closed
            moves, spread = crossings(evidence, _SLACK, closed)
            step = np.abs(axes)
            wishes.append((rows, axes / step, moves * step, step * (_LEAST_ERROR + spread)))
        if len(self.appearance.spots.marks):
            wishes.append(self._spots_wish(marks))
        return self.prior.fit(marks, wishes)

    def across(
        self, marks: Complex, name: str, close_ups: Mapping[str, View] | None
    ) -> tuple[np.ndarray, Complex, Array]:
        """A structure's profiles: their marks, a step along each, and the odds of each offset."""
        templates = self.appearance.profiles[name][close_ups is not None]
        view, rows = (close_ups or {}).get(name, self.view), templates.marks
        cell = abs(self._cell(marks) if view is self.view else view.window.cell)
        axes = cell * self.topology.normals(marks, 3)[rows]
        scores = templates.near(view, marks[rows], axes, (0, REACH), _PROFILE_SHARPNESS)[:, 0]
        axes *= templates.step
        odds = _MISLEADING + (1 - _MISLEADING) * len(OFFSETS) * softmax(scores, axis=1)
        inside = self._inside(marks[rows, None] + axes[:, None] * OFFSETS)
        return rows, axes, np.where(inside, odds, 1.0)

    def spot_spreads(self, marks: Complex) -> Array:
        """For each mark that is a spot, the cells by which it might be off."""
        spreads = np.zeros(len(marks))
        if len(self.appearance.spots.marks):
            which, _, moves, errors = self._spots_wish(marks)
            np.add.at(spreads, which, errors**2 + moves**2)
        return np.sqrt(spreads) / abs(self._cell(marks))

    def _spots_wish(self, marks: Complex) -> Wish:
        spots, cell = self.appearance.spots, self._cell(marks)
        axes, reach = np.full(len(spots.marks), cell), (_SPOT_REACH, _SPOT_REACH)
        scores = spots.near(self.view, marks[spots.marks], axes, reach, _SPOT_SHARPNESS)
        offsets = spots.step * lattice(*reach).ravel()
        belief = softmax(
            scores.reshape(len(axes), -1) - np.abs(offsets / _SPOT_NEAR) ** 2 / 2, axis=1
        )
        free = self.topology.mask(self.topology.points)[spots.marks]
        looseness = np.tile(np.where(free, _POINT_LOOSENESS, _END_LOOSENESS), 2)
        least = _SPOT_ERROR * abs(cell)
        return self._wish(marks, spots.marks, cell * offsets, belief, least, looseness)

    def _knots_wish(self, marks: Complex, near: float) -> Wish:
        knots, cell = self.appearance.knots.marks, abs(self.view.window.cell)
        # Only places within reach, of the grid that all knots share.
        places = self.view.window.cells(marks[knots]) * PER_CELL
        around = np.arange(-round(2.5 * near * PER_CELL), round(2.5 * near * PER_CELL) + 1)
        rows = places.imag.astype(int)[:, None, None] + around[:, None]
        columns = places.real.astype(int)[:, None, None] + around
        height, width = self._grid.shape
        on_grid = (
            np.arange(len(knots))[:, None, None],
            rows.clip(0, height - 1),
            columns.clip(0, width - 1),
        )
        offsets = (columns + 0.5 + 1j * (rows + 0.5) - places[:, None, None]) / PER_CELL
        chances = _KNOT_SHARPNESS * self._scores[on_grid] - 0.5 * np.abs(offsets / near) ** 2
        belief = softmax(chances.reshape(len(knots), -1), axis=1)
        offsets = self.view.window.cell * offsets.reshape(belief.shape)
        return self._wish(marks, knots, offsets, belief, 0.1 * cell, looseness=1.0)

    def _wish(
        self,
        marks: Complex,
        which: np.ndarray,
        offsets: Complex,
        belief: Array,
        least: float,
        looseness: float | Array,
    ) -> Wish:
        """To the mean of each mark's belief, along and across the axis on which that is widest."""
        moves = (belief * offsets).sum(1)
        apart = offsets - moves[:, None]
        total, skew = (belief * np.abs(apart) ** 2).sum(1), (belief * apart**2).sum(1)
        axis = np.exp(0.5j * np.angle(skew))
        spreads = np.sqrt(np.maximum(np.r_[total + abs(skew), total - abs(skew)] / 2, 0))
        errors = (
            looseness * (least + spreads) * np.tile(np.where(self._inside(marks[which]), 1, 20), 2)
        )
        directions = np.r_[axis, 1j * axis]
        return np.tile(which, 2), directions, (np.tile(moves, 2) / directions).real, errors

    def _cell(self, marks: Complex) -> complex:
        return self.prior.pose(marks)[0] * self.appearance.window.cell

    def _inside(self, points: Complex) -> np.ndarray:
        slack = 0.1 * abs(self.view.window.cell)
        return self.extent.margin(reflect(points, self.view.window.mirrored)) > -slack

    @cached_property
    def _grid(self) -> Complex:
        return self.view.window.grid(PER_CELL)

    @cached_property
    def _scores(self) -> Floats:
        return self.appearance.knots.everywhere(self.view.at(self._grid))
