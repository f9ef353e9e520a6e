"""The constructions that know the anatomy of the hip."""

import numpy as np

from aias_app.curves import protocols
from aias_app.curves.alignment import as_points
from aias_app.curves.circle import Circle
from aias_app.measuring.femur.anatomy import Femur, find_femur
from aias_app.measuring.femur.cortices import followed_shaft
from aias_app.measuring.femur.head import ROUND
from aias_app.measuring.femur.junction import junction
from aias_app.measuring.femur.shaft import SURE
from aias_app.measuring.femur.walk import NotFound
from aias_app.measuring.figures import Contour, Line, Spot, Unmeasurable
from aias_app.measuring.step import ANGLE, CIRCLE, CURVE, LINE, POINT, Step, kind

HEAD_EDGE, UPPER_SHAFT, LOWER_SHAFT = "head edge", "upper shaft", "lower shaft"
# The points of these kinds have the same names whatever their step is called.
NAMED_GRIPS = {
    "femoral head": (protocols.HEAD_CENTRE, HEAD_EDGE),
    "upper neck": (protocols.UPPER_NECK,),
    "femoral neck": (protocols.UPPER_NECK, protocols.LOWER_NECK),
    "femoral shaft": (UPPER_SHAFT, LOWER_SHAFT),
}

_NO_SHAFT = "Too little shaft is traced below the lesser trochanter"
_NO_UPPER_SIDE = "The outline does not show which side of the neck is the upper one"
_ONE_HIP = "The film lacks a teardrop, so the horizontal is the image's"
_OTHER_FILM = "The teardrops do not lie as on one pelvis, so the horizontal is the image's"
_UNSETTLED = 11  # degrees: the spread of the junction above which the alpha angle is in doubt
_TEARDROPS_APART = 2, 10  # in head radii, from an infant to the widest pelvis
_STEEPEST = np.radians(35)  # tilt of a pelvis on its film


def _femur(curve: Contour) -> Femur:
    """Found once for all the constructions on a curve."""

    def find() -> Femur | str:
        landmarks = {
            name.casefold().replace("_", " "): place for name, place in curve.landmarks.items()
        }
        try:
            return find_femur(as_points(curve.points), curve.closed, landmarks)
        except NotFound as reason:
            return f"Not recognised as a proximal femur: {reason}"

    grounds = curve.points.tobytes(), curve.closed, curve.landmarks
    if isinstance(femur := curve.memory.recall("femur", grounds, find), str):
        raise Unmeasurable(femur)
    return femur


@kind("femoral head", CIRCLE, "The circle of the head of the femur {0}", CURVE)
def head(step: Step, curve: Contour) -> Circle:
    femur = _femur(curve)
    circle = _corrected_head(step, femur)
    if femur.stray > ROUND and not step.corrected:
        step.doubts.append("the head is not round")
    step.basis.append(circle.rim)
    return circle


def _corrected_head(step: Step, femur: Femur) -> Circle:
    """Its centre moves the circle whole, and its edge sets the radius."""
    found = femur.head
    centre = step.grip(protocols.HEAD_CENTRE, found.centre)
    # Below the fovea, where no other point crowds it.
    away = np.exp(1j * np.angle(found.centre - femur.neck[0]))
    radius = abs(step.grip(HEAD_EDGE, centre + found.radius * away) - centre)
    if radius < 1e-3 * found.radius:
        raise Unmeasurable("The head's edge lies on its centre")
    return Circle(centre, radius)


@kind("hip centre", POINT, "The centre of the head of the femur {0}, round or not", CURVE)
def hip_centre(step: Step, curve: Contour) -> Spot:
    return Spot(step.grip(step.name, _femur(curve).head.centre))


@kind("upper neck", POINT, "The upper end of the narrowest chord of the neck of {0}", CURVE)
def upper_neck(step: Step, curve: Contour) -> Spot:
    if not (femur := _femur(curve)).sided:
        raise Unmeasurable(_NO_UPPER_SIDE)
    return Spot(step.grip(protocols.UPPER_NECK, femur.neck[0], curve))


@kind("femoral neck", LINE, "The narrowest chord of the neck of the femur {0}", CURVE)
def neck(step: Step, curve: Contour) -> Line:
    upper, lower = _femur(curve).neck
    return Line(
        step.grip(protocols.UPPER_NECK, upper, curve), step.grip(protocols.LOWER_NECK, lower, curve)
    )


@kind("head-neck junction", POINT, "Where the upper outline of {0} leaves the head's circle", CURVE)
def upper_junction(step: Step, curve: Contour) -> Spot:
    femur = _femur(curve)
    if femur.upper is None:
        raise Unmeasurable(_NO_UPPER_SIDE)
    found, spread = femur.walk.landmarks.get(protocols.UPPER_JUNCTION), 0.0
    if found is None:
        found, spread = junction(
            femur.upper, _corrected_head(step, femur), femur.stray, femur.walk.blur
        )
    if spread > _UNSETTLED and step.name not in step.corrections:
        step.doubts.append("the outline runs just outside the head's circle")
    return Spot(step.grip(step.name, found, curve))


@kind("femoral head's outline", CURVE, "The outline of {0} from neck to neck", CURVE)
def head_outline(step: Step, curve: Contour) -> Contour:
    first, last = (femur := _femur(curve)).neck_indices
    return Contour(femur.walk.points[first : last + 1])


@kind("femoral shaft", LINE, "The axis of the shaft of the femur {0}, towards the knee", CURVE)
def shaft_axis(step: Step, curve: Contour) -> Line:
    femur = _femur(curve)
    shaft = femur.shaft
    if curve.film and not curve.closed:
        shaft = followed_shaft(femur, curve.film, curve.memory)
    if shaft is None:
        raise Unmeasurable(_NO_SHAFT)
    middle = complex(shaft.midpoints.mean())
    axis = Line(middle, middle + shaft.direction)
    top, bottom = (axis.foot(shaft.midpoints[level]) for level in (0, -1))
    axis = Line(step.grip(UPPER_SHAFT, top), step.grip(LOWER_SHAFT, bottom))
    if not step.corrected:
        step.basis += [shaft.lateral, shaft.medial]
        if shaft.length < SURE:
            step.doubts.append("little shaft is traced below the lesser trochanter")
    return axis


@kind(
    "pelvic horizontal",
    LINE,
    "Through {0} of both hips, towards the side of the femur {1}",
    POINT,
    CURVE,
    lenient=True,
)
def pelvic_horizontal(step: Step, spot: Spot | None, curve: Contour | None) -> Line:
    try:
        line = _between_sides(spot, curve)
    except Unmeasurable as reason:
        if curve is None:
            raise Unmeasurable("With one teardrop and no femur, lateral is not known") from None
        if str(reason) == _OTHER_FILM:
            step.doubts.append(_OTHER_FILM[0].lower() + _OTHER_FILM[1:])
        femur = _femur(curve)
        start = spot.at if spot else femur.neck[1]
        line = Line(start, start + np.copysign(2 * femur.head.radius, _lateral(femur).real))
    step.basis.append(np.array([line.start, line.end]))
    return line


@kind(
    "obliquity",
    ANGLE,
    "The line through {0} of both hips against the image's horizontal, with the femur {1}",
    POINT,
    CURVE,
    lenient=True,
)
def obliquity(step: Step, spot: Spot | None, curve: Contour | None) -> float:
    line = _between_sides(spot, curve)
    step.draw(line.start, line.end, complex((line.start.real + line.end.real) / 2, line.end.imag))
    rightwards = line.direction * np.copysign(1, line.direction.real)
    return -float(np.angle(rightwards, deg=True))


def _between_sides(spot: Spot | None, curve: Contour | None) -> Line:
    """From the other hip's point to this one's. Hips of one person may be on two films."""
    if spot is None or spot.twin is None:
        raise Unmeasurable(_ONE_HIP)
    line = Line(spot.twin, spot.at)
    try:
        femur = _femur(curve) if curve else None
    except Unmeasurable:
        femur = None
    apart = line.length / femur.head.radius if femur else _TEARDROPS_APART[0]
    if not (
        line.length
        and _TEARDROPS_APART[0] <= apart <= _TEARDROPS_APART[1]
        and abs(line.direction.imag) < np.sin(_STEEPEST)
        and (femur is None or line.seen(femur.head.centre).real > line.length)
    ):
        raise Unmeasurable(_OTHER_FILM)
    return line


def _lateral(femur: Femur) -> complex:
    """Roughly. A steep neck hardly points that way, but then its upper side does."""
    upper_side = 0 if femur.upper is None else femur.neck[0] - femur.neck[1]
    return femur.neck_centre - femur.head.centre + upper_side / 2
