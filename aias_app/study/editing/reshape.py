"""Changes to the shape of one outline. Its trimmed ends and its landmarks stay on the curve."""

from dataclasses import replace
from typing import Any

import numpy as np
from numpy.typing import ArrayLike

from aias_app.curves import polyline, spline
from aias_app.curves.curve import Array, Point
from aias_app.errors import InputError
from aias_app.study.state.outline import WHOLE, Outline

# All are shares of the curve's length.
SHORTEST = 0.02  # that trimming leaves
_ON_CURVE = 2e-3  # a landmark farther off was meant to be off, and does not follow the curve
_SAME_PLACE = 2e-3
_SMOOTHING = 1e-3

_CROWDING = 0.15  # of the spacing of handles


def with_handles(outline: Outline, handles: ArrayLike, **values: Any) -> Outline:
    """`values` are further fields to set, such as `closed` or `trim`."""
    new = replace(outline, handles=np.asarray(handles), **values)
    if min(len(outline.handles), len(new.handles)) < 2:
        return new
    trim, landmarks = new.trim, dict(outline.landmarks)
    if trim != WHOLE:
        ends = polyline.project(new.whole, outline.points[[0, -1]])[0]
        start, end = np.where(np.equal(trim, WHOLE), WHOLE, ends)
        trim = (start, end) if start < end else WHOLE
    if landmarks:
        points = np.array(list(landmarks.values()))
        gaps = polyline.project(outline.whole, points, outline.closed)[1]
        positions = polyline.project(new.whole, points, new.closed)[0]
        snapped = polyline.points_at(new.whole, positions, new.closed)
        followed = np.where(gaps[:, None] <= _ON_CURVE * _length(outline), snapped, points)
        landmarks = dict(zip(landmarks, map(tuple, followed), strict=True))
    return replace(new, trim=trim, landmarks=landmarks)


def handle_positions(outline: Outline) -> Array:
    """Where each handle lies along `outline.whole`."""
    arc = polyline.arc_lengths(outline.whole, outline.closed)
    step = 1 if len(outline.whole) == len(outline.handles) else spline.STEPS
    return arc[::step][: len(outline.handles)] / (arc[-1] or 1.0)


def move_handle(outline: Outline, index: int, point: Point) -> Outline:
    handles = outline.handles.copy()
    handles[index] = point
    return with_handles(outline, handles)


def insert_handle(outline: Outline, point: Point) -> tuple[Outline, int]:
    """With a handle at this point of the curve, and that handle's index."""
    index = int(np.searchsorted(handle_positions(outline), _position(outline, point)))
    index = min(max(index, 1), len(outline.handles) - (not outline.closed))
    return with_handles(outline, np.insert(outline.handles, index, point, axis=0)), index


def delete_handle(outline: Outline, index: int) -> Outline:
    if len(outline.handles) <= 3:
        raise InputError("An outline needs at least 3 points.")
    return with_handles(outline, np.delete(outline.handles, index, axis=0))


def trim(outline: Outline, end: int, point: Point) -> Outline:
    """Slide an open curve's start (0) or end (1) to the nearest place that it can take."""
    first, last = outline.trim
    low, high = (min(first + SHORTEST, 1), 1.0) if end else (0.0, max(last - SHORTEST, 0))
    share = polyline.project(polyline.stretch(outline.whole, low, high), point)[0][0]
    position = round(low + share * (high - low), 12)
    return replace(outline, trim=(first, position) if end else (position, last))


def cut(outline: Outline) -> Outline:
    """Without what was trimmed off, so that the ends are handles."""
    if outline.trim == WHOLE:
        return outline
    handles = np.vstack([outline.points[0], _between(outline, *outline.trim), outline.points[-1]])
    return replace(outline, handles=handles, trim=WHOLE)


def start_at(outline: Outline, point: Point) -> Outline:
    """A closed curve that starts here, and whose start the search leaves alone."""
    start = _position(outline, point)
    return with_handles(outline, [point, *_between(outline, start, start + 1)], keep_start=True)


def open_at(outline: Outline, point: Point) -> Outline:
    """A closed curve without the span between the two handles either side of this point."""
    after = int(np.searchsorted(handle_positions(outline), _position(outline, point), "right"))
    handles = np.roll(outline.handles, -after, axis=0)
    return with_handles(outline, handles, closed=False, keep_start=False)


def reverse(outline: Outline) -> Outline:
    """Swap an open curve's ends; walk a closed one the other way from the same start."""
    last, (start, end) = len(outline.handles) - 1, outline.trim
    order = [0, *range(last, 0, -1)] if outline.closed else range(last, -1, -1)
    handles, doubt = outline.handles[order], outline.doubt[::-1]
    return replace(outline, handles=handles, trim=(1 - end, 1 - start), doubt=doubt)


def distance(outline: Outline, point: Point) -> float:
    return float(polyline.project(outline.points, point, outline.closed)[1][0])


def smooth(outline: Outline) -> Outline:
    """As a spline with few handles, within a thousandth of its length."""
    if outline.defect:
        raise InputError(f"This curve {outline.defect}.")
    handles = spline.handles_for(outline.points, outline.closed, _SMOOTHING * _length(outline))
    return with_handles(outline, handles, smooth=True, trim=WHOLE)


def redraw(outline: Outline, handles: Array, rejoins: bool) -> Outline:
    """Put a stretch that starts on the curve in place of the one that it runs beside.

    If it `rejoins`, it ends on the curve too. If not, it ends an open curve, or lengthens it.
    """
    outline = cut(outline)
    stretch = spline.through(handles)
    new = handles if outline.smooth else stretch
    start, end = _position(outline, stretch[0]), _position(outline, stretch[-1])
    if outline.closed:
        ahead = (end - start) % 1
        middle = polyline.points_at(stretch, 0.5)
        if (_position(outline, middle) - start) % 1 > ahead:
            start, ahead, new = end, 1 - ahead, new[::-1]
        ring = np.vstack([new, _between(outline, start + ahead, start + 1)])
        first = np.hypot(*(ring - outline.handles[0]).T).argmin()
        return with_handles(outline, np.roll(ring, -first, axis=0))
    if not rejoins:
        at_an_end = min(start, 1 - start) < _SAME_PLACE
        end = float(start > 0.5 if at_an_end else _runs_forward(outline, start, stretch))
    if end < start or end == 0:
        start, end, new = end, start, new[::-1]
    before, after = _between(outline, -1, start), _between(outline, end, 2)
    return with_handles(outline, np.vstack([before, new, after]))


def _runs_forward(outline: Outline, start: float, stretch: Array) -> bool:
    behind, ahead = polyline.points_at(outline.whole, [start - SHORTEST, start + SHORTEST])
    return bool((ahead - behind) @ (polyline.points_at(stretch, 0.2) - stretch[0]) > 0)


def _between(outline: Outline, start: float, end: float) -> Array:
    """The handles between two positions, which may go round a closed curve past 1."""
    positions, handles = handle_positions(outline), outline.handles
    if outline.closed:
        positions, handles = np.append(positions, positions + 1), np.vstack([handles, handles])
    # A handle right beside a new one would put a kink in a spline.
    margins = _CROWDING * np.gradient(positions) if outline.smooth else 1e-9
    return handles[(positions > start + margins) & (positions < end - margins)]


def _position(outline: Outline, point: ArrayLike) -> float:
    return float(polyline.project(outline.whole, point, outline.closed)[0][0])


def _length(outline: Outline) -> float:
    return float(polyline.arc_lengths(outline.whole, outline.closed)[-1])
