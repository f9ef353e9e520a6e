"""How well shape tells the groups apart: linear discriminants, judged on unseen subjects."""

from dataclasses import dataclass

import numpy as np

from aias_app.curves.curve import Array
from aias_app.statistics.subjects import Codes, folds, means

FOLDS = 10
SHRINKAGE = 0.1  # of the covariance towards its mean variance, or many modes would fit noise


@dataclass(frozen=True, eq=False)
class Classification:
    groups: Codes  # (m,) the true ones
    predicted: Codes  # (m,) by discriminants that never saw the row's subject

    @property
    def confusion(self) -> Codes:
        """Counts, with a row for each true group and a column for each predicted one."""
        count = self.groups.max() + 1
        cells = np.bincount(self.groups * count + self.predicted, minlength=count**2)
        return cells.reshape(count, count)

    @property
    def right(self) -> int:
        return int((self.groups == self.predicted).sum())

    @property
    def balanced(self) -> float:
        """The mean of the groups' shares classed rightly, which a large group cannot inflate."""
        return float((np.diag(self.confusion) / self.confusion.sum(1)).mean())


def classify(values: Array, groups: Codes, subjects: Codes) -> Classification:
    """From (m, k) coordinates on orthonormal axes. Every group is taken to be as likely."""
    fold = folds(subjects, FOLDS, groups)
    predicted = np.empty_like(groups)
    for out in (fold == each for each in np.unique(fold)):
        seen, codes = np.unique(groups[~out], return_inverse=True)
        centres, weights = _discriminants(values[~out], codes)
        evidence = values[out] @ weights.T - np.vecdot(centres, weights) / 2
        predicted[out] = seen[evidence.argmax(1)]
    return Classification(groups, predicted)


def first_axis(values: Array, groups: Codes) -> Array:
    """The (k,) weights that part the groups best, with the first group at the low end."""
    centres, weights = _discriminants(values - values.mean(0), groups)
    roots = np.sqrt(np.bincount(groups))[:, None]
    mix = np.linalg.eigh((roots * centres) @ (roots * weights).T)[1][:, -1]
    axis = mix @ (roots * weights)
    return -axis if centres[0] @ axis > 0 else axis


def _discriminants(values: Array, groups: Codes) -> tuple[Array, Array]:
    """Each group's (groups, k) centre, and the weights of its discriminant."""
    centres = means(values, groups)
    within = values - centres[groups]
    covariance = within.T @ within / len(values)
    ridge = SHRINKAGE * np.diag(covariance).mean() + 1e-12 * (values**2).mean() or 1
    shrunk = (1 - SHRINKAGE) * covariance + ridge * np.eye(len(covariance))
    return centres, centres @ np.linalg.inv(shrunk)
