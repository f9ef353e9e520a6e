"""Sorting a study's table, and finding rows in it."""

import operator
import re

import numpy as np

from aias_app.curves.curve import Mask
from aias_app.formats.files import natural_order
from aias_app.study.results.columns import Column
from aias_app.study.results.table import StudyTable
from aias_app.study.results.variables import numbers

_RELATIONS = {
    "<=": operator.le,
    ">=": operator.ge,
    "!=": operator.ne,
    "<": operator.lt,
    ">": operator.gt,
    "=": operator.eq,
}
_RELATION = re.compile(f"({'|'.join(_RELATIONS)})")


def ordered(column: Column, descending: bool = False) -> np.ndarray:
    """The rows in its order, with empty cells last."""
    values = column.values
    if not column.numeric:
        ranks = {text: k for k, text in enumerate(sorted(set(values) - {""}, key=natural_order))}
        values = np.array([ranks.get(text, np.nan) for text in values], dtype=float)
    return np.argsort(-values if descending else values, kind="stable")


def matching(table: StudyTable, text: str) -> Mask:
    """The rows that meet each of some terms, parted by commas: a text, or as in `age > 60`."""
    terms = filter(None, map(str.strip, text.casefold().split(",")))
    return np.all([np.ones(len(table), dtype=bool), *(_meeting(table, t) for t in terms)], 0)


def _meeting(table: StudyTable, term: str) -> Mask:
    name, *rest = map(str.strip, _RELATION.split(term, maxsplit=1))
    column = next((c for key, c in table.columns.items() if key.casefold() == name), None)
    if not (rest and column):
        return np.array([term in row for row in table.words], dtype=bool)
    holds, wanted = _RELATIONS[rest[0]], rest[1]
    if not column.numeric:
        return np.array([holds(cell.casefold(), wanted) for cell in column.values], dtype=bool)
    number = numbers([wanted])
    if number is None or np.isnan(number[0]):  # still being typed
        return column.filled
    return holds(column.values, number[0]) & column.filled
