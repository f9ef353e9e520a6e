"""Following both cortices down the film, where a tracing ends. Lengths are in head radii."""

from collections.abc import Callable
from dataclasses import replace

import numpy as np
from numpy.lib.stride_tricks import sliding_window_view

from aias_app.curves.alignment import Complex
from aias_app.curves.curve import Array
from aias_app.measuring.femur.anatomy import Femur
from aias_app.measuring.femur.shaft import Shaft, find_shaft
from aias_app.measuring.femur.walk import steps

_ENOUGH = 2.0  # with this much traced shaft, the film is not read
_ROW, _COLUMN = 0.1, 0.01  # the sides of a cell of the strip that is searched
_LEVELS = np.arange(-0.5, 3.01, _ROW)  # down the shaft from a side's traced end
_ACROSS = np.arange(-1, 1.001, _COLUMN)  # outwards from its line
_WITHIN_A_ROW = np.linspace(-0.4, 0.4, 6) * _ROW
_EDGE = np.arange(-6, 7) * np.exp(-0.5 * (np.arange(-6, 7) / 2) ** 2)
_MOVES = np.arange(-4, 5)  # columns a row
_BEND, _START = 0.06, 0.08  # the cost of a squared move, and the usual miss of a traced end
_FAINT = 0.2  # of the edge's usual strength: where it stays below this, the cortex is lost


def followed_shaft(femur: Femur, film: Callable[[Complex], Array]) -> Shaft | None:
    """The shaft of an open tracing, with what the film shows of it beyond the tracing's ends."""
    points, radius = femur.walk.points, femur.head.radius
    traced = femur.shaft.length if femur.shaft else -np.inf
    ends = points[[0, -1]]
    far = femur.head.radii(ends)
    if traced >= _ENOUGH or not femur.sided or far.min() < 2 or far.max() > 8:
        return femur.shaft
    headings = ends - points[[steps(0.6), -1 - steps(0.6)]]
    down = np.sum(headings / np.abs(headings))
    for _ in range(2):
        frame = radius * np.exp(1j * np.angle(down))
        outwards = 1j * frame * np.copysign(1, ((ends[0] - ends[1]) / frame).imag)
        strips = [
            end + frame * _LEVELS[:, None] + side * outwards * _ACROSS
            for end, side in zip(ends, (1, -1), strict=True)
        ]
        edges = [_edges(film, strip, frame) for strip in strips]
        # A film may show bone as dark. Either way its edge is the same on both sides.
        polarity = np.sign(sum(_contrast(film, strip) for strip in strips))
        lateral, medial = (
            _follow(*each) for each in zip(strips, polarity * np.array(edges), strict=True)
        )
        if (rows := min(len(lateral), len(medial))) < 4:
            return femur.shaft
        down = lateral[rows - 1] - lateral[rows // 3] + medial[rows - 1] - medial[rows // 3]
    longer = np.concatenate([_even(lateral)[::-1], points, _even(medial)])
    added = len(_even(lateral))
    first, last = femur.neck_indices
    walk = replace(femur.walk, points=longer, apex=femur.walk.apex + added)
    shaft = find_shaft(walk, femur.head, (first + added, last + added))
    return shaft if shaft and shaft.length > traced and shaft.plausible(radius) else femur.shaft


def _edges(film: Callable[[Complex], Array], strip: Complex, frame: complex) -> Array:
    """How fast the film darkens outwards in each cell; NaN off the film and at what is masked."""
    samples = film(strip[..., None] + frame * _WITHIN_A_ROW)
    means = samples.mean(2)
    # No tissue is perfectly even and the darkest of all: that is a label's mask, or the margin.
    black = np.pad(means <= np.fmin.reduce(samples, None), ((1, 1), (15, 15)))
    mask = sliding_window_view(black, 7, 1).min(2)
    near = sliding_window_view(mask[:-2] | mask[1:-1] | mask[2:], 25, 1).any(2)
    slopes = sliding_window_view(np.pad(means, ((0, 0), (6, 6)), "edge"), len(_EDGE), 1) @ _EDGE
    return np.where(near, np.nan, -slopes)


def _contrast(film: Callable[[Complex], Array], strip: Complex) -> float:
    """How much brighter the film is just inside a traced end than just outside it."""
    near = film(strip[np.abs(_LEVELS) < 0.35][:, np.abs(_ACROSS) < 0.305])
    return float(np.nansum(near[:, :30] - near[:, :-31:-1]))


def _follow(strip: Complex, edges: Array) -> Complex:
    """The strongest smooth edge from the traced end, as far as the film shows it."""
    below = _LEVELS > _ROW / 2
    strip, edges = strip[below], edges[below]
    seen = np.nan_to_num(edges)
    strength = np.median(seen[:8, np.abs(_ACROSS) < 0.3].max(1))
    if not strength > 0:
        return strip[:0, 0]
    gains = np.tanh(seen / strength)
    columns = np.arange(len(_ACROSS))
    sources = np.clip(columns + _MOVES[:, None], 0, len(columns) - 1)
    totals, choices = -0.5 * (_ACROSS / _START) ** 2, []
    for gain in gains:
        options = totals[sources] - _BEND * _MOVES[:, None] ** 2
        choices.append(sources[options.argmax(0), columns])
        totals = options.max(0) + gain
    path = [int(totals.argmax())]
    for choice in choices[:0:-1]:
        path.append(choice[path[-1]])
    cells = np.arange(len(path)), path[::-1]
    lasting = np.convolve(np.pad(gains[cells], 2, "edge"), np.ones(5) / 5, "valid")
    lost = np.isnan(edges[cells]) | (lasting < _FAINT)
    return strip[cells][: lost.argmax() if lost.any() else None]


def _even(cortex: Complex) -> Complex:
    """With a walk's spacing."""
    rows = np.arange(len(cortex))
    return np.interp(np.linspace(0, rows[-1], steps(rows[-1] * _ROW) + 1), rows, cortex)
