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


class HeldOut:
    """The errors of (m, n, 2) aligned shapes, each against a PCA that lacks it."""

    def __init__(self, aligned: Array) -> None:
        self._count, self._marks, _ = aligned.shape
        rows = (aligned - aligned.mean(0)).reshape(len(aligned), -1)
        lengths = np.vecdot(rows, rows)
        self._total = lengths.sum()
        with one_blas_thread():
            self._inside = rows @ principal_axes(rows, 1e-14 * self._total, _DIRECTIONS)[1].T
            self._scatter = self._inside.T @ self._inside
        self._outside = lengths - np.vecdot(self._inside, self._inside)

    def leave_one_out(self) -> LeaveOneOut:
        """Of many shapes, a seeded sample."""
        rows = some_rows(self._count, MOST_LEFT_OUT)
        errors = self._errors(rows[:, None], min(MOST_MODES, self._count - 2))
        return LeaveOneOut(errors / self._marks, rows, self._count)

    def in_folds(self, modes: int) -> Array:
        """Every shape's squared distance from `modes` modes of a PCA that lacks its fold."""
        folds = [np.arange(k, self._count, _FOLDS) for k in range(min(_FOLDS, self._count))]
        errors, modes = np.empty(self._count), min(modes, self._count - len(folds[0]) - 1)
        errors[np.concatenate(folds)] = self._errors(folds, modes)[:, -1]
        return errors

    def lacking(self, groups: NDArray[np.intp], modes: int) -> Array:
        """(groups, modes + 1): without each group, the others' mean error when each is held out."""
        count = groups.max() + 1
        pairs = list(combinations(range(count), 2))
        folds = [np.flatnonzero((groups == one) | (groups == other)) for one, other in pairs]
        lacked = [sum(pair) - groups[fold] for pair, fold in zip(pairs, folds, strict=True)]
        sums = np.zeros((count, modes + 1))
        np.add.at(sums, np.concatenate(lacked), self._errors(folds, modes))
        return sums / (len(groups) - np.bincount(groups))[:, None]

    def _errors(self, folds: Iterable[NDArray[np.intp]], modes: int) -> Array:
        with one_blas_thread():
            return np.maximum(np.concatenate([self._of_fold(fold, modes) for fold in folds]), 0)

    def _of_fold(self, fold: NDArray[np.intp], modes: int) -> Array:
        out, others = self._inside[fold], self._count - len(fold)
        mean = -out.sum(0) / others
        values, axes = np.linalg.eigh(self._scatter - out.T @ out - others * np.outer(mean, mean))
        # A direction in which the others do not vary is no mode of theirs.
        axes = axes[:, values > 1e-12 * self._total][:, ::-1][:, :modes]
        caught = np.zeros((len(fold), modes + 1))
        caught[:, 1 : axes.shape[1] + 1] = ((out - mean) @ axes) ** 2
        whole = np.vecdot(out - mean, out - mean) + self._outside[fold]
        return whole[:, None] - caught.cumsum(1)
