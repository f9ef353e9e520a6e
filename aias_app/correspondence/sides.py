"""Finding the curves that are mirror images of the rest, or grossly unlike them."""

from collections.abc import Sequence
from dataclasses import dataclass, replace

import numpy as np

from aias_app.correspondence.orientation import Mask, orient
from aias_app.correspondence.problem import Curves
from aias_app.correspondence.screening import check_curves, sample
from aias_app.curves.alignment import Complex
from aias_app.curves.bundle import batches
from aias_app.curves.curve import Curve

_SAMPLE = 400


@dataclass(frozen=True, eq=False)
class Inspection:
    other_side: Mask
    misfits: Mask


def inspect(
    curves: Sequence[Curve], affine: bool, like: tuple[Complex, bool], misfit_distance: float
) -> Inspection:
    """Hold each curve against a template and its handedness."""
    sets = (Curves.of(curves[batch], affine) for batch in batches(len(curves)))
    found = [orient(each.measured, each.chosen, affine, like) for each in sets]
    other_side = np.concatenate([each.other_side for each in found])
    distances = np.concatenate([each.distances for each in found])
    return Inspection(other_side, distances > misfit_distance)


def other_side(curves: Sequence[Curve]) -> Mask:
    """Which curves are mirror images of the majority."""
    check_curves(curves, 1, same_unit=False)
    some = Curves.of(sample(curves, _SAMPLE), affine=False)
    usual = orient(some.measured, some.chosen, affine=False)
    return inspect(curves, False, (usual.template, usual.handed), np.inf).other_side


def mirror(curves: Sequence[Curve], which: Mask | None = None) -> list[Curve]:
    """The curves with those of the other side, or `which`, mirrored for the analysis."""
    which = other_side(curves) if which is None else which
    return [
        replace(curve, mirrored=not curve.mirrored) if meant else curve
        for curve, meant in zip(curves, which, strict=True)
    ]
