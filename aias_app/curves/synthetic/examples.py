"""What the built-in protocols trace, drawn as a right side or a front view, to show a reader."""

from functools import cache

import numpy as np

from aias_app.curves import protocols
from aias_app.curves.configuration import Configuration
from aias_app.curves.curve import Curve
from aias_app.curves.protocol import Protocol
from aias_app.curves.synthetic.drawing import Drawing, Path, on_screen, through
from aias_app.curves.synthetic.femur import draw_femur

_SEED = 3
# fmt: off
_RIGHT_LUNG = (-22 + 95j, -50 + 88j, -88 + 45j, -112 - 30j, -120 - 105j, -108 - 100j, -70 - 78j,
               -44 - 78j, -46 - 40j, -28 + 5j, -18 + 55j)
_LEFT_LUNG = (22 + 95j, 20 + 60j, 34 + 35j, 36 + 5j, 66 - 35j, 82 - 80j, 104 - 104j, 118 - 114j,
              112 - 35j, 88 + 45j, 50 + 88j)
_HEART = (-22 - 2j, -40 - 42j, -36 - 80j, 15 - 96j, 66 - 92j, 74 - 72j, 58 - 34j, 26 - 2j)
_LONG_FEMUR = (24j, -19 + 14j, -32 - 4j, -48 + 0j, -64 - 8j, -68 - 36j, -56 - 80j, -42 - 220j,
               -28 - 360j, -42 - 412j, -34 - 440j, -4 - 434j, 26 - 442j, 38 - 416j, 8 - 360j,
               -12 - 220j, -24 - 96j, -16 - 72j, -22 - 48j, -8 - 26j, 14 - 19j, 24 + 2j)
_TIBIA = (-38 - 452j, -36 - 478j, -18 - 530j, -12 - 700j, -22 - 790j, -18 - 802j, 12 - 802j,
          24 - 816j, 28 - 796j, 12 - 700j, 16 - 530j, 34 - 478j, 36 - 454j, -2 - 446j)
# fmt: on


def example_of(protocol: Protocol) -> Configuration | None:
    """That of the built-in protocol of its name, if it has no part besides."""
    example = _example(protocol.name)
    return example if example and {*example.curves, *example.points} >= {*protocol.parts} else None


@cache
def _example(name: str) -> Configuration | None:
    rings = {
        protocols.CHEST.name: {"right_lung": _RIGHT_LUNG, "left_lung": _LEFT_LUNG, "heart": _HEART},
        protocols.WHOLE_LEG.name: {protocols.FEMUR: _LONG_FEMUR, "tibia": _TIBIA},
    }
    if name in rings:
        drawn = {part: through([(k, "") for k in ring], True) for part, ring in rings[name].items()}
        return Configuration(name, {part: _curve(each) for part, each in drawn.items()}, {})
    femur, geometry = draw_femur(np.random.default_rng(_SEED))
    curves, radius = {protocols.FEMUR: _curve(femur)}, geometry.head_diameter / 2
    if name == protocols.WHOLE_HIP.name:
        roof: Path = np.exp(1j * np.radians(np.linspace(42, 120, 20)))
        curves[protocols.SOURCIL] = _curve(Drawing(1.2 * radius * roof, {}))
        return Configuration(name, curves, {protocols.TEARDROP: (1.4 * radius, 0.7 * radius)})
    return Configuration(name, curves, {}) if name == protocols.PROXIMAL_FEMUR.name else None


def _curve(drawing: Drawing) -> Curve:
    points = on_screen(drawing.path)
    landmarks = {name: tuple(points[index].tolist()) for name, index in drawing.landmarks.items()}
    return Curve("example", points, drawing.closed, landmarks)
