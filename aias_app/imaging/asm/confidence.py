"""How far a fit can be trusted, from 0 to 1."""

import numpy as np

from aias_app.imaging.asm.fitting import Fitter, Trial, support
from aias_app.imaging.asm.strip import LEVELS, REACH, smooth

FOUND = 0.3  # below this, the outline is taken not to be in the image
SURE = 0.6  # above this, no other pose needs to be tried

# Evidence, and the confidence that it gives. A faultless edge all round gives about 3.8.
_SCALE = ((1.0, 0.0), (1.8, FOUND), (2.2, SURE), (2.8, 0.85), (3.8, 1.0))
_LEAST_SEEN = 0.4  # of the outline


def confidence(fitter: Fitter, trial: Trial) -> float:
    """From the support of the whole outline at all levels, and of its weakest quarter.

    A wrong place often fits along most of its length, but seldom along all of it.
    """
    supports = []
    for depth, level in enumerate(LEVELS):
        strip, odds = fitter.look(trial, depth)
        supports.append(np.repeat(support(odds, np.zeros(len(odds))), level.stride))
    seen = strip.inside[:, REACH]
    if seen.mean() < _LEAST_SEEN:
        return 0.0
    ranked = np.sort(smooth(np.mean(supports, 0), 4, fitter.searcher.closed)[seen])
    evidence = ranked.mean() + ranked[: len(ranked) // 4].mean() - (1 - seen.mean()) / 2
    return float(np.interp(evidence, *np.transpose(_SCALE)))
