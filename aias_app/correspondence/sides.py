"""Finding the curves that are mirror images of the rest, or grossly unlike them."""

from collections.abc import Sequence
from dataclasses import dataclass, replace

import numpy as np

from aias_app.correspondence.curve_set import CurveSet
from aias_app.correspondence.orientation import Orientation
from aias_app.correspondence.screening import check_curves, misfit_distance, sample
from aias_app.correspondence.template import Template
from aias_app.correspondence.tuning import DEFAULT_TUNING, Tuning
from aias_app.curves.bundle import batches
from aias_app.curves.curve import Curve, Mask

_SAMPLE = 400


@dataclass(frozen=True, eq=False)
class Inspection:
    other_side: Mask
    misfits: Mask
    in_doubt: Mask  # of its start or its direction


@dataclass(frozen=True, eq=False)
class Standard:
    """The mean of a set, on the side that most of it shows, and how far a curve may lie from it."""

    template: Template
    misfit_distance: float

    @classmethod
    def of(cls, examples: Sequence[Curve], affine: bool = False) -> "Standard":
        return cls.around(CurveSet.of(examples, affine).orient())

    @classmethod
    def around(cls, usual: Orientation) -> "Standard":
        return cls(usual.template, misfit_distance(usual))

    def inspect(
        self, curves: Sequence[Curve], affine: bool = False, tuning: Tuning = DEFAULT_TUNING
    ) -> Inspection:
        sets = (CurveSet.of(curves[batch], affine, tuning) for batch in batches(len(curves)))
        found, limit = [each.orient(self.template) for each in sets], self.misfit_distance
        # What is unlike the rest on either side is no mirror image.
        other_side = [each.other_side & (each.mirrored_distances <= limit) for each in found]
        misfits = [each.distances > limit for each in found]
        in_doubt = [each.in_doubt & ~odd for each, odd in zip(found, misfits, strict=True)]
        return Inspection(*map(np.concatenate, (other_side, misfits, in_doubt)))


def inspect(curves: Sequence[Curve], examples: Sequence[Curve], affine: bool = False) -> Inspection:
    """Hold each curve against the mean of the examples."""
    return Standard.of(examples, affine).inspect(curves, affine)


def other_side(curves: Sequence[Curve]) -> Mask:
    """Which curves are mirror images of the majority."""
    check_curves(curves, 1, same_unit=False)
    return inspect(curves, sample(curves, _SAMPLE)).other_side


def mirror(curves: Sequence[Curve], which: Mask | None = None) -> list[Curve]:
    """The curves with those of the other side, or `which`, mirrored for the analysis."""
    which = other_side(curves) if which is None else which
    return [
        replace(curve, mirrored=not curve.mirrored) if meant else curve
        for curve, meant in zip(curves, which, strict=True)
    ]
