"""What a method is given, and what it reports."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass, replace

import numpy as np

from aias_app.correspondence.relaxation import Constraints, Relaxation, Stage
from aias_app.correspondence.settings import Settings
from aias_app.correspondence.tracks import Tracks
from aias_app.curves.curve import Array


@dataclass(frozen=True, eq=False)
class Step:
    """Where a method has got to."""

    warps: Array
    title: str
    progress: float
    settled: bool = False
    proximity: tuple[int, float] | None = None  # n and μ, from a method that minimises μ


@dataclass(frozen=True, eq=False)
class Problem:
    """What a method is given."""

    settings: Settings
    constraints: Constraints
    start: Array  # (m, count) warps: even, or even between landmarks

    @property
    def tracks(self) -> Tracks:
        return self.constraints.tracks

    def marks(self, warps: Array) -> np.ndarray:
        return self.tracks.table.at(warps[:, : warps.shape[1] - self.tracks.closed])[0]

    def relax(self, stages: Sequence[Stage]) -> Iterator[Step]:
        """Go through the stages, reporting often at first, when most happens."""
        if not self.constraints.guard:
            # A collapse is slow, and whoever lifts the guard wants to see it.
            stages = [replace(s, rounds=4 * s.rounds, tolerance=s.tolerance / 100) for s in stages]
        warps, done, total = self.start, 0, sum(stage.rounds for stage in stages)
        for stage in stages:
            rounds = Relaxation(self.constraints, stage, warps).together()
            for index, (warps, settled) in enumerate(rounds, 1):
                due = index <= 6 or index % (4 if index < 48 else 16) == 0
                if due or settled or index == stage.rounds:
                    progress = (done + (stage.rounds if settled else index)) / total
                    yield Step(warps, stage.objective, progress, settled)
            done += stage.rounds
