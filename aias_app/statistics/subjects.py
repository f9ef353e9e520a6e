"""Rows that belong together: the hips and visits of one subject are not independent."""

from collections.abc import Hashable, Iterable

import numpy as np
from numpy.typing import NDArray

from aias_app.curves.curve import Array

Codes = NDArray[np.intp]  # (m,) equal for the rows that belong together, from 0 up with no gap


def numbered(labels: Iterable[Hashable]) -> Codes:
    """In the order of their first rows. A row with an empty label stands alone."""
    codes: dict[Hashable, int] = {}
    keys = (object() if label == "" else label for label in labels)
    return np.array([codes.setdefault(key, len(codes)) for key in keys], dtype=np.intp)


def renumbered(codes: NDArray[np.integer]) -> Codes:
    """Without the gaps that taking some rows leaves."""
    return np.unique(codes, return_inverse=True)[1]


def sums(values: Array, codes: Codes) -> Array:
    """Of (m, ...) values, with a row for each code."""
    order = np.argsort(codes, kind="stable")
    return np.add.reduceat(values[order], np.flatnonzero(np.diff(codes[order], prepend=-1)))


def means(values: Array, codes: Codes) -> Array:
    return (sums(values, codes).T / np.bincount(codes)).T


def folds(subjects: Codes, count: int, groups: Codes | None = None) -> Codes:
    """Each row's fold. Subjects stay whole, and those of each group are dealt out evenly."""
    firsts = np.unique(subjects, return_index=True)[1]
    order = np.random.default_rng(0).permutation(len(firsts))
    if groups is not None:
        order = order[np.argsort(groups[firsts][order], kind="stable")]
    return (np.argsort(order) % count)[subjects]
