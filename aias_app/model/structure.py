"""The correspondence of one structure, and what it shows of that structure's curves."""

from collections.abc import Sequence
from dataclasses import dataclass
from functools import cached_property

import numpy as np

from aias_app.correspondence.ends import uneven_ends
from aias_app.correspondence.freezing import freeze
from aias_app.correspondence.matcher import Matcher
from aias_app.correspondence.members import Members
from aias_app.correspondence.pins import landmark_positions
from aias_app.correspondence.preparation import pin_names
from aias_app.correspondence.settings import Settings
from aias_app.correspondence.sides import Inspection
from aias_app.curves.curve import Array, Curve, Mask
from aias_app.model.findings import Finding, about

_CUT_SHORT = 0.6  # of its length, left between a curve's free ends


@dataclass(frozen=True, eq=False)
class StructureResult:
    """Rows follow `curves`."""

    curves: Sequence[Curve]
    settings: Settings
    # (m, count) fractions of each curve's length. The marks are among them: see `at_marks`.
    # A closed curve's run on past 0 or 1, and end one turn from their first.
    positions: Array
    searched: Members | None = None  # to save finding them again

    @property
    def other_side(self) -> Mask:
        return self._inspection.other_side

    @property
    def odd(self) -> Mask:
        """Gross misfits. Whether a specimen is of the other side is for all its parts to say."""
        misfits = self._inspection.misfits.copy()
        misfits[self._members] = False
        return misfits

    def matcher(self) -> Matcher:
        return freeze(self._examples, self.positions[self._members], self.settings)

    def findings(self, included: Mask) -> tuple[Finding, ...]:
        curves, settings, positions = self.curves, self.settings, self.positions
        names, found = [curve.name for curve in curves], tuple[Finding, ...]()
        backward = positions[:, -1] < positions[:, 0]
        if not (curves[0].closed or settings.free_ends or self.other_side[self._members].any()):
            uneven = uneven_ends(self._examples, backward[self._members])
            found += about("ends", [c.name for c in self._examples], uneven)
        if settings.free_ends:
            spans = np.abs(positions[:, -1] - positions[:, 0])
            found += about("cut short", names, included & (spans < _CUT_SHORT))
        if pins := pin_names(self._examples, settings):
            has = [[name in curve.landmarks for name in pins] for curve in curves]
            found += about(
                "landmarks", names, (np.isnan(landmark_positions(curves, pins)) & has).max(1)
            )
        if not settings.as_traced:
            found += about("in doubt", names, self._inspection.in_doubt & included)
        return found + about("reversed", names, backward & included & ~self.other_side)

    @cached_property
    def _searched(self) -> Members:
        if self.searched and set(self.searched.names) <= {curve.name for curve in self.curves}:
            return self.searched
        return Members.among(self.curves, self.settings)

    @property
    def _examples(self) -> Sequence[Curve]:
        return self._searched.curves.items

    @cached_property
    def _members(self) -> list[int]:
        rows = {curve.name: row for row, curve in enumerate(self.curves)}
        return [rows[curve.name] for curve in self._examples]

    @cached_property
    def _inspection(self) -> Inspection:
        return self._searched.inspect(self.curves)
