"""A finished model, on which other specimens are scored without changing it."""

from collections.abc import Callable, Mapping
from dataclasses import dataclass, field, replace
from functools import cache

import numpy as np

from aias_app.correspondence.matcher import Matcher
from aias_app.correspondence.screening import check_curves
from aias_app.correspondence.settings import Settings
from aias_app.correspondence.sides import Inspection
from aias_app.curves.configuration import Configuration, Specimens, configurations
from aias_app.curves.curve import Mask, Side
from aias_app.errors import InputError
from aias_app.model import sides
from aias_app.model.findings import about, merged
from aias_app.model.scored import Scored
from aias_app.model.shape_model import ShapeModel
from aias_app.model.specimen_set import SpecimenSet
from aias_app.progress import Progress, in_turn, unreported
from aias_app.words import listed


@dataclass(frozen=True, eq=False)
class FrozenModel:
    """It holds all that a score depends on, and no one specimen's outline."""

    shape: ShapeModel
    settings: Settings
    matchers: Mapping[str, Matcher]  # by structure, in the topology's order
    unit: str
    residual_limit: float  # past which a specimen fits poorly
    curve_count: int  # of the specimens that shaped the modes
    side: Side | None = None  # where that is known
    appearance: Mapping[str, np.ndarray] = field(default_factory=dict)  # for searching images

    def other_side(self, specimens: Specimens) -> Mask:
        """Which specimens are mirror images of the model's."""
        held = self._checked(specimens)
        return held.among(specimens, self._other_side(held, self._inspector(held)))

    def score(self, specimens: Specimens, progress: Progress = unreported) -> Scored:
        """Match each specimen to the model by itself: no one's result depends on another's."""
        held = self._checked(specimens)
        curves = [held.curves(name) for name in self.matchers]
        turns = zip(
            self.matchers.values(), curves, in_turn(progress, [*map(len, curves)]), strict=True
        )
        positions = held.mark_positions([matcher.match(own, told) for matcher, own, told in turns])
        scored = Scored.of(held, self.shape, positions, held.shapes(positions))
        inspect = self._inspector(held)
        other_side = self._other_side(held, inspect)
        poor = scored.residuals > self.residual_limit
        poor |= other_side & (self.shape.alignment != "affine")
        found = [*held.findings, *about("other side", held.names, other_side)]
        found += about("poor fit", held.names, poor & ~other_side)
        for (name, matcher), own in zip(self.matchers.items(), curves, strict=True):
            names = [curve.name for curve in own]
            part = (name,) * (len(held.topology.parts) > 1)
            found += about("no landmarks", names, matcher.lack_landmarks(own), part)
            if own and not matcher.as_traced:
                found += about("in doubt", names, inspect(name).in_doubt, part)
        return replace(scored, poor_fits=poor, findings=merged(found))

    def _inspector(self, held: SpecimenSet) -> Callable[[str], Inspection]:
        """Each structure's curves are inspected once, and only if that is asked for."""
        return cache(lambda name: self.matchers[name].inspect(held.curves(name)))

    def _other_side(self, held: SpecimenSet, inspect: Callable[[str], Inspection]) -> Mask:
        usual = sides.layout_of(self.shape.topology, self.shape.target)
        return sides.other_side(held, lambda name: inspect(name).other_side, usual)

    def _on_its_side(self, specimen: Configuration) -> Configuration:
        if self.side and specimen.shows and specimen.shows != self.side:
            return specimen.relabelled(mirrored=not specimen.mirrored, shows=self.side)
        return specimen

    def _checked(self, specimens: Specimens) -> SpecimenSet:
        turned = [*map(self._on_its_side, configurations(specimens))]
        held = SpecimenSet.to_score(turned, self.shape.topology)
        odd = [each.name for each in held.specimens if each.unit != self.unit]
        if odd and self.shape.alignment == "rigid":
            raise InputError(f"the model keeps size and is in {self.unit}, unlike {listed(odd)}")
        for name in self.matchers:
            if (curves := held.curves(name)) or not held.specimens:
                with held.naming(name):
                    check_curves(curves, 1, same_unit=False)
        return held
