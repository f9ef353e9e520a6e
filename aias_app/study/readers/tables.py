"""The agreement of two tables of measurements, a row a specimen."""

from collections.abc import Mapping, Sequence
from pathlib import Path

import numpy as np

from aias_app.curves.curve import Array
from aias_app.errors import InputError
from aias_app.formats import cells
from aias_app.formats.assembling.naming import identity_in
from aias_app.formats.tabular.covariates import Covariates, read_covariates
from aias_app.formats.tabular.headings import SIDE_COLUMNS, SUBJECT_COLUMNS, VISIT_COLUMNS
from aias_app.statistics.subjects import numbered
from aias_app.study.readers.agreement import Agreement, Measure, in_both, in_one_unit
from aias_app.words import listed

# As `cells.column_key` has them.
_LABELS = (
    *(*SUBJECT_COLUMNS, *SIDE_COLUMNS, *VISIT_COLUMNS),
    *("group", "image", "film", "reader", "time", "status", "unit", "calibration"),
    *("magnification", "confidence", "poorfit", "notes", "note", "reason"),
)
_LENGTHS = ("headdiameter", "neckwidth", "femoraloffset", "minjointspace", "size")


def of_tables(readers: tuple[str, str], first: Path, second: Path) -> Agreement:
    """Rows are paired by their IDs, and every column of numbers that both have is a measure."""
    tables, notes = (read_covariates(first), read_covariates(second)), list[str]()
    rows = _named_alike(tables)
    names, partners = in_both(readers, rows[0], rows[1], notes)
    keys = [rows[0][name] for name in names], [rows[1][name] for name in partners]
    columns = [{cells.column_key(name): name for name in table.columns} for table in tables]

    def texts(which: int, wanted: Sequence[str]) -> list[str]:
        column = next((columns[which][key] for key in wanted if key in columns[which]), "")
        return [tables[which].rows[key].get(column, "") for key in keys[which]]

    shared = {key: (own, columns[1][key]) for key, own in columns[0].items() if key in columns[1]}
    measures, unread = list[Measure](), list[str]()
    units = [[cells.folded(text).strip(" .") for text in texts(k, ["unit"])] for k in (0, 1)]
    for key, both in shared.items():
        values = [_numbers(*each) for each in zip(tables, both, keys, strict=True)]
        if key in _LABELS or values[0] is None or values[1] is None:
            unread += [] if key in _LABELS else _stray_texts(tables, both)
            continue
        unit, kept = _stated_unit(both, readers), np.ones(len(names))
        if key in _LENGTHS and all("unit" in each for each in columns):
            unit, alike = in_one_unit(units[0], units[1], notes)
            kept[~alike] = np.nan
        measures.append(Measure(both[0], unit, values[0] * kept, values[1] * kept))
    if not measures:
        raise InputError(f"{first} and {second} share no column of numbers")
    if unread:
        notes.append(f"Not compared, for a value that is no number: {listed(unread)}.")
    lone = [name for own in columns for key, name in own.items() if key not in (*shared, *_LABELS)]
    if lone:
        notes.append(f"In one table only: {listed(lone)}.")
    ids = [tables[0].ids[key] for key in keys[0]]
    owners = zip(texts(0, SUBJECT_COLUMNS), texts(1, SUBJECT_COLUMNS), ids, strict=True)
    subjects = numbered(cells.folded(a or b or identity_in(i).subject or i) for a, b, i in owners)
    return Agreement(readers, names, subjects, measures, None, list(dict.fromkeys(notes)))


def _named_alike(tables: Sequence[Covariates]) -> list[dict[str, str]]:
    """The rows of each. Where an ID repeats in either, both add the side and the visit to it."""
    repeats = any(len(set(table.ids.values())) < len(table.ids) for table in tables)

    def name(table: Covariates, key: str) -> str:
        row = table.rows[key]
        more = cells.side(row.get(table.side_column or "", "")), row.get(table.visit_column or "")
        return " ".join(filter(None, [table.ids[key], *(more if repeats else ())]))

    return [{name(table, key): key for key in table.rows} for table in tables]


def _stray_texts(tables: Sequence[Covariates], columns: Sequence[str]) -> list[str]:
    """The first text in a column that is otherwise of numbers."""
    values = [
        row[c] for table, c in zip(tables, columns, strict=True) for row in table.rows.values()
    ]
    texts = [each for each in values if each and not cells.is_number(each)]
    return [f"{columns[0]} ({texts[0]})"] if 0 < 2 * len(texts) < len(values) else []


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
