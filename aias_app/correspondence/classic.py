"""Thodberg's search for a short description length, which needs no derivatives.

Nodes form a binary hierarchy, each a fraction of the way between its two parents. One node of
one curve is tried up and down; a gain is kept, and otherwise that node's step is halved.
"""

from collections.abc import Iterator

import numpy as np

from aias_app.correspondence import warps as warping
from aias_app.correspondence.mdl import CUT_OFF, code_length
from aias_app.correspondence.problem import Problem, Step
from aias_app.correspondence.tracks import MARGIN, STEPS
from aias_app.curves.alignment import Complex, as_vectors, mean_shape, normalise, turn_to
from aias_app.curves.curve import Array

MOST_PASSES = 200
_SETTLED = 1e-4  # the share of the cost that a pass must gain
_FIRST_STEP, _LEAST_STEP = 0.01, 1e-5
# Each node with its parents. Node 0 has none: it turns a closed curve's whole warp.
_HIERARCHY = ((4, 0, 8), (2, 0, 4), (6, 4, 8), (1, 0, 2), (3, 2, 4), (5, 4, 6), (7, 6, 8))
_UP_AND_DOWN = np.array([[1.0], [-1.0]])


def classic_search(problem: Problem) -> Iterator[Step]:
    search = _Search(problem)
    for done in range(MOST_PASSES):
        search.align()
        before = search.cost
        for curve in range(1, len(problem.start)):  # the first curve stays fixed
            search.improve(curve)
            if curve % 16 == 0 and done < 3:  # when most happens
                progress = (done + curve / len(problem.start)) / MOST_PASSES
                yield Step(search.warps.copy(), "description length", progress)
        # A pass that gains nothing may only have had too long a step.
        settled = done >= 10 and bool(before - search.cost <= _SETTLED * before)
        progress = 1.0 if settled else (done + 1) / MOST_PASSES
        yield Step(search.warps.copy(), "description length", progress, settled)
        if settled:
            return


class _Search:
    """Keeps the shapes' Gram matrix, so that a trial changes one row of it."""

    def __init__(self, problem: Problem) -> None:
        self._problem, self._closed = problem, problem.tracks.closed
        self.warps = problem.start.copy()
        curves, count = self.warps.shape
        self._nodes = np.tile(warping.even(9), (curves, 1))
        self._hats = np.array(
            [np.interp(warping.even(count), warping.even(9), row) for row in np.eye(9)]
        )
        self.steps = np.full((curves, 8), _FIRST_STEP)
        self.steps[:, 0] *= self._closed
        self._grid = np.arange(-MARGIN, STEPS + MARGIN + 1) / STEPS
        self._centring = np.eye(curves) - 1 / curves

    def align(self) -> None:
        shapes = normalise(np.array([self._marks(*each) for each in enumerate(self.warps)]))
        self._mean = mean_shape(shapes)
        self._shapes = self._offsets(shapes)
        self._gram = self._shapes @ self._shapes.T
        self.cost = self._costs(self._gram)

    def _marks(self, curve: int, warps: Array) -> np.ndarray:
        positions = warps[..., : warps.shape[-1] - self._closed]
        return np.interp(positions, self._grid, self._problem.tracks.points[curve])

    def _offsets(self, normalised: Complex) -> Array:
        return as_vectors(normalised * turn_to(normalised, self._mean) - self._mean)

    def _costs(self, grams: Array) -> Array:
        centred = self._centring @ grams @ self._centring
        return code_length(np.linalg.eigvalsh(centred), CUT_OFF * np.sqrt(len(self._centring)))

    def improve(self, curve: int) -> None:
        for node, left, right in ((0, 0, 8), *_HIERARCHY):
            step = self.steps[curve, node]
            if step < _LEAST_STEP:
                continue
            own = self._nodes[curve]
            # Moving a node carries its descendants along, each keeping its fraction.
            carried = np.interp(own, own[[left, node, right]], [0, 1, 0]) if node else np.ones(9)
            move = _UP_AND_DOWN * (step * (own[right] - own[left]) * carried)
            if not self._try(curve, move):
                self.steps[curve, node] /= 2

    def _try(self, curve: int, moves: Array) -> bool:
        constraints, change = self._problem.constraints, moves @ self._hats
        warps = self.warps[curve] + (
            change if constraints.freedom is None else change * constraints.freedom[curve]
        )
        shapes = self._offsets(normalise(self._marks(curve, warps)))
        products = shapes @ self._shapes.T
        products[:, curve] = np.vecdot(shapes, shapes)
        grams = np.stack([self._gram, self._gram])
        grams[:, curve] = grams[:, :, curve] = products
        costs = self._costs(grams)
        best = costs.argmin()
        if costs[best] >= self.cost or not self._allowed(self._nodes[curve] + moves[best]):
            return False
        self._nodes[curve] += moves[best]
        self.warps[curve], self._shapes[curve] = warps[best], shapes[best]
        self._gram, self.cost = grams[best], costs[best]
        return True

    def _allowed(self, nodes: Array) -> bool:
        low, high = self._problem.constraints.slopes
        slopes = np.diff(nodes) * 8
        return bool(low <= slopes.min() and slopes.max() <= high)
