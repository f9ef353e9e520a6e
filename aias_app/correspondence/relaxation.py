"""Moving warps downhill on an objective: all together, or each alone towards a frozen set.

Curves of one kind have much the same Gauss-Newton matrix, so one matrix serves them all as the
preconditioner of a quasi-Newton search. A round then costs one gradient, with no solve.
"""

from collections.abc import Callable, Iterator
from dataclasses import dataclass, replace
from functools import cached_property

import numpy as np

from aias_app.correspondence import warps as warping
from aias_app.correspondence.aias import Proximity
from aias_app.correspondence.anatomical import Likeness
from aias_app.correspondence.descent import Evaluate, descend
from aias_app.correspondence.mdl import DescriptionLength
from aias_app.correspondence.objective import Objective, Spread
from aias_app.correspondence.tracks import ALL, Rows, Tracks
from aias_app.curves.curve import Array, Mask

OBJECTIVES: dict[str, type[Objective]] = {
    "proximity": Proximity,
    "description length": DescriptionLength,
    "likeness": Likeness,
}


@dataclass(frozen=True)
class Stage:
    objective: str
    level: float  # n for proximity, the cut-off for description length
    spans: int  # of the splines that move the warps
    stiffness: float
    rounds: int
    stride: int = 1  # the objective sees every so many of 128 marks
    tolerance: float = 5e-5
    moves_ends: bool = True  # where they are free


@dataclass(frozen=True, eq=False)
class Constraints:
    """How a set's warps may move."""

    tracks: Tracks
    pinned: Mask  # (m, count)
    free_ends: bool = False
    inside: bool = True  # free ends stay on their curves
    guard: bool = True

    @property
    def slopes(self) -> tuple[float, float]:
        """Those that a search keeps within."""
        return self.tracks.tuning.easy_slopes if self.guard else warping.UNGUARDED_SLOPES

    @cached_property
    def freedom(self) -> Array | None:
        closed, reach = self.tracks.closed, self.tracks.tuning.pin_reach
        return warping.freedom(self.pinned, closed, reach) if self.pinned.any() else None


@dataclass(frozen=True, eq=False)
class FrozenStage:
    """What a set of curves says about one stage, near its present warps."""

    stage: Stage
    spread: Spread
    moves: Array  # (k, count) changes of a warp, each of unit cost curvature
    wall: float
    pulls: Array  # (m, k) the gradient left on each curve, which the guard or a stop held back

    def pooled(self, means: Array) -> "FrozenStage":
        """With the pulls of p prototypes, which are (p, m) means of the curves."""
        return replace(self, pulls=means @ self.pulls)


class Relaxation:
    """One stage's cost, as a function of moves away from the given warps."""

    def __init__(self, constraints: Constraints, stage: Stage, start: Array) -> None:
        self._constraints, self._stage, self._start = constraints, stage, start
        self._tuning = constraints.tracks.tuning
        marks = start.shape[1] - constraints.tracks.closed
        self._seen = slice(0, marks, max(1, stage.stride * marks // 128) if stage.stride > 1 else 1)
        objective = OBJECTIVES[stage.objective]
        self._objective = objective(constraints.tracks, stage.level, start[:, self._seen])
        self._stiffness = stage.stiffness * (1 if constraints.guard else 1e-3)

    def together(self) -> Iterator[tuple[Array, bool]]:
        """Yield the warps after each round, and whether they have settled."""
        _, moves, wall = self._linearise()
        curves = len(self._start)

        def evaluate(point: Array, _: Rows) -> tuple[Array, Array]:
            cost, penalty, gradient = self._evaluate(point.reshape(curves, -1), moves, wall)
            if self._constraints.guard:
                gradient -= gradient.mean(0)  # holds the mean warp where it is
            return cost + penalty.sum(), gradient.reshape(1, -1)

        def reach(step: Array) -> Array:
            return self._reach(step.reshape(curves, -1), moves).min(keepdims=True)

        origin = np.zeros((1, curves * len(moves)))
        for point, settled in self._descend(evaluate, origin, reach):
            yield self._warps(point.reshape(curves, -1), moves), settled

    def freeze(self) -> FrozenStage:
        spread, moves, wall = self._linearise()
        gradient = self._evaluate(np.zeros((len(self._start), len(moves))), moves, wall)[2]
        return FrozenStage(self._stage, spread, moves, wall, gradient)

    def alone(self, frozen: FrozenStage, pulls: Array) -> Array:
        """The warps at which each curve, by itself, feels only its given pull from the set."""

        def evaluate(point: Array, rows: Rows) -> tuple[Array, Array]:
            cost, penalty, gradient = self._evaluate(
                point, frozen.moves, frozen.wall, frozen.spread, rows
            )
            return cost + penalty - np.vecdot(point, pulls[rows]), gradient - pulls[rows]

        origin = np.zeros((len(self._start), len(frozen.moves)))
        *_, (point, _) = self._descend(
            evaluate, origin, lambda step: self._reach(step, frozen.moves)
        )
        return self._warps(point, frozen.moves)

    def costs(self, frozen: FrozenStage) -> Array:
        """Each curve's, where it is."""
        origin = np.zeros((len(self._start), len(frozen.moves)))
        cost, penalty, _ = self._evaluate(origin, frozen.moves, frozen.wall, frozen.spread)
        return cost + penalty

    def _descend(
        self, evaluate: Evaluate, origin: Array, reach: Callable[[Array], Array]
    ) -> Iterator[tuple[Array, bool]]:
        stage = self._stage
        return descend(evaluate, origin, stage.rounds, stage.tolerance, reach, self._tuning.memory)

    def _reach(self, steps: Array, moves: Array) -> Array:
        longest = self._tuning.longest_move
        return longest / np.maximum(np.abs(steps @ moves[:, ::4]).max(1), longest)

    def _linearise(self) -> tuple[Spread, Array, float]:
        count, seen = self._start.shape[1], self._start[:, self._seen]
        constraints = self._constraints
        free_ends = constraints.free_ends and self._stage.moves_ends
        basis = warping.spline_basis(self._stage.spans, count, constraints.tracks.closed, free_ends)
        spread = self._objective.spread(seen)
        matrix = self._objective.normal_matrix(seen, basis[:, self._seen], spread)
        slopes = np.diff(basis)
        bending = slopes @ slopes.T * (count - 1)
        wall = self._tuning.slope_wall * np.trace(matrix) / np.trace(bending)
        matrix += self._stiffness * bending
        matrix += self._tuning.damping * np.trace(matrix) / len(matrix) * np.eye(len(matrix))
        return spread, np.linalg.solve(np.linalg.cholesky(2 * matrix), basis), wall

    def _warps(self, point: Array, moves: Array, rows: Rows = ALL) -> Array:
        freedom, change = self._constraints.freedom, point @ moves
        return self._start[rows] + (change if freedom is None else change * freedom[rows])

    def _evaluate(
        self,
        point: Array,
        moves: Array,
        wall: float,
        frozen: Spread | None = None,
        rows: Rows = ALL,
    ) -> tuple[Array, Array, Array]:
        constraints, warps = self._constraints, self._warps(point, moves, rows)
        end_wall = wall * self._tuning.end_wall * (constraints.free_ends and constraints.inside)
        penalty, gradient = warping.penalty(
            warps, self._stiffness, wall, constraints.slopes, end_wall
        )
        cost, pull = self._objective.evaluate(warps[:, self._seen], frozen, rows)
        gradient[:, self._seen] += pull
        if constraints.freedom is not None:
            gradient *= constraints.freedom[rows]
        return cost, penalty, gradient @ moves.T
