"""Both hips of a front view, each with its femur, sourcil and teardrop, from known geometry."""

from dataclasses import asdict, replace
from math import atan2, degrees

import numpy as np
from numpy.random import Generator

from aias_app.curves import protocols
from aias_app.curves.configuration import Configuration
from aias_app.curves.curve import Identity, Side
from aias_app.curves.synthetic.drawing import (
    Drawing,
    Path,
    jitter,
    numbered,
    on_screen,
    traced,
    turn,
    vary,
)
from aias_app.curves.synthetic.femur import TRACING_NOISE, draw_femur

Truth = dict[str, float]  # by the names of the measurements, in mm and degrees


def hips_with_truth(
    pelves: int, seed: int, noise: float = TRACING_NOISE, most_tilt: float = 10
) -> list[tuple[Configuration, Truth]]:
    """The right and the left hip of each pelvis, in mm, with curves in either direction."""
    rng, made = np.random.default_rng(seed), []
    sides: tuple[Side, ...] = "right", "left"
    for subject in numbered("pelvis", pelves):
        tilt, half_width = rng.uniform(-most_tilt, most_tilt), vary(rng, 56, 4)
        for side in sides:
            femur, sourcil, teardrop, truth = _draw_hip(rng)
            # Both teardrops lie on the pelvis's own x axis.
            paths = [path - teardrop - half_width for path in (femur, sourcil, np.r_[teardrop])]
            if side == "left":
                paths = [-path.conj() for path in paths]
            paths = [path * turn(tilt) + 200 - 150j for path in paths]
            name, identity = f"{subject}_{side}", Identity(subject, side)
            curves = {}
            for part, path in zip((protocols.FEMUR, protocols.SOURCIL), paths, strict=False):
                drawing = Drawing(path[:: rng.choice([1, -1])], {})
                count = None if part == protocols.FEMUR else 30
                curves[part] = replace(
                    traced(name, drawing, rng, noise, "mm", count), identity=identity
                )
            x, y = on_screen(complex(paths[2][0]) + jitter(rng, noise)).tolist()
            hip = Configuration(
                name, curves, {protocols.TEARDROP: (x, y)}, unit="mm", identity=identity
            )
            made.append((hip, truth | {"pelvic_obliquity": tilt}))
    return made


def _draw_hip(rng: Generator) -> tuple[Path, Path, complex, Truth]:
    """A right hip in a level pelvis: the head's centre at 0, y up, medial to the right."""
    drawing, geometry = draw_femur(rng)
    radius, pose = geometry.head_diameter / 2, turn(vary(rng, 4, 4))
    femur = drawing.path * pose
    # The socket is not quite concentric with the head, so the joint narrows somewhere.
    bearings = np.radians(np.linspace(vary(rng, 40, 5), vary(rng, 119, 7), 200))
    spokes: Path = np.exp(1j * bearings)
    sourcil = spokes * (radius + vary(rng, 4.2, 0.6)) + jitter(rng, 0.7)
    teardrop = radius * complex(vary(rng, 1.35, 0.07), vary(rng, -0.7, 0.07))

    medial, lateral = complex(sourcil[0]), complex(sourcil[-1])
    opening, roof = lateral - teardrop, lateral - medial
    depth = abs(((medial - teardrop) / opening).imag) * abs(opening)
    fine = np.interp(np.arange(0, len(femur) - 1, 0.1), np.arange(len(femur)), femur)
    # Seen down the neck, the upper outline lies at negative y.
    along = fine / (1j * turn(geometry.neck_shaft_angle) * pose)
    upper = along[(along.imag < 0) & (np.abs(along) < 1.5 * radius)]
    truth = {name: value for name, value in asdict(geometry).items() if name != "head_centre"} | {
        "centre_edge_angle": degrees(atan2(-lateral.real, lateral.imag)),
        "acetabular_index": degrees(atan2(roof.imag, -roof.real)),
        "sharp_angle": degrees(atan2(opening.imag, -opening.real)),
        "extrusion_index": 100 * (lateral.real + radius) / (2 * radius),
        "depth_width_ratio": 1000 * depth / abs(opening),
        "min_joint_space": np.abs(sourcil[::2, None] - fine[np.abs(fine) < 1.3 * radius]).min(),
        "triangular_index": abs(upper[np.abs(upper.real - radius / 2).argmin()]) / radius,
    }
    return femur, sourcil, teardrop, truth
