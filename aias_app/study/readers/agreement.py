"""How well two readings of the same specimens agree."""

from collections import Counter
from collections.abc import Collection, Sequence
from dataclasses import dataclass, field
from functools import cached_property
from typing import Literal

import numpy as np

from aias_app.curves.curve import Array, Mask
from aias_app.curves.topology import Topology
from aias_app.errors import InputError
from aias_app.formats.tabular.landmarks import match_ids
from aias_app.measuring.kinds import title_of
from aias_app.statistics.agreement import Interval, Reliability, mean_of, reliability
from aias_app.statistics.subjects import Codes, renumbered
from aias_app.words import counted, listed

FEWEST = 3  # specimens


@dataclass(frozen=True, eq=False)
class Measure:
    """A figure of each specimen, by either reading. NaN is no value."""

    name: str
    unit: str
    first: Array
    second: Array
    kind: Literal["measurement", "mode", "coordinate"] = "measurement"

    @property
    def title(self) -> str:
        """A coordinate keeps the spelling of its point."""
        return self.name.replace("_", " ") if self.kind == "coordinate" else title_of(self.name)

    @property
    def differences(self) -> Array:
        return self.second - self.first


@dataclass(frozen=True)
class Distance:
    """Between two tracings of one part, over the specimens."""

    part: str
    count: int
    mean: Interval
    median: float
    p95: float


@dataclass(frozen=True, eq=False)
class Gaps:
    """How far apart two tracings lie at each mark of a model: point to curve, or point to point."""

    topology: Topology
    mean_shape: Array  # (n, 2)
    unit: str
    at_marks: Array  # (m, n); NaN at a part that either lacks, and for specimens in another unit
    by_part: Array  # (m, parts), likewise; a structure's is its mean along the length
    relative: Array  # (m,) of the part that differs most, in % of the specimen's size


@dataclass(frozen=True, eq=False)
class Agreement:
    readers: tuple[str, str]
    names: Sequence[str]
    subjects: Codes
    measures: Sequence[Measure]
    gaps: Gaps | None = None  # tables have none
    notes: Sequence[str] = field(default_factory=list)  # on what was left out
    unchanged: int = 0  # of the search's readings, those that the reader took as they were

    @property
    def title(self) -> str:
        return " against ".join(self.readers)

    @cached_property
    def figures(self) -> dict[str, Reliability]:
        """By measure."""
        return {m.name: reliability(m.first, m.second, self.subjects) for m in self.measures}

    @cached_property
    def distances(self) -> list[Distance]:
        if self.gaps is None:
            return []
        found = []
        for part, column in zip(self.gaps.topology.names, self.gaps.by_part.T, strict=True):
            if (known := ~np.isnan(column)).any():
                mean = mean_of(column[known], renumbered(self.subjects[known]))
                median, p95 = np.percentile(column[known], (50, 95)).tolist()
                found.append(Distance(part, int(known.sum()), mean, median, p95))
        return found

    def worst_first(self, measure: Measure | None = None) -> list[tuple[str, float]]:
        """Each specimen with its difference in a measure, or else with `Gaps.relative`."""
        if measure is None and self.gaps:
            values = self.gaps.relative
        else:
            values = (measure or self.measures[0]).differences
        rows = np.argsort(-np.abs(values), kind="stable")[: np.count_nonzero(~np.isnan(values))]
        return [(self.names[row], float(values[row])) for row in rows]


def in_both(
    readers: tuple[str, str], first: Collection[str], second: Collection[str], notes: list[str]
) -> tuple[list[str], list[str]]:
    """The IDs that both have, as each of them spells them."""
    theirs = {own: other for other, own in match_ids(second, first).items()}
    if len(theirs) < FEWEST:
        raise InputError(
            f"{readers[0]} and {readers[1]} share {counted(len(theirs), 'ID')}, and agreement takes"
            f" {FEWEST}. They have {listed(list(first), 2)}; and {listed(list(second), 2)}"
        )
    for reader, names, paired in zip(
        readers, (first, second), (theirs, {*theirs.values()}), strict=True
    ):
        if lone := [name for name in names if name not in paired]:
            notes.append(f"Only {reader} has {listed(lone)}.")
    own = [name for name in first if name in theirs]
    return own, [theirs[name] for name in own]


def in_one_unit(first: Sequence[str], second: Sequence[str], notes: list[str]) -> tuple[str, Mask]:
    """The commonest unit of length, and the specimens that both readings give in it.

    Millimetres among pixels would pass for a wide spread of sizes, and so for good agreement.
    """
    shared = [a if a == b else None for a, b in zip(first, second, strict=True)]
    counts = Counter(each for each in shared if each is not None)
    unit = max(counts, key=lambda each: (counts[each], each != "px"), default="")
    if others := len(shared) - counts[unit]:
        cause = f"not in {unit} in both readings" if counts else "whose two readings differ in unit"
        notes.append(f"Lengths leave out {counted(others, 'specimen')} {cause}.")
    return unit, np.array([each == unit for each in shared], dtype=bool)
