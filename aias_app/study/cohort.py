"""Groups and covariates of a set of curves, and how shape goes with them."""

import re
from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from itertools import combinations

import numpy as np

from aias_app.curves.curve import Array
from aias_app.curves.topology import Topology
from aias_app.errors import InputError
from aias_app.formats.files import natural_order
from aias_app.model import groups
from aias_app.model.groups import Association
from aias_app.model.result import Result
from aias_app.study.state.study import Study

MOST_GROUPS = 8  # as many as there are colours
_MOST_GRADES = 5  # numbers that repeat so few values, such as a grade, are groups
_PERCENTILES = (10, 90)


@dataclass(frozen=True, eq=False)
class Variable:
    name: str
    values: Array  # (m,) numbers, or places in `levels`; NaN where a curve has none
    levels: tuple[str, ...] = ()  # the groups; none for a number

    @classmethod
    def of(cls, name: str, column: Mapping[str, object], curves: Sequence[str]) -> "Variable":
        """From a value for each curve's name."""
        texts = ["" if column.get(curve) is None else str(column[curve]) for curve in curves]
        texts = ["" if text == "nan" else text for text in texts]
        levels = sorted(set(texts) - {""}, key=natural_order)
        numbers = _numbers(texts)
        grades = len(levels) <= _MOST_GRADES and len(levels) < sum(map(bool, texts))
        if numbers is not None and len(levels) > 1 and not grades:
            return cls(name, numbers)
        if len(levels) > MOST_GROUPS:
            raise InputError(
                f"{name} has {len(levels):,} different values that are not all numbers;"
                f" at most {MOST_GROUPS} groups can be compared"
            )
        if len(levels) < 2:
            raise InputError(f"{name} is the same, or empty, for all the curves of this model")
        places = {level: float(place) for place, level in enumerate(levels)}
        return cls(name, np.array([places.get(text, np.nan) for text in texts]), tuple(levels))


def _numbers(texts: Sequence[str]) -> Array | None:
    try:
        numbers = np.array([float(text or "nan") for text in texts])
    except ValueError:
        return None
    return None if np.isinf(numbers).any() else numbers


def columns(study: Study, curves: Sequence[str]) -> dict[str, Mapping[str, str]]:
    """The attached columns, and what else parts these curves into groups."""
    specimens = [study.specimens[name] for name in curves if name in study.specimens]
    implied: dict[str, Mapping[str, str]] = {
        "Group": {each.id: each.group for each in specimens},
        "Side": {each.id: each.side or "" for each in specimens},
        "ID without its number": {name: re.sub(r"\d+", "", name).strip("_- .") for name in curves},
    }
    return {name: study.covariate(name) for name in study.covariates} | {
        name: column
        for name, column in implied.items()
        if name not in study.covariates and 2 <= len(set(column.values()) - {""}) <= MOST_GROUPS
    }


@dataclass(frozen=True, eq=False)
class Contrast:
    """How shape goes with a variable, among the curves of the model that have a value."""

    variable: Variable
    topology: Topology
    labels: tuple[str, ...]  # the groups, or a low and a high value of the number
    counts: tuple[int, ...]  # of each group; for a number, the one count of all
    shapes: Array  # (labels, n, 2) each group's mean, or what is expected at each value
    test: Association
    pairs: Mapping[tuple[int, int], Association]  # of three groups or more, corrected by Holm


def contrast(result: Result, variable: Variable) -> Contrast:
    known = result.included & ~np.isnan(variable.values)
    aligned, values = result.aligned[known], variable.values[known]
    if len(values) < 3 or len(set(values)) < max(2, len(variable.levels)):
        raise InputError(f"too few curves of the model have each value of {variable.name}")
    if not variable.levels:
        at = np.percentile(values, _PERCENTILES)
        at = at if at[0] < at[1] else np.array([values.min(), values.max()])
        labels = tuple(f"{variable.name} = {value:.4g}" for value in at)
        shapes = groups.shapes_along(aligned, values, at)
        test = groups.permutation_test(aligned, values[:, None])
        return Contrast(variable, result.topology, labels, (len(values),), shapes, test, {})
    members = values[:, None] == np.arange(len(variable.levels))
    means = np.array([aligned[group].mean(0) for group in members.T])
    test = groups.permutation_test(aligned, members.astype(float))
    pairs = _pairs(aligned, members) if len(variable.levels) > 2 else {}
    counts = tuple(members.sum(0).tolist())
    return Contrast(variable, result.topology, variable.levels, counts, means, test, pairs)


def _pairs(aligned: Array, members: np.ndarray) -> dict[tuple[int, int], Association]:
    tests = {}
    for one, other in combinations(range(members.shape[1]), 2):
        either = members[:, one] | members[:, other]
        design = members[either, one, None].astype(float)
        tests[one, other] = groups.permutation_test(aligned[either], design)
    corrected = groups.holm(np.array([test.p for test in tests.values()])).tolist()
    return {
        pair: Association(test.explained, p, test.shuffles)
        for (pair, test), p in zip(tests.items(), corrected, strict=True)
    }
