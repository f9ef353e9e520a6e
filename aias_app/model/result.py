"""A correspondence, and all that follows from it."""

from collections.abc import Sequence
from dataclasses import dataclass, field
from functools import cached_property

import numpy as np

from aias_app.correspondence.ends import uneven_ends
from aias_app.correspondence.freezing import freeze
from aias_app.correspondence.mdl import description_length
from aias_app.correspondence.methods import method_named
from aias_app.correspondence.pins import landmark_positions
from aias_app.correspondence.preparation import at_marks, members, pin_names
from aias_app.correspondence.screening import FEWEST_CURVES
from aias_app.correspondence.settings import Settings
from aias_app.correspondence.sides import Inspection, inspect
from aias_app.curves.alignment import Complex
from aias_app.curves.bundle import shapes_at
from aias_app.curves.curve import Array, Curve, Mask
from aias_app.model.evaluation import LeaveOneOut, held_out_errors, leave_one_out
from aias_app.model.findings import Finding, about
from aias_app.model.frozen import FrozenModel, Scored
from aias_app.model.placement import Coverage, coverage
from aias_app.model.shape_model import ShapeModel

# A poor fit leaves this many times the median curve's residual, and at least this one, in %.
_POOR_RATIO, _POOR_RESIDUAL = 3.0, 1.0
_FEWEST_JUDGED = 8  # among fewer curves, each is odd


@dataclass(frozen=True, eq=False)
class Result:
    """Rows follow `curves`. Each figure is worked out when it is first asked for."""

    curves: Sequence[Curve]
    settings: Settings
    # (m, count) fractions of each curve's length. Marks are among them: see `mark_positions`.
    # A closed curve's run on past 0 or 1, and end one turn from their first.
    positions: Array
    history: Array = field(default_factory=lambda: np.empty((0, 3)))  # seconds, DL and μ
    converged: bool = True

    @property
    def names(self) -> list[str]:
        return [curve.name for curve in self.curves]

    @property
    def closed(self) -> bool:
        return self.curves[0].closed

    @property
    def seconds(self) -> float:
        return float(self.history[-1, 0]) if len(self.history) else 0.0

    @property
    def mark_positions(self) -> Array:
        return at_marks(self.positions, self.settings.marks, self.closed)

    @cached_property
    def shapes(self) -> Complex:
        """(m, n) marks in the coordinates of the analysis."""
        return shapes_at(self.curves, self.mark_positions)

    @property
    def marks(self) -> Array:
        """(m, n, 2), in each curve's own coordinates."""
        return self.scored.marks

    @property
    def scores(self) -> Array:
        """(m, k), in standard deviations."""
        return self.scored.scores

    @property
    def findings(self) -> tuple[Finding, ...]:
        return self.scored.findings

    @cached_property
    def dl(self) -> float:
        return description_length(self.shapes)

    @cached_property
    def coverage(self) -> Coverage:
        return coverage(self.mark_positions, self.closed, self.settings.free_ends)

    @cached_property
    def included(self) -> Mask:
        """The curves that shape the model: all but gross misfits and unmirrored other sides."""
        misfits = self._inspection.misfits.copy()
        misfits[self._members] = False
        odd = misfits | (self._inspection.other_side & (self.settings.alignment != "affine"))
        return ~odd | (self.settings.keep_misfits or (~odd).sum() < FEWEST_CURVES)

    @cached_property
    def model(self) -> ShapeModel:
        return ShapeModel.fit(self.shapes[self.included], self.closed, self.settings.alignment)

    @cached_property
    def aligned(self) -> Array:
        """(m, n, 2) marks in the model's pose."""
        return self.model.align(self.shapes)

    @cached_property
    def leave_one_out(self) -> LeaveOneOut:
        """Of the included curves. Each still helped to shape the correspondence."""
        return leave_one_out(self.aligned[self.included])

    @cached_property
    def frozen(self) -> FrozenModel:
        matcher = freeze(self._examples, self.positions[self._members], self.settings)
        unit, count = self._examples[0].unit, int(self.included.sum())
        return FrozenModel(self.model, self.settings, matcher, unit, self._limit, count)

    @cached_property
    def scored(self) -> Scored:
        poor = ~self.included
        poor[self.included] = (self._held_out > self._limit) & (len(poor) >= _FEWEST_JUDGED)
        scores, residuals = self.model.explain(self.aligned)
        marks = self.mark_positions, self.shapes
        return Scored(self.curves, *marks, scores, residuals, poor, self._findings(poor))

    @cached_property
    def _examples(self) -> Sequence[Curve]:
        return members(self.curves, self.settings)[0].items

    @cached_property
    def _members(self) -> list[int]:
        rows = {name: row for row, name in enumerate(self.names)}
        return [rows[curve.name] for curve in self._examples]

    @cached_property
    def _inspection(self) -> Inspection:
        return inspect(self.curves, self._examples, method_named(self.settings.method).affine)

    @cached_property
    def _held_out(self) -> Array:
        """A model fits its own curves too well to show the odd ones."""
        errors = held_out_errors(self.aligned[self.included], len(self.model.modes))
        return self.model.percent(errors)

    @property
    def _limit(self) -> float:
        return max(_POOR_RATIO * float(np.median(self._held_out)), _POOR_RESIDUAL)

    def _findings(self, poor: Mask) -> tuple[Finding, ...]:
        curves, other_side = self.curves, self._inspection.other_side
        findings = about("other side", curves, other_side)
        findings += about("misfit", curves, ~self.included & ~other_side)
        findings += about("poor fit", curves, poor & self.included & ~other_side)
        if not (self.closed or self.settings.free_ends or other_side[self._members].any()):
            findings += about("ends", self._examples, uneven_ends(self._examples))
        if self.settings.free_ends:
            spans = np.abs(self.positions[:, -1] - self.positions[:, 0])
            findings += about("cut short", curves, self.included & (spans < 0.6))
        if names := pin_names(self._examples, self.settings):
            has = [[name in curve.landmarks for name in names] for curve in curves]
            unused = np.isnan(landmark_positions(curves, names)) & has
            findings += about("landmarks", curves, unused.max(1))
        backward = self.positions[:, -1] < self.positions[:, 0]
        return findings + about("reversed", curves, backward & self.included & ~other_side)
