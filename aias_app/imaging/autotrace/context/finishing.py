"""From rough marks to the last: by the profiles, and then along context and edge together."""

from collections.abc import Callable, Mapping

import numpy as np
from scipy import ndimage

from aias_app.curves.alignment import Complex
from aias_app.curves.curve import Array
from aias_app.imaging.autotrace.context.fitting import Fitter
from aias_app.imaging.autotrace.context.views import View
from aias_app.imaging.autotrace.edges.fitting import Fitter as EdgeFitter
from aias_app.imaging.autotrace.edges.fitting import Trial
from aias_app.imaging.autotrace.edges.model import EdgeModel
from aias_app.imaging.autotrace.edges.path import crossings
from aias_app.imaging.autotrace.edges.strip import LEVELS, OFFSETS, REACH, smooth
from aias_app.imaging.autotrace.prior import MARKS
from aias_app.imaging.autotrace.pyramid import Pyramid

_COARSE_STEPS, _FINE_STEPS = 3, 2
# For each level of the edges that is read, with no freedom and with all: the weights of edge and
# context, the steps within which the outline is expected, and by which it strays between profiles.
_RELEASES = {
    1: np.array([[0.5, 0.5, 3.0, 0.35], [0.9, 0.6, 5.0, 1.0]]),
    2: np.array([[0.6, 0.3, 2.0, 0.6], [1.0, 0.2, 4.0, 1.1]]),
}
_SMOOTHING = 0.7  # profiles
_UNSUPPORTED = 0.3  # how much the context's log odds count in the spread


class Finish:
    """The likeliest shape by the profiles, from which each outline is then released."""

    def __init__(
        self, fitter: Fitter, marks: Complex, close_up: Callable[[str, Complex], View]
    ) -> None:
        for _ in range(_COARSE_STEPS):
            marks = fitter.step(marks)
        slices, appearance = fitter.topology.slices, fitter.appearance
        close_ups = {name: close_up(name, marks[slices[name]]) for name in appearance.close_ups}
        for _ in range(_FINE_STEPS):
            marks = fitter.step(marks, close_ups)
        self._fitter, self._marks = fitter, marks
        self._profiles = {n: fitter.across(marks, n, close_ups) for n in appearance.profiles}

    def released(
        self, edges: Mapping[str, EdgeModel], pyramid: Pyramid, freedom: Mapping[str, float]
    ) -> tuple[Complex, Array]:
        """The marks, and how widely each might lie: in a unit of its part, to be calibrated."""
        fitter, marks = self._fitter, self._marks.copy()
        spreads = fitter.spot_spreads(marks)
        for name, (rows, steps, odds) in self._profiles.items():
            own = fitter.topology.slices[name]
            start = Trial(marks[own], fitter.view.window.mirrored)
            along = EdgeFitter(edges[name], pyramid)
            marks[own], spreads[own] = _release(
                along, start, rows - own.start, steps, np.log(odds), freedom[name]
            )
        return marks, spreads


def _release(
    edges: EdgeFitter,
    start: Trial,
    rows: np.ndarray,
    steps: Complex,
    context: Array,
    freedom: float,
) -> tuple[Complex, Array]:
    """Leave the model's space. `context` has the log odds of offsets by `steps` at these rows."""
    closed, marks, spreads = edges.model.closed, start.marks, np.ones(MARKS)

    def at_all(known: np.ndarray, values: np.ndarray) -> np.ndarray:
        return np.interp(np.arange(MARKS), known, values, period=MARKS if closed else None)

    for depth, (tight, free) in _RELEASES.items():
        of_edge, of_context, near, slack = tight + freedom * (free - tight)
        at = LEVELS[depth].marks
        strip, odds = edges.look(Trial(marks, start.mirrored), depth)
        places = marks[at, None] + strip.normals[:, None] * strip.step * OFFSETS
        offsets = ((places - start.marks[at, None]) / at_all(rows, steps)[at, None]).real
        nearest = np.interp(at, rows, np.arange(len(rows)))[:, None]
        where = np.broadcast_arrays(nearest, offsets + REACH)
        guide = ndimage.map_coordinates(context, where, order=1, mode="nearest")
        evidence = odds**of_edge * np.exp(of_context * guide - 0.5 * (OFFSETS / near) ** 2)
        moves, spread = crossings(evidence / evidence.max(1, keepdims=True), slack, closed)
        marks = marks + at_all(at, strip.normals * strip.step * smooth(moves, _SMOOTHING, closed))
        spreads *= at_all(at, spread)
    # A clear edge that the context does not bear out may be the wrong one.
    borne_out = ndimage.map_coordinates(guide, [np.arange(len(at)), moves + REACH], order=1)
    return marks, smooth(
        np.sqrt(spreads) * np.exp(-_UNSUPPORTED * at_all(at, borne_out)), 3, closed
    )
