"""A specimen as the analysis sees it: a curve for each structure, and its free points."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field, replace
from typing import Any

import numpy as np

from aias_app.curves.curve import Array, Curve, Identity, Point, Side
from aias_app.curves.protocol import SOLE


@dataclass(frozen=True, eq=False)
class Configuration:
    """In its own coordinates. Each curve has its name, mirroring, spacing, unit and identity."""

    name: str
    curves: Mapping[str, Curve] = field(default_factory=dict)  # by structure
    points: Mapping[str, Point] = field(default_factory=dict)
    mirrored: bool = False
    spacing: Point = (1.0, 1.0)
    unit: str = "px"
    identity: Identity = field(default_factory=Identity)
    shows: Side | None = None

    @classmethod
    def of(cls, curve: Curve, structure: str = SOLE) -> "Configuration":
        """A specimen of one curve."""
        shared = curve.mirrored, curve.spacing, curve.unit, curve.identity, curve.shows
        return cls(curve.name, {structure: curve}, {}, *shared)

    def relabelled(self, **shared: Any) -> "Configuration":
        """With new values of the fields that its curves share, such as `name` or `identity`."""
        curves = {structure: replace(each, **shared) for structure, each in self.curves.items()}
        return replace(self, curves=curves, **shared)

    @property
    def axes(self) -> Array:
        """The factors on x and y that take own coordinates to those of the analysis."""
        return np.array([-self.spacing[0] if self.mirrored else self.spacing[0], self.spacing[1]])


Specimens = Sequence[Curve | Configuration]


def configurations(items: Specimens) -> list[Configuration]:
    return [Configuration.of(each) if isinstance(each, Curve) else each for each in items]
