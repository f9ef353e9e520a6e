"""Proximal femurs, as on a front view of a right hip, built from known geometry."""

from dataclasses import dataclass, replace
from math import cos, radians, sin

import numpy as np
from numpy.random import Generator

from aias_app.curves import protocols
from aias_app.curves.curve import Curve, Point
from aias_app.curves.synthetic.drawing import (
    STEPS,
    Drawing,
    Path,
    jitter,
    numbered,
    on_screen,
    spline,
    traced,
    turn,
    vary,
)

TRACING_NOISE = 0.15  # mm
_CAM_SHARE = 0.2
_HEAD_POINTS = 8 * STEPS


@dataclass(frozen=True)
class Geometry:
    """What a femur was built from, in mm and degrees."""

    head_centre: Point
    head_diameter: float
    neck_width: float
    neck_shaft_angle: float
    alpha_angle: float
    femoral_offset: float


def femurs(count: int, seed: int) -> list[Curve]:
    return [curve for curve, _ in femurs_with_geometry(count, seed)]


def femurs_with_geometry(
    count: int, seed: int, noise: float = TRACING_NOISE
) -> list[tuple[Curve, Geometry]]:
    """Outlines in mm, from the lateral side of the shaft to the medial, each with its truth."""
    rng = np.random.default_rng(seed)
    made = []
    for name in numbered("femur", count):
        drawing, geometry = draw_femur(rng)
        centre = complex(vary(rng, 110, 8), vary(rng, -50, 6))
        posed = replace(drawing, path=drawing.path * turn(vary(rng, 4, 4)) + centre)
        x, y = on_screen(centre).tolist()
        made.append((traced(name, posed, rng, noise, "mm"), replace(geometry, head_centre=(x, y))))
    return made


def draw_femur(rng: Generator) -> tuple[Drawing, Geometry]:
    """An exact outline in mm: the head's centre at 0, the shaft upright, medial to the right."""
    radius, neck_shaft = vary(rng, 24, 1.9), vary(rng, 129, 4.5)
    # From here on, lengths are in head radii.
    neck_length = vary(rng, 2.1, 0.13)
    down_neck = 1j * turn(neck_shaft)
    shaft_top = neck_length * down_neck
    alpha = vary(rng, 49, 2.8)
    half_neck = sin(radians(alpha)) - rng.uniform(0.05, 0.09)
    beta = alpha + rng.uniform(2, 8)
    if rng.random() < _CAM_SHARE:
        alpha, half_neck = rng.uniform(60, 85), half_neck + 0.04
    waist = complex(0.5 * neck_length + vary(rng, 0.1, 0.03), half_neck)
    upper, lower = waist.conjugate() * down_neck, waist * down_neck

    half_shaft, taper = vary(rng, 0.6, 0.04), vary(rng, 0.022, 0.006)
    lesser = lower.imag - vary(rng, 1.15, 0.08)
    levels = lesser - np.array([0.7, 1.3, vary(rng, 2.6, 0.04)])
    widths = half_shaft + taper * (levels - levels[-1]) + np.array([0.035, 0, 0])
    lateral, medial = (shaft_top.real + side * widths + 1j * levels for side in (-1, 1))
    outer = _lateral_side(rng, lateral, upper, down_neck)
    inner = _medial_side(rng, medial, lower, down_neck, lesser)
    parts = [
        outer,
        _neck_side(alpha, waist).conj()[::-1] * down_neck,
        np.exp(-1j * np.radians(np.linspace(alpha, 360 - beta, _HEAD_POINTS + 1))) * down_neck,
        _neck_side(beta, waist) * down_neck,
        inner,
    ]
    joints = np.cumsum([len(part) - 1 for part in parts]).tolist()
    landmarks = {
        protocols.VASTUS_RIDGE: 5 * STEPS,
        protocols.GREATER_TROCHANTER: 8 * STEPS,
        protocols.UPPER_NECK: joints[0],
        protocols.UPPER_JUNCTION: joints[1],
        protocols.LOWER_JUNCTION: joints[2],
        protocols.LOWER_NECK: joints[3],
        protocols.LESSER_TROCHANTER: joints[3] + 2 * STEPS,
        protocols.SHAFT_START: joints[3] + 4 * STEPS,
    }
    path = radius * np.concatenate([outer[:1], *(part[1:] for part in parts)])
    offset = -radius * shaft_top.real
    geometry = Geometry((0, 0), 2 * radius, 2 * radius * half_neck, neck_shaft, alpha, offset)
    return Drawing(path, landmarks), geometry


def _neck_side(angle: float, waist: complex) -> Path:
    """From the unit circle at this angle to the neck's waist, with the neck along the x axis."""
    junction = complex(cos(radians(angle)), sin(radians(angle)))
    # A parabola, unless that would cut into the head: then the side bulges, which is a cam.
    parabola = (waist - junction).real + 2j * (waist - junction).imag
    bulge = junction * turn(-90 + 17)
    return spline([junction, waist], {0: max(parabola, bulge, key=np.angle), 1: 1})


def _lateral_side(rng: Generator, shaft: Path, neck: complex, down_neck: complex) -> Path:
    """Up the shaft, over the greater trochanter and down to the neck's waist."""
    saddle = neck + down_neck * turn(-24) * vary(rng, 0.3, 0.03)
    tip = saddle + complex(vary(rng, -0.42, 0.04), vary(rng, 0.36, 0.09))
    ridge = complex(shaft[0].real - vary(rng, 0.5, 0.06), saddle.imag - vary(rng, 0.85, 0.07))
    rise, flare = tip - ridge, ridge - shaft[0]
    knots = [
        *shaft[::-1],
        shaft[0] + complex(0.17 * flare.real, 0.42 * flare.imag),
        shaft[0] + complex(vary(rng, 0.6, 0.05) * flare.real, 0.77 * flare.imag),
        ridge,
        ridge + rise * (0.42 + 0.13j) + jitter(rng, 0.025),
        ridge + rise * (0.8 + 0.14j) + jitter(rng, 0.02),
        tip,
        (tip + saddle) / 2 + jitter(rng, 0.012),
        saddle,
        neck,
    ]
    return spline(knots, {-1: -down_neck, -2: -down_neck * turn(-48)})


def _medial_side(
    rng: Generator, shaft: Path, neck: complex, down_neck: complex, level: float
) -> Path:
    """From the neck's waist, over the lesser trochanter at this level and down the shaft."""
    # The lesser trochanter lies behind the shaft, and shows as far as the leg is turned out.
    shown = rng.uniform(0.04, 0.26)
    above = complex(0.7 * shaft[0].real + 0.3 * neck.real + 0.03, level + 0.48)
    tip = complex(0.55 * above.real + 0.45 * shaft[0].real + shown, level)
    below = complex(shaft[0].real + 0.03 + 0.3 * shown, level - 0.36)
    down = shaft[1] - shaft[0]
    return spline(
        [neck, above, tip, below, *shaft], {0: down_neck, 1: -1j - 0.1, 2: -1j - 0.1, 4: down}
    )
