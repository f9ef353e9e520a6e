"""A brief search from each of a curve's likely starts, where its plain distance cannot choose.

A heart drawn freehand lies as near the mean turned by a third as upright, until its bends are
matched.
"""

import numpy as np

from aias_app.correspondence.relaxation import Constraints, FrozenStage, Relaxation, Stage
from aias_app.correspondence.tracks import Tracks
from aias_app.correspondence.warps import even
from aias_app.curves.curve import Array

_STAGE = Stage("likeness", 0.3, 14, 0.4, 10)
_COUNT = 65


def learn_trial(tracks: Tracks) -> FrozenStage:
    """From a set in which most curves are oriented rightly."""
    constraints, start = _unpinned(tracks, _COUNT)
    *_, (warps, _) = Relaxation(constraints, _STAGE, start).together()
    return Relaxation(constraints, _STAGE, warps).freeze().pooled(np.zeros((1, len(warps))))


def trial_costs(tracks: Tracks, trial: FrozenStage) -> Array:
    constraints, start = _unpinned(tracks, trial.moves.shape[1])
    pulls = np.tile(trial.pulls, (len(start), 1))
    warps = Relaxation(constraints, trial.stage, start).alone(trial, pulls)
    return Relaxation(constraints, trial.stage, warps).costs(trial)


def _unpinned(tracks: Tracks, count: int) -> tuple[Constraints, Array]:
    start = np.tile(even(count), (len(tracks.points), 1))
    return Constraints(tracks, np.zeros(start.shape, dtype=bool)), start
