"""The tables of a study's results, in words and rounded figures, for the window and the report."""

import numpy as np

from aias_app.report.tables import Cell, Table, figure, p_value, signed
from aias_app.statistics.classification import FOLDS
from aias_app.study.results.analysis import Analysis, FigureEffect
from aias_app.study.results.contrast import Contrast
from aias_app.study.results.counts import counts
from aias_app.study.results.table import StudyTable
from aias_app.study.results.variables import Variable

_INDENT = "\N{NO-BREAK SPACE}" * 4
_MOST_CONFUSED = 12  # groups, past which a column for each would not fit


def flow(table: StudyTable) -> Table:
    tones = ("strong", "", "muted")
    rows = [
        [Cell(_INDENT * depth + what, tone=tones[depth]), Cell(f"{count:,}", tone=tones[depth])]
        for depth, what, count in counts(table)
    ]
    return Table("Counts", [], rows)


def measurements(table: StudyTable) -> Table:
    header = [*map(Cell, ("Measurement", "Specimens", "Mean", "SD", "Median", "Quartiles"))]
    rows = []
    for column in (each for each in table.figures if each.kind == "measurement"):
        values = table.figure(column)
        if len(values := values[~np.isnan(values)]) > 1:
            low, median, high = np.percentile(values, (25, 50, 75))
            name = ", ".join(filter(None, [column.label, table.unit_of(column)]))
            figures = map(figure, (values.mean(), values.std(ddof=1), median))
            rows.append([*map(Cell, (name, f"{len(values):,}", *figures, _range(low, high)))])
    others = int((table.analysed & (table["unit"] != table.unit)).sum())
    caption = f"Lengths leave out the {others:,} specimens that are not in {table.unit}."
    return Table("Measurements", header, rows, caption * bool(others))


def shape_tests(contrast: Contrast) -> Table:
    labels, sizes = contrast.labels, contrast.counts
    tests = [(contrast.variable.name, sum(sizes), contrast.test)]
    tests += [
        (f"{labels[one]} against {labels[other]}", sizes[one] + sizes[other], test)
        for (one, other), test in contrast.pairs.items()
    ]
    header = [Cell("Test"), Cell("Specimens"), Cell("Variance explained"), Cell("p")]
    rows = [
        [Cell(name), Cell(f"{count:,}"), Cell(f"{test.explained:.1%}"), _p(test.p)]
        for name, count, test in tests
    ]
    caption = f"From {contrast.test.shuffles:,} shuffles by subject."
    caption += " The p of each pair is corrected by Holm's method." * bool(contrast.pairs)
    return Table("Whole shape", header, rows, caption)


def less(variable: Variable, group: int) -> str:
    return f"{variable.labels[group]} less {variable.labels[0]}"


def effects(analysis: Analysis, group: int | None = None, every: bool = True) -> Table:
    """Of all groups against the first, or of one. Unless `every`, only the significant ones."""
    variable = analysis.sample.variable
    shown = [e for e in analysis.effects if group is None or e.group == variable.levels[group]]
    shown = [each for each in shown if every or each.corrected_p < 0.05]
    named = group is None and len(variable.levels) > 2
    with_odds = any(each.odds_ratio for each in shown)
    effect = Cell("Slope", f"per unit of {variable.title}")
    if variable.levels:
        several = f"each less {variable.labels[0]}"
        effect = Cell("Difference", several if named else less(variable, group or 1))
    header = [Cell("Figure"), *[Cell("Group")] * named, effect, Cell("In SD")]
    header += [*[Cell("Odds ratio", "per SD")] * with_odds, Cell("p"), Cell("Corrected p")]

    def row(each: FigureEffect) -> list[Cell]:
        unit, effect = analysis.table.unit_of(each.column), each.effect
        name = Cell(each.column.label, f"{unit} · " * bool(unit) + f"n = {each.count:,}")
        cells = [name, *[Cell(each.group)] * named, _estimate(effect.value, *effect.interval())]
        cells += [Cell(signed(f"{effect.value * each.scale:.2f}"))]
        cells += [_estimate(*each.odds_ratio) if each.odds_ratio else Cell("–")] * with_odds
        return [*cells, Cell(p_value(effect.p)), _p(each.corrected_p)]

    caption = (
        "Ranges are 95% intervals that allow for specimens of one subject. Holm's method corrects"
        " p for the number of modes tried, and for that of the measurements."
    )
    caption += " Only those that stay significant are listed." * (not every)
    if with_odds:
        caption += f" The odds are of {variable.labels[1]}."
    return Table("Effects", header, [*map(row, shown)], caption, words=1 + named)


def confusion(contrast: Contrast) -> Table | None:
    if not contrast.classification:
        return None
    labels, found = contrast.labels, contrast.classification.confusion
    columns = range(len(labels) if len(labels) <= _MOST_CONFUSED else 0)
    header = [Cell(contrast.variable.name), *(Cell(f"as {labels[k]}") for k in columns)]
    rows = [
        [
            Cell(labels[own], colour=own),
            *(Cell(f"{row[k]:,}", tone="strong" if k == own else "muted") for k in columns),
            Cell(f"{row[own] / row.sum():.0%}"),
        ]
        for own, row in enumerate(found)
    ]
    caption = (
        f"Linear discriminants, in up to {FOLDS} folds: each specimen is classed by a rule that"
        " never saw its subject. All groups are taken to be equally likely."
    )
    return Table("Classification", [*header, Cell("Correct")], rows, caption)


def _p(p: float) -> Cell:
    return Cell(p_value(p), tone="strong" * (p < 0.05))


def _estimate(value: float, low: float, high: float) -> Cell:
    return Cell(signed(figure(value)), _range(low, high))


def _range(low: float, high: float) -> str:
    return signed(f"{figure(low)} to {figure(high)}")
