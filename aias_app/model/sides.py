"""Telling a specimen's side from all its parts: from each structure, and from their layout."""

from collections.abc import Callable, Sequence
from dataclasses import replace
from typing import TypeVar

import numpy as np

from aias_app.correspondence import sides
from aias_app.correspondence.settings import Settings
from aias_app.curves.alignment import Complex, mean_shape, normalise, radius
from aias_app.curves.bundle import shapes_at
from aias_app.curves.configuration import Configuration
from aias_app.curves.curve import Curve, Mask
from aias_app.curves.topology import Part, Topology
from aias_app.model.completion import FEWEST_MARKS
from aias_app.model.specimen_set import SpecimenSet

# The mirror image fits this many times better, and the layout as it is lies this far off.
_CLEARLY, _FAR = 2.0, 0.2
_SAMPLES = (np.arange(32) + 0.5) / 32

_Specimen = TypeVar("_Specimen", Curve, Configuration)


def layout_of(topology: Topology, marks: Complex) -> Complex:
    """The middle of each part of one shape."""
    return np.array([marks[own].mean() for _, own in topology])


def other_side(
    specimens: SpecimenSet, of_structure: Callable[[str], Mask], usual: Complex | None = None
) -> Mask:
    """Which specimens are mirror images, by their layout or by the greater part of their curves.

    A short, almost symmetric structure such as the sourcil may look mirrored by chance, so each has
    a say by its size. `of_structure` judges the curves of one. `usual` is a model's layout; by
    default that of most.
    """
    parts = specimens.topology.parts
    if len(parts) == 1:
        return of_structure(parts[0].name)
    places, votes = [_places(specimens, part) for part in parts], np.zeros(len(specimens))
    for part, own in zip(parts, places, strict=True):
        if part.kind != "point" and (having := specimens.having(part.name)).any():
            votes[having] += np.where(of_structure(part.name), 1, -1) * radius(own[having])
    mirror_images = votes > 0
    if len(parts) >= FEWEST_MARKS:
        layouts = np.column_stack([own.mean(1) for own in places])
        usual = _usual(layouts[specimens.whole]) if usual is None else usual
        plain, mirrored = _distances(layouts, usual), _distances(layouts.conj(), usual)
        mirror_images |= (plain > _FAR) & (plain > _CLEARLY * mirrored)
    return mirror_images


def mirror(specimens: Sequence[_Specimen], which: Mask | None = None) -> list[_Specimen]:
    """The specimens with those of the other side, or `which`, mirrored for the analysis."""
    if which is None:
        held = SpecimenSet.to_model(specimens, Settings())
        which = held.among(
            specimens, other_side(held, lambda name: sides.other_side(held.curves(name)))
        )
    return [
        _mirrored(each) if meant else each for each, meant in zip(specimens, which, strict=True)
    ]


def _mirrored(specimen: _Specimen) -> _Specimen:
    if isinstance(specimen, Curve):
        return replace(specimen, mirrored=not specimen.mirrored)
    curves = {name: _mirrored(curve) for name, curve in specimen.curves.items()}
    return replace(specimen, curves=curves, mirrored=not specimen.mirrored)


def _places(specimens: SpecimenSet, part: Part) -> Complex:
    """(m, k) points evenly along a part, or NaN."""
    if part.kind == "point":
        return specimens.places(part)[:, None]
    places = np.full((len(specimens), len(_SAMPLES)), np.nan, dtype=complex)
    if curves := specimens.curves(part.name):
        evenly = np.broadcast_to(_SAMPLES, (len(curves), len(_SAMPLES)))
        places[specimens.having(part.name)] = shapes_at(curves, evenly)
    return places


def _distances(layouts: Complex, usual: Complex) -> np.ndarray:
    """Procrustes distances, from 0 to 1, over the parts that each layout has."""
    has = ~np.isnan(layouts)
    own, other = (np.where(has, each, 0) for each in (layouts, usual))
    own, other = (
        has * (z - z.sum(1, keepdims=True) / has.sum(1, keepdims=True)) for z in (own, other)
    )
    lengths = np.vecdot(own, own).real * np.vecdot(other, other).real
    return np.sqrt(np.maximum(1 - np.abs(np.vecdot(own, other)) ** 2 / (lengths + 1e-300), 0))


def _usual(layouts: Complex) -> Complex:
    """The mean layout, on the side that most show."""
    layouts = normalise(layouts)
    usual = layouts[0]
    for _ in range(2):
        flipped = np.abs(layouts @ usual) > np.abs(layouts @ usual.conj())
        usual = mean_shape(np.where(flipped[:, None], layouts.conj(), layouts))
    return usual.conj() if flipped.mean() > 0.5 else usual
