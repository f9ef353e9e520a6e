"""The kinds of construction, and what a list of them gives before any specimen is measured."""

from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from functools import lru_cache

from aias_app.curves.construction import Construction
from aias_app.curves.protocol import Protocol
from aias_app.measuring import hip, shapes, values  # noqa: F401  each enters its kinds
from aias_app.measuring.step import (
    ANGLE,
    AREA,
    CURVE,
    KINDS,
    LENGTH,
    LIKE_ITS_INPUTS,
    NUMBERS,
    PERCENT,
    POINT,
)

_TITLES = {
    "centre_edge_angle": "Centre-edge angle",
    "depth_width_ratio": "Depth-width ratio",
    "hip_knee_ankle_angle": "Hip-knee-ankle angle",
    "min_joint_space": "Minimum joint space",
    "neck_shaft_angle": "Neck-shaft angle",
    "sharp_angle": "Sharp's angle",
}


@dataclass(frozen=True)
class Column:
    """A measurement as a table shows it."""

    name: str
    quantity: str  # one of `NUMBERS`
    definition: str

    @property
    def title(self) -> str:
        return title_of(self.name)

    def unit(self, of_length: str) -> str:
        units = {LENGTH: of_length, AREA: f"{of_length}²", ANGLE: "°", PERCENT: "%"}
        return units.get(self.quantity, "")


def title_of(measurement: str) -> str:
    words = measurement.replace("_", " ")
    return _TITLES.get(measurement, words[:1].upper() + words[1:])


@lru_cache(maxsize=16)
def columns(constructions: tuple[Construction, ...]) -> tuple[Column, ...]:
    given = what_each_gives(constructions)
    return tuple(
        Column(each.name, given[each.name], each.definition or wording(each))
        for each in constructions
        if each.listed and given.get(each.name) in NUMBERS
    )


def what_each_gives(constructions: Iterable[Construction]) -> dict[str, str]:
    given: dict[str, str] = {}
    for each in constructions:
        gives = KINDS[each.kind].gives if each.kind in KINDS else LENGTH
        if gives == LIKE_ITS_INPUTS:
            gives = next((given[name] for name in each.inputs if name in given), LENGTH)
        given[each.name] = gives
    return given


def traced_parts(protocol: Protocol) -> dict[str, str]:
    """The structures, landmarks and free points that constructions start from, and what each is."""
    parts = {each.name: CURVE for each in protocol.structures}
    for structure in protocol.structures:
        parts |= {f"{structure.name}: {name}": POINT for name in structure.landmarks}
    return parts | {each.name: POINT for each in protocol.points}


def wording(construction: Construction) -> str:
    kind = KINDS.get(construction.kind)
    if kind is None or len(kind.takes) != len(construction.inputs):
        return construction.kind
    text = kind.wording.format(*construction.inputs, number=f"{construction.number:g}")
    return text.removeprefix("1 times ")


def fault(construction: Construction, inputs: Sequence[str | None]) -> str | None:
    """Why it cannot be made from inputs of these sorts, as words that follow its name."""
    kind = KINDS.get(construction.kind)
    if kind is None:
        return f"is of a kind that this version does not know: {construction.kind}"
    if len(inputs) != len(kind.takes):
        return f"has {len(inputs)} inputs, and needs {len(kind.takes)}"
    for name, given, wanted in zip(construction.inputs, inputs, kind.takes, strict=True):
        if given is not None and given not in wanted:
            return f"needs a {' or '.join(wanted)} in place of {name}"
    if kind.takes == (NUMBERS, NUMBERS) and None not in inputs and inputs[0] != inputs[1]:
        return f"mixes {' and '.join(construction.inputs)}, whose units differ"
    return None
