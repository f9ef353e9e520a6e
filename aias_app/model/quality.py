"""The usual measures of a model, each with its uncertainty. Lower is better in all.

Size is the mean shape's RMS radius, so that runs with other marks or units can be compared.
"""

import numpy as np

from aias_app.correspondence.mdl import CUT_OFF, code_length
from aias_app.curves.alignment import as_vectors, procrustes
from aias_app.curves.curve import Array
from aias_app.curves.pca import principal_axes
from aias_app.model import bootstrap
from aias_app.model.bootstrap import Estimate
from aias_app.model.result import Result
from aias_app.model.shape_model import LIMIT

MODES = 10
_RANDOM_SHAPES, _SHAPES_AT_ONCE = 1000, 100
_DIRECTIONS = 48  # resampled exactly; the rest are taken to stay under the cut-off


def description_length(result: Result) -> Estimate:
    """A resample repeats curves, which shortens any description: its draws are centred again."""
    rows = as_vectors(procrustes(result.shapes))
    rows = rows - rows.mean(0)
    inside = rows @ principal_axes(rows, len(rows) * (CUT_OFF / 4) ** 2, _DIRECTIONS)[1].T
    outside = (np.vecdot(rows, rows) - np.vecdot(inside, inside)) / CUT_OFF**2
    lengths = []
    for batch in bootstrap.resamples(len(rows)):
        shares = batch / len(rows)
        means = shares @ inside
        moments = np.array([(inside.T * share) @ inside for share in shares])
        variances = np.linalg.eigvalsh(moments - means[:, None] * means[..., None])
        lengths.append(code_length(variances) + shares @ outside)
    draws = np.concatenate(lengths)
    return bootstrap.widened(np.array(result.dl), draws - draws.mean() + result.dl, len(rows))


def variances(result: Result) -> tuple[Estimate, Estimate]:
    """The variance of the first 1, 2, … modes together, and that of all."""
    model, rows = result.model, np.flatnonzero(result.included)
    held = ((result.scores[rows, :MODES] * model.deviations[:MODES]) ** 2).cumsum(1)
    whole = ((result.aligned[rows] - model.mean) ** 2).sum((1, 2))

    def variance(squares: Array) -> Estimate:
        unbiased = squares * len(rows) / (len(rows) - 1)
        return bootstrap.mean(model.squared_percent(unbiased), rows, len(result.curves))

    return variance(held), variance(whole)


def leave_one_out(result: Result) -> Estimate:
    """With 0, 1, … modes."""
    left_out = result.leave_one_out
    errors = result.model.squared_percent(left_out.errors * result.settings.marks)
    rows = np.flatnonzero(result.included)[left_out.rows]
    return bootstrap.mean(errors, rows, len(result.curves))


def specificity(result: Result) -> Estimate:
    """The distance from a random shape of 1, 2, … modes to the nearest real one, in % of size."""
    model, rows = result.model, np.flatnonzero(result.included)
    deviations = model.deviations[:MODES]
    real = result.scores[rows, :MODES] * deviations
    lengths = ((result.aligned[rows] - model.mean) ** 2).sum((1, 2))
    normal = np.random.default_rng(0).standard_normal((_RANDOM_SHAPES, MODES))
    drawn = np.clip(normal[:, : len(deviations)], -LIMIT, LIMIT) * deviations
    # Each random shape counts for the curve that is nearest to it, and is resampled with it.
    sums, counts = np.zeros((2, len(result.curves), len(deviations)))
    for used in range(1, len(deviations) + 1):
        for shapes in np.split(drawn[:, :used], _RANDOM_SHAPES // _SHAPES_AT_ONCE):
            apart = lengths - 2 * shapes @ real[:, :used].T
            squared = np.maximum(apart.min(1) + np.vecdot(shapes, shapes), 0)
            nearest = rows[apart.argmin(1)], used - 1
            np.add.at(sums, nearest, model.percent(squared))
            np.add.at(counts, nearest, 1)
    return bootstrap.ratio(sums, counts)
