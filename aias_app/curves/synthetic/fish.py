"""Fish from the side: closed outlines whose fins slide along a smooth body."""

from dataclasses import replace

import numpy as np
from numpy.random import Generator

from aias_app.curves.curve import Curve
from aias_app.curves.synthetic.drawing import (
    Drawing,
    bent,
    jitter,
    through,
    traced_set,
    turn,
    vary,
)


def fish(count: int, seed: int) -> list[Curve]:
    return traced_set("fish", count, seed, _posed, noise=0.3)


def _posed(rng: Generator) -> Drawing:
    one = bent(_draw(rng), rng, amount=0.012, wavelength=2)
    pose = vary(rng, 360, 40) * turn(vary(rng, 0, 10))
    return replace(one, path=one.path * pose + 70 - 200j + jitter(rng, 12))


def _draw(rng: Generator) -> Drawing:
    """The body runs from the snout at 0 to the root of the tail at 1."""
    depth, wrist = vary(rng, 0.19, 0.025), vary(rng, 0.048, 0.005)

    def body(x: float, side: int) -> complex:
        swell = np.sin(np.pi * x**0.72) ** 1.1
        return complex(x, side * (wrist * x**0.4 + (depth - 0.7 * wrist) * swell))

    def fin(
        name: str, front: float, base: float, height: float, side: int
    ) -> list[tuple[complex, str]]:
        root, end = body(front, side), body(front + base, side)
        tip = root + complex(vary(rng, 0.45, 0.08) * base, side * height)
        return [
            (body(front - 0.025, side), ""),
            (root, f"{name} front"),
            (0.3 * root + 0.7 * tip - 0.01, ""),
            (tip, f"{name} tip"),
            (end + complex(0.012, side * 0.35 * height), ""),
            (end, f"{name} back"),
            (body(front + base + 0.025, side), ""),
        ]

    def tail(name: str, side: int) -> list[tuple[complex, str]]:
        root, tip = body(1, side), complex(1 + sweep, side * span) + jitter(rng, 0.01)
        edge = 0.45 * root + 0.55 * tip + 0.015j * side
        return [(root, f"{name} tail root"), (edge, ""), (tip, f"{name} tail tip")]

    sweep, span = vary(rng, 0.25, 0.025), vary(rng, 0.17, 0.022)
    dorsal = fin("dorsal", vary(rng, 0.38, 0.04), vary(rng, 0.28, 0.04), vary(rng, 0.11, 0.02), 1)
    pelvic = fin("pelvic", vary(rng, 0.33, 0.025), vary(rng, 0.09, 0.01), vary(rng, 0.07, 0.01), -1)
    anal = fin("anal", vary(rng, 0.66, 0.025), vary(rng, 0.14, 0.015), vary(rng, 0.08, 0.012), -1)
    back = [(body(0.05, 1), ""), (body(0.17, 1), ""), *dorsal, *tail("upper", 1)]
    belly = [(body(0.05, -1), ""), (body(0.17, -1), ""), *pelvic, *anal, *tail("lower", -1)]
    fork = complex(1 + sweep * vary(rng, 0.58, 0.1))
    return through([(0j, "snout"), *back, (fork, "fork"), *belly[::-1]], closed=True)
