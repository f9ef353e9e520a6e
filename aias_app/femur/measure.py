"""The measurements of a proximal femur, and the constructions that they come from."""

from collections.abc import Mapping
from dataclasses import dataclass, field

import numpy as np

from aias_app.curves import protocols
from aias_app.curves.alignment import Complex, as_points
from aias_app.curves.curve import Array, Curve, Point, defect
from aias_app.femur.anatomy import Femur, find_femur
from aias_app.femur.head import ROUND
from aias_app.femur.shaft import SURE, Shaft
from aias_app.femur.walk import NotFound

LENGTHS = ("head_diameter", "neck_width", "femoral_offset")
MEASURES = ("head_diameter", "neck_width", "neck_shaft_angle", "alpha_angle", "femoral_offset")

_OF_THE_SHAFT = ("neck_shaft_angle", "femoral_offset")
_NO_SHAFT = "Too little shaft is traced below the lesser trochanter"
_SHORT_SHAFT = "Doubtful: little shaft is traced below the lesser trochanter"
_NOT_ROUND = "Doubtful: the head is not round"
_NO_UPPER_SIDE = "The outline does not show which side of the neck is the upper one"


@dataclass(frozen=True, eq=False)
class Measurements:
    """The mappings are keyed by names from `MEASURES`.

    Lengths are in the curve's unit and angles in degrees. A measure without a value has a note
    that says why, and so has a doubtful one. A construction is a list of (n, 2) lines in the
    curve's own coordinates. `anchors` alone is keyed by landmark: these are the points that the
    constructions rest on, and placing a landmark of that name moves one.
    """

    values: Mapping[str, float]
    notes: Mapping[str, str]
    constructions: Mapping[str, list[Array]] = field(default_factory=dict)
    anchors: Mapping[str, Point] = field(default_factory=dict)

    def measures_by_note(self) -> dict[str, list[str]]:
        """Each distinct note, with the measures that it is about."""
        return {
            note: [name for name in self.notes if self.notes[name] == note]
            for note in self.notes.values()
        }


def standard_name(landmark: str) -> str:
    """As the built-in template would spell it."""
    return landmark.casefold().replace("_", " ")


def measure(curve: Curve) -> Measurements:
    """Measure an outline of either side, in any direction and pose, open or closed."""
    spacing = np.array(curve.spacing)
    landmarks = {
        standard_name(name): complex(*(spacing * point)) for name, point in curve.landmarks.items()
    }
    try:
        if fault := defect(curve.points):
            raise NotFound(f"the curve {fault}")
        femur = find_femur(curve.points * spacing, curve.closed, landmarks)
    except NotFound as reason:
        return Measurements(
            {}, dict.fromkeys(MEASURES, f"Not recognised as a proximal femur: {reason}")
        )

    made = _of_head_and_neck(femur)
    notes: dict[str, str] = {}
    if femur.head.stray(femur.arc) > ROUND:
        notes |= dict.fromkeys(("head_diameter", "alpha_angle"), _NOT_ROUND)
    if femur.junction is None:
        notes["alpha_angle"] = _NO_UPPER_SIDE
    if femur.shaft is None:
        notes |= dict.fromkeys(_OF_THE_SHAFT, _NO_SHAFT)
    else:
        made |= _of_shaft(femur, femur.shaft)
        if femur.shaft.length < SURE:
            notes |= dict.fromkeys(_OF_THE_SHAFT, _SHORT_SHAFT)
    return Measurements(
        {name: float(made[name][0]) for name in MEASURES if name in made},
        notes,
        {name: [as_points(line) / spacing for line in lines] for name, (_, lines) in made.items()},
        {name: (z.real / spacing[0], z.imag / spacing[1]) for name, z in _anchors(femur).items()},
    )


def _anchors(femur: Femur) -> dict[str, complex]:
    anchors = {protocols.SHAFT_START: complex(femur.shaft.medial[0])} if femur.shaft else {}
    if femur.junction is not None:
        anchors[protocols.UPPER_NECK], anchors[protocols.LOWER_NECK] = femur.neck
        anchors[protocols.UPPER_JUNCTION] = femur.junction
        anchors[protocols.LOWER_JUNCTION] = complex(femur.arc[-1])
    return anchors


# A value and the lines that show it, for each measure.
_Made = dict[str, tuple[float, list[Complex]]]


def _of_head_and_neck(femur: Femur) -> _Made:
    centre, radius = femur.head.centre, femur.head.radius
    circle = centre + radius * np.exp(2j * np.pi * np.linspace(0, 1, 97))
    made: _Made = {
        "head_diameter": (2 * radius, [circle]),
        "neck_width": (abs(femur.neck[0] - femur.neck[1]), [np.array(femur.neck)]),
    }
    if femur.junction is not None:
        alpha, arc = _angle(centre, femur.neck_centre, femur.junction, 0.4 * radius)
        made["alpha_angle"] = alpha, [np.array([femur.neck_centre, centre, femur.junction]), arc]
    return made


def _of_shaft(femur: Femur, shaft: Shaft) -> _Made:
    centre, radius, down = femur.head.centre, femur.head.radius, shaft.direction
    middle = complex(shaft.midpoints.mean())
    # Seen from the shaft's axis, with the real part along it.
    head, neck = (centre - middle) / down, (femur.neck_centre - centre) / down
    foot, bottom = middle + down * head.real, shaft.midpoints[-1]
    # A neck in line with the shaft meets it far away, so the angle is drawn short of there.
    reach = -head.imag / neck.imag if head.imag * neck.imag < 0 else 1.0
    corner = centre + (femur.neck_centre - centre) * min(reach, 3.5 * radius / abs(neck))
    angle, arc = _angle(corner, centre, corner + down, 0.4 * radius)
    rungs = [np.array([shaft.lateral[level], shaft.medial[level]]) for level in (0, -1)]
    axes = [
        np.array([centre, corner]),
        np.array([foot, middle + down * ((bottom - middle) / down).real]),
    ]
    return {
        "neck_shaft_angle": (angle, [*axes, arc, *rungs]),
        "femoral_offset": (abs(head.imag), [np.array([centre, foot])]),
    }


def _angle(corner: complex, one: complex, other: complex, size: float) -> tuple[float, Complex]:
    """The degrees between two points as seen from a corner, and an arc that marks them."""
    start, sweep = np.angle(one - corner), np.angle((other - corner) * np.conj(one - corner))
    return abs(np.degrees(sweep)), corner + size * np.exp(1j * (start + np.linspace(0, sweep, 24)))
