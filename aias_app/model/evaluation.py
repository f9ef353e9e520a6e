"""How well a model describes shapes that it has not seen."""

from collections.abc import Iterable
from dataclasses import dataclass
from itertools import combinations

import numpy as np
from numpy.typing import NDArray

from aias_app.curves.curve import Array
from aias_app.curves.pca import principal_axes
from aias_app.model.sampling import some_rows
from aias_app.threads import one_blas_thread

MOST_MODES = 30
MOST_LEFT_OUT = 200
_FOLDS = 16
# Leaving curves out is worked out in this many leading directions; the rest count as error.
_DIRECTIONS = 96


@dataclass(frozen=True, eq=False)
class LeaveOneOut:
    errors: Array  # (left out, modes + 1) mean squared distance a mark, with 0, 1, … modes
    rows: NDArray[np.intp]  # of the shapes that were left out
    total: int  # shapes in all

    @property
    def sampled(self) -> bool:
        return len(self.rows) < self.total

    @property
    def mean(self) -> Array:
        return self.errors.mean(0)


def leave_one_out(aligned: Array, modes: int = MOST_MODES) -> LeaveOneOut:
    """Each of (m, n, 2) aligned shapes against the PCA of the others; of many, a seeded sample."""
    total, marks, _ = aligned.shape
    rows = some_rows(total, MOST_LEFT_OUT)
    with one_blas_thread():
        errors = _held_out(aligned, rows[:, None], min(modes, total - 2))
    return LeaveOneOut(errors / marks, rows, total)


def held_out_errors(aligned: Array, modes: int) -> Array:
    """Every shape's squared distance from `modes` modes of a PCA that lacks its fold."""
    folds = [np.arange(k, len(aligned), _FOLDS) for k in range(min(_FOLDS, len(aligned)))]
    errors = np.empty(len(aligned))
    modes = min(modes, len(aligned) - len(folds[0]) - 1)
    with one_blas_thread():
        errors[np.concatenate(folds)] = _held_out(aligned, folds, modes)[:, -1]
    return errors


def errors_lacking(aligned: Array, groups: NDArray[np.intp], modes: int) -> Array:
    """(groups, modes + 1): without each group, the others' mean error when each is held out."""
    count = groups.max() + 1
    pairs = list(combinations(range(count), 2))
    folds = [np.flatnonzero((groups == one) | (groups == other)) for one, other in pairs]
    lacked = [sum(pair) - groups[fold] for pair, fold in zip(pairs, folds, strict=True)]
    sums = np.zeros((count, modes + 1))
    np.add.at(sums, np.concatenate(lacked), _held_out(aligned, folds, modes))
    return sums / (len(groups) - np.bincount(groups))[:, None]


def _held_out(aligned: Array, folds: Iterable[NDArray[np.intp]], modes: int) -> Array:
    rows = (aligned - aligned.mean(0)).reshape(len(aligned), -1)
    lengths = np.vecdot(rows, rows)
    inside = rows @ principal_axes(rows, 1e-14 * lengths.sum(), _DIRECTIONS)[1].T
    outside = lengths - np.vecdot(inside, inside)
    scatter, errors = inside.T @ inside, []
    for fold in folds:
        out, others = inside[fold], len(rows) - len(fold)
        mean = -out.sum(0) / others
        values, axes = np.linalg.eigh(scatter - out.T @ out - others * np.outer(mean, mean))
        # A direction in which the others do not vary is no mode of theirs.
        axes = axes[:, values > 1e-12 * lengths.sum()][:, ::-1][:, :modes]
        caught = np.zeros((len(fold), modes + 1))
        caught[:, 1 : axes.shape[1] + 1] = ((out - mean) @ axes) ** 2
        whole = np.vecdot(out - mean, out - mean) + outside[fold]
        errors.append(whole[:, None] - caught.cumsum(1))
    return np.maximum(np.concatenate(errors), 0)
