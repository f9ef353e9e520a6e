"""A finished model, on which other curves are scored without changing it."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field

import numpy as np

from aias_app.correspondence.matcher import Matcher
from aias_app.correspondence.preparation import at_marks
from aias_app.correspondence.screening import check_curves
from aias_app.correspondence.settings import Settings
from aias_app.curves.alignment import Complex, as_points
from aias_app.curves.bundle import shapes_at
from aias_app.curves.curve import Array, Curve, Mask, Side
from aias_app.errors import InputError
from aias_app.model.findings import Finding, about
from aias_app.model.shape_model import ShapeModel
from aias_app.progress import Progress, unreported
from aias_app.words import listed


@dataclass(frozen=True, eq=False)
class Scored:
    """Curves, in the order given, with their marks and their places in a model."""

    curves: Sequence[Curve]
    positions: Array  # (m, n) of the marks, as fractions of each curve's length
    shapes: Complex  # (m, n) marks in the coordinates of the analysis
    scores: Array  # (m, k) in standard deviations
    residuals: Array  # (m,) in % of the mean's size
    poor_fits: Mask
    findings: tuple[Finding, ...] = ()

    @property
    def names(self) -> list[str]:
        return [curve.name for curve in self.curves]

    @property
    def marks(self) -> Array:
        """(m, n, 2), in each curve's own coordinates."""
        return as_points(self.shapes) / np.array([curve.axes for curve in self.curves])[:, None]


@dataclass(frozen=True, eq=False)
class FrozenModel:
    """It holds all that a score depends on, and no one curve's outline."""

    shape: ShapeModel
    settings: Settings
    matcher: Matcher
    unit: str
    residual_limit: float  # past which a curve fits poorly
    curve_count: int  # that shaped the modes
    side: Side | None = None  # where that is known
    appearance: Mapping[str, np.ndarray] = field(default_factory=dict)  # for searching images

    def other_side(self, curves: Sequence[Curve]) -> Mask:
        """Which curves are mirror images of the model's."""
        self._check(curves)
        return self.matcher.other_side(curves)

    def score(self, curves: Sequence[Curve], progress: Progress = unreported) -> Scored:
        """Match each curve to the model by itself: no curve's result depends on another's."""
        self._check(curves)
        matched = self.matcher.match(curves, progress)
        positions = at_marks(matched, self.settings.marks, self.shape.closed)
        shapes = shapes_at(curves, positions)
        scores, residuals = self.shape.explain(self.shape.align(shapes))
        other_side = self.matcher.other_side(curves)
        poor = (residuals > self.residual_limit) | (other_side & (self.shape.alignment != "affine"))
        findings = about("other side", curves, other_side)
        findings += about("poor fit", curves, poor & ~other_side)
        findings += about("no landmarks", curves, self.matcher.lack_landmarks(curves))
        return Scored(curves, positions, shapes, scores, residuals, poor, findings)

    def _check(self, curves: Sequence[Curve]) -> None:
        closed, unit = self.shape.closed, self.unit
        if odd := [curve.name for curve in curves if curve.closed != closed]:
            kind = "closed" if closed else "open"
            raise InputError(f"the model is of {kind} curves, unlike {listed(odd)}")
        odd = [curve.name for curve in curves if curve.unit != unit]
        if odd and self.shape.alignment == "rigid":
            raise InputError(f"the model keeps size and is in {unit}, unlike {listed(odd)}")
        check_curves(curves, 1, same_unit=False)
