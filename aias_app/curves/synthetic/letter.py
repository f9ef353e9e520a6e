"""The letter g, written in one stroke that crosses itself."""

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


def letters_g(count: int, seed: int) -> list[Curve]:
    return traced_set("g", count, seed, _posed, noise=0.15)


def _posed(rng: Generator) -> Drawing:
    letter = bent(_draw(rng), rng, amount=0.05, wavelength=6)
    slanted = letter.path + vary(rng, 0.2, 0.11) * letter.path.imag
    pose = vary(rng, 50, 5) * turn(vary(rng, 0, 3))
    return replace(letter, path=slanted * pose + 160 - 90j + jitter(rng, 6))


def _draw(rng: Generator) -> Drawing:
    """The stem runs down x = 0, and the bowl is about 2 high."""
    wide, high = vary(rng, 0.85, 0.1), vary(rng, 0.85, 0.08)
    depth, loop = vary(rng, 3.3, 0.3), vary(rng, 1.3, 0.17)
    peak = complex(0.13, high * vary(rng, 0.85, 0.1))
    crossing = complex(0, -high - vary(rng, 0.17, 0.03) * depth)
    flick = turn(vary(rng, 30, 7)) * vary(rng, 0.9, 0.2)

    def bowl(angle: float) -> complex:
        on_circle = turn(angle + vary(rng, 0, 3))
        return complex(wide * (on_circle.real - 1) - 0.05, high * on_circle.imag)

    return through(
        [
            (bowl(vary(rng, 35, 7)), ""),
            (bowl(90), "bowl top"),
            (bowl(135), ""),
            (bowl(180), "bowl left"),
            (bowl(225), ""),
            (bowl(270), "bowl bottom"),
            (bowl(320), ""),
            (peak - 0.1 - 0.3j, ""),
            (peak, "stem top"),
            (peak - 0.02 - 0.35j, ""),
            (crossing + 0.03, ""),
            (complex(-0.1, 0.7 - depth), ""),
            (complex(-0.55 * loop, -depth), "loop bottom"),
            (complex(-loop, vary(rng, 0.5, 0.06) - depth), "loop left"),
            (0.5 * (crossing + complex(-loop, 0.5 - depth)) - 0.15 + 0.17j, ""),
            (crossing, ""),
            (crossing + flick, ""),
        ]
    )
