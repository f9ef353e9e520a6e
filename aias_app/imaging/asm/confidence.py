"""How far a fit can be trusted, from 0 to 1."""

import numpy as np

from aias_app.imaging.asm.fitting import Fitter, Trial, support
from aias_app.imaging.asm.strip import LEVELS, REACH, smooth

FOUND = 0.3  # below this, the outline is taken not to be in the image
SURE = 0.6  # above this, no other pose needs to be tried

_EVIDENCE = (1.0, 1.5, 1.9, 2.8)  # for confidences of 0, FOUND, SURE and 1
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
    evidence = ranked.mean() + ranked[: len(ranked) // 4].mean() / 2 - (1 - seen.mean()) / 2
    return float(np.interp(evidence, _EVIDENCE, (0, FOUND, SURE, 1)))
