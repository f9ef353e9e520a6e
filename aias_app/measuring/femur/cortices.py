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
from aias_app.measuring.memory import Memory

_ENOUGH = 2.0  # with this much traced shaft, the film is not read
_ROW, _COLUMN = 0.1, 0.01  # the sides of a cell of the strip that is searched
_LEVELS = np.arange(-0.3, 3.01, _ROW)  # down the shaft from a side's traced end
_ACROSS = np.arange(-1, 1.001, _COLUMN)  # outwards from its line
_WITHIN_A_ROW = np.linspace(-0.4, 0.4, 6) * _ROW
_EDGE = np.arange(-6, 7) * np.exp(-0.5 * (np.arange(-6, 7) / 2) ** 2)
_MOVES = np.arange(-4, 5)  # columns a row
_BEND, _START = 0.06, 0.08  # the cost of a squared move, and the usual miss of a traced end
_FAINT = 0.2  # of the edge's usual strength: where it stays below this, the cortex is lost

# The brightness of a film at any places; NaN where it shows nothing.
Brightness = Callable[[Complex], Array]


def followed_shaft(femur: Femur, film: Brightness, memory: Memory) -> Shaft | None:
    """The shaft of an open tracing, with what the film shows of it beyond the tracing's ends."""
    points, radius = femur.walk.points, femur.head.radius
    traced = femur.shaft.length if femur.shaft else -np.inf
    ends = points[[0, -1]]
    far = femur.head.radii(ends)
    if traced >= _ENOUGH or not femur.sided or far.min() < 2 or far.max() > 8:
        return femur.shaft
    headings = ends - points[[steps(0.6), -1 - steps(0.6)]]
    down = np.angle(np.sum(headings / np.abs(headings)))
    # Rounded, so that an edit elsewhere on the outline leaves the search as it was.
    frame = complex(np.exp(np.round((np.log(radius) + 1j * down) * 20) / 20))
    found = memory.recall("cortices", (*ends, frame), lambda: _cortices(film, ends, frame))
    if found is None:
        return femur.shaft
    lateral, medial = (_even(cortex, radius) for cortex in found)
    longer, (first, last) = np.concatenate([lateral[::-1], points, medial]), femur.neck_indices
    walk = replace(femur.walk, points=longer, apex=femur.walk.apex + len(lateral))
    shaft = find_shaft(walk, femur.head, (first + len(lateral), last + len(lateral)))
    return shaft if shaft and shaft.length > traced and shaft.plausible(radius) else femur.shaft


def _cortices(film: Brightness, ends: Complex, frame: complex) -> tuple[Complex, Complex] | None:
    """From these two ends. The frame is a head radius down the shaft, which one pass corrects."""
    for _ in range(2):
        outwards = 1j * frame * np.copysign(1, ((ends[0] - ends[1]) / frame).imag)
        strips = [
            end + frame * _LEVELS[:, None] + side * outwards * _ACROSS
            for end, side in zip(ends, (1, -1), strict=True)
        ]
        # A film may show bone as dark. Either way its edge is the same on both sides.
        polarity = np.sign(sum(_contrast(film, strip) for strip in strips))
        below = (strip[_LEVELS > _ROW / 2] for strip in strips)
        one, other = (_follow(strip, polarity * _edges(film, strip, frame)) for strip in below)
        if (rows := min(len(one), len(other))) < 4:
            return None
        down = one[rows - 1] - one[rows // 3] + other[rows - 1] - other[rows // 3]
        frame = abs(frame) * down / abs(down)
    return one, other


def _edges(film: Brightness, strip: Complex, frame: complex) -> Array:
    """How fast the film darkens outwards in each cell; NaN off the film and at what is masked."""
    samples = film(strip[..., None] + frame * _WITHIN_A_ROW)
    means = samples.mean(2)
    # No tissue is perfectly even and the darkest of all: that is a label's mask, or the margin.
    black = np.pad(means <= np.fmin.reduce(samples, None), ((1, 1), (15, 15)))
    mask = sliding_window_view(black, 7, 1).min(2)
    near = sliding_window_view(mask[:-2] | mask[1:-1] | mask[2:], 25, 1).any(2)
    slopes = sliding_window_view(np.pad(means, ((0, 0), (6, 6)), "edge"), len(_EDGE), 1) @ _EDGE
    return np.where(near, np.nan, -slopes)


def _contrast(film: Brightness, strip: Complex) -> float:
    """How much brighter the film is just inside a traced end than just outside it."""
    near = film(strip[np.abs(_LEVELS) < 0.35][:, np.abs(_ACROSS) < 0.305])
    return float(np.nansum(near[:, :30] - near[:, :-31:-1]))


def _follow(strip: Complex, edges: Array) -> Complex:
    """The strongest smooth edge from the traced end, as far as the film shows it."""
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


def _even(cortex: Complex, radius: float) -> Complex:
    """With a walk's spacing."""
    rows = np.arange(len(cortex))
    return np.interp(
        np.linspace(0, rows[-1], steps(abs(cortex[-1] - cortex[0]) / radius) + 1), rows, cortex
    )
