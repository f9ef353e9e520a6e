"""Specimens held against the parts of a model: who has which, and where their marks lie."""

from collections import Counter
from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from dataclasses import dataclass, replace
from functools import cached_property
from itertools import compress

import numpy as np

from aias_app.correspondence.preparation import at_marks
from aias_app.correspondence.screening import FEWEST_CURVES
from aias_app.correspondence.settings import Settings
from aias_app.curves.alignment import Complex, as_complex, as_points
from aias_app.curves.bundle import shapes_at
from aias_app.curves.configuration import Configuration, Specimens, configurations
from aias_app.curves.curve import Array, Curve, Mask, defect
from aias_app.curves.protocol import SOLE
from aias_app.curves.topology import Part, Topology
from aias_app.errors import InputError
from aias_app.model.completion import FEWEST_MARKS
from aias_app.model.findings import Finding, about
from aias_app.words import listed


@dataclass(frozen=True, eq=False)
class SpecimenSet:
    topology: Topology
    specimens: Sequence[Configuration]  # that have enough of the parts to be scored
    unscored: Sequence[Configuration] = ()
    rare_parts: tuple[str, ...] = ()  # left out, as most specimens lack them

    @classmethod
    def to_model(cls, items: Specimens, settings: Settings) -> "SpecimenSet":
        """With the parts that the settings name, or else all that most specimens have."""
        specimens = configurations(items)
        if len(labels := {name for each in specimens for name in each.curves} - {SOLE}) == 1:
            specimens = with_structure(specimens, *labels)
        counts = Counter(name for each in specimens for name in (*each.curves, *each.points))
        found = _parts(specimens, settings.marks)
        if unknown := [name for name in settings.parts if name not in found.names]:
            raise InputError(f"no specimen has {listed(unknown)}: choose from {_all(found)}")
        usual = [name for name in found.names if 2 * counts[name] > len(specimens)]
        if specimens and not (chosen := settings.parts or usual):
            raise InputError(f"most specimens share no part: choose from {_all(found)}")
        topology = found.only(chosen) if specimens else Topology.single(settings.marks, False)
        rare = () if settings.parts else tuple(n for n in found.names if n not in usual)
        made = replace(cls._held_against(specimens, topology), rare_parts=rare)
        made._check_modelled(same_unit=settings.alignment == "rigid")
        return made

    @classmethod
    def to_score(cls, items: Specimens, topology: Topology) -> "SpecimenSet":
        specimens = configurations(items)
        if len(topology.structures) == 1:
            specimens = with_structure(specimens, topology.structures[0].name)
        made = cls._held_against(specimens, topology)
        if specimens and not made.specimens:
            theirs = _all(_parts(specimens, 1))
            raise InputError(f"the model is of {_all(topology)}, but the specimens have {theirs}")
        for part in topology.structures:
            if odd := [c.name for c in made.curves(part.name) if c.closed != part.closed]:
                with made.naming(part.name):
                    raise InputError(f"the model is of {part.kind} curves, unlike {listed(odd)}")
        made._check_each()
        return made

    @classmethod
    def _held_against(cls, specimens: Sequence[Configuration], topology: Topology) -> "SpecimenSet":
        marks = cls(topology, specimens).has @ [part.count for part in topology.parts]
        enough = marks >= min(FEWEST_MARKS, topology.count)
        return cls(topology, [*compress(specimens, enough)], [*compress(specimens, ~enough)])

    def __len__(self) -> int:
        return len(self.specimens)

    @cached_property
    def names(self) -> list[str]:
        return [each.name for each in self.specimens]

    @cached_property
    def has(self) -> Mask:
        """(m, parts)"""
        has = [
            [
                p.name in (each.points if p.kind == "point" else each.curves)
                for each in self.specimens
            ]
            for p in self.topology.parts
        ]
        return np.array(has, dtype=bool).T

    @property
    def whole(self) -> Mask:
        """Which specimens have every part."""
        return np.asarray(self.has.all(1))

    @property
    def seen(self) -> Array:
        """The share of the model's marks that each specimen has."""
        return self.has @ [part.count for part in self.topology.parts] / self.topology.count

    @cached_property
    def axes(self) -> Array:
        """(m, 2) factors that take each specimen's own coordinates to those of the analysis."""
        axes = np.array([each.spacing for each in self.specimens], dtype=float)
        axes[[each.mirrored for each in self.specimens], 0] *= -1
        return axes

    def having(self, part: str) -> Mask:
        return self.has[:, self.topology.names.index(part)]

    def curves(self, structure: str) -> list[Curve]:
        """Of the specimens that have it."""
        return [each.curves[structure] for each in self.specimens if structure in each.curves]

    def among(self, items: Specimens, which: Mask) -> Mask:
        """A mask of these specimens, as one of the items that the set was made of."""
        meant = set(compress(self.names, which))
        return np.array([each.name in meant for each in items], dtype=bool)

    def take(self, rows: Sequence[int] | np.ndarray) -> "SpecimenSet":
        return SpecimenSet(self.topology, [self.specimens[row] for row in rows])

    def mark_positions(self, positions: Sequence[Array]) -> Array:
        """(m, n), from those of each structure's `curves`. NaN at free points and lacking parts."""
        if len(self.topology.parts) == 1:  # a view will do
            return at_marks(positions[0], self.topology.count, self.topology.parts[0].closed)
        joined = np.full((len(self), self.topology.count), np.nan)
        for part, own in zip(self.topology.structures, positions, strict=True):
            marks = self.topology.slices[part.name]
            joined[self.having(part.name), marks] = at_marks(own, part.count, part.closed)
        return joined

    def shapes(self, mark_positions: Array) -> Complex:
        """(m, n) marks in the coordinates of the analysis. NaN at lacking parts."""
        if len(parts := self.topology.parts) == 1:  # spare a large set the copies
            return shapes_at(self.curves(parts[0].name), mark_positions)
        shapes = np.full(mark_positions.shape, np.nan + 1j * np.nan)
        for part, marks in self.topology:
            if part.kind == "point":
                shapes[:, marks.start] = self.places(part)
            elif curves := self.curves(part.name):
                rows = self.having(part.name)
                shapes[rows, marks] = shapes_at(curves, mark_positions[rows, marks])
        return shapes

    def in_own_coordinates(self, shapes: Complex) -> Array:
        """(m, n) marks of the analysis as (m, n, 2) points."""
        return as_points(shapes) / self.axes[:, None]

    def places(self, point: Part) -> Complex:
        """Of a free point, in the coordinates of the analysis."""
        own = [each.points.get(point.name, (np.nan, np.nan)) for each in self.specimens]
        return as_complex(own * self.axes)

    def lacking(self, row: int) -> list[str]:
        return list(compress(self.topology.names, ~self.has[row]))

    @property
    def findings(self) -> tuple[Finding, ...]:
        lacked = tuple(compress(self.topology.names, (~self.has).sum(0)))
        found = about("incomplete", self.names, ~self.whole, lacked)
        if self.unscored:
            found += (Finding("unscored", tuple(each.name for each in self.unscored)),)
        rare = set(self.rare_parts)
        owners = [not rare.isdisjoint({*s.curves, *s.points}) for s in self.specimens if rare]
        return found + about("rare part", self.names[: len(owners)], owners, self.rare_parts)

    @contextmanager
    def naming(self, structure: str) -> Iterator[None]:
        """Where there are several parts, an error tells which one it is about."""
        try:
            yield
        except InputError as error:
            if len(self.topology.parts) == 1:
                raise
            raise InputError(f"{structure}: {error}") from error

    def _check_each(self) -> None:
        for name, count in Counter(self.names).most_common(1):
            if count > 1:
                raise InputError(f"{count} curves are named {name}")
        for each in self.specimens if self.topology.points else ():
            points = np.array([each.points[n] for n in self.topology.points if n in each.points])
            if not np.isfinite(points).all():
                raise InputError(f"a point of {each.name} is no finite number")
            alone = not any(part.name in each.curves for part in self.topology.structures)
            if alone and defect(points):
                raise InputError(f"the points of {each.name} lie on a straight line")

    def _check_modelled(self, same_unit: bool) -> None:
        """The curves are checked as they are searched."""
        topology = self.topology
        if topology.count < FEWEST_MARKS:
            raise InputError(
                f"a shape takes a structure or three points, not just {_all(topology)}"
            )
        self._check_each()
        if len(topology.parts) > 1 and (whole := int(self.whole.sum())) < FEWEST_CURVES:
            raise InputError(
                f"too few specimens have all of {_all(topology)}:"
                f" {FEWEST_CURVES} or more are needed, not {whole}"
            )
        units = Counter(each.unit for each in self.specimens)
        if same_unit and len(units) > 1:
            usual = units.most_common(1)[0][0]
            odd = listed([each.name for each in self.specimens if each.unit != usual])
            raise InputError(
                "rigid alignment keeps size, so it needs one unit:"
                f" most are in {usual}, but not {odd}"
            )


def _parts(specimens: Sequence[Configuration], marks: int) -> Topology:
    """All that there are, structures first, in the order of the specimen that has the most."""
    ranked = sorted(specimens, key=lambda each: (-len(each.curves) - len(each.points), each.name))
    closed: dict[str, bool] = {}
    for each in ranked:
        for name, curve in each.curves.items():
            closed.setdefault(name, curve.closed)
    points = dict.fromkeys(name for each in ranked for name in each.points)
    if both := [name for name in points if name in closed]:
        raise InputError(f"{listed(both)} names both a structure and a free point")
    structures = [Part.curve(name, marks, is_closed) for name, is_closed in closed.items()]
    return Topology((*structures, *(Part(name, "point") for name in points)))


def with_structure(specimens: list[Configuration], structure: str) -> list[Configuration]:
    """A lone curve is taken for the structure if it has no name, or if no curve has this one."""
    known = any(structure in each.curves for each in specimens)

    def named(specimen: Configuration) -> Configuration:
        curves = specimen.curves
        if len(curves) != 1 or structure in curves or (known and SOLE not in curves):
            return specimen
        return replace(specimen, curves={structure: next(iter(curves.values()))})

    return [named(each) for each in specimens]


def _all(topology: Topology) -> str:
    return "one unnamed curve" if topology.names == (SOLE,) else listed(topology.names, 12)
