"""A set of curves made ready for a search, and the way back from its warps to the curves."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass, replace

import numpy as np

from aias_app.correspondence import warps as warping
from aias_app.correspondence.frame import Frame
from aias_app.correspondence.orientation import Orientation, orient
from aias_app.correspondence.pins import START, landmark_positions
from aias_app.correspondence.relaxation import Constraints, Relaxation, Stage
from aias_app.correspondence.settings import Settings
from aias_app.correspondence.template import Template
from aias_app.correspondence.tracks import Tracks
from aias_app.correspondence.tuning import DEFAULT_TUNING, Tuning
from aias_app.curves.bundle import Bundle
from aias_app.curves.curve import Array, Curve, Mask


@dataclass(frozen=True, eq=False)
class Step:
    """Where a method has got to."""

    warps: Array
    title: str
    progress: float
    settled: bool = False
    proximity: tuple[int, float] | None = None  # n and μ, from a method that minimises μ


@dataclass(frozen=True, eq=False)
class Curves:
    """Curves with the measure of length that a method searches in."""

    items: Sequence[Curve]
    plain: Bundle
    measured: Bundle  # whitened for an affine invariant method, else `plain`
    tuning: Tuning

    @classmethod
    def of(cls, items: Sequence[Curve], affine: bool, tuning: Tuning = DEFAULT_TUNING) -> "Curves":
        plain = Bundle.of(items)
        return cls(items, plain, plain.whitened() if affine else plain, tuning)

    @property
    def affine(self) -> bool:
        return self.measured is not self.plain

    @property
    def chosen(self) -> Mask:
        """The curves whose start and direction a person chose."""
        return np.array([curve.keep_start for curve in self.items])

    def orient(self, template: Template | None = None) -> Orientation:
        return orient(self.measured, self.chosen, self.affine, template, self.tuning)

    def to_measured(self, positions: Array) -> Array:
        return self.plain.positions_on(self.measured, positions) if self.affine else positions

    def landmarks(self, names: Sequence[str], frame: Frame, as_traced: bool) -> Array:
        """(m, names) distances along the oriented curves, NaN where there is none."""
        positions = landmark_positions(self.items, names, self.tuning)
        if as_traced and START in names:
            positions[:, names.index(START)] = 0
        return frame.locate(self.to_measured(positions))

    def positions(
        self, frame: Frame, warps: Array, pinned: Mask, guard: bool, respace: bool = True
    ) -> Array:
        """Warps as positions on the curves as drawn, with their slopes within bounds.

        Marks that are even in an affine measure are spaced evenly again by one common warp.
        """
        if not self.plain.closed:
            warps = np.clip(warps, 0, 1)
        if self.affine:
            warps = np.maximum.accumulate(warps, axis=1)
            plain = self.measured.positions_on(self.plain, frame.place(warps))
            if respace and guard:
                grid = warping.evening(plain, warping.with_ends(pinned.max(0)))
                along = warping.compose(warps, grid)
                plain = self.measured.positions_on(self.plain, frame.place(along))
            frame = replace(frame, origins=plain[:, 0])
            warps = frame.locate(plain)
        limits = self.tuning.allowed_slopes if guard else warping.UNGUARDED_SLOPES
        return frame.place(warping.bounded(warps, pinned, limits))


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
