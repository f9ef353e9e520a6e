"""How far a fit can be trusted, from 0 to 1."""

import numpy as np

from aias_app.curves.curve import Array
from aias_app.imaging.autotrace.edges.fitting import Fitter, Trial
from aias_app.imaging.autotrace.edges.template import resemblance, template_view

FOUND = 0.3  # below this, the outline is taken not to be in the image
SURE = 0.6  # above this, no other pose needs to be tried

# Evidence, and the confidence that it gives. A faultless edge all round gives about 4.7.
_SCALE = ((1.3, 0.0), (2.3, FOUND), (2.9, SURE), (3.6, 0.85), (4.7, 1.0))
_LEAST_SEEN = 0.4  # of the outline
_CLEAR = 1.0  # the support that leaves no doubt


def confidence(fitter: Fitter, trial: Trial) -> float:
    """From the support of the whole outline, that of its weakest quarter, and its surroundings.

    A wrong place often fits along most of its length, but seldom along all of it.
    """
    supports, seen = fitter.supports(trial)
    if seen.mean() < _LEAST_SEEN:
        return 0.0
    ranked = np.sort(supports[seen])
    evidence = ranked.mean() + ranked[: len(ranked) // 4].mean() - (1 - seen.mean()) / 2
    prior = fitter.model.prior
    view = template_view(fitter.pyramid, prior.mean, *prior.pose(trial.marks), trial.mirrored)
    evidence += min(resemblance(fitter.model.template, view), 1)
    return float(np.interp(evidence, *np.transpose(_SCALE)))


def doubt(fitter: Fitter, trial: Trial) -> Array:
    """Of each mark: 0 on a clear edge, and 1 where the image says nothing."""
    return np.clip(1 - fitter.supports(trial)[0] / _CLEAR, 0, 1)
