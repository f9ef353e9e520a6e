"""How shape goes with a variable: its test, the shapes that it implies, and what they predict."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, replace
from itertools import combinations

import numpy as np

from aias_app.curves.curve import Array
from aias_app.curves.pca import principal_axes
from aias_app.errors import InputError
from aias_app.model.result import Result
from aias_app.progress import Progress, unreported
from aias_app.statistics.classification import Classification, classify, first_axis
from aias_app.statistics.effects import holm
from aias_app.statistics.permutation import MOST_MODES, Association, permutation_test
from aias_app.statistics.subjects import numbered
from aias_app.study.results.modelled import Modelled
from aias_app.study.results.variables import Sample, Variable
from aias_app.threads import one_blas_thread

MOST_GROUPS_PAIRED = 10  # more make so many pairs that no test of one survives the correction
_DIRECTIONS = 96  # of shape; the rest hold next to nothing


@dataclass(frozen=True, eq=False)
class Contrast:
    """Among the specimens of the model that have a value."""

    modelled: Modelled
    sample: Sample  # its rows are the model's
    labels: tuple[str, ...]  # the groups, or a low and a high value of the number
    counts: tuple[int, ...]  # of each group; for a number, the one count of all
    shapes: Array  # (labels, n, 2) each group's mean, or what is expected at each value
    test: Association
    pairs: Mapping[tuple[int, int], Association]  # of three groups or more, corrected by Holm
    classification: Classification | None  # of groups
    along: Array  # (rows,) scores, in SD, on the axis that best shows the variable
    mean: Array  # (n, 2)
    step: Array  # (n, 2) how shape changes with each SD along that axis

    @property
    def variable(self) -> Variable:
        return self.sample.variable

    @property
    def names(self) -> list[str]:
        names = self.modelled.scored.names
        return [names[row] for row in self.sample.rows]


def contrast(result: Result, variable: Variable, adjust: Sequence[Variable] = ()) -> Contrast:
    """With the variables of `adjust` held equal. All are made on the names of the result."""
    subjects = numbered(each.identity.subject for each in result.specimens)
    return contrast_of(Modelled.of(result), Sample.of(variable, adjust, subjects, result.included))


def contrast_of(modelled: Modelled, sample: Sample, progress: Progress = unreported) -> Contrast:
    variable, design, aligned = sample.variable, sample.design, modelled.aligned[sample.rows]
    mean, rows = aligned.mean(0), aligned.reshape(len(aligned), -1)
    classification, pairs = None, {}
    with one_blas_thread():
        axes = principal_axes(rows - rows.mean(0), 1e-20 * (rows**2).sum(), _DIRECTIONS)[1]
        if not len(axes):
            raise InputError("the shapes are all the same")
        rows = rows @ axes.T
        test = permutation_test(rows, design, progress=progress)
        slopes, left = design.slopes(rows), design.residuals(rows)
        if variable.levels:
            labels, counts = variable.labels, np.bincount(variable.groups).tolist()
            at = np.eye(len(labels))[:, 1:] - design.tested.mean(0)
            # A specimen is classed by its own shape, and not by how it differs from its partner.
            left = replace(design, pairs=None).residuals(rows)
            leading = left[:, :MOST_MODES]
            along = leading @ first_axis(leading, variable.groups)
            classification = classify(leading, variable.groups, design.subjects)
            if 2 < len(labels) <= MOST_GROUPS_PAIRED:
                pairs = _pairs(rows, sample, progress)
        else:
            at = variable.values.std(ddof=1) * np.array([[-1.0], [1.0]])
            values = variable.values.mean() + at[:, 0]
            values = np.exp(values) if variable.logged else values
            labels, counts = tuple(f"{variable.name} = {v:.4g}" for v in values), [len(rows)]
            along = left @ slopes[0]
    along = along / (along.std(ddof=1) or 1)
    step = (along @ left @ axes / (len(rows) - 1)).reshape(mean.shape)
    shapes = mean + (at @ slopes @ axes).reshape(-1, *mean.shape)
    found = labels, tuple(counts), shapes, test, pairs, classification, along, mean, step
    return Contrast(modelled, sample, *found)


def _pairs(rows: Array, sample: Sample, progress: Progress) -> dict[tuple[int, int], Association]:
    groups, tests = sample.variable.groups, {}
    pairs = list(combinations(range(len(sample.variable.levels)), 2))
    for done, (one, other) in enumerate(pairs):
        progress(done, len(pairs))
        either = (groups == one) | (groups == other)
        design = replace(sample.design, tested=1.0 * (groups == other)[:, None]).of_rows(either)
        tests[one, other] = permutation_test(rows[either], design)
    corrected = holm(np.array([test.p for test in tests.values()])).tolist()
    return {pair: replace(tests[pair], p=p) for pair, p in zip(tests, corrected, strict=True)}
