"""Whether the empty rows, remarks or repeated headers in a list of points part several curves."""

from itertools import pairwise

import numpy as np

from aias_app.curves.curve import Array
from aias_app.errors import InputError
from aias_app.formats.layouts import ends_meet

_FEWEST_POINTS = 3
_LEAP = 3  # times the longest step on either side


def curve_starts(points: Array, lines: np.ndarray) -> list[int]:
    """The rows at which a curve begins. A gap that one curve simply runs through parts nothing."""
    if lines[-1] - lines[0] < len(lines):
        return [0]
    skips = np.diff(lines)
    starts = [0, *(np.flatnonzero(skips > skips.min()) + 1).tolist()]
    blocks = np.split(points, starts[1:])
    verdicts = {
        start: _are_two(*pair)
        for start, pair in zip(starts[1:], pairwise(blocks), strict=True)
        if min(map(len, pair)) >= _FEWEST_POINTS
    }
    if not any(verdicts.values()):
        return [0]
    if doubtful := [start for start in starts[1:] if not verdicts.get(start)]:
        raise InputError(
            f"holds several curves, and it is unclear whether one begins at line "
            f"{lines[doubtful[0]]}: add a column of IDs"
        )
    return starts


def _are_two(first: Array, second: Array) -> bool:
    steps = np.abs(np.diff(np.concatenate([first, second]) @ [1, 1j]))
    leap, others = steps[len(first) - 1], np.delete(steps, len(first) - 1)
    begins_anew = abs((second[0] - first[0]) @ [1, 1j]) < leap / 2 and leap > others.max()
    return leap > _LEAP * others.max() or begins_anew or ends_meet([first, second])
