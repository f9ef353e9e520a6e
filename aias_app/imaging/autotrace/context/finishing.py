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
_DEPTHS = (1, 2)  # the levels of the edges that are read
_EDGE_WEIGHT, _CONTEXT_WEIGHT = 0.6, 1.0
_NEAR = 4.0  # steps within which the outline is expected
_SLACK = 0.9  # steps by which it strays from one profile to the next
_SMOOTHING = 0.7  # profiles
_UNSUPPORTED = 0.3  # how much the context's log odds count in the spread


def finish(
    fitter: Fitter,
    marks: Complex,
    close_up: Callable[[str, Complex], View],
    edges: Mapping[str, EdgeModel],
    pyramid: Pyramid,
) -> tuple[Complex, Array]:
    """The marks, and how widely each might lie: in a unit of its part, to be calibrated."""
    for _ in range(_COARSE_STEPS):
        marks = fitter.step(marks)
    slices = fitter.topology.slices
    close_ups = {name: close_up(name, marks[slices[name]]) for name in fitter.appearance.close_ups}
    for _ in range(_FINE_STEPS):
        marks = fitter.step(marks, close_ups)
    finished, spreads = marks.copy(), fitter.spot_spreads(marks)
    for name, model in edges.items():
        rows, steps, odds = fitter.across(marks, name, close_ups)
        own, mirrored = slices[name], fitter.view.window.mirrored
        start = Trial(marks[own], mirrored)
        released = _release(
            EdgeFitter(model, pyramid), start, rows - own.start, steps, np.log(odds)
        )
        finished[own], spreads[own] = released
    return finished, spreads


def _release(
    edges: EdgeFitter, start: Trial, rows: np.ndarray, steps: Complex, context: Array
) -> tuple[Complex, Array]:
    """Leave the model's space. `context` has the log odds of offsets by `steps` at these rows."""
    closed, marks, spreads = edges.model.closed, start.marks, np.ones(MARKS)

    def at_all(known: np.ndarray, values: np.ndarray) -> np.ndarray:
        return np.interp(np.arange(MARKS), known, values, period=MARKS if closed else None)

    for depth in _DEPTHS:
        at = LEVELS[depth].marks
        strip, odds = edges.look(Trial(marks, start.mirrored), depth)
        places = marks[at, None] + strip.normals[:, None] * strip.step * OFFSETS
        offsets = ((places - start.marks[at, None]) / at_all(rows, steps)[at, None]).real
        nearest = np.interp(at, rows, np.arange(len(rows)))[:, None]
        where = np.broadcast_arrays(nearest, offsets + REACH)
        guide = ndimage.map_coordinates(context, where, order=1, mode="nearest")
        evidence = odds**_EDGE_WEIGHT * np.exp(
            _CONTEXT_WEIGHT * guide - 0.5 * (OFFSETS / _NEAR) ** 2
        )
        moves, spread = crossings(evidence / evidence.max(1, keepdims=True), _SLACK, closed)
        marks = marks + at_all(at, strip.normals * strip.step * smooth(moves, _SMOOTHING, closed))
        spreads *= at_all(at, spread)
    # A clear edge that the context does not bear out may be the wrong one.
    borne_out = ndimage.map_coordinates(guide, [np.arange(len(at)), moves + REACH], order=1)
    return marks, smooth(
        np.sqrt(spreads) * np.exp(-_UNSUPPORTED * at_all(at, borne_out)), 3, closed
    )
