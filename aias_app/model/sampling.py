"""Where a figure would take too long on all the curves, the ones that stand for them."""

import numpy as np
from numpy.typing import NDArray


def some_rows(count: int, most: int) -> NDArray[np.intp]:
    """Up to `most` of `count` rows in rising order, the same ones each time."""
    return np.sort(np.random.default_rng(0).permutation(count)[:most])
