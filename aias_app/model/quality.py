"""The usual measures of a model, each with its uncertainty. Lower is better in all.

Size is the mean shape's RMS radius, so that runs with other marks or units can be compared.
"""

import numpy as np

from aias_app.correspondence.mdl import CUT_OFF, code_length
from aias_app.curves.alignment import as_vectors, procrustes
from aias_app.curves.bundle import batches
from aias_app.curves.curve import Array, Mask
from aias_app.curves.pca import principal_axes
from aias_app.model.result import Result
from aias_app.model.sampling import some_rows, subjects_of
from aias_app.model.shape_model import LIMIT
from aias_app.statistics import bootstrap
from aias_app.statistics.bootstrap import Estimate
from aias_app.statistics.subjects import Codes

MODES = 10
_RANDOM_SHAPES = 1000
_MOST_JACKKNIFED = 200  # subjects
_DL_GROUPS = 100
_DIRECTIONS = 48  # left out exactly; the rest are taken to stay under the cut-off


def description_length(result: Result) -> Estimate:
    subjects = subjects_of(result.specimens)
    each = [
        jackknifed_length(as_vectors(procrustes(result.shapes[rows, marks])), subjects, rows)
        for rows, marks in result.described
    ]
    return Estimate(np.sum([e.value for e in each], 0), np.sum([e.draws for e in each], 0))


def jackknifed_length(
    shapes: Array, everyone: Codes, which: Mask | slice = slice(None)
) -> Estimate:
    """Of the (m, 2n) aligned shapes of some specimens.

    A resample repeats shapes, and so would hide their small modes.
    """
    rows, subjects = shapes - shapes.mean(0), everyone[which]
    squares, axes = principal_axes(rows, len(rows) * (CUT_OFF / 4) ** 2, _DIRECTIONS)
    inside = rows @ axes.T
    outside = (np.vecdot(rows, rows) - np.vecdot(inside, inside)) / CUT_OFF**2
    groups, scatter, lacking = bootstrap.groups_of(subjects, _DL_GROUPS), inside.T @ inside, []
    for out in (groups == group for group in np.unique(groups)):
        own, others = inside[out], len(rows) - out.sum()
        mean = own.sum(0) / others
        variances = np.linalg.eigvalsh((scatter - own.T @ own) / others - np.outer(mean, mean))
        lacking.append([code_length(variances) + outside[~out].mean()])
    terms = bootstrap.influences(np.array(lacking), groups, subjects)[:, 0]
    length = code_length(np.maximum(squares, 0) / len(rows))
    return bootstrap.mean(length + terms, np.arange(len(everyone))[which], everyone)


def variances(result: Result) -> tuple[Estimate, Estimate]:
    """The variance of the first 1, 2, … modes together, and that of all."""
    model, rows = result.model, np.flatnonzero(result.included)
    held = ((result.scores[rows, :MODES] * model.deviations[:MODES]) ** 2).cumsum(1)
    whole = ((result.aligned[rows] - model.mean) ** 2).sum((1, 2))
    subjects = subjects_of(result.specimens)

    def variance(squares: Array) -> Estimate:
        unbiased = squares * len(rows) / (len(rows) - 1)
        return bootstrap.mean(model.squared_percent(unbiased), rows, subjects)

    return variance(held), variance(whole)


def leave_one_out(result: Result) -> Estimate:
    """With 0, 1, … modes.

    The errors share their models. Resampling them alone misses the noise that this adds, and a
    jackknife counts it twice, so each is given half the say.
    """
    left_out = result.leave_one_out
    errors = left_out.errors * result.topology.count
    rows = np.flatnonzero(result.included)[left_out.rows]
    subjects = subjects_of(result.specimens)
    if not left_out.sampled:  # else the sample's own noise is by far the greater
        groups = bootstrap.groups_of(subjects[rows])
        lacking = result.held_out.lacking(groups, errors.shape[1] - 1)
        terms = bootstrap.influences(lacking, groups, subjects[rows])
        errors = (errors + errors.mean(0) + terms) / 2
    return bootstrap.mean(result.model.squared_percent(errors), rows, subjects)


def specificity(result: Result) -> Estimate:
    """The distance from a random shape of 1, 2, … modes to the nearest real one, in % of size.

    Other curves would give other modes too, so its noise is found by a jackknife.
    """
    model, rows = result.model, np.flatnonzero(result.included)
    weights = result.scores[rows, :MODES] * model.deviations[:MODES]
    beyond = ((result.aligned[rows] - model.mean) ** 2).sum((1, 2)) - (weights**2).sum(1)

    def distances(which: np.ndarray) -> Array:
        return model.percent(_to_nearest(weights[which], beyond[which])).mean(1)

    subjects = subjects_of(result.specimens)
    chosen = some_rows(subjects.max() + 1, _MOST_JACKKNIFED)
    some = np.flatnonzero(np.isin(subjects[rows], chosen))
    groups = bootstrap.groups_of(subjects[rows[some]])
    lacking = np.array([distances(some[groups != group]) for group in np.unique(groups)])
    terms = bootstrap.influences(lacking, groups, subjects[rows[some]])
    terms *= np.sqrt(len(some) / len(rows))
    return bootstrap.mean(distances(np.arange(len(rows))) + terms, rows[some], subjects)


def _to_nearest(weights: Array, beyond: Array) -> Array:
    """(k, random shapes) squared distances, of shapes drawn with 1 to k modes of these real ones.

    Those are given by their (m, k) weights on some axes, and their squared distances from them.
    """
    real, count = weights - weights.mean(0), weights.shape[1]
    lengths = np.vecdot(real, real) + beyond
    variances, axes = np.linalg.eigh(real.T @ real / (len(real) - 1))
    normal = np.random.default_rng(0).standard_normal((_RANDOM_SHAPES, MODES))[:, :count]
    drawn, squared = np.zeros_like(normal), np.empty((count, _RANDOM_SHAPES))
    chunks = [(lengths[some, None], 2 * real[some]) for some in batches(len(real))]
    for row, variance, axis in zip(squared, variances[::-1], axes.T[::-1], strict=True):
        # Scores are read off along the axis, so that its sign and its rank do not matter.
        drawn += np.outer(np.clip(normal @ axis, -LIMIT, LIMIT) * max(variance, 0) ** 0.5, axis)
        row[:] = np.min([(own - some @ drawn.T).min(0) for own, some in chunks], axis=0)
        row += np.vecdot(drawn, drawn)
    return np.maximum(squared, 0)
