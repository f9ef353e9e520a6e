"""Pull one point of an outline, and have the stretch round it follow the edge there."""

import numpy as np

from aias_app.curves import polyline
from aias_app.curves.alignment import Complex
from aias_app.curves.curve import Array, Point
from aias_app.imaging.autotrace.edges.adoption import adopt
from aias_app.imaging.autotrace.edges.fitting import Fitter, Trial
from aias_app.imaging.autotrace.edges.model import EdgeModel
from aias_app.imaging.autotrace.pyramid import Pyramid, reflect, to_pixels, to_plane

_SAMPLES = 200  # of a corrected stretch


class Correction:
    """Of one outline, in the pixels of its image. Positions are fractions of its length."""

    def __init__(self, model: EdgeModel, pyramid: Pyramid, points: Array) -> None:
        self._fitter, self._points, self._aspect = Fitter(model, pyramid), points, pyramid.aspect
        self._trial = adopt(self._fitter, to_plane(points, pyramid.aspect))
        marks = to_pixels(reflect(self._trial.marks, self._trial.mirrored), pyramid.aspect)
        self._positions = polyline.project(points, marks, model.closed)[0]

    def pull(
        self, position: float, target: Point, before: float, after: float
    ) -> tuple[Array, Array]:
        """The new stretches up to `target` and on from it, when the point at `position` goes there.

        They begin `before` that position and end `after` it, where the outline stays as it is.
        """
        closed, start = self._fitter.model.closed, self._trial
        offsets = self._positions - position
        if closed:
            offsets -= np.rint(offsets)
        grabbed = polyline.points_at(self._points, position, closed)
        gap = reflect(complex(to_plane(target - grabbed, self._aspect)), start.mirrored)
        reach = np.where(offsets < 0, before, after) + 1e-9
        share = np.cos(np.pi / 2 * np.minimum(np.abs(offsets) / reach, 1)) ** 2
        nearest = int(np.abs(offsets).argmin())
        share[nearest] = 1
        marks = start.marks + share * gap
        held = [nearest, *np.flatnonzero(share < 1e-9).tolist()]
        trial = Trial(marks, start.mirrored, start.polarity, {k: marks[k] for k in held})
        moves = self._fitter.release(self._fitter.release(trial)).marks - start.marks
        free = np.setdiff1d(np.arange(len(marks)), held)
        known = np.r_[-before - 1e-9, 0, after + 1e-9, offsets[free]]
        order = known.argsort()
        values: Complex = reflect(np.r_[0, gap, 0, moves[free]], start.mirrored)

        def stretch(along: Array) -> Array:
            shifts = to_pixels(np.interp(along, known[order], values[order]), self._aspect)
            return polyline.points_at(self._points, position + along, closed) + shifts

        return stretch(np.linspace(-before, 0, _SAMPLES)), stretch(np.linspace(0, after, _SAMPLES))
