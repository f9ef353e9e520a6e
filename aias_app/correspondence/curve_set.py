"""A set of curves made ready for a search, and the way back from its warps to the curves."""

from collections.abc import Sequence
from dataclasses import dataclass, replace

import numpy as np

from aias_app.correspondence import warps as warping
from aias_app.correspondence.frame import Frame
from aias_app.correspondence.orientation import Orientation, orient
from aias_app.correspondence.pins import START, landmark_positions
from aias_app.correspondence.template import Template
from aias_app.correspondence.tuning import DEFAULT_TUNING, Tuning
from aias_app.curves.bundle import Bundle
from aias_app.curves.curve import Array, Curve, Mask


@dataclass(frozen=True, eq=False)
class CurveSet:
    """Curves with the measure of length that a method searches in."""

    items: Sequence[Curve]
    plain: Bundle
    measured: Bundle  # whitened for an affine invariant method, else `plain`
    tuning: Tuning

    @classmethod
    def of(
        cls, items: Sequence[Curve], affine: bool, tuning: Tuning = DEFAULT_TUNING
    ) -> "CurveSet":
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
