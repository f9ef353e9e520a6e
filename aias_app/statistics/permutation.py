"""Whether shape goes with a variable: a permutation test by subject.

A variable has a part between subjects, their means, and a part within them. The first is
shuffled among subjects. The second is reversed within each subject as a whole, which swaps left
and right, or the first visit and the second, and keeps together what belongs together.

Total variance hides a difference in the small modes, and many modes drown one in the large. So
Pillai's trace is taken over the first 1, 2, 4, … modes, and the most unusual of these counts,
in the data and in each shuffle alike.
"""

from collections.abc import Callable, Iterator
from dataclasses import dataclass

import numpy as np

from aias_app.curves.curve import Array
from aias_app.curves.pca import principal_axes
from aias_app.progress import Progress, unreported
from aias_app.statistics.design import Design, basis, without
from aias_app.statistics.subjects import Codes, means, sums

MOST_MODES = 64
_MANY_SUBJECTS = 2000
_SHUFFLES, _SHUFFLES_OF_MANY = 9999, 1999
_NUMBERS_AT_ONCE = 2_000_000

# Gives (n, j, k) products of tested columns with other columns, in n new shuffles.
_Shuffler = Callable[[int], Array]


@dataclass(frozen=True)
class Association:
    explained: float  # the share of the shapes' variance, R², beyond the adjusted variables
    p: float
    shuffles: int


def permutation_test(
    shapes: Array, design: Design, shuffles: int | None = None, progress: Progress = unreported
) -> Association:
    """Of (m, ...) aligned shapes, or of their coordinates on any orthonormal axes."""
    subjects, rows = design.subjects, shapes.reshape(len(shapes), -1)
    if shuffles is None:
        shuffles = _SHUFFLES if subjects.max() < _MANY_SUBJECTS else _SHUFFLES_OF_MANY
    total = float(((rows - rows.mean(0)) ** 2).sum())
    if total <= 1e-20 * float((rows**2).sum()):
        return Association(0.0, 1.0, shuffles)
    explained = ((basis(design.residuals(design.tested), design.tested).T @ rows) ** 2).sum()
    random, traces = np.random.default_rng(0), []
    for within, (values, tested, adjusted) in enumerate(_parts(rows, design)):
        held = basis(adjusted, design.adjusted)
        tested = basis(without(tested, held), design.tested)
        modes = _whitened(without(values, held), 1e-12 * total)
        if tested.size and modes.size:
            both = np.hstack([modes, held])
            shuffler = _reversing(tested, both, subjects, random) if within else None
            shuffler = shuffler or _shuffling(tested, both, random)
            found = [_pillai((tested.T @ both)[None], modes.shape[1])]
            size = max(1, _NUMBERS_AT_ONCE // (tested.shape[1] * max(both.shape)))
            for done in range(0, shuffles, size):
                progress(done, shuffles)
                found.append(_pillai(shuffler(min(size, shuffles - done)), modes.shape[1]))
            traces.append(np.concatenate(found))
    p = _most_unusual(np.hstack(traces)) if traces else 1.0
    return Association(float(explained) / total, p, shuffles)


def _parts(rows: Array, design: Design) -> Iterator[list[Array]]:
    """Shapes, tested and adjusted columns: with a row a subject, and then within subjects."""
    columns = [design.centred(each) for each in (rows, design.tested, design.adjusted)]
    between = [means(each, design.subjects) for each in columns]
    yield [each - each.mean(0) for each in between]
    if len(between[0]) < len(rows):
        yield [own - mean[design.subjects] for own, mean in zip(columns, between, strict=True)]


def _whitened(values: Array, floor: float) -> Array:
    """Scores on the first modes, each of unit norm."""
    squares, axes = principal_axes(values, floor, MOST_MODES)
    return values @ axes.T / np.sqrt(squares[: len(axes)])


def _shuffling(tested: Array, others: Array, random: np.random.Generator) -> _Shuffler:
    def products(count: int) -> Array:
        orders = random.permuted(np.tile(np.arange(len(tested)), (count, 1)), axis=1)
        shuffled = tested.T[:, orders].reshape(-1, len(tested))
        return (shuffled @ others).reshape(-1, count, others.shape[1]).swapaxes(0, 1)

    return products


def _reversing(
    tested: Array, others: Array, subjects: Codes, random: np.random.Generator
) -> _Shuffler:
    each = np.hstack([sums(column[:, None] * others, subjects) for column in tested.T])

    def products(count: int) -> Array:
        signs = 1.0 - 2 * random.integers(2, size=(count, len(each)), dtype=np.int8)
        return (signs @ each).reshape(count, -1, others.shape[1])

    return products


def _pillai(products: Array, modes: int) -> Array:
    """(n, numbers of modes) traces. A shuffled column is adjusted anew, as the real one was."""
    along, held = products[..., :modes], products[..., modes:]
    weighted: np.ndarray = along
    if held.size:
        left = (1 + 1e-9) * np.eye(held.shape[1]) - held @ held.mT
        weighted = np.linalg.solve(left, along)
    counts = np.unique(np.minimum(2 ** np.arange(MOST_MODES.bit_length()), modes))
    return (along * weighted).sum(1).cumsum(1)[:, counts - 1]


def _most_unusual(traces: Array) -> float:
    """The p of the first row's most unusual column, among all the rows."""
    roots = np.cbrt(traces)  # nearly normal, so that the columns' tails can be compared
    spread = roots.std(0)
    varying = spread > 1e-6  # as many modes as subjects explain anything
    scores = (roots - roots.mean(0))[:, varying] / spread[varying]
    highest = scores.max(1, initial=-np.inf)
    return float((highest >= highest[0] - 1e-7).mean())
