"""A set of specimens as a sample: whose they are, and a few that can stand for all."""

from collections.abc import Sequence

import numpy as np
from numpy.typing import NDArray

from aias_app.curves.configuration import Configuration
from aias_app.curves.curve import Curve
from aias_app.statistics.subjects import Codes, numbered

_FEWEST_SUBJECTS = 3


def subjects_of(specimens: Sequence[Curve | Configuration]) -> Codes:
    """For the intervals of a model. Of one or two subjects, they speak of those subjects alone."""
    subjects = numbered(each.identity.subject for each in specimens)
    return subjects if subjects.max() + 1 >= _FEWEST_SUBJECTS else np.arange(len(specimens))


def some_rows(count: int, most: int) -> NDArray[np.intp]:
    """Up to `most` of `count` rows in rising order, the same ones each time."""
    return np.sort(np.random.default_rng(0).permutation(count)[:most])
