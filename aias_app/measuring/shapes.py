"""The constructions of plane geometry that give points, lines, circles and curves."""

import numpy as np
from numpy.polynomial import Polynomial

from aias_app.curves.alignment import Complex, as_points
from aias_app.curves.circle import Circle, fit_circle
from aias_app.curves.curve import Array, defect
from aias_app.measuring.figures import Contour, Line, Spot, Unmeasurable
from aias_app.measuring.step import CIRCLE, CURVE, GROUP, LENGTH, LINE, POINT, Step, kind

_EXTENDED = CURVE, CIRCLE, GROUP
_SAMPLES = 256


@kind("centre", POINT, "The centre of {0}", (CURVE, CIRCLE, LINE))
def centre(step: Step, shape: Contour | Circle | Line) -> Spot:
    if isinstance(shape, Circle):
        return Spot(shape.centre)
    if isinstance(shape, Line):
        return Spot((shape.start + shape.end) / 2)
    mean = complex(shape.even(_SAMPLES).mean())
    path = shape.path - mean
    areas = (path[:-1].conj() * path[1:]).imag
    # A figure of eight encloses nothing in all.
    if shape.closed and abs(areas.sum()) > 0.5 * np.abs(areas).sum():
        mean += complex(areas @ (path[:-1] + path[1:]) / (3 * areas.sum()))
    return Spot(step.grip(step.name, mean) if shape.closed else mean)


@kind("midpoint", POINT, "Halfway between {0} and {1}", POINT, POINT)
def midpoint(step: Step, one: Spot, other: Spot) -> Spot:
    return Spot((one.at + other.at) / 2)


def _extreme(step: Step, shape: Contour | Circle, direction: complex) -> Spot:
    if isinstance(shape, Circle):
        return Spot(shape.centre + shape.radius * direction)
    found = complex(shape.points[(shape.points / direction).real.argmax()])
    return Spot(step.grip(step.name, found, shape))


@kind("highest point", POINT, "The highest point of {0}", _EXTENDED)
def highest(step: Step, shape: Contour | Circle) -> Spot:
    return _extreme(step, shape, -1j)


@kind("lowest point", POINT, "The lowest point of {0}", _EXTENDED)
def lowest(step: Step, shape: Contour | Circle) -> Spot:
    return _extreme(step, shape, 1j)


@kind("leftmost point", POINT, "The point of {0} farthest to the image's left", _EXTENDED)
def leftmost(step: Step, shape: Contour | Circle) -> Spot:
    return _extreme(step, shape, -1)


@kind("rightmost point", POINT, "The point of {0} farthest to the image's right", _EXTENDED)
def rightmost(step: Step, shape: Contour | Circle) -> Spot:
    return _extreme(step, shape, 1)


@kind("farthest along", POINT, "The point of {0} farthest in the direction of {1}", _EXTENDED, LINE)
def farthest_along(step: Step, shape: Contour | Circle, line: Line) -> Spot:
    return _extreme(step, shape, line.direction)


def _end(step: Step, curve: Contour, direction: complex) -> Spot:
    if curve.closed:
        raise Unmeasurable("A closed curve has no ends")
    ends = curve.points[[0, -1]]
    return Spot(step.grip(step.name, complex(ends[(ends / direction).real.argmax()])))


@kind("forward end", POINT, "The end of {0} that lies in the direction of {1}", CURVE, LINE)
def forward_end(step: Step, curve: Contour, line: Line) -> Spot:
    return _end(step, curve, line.direction)


@kind("backward end", POINT, "The end of {0} that lies against the direction of {1}", CURVE, LINE)
def backward_end(step: Step, curve: Contour, line: Line) -> Spot:
    return _end(step, curve, -line.direction)


@kind("nearest point", POINT, "The point of {0} nearest to {1}", (CURVE, LINE), POINT)
def nearest(step: Step, shape: Contour | Line, spot: Spot) -> Spot:
    if isinstance(shape, Line):
        return Spot(shape.foot(spot.at))
    return Spot(step.grip(step.name, complex(shape.nearest(spot.at)[0]), shape))


@kind("point along", POINT, "On {0}, {number} times {1} from its start", LINE, LENGTH, number=0.5)
def point_along(step: Step, line: Line, length: float) -> Spot:
    return Spot(line.start + line.direction * length * step.number)


@kind("crossing", POINT, "Where {0} first meets {1}", LINE, (LINE, CURVE, CIRCLE))
def crossing(step: Step, line: Line, shape: Line | Contour | Circle) -> Spot:
    if isinstance(shape, Line):
        start, heading = complex(line.seen(shape.start)), shape.direction / line.direction
        if abs(heading.imag) < 1e-6:
            raise Unmeasurable("Two lines are parallel, and never meet")
        return Spot(shape.start - shape.direction * start.imag / heading.imag)
    curve = shape if isinstance(shape, Contour) else Contour(shape.rim)
    path = line.seen(curve.path)
    edges = np.flatnonzero((path[:-1].imag < 0) != (path[1:].imag < 0))
    before, after = path[edges], path[edges + 1]
    reaches = (before + (after - before) * before.imag / (before.imag - after.imag)).real
    if not (reaches >= 0).any():
        raise Unmeasurable(f"The line does not meet the curve, so there is no {step.name}")
    found = line.start + line.direction * float(reaches[reaches >= 0].min())
    return Spot(step.grip(step.name, found, curve))


@kind("other side", POINT, "{0} on the film's other side", POINT)
def other_side(step: Step, spot: Spot) -> Spot:
    if spot.twin is None:
        raise Unmeasurable("The point is not placed on the film's other side")
    return Spot(spot.twin, spot.at)


@kind("line", LINE, "From {0} to {1}", POINT, POINT)
def line_through(step: Step, start: Spot, end: Spot) -> Line:
    return Line(start.at, end.at)


@kind("perpendicular", LINE, "From {0}, at a right angle, to {1}", LINE, POINT)
def perpendicular(step: Step, line: Line, spot: Spot) -> Line:
    return Line(line.foot(spot.at), spot.at)


@kind("parallel", LINE, "In the direction of {0}, from {1}", LINE, POINT)
def parallel(step: Step, line: Line, spot: Spot) -> Line:
    return Line(spot.at, spot.at + line.end - line.start)


@kind("image horizontal", LINE, "From {0} towards the image's right", POINT)
def image_horizontal(step: Step, spot: Spot) -> Line:
    return Line(spot.at, spot.at + 1)


@kind("image vertical", LINE, "From {0} towards the image's top", POINT)
def image_vertical(step: Step, spot: Spot) -> Line:
    return Line(spot.at, spot.at - 1j)


@kind("long axis", LINE, "The line that best fits {0}, pointing down the image", CURVE)
def long_axis(step: Step, curve: Contour) -> Line:
    points = curve.even(_SAMPLES)
    middle = complex(points.mean())
    # Of the two roots, this is the one that points down, or to the right if level.
    direction = complex(1j * np.sqrt(-np.sum((points - middle) ** 2)))
    if not direction:
        raise Unmeasurable("The curve has no long axis")
    line = Line(middle, middle + direction)
    reaches = line.seen(points).real
    return Line(line.foot(points[reaches.argmin()]), line.foot(points[reaches.argmax()]))


@kind("narrowest gap", LINE, "The shortest line from {0} to {1}", CURVE, CURVE)
def narrowest_gap(step: Step, one: Contour, other: Contour) -> Line:
    starts, far = _steady(one, 96), Contour(_steady(other, _SAMPLES), other.closed)
    offsets = far.nearest(starts) - starts
    gaps = _without_wobble(np.abs(offsets))
    found = complex(starts[gaps.argmin()])
    index = np.abs(starts - step.grip(step.name, found, one)).argmin()
    turns = (offsets[1:] * offsets[:-1].conj()).real
    reach = np.abs(offsets[1:]) + np.abs(offsets[:-1])
    if not step.corrected and np.any((turns <= 0) & (reach <= 2 * np.abs(np.diff(starts)))):
        step.doubts.append("the two outlines touch or cross")
        return Line(found, found)
    heading = np.exp(1j * np.angle(offsets[index]))
    return Line(complex(starts[index]), complex(starts[index] + heading * max(gaps[index], 0)))


def _steady(curve: Contour, count: int) -> Complex:
    """Evenly spaced points, each the mean of a short stretch, with the ends as they are."""
    points = curve.even(4 * count + 1)
    points[2:-2] = np.convolve(points, np.ones(5) / 5, "valid")
    return points[::4]


def _without_wobble(gaps: Array) -> Array:
    """The least of many noisy gaps is too small. Only what stands out from their trend stays."""
    near = np.flatnonzero(gaps <= 2 * gaps.min())
    if len(near) < 16:
        return gaps
    off = gaps[near] - Polynomial.fit(near, gaps[near], 3)(near)
    wobble, steadied = 4 * np.median(np.abs(off)), gaps.copy()
    steadied[near] -= np.clip(off, -wobble, wobble)
    return steadied


@kind("fitted circle", CIRCLE, "The circle that best fits {0}", CURVE)
def fitted_circle(step: Step, curve: Contour) -> Circle:
    return _circle(step, curve.even(_SAMPLES))


@kind("circle", CIRCLE, "The circle through {0}, {1} and {2}", POINT, POINT, POINT)
def circle_through(step: Step, *spots: Spot) -> Circle:
    return _circle(step, np.array([spot.at for spot in spots]))


def _circle(step: Step, points: Complex) -> Circle:
    if defect(as_points(points)):
        raise Unmeasurable("Points on a straight line have no circle")
    circle = fit_circle(points)
    step.basis.append(circle.rim)
    return circle


@kind("both", GROUP, "{0} and {1} together", (CURVE, GROUP), (CURVE, GROUP))
def both(step: Step, one: Contour, other: Contour) -> Contour:
    return Contour(np.concatenate([one.path, other.path]))


@kind("highest part", CURVE, "The highest {number}% of {0}", CURVE, number=10)
def highest_part(step: Step, curve: Contour) -> Contour:
    return _part(step, curve, -1j)


@kind("lowest part", CURVE, "The lowest {number}% of {0}", CURVE, number=10)
def lowest_part(step: Step, curve: Contour) -> Contour:
    return _part(step, curve, 1j)


def _part(step: Step, curve: Contour, direction: complex) -> Contour:
    points = curve.even(8 * _SAMPLES)
    levels = (points / direction).real
    if curve.closed:
        points, levels = np.roll(points, -levels.argmin()), np.roll(levels, -levels.argmin())
    kept = points[levels >= levels.max() - np.ptp(levels) * step.number / 100]
    if len(kept) < 3:
        raise Unmeasurable(f"Too little of the curve is left for the {step.name}")
    return Contour(kept, curve.closed)


@kind("stretch", CURVE, "The part of {0} from {1} to {2}, the shorter way", CURVE, POINT, POINT)
def stretch(step: Step, curve: Contour, start: Spot, end: Spot) -> Contour:
    points = curve.even(8 * _SAMPLES)
    first, last = sorted(int(np.abs(points - spot.at).argmin()) for spot in (start, end))
    if last - first < 2:
        raise Unmeasurable(f"Too little of the curve is left for the {step.name}")
    if curve.closed and last - first > len(points) / 2:
        return Contour(np.concatenate([points[last:], points[: first + 1]]))
    return Contour(points[first : last + 1])
