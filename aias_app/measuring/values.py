"""The constructions that give numbers."""

from collections.abc import Iterator

import numpy as np

from aias_app.curves.circle import Circle
from aias_app.measuring.figures import Contour, Line, Spot, Unmeasurable
from aias_app.measuring.shapes import crossing
from aias_app.measuring.step import (
    ANGLE,
    AREA,
    CIRCLE,
    CURVE,
    GROUP,
    LENGTH,
    LIKE_ITS_INPUTS,
    LINE,
    NUMBERS,
    PERCENT,
    POINT,
    RATIO,
    Step,
    kind,
)

_ARC = 0.3  # the size of an angle's arc, as a share of its shorter arm
RULER, PROTRACTOR = "ruler", "protractor"


@kind("distance", LENGTH, "The distance from {0} to {1}", POINT, (POINT, LINE, CURVE))
def distance(step: Step, spot: Spot, target: Spot | Line | Contour) -> float:
    if isinstance(target, Contour):
        end = complex(target.nearest(spot.at)[0])
    elif isinstance(target, Line):
        end = target.foot(spot.at)
        step.draw(target.start, target.end, end)
    else:
        end = target.at
    step.draw(spot.at, end)
    return abs(end - spot.at)


@kind("distance along", LENGTH, "From {0} to {1} in the direction of {2}", POINT, POINT, LINE)
def distance_along(step: Step, start: Spot, end: Spot, line: Line) -> float:
    reach = ((end.at - start.at) / line.direction).real
    step.draw(start.at, start.at + reach * line.direction, end.at)
    return reach


@kind("length", LENGTH, "The length of {0}", (LINE, CURVE))
def length(step: Step, shape: Line | Contour) -> float:
    step.draw(*((shape.start, shape.end) if isinstance(shape, Line) else shape.path))
    return shape.length


@kind("diameter", LENGTH, "The diameter of {0}", CIRCLE)
def diameter(step: Step, circle: Circle) -> float:
    return 2 * circle.radius


@kind("width", LENGTH, "The extent of {0} across the image", (CURVE, GROUP))
def width(step: Step, curve: Contour) -> float:
    return _extent(step, curve, 1, ("left", "right"))


@kind("height", LENGTH, "The extent of {0} down the image", (CURVE, GROUP))
def height(step: Step, curve: Contour) -> float:
    return _extent(step, curve, 1j, ("top", "bottom"))


def _extent(step: Step, curve: Contour, direction: complex, ends: tuple[str, str]) -> float:
    reaches = (curve.points / direction).real
    start, end = (
        step.grip(f"{step.name} {name}", complex(curve.points[index]))
        for name, index in zip(ends, (reaches.argmin(), reaches.argmax()), strict=True)
    )
    across = Line((start + end) / 2, (start + end) / 2 + direction)
    step.draw(start, across.foot(start), across.foot(end), end)
    return abs(((end - start) / direction).real)


@kind("area", AREA, "The area within {0}", (CURVE, CIRCLE))
def area(step: Step, shape: Contour | Circle) -> float:
    if isinstance(shape, Circle):
        return np.pi * shape.radius**2
    step.draw(*shape.points, shape.points[0])
    points = shape.points - shape.points[0]
    return abs(float(np.sum(points[:-1].conj() * points[1:]).imag)) / 2


@kind("angle at", ANGLE, "The angle from {0}, at {1}, to {2}", POINT, POINT, POINT)
def angle_at(step: Step, one: Spot, corner: Spot, other: Spot) -> float:
    arms = Line(corner.at, one.at), Line(corner.at, other.at)
    step.draw(one.at, corner.at, other.at)
    return abs(_sweep(step, corner.at, *arms, min(arm.length for arm in arms)))


@kind("angle between", ANGLE, "The angle between the directions of {0} and {1}", LINE, LINE)
def angle_between(step: Step, one: Line, other: Line) -> float:
    size = max(one.length, other.length)
    nearly_parallel = abs((other.direction / one.direction).imag) < 0.2
    corner = other.start if nearly_parallel else crossing(step, one, other).at
    for line in (one, other):
        step.draw(line.foot(corner), line.start, line.end)
    return abs(_sweep(step, corner, one, other, min(size, 2 * min(one.length, other.length))))


@kind("signed angle", ANGLE, "The angle from {0} to {1}, positive towards {2}", LINE, LINE, LINE)
def signed_angle(step: Step, zero: Line, line: Line, positive: Line) -> float:
    step.draw(line.start + zero.direction * line.length, line.start, line.end)
    if zero.length > line.length / 2 and abs(zero.end - line.start) < line.length / 4:
        step.draw(zero.start, zero.end)  # the two axes of a limb
    sweep = _sweep(step, line.start, zero, line, line.length)
    return sweep * (1 if (positive.direction / zero.direction).imag >= 0 else -1)


def _sweep(step: Step, corner: complex, one: Line, other: Line, size: float) -> float:
    """The degrees from one direction to the other, clockwise on the image, drawn as an arc."""
    sweep = float(np.angle(other.direction / one.direction))
    step.draw_arc(corner, one.direction, sweep, _ARC * size)
    return float(np.degrees(sweep))


@kind("ratio", RATIO, "{number} times {0} over {1}", NUMBERS, NUMBERS, number=1)
def ratio(step: Step, above: float, below: float) -> float:
    if not below:
        raise Unmeasurable("A ratio's divisor is zero")
    return step.number * above / below


@kind("percentage", PERCENT, "{0} in % of {1}", NUMBERS, NUMBERS)
def percentage(step: Step, part: float, whole: float) -> float:
    step.number = 100
    return ratio(step, part, whole)


@kind("sum", LIKE_ITS_INPUTS, "{0} plus {1}", NUMBERS, NUMBERS)
def total(step: Step, one: float, other: float) -> float:
    return one + other


@kind("difference", LIKE_ITS_INPUTS, "{0} less {1}", NUMBERS, NUMBERS)
def difference(step: Step, one: float, other: float) -> float:
    return one - other


@kind(RULER, LENGTH, "A distance that is drawn on each specimen with the ruler")
def ruler(step: Step) -> float:
    return distance(step, *_drawn(step, RULER))


@kind(PROTRACTOR, ANGLE, "An angle that is drawn on each specimen with the angle tool")
def protractor(step: Step) -> float:
    return angle_at(step, *_drawn(step, PROTRACTOR))


def drawn_points(name: str, tool: str) -> list[str]:
    """The names under which a ruler's or an angle's points are kept among the corrections."""
    ends = ("start", "end") if tool == RULER else ("start", "corner", "end")
    return [f"{name} {end}" for end in ends]


def _drawn(step: Step, tool: str) -> Iterator[Spot]:
    for name in drawn_points(step.name, tool):
        if name not in step.corrections:
            raise Unmeasurable  # with no reason: most rulers are drawn on few specimens
        step.grips[name] = step.corrections[name]
        yield Spot(step.grips[name])
