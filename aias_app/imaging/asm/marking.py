"""Corresponding marks on traced outlines of either side, with no landmark placed by hand."""

from collections.abc import Sequence
from dataclasses import replace

import numpy as np

from aias_app.correspondence.orientation import orient
from aias_app.correspondence.screening import FEWEST_CURVES, check_curves
from aias_app.correspondence.search import search
from aias_app.correspondence.settings import Settings
from aias_app.correspondence.sides import mirror
from aias_app.curves import polyline
from aias_app.curves.alignment import Complex, as_complex
from aias_app.curves.bundle import Bundle
from aias_app.curves.curve import Curve
from aias_app.imaging.asm.prior import MARKS


def mark(curves: Sequence[Curve], sides_known: bool) -> list[tuple[Curve, Complex]]:
    """Each curve, mirrored if it is of the rarer side, with its `MARKS` marks in that frame.

    Where neither labels nor shape tell the sides apart, each curve comes twice, once mirrored.
    A curve that is grossly unlike the others is left out.
    """
    check_curves(curves, FEWEST_CURVES, same_unit=False)
    free = [replace(curve, keep_start=False) for curve in curves]
    none = np.zeros(len(free), bool)
    orientation = orient(Bundle.of(free), none, affine=False)
    alike = mirror(free, orientation.other_side)
    if not (orientation.template.handed or sides_known):
        alike = [
            either for pair in zip(alike, mirror(alike, ~none), strict=True) for either in pair
        ]
    numbered = [replace(curve, name=f"{k:06}") for k, curve in enumerate(alike)]
    *_, last = search(numbered, Settings(use_landmarks=False))
    closed, count = curves[0].closed, last.positions.shape[1]
    wanted = np.linspace(0, count - 1, MARKS, endpoint=not closed)
    marked = []
    for curve, positions in zip(last.curves, last.positions, strict=True):
        along = np.interp(wanted, np.arange(count), positions)
        points = polyline.points_at(curve.points * curve.axes, along, closed)
        marked.append((alike[int(curve.name)], as_complex(points)))
    return marked
