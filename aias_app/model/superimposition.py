"""Taking pose out of shapes: of each whole specimen, or of each of its structures alone."""

from collections.abc import Sequence

import numpy as np

from aias_app.curves.alignment import (
    Complex,
    align,
    as_points,
    carry,
    centre,
    mean_shape,
    normalise,
    size,
    superimpose,
    turn_to,
)
from aias_app.curves.curve import Mask
from aias_app.curves.topology import Topology
from aias_app.model.sampling import some_rows

# The names of the parts that share a pose. With no groups, all do.
Groups = tuple[tuple[str, ...], ...]

_ENOUGH_SHAPES = 2000  # to tell what a point moves with


def parts_alone(shapes: Complex, topology: Topology, alignment: str) -> Groups:
    """A group a structure. A free point has no pose, so it joins the one that holds it stillest."""
    names = [part.name for part in topology.structures]
    if len(names) < 2:
        return ()
    shapes = shapes[some_rows(len(shapes), _ENOUGH_SHAPES)]
    whole, points = _mean(shapes, alignment), shapes[:, topology.mask(topology.points)]
    spreads = []
    for marks in (topology.slices[name] for name in names):
        aligned = as_points(superimpose(shapes[:, marks], whole[marks], alignment))
        spreads.append(carry(shapes[:, marks], aligned, points).var(0).sum(-1))
    hosts = dict(zip(topology.points, np.argmin(spreads, axis=0), strict=True))
    return tuple((name, *(p for p in hosts if hosts[p] == k)) for k, name in enumerate(names))


def group_masks(topology: Topology, groups: Groups) -> list[Mask]:
    return [topology.mask(names) for names in groups or [topology.names]]


def target_of(shapes: Complex, groups: Sequence[Mask], alignment: str) -> Complex:
    """What shapes are aligned to: each group's own mean, where it lies in the mean of the whole."""
    target = _mean(shapes, alignment)
    if len(groups) == 1:
        return target
    whole = normalise(shapes) * (size(centre(shapes)).mean() if alignment == "rigid" else 1)
    target *= size(whole[0])
    for marks in groups:
        # A part that swings about comes out too small in the mean of the whole.
        middle, reach = target[marks].mean(), size(centre(whole[:, marks])).mean()
        own = _mean(shapes[:, marks], alignment)
        target[marks] = middle + reach * own * turn_to(own, target[marks] - middle)
    return centre(target)


def aligned_to(shapes: Complex, target: Complex, groups: Sequence[Mask], alignment: str) -> Complex:
    if len(groups) == 1:
        return align(shapes, target, alignment)
    aligned = np.empty_like(shapes)
    for marks in groups:
        aligned[:, marks] = superimpose(shapes[:, marks], target[marks], alignment)
    return aligned


def _mean(shapes: Complex, alignment: str) -> Complex:
    """The mean of the aligned shapes, standing the way that they stood on average."""
    normalised = normalise(shapes)
    target = mean_shape(normalised, rounds=5)
    for _ in range(3 if alignment == "affine" else 0):
        target = normalise(align(normalised, target, alignment).mean(0))
    return target * np.exp(-1j * np.angle(turn_to(normalised, target).sum()))
