"""A fit as a person edits it, and its correction."""

from dataclasses import replace

import numpy as np

from aias_app.curves import polyline, spline
from aias_app.curves.curve import Array, Point
from aias_app.imaging.autotrace.edges.correction import Correction
from aias_app.imaging.autotrace.search import Fit
from aias_app.study.editing import reshape
from aias_app.study.state.outline import Outline
from aias_app.study.state.reading import Reading, Signature
from aias_app.study.state.specimen import Specimen

_TOLERANCE = 8e-4  # of its length: how closely an outline's spline follows its fit
_DOUBTS = 64  # that are kept along an outline
# The stretch to either side that follows a pull: this share of the outline, and so many pulls more.
_LEAST_REACH, _REACH_A_PULL, _MOST_REACH = 0.02, 2.0, 0.15


def as_specimen(fit: Fit) -> Specimen:
    """To review, with few handles, and as yet no ID or film."""
    outlines = {}
    for part in fit.topology.structures:
        points = fit.of(part.name, fit.marks)
        along = polyline.arc_lengths(points, part.closed)
        evenly = np.linspace(0, along[-1], _DOUBTS)
        doubt = np.interp(evenly, along[: len(points)], fit.of(part.name, fit.doubt)).round(2)
        handles = spline.handles_for(points, part.closed, _TOLERANCE * along[-1])
        outlines[part.name] = Outline(handles, True, part.closed, doubt=tuple(doubt.tolist()))
    found = Reading(
        outlines,
        fit.free_points,
        status="to review",
        time=Signature().time,
        automatic=True,
        confidence=fit.confidence,
        doubts={name: round(fit.of(name, fit.doubt).item(), 2) for name in fit.topology.points},
    )
    return Specimen("", (found,), side=fit.side)


def pull(outline: Outline, correction: Correction, index: int, target: Point) -> Outline:
    """With this handle pinned at `target`, and the stretch round it fitted again.

    The farther the pull, the longer that stretch. It ends at a handle, and never passes a pin.
    """
    handles, count = outline.handles, len(outline.handles)
    length = polyline.arc_lengths(outline.whole, outline.closed)[-1]
    positions = reshape.handle_positions(outline)
    reach = _LEAST_REACH + _REACH_A_PULL * np.hypot(*(target - handles[index])) / length
    (first, before), (last, after) = (
        _anchor(outline, positions, index, way, min(reach, _MOST_REACH)) for way in (-1, 1)
    )
    up_to, on_from = correction.pull(positions[index], target, before, after)
    new = [
        *_inner_handles(up_to, _TOLERANCE * length * (first < index)),
        target,
        *_inner_handles(on_from, _TOLERANCE * length * (last > index)),
    ]
    gone = {k % count for k in (index, *range(first + 1, last))}
    pieces = [new if k == index else [] if k in gone else [h] for k, h in enumerate(handles)]
    moved = reshape.with_handles(outline, [handle for piece in pieces for handle in piece])
    apart = np.linspace(0, 1, len(outline.doubt)) - positions[index]
    apart -= np.rint(apart) * outline.closed
    doubt = np.where((-before < apart) & (apart < after), 0, outline.doubt)
    return replace(pinned(moved, target), doubt=tuple(doubt.tolist()))


def pinned(outline: Outline, handle: Point) -> Outline:
    """With one more pin, and without those whose handles have gone."""
    places = set(map(tuple, outline.handles.tolist()))
    pins = dict.fromkeys([*outline.pins, (float(handle[0]), float(handle[1]))])
    return replace(outline, pins=tuple(pin for pin in pins if pin in places))


def _anchor(
    outline: Outline, positions: Array, index: int, way: int, reach: float
) -> tuple[int, float]:
    """The handle that stays on one side, counted on past a closed curve's start, and how far."""
    count, at, apart = len(positions), index, 0.0
    while apart < reach and abs(at - index) < (count - 1) // 2 + (not outline.closed):
        if not (outline.closed or 0 <= at + way < count):
            break
        at += way
        apart = abs(positions[at % count] + at // count - positions[index])
        if tuple(outline.handles[at % count]) in outline.pins:
            break
    return at, apart


def _inner_handles(stretch: Array, tolerance: float) -> Array:
    return spline.handles_for(stretch, False, tolerance)[1:-1] if tolerance else stretch[:0]
