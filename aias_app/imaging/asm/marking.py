"""Corresponding marks on traced outlines of either side, with no landmark placed by hand."""

from collections.abc import Sequence
from dataclasses import replace

import numpy as np

from aias_app.correspondence.search import search
from aias_app.correspondence.settings import Settings
from aias_app.correspondence.sides import mirror
from aias_app.curves import polyline
from aias_app.curves.alignment import as_complex
from aias_app.curves.curve import Curve
from aias_app.imaging.asm.prior import MARKS
from aias_app.imaging.asm.pyramid import Points


def mark(curves: Sequence[Curve]) -> list[tuple[Curve, Points]]:
    """Each curve, mirrored if it is of the rarer side, with its `MARKS` marks in that frame.

    A curve that is grossly unlike the others is left out.
    """
    alike = mirror([replace(curve, keep_start=False) for curve in curves])
    *_, last = search(alike, Settings(use_landmarks=False))
    closed = curves[0].closed
    count = last.positions.shape[1]
    wanted = np.linspace(0, count - 1, MARKS, endpoint=not closed)
    marked = []
    for curve, positions in zip(last.curves, last.positions, strict=True):
        along = np.interp(wanted, np.arange(count), positions)
        points = polyline.points_at(curve.points * curve.axes, along, closed)
        marked.append((curve, as_complex(points)))
    return marked
