"""Hands laid flat, from the wrist on the thumb's side to the wrist on the other."""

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

# Name, centre of the base, length, half the width and degrees turned by a full spread; in mm.
_FINGERS = (
    ("index", -31 + 101j, 70, 9.3, 14),
    ("middle", -8 + 106j, 78, 9.3, 1),
    ("ring", 14 + 101j, 73, 8.8, -11),
    ("little", 34 + 89j, 58, 8.0, -28),
)


def hands(count: int, seed: int) -> list[Curve]:
    return traced_set("hand", count, seed, _posed, noise=0.3)


def _posed(rng: Generator) -> Drawing:
    hand = bent(_draw(rng), rng, amount=1.6, wavelength=260)
    pose = vary(rng, 2, 0.14) * turn(vary(rng, 0, 7))
    return replace(hand, path=hand.path * pose + 300 - 440j + jitter(rng, 12))


def _draw(rng: Generator) -> Drawing:
    spread, reach, girth = rng.uniform(0.3, 1.15), vary(rng, 1, 0.05), vary(rng, 1, 0.03)
    thumb_angle = 20 + 22 * spread + vary(rng, 0, 5)
    thumb_base = -20 + 8j + 57j * turn(28 + 0.25 * thumb_angle)
    thumb = _digit(
        "thumb", thumb_base, vary(rng, 57, 3) * reach, 10.8 * girth, thumb_angle, vary(rng, 9, 7)
    )
    knots = [(-29 - 14j, ""), (-30 + 2j, ""), (0.5 * (thumb[0][0] - 30 + 2j) - 3 - 2j, ""), *thumb]
    web = complex(0.5 * (thumb[-1][0].real - 40), thumb[-1][0].imag - vary(rng, 4, 1))
    knots += [(web, "thumb web"), (-40 + 84j + jitter(rng, 0.6), "")]
    for index, (name, base, length, half, splay) in enumerate(_FINGERS):
        angle = spread * (splay + vary(rng, 0, 1.8))
        size = vary(rng, length, 1.8) * reach
        knots += _digit(name, base, size, half * girth, angle, vary(rng, 0, 1.5))
        if index + 1 < len(_FINGERS):
            between = (base + _FINGERS[index + 1][1]) / 2
            knots.append((between + 1j * vary(rng, -1, 1.5), f"{name} web"))
    knots += [(43 + 68j + jitter(rng, 1), ""), (41 + 34j + jitter(rng, 1.3), "")]
    return through([*knots, (31 + 4j, ""), (30 - 14j, "")])


def _digit(
    name: str, base: complex, length: float, half: float, angle: float, curl: float
) -> list[tuple[complex, str]]:
    """Knots up one side of a finger and down the other. It curls by degrees at its joint."""
    first, second = 1j * turn(angle), 1j * turn(angle + curl)
    joint = base + 0.45 * length * first
    pad = joint + (0.55 * length - 0.8 * half) * second
    # A place on the finger's axis, and the step from there to its outline.
    stations = [
        (base + 0.14 * length * first, 0.97 * half * first),
        (joint, half * (first + second) / 2),
        ((joint + pad) / 2, 0.89 * half * second),
        (pad, 0.8 * half * second),
    ]
    up, down = (
        [
            (place + side * step, f"{name} {label} joint" if place == joint else "")
            for place, step in stations
        ]
        for side, label in ((1j, "near"), (-1j, "far"))
    )
    cap = [
        (pad + 0.8 * half * second * turn(at), "" if at else f"{name} tip") for at in (45, 0, -45)
    ]
    return [*up, *cap, *down[::-1]]
