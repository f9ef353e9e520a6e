"""Marks on an outline from any source, so that it can be fitted again."""

from itertools import product

import numpy as np

from aias_app.curves import polyline
from aias_app.curves.alignment import Complex, as_complex, as_points, normalise
from aias_app.imaging.autotrace.edges.fitting import Fitter, Trial
from aias_app.imaging.autotrace.edges.strip import normals
from aias_app.imaging.autotrace.prior import MARKS, Prior, similarity
from aias_app.imaging.autotrace.pyramid import reflect

_ROUNDS = 6
_AT_BORDER = 0.01  # of the outline's length
_LOST = range(0, MARKS // 3, 8)  # marks that the image's border may have cut from an end


def adopt(fitter: Fitter, outline: Complex) -> Trial:
    """The side and polarity are those that the image bears out best."""
    closed, prior = fitter.model.closed, fitter.model.prior
    cut = fitter.pyramid.margin(outline[[0, -1]]) < _AT_BORDER * np.abs(np.diff(outline)).sum()
    trials = []
    for mirrored in (False, True):
        own = reflect(outline, mirrored)
        first, marks = _round(prior, own) if closed else _along(prior, own, cut)
        marks = _slide(prior, own, first, marks, closed)
        trials += [Trial(marks, mirrored, polarity) for polarity in (1, -1)]
    return max(trials, key=lambda trial: fitter.step(trial, 1).support)


def _round(prior: Prior, outline: Complex) -> tuple[int, Complex]:
    even = _resample(outline, MARKS, closed=True)
    orders = (np.roll(way, start) for way in (even, even[::-1]) for start in range(0, MARKS, 2))
    return 0, max(orders, key=lambda order: _likeness(prior.mean, order))


def _along(prior: Prior, outline: Complex, cut: np.ndarray) -> tuple[int, Complex]:
    """Even marks on an open outline, and the index in the model of the first."""
    choices = [
        (first, _resample(way, MARKS - first - last, closed=False))
        for way, ends in ((outline, cut), (outline[::-1], cut[::-1]))
        for first, last in product(*(_LOST if end else [0] for end in ends))
    ]
    return max(choices, key=lambda choice: _likeness(prior.mean[choice[0] :], choice[1]))


def _slide(prior: Prior, outline: Complex, first: int, even: Complex, closed: bool) -> Complex:
    """Fit the model to the outline, and put its marks on the nearest points."""
    rows = first + np.arange(len(even))
    factor, shift = similarity(prior.mean[rows], even, np.full(len(rows), 1 / len(rows)))
    marks, targets = factor * prior.mean + shift, even
    points, errors = as_points(outline), np.full(2 * len(rows), 2 * abs(factor))
    for done in range(_ROUNDS):
        across = normals(marks, closed)[rows]
        directions = np.r_[across, 1j * across]
        errors[len(rows) :] *= 1 + (done < 3)  # marks slide ever more freely
        moves = (np.tile(targets - marks[rows], 2) / directions).real
        marks = prior.fit(marks, [(np.tile(rows, 2), directions, moves, errors)])
        positions, _ = polyline.project(points, as_points(marks[rows]), closed)
        targets = as_complex(polyline.points_at(points, positions, closed))
        if not closed:
            targets[[0, -1]] = even[[0, -1]]
    marks[rows] = targets
    return marks


def _likeness(model: Complex, marks: Complex) -> float:
    return float(abs(np.vdot(normalise(model[: len(marks)]), normalise(marks))))


def _resample(outline: Complex, count: int, closed: bool) -> Complex:
    return as_complex(polyline.resample(as_points(outline), count, closed))
