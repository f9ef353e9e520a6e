"""Finding the curves that are mirror images of the rest, or grossly unlike them."""

from collections.abc import Sequence
from dataclasses import dataclass, replace
from typing import NamedTuple

import numpy as np

from aias_app.correspondence.curve_set import CurveSet
from aias_app.correspondence.orientation import Orientation
from aias_app.correspondence.screening import check_curves, misfit_distance, sample
from aias_app.correspondence.template import Template
from aias_app.correspondence.tuning import DEFAULT_TUNING, Tuning
from aias_app.curves.bundle import batches
from aias_app.curves.curve import Curve, Mask

_SAMPLE = 400


class Inspection(NamedTuple):
    other_side: Mask
    misfits: Mask
    in_doubt: Mask  # of its start or its direction


@dataclass(frozen=True, eq=False)
class Standard:
    """The mean of a set, on the side that most of it shows, and how far a curve may lie from it."""

    template: Template
    misfit_distance: float

    @classmethod
    def of(cls, examples: Sequence[Curve]) -> "Standard":
        return cls.around(CurveSet.of(examples, affine=False).orient())

    @classmethod
    def around(cls, usual: Orientation) -> "Standard":
        return cls(usual.template, misfit_distance(usual))

    def inspect(
        self, curves: Sequence[Curve], affine: bool = False, tuning: Tuning = DEFAULT_TUNING
    ) -> Inspection:
        sets = (CurveSet.of(curves[batch], affine, tuning) for batch in batches(len(curves)))
        return Inspection(*np.hstack([self.judge(each.orient(self.template)) for each in sets]))

    def judge(self, found: Orientation) -> Inspection:
        """Of curves that were oriented to the template."""
        misfits = found.distances > self.misfit_distance
        # What is unlike the rest on either side is no mirror image.
        other_side = found.other_side & (found.mirrored_distances <= self.misfit_distance)
        return Inspection(other_side, misfits, found.in_doubt & ~misfits)


def other_side(curves: Sequence[Curve]) -> Mask:
    """Which curves are mirror images of the majority."""
    check_curves(curves, 1, same_unit=False)
    return Standard.of(sample(curves, _SAMPLE)).inspect(curves).other_side


def mirror(curves: Sequence[Curve], which: Mask | None = None) -> list[Curve]:
    """The curves with those of the other side, or `which`, mirrored for the analysis."""
    which = other_side(curves) if which is None else which
    return [
        replace(curve, mirrored=not curve.mirrored) if meant else curve
        for curve, meant in zip(curves, which, strict=True)
    ]
