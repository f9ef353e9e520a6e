"""Finding the parts of a proximal femur on an outline, and telling a femur from other shapes."""

from collections.abc import Iterator, Mapping
from dataclasses import dataclass

import numpy as np

from aias_app.curves import protocols
from aias_app.curves.alignment import Complex, as_complex
from aias_app.curves.circle import Circle, fit_circle
from aias_app.curves.curve import Array
from aias_app.curves.polyline import points_at, project
from aias_app.measuring.femur.head import ROUND, ROUNDISH, candidates, reliability
from aias_app.measuring.femur.neck import evened, narrowest, upper_comes_first
from aias_app.measuring.femur.shaft import Shaft, find_shaft
from aias_app.measuring.femur.walk import NotFound, Walk, steadied, steps, walk_over

_JUNCTIONS = (protocols.UPPER_JUNCTION, protocols.LOWER_JUNCTION)


@dataclass(frozen=True, eq=False)
class Femur:
    walk: Walk  # from the upper side, if that is known
    sided: bool  # whether it is
    head: Circle
    stray: float  # of the head's outline from its circle, in radii
    neck_indices: tuple[int, int]  # in the walk
    neck: tuple[complex, complex]  # the ends of the narrowest chord
    shaft: Shaft | None

    @property
    def neck_centre(self) -> complex:
        return (self.neck[0] + self.neck[1]) / 2

    @property
    def upper(self) -> Complex | None:
        """The walk from the top of the head to just past the upper neck."""
        first, last = self.neck_indices
        side = self.walk.points[max(0, first - steps(0.5)) : (first + last) // 2][::-1]
        return side if self.sided else None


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
                _check(femur, as_complex(points), closed)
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

    sided = upper_first is not None
    head, stray = _head(walk, head, first, last, sided)
    shaft = find_shaft(walk, head, (first, last))
    if shaft and shaft.length < 0.5 and not shaft.plausible(head.radius):
        shaft = None
    return Femur(walk, sided, head, stray, (first, last), neck, shaft)


def _head(walk: Walk, head: Circle, first: int, last: int, sided: bool) -> tuple[Circle, float]:
    """A better circle, and the outline's stray from it, between the indices of the neck's ends."""
    points, indices = walk.points[first : last + 1], np.arange(first, last + 1)
    start, end = (walk.index(name) for name in _JUNCTIONS)
    allowed = (indices >= (start or first)) & (indices <= (end or last))
    stray = 0.0
    for _ in range(3):
        bearings = _bearings(points, head.centre)
        trust = allowed * reliability(bearings if sided else 180 - np.abs(bearings - 180), stray)
        if np.sum(trust > 0.2) < steps(1):
            raise NotFound("no neck was found below the head")
        head = fit_circle(points, trust)
        stray = head.stray(points, allowed * reliability(bearings, 0.0))
    return head, stray


def _bearings(points: Complex, centre: complex) -> Array:
    """Degrees from the neck's axis, rising from 0 to 360 along a stretch from neck to neck."""
    turns = np.unwrap(np.angle((points - centre) * np.conj((points[0] + points[-1]) / 2 - centre)))
    return np.degrees(np.abs(turns))


def _check(femur: Femur, outline: Complex, closed: bool) -> None:
    """The limits, in head radii, lie well outside the range of human femurs."""
    walk, head, shaft = femur.walk, femur.head, femur.shaft
    if femur.stray > ROUNDISH:
        raise NotFound("no round head was found")
    width = abs(femur.neck[0] - femur.neck[1]) / head.radius
    length = abs(femur.neck_centre - head.centre) / head.radius
    if not (0.8 < width < 1.95 and length > 0.35):
        raise NotFound("no neck was found below the head")
    if walk.crosses_itself():
        raise NotFound("the outline crosses itself")
    distances, is_round = head.radii(walk.points), femur.stray < ROUND
    if shaft is None or shaft.length < 0.5:
        # Beyond the trochanters there may be one cortex at most, which runs straight away.
        beyond = 4.5 if is_round or shaft else 3.5
        far, reach = np.sum(distances > beyond), distances.max()
        fits = (
            far < steps(0.5 + 1.3 * max(0, reach - beyond)) + closed * steps(1.5)
            and (not closed or (reach > 3 and is_round))
            and femur.sided
            and width < 1.75
            and length > (0.4 if is_round else 0.5)
        )
    else:
        # A rod with a blunt end, such as a clavicle, has nothing that stands off the neck's axis.
        along_neck = (walk.points - head.centre) / (femur.neck_centre - head.centre) * length
        fits = (
            shaft.plausible(head.radius)
            and shaft.aside(outline).max() < 4.5 * head.radius
            and (is_round or np.abs(along_neck.imag[distances < 3.5]).max() > 1.25)
        )
    if not fits or np.sum(distances < 3.5) > steps(15):
        raise NotFound("no trochanter and shaft were found below the neck")
