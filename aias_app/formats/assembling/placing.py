"""Which structure each landmark lies on. One that lies on none is a free point."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from typing import Any

import numpy as np

from aias_app.curves import polyline
from aias_app.curves.curve import Point
from aias_app.curves.protocol import Protocol
from aias_app.curves.protocols import BUILT_IN
from aias_app.formats.assembling.structures import Parts

# How near a landmark usually lies to its curve, as a share of the curve's length.
_NEAR = 0.02
_SAMPLE = 15  # specimens on which a landmark is judged
KNOWN_FREE = tuple(point.name for protocol in BUILT_IN for point in protocol.points)


@dataclass(frozen=True)
class Home:
    structure: str | None  # None for a free point
    position: float = 0.0  # along the structure


def homes(
    specimens: Sequence[Parts], landmarks: Sequence[Mapping[str, Point]], protocol: Protocol | None
) -> dict[str, Home]:
    """Where each name belongs, on every specimen alike: by the protocol, or else by distance."""
    bearers: dict[str, list[int]] = {}
    for k, placed in enumerate(landmarks):
        for name in placed:
            bearers.setdefault(name, []).append(k)
    stated = _stated(specimens, protocol) if bearers else {}
    found = {}
    for name, all_bearers in bearers.items():
        examples = [(_curves(specimens[k]), landmarks[k][name]) for k in sample(all_bearers)]
        found[name] = stated.get(name) or nearest(examples)
    return found


def lying_on(parts: Parts, landmarks: Mapping[str, Point]) -> Mapping[str, Point]:
    return {name: at for name, at in landmarks.items() if nearest([(_curves(parts), at)]).structure}


def _stated(specimens: Sequence[Parts], protocol: Protocol | None) -> dict[str, Home]:
    stated = dict.fromkeys(KNOWN_FREE, Home(None))
    stated |= {name: Home(None) for parts in specimens for name in parts[0].free}
    if protocol:
        present = {trace.structure for parts in specimens for trace in parts}
        stated |= {point.name: Home(None) for point in protocol.points}
        for structure in protocol.structures:
            if structure.name in present:
                stated |= {n: Home(structure.name, k) for k, n in enumerate(structure.landmarks)}
    return stated


def sample(bearers: list) -> list:
    """Enough of the specimens that bear a landmark to judge it by."""
    return bearers[:: 1 + len(bearers) // (_SAMPLE + 1)]


def _curves(parts: Parts) -> dict[str, Any]:
    return {trace.structure: trace for trace in parts if not trace.is_points}


def nearest(examples: Sequence[tuple[Mapping[str, Any], Point]]) -> Home:
    """Each example is a specimen's curves, with `points` and `closed`, and the landmark on it."""
    seen: dict[str, list[tuple[float, float, float]]] = {}
    for curves, point in examples:
        for structure, curve in curves.items():
            (position,), (gap,) = polyline.project(curve.points, [point], bool(curve.closed))
            length = polyline.arc_lengths(curve.points, bool(curve.closed))[-1]
            seen.setdefault(structure, []).append((gap, gap / length, position))
    usual = {structure: np.median(rows, axis=0) for structure, rows in seen.items()}
    near = [(gap, name, at) for name, (gap, share, at) in usual.items() if share <= _NEAR]
    return Home(*min(near)[1:]) if near else Home(None)
