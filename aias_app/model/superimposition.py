"""Taking pose out of shapes: of each whole specimen, or of each of its structures alone."""

from collections.abc import Sequence

import numpy as np

from aias_app.curves.alignment import (
    Complex,
    align,
    centre,
    mean_shape,
    normalise,
    size,
    superimpose,
    turn_to,
)
from aias_app.curves.curve import Mask
from aias_app.curves.topology import Topology
from aias_app.model.completion import FEWEST_MARKS


def pose_groups(topology: Topology, each_alone: bool) -> list[Mask]:
    """The marks that share a pose: all, or else each structure's, and the free points'."""
    if not each_alone:
        return [topology.mask(topology.names)]
    groups = [*((part.name,) for part in topology.structures), topology.points]
    return [topology.mask(names) for names in groups if names]


def target_of(shapes: Complex, groups: Sequence[Mask], alignment: str) -> Complex:
    """What shapes are aligned to: each group's own mean, where it lies in the mean of the whole."""
    target = _mean(shapes, alignment)
    if len(groups) == 1:
        return target
    whole = normalise(shapes) * (size(centre(shapes)).mean() if alignment == "rigid" else 1)
    target *= size(whole[0])
    for marks in (each for each in groups if each.sum() >= FEWEST_MARKS):
        # A part that swings about comes out too small in the mean of the whole.
        middle, reach = target[marks].mean(), size(centre(whole[:, marks])).mean()
        own = _mean(shapes[:, marks], alignment)
        target[marks] = middle + reach * own * turn_to(own, target[marks] - middle)
    return centre(target)


def aligned_to(shapes: Complex, target: Complex, groups: Sequence[Mask], alignment: str) -> Complex:
    if len(groups) == 1:
        return align(shapes, target, alignment)
    # One or two points are all pose, so they stay where the target has them.
    aligned = np.tile(target, (len(shapes), 1))
    for marks in (each for each in groups if each.sum() >= FEWEST_MARKS):
        aligned[:, marks] = superimpose(shapes[:, marks], target[marks], alignment)
    return aligned


def _mean(shapes: Complex, alignment: str) -> Complex:
    """The mean of the aligned shapes, standing the way that they stood on average."""
    normalised = normalise(shapes)
    target = mean_shape(normalised, rounds=5)
    for _ in range(3 if alignment == "affine" else 0):
        target = normalise(align(normalised, target, alignment).mean(0))
    return target * np.exp(-1j * np.angle(turn_to(normalised, target).sum()))
