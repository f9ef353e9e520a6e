"""The femoral neck: its narrowest chord, and which of its sides is the upper one."""

from dataclasses import replace

import numpy as np

from aias_app.curves import protocols
from aias_app.curves.alignment import Complex
from aias_app.curves.circle import Circle
from aias_app.measuring.femur.walk import NotFound, Walk, steps

_REACH = 2.1  # head radii from the head's centre; the shaft, which is narrower still, is beyond
_OVER_THE_HEAD = 3.5  # head radii of outline between the ends of a chord, at least
# The weights that give the middle of the least-squares parabola through a stretch of a walk.
_PARABOLA = np.linalg.pinv(np.vander(np.arange(-steps(0.3), steps(0.3) + 1), 3))[-1]
_UPPER = (protocols.UPPER_JUNCTION, protocols.UPPER_NECK, protocols.GREATER_TROCHANTER)
_LOWER = (protocols.LOWER_JUNCTION, protocols.LOWER_NECK, protocols.LESSER_TROCHANTER)


def narrowest(walk: Walk, head: Circle) -> tuple[int, int]:
    """The indices of the shortest chord across the neck. Neck landmarks fix its ends."""
    beyond = np.flatnonzero(head.radii(walk.points) > _REACH)
    before = np.arange(beyond[beyond < walk.apex].max(initial=-1) + 1, walk.apex - steps(0.5))
    after = np.arange(
        walk.apex + steps(0.5), beyond[beyond > walk.apex].min(initial=len(walk.points))
    )
    for name in (protocols.UPPER_NECK, protocols.LOWER_NECK):
        if (index := walk.index(name)) is not None:
            if index < walk.apex:
                before = np.array([index])
            else:
                after = np.array([index])
    widths = np.abs(walk.points[before, None] - walk.points[after])
    widths[after - before[:, None] < steps(_OVER_THE_HEAD)] = np.inf
    if not np.isfinite(widths).any():
        raise NotFound("no neck was found below the head")
    row, column = np.unravel_index(widths.argmin(), widths.shape)
    if before[row] == 0 or after[column] == len(walk.points) - 1:
        raise NotFound("the outline ends before the narrowest part of the neck")
    return int(before[row]), int(after[column])


def evened(walk: Walk) -> Walk:
    """Without the tracing's wobble, for the shortest of many noisy chords is too short.

    No point moves by more than that wobble, so that a true notch keeps its depth.
    """
    points, half = walk.points.copy(), len(_PARABOLA) // 2
    moves = np.convolve(points, _PARABOLA, "same")[half:-half] - points[half:-half]
    sizes = np.abs(moves) + 1e-300
    points[half:-half] += moves * np.minimum(1, 2.5 * np.median(sizes) / sizes)
    return replace(walk, points=points)


def upper_comes_first(walk: Walk, head: Circle, neck: tuple[int, int]) -> bool | None:
    """Whether the walk starts on the greater trochanter's side; None if nothing tells."""
    for name in (*_UPPER, *_LOWER):
        if (index := walk.index(name)) is not None:
            return (index < walk.apex) == (name in _UPPER)
    sides = walk.points[neck[0] :: -1], walk.points[neck[1] :]
    axis = (sides[0][0] + sides[1][0]) / 2 - head.centre
    first, second = (_flare(side, head.centre, axis) for side in sides)
    # The shaft leaves the neck towards its lower side, so the upper outline ends up turning in.
    upper = sides[0] if first < second else sides[1]
    if len(upper) < steps(1.8) or min(first, second) > 15 or abs(first - second) < 20:
        return None
    return first < second


def _flare(side: Complex, centre: complex, axis: complex) -> float:
    """The degrees by which a side heads away from the neck's axis, well beyond the neck."""
    end = min(len(side) - 1, steps(3.5))
    outward = np.sign(((side[0] - centre) * axis.conjugate()).imag)
    return float(outward * np.angle((side[end] - side[end // 2]) * axis.conjugate(), deg=True))
