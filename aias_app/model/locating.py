"""Finding where marks that another tool made lie along their curve."""

import numpy as np

from aias_app.curves.alignment import as_complex
from aias_app.curves.curve import Array, Curve
from aias_app.curves.polyline import arc_lengths, points_at, project
from aias_app.errors import InputError

_FARTHEST = 0.02  # that a mark may lie from its curve, as a share of the curve's length
_STOPS = 2048


def locate(curve: Curve, marks: Array) -> Array:
    """A row of `Result.positions` for (n, 2) marks in the curve's own coordinates."""
    points, marks, closed = curve.points * curve.axes, marks * curve.axes, curve.closed
    if not np.isfinite(marks).all():
        raise InputError(f"a mark of {curve.name} is no finite number")
    nearest, distances = project(points, marks, closed)
    allowed = _FARTHEST * arc_lengths(points, closed)[-1]
    if distances.max() > allowed:
        raise InputError(
            f"mark {distances.argmax() + 1} lies off the curve {curve.name}:"
            " marks must be in each curve's own coordinates, not aligned"
        )
    start = nearest[0] if closed else 0.0
    ways = [(start, 1), (start if closed else 1.0, -1)]
    for origin, sign in ways:
        along = (nearest - origin) * sign
        along = along % 1 if closed else along
        if (np.diff(along) >= 0).all():
            return origin + sign * np.append(along, [1.0] * closed)
    # The nearest point is the wrong one where a curve crosses or touches itself.
    walks = [origin + sign * np.linspace(0, 1, _STOPS + 1) for origin, sign in ways]
    found = [_in_order(points_at(points, walk, closed), marks) for walk in walks]
    way = int(found[1][1].sum() < found[0][1].sum())
    (stops, distances), (origin, sign) = found[way], ways[way]
    if distances.max() > allowed:
        raise InputError(f"the marks of {curve.name} do not follow each other along it")
    along = stops / _STOPS
    finer = (nearest - origin) * sign - along
    finer -= np.rint(finer) * closed
    along = np.maximum.accumulate(along + finer * (np.abs(finer) < 2 / _STOPS))
    return origin + sign * np.append(along, [1.0] * closed)


def _in_order(walk: Array, marks: Array) -> tuple[np.ndarray, Array]:
    """The stop of the walk for each mark, never going back, that leaves the least distance."""
    apart = np.abs(as_complex(marks)[:, None] - as_complex(walk))
    # The least distance of the marks from each one on, if that one takes each stop.
    ahead = apart.copy()
    for mark in reversed(range(len(marks) - 1)):
        ahead[mark] += np.minimum.accumulate(ahead[mark + 1, ::-1])[::-1]
    stops, stop = np.empty(len(marks), dtype=np.intp), 0
    for mark, costs in enumerate(ahead):
        stops[mark] = stop = stop + int(costs[stop:].argmin())
    return stops, apart[np.arange(len(marks)), stops]
