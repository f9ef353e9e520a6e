"""What is tested, what is held equal, and which rows belong together."""

from dataclasses import dataclass
from functools import cached_property

import numpy as np

from aias_app.curves.curve import Array, Mask
from aias_app.statistics.subjects import Codes, means, renumbered

_ROUNDING = 1e-7  # the share of a column that is left by rounding alone


@dataclass(frozen=True, eq=False)
class Design:
    tested: Array  # (m, j) a number, or an indicator of each group but the first
    adjusted: Array  # (m, q) likewise, of the variables that are held equal
    subjects: Codes
    pairs: Codes | None = None  # compare only within these, such as the visits of one hip

    def of_rows(self, rows: Mask) -> "Design":
        pairs = None if self.pairs is None else renumbered(self.pairs[rows])
        subjects = renumbered(self.subjects[rows])
        return Design(self.tested[rows], self.adjusted[rows], subjects, pairs)

    def centred(self, values: Array) -> Array:
        """(m, k) values less their mean, or less that of their pair."""
        if self.pairs is None:
            return values - values.mean(0)
        return values - means(values, self.pairs)[self.pairs]

    @cached_property
    def held(self) -> Array:
        """An orthonormal basis of what is held equal."""
        return basis(self.centred(self.adjusted), self.adjusted)

    def residuals(self, values: Array) -> Array:
        """What is left of (m, k) values when the adjusted variables are held equal."""
        return without(self.centred(values), self.held)

    @cached_property
    def estimable(self) -> bool:
        """Whether each tested column says something that the rest do not, with rows to spare."""
        count = self.tested.shape[1]
        if len(self.subjects) < 3 or self.subjects.max() < 2:
            return False
        used = (1 if self.pairs is None else self.pairs.max() + 1) + self.held.shape[1] + count
        own = basis(self.residuals(self.tested), self.tested)
        return bool(own.shape[1] == count and used < len(self.subjects))

    def slopes(self, values: Array) -> Array:
        """(j, k): how far (m, k) values move with each tested column, by least squares."""
        return np.linalg.pinv(self.residuals(self.tested)) @ values


def basis(columns: Array, whole: Array) -> Array:
    """Orthonormal, of what is left of the `whole` columns beyond rounding."""
    spread = np.linalg.norm(whole - whole.mean(0), axis=0)
    scale = np.maximum(spread, _ROUNDING * np.linalg.norm(whole, axis=0))
    vectors, sizes, _ = np.linalg.svd(columns / np.where(scale, scale, 1), full_matrices=False)
    return vectors[:, sizes > _ROUNDING]


def without(values: Array, basis: Array) -> Array:
    return values - basis @ (basis.T @ values)


def indicators(groups: Array | Codes, count: int) -> Array:
    """(m, count − 1) columns of a design: the first group is the reference."""
    return (groups[:, None] == np.arange(1, count)).astype(float)
