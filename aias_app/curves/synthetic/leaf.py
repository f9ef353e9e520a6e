"""Lobed leaves like an oak's: closed outlines with many parts that look alike."""

from dataclasses import replace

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

# Where each lobe's vein leaves the midrib, its length, and its degrees from the midrib.
_LOBES = ((0.14, 0.2, 62), (0.33, 0.34, 54), (0.56, 0.31, 42))


def leaves(count: int, seed: int) -> list[Curve]:
    return traced_set("leaf", count, seed, _posed, noise=0.3)


def _posed(rng: Generator) -> Drawing:
    leaf = bent(_draw(rng), rng, amount=0.018, wavelength=1.8)
    pose = vary(rng, 300, 35) * turn(90 + vary(rng, 0, 25))
    return replace(leaf, path=(leaf.path - 0.5) * pose + 250 - 250j + jitter(rng, 12))


def _draw(rng: Generator) -> Drawing:
    """The midrib runs from 0 to 1."""
    breadth, cut = vary(rng, 1, 0.1), vary(rng, 0.47, 0.07)
    left = _margin(rng, "left", breadth, cut)
    right = [(point.conjugate(), name) for point, name in _margin(rng, "right", breadth, cut)]
    stalk = complex(-vary(rng, 0.1, 0.02), vary(rng, 0, 0.007))
    knots = [(stalk, "stalk"), *left, (1 + jitter(rng, 0.012), "apex"), *right[::-1]]
    return through(knots, closed=True)


def _margin(rng: Generator, side: str, breadth: float, cut: float) -> list[tuple[complex, str]]:
    knots = [(-0.02 + 0.018j, ""), (0.07 + 0.04j, "")]
    for number, (root, length, angle) in enumerate(_LOBES, 1):
        root += vary(rng, 0, 0.01)
        heading = turn(vary(rng, angle, 2.5))
        reach = breadth * length * vary(rng, 1, 0.08)
        tip, half = root + reach * heading, vary(rng, 0.052, 0.004)
        sinus = root + heading * (reach * vary(rng, cut, 0.04) + 0.02 - 0.095j)
        knots += [
            (tip + heading * half * (-1.1 + 1j), ""),
            (tip, f"{side} lobe {number}"),
            (tip + heading * half * (-1.1 - 1j), ""),
            (complex(sinus.real, max(sinus.imag, 0.04) + 0.015), f"{side} sinus {number}"),
        ]
    return [*knots, (0.92 + 1j * vary(rng, 0.075, 0.008), "")]
