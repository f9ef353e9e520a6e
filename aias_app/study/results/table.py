"""The one table of a study: a row for each specimen, those that are missing included."""

import re
from collections import Counter
from collections.abc import Mapping
from contextlib import suppress
from dataclasses import dataclass, replace
from functools import cached_property

import numpy as np

from aias_app.curves.curve import Array, Mask
from aias_app.errors import InputError
from aias_app.progress import Progress, unreported
from aias_app.statistics.subjects import Codes, numbered
from aias_app.study.editing.calibrating import with_headers
from aias_app.study.measuring import Measured, measure_study
from aias_app.study.results import columns
from aias_app.study.results.columns import OWN_UNIT, Column
from aias_app.study.results.modelled import Modelled
from aias_app.study.results.variables import MOST_GROUPS, Variable, varies
from aias_app.study.state.covariates import KEYS
from aias_app.study.state.ids import in_order, unused
from aias_app.study.state.specimen import Specimen
from aias_app.study.state.study import Study
from aias_app.words import listed

STEM = "ID without its number"
# Sides are compared on one occasion, and visits on one side.
_PAIRED_BY = {"side": "visit", "visit": "side"}
_TELLING = ("key", "covariate", "measurement", "mode", "record")
_ALSO_GROUPS = ("side", "visit", "reader", "origin")


@dataclass(frozen=True, eq=False)
class StudyTable:
    study: Study  # with a specimen for each that its films lack
    columns: Mapping[str, Column]
    modelled: Modelled | None = None
    unmodelled: str = ""  # why there is no model

    @classmethod
    def of_study(cls, study: Study, progress: Progress = unreported) -> "StudyTable":
        """Measures and models it."""
        study = with_headers(study, study.specimens.values())
        measured = measure_study(study, progress)
        try:
            return cls.of(study, measured, Modelled.of_study(study, progress))
        except InputError as error:
            if study.model_file:
                raise
            return cls.of(study, measured, None, str(error))

    @classmethod
    def of(
        cls,
        study: Study,
        measured: Measured | None = None,
        modelled: Modelled | None = None,
        unmodelled: str = "",
    ) -> "StudyTable":
        study = _with_the_missing(study)
        ids, found = list(study.specimens), columns.records(study)
        rows = _rows_of(modelled, ids)
        found += [columns.size(modelled, rows, len(ids))] if modelled else []
        found += columns.measurements(measured, ids) if measured else []
        found += columns.modes(modelled, rows, len(ids)) if modelled else []
        named: dict[str, Column] = {}
        for column in (*found, *columns.covariates(study)):
            name = column.name
            if column.kind == "covariate" and name.casefold() in KEYS:
                named[name.casefold()] = _overruled(named[name.casefold()], column)
                continue
            name = unused(f"{name}_{column.kind}", named) if name in named else name
            named[name] = replace(column, name=name)
        return cls(study, named, modelled, unmodelled)

    def __len__(self) -> int:
        return len(self.study.specimens)

    def __getitem__(self, name: str) -> np.ndarray:
        return self.column(name).values

    def column(self, name: str) -> Column:
        """In any letter case."""
        for key in (name, *(key for key in self.columns if key.casefold() == name.casefold())):
            if key in self.columns:
                return self.columns[key]
        choices = f": choose from {listed(self.variables, 20)}" * bool(self.variables)
        raise InputError(f"there is no column {name}{choices}")

    def as_dict(self) -> dict[str, np.ndarray]:
        return {name: column.values for name, column in self.columns.items()}

    @cached_property
    def subjects(self) -> Codes:
        return numbered(self["subject"])

    @cached_property
    def analysed(self) -> Mask:
        return np.array([*map(self.study.admits, self.study.specimens.values())], dtype=bool)

    @cached_property
    def model_rows(self) -> np.ndarray:
        """The row of each of the model's specimens."""
        return _rows_of(self.modelled, list(self.study.specimens))

    @cached_property
    def unit(self) -> str:
        """Of the lengths that are analysed, for millimetres and pixels cannot be mixed."""
        counts = Counter(self["unit"][self.analysed])
        return max(counts, key=counts.__getitem__, default="px")

    @property
    def figures(self) -> list[Column]:
        """The measurements and the modes."""
        return [each for each in self.columns.values() if each.kind in ("measurement", "mode")]

    @cached_property
    def telling(self) -> list[Column]:
        """Most telling first, and without keys and records that are empty or repeat the IDs."""

        def tells(column: Column) -> bool:
            if column.kind not in ("key", "record") or column.name in ("specimen", "status"):
                return True
            return bool(column.filled.any()) and not np.array_equal(column.values, self["specimen"])

        def place(column: Column) -> int:
            return _TELLING.index("key" if column.name in ("status", "unit") else column.kind)

        return sorted(filter(tells, self.columns.values()), key=place)

    @cached_property
    def words(self) -> list[str]:
        """Each row's texts in one, to search."""
        texts = (each.values for each in self.columns.values() if not each.numeric)
        return ["\n".join(row).casefold() for row in zip(*texts, strict=True)]

    def unit_of(self, column: Column) -> str:
        return column.unit.replace(OWN_UNIT, self.unit)

    def figure(self, column: Column) -> Array:
        """Its values that may be analysed, and NaN for the rest."""
        usable = self.analysed
        if OWN_UNIT in column.unit:
            usable = usable & (self["unit"] == self.unit)
        if self.modelled and (column.kind == "mode" or column is self.columns["size"]):
            usable = usable & (self["in_model"] == 1)
        return np.where(usable, column.values, np.nan)

    @cached_property
    def variables(self) -> list[str]:
        """The names of all that shape can be set against."""
        covariates = [name for name, each in self.columns.items() if each.kind == "covariate"]
        measurements = [each.name for each in self.figures if each.kind == "measurement"]
        usable = []
        for name in (*covariates, *[STEM] * (not covariates), *_ALSO_GROUPS, *measurements):
            with suppress(InputError):
                if (found := self.variable(name)).name == name and (found.levels or name != STEM):
                    usable.append(name)
        return usable

    @property
    def first_variable(self) -> str:
        """The one to show unasked: a covariate, or the groups in the IDs, if there are any."""
        first = next(iter(self.variables), "")
        return first if first in (STEM, "") or self.columns[first].kind == "covariate" else ""

    def variable(self, name: str) -> Variable:
        if name == STEM:
            return Variable.of_cells(STEM, self._stems())
        column = self.column(name)
        if column.kind == "record" or not column.filled.any():  # as a status of case or control
            column = self.columns.get(f"{column.name}_covariate", column)
        if column.kind in ("measurement", "mode"):
            if len(np.unique(values := self.figure(column))) < 3:
                raise InputError(f"too few specimens have a value of {column.name}")
            logged = bool(self.modelled) and column.name == "size"  # as is usual in allometry
            values = np.log(values) if logged else values
            return Variable(column.name, values, personal=False, logged=logged)
        if column.numeric:
            found = Variable.of_numbers(column.name, np.where(self.analysed, column.values, np.nan))
        else:
            found = Variable.of_cells(column.name, np.where(self.analysed, column.values, ""))
        if other := _PAIRED_BY.get(column.name):
            pairs = numbered(zip(self["subject"], self[other], strict=True))
            partnered = varies(found.values[found.known], pairs[found.known])
            found = replace(found, pairs=pairs if partnered.mean() >= 0.5 else None)
        return replace(found, personal=column.kind == "covariate")

    def _stems(self) -> list[str]:
        """Files are often named by group and number, such as oak_12. Sides are no such group."""
        stems = [re.sub(r"\d+", "", name).strip("_- .") for name in self["specimen"]]
        return stems if len(set(stems)) <= MOST_GROUPS and not any(self["side"]) else []


def _overruled(key: Column, attached: Column) -> Column:
    cells = [f"{v:.15g}" for v in attached.values] if attached.numeric else attached.values
    return replace(key, values=np.where(attached.filled, np.array(cells, dtype=object), key.values))


def _rows_of(modelled: Modelled | None, ids: list[str]) -> np.ndarray:
    places = {name: row for row, name in enumerate(ids)}
    return np.array([places[name] for name in modelled.scored.names] if modelled else [], np.intp)


def _with_the_missing(study: Study) -> Study:
    """A paired protocol's films have their two specimens already; any other has at least one."""
    if not (bare := [film for film in study.films if not study.specimens_on(film)]):
        return study
    specimens = dict(study.specimens)
    for film in bare:
        name = unused(film, specimens)
        specimens[name] = Specimen(name, film=film)
    return replace(study, specimens=in_order(specimens))
