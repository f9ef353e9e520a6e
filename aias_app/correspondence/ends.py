"""Where the ends of open curves lie on their mean, when they were traced to different lengths."""

from collections.abc import Sequence
from dataclasses import replace

import numpy as np

from aias_app.correspondence import warps as warping
from aias_app.correspondence.frame import Frame
from aias_app.correspondence.methods import SURVEY, survey
from aias_app.correspondence.screening import sample
from aias_app.correspondence.tracks import Table, Tracks
from aias_app.curves.alignment import Complex, as_vectors, procrustes
from aias_app.curves.bundle import Bundle
from aias_app.curves.curve import Array, Curve, Mask
from aias_app.curves.pca import principal_axes

_MOST_TRIMMED = 0.25  # by a free end
# Standard deviations of an end's place, in lengths. The lesser one is worth a word only if it
# inflates the variance, for a true end can vary that much.
_UNEVEN, _PLAINLY_UNEVEN, _INFLATED = 0.012, 0.025, 4.0
_SHARED_BENDS = 2.2  # how far the mean curvature varies along, over how far the curves differ
_ENOUGH_CURVES = 100
_FORETELLING_MODES = 8
_BRIEF_SURVEY = [replace(stage, rounds=min(stage.rounds, 16)) for stage in SURVEY]


def common_span(warps: Array) -> tuple[float, float]:
    """The range of t in which every warp is on its curve."""
    t = warping.even(warps.shape[1])
    reach = np.array([np.interp([0, 1], warp, t) for warp in warps])
    return min(reach[:, 0].max(), _MOST_TRIMMED), max(reach[:, 1].min(), 1 - _MOST_TRIMMED)


def uneven_ends(items: Sequence[Curve], backward: Mask) -> Mask:
    """The curves that stand out, if the ends evidently do not correspond; else none.

    `backward` marks those that are reversed for the analysis.
    """
    some, rows = sample(items, _ENOUGH_CURVES), {curve.name: k for k, curve in enumerate(items)}
    origins = backward[[rows[curve.name] for curve in some]].astype(float)
    tracks = Tracks(Bundle.of(some), Frame(origins, 1 - 2 * origins))
    warps = survey(tracks, 65, free_ends=True, stages=_BRIEF_SURVEY)
    common = warping.compose(warps, np.linspace(*common_span(warps), 64))
    offsets = _unexplained(warps[:, [0, -1]], tracks.table.at(common)[0])
    spread = offsets.std(0).max()
    inflation = _variance(tracks, np.tile([0.0, 1.0], (len(warps), 1))) / _variance(
        tracks, common[:, [0, -1]]
    )
    evident = spread > _PLAINLY_UNEVEN or (spread > _UNEVEN and inflation > _INFLATED)
    evident &= _share_bends(tracks, common)
    far = evident & (np.abs(offsets).max(1) >= spread)
    names = {curve.name for curve, meant in zip(some, far, strict=True) if meant}
    return np.array([curve.name in names for curve in items])


def _unexplained(ends: Array, shared: Complex) -> Array:
    """What is left of the (m, 2) ends once the (m, n) marks that all share have foretold them.

    Where a tracer stops is chance, but an end set by anatomy moves with the rest of the shape.
    """
    shapes, offsets = as_vectors(procrustes(shared)), ends - ends.mean(0)
    shapes = shapes - shapes.mean(0)
    scores = principal_axes(shapes.T, 1e-12, min(_FORETELLING_MODES, len(ends) // 4))[1]
    freedom = (len(ends) - len(scores) - 1) / (len(ends) - 1)
    return (offsets - scores.T @ (scores @ offsets)) / freedom**0.5


def _share_bends(tracks: Tracks, warps: Array) -> bool:
    """Whether the curves bend alike enough to show where an end should be.

    Plain arcs do not: any piece of a flat one passes for the whole of another.
    """
    curvatures = Table(tracks.bends[0][1]).at(warps)[0]
    return bool(curvatures.mean(0).std() > _SHARED_BENDS * curvatures.std(0).mean())


def _variance(tracks: Tracks, ends: Array) -> float:
    """Of evenly spaced marks between each curve's (m, 2) ends."""
    marks = tracks.table.at(ends[:, :1] + np.diff(ends) * warping.even(64))[0]
    return float(procrustes(marks).var(0).sum()) + 1e-12
