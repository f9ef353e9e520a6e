"""A column as groups or as a number, and the design of a test of it."""

from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass, replace

import numpy as np

from aias_app.curves.curve import Array, Mask
from aias_app.errors import InputError
from aias_app.formats.cells import is_number
from aias_app.formats.files import natural_order
from aias_app.statistics.design import Design, indicators
from aias_app.statistics.subjects import Codes, means, renumbered
from aias_app.words import listed

MOST_GROUPS = 60
FEWEST_SUBJECTS = (
    3  # of a group: fewer cannot be tested, and a report of them would single them out
)
_MOST_GRADES = 5  # numbers that repeat so few values, such as a grade, are groups
# Groups that come first, so that the others are set against them.
_REFERENCES = {
    *("control", "controls", "healthy", "normal", "placebo", "unaffected", "wild", "wt"),
    *("absent", "negative", "never", "no", "none", "baseline", "bl", "before", "pre"),
}
_NO_VALUE = {"", "nan", "na", "n/a", "#n/a", "null", "."}


@dataclass(frozen=True, eq=False)
class Variable:
    name: str
    values: Array  # (m,) numbers, or places in `levels`; NaN where a specimen has none
    levels: tuple[str, ...] = ()  # the groups; none for a number
    pairs: Codes | None = None  # rows are compared only within these, such as one hip's visits
    personal: bool = True  # a report must not give away any one specimen's value
    logged: bool = False  # the values are the natural logarithms of the column's

    @classmethod
    def of(cls, name: str, column: Mapping[str, object], curves: Sequence[str]) -> "Variable":
        """From a value for each specimen's name."""
        return cls.of_cells(name, map(column.get, curves))

    @classmethod
    def of_cells(cls, name: str, cells: Iterable[object]) -> "Variable":
        texts = [*map(text_of, cells)]
        if (values := numbers(texts)) is not None:
            return cls.of_numbers(name, values)
        if odd := strays(texts):
            raise InputError(f"{name} has numbers, but also {listed(odd)}: correct or empty those")
        levels = sorted(
            set(texts) - {""}, key=lambda t: (t.casefold() not in _REFERENCES, natural_order(t))
        )
        if len(levels) > MOST_GROUPS or 1 < len(levels) == sum(map(bool, texts)):
            raise InputError(
                f"{name} has {len(levels):,} different values that are not all numbers,"
                " which is too many to be groups"
            )
        places = {level: float(place) for place, level in enumerate(levels)}
        return cls(name, np.array([places.get(t, np.nan) for t in texts]), tuple(levels))._varying()

    @classmethod
    def of_numbers(cls, name: str, values: Array) -> "Variable":
        known = ~np.isnan(values)
        grades = np.unique(values[known])
        if len(grades) > _MOST_GRADES or 1 < len(grades) == known.sum():
            return cls(name, values)
        places = np.where(known, np.searchsorted(grades, values), np.nan)
        return cls(name, places, tuple(f"{grade:.15g}" for grade in grades))._varying()

    def _varying(self) -> "Variable":
        if len(self.levels) < 2:
            raise InputError(f"{self.name} is the same, or empty, for all the specimens")
        return self

    @property
    def known(self) -> Mask:
        return ~np.isnan(self.values)

    @property
    def title(self) -> str:
        """Of its values."""
        return f"log {self.name}" if self.logged else self.name

    @property
    def labels(self) -> tuple[str, ...]:
        """Of the groups. A bare number, such as a grade, says whose it is."""
        return tuple(f"{self.name} {a}" if a.isdecimal() else a for a in self.levels)

    @property
    def groups(self) -> Codes:
        return self.values.astype(np.intp)

    @property
    def columns(self) -> Array:
        """(m, j), in a design."""
        return indicators(self.values, len(self.levels)) if self.levels else self.values[:, None]

    def partners(self) -> np.ndarray:
        """The (pairs, 2) rows of each paired specimen and of its partner in the next group."""
        if self.pairs is None:
            return np.empty((0, 2), dtype=np.intp)
        order = np.lexsort([self.values, self.pairs])
        steps = np.stack([order[:-1], order[1:]], 1)
        return steps[(np.diff(self.pairs[order]) == 0) & (np.diff(self.values[order]) > 0)]

    def against(self, reference: str) -> "Variable":
        """With this group first."""
        if reference not in self.levels:
            choices = f": choose from {listed(self.levels, 10)}" * bool(self.levels)
            raise InputError(f"{self.name} has no group {reference}{choices}")
        first = self.levels.index(reference)
        values = np.where(self.values == first, 0, self.values + (self.values < first))
        others = (level for level in self.levels if level != reference)
        return replace(self, values=values, levels=(reference, *others))

    def of_rows(self, rows: np.ndarray) -> "Variable":
        pairs = None if self.pairs is None else self.pairs[rows]
        return replace(self, values=self.values[rows], pairs=pairs)


def text_of(cell: object) -> str:
    """Empty for the words that statistics programs write in place of a value."""
    text = "" if cell is None else str(cell)
    return "" if text.casefold() in _NO_VALUE else text


def numbers(texts: Sequence[str]) -> Array | None:
    """NaN for an empty text; None unless all the others are numbers."""
    try:
        found = np.array([float(text or "nan") for text in texts])
    except ValueError:
        return None
    return None if np.isinf(found).any() else found


def strays(texts: Iterable[str]) -> list[str]:
    """The few words, such as <5, in a column of numbers: they must not make groups of them all."""
    distinct = {*map(text_of, texts)} - {""}
    words = sorted(text for text in distinct if not is_number(text))
    return words if len(distinct) - len(words) > max(_MOST_GRADES, len(words)) else []


@dataclass(frozen=True, eq=False)
class Sample:
    """The rows that can answer a question: those with every value that it needs."""

    rows: np.ndarray
    variable: Variable  # of these rows, with no group that lacks them
    adjusted: tuple[str, ...]
    design: Design
    rare: int  # rows that were left out as their group is too small

    @classmethod
    def of(
        cls, variable: Variable, adjust: Sequence[Variable], subjects: Codes, usable: Mask
    ) -> "Sample":
        usable = np.all([usable, *(each.known for each in (variable, *adjust))], 0)
        rare = _in_small_groups(variable, subjects, usable)
        rows = np.flatnonzero(usable & ~rare)
        if variable.pairs is not None:
            rows = rows[varies(variable.values[rows], variable.pairs[rows])]
        own, names = variable.of_rows(rows), tuple(each.name for each in adjust)
        if own.levels:
            present, places = np.unique(own.groups, return_inverse=True)
            own = replace(
                own, values=places.astype(float), levels=tuple(own.levels[k] for k in present)
            )
        if len(np.unique(own.values)) < 2 or len(np.unique(subjects[rows])) < FEWEST_SUBJECTS:
            raise InputError(
                f"too few subjects have each value of {own.name}: it takes {FEWEST_SUBJECTS}"
            )
        held = np.hstack([np.empty((len(rows), 0)), *(a.of_rows(rows).columns for a in adjust)])
        pairs = None if own.pairs is None else renumbered(own.pairs)
        design = Design(own.columns, held, renumbered(subjects[rows]), pairs)
        if not design.estimable:
            cause = f"with {listed(names)} held equal" if names else "with so few specimens"
            raise InputError(f"{cause}, nothing is left of {own.name} to test")
        return cls(rows, own, names, design, int(rare.sum()))

    @property
    def subjects(self) -> int:
        return int(self.design.subjects.max()) + 1


def _in_small_groups(variable: Variable, subjects: Codes, usable: Mask) -> Mask:
    count, small = len(variable.levels), np.zeros(len(usable), dtype=bool)
    if count:
        groups = variable.of_rows(usable).groups
        members = np.bincount(np.unique(subjects[usable] * count + groups) % count)
        small[usable] = members[groups] < FEWEST_SUBJECTS
    return small


def varies(values: Array, pairs: Codes) -> Mask:
    """Whether each row has a partner of another value."""
    if not len(values):
        return np.zeros(0, dtype=bool)
    pairs = renumbered(pairs)
    return means(np.abs(values - means(values, pairs)[pairs]), pairs)[pairs] > 1e-9
