"""Thodberg's search for a short description length, which needs no derivatives.

Nodes form a binary hierarchy, each a fraction of the way between its two parents. One node of
one curve is tried up and down; a gain is kept, and otherwise that node's step is halved.
"""

from collections.abc import Iterator
from functools import cache
from itertools import pairwise

import numpy as np

from aias_app.correspondence import warps as warping
from aias_app.correspondence.mdl import CUT_OFF, code_length
from aias_app.correspondence.problem import Problem, Step
from aias_app.correspondence.tracks import MARGIN, STEPS
from aias_app.curves.alignment import Complex, as_vectors, centre, mean_shape, normalise
from aias_app.curves.curve import Array
from aias_app.curves.pca import eigenvalues, principal_axes

MOST_PASSES = 200
_SETTLED = 1e-4  # the share of the cost that a pass must gain
_FIRST_STEP, _LEAST_STEP = 0.01, 1e-5
_WIDEST_MEAN_GAP = 1.4  # in even spacings, which is short of a collapse
# Each node with its parents. Node 0 has none: it turns a closed curve's whole warp.
_HIERARCHY = ((4, 0, 8), (2, 0, 4), (6, 4, 8), (1, 0, 2), (3, 2, 4), (5, 4, 6), (7, 6, 8))
_UP_AND_DOWN, _PEAK = np.array([[1.0], [-1.0]]), np.array([0.0, 1.0, 0.0])
_SHIFTS = -1 + 1j * np.geomspace(0.02, 12, 16)  # crowding towards the cut-off, where the cost bends
_NEGLIGIBLE = 1e-8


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


@cache
def _weights() -> Array:
    """With which the logarithms of λ/λc + `_SHIFTS` add up to a mode's cost, within 0.0001."""
    ratios = np.r_[np.linspace(0, 2, 400), np.geomspace(2, 1e6, 400)][:, None]
    logarithms = as_vectors(np.log1p(ratios / _SHIFTS))
    return np.linalg.lstsq(logarithms, code_length(ratios, 1))[0].astype(float)


class _Others:
    """How much one more shape adds to the description length of some others.

    A mode's cost is a weighted sum of logarithms. Over all modes each is a log-determinant, to
    which the further shape adds one term, so a trial takes no eigenproblem.
    """

    def __init__(self, shapes: Array) -> None:
        count = len(shapes) + 1
        self._mean = shapes.mean(0)
        rows = (shapes - self._mean) / (count**0.5 * CUT_OFF)
        ratios, self._axes = principal_axes(rows, _NEGLIGIBLE)
        share = (count - 1) / (count * CUT_OFF) ** 2
        self._outside = share / _SHIFTS
        self._along = share / (ratios[: len(self._axes), None] + _SHIFTS) - self._outside

    def costs(self, shapes: Array) -> Array:
        """Of each of (k, 2n) shapes."""
        offsets = shapes - self._mean
        terms = (offsets @ self._axes.T) ** 2 @ self._along
        terms += np.vecdot(offsets, offsets)[:, None] * self._outside
        return np.log1p(terms).view(float) @ _weights()


class _Search:
    def __init__(self, problem: Problem) -> None:
        self._problem, self._closed = problem, problem.tracks.closed
        self.warps = problem.start.copy()
        curves, count = self.warps.shape
        self._nodes = np.tile(warping.even(9), (curves, 1))
        self._hats = np.array(
            [np.interp(warping.even(count), warping.even(9), row) for row in np.eye(9)]
        )
        self._steps = np.full((curves, 8), _FIRST_STEP)
        self._steps[:, 0] *= self._closed
        self._grid = np.arange(-MARGIN, STEPS + MARGIN + 1) / STEPS

    def align(self) -> None:
        marks = np.array([self._marks(*each) for each in enumerate(self.warps)])
        self._mean = mean_shape(normalise(marks))
        self._shapes = self._aligned(marks)

    @property
    def cost(self) -> float:
        rows = self._shapes - self._shapes.mean(0)
        return float(code_length(eigenvalues(rows) / len(rows)))

    def improve(self, curve: int) -> None:
        steps, nodes = self._steps[curve], self._nodes[curve]
        if steps.max() < _LEAST_STEP:
            return
        others = _Others(np.delete(self._shapes, curve, axis=0))
        (cost,) = others.costs(self._shapes[curve, None])
        for node, left, right in ((0, 0, 8), *_HIERARCHY):
            if steps[node] < _LEAST_STEP:
                continue
            # Moving a node carries its descendants along, each keeping its fraction.
            carried = np.interp(nodes, nodes[[left, node, right]], _PEAK) if node else np.ones(9)
            moves = _UP_AND_DOWN * (steps[node] * (nodes[right] - nodes[left]) * carried)
            warps = self._moved(curve, moves)
            shapes = self._aligned(self._marks(curve, warps))
            costs = others.costs(shapes)
            best = costs.argmin()
            if (
                costs[best] < cost
                and self._allowed(nodes + moves[best])
                and self._covers(curve, warps[best])
            ):
                nodes += moves[best]
                self.warps[curve], self._shapes[curve] = warps[best], shapes[best]
                cost = costs[best]
            else:
                steps[node] /= 2

    def _moved(self, curve: int, moves: Array) -> Array:
        freedom, change = self._problem.constraints.freedom, moves @ self._hats
        return self.warps[curve] + (change if freedom is None else change * freedom[curve])

    def _marks(self, curve: int, warps: Array) -> np.ndarray:
        positions = warps[..., : warps.shape[-1] - self._closed]
        return np.interp(positions, self._grid, self._problem.tracks.points[curve])

    def _aligned(self, marks: Complex) -> Array:
        """As `align` does, in half the calls."""
        centred = centre(marks)
        overlaps = np.vecdot(centred, self._mean)
        poses = overlaps / np.abs(overlaps * np.vecdot(centred, centred) ** 0.5)
        return as_vectors(centred * poses[:, None])

    def _allowed(self, nodes: Array) -> bool:
        low, high = self._problem.constraints.slopes
        return all(
            low <= 8 * (after - before) <= high for before, after in pairwise(nodes.tolist())
        )

    def _covers(self, curve: int, warp: Array) -> bool:
        """The fixed curve alone does not keep the others from all leaving one stretch bare."""
        if not self._problem.constraints.guard:
            return True
        total = self.warps.sum(0)
        moved = total + warp - self.warps[curve]
        widest = (moved[1:] - moved[:-1]).max()
        limit = _WIDEST_MEAN_GAP * (total[-1] - total[0]) / (len(warp) - 1)
        return bool(widest <= limit or widest <= np.diff(total).max())
