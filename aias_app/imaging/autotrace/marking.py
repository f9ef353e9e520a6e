"""Corresponding marks on traced specimens of either side."""

from collections import Counter
from collections.abc import Callable, Hashable, Mapping, Sequence
from dataclasses import dataclass, replace

import numpy as np

from aias_app.correspondence import sides
from aias_app.correspondence.matcher import Matcher
from aias_app.correspondence.screening import FEWEST_CURVES, check_curves
from aias_app.correspondence.search import search
from aias_app.correspondence.settings import Settings
from aias_app.curves import polyline
from aias_app.curves.alignment import Complex, as_complex
from aias_app.curves.configuration import Configuration
from aias_app.curves.curve import Array, Curve, Mask
from aias_app.curves.topology import Part, Topology
from aias_app.errors import InputError
from aias_app.imaging.autotrace.prior import MARKS
from aias_app.imaging.autotrace.pyramid import Extent, reflect, to_plane
from aias_app.imaging.image import Image
from aias_app.model.sides import other_side
from aias_app.model.specimen_set import SpecimenSet

_FEWEST_POINTS = 3  # that fix a pose and a side, where there is no structure


@dataclass(frozen=True, eq=False)
class Example:
    """A specimen in the pixels of its image, which is loaded when needed and then dropped."""

    specimen: Configuration
    film: Hashable  # the same for all specimens on one image, and for as long as that is unchanged
    load: Callable[[], Image]
    extent: Extent


@dataclass(frozen=True, eq=False)
class Marked:
    example: Example
    mirrored: bool  # it is of the other side than the model
    marks: Complex  # on the plane, reflected if mirrored


def mark(
    examples: Sequence[Example], matchers: Mapping[str, Matcher], both_ways: bool
) -> tuple[Topology, list[Marked]]:
    """With a shape model's `matchers` the marks are that model's, only more closely spaced.

    Specimens that lack a part, or are grossly unlike the rest, are left out. With `both_ways`,
    each comes twice, once mirrored, if neither labels nor shape tell the sides apart.
    """
    topology = _usual_parts([each.specimen for each in examples])
    examples = [each for each in examples if _has(each.specimen, topology)]
    if not examples:
        raise InputError("the image search needs a specimen on which every part is traced")
    mirrored = np.array([each.specimen.mirrored for each in examples])
    mirrored ^= _other_side(examples, mirrored, topology, matchers)
    if both_ways and not _sides_known(examples, mirrored, topology):
        examples = [each for each in examples for _ in range(2)]
        mirrored = np.column_stack([mirrored, ~mirrored]).ravel()
    parts = [
        _points(examples, mirrored, part.name)
        if part.kind == "point"
        else _marks(_curves(examples, mirrored, part.name), matchers.get(part.name))
        for part in topology.parts
    ]
    marked = map(Marked, examples, mirrored.tolist(), np.hstack(parts))
    return topology, [each for each in marked if np.isfinite(each.marks).all()]


def _usual_parts(specimens: Sequence[Configuration]) -> Topology:
    """Those that half of the specimens have."""
    parts = Counter(
        Part.curve(name, MARKS, bool(curve.closed))
        for each in specimens
        for name, curve in each.curves.items()
    )
    parts.update(Part(name, "point") for each in specimens for name in each.points)
    usual: dict[str, Part] = {}
    for part, count in parts.items():
        if 2 * count >= len(specimens):
            usual.setdefault(part.name, part)
    topology = Topology(tuple(usual.values()))
    if not topology.structures and len(topology.points) < _FEWEST_POINTS:
        raise InputError(f"the image search needs a structure, or {_FEWEST_POINTS} or more points")
    return topology


def _has(specimen: Configuration, topology: Topology) -> bool:
    return set(topology.points) <= specimen.points.keys() and all(
        part.name in specimen.curves and specimen.curves[part.name].closed == part.closed
        for part in topology.structures
    )


def _curves(examples: Sequence[Example], mirrored: Mask, name: str) -> list[Curve]:
    return [
        replace(
            each.specimen.curves[name],
            name=f"{k:06}",
            spacing=(1.0, each.extent.aspect),
            mirrored=way,
        )
        for k, (each, way) in enumerate(zip(examples, mirrored.tolist(), strict=True))
    ]


def _points(examples: Sequence[Example], mirrored: Mask, name: str) -> Complex:
    places = [
        to_plane(np.array([each.specimen.points[name]]), each.extent.aspect) for each in examples
    ]
    return np.array(list(map(reflect, places, mirrored)))


def _other_side(
    examples: Sequence[Example], mirrored: Mask, topology: Topology, matchers: Mapping[str, Matcher]
) -> Mask:
    """Which specimens, though `mirrored` as labelled, are mirror images of the rest."""
    specimens = [
        replace(
            each.specimen,
            curves={
                part.name: _curves([each], way[None], part.name)[0] for part in topology.structures
            },
            spacing=(1.0, each.extent.aspect),
            mirrored=bool(way),
        )
        for each, way in zip(examples, mirrored, strict=True)
    ]

    def of_structure(name: str) -> Mask:
        curves = _curves(examples, mirrored, name)
        return matchers[name].other_side(curves) if name in matchers else sides.other_side(curves)

    return other_side(SpecimenSet(topology, specimens), of_structure)


def _sides_known(examples: Sequence[Example], mirrored: Mask, topology: Topology) -> bool:
    if len(topology.parts) > 1 or all(each.specimen.identity.side for each in examples):
        return True
    curves = _curves(examples, mirrored, topology.parts[0].name)
    image = replace(curves[0], name="mirror image", mirrored=not curves[0].mirrored)
    return bool(sides.other_side([*curves, image]).any())


def _marks(curves: Sequence[Curve], matcher: Matcher | None) -> Complex:
    """(m, MARKS); not a number for a gross misfit."""
    check_curves(curves, 1, same_unit=False)
    positions: dict[str, Array]
    if matcher:
        misfits = matcher.inspect(curves).misfits
        matched = zip(curves, matcher.match(curves), misfits, strict=True)
        positions = {curve.name: own for curve, own, misfit in matched if not misfit}
    else:
        # One or two curves are searched as copies, which finds their start and direction.
        copies = range(FEWEST_CURVES if len(curves) < FEWEST_CURVES else 1)
        named = [
            replace(c, name=c.name + "'" * k, keep_start=False) for c in curves for k in copies
        ]
        *_, last = search(named, Settings())
        positions = {
            curve.name: own for curve, own in zip(last.curves, last.positions, strict=True)
        }
    marks = np.full((len(curves), MARKS), np.nan, complex)
    for row, curve in zip(marks, curves, strict=True):
        if (own := positions.get(curve.name)) is not None:
            wanted = np.linspace(0, len(own) - 1, MARKS, endpoint=not curve.closed)
            along = np.interp(wanted, np.arange(len(own)), own)
            row[:] = as_complex(polyline.points_at(curve.points * curve.axes, along, curve.closed))
    return marks
