"""A study's table and its analyses as files, with every digit."""

from collections import Counter
from collections.abc import Iterable, Iterator, Sequence
from pathlib import Path

import numpy as np

from aias_app.errors import InputError
from aias_app.formats.files import natural_order
from aias_app.formats.saving import together
from aias_app.formats.tabular.tables import Rows, write_table, write_workbook
from aias_app.study.results.analysis import Analysis
from aias_app.study.results.columns import Column
from aias_app.study.results.counts import counts
from aias_app.study.results.table import StudyTable
from aias_app.study.state.ids import unused

_MOST_OCCASIONS = 48  # sides times visits, in a row a subject


def write_study_table(path: Path | str, table: StudyTable, wide: bool = False) -> None:
    """A row a specimen or, if `wide`, a row a subject.

    A workbook has sheets of definitions and of counts. Beside a CSV file stands NAME-columns.csv.
    """
    path = Path(path)
    columns = list(_by_subject(table) if wide else table.columns.values())
    data = [each.name for each in columns], zip(*map(_cells, columns), strict=True)
    defined = [(each.name, each.kind, each.unit, each.definition) for each in columns]
    definitions = ["column", "kind", "unit", "definition"], defined
    if path.suffix.lower() == ".xlsx":
        write_workbook(path, {"Table": data, "Columns": definitions, "Counts": count_rows(table)})
        return
    with together():
        write_table(path, *data)
        write_table(path.with_stem(f"{path.stem}-columns"), *definitions)


def _cells(column: Column) -> list[object]:
    """A code such as 1 or a year is not written as 1.0."""
    cells = column.values.tolist()
    if column.numeric and column.kind in ("record", "covariate"):
        return [int(cell) if cell.is_integer() else cell for cell in cells]
    return cells


def _by_subject(table: StudyTable) -> Iterator[Column]:
    """A covariate that never differs within a subject stands once."""
    subjects, occasions = table.subjects, _occasions(table)
    firsts = np.unique(subjects, return_index=True)[1]
    spread = [c for c in table.columns.values() if c.name not in ("subject", "side", "visit")]
    taken: dict[str, None] = {}

    def gathered(column: Column, rows: np.ndarray, occasion: str = "") -> Column:
        values = np.full(len(firsts), np.nan if column.numeric else "", column.values.dtype)
        values[subjects[rows]] = column.values[rows]
        taken[name := unused("_".join(filter(None, [column.name, occasion])), taken)] = None
        definition = f"{column.definition} ({occasion})" if occasion else column.definition
        return Column(name, column.kind, definition, values, column.unit)

    yield gathered(table.columns["subject"], firsts)
    for column in [each for each in spread if each.kind == "covariate"]:
        rows = np.flatnonzero(column.filled)
        pairs = set(zip(subjects[rows].tolist(), column.values[rows].tolist(), strict=True))
        if len(pairs) == len(set(subjects[rows].tolist())):
            spread.remove(column)
            yield gathered(column, rows)
    for occasion in sorted(set(occasions), key=natural_order):
        rows = np.flatnonzero(occasions == occasion)
        yield from (gathered(column, rows, occasion) for column in spread)


def _occasions(table: StudyTable) -> np.ndarray:
    """Each row's side and visit, numbered where a subject has several of the same."""
    seen, found = Counter[tuple[str, str]](), []
    for subject, *keys in zip(table["subject"], table["side"], table["visit"], strict=True):
        occasion = "_".join(filter(None, keys))
        seen[subject, occasion] += 1
        again = seen[subject, occasion]
        found.append(occasion if again == 1 else f"{occasion}#{again}")
    if (count := len(set(found))) > _MOST_OCCASIONS:
        raise InputError(
            f"a row a subject would repeat each column for {count:,} sides and visits, and at most"
            f" {_MOST_OCCASIONS} fit: give the visits shared names, or export a row a specimen"
        )
    return np.array(found, dtype=object)


def count_rows(table: StudyTable) -> Rows:
    rows, above = [], list[str]()
    for depth, what, count in counts(table):
        above[depth:] = [what]
        rows.append([*above, *[""] * (2 - depth), count])
    return ["of", "part", "detail", "count"], rows


def shape_test_rows(analyses: Iterable[Analysis]) -> Rows:
    """The tests of whole shape, and how well it tells the groups apart."""
    header = ["by", "adjusted_for", "groups", "specimens", "subjects", "explained", "p"]
    rows: list[Sequence[object]] = []
    for shape in (each.shape for each in analyses if each.shape):
        sample, classed = shape.sample, shape.classification
        asked = sample.variable.name, "; ".join(sample.adjusted)
        right = (classed.right, classed.balanced) if classed else (None, None)
        found = len(sample.rows), sample.subjects, shape.test.explained, shape.test.p
        rows.append([*asked, "all" if classed else "", *found, *right])
        for (one, other), test in shape.pairs.items():
            groups = f"{shape.labels[one]}; {shape.labels[other]}"
            count = shape.counts[one] + shape.counts[other]
            rows.append([*asked, groups, count, None, test.explained, test.p, None, None])
    return [*header, "classed_rightly", "balanced_accuracy"], rows


def effect_rows(analyses: Iterable[Analysis]) -> Rows:
    header = ["by", "adjusted_for", "figure", "unit", "group", "against", "specimens"]
    header += ["effect", "low", "high", "corrected_low", "corrected_high", "standardised"]
    header += ["p", "corrected_p", "odds_ratio", "odds_ratio_low", "odds_ratio_high"]
    rows = []
    for analysis in analyses:
        sample, against = analysis.sample, next(iter(analysis.sample.variable.levels), "")
        for each in analysis.effects:
            effect, unit = each.effect, analysis.table.unit_of(each.column)
            row = [analysis.by, "; ".join(sample.adjusted), each.column.name, unit, each.group]
            figures = [effect.value, *effect.interval(), *effect.interval(each.tried)]
            figures += [effect.value * each.scale, effect.p, each.corrected_p]
            rows.append([*row, against, each.count, *figures, *(each.odds_ratio or [None] * 3)])
    return header, rows
