"""Many starts are refined side by side, coarse to fine, and the weakest drop out."""

from collections.abc import Iterable, Iterator, Sequence
from dataclasses import replace
from itertools import islice, product

import numpy as np

from aias_app.imaging.autotrace.edges.fitting import Fitter, Trial
from aias_app.imaging.autotrace.prior import Prior

_STARTS = 8
_PULLS = (-0.1, -0.05, 0.05, 0.1)  # shares of the length


def best_fit(fitter: Fitter, starts: Iterable[Trial]) -> Trial:
    """The best fit that these starts lead to. They come likeliest first, of unknown polarity."""
    prior = fitter.model.prior
    chosen = islice(_distinct(starts, prior, 25.0), _STARTS)
    trials = [replace(trial, polarity=sign) for trial in chosen for sign in (1, -1)]
    trials = _round(fitter, trials, depth=0, steps=1, kept=_STARTS)
    trials = _round(fitter, trials, depth=0, steps=2, kept=4)
    trials += _round(fitter, list(_pulled(trials[0])), depth=0, steps=2, kept=4)
    trials = _round(fitter, trials, depth=0, steps=1, kept=5)
    trials = _round(fitter, trials, depth=1, steps=3, kept=3)
    return _round(fitter, trials, depth=2, steps=2, kept=1)[0]


def _round(
    fitter: Fitter, trials: Sequence[Trial], depth: int, steps: int, kept: int
) -> list[Trial]:
    for _ in range(steps):
        trials = [fitter.step(trial, depth) for trial in trials]
    ranked = sorted(trials, key=lambda trial: -trial.support)
    return list(islice(_distinct(ranked, fitter.model.prior, 5.0), kept))


def _distinct(trials: Iterable[Trial], prior: Prior, units: float) -> Iterator[Trial]:
    seen: list[Trial] = []
    for trial in trials:
        apart = units * abs(prior.pose(trial.marks)[0])
        if all(
            (other.mirrored, other.polarity) != (trial.mirrored, trial.polarity)
            or np.abs(other.marks - trial.marks).max() > apart
            for other in seen
        ):
            seen.append(trial)
            yield trial


def _pulled(trial: Trial) -> Iterator[Trial]:
    """The outline stretched and squeezed from either end: profiles cannot see along a shaft."""
    centred = trial.marks - trial.marks.mean()
    axis = np.exp(0.5j * np.angle(np.sum(centred**2)))
    along = (centred / axis).real
    for anchor, pull in product((along.min(), along.max()), _PULLS):
        yield replace(trial, marks=trial.marks + pull * axis * (along - anchor))
