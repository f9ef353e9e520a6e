"""Where the ends of open curves lie on their mean, when they were traced to different lengths."""

from collections.abc import Sequence

import numpy as np

from aias_app.correspondence import warps as warping
from aias_app.correspondence.methods import SURVEY, survey
from aias_app.correspondence.orientation import orient
from aias_app.correspondence.problem import Curves
from aias_app.correspondence.screening import sample
from aias_app.correspondence.tracks import Tracks
from aias_app.curves.curve import Array, Curve, Mask

_MOST_TRIMMED = 0.25  # by a free end
_UNEVEN = 0.02  # the standard deviation of an end's place, in lengths, that is worth a word
_ENOUGH_CURVES = 100


def common_span(warps: Array) -> tuple[float, float]:
    """The range of t in which every warp is on its curve."""
    t = warping.even(warps.shape[1])
    reach = np.array([np.interp([0, 1], warp, t) for warp in warps])
    return min(reach[:, 0].max(), _MOST_TRIMMED), max(reach[:, 1].min(), 1 - _MOST_TRIMMED)


def end_offsets(items: Sequence[Curve]) -> Array:
    """(m, 2) how far each end lies from the mean's, in lengths."""
    curves = Curves.of(items, affine=False)
    tracks = Tracks(curves.plain, orient(curves.plain, curves.chosen, affine=False).frame)
    return survey(tracks, 129, free_ends=True, stages=SURVEY)[:, [0, -1]] - [0, 1]


def uneven_ends(items: Sequence[Curve]) -> Mask:
    """The curves that stand out, if the ends evidently do not correspond; else none."""
    some = sample(items, _ENOUGH_CURVES)
    offsets = end_offsets(some)
    spread = offsets.std(0).max()
    far = (np.abs(offsets).max(1) >= spread) & (spread > _UNEVEN)
    names = {curve.name for curve, meant in zip(some, far, strict=True) if meant}
    return np.array([curve.name in names for curve in items])
