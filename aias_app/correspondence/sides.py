"""Finding the curves that are mirror images of the rest, or grossly unlike them."""

from collections.abc import Sequence
from dataclasses import dataclass, replace

import numpy as np

from aias_app.correspondence.problem import Curves
from aias_app.correspondence.screening import check_curves, misfit_distance, sample
from aias_app.curves.bundle import batches
from aias_app.curves.curve import Curve, Mask

_SAMPLE = 400


@dataclass(frozen=True, eq=False)
class Inspection:
    other_side: Mask
    misfits: Mask


def inspect(curves: Sequence[Curve], examples: Sequence[Curve], affine: bool = False) -> Inspection:
    """Hold each curve against the mean of the examples, on the side that most of them show."""
    usual = Curves.of(examples, affine).orient()
    like = usual.template, usual.handed
    sets = (Curves.of(curves[batch], affine) for batch in batches(len(curves)))
    found = [each.orient(like) for each in sets]
    limit = misfit_distance(usual)
    # What is unlike the rest on either side is no mirror image.
    other_side = [each.other_side & (each.mirrored_distances <= limit) for each in found]
    misfits = [each.distances > limit for each in found]
    return Inspection(np.concatenate(other_side), np.concatenate(misfits))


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
