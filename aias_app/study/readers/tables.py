"""The agreement of two tables of measurements, a row a specimen."""

from collections.abc import Mapping, Sequence
from pathlib import Path

import numpy as np

from aias_app.curves.curve import Array
from aias_app.errors import InputError
from aias_app.formats import cells
from aias_app.formats.assembling.naming import identity_in
from aias_app.formats.tabular.covariates import Covariates, read_covariates
from aias_app.statistics.subjects import numbered
from aias_app.study.readers.agreement import Agreement, Measure, in_both, in_one_unit
from aias_app.words import listed

# As `cells.column_key` has them.
_SUBJECTS = ("subject", "subjectid", "patient", "patientid", "participant", "participantid", "eid")
_LABELS = (
    *(*_SUBJECTS, "side", "visit", "group", "image", "film", "reader", "time", "status"),
    *("unit", "calibration", "magnification", "confidence", "poorfit", "notes", "note", "reason"),
)
_LENGTHS = ("headdiameter", "neckwidth", "femoraloffset", "minjointspace", "size")


def of_tables(readers: tuple[str, str], first: Path, second: Path) -> Agreement:
    """Rows are paired by their IDs, and every column of numbers that both have is a measure."""
    tables, notes = (read_covariates(first), read_covariates(second)), list[str]()
    names, partners = in_both(readers, tables[0].rows, tables[1].rows, notes)
    keys = names, partners
    columns = [{cells.column_key(name): name for name in table.columns} for table in tables]

    def texts(which: int, wanted: Sequence[str]) -> list[str]:
        column = next((columns[which][key] for key in wanted if key in columns[which]), "")
        return [tables[which].rows[key].get(column, "") for key in keys[which]]

    shared = {key: (own, columns[1][key]) for key, own in columns[0].items() if key in columns[1]}
    measures, unread = [], []
    for key, both in shared.items():
        values = [_numbers(*each) for each in zip(tables, both, keys, strict=True)]
        if key in _LABELS or values[0] is None or values[1] is None:
            unread += [both[0]] * (key not in _LABELS)
            continue
        unit, kept = _stated_unit(both, readers), np.ones(len(names))
        if key in _LENGTHS and all("unit" in each for each in columns):
            unit, alike = in_one_unit(texts(0, ["unit"]), texts(1, ["unit"]), notes)
            kept[~alike] = np.nan
        measures.append(Measure(both[0], unit, values[0] * kept, values[1] * kept))
    if not measures:
        raise InputError(f"{first} and {second} share no column of numbers")
    if unread:
        notes.append(f"Not compared, as not every value is a number: {listed(unread)}.")
    lone = [name for own in columns for key, name in own.items() if key not in (*shared, *_LABELS)]
    if lone:
        notes.append(f"In one table only: {listed(lone)}.")
    owners = zip(texts(0, _SUBJECTS), texts(1, _SUBJECTS), names, strict=True)
    subjects = numbered(a or b or identity_in(name).subject for a, b, name in owners)
    return Agreement(readers, names, subjects, measures, None, list(dict.fromkeys(notes)))


def _numbers(table: Covariates, column: str, keys: Sequence[str]) -> Array | None:
    """None if it holds text."""
    is_empty = not any(row[column] for row in table.rows.values())
    values: Mapping[str, float] | None = {} if is_empty else table.numbers(column)
    return None if values is None else np.array([values.get(key, np.nan) for key in keys])


def _stated_unit(columns: tuple[str, str], readers: tuple[str, str]) -> str:
    units = {unit for name in columns if (unit := cells.column_unit(name))}
    if len(units) > 1:
        raise InputError(f"{readers[0]} has {columns[0]}, but {readers[1]} has {columns[1]}")
    return "" if cells.column_unit(columns[0]) else next(iter(units), "")
