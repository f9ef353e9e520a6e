"""Finding the parts of a proximal femur on an outline, and telling a femur from other shapes."""

from collections.abc import Iterator, Mapping
from dataclasses import dataclass

import numpy as np

from aias_app.curves import protocols
from aias_app.curves.alignment import Complex, as_complex
from aias_app.curves.curve import Array
from aias_app.curves.polyline import points_at, project
from aias_app.femur.head import ROUND, ROUNDISH, Circle, candidates, fit_circle
from aias_app.femur.junction import departure, junction
from aias_app.femur.neck import evened, narrowest, upper_comes_first
from aias_app.femur.shaft import Shaft, find_shaft
from aias_app.femur.walk import NotFound, Walk, steadied, steps, walk_over

_JUNCTIONS = (protocols.UPPER_JUNCTION, protocols.LOWER_JUNCTION)
# Degrees from the neck's axis beyond which the outline is surely the head's, even with a cam.
_CLEAR_OF_CAM, _CLEAR_OF_NECK = 100, 70
_STANDS_OUT = 1.5  # times the stray from its circle that the head has without the bump


@dataclass(frozen=True, eq=False)
class Femur:
    head: Circle
    arc: Complex  # the stretch of outline that is taken for the head
    neck: tuple[complex, complex]  # the ends of the narrowest chord
    junction: complex | None  # where the upper outline leaves the head, if it is known to be upper
    shaft: Shaft | None

    @property
    def neck_centre(self) -> complex:
        return (self.neck[0] + self.neck[1]) / 2


def find_femur(points: Array, closed: bool, landmarks: Mapping[str, complex]) -> Femur:
    """Raises `NotFound` with the reason why the likeliest head was no femur's."""
    points = steadied(points)
    # Whoever marks both junctions says that this is a femur, however odd.
    vouched = all(name in landmarks for name in _JUNCTIONS)
    heads = _marked_head(points, closed, landmarks) if vouched else candidates(points, closed)
    reasons = []
    for position, circle in heads:
        try:
            walk = walk_over(points, closed, position, circle.radius, landmarks)
            # A flat stretch gives too large a circle: start again from all that is above the neck.
            first, last = narrowest(walk, circle)
            top, margin = walk.points[(first + last) // 2], (last - first) // 8
            head = fit_circle(walk.points[first + margin : last - margin])
            position = project(points, (top.real, top.imag), closed)[0][0]
            walk = walk_over(points, closed, position, head.radius, landmarks)
            femur = _parts(walk, head)
            if not vouched:
                _check(femur, walk, as_complex(points), closed)
            return femur
        except NotFound as reason:
            reasons.append(reason)
    raise reasons[0] if reasons else NotFound("no round head was found")


def _marked_head(
    points: Array, closed: bool, landmarks: Mapping[str, complex]
) -> Iterator[tuple[float, Circle]]:
    marks = [(landmarks[name].real, landmarks[name].imag) for name in _JUNCTIONS]
    first, last = np.sort(project(points, marks, closed)[0])
    if closed and last - first > 0.5:
        first, last = last, first + 1
    arc = as_complex(points_at(points, np.linspace(first, last, 32), closed))
    if last - first > 0.01 and abs(arc[0] - arc[-1]) < 0.9 * np.abs(np.diff(arc)).sum():
        yield (first + last) / 2 % 1, fit_circle(arc)


def _parts(walk: Walk, head: Circle) -> Femur:
    even = evened(walk)
    first, last = narrowest(even, head)
    upper_first = upper_comes_first(walk, head, (first, last))
    if upper_first is False:
        walk, even = walk.reversed(), even.reversed()
        first, last = len(walk.points) - 1 - last, len(walk.points) - 1 - first
    points = even.points
    neck = (
        walk.landmarks.get(protocols.UPPER_NECK, complex(points[first])),
        walk.landmarks.get(protocols.LOWER_NECK, complex(points[last])),
    )

    head, arc, leaves = _head(walk, head, first, last)
    leaves = walk.landmarks.get(protocols.UPPER_JUNCTION, leaves)
    shaft = find_shaft(walk, head, (first, last))
    return Femur(head, arc, neck, None if upper_first is None else leaves, shaft)


def _head(walk: Walk, rough: Circle, first: int, last: int) -> tuple[Circle, Complex, complex]:
    """The circle, its arc and the upper junction, between the indices of the neck's ends."""
    points = walk.points
    axis = (points[first] + points[last]) / 2 - rough.centre
    bearings = np.abs(np.angle((points[first:last] - rough.centre) * np.conj(axis), deg=True))
    past_cam = first + np.flatnonzero(bearings > _CLEAR_OF_CAM)
    if len(past_cam) < steps(1):
        raise NotFound("no neck was found below the head")
    top = int(past_cam[len(past_cam) // 2])
    upper = points[max(0, first - steps(0.5)) : top + 1][::-1]
    marked_start, marked_end = (walk.index(name) for name in _JUNCTIONS)
    past_neck = first + np.flatnonzero(bearings > _CLEAR_OF_NECK)
    start, end = past_cam[0], past_neck[-1]
    # The arc starts clear of any cam, and grows as far as the outline keeps to its circle.
    for _ in range(2):
        stop = (marked_end or end) + 1
        arc = points[marked_start or start : stop]
        if len(arc) < steps(1):
            raise NotFound("the head-neck junctions leave too little of the head")
        head = fit_circle(arc)
        noise = head.stray(arc)
        on_upper = departure(upper, head, noise)
        on_lower = departure(points[top : last + 1], head, noise)
        # A bump is one only if it stands out from the unevenness of the rest of the head.
        whole = points[past_neck[0] : stop]
        bump = noise < ROUND and fit_circle(whole).stray(whole) > _STANDS_OUT * noise
        latest = past_cam[0] if bump else past_neck[0]
        start = min(latest, max(first, top - on_upper) + steps(0.1))
        end = max(past_cam[-1], top + on_lower - steps(0.1))
    return head, arc, junction(upper, head, noise, walk.blur)


def _check(femur: Femur, walk: Walk, outline: Complex, closed: bool) -> None:
    """The limits, in head radii, lie well outside the range of human femurs."""
    head, shaft = femur.head, femur.shaft
    if head.stray(femur.arc) > ROUNDISH:
        raise NotFound("no round head was found")
    width = abs(femur.neck[0] - femur.neck[1]) / head.radius
    length = abs(femur.neck_centre - head.centre) / head.radius
    if not (0.8 < width < 1.95 and length > 0.35):
        raise NotFound("no neck was found below the head")
    if walk.crosses_itself():
        raise NotFound("the outline crosses itself")
    distances = head.radii(walk.points)
    if shaft is None:
        # Beyond the trochanters there may be one cortex at most, which runs straight away.
        is_round = head.stray(femur.arc) < ROUND
        beyond = 4.5 if is_round else 3.5
        far, reach = np.sum(distances > beyond), distances.max()
        fits = (
            far < steps(0.5 + 1.3 * max(0, reach - beyond)) + closed * steps(1.5)
            and (not closed or (reach > 3 and is_round))
            and femur.junction is not None
            and width < 1.75
            and length > 0.6
        )
    else:
        widths = np.abs(shaft.lateral - shaft.medial) / head.radius
        fits = (
            widths.min() > 0.7
            and widths.max() < min(2.2, 1.7 * widths.min())
            and shaft.aside(shaft.midpoints).max() < 0.15 * head.radius
            and shaft.aside(outline).max() < 4.5 * head.radius
        )
    if not fits or np.sum(distances < 3.5) > steps(15):
        raise NotFound("no trochanter and shaft were found below the neck")
