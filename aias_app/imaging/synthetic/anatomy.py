"""The bones and soft tissue of a front view, each painted as the attenuation that it adds.

Lengths are in mm, with y up and the midline at x = 0, level with the femoral heads.
"""

from dataclasses import dataclass

import numpy as np
from numpy.random import Generator

from aias_app.curves import protocols
from aias_app.curves.synthetic.drawing import (
    STEPS,
    Drawing,
    Path,
    jitter,
    spline,
    through,
    turn,
    vary,
)
from aias_app.curves.synthetic.femur import draw_femur
from aias_app.imaging.synthetic.plate import Grain, Plate, chord, ramp, shell

# Half a pelvis, from the centre of a head of this radius, with the midline at x = _HALF_WIDTH.
_RADIUS, _HALF_WIDTH = 24.0, 88.0
# fmt: off
_HIP_BONE = (
    -18 + 25j, -17 + 34j, -21 + 48j, -29 + 61j, -51 + 76j, -54 + 101j, -29 + 126j, 8 + 133j,
    40 + 119j, 58 + 94j, 54 + 60j, 37 + 48j, 33 + 26j, 41 + 2j, 59 - 14j, 79 - 20j, 84 - 26j,
    84 - 46j, 70 - 56j, 52 - 68j, 33 - 69j, 19 - 55j, 15 - 34j, 9 - 22j, -4 - 7j, -13 + 12j,
)
_OBTURATOR = (38 - 21j, 51 - 26j, 62 - 37j, 54 - 49j, 42 - 51j, 34 - 38j)
_HALF_SACRUM = (108j, 26 + 108j, 47 + 100j, 46 + 72j, 33 + 52j, 25 + 30j, 11 + 12j)
_TEARDROP = (27 + 12j, 29 - 4j, 28 - 17j, 32 - 21j, 35 - 14j, 35 + 0j)
# Sheets seen edge on, with width and strength: brim, ilioischial line, teardrop, anterior wall.
_LINES = (
    ((48 + 60j, 35 + 46j, 31 + 26j, 39 + 1j, 58 - 16j, 78 - 22j), 1.3, 0.10),
    ((31 + 38j, 32 + 14j, 34 - 10j, 32 - 34j), 0.8, 0.11),
    (_TEARDROP, 0.8, 0.14),
    ((-15 + 22j, 0 + 11j, 12 - 4j, 27 - 16j), 0.7, 0.035),
    ((50 + 56j, 44 + 74j, 46 + 98j), 1.2, -0.09),
)
# fmt: on


@dataclass(frozen=True)
class Hip:
    """Where one side's anatomy, which is drawn as a right hip, goes on the plate."""

    centre: complex
    left: bool

    def place(self, path: Path) -> Path:
        return self.centre + (-np.conj(path) if self.left else path)

    def local(self, plate: Plate) -> np.ndarray:
        offsets = plate.places - self.centre
        return -np.conj(offsets) if self.left else offsets


def paint_hips(plate: Plate, rng: Generator, grain: Grain) -> dict[str, tuple[Path, Path, Path]]:
    """Paint both femurs in their pelvis, and give each side's femur, sourcil and teardrop."""
    radius, bone, pelvis_seed = vary(rng, 24, 1.8), vary(rng, 1, 0.1), rng.integers(2**32)
    half_width, outlines = vary(rng, 40 + 2 * radius, 2), {}
    for side, sign in (("right", -1), ("left", 1)):
        hip = Hip(complex(sign * half_width, vary(rng, 0, 1)), side == "left")
        drawing, geometry = draw_femur(rng)
        pose = 2 * radius / geometry.head_diameter * turn(vary(rng, 4, 3.5))
        femur = Drawing(drawing.path * pose, drawing.landmarks)
        _paint_femur(plate, hip, femur, radius, bone, grain)
        same = np.random.default_rng(pelvis_seed)
        socket = _paint_hip_bone(plate, hip, radius, bone, same, grain)
        outlines[side] = hip.place(femur.path), *socket
    return outlines


def _paint_femur(
    plate: Plate, hip: Hip, femur: Drawing, radius: float, bone: float, grain: Grain
) -> None:
    path = femur.path
    down = path[0] - path[STEPS] + path[-1] - path[-1 - STEPS]
    knee = 400 * down / abs(down)
    whole = np.concatenate([[path[0] + knee], path, [path[-1] + knee]])
    lesser = femur.landmarks[protocols.LESSER_TROCHANTER]
    part = plate.around(hip.place(whole), 2)
    at, depth = hip.local(part), part.depth(hip.place(whole))
    # The cortex runs on in front of the lesser trochanter, which is thin.
    body = np.delete(whole, np.s_[lesser - STEPS : lesser + 2 * STEPS])
    body_depth = np.minimum(depth, part.depth(hip.place(body)))

    below, out = -at.imag / radius, np.abs(at)
    shaft = ramp(below, 1.2, 4.2)
    calcar = ramp(np.abs(at - complex(path[lesser - STEPS])), 26, 4)
    cortex = shell(body_depth, 13, 0.45 + 6 * shaft + 2.2 * calcar * (1 - shaft))
    trochanter = ramp(np.abs(at - complex(path[7 * STEPS])), 38, 5)
    spongy = (0.7 * chord(depth, 13) + 0.3 * chord(body_depth, 13)) * (1 - 0.45 * trochanter)
    spongy = spongy * (1.15 - 0.75 * shaft) + 3 * ramp(out, 1.4 * radius, 0) * ramp(depth, 0, 6)
    # Trabeculae fan up from the calcar, and arch over from the lateral cortex.
    fan, arch = at - radius * (-1.3 - 2.6j), at - radius * (0.2 - 2.4j)
    trabeculae = grain(np.angle(fan) * 75, np.abs(fan) / 5)
    trabeculae += grain(np.abs(arch) / 0.9, np.angle(-1j * arch) * 12)
    texture = 1 + 0.04 * trabeculae + 0.04 * grain(at.real / 7, at.imag / 9)
    part.add(bone * (0.0135 * spongy * texture + 0.027 * cortex + 0.04 * ramp(depth, -0.4, 0.4)))
    ridge = spline([path[8 * STEPS] - 3j, path[8 * STEPS] + 7 - 26j, path[lesser] - 9 + 4j])
    plate.stroke(hip.place(ridge), 1.6, 0.04)


def _paint_hip_bone(
    plate: Plate, hip: Hip, radius: float, bone: float, rng: Generator, grain: Grain
) -> tuple[Path, Path]:
    """Gives the sourcil, from its medial end, and the teardrop's lowest point."""
    size, tall = radius / _RADIUS, vary(rng, 1, 0.04)

    def fitted(path: Path) -> Path:
        # The socket fits the head, and the pubis reaches the midline.
        wide = size + ramp(path.real, 25, 85) * (abs(hip.centre.real) / _HALF_WIDTH - size)
        return hip.place(path.real * wide + 1j * path.imag * size * tall)

    def ring(knots: tuple[complex, ...]) -> Path:
        return fitted(_ring([knot + jitter(rng, 0.8) for knot in knots]))

    outline = ring(_HIP_BONE)
    part = plate.around(outline, 2)
    at = hip.local(part)
    depth = np.minimum(part.depth(outline), -part.depth(ring(_OBTURATOR)))
    socket, out = radius + vary(rng, 3.8, 0.6), np.abs(at)
    thickness = 0.7 + 0.75 * ramp(np.abs(at - (12 + 32j)), 62, 8)
    thickness -= 0.45 * ramp(np.abs(at - (-8 + 92j)), 48, 5)
    thickness *= 1 - 0.55 * ramp(out, socket + 1.5, socket - 1.5)
    texture = 1 + 0.06 * grain(at.real, at.imag / 1.8) + 0.07 * grain(at.real / 7, at.imag / 10)
    spongy = chord(depth, 9) * thickness * texture
    part.add(bone * (0.019 * spongy + 0.02 * shell(depth, 9, 0.9)))
    roof: Path = np.exp(1j * np.radians(np.linspace(vary(rng, 124, 4), 35, 40)))
    plate.stroke(hip.place((socket + 1.2) * roof), 1.1, 0.2)
    plate.stroke(hip.place((socket + 4) * roof), 2.6, 0.08)
    for knots, width, strength in _LINES:
        plate.stroke(fitted(spline(knots)), width, strength)
    teardrop = fitted(spline(_TEARDROP))
    return hip.place(socket * roof[::-1]), teardrop[teardrop.imag.argmin()]


def paint_spine(plate: Plate, rng: Generator, grain: Grain) -> None:
    """The sacrum, and the lumbar vertebrae above it."""
    half = [knot + jitter(rng, 1) for knot in _HALF_SACRUM]
    outlines = [_ring([*half, 2j, *(-np.conj(half[:0:-1]))])]
    block = np.array([1j, 0.9 + 1j, 0.85, 0.9 - 1j, -1j, -0.9 - 1j, -0.85, -0.9 + 1j])
    for level in (128, 162, 196):
        outlines.append(_ring(list(27 * block.real + 1j * (13 * block.imag + level))))
    for outline in outlines:
        part = plate.around(outline, 2)
        depth, at = part.depth(outline), part.places
        texture = 1 + 0.2 * grain(at.real / 9, at.imag / 6) + 0.06 * grain(at.real, at.imag)
        part.add(0.01 * chord(depth, 14) * texture * ramp(at.imag, -20, 90))
    for side in (-1, 1):
        for level, reach in ((88, 34), (70, 30), (53, 25)):
            arch = np.array([10 + 1j, 0.65 * reach + 3j, reach - 4j])
            plate.stroke(spline(side * arch.real + 1j * (arch.imag + level)), 0.9, 0.05)


def paint_soft_tissue(plate: Plate, rng: Generator, grain: Grain) -> None:
    """Trunk and thighs, with folds of fat and gas in the bowel."""
    x, y = plate.places.real, plate.places.imag
    build, aside = vary(rng, 1, 0.1), np.abs(x)
    flank = vary(rng, 192, 8) - 30 * ramp(y, -50, 170) - 24 * ramp(y, -60, -300)
    trunk = chord(flank - aside, 150) / 150
    thigh = chord(np.minimum(flank - aside, aside - 6 + 0.06 * (y + 80)), 85) / 110
    legs = ramp(y + 0.45 * aside, -30, -95)
    tissue = trunk * (0.85 + 0.25 * ramp(y, -40, 120)) * (1 - legs) + 0.8 * thigh * legs
    muscle = grain((aside + 0.25 * y) / 14, y / 90 + np.sign(x)) * ramp(aside, 40, 110)
    plate.add(build * tissue * (0.72 + 0.02 * muscle + 0.012 * grain(x / 40, y / 40)))
    bowel = ramp(np.abs(x + 1j * (y - 85) * 0.9), 85, 40)
    plate.add(
        -0.13 * bowel * ramp(grain(x / 19 + 30, y / 16) + 0.2 * grain(x / 6, y / 6), 0.6, 1.7)
    )


def _ring(knots: list[complex]) -> Path:
    return through([(knot, "") for knot in knots], closed=True).path[:-1]
