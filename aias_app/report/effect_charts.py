"""Measurements and modes against a variable."""

from collections.abc import Sequence
from dataclasses import replace

import numpy as np

from aias_app.curves.curve import Array
from aias_app.report.chart import Axis, Band, Chart, Dots, Layer, Lines, xy
from aias_app.report.results_tables import less
from aias_app.report.score_charts import by_group, specimen_dots
from aias_app.study.results.analysis import Analysis
from aias_app.study.results.columns import Column
from aias_app.study.results.variables import Variable

_MOST_MODES = 10  # in the forest; a later one is added if it is significant


def forest(analysis: Analysis, group: int = 1) -> Chart:
    """Every figure's standardised effect. Of groups, that of one against the first."""
    variable = analysis.sample.variable
    wanted = variable.levels[group] if variable.levels else ""
    effects = [each for each in analysis.effects if each.group == wanted]
    late = [each for each in effects if each.column.kind == "mode"][_MOST_MODES:]
    effects = [each for each in effects if each not in late or each.corrected_p < 0.05][::-1]
    title, ends = f"Effects of {variable.name}", (-0.5, len(effects) - 0.5)
    if not effects:
        return Chart(title, [])
    layers: list[Layer] = [Lines(xy(np.zeros(2), np.array(ends)), 1.0, True, colour="muted")]
    for place, each in enumerate(effects):
        y, clear = np.array([place]), each.corrected_p < 0.05
        bar = Lines(xy(each.scale * np.array(each.effect.interval()), y), 2.0, colour="muted")
        bar = replace(bar, colour="accent") if clear else bar
        layers += [bar, Dots(xy(each.scale * np.array([each.effect.value]), y), colour=bar.colour)]
    unit = f"{less(variable, group)}, SD" if wanted else f"SD per SD of {variable.title}"
    rows = Axis(limits=ends, names=[each.column.label for each in effects])
    caption = "With 95% intervals. Blue is significant at 0.05 after correction."
    return Chart(title, layers, Axis(unit), rows, caption=caption)


def figure_against(analysis: Analysis, column: Column) -> Chart:
    table, sample = analysis.table, analysis.sample
    values = table.figure(column)[sample.rows]
    known, unit = ~np.isnan(values), table.unit_of(column)
    names = table["specimen"][sample.rows][known].tolist()
    label = f"{column.label}, {unit}" if unit else column.label
    chart = against(sample.variable.of_rows(known), values[known], names, label)
    words = " Nothing is held equal here." * bool(sample.adjusted)
    return chart.retitled(f"{column.label} against {analysis.by}").captioned(words)


def against(variable: Variable, values: Array, names: Sequence[str], label: str) -> Chart:
    """Specimens' values by group or against a number, and a summary that can stand without them."""
    if len(variable.levels) == 2 and len(partners := variable.partners()):
        return _paired(variable, values[partners], [names[row] for row in partners[:, 1]], label)
    summary: list[Layer] = []
    if variable.levels:
        scatter = np.random.default_rng(0).uniform(-0.22, 0.22, len(values))
        dots = specimen_dots(xy(variable.values + scatter, values), names)
        shown = [replace(each, name="", opacity=0.55) for each in by_group(dots, variable)]
        for place in range(len(variable.levels)):
            if len(own := values[variable.values == place]) > 1:
                at, reach = np.array([place]), own.std(ddof=1) * np.array([-1, 1])
                summary += [Lines(xy(at, own.mean() + reach), 2.0), Dots(xy(at, own.mean()), 8.0)]
        x = Axis(variable.name, limits=(-0.6, len(variable.levels) - 0.4), names=variable.levels)
        caption = "The bars are each group's mean ± SD."
    else:
        shown, across = [specimen_dots(xy(variable.values, values), names)], variable.values
        at = across.mean() + 1.5 * across.std() * np.array([-1, 1])
        line = np.polynomial.Polynomial.fit(across, values, int(np.ptp(across) > 0))
        spread, x = (values - line(across)).std(), Axis(variable.title)
        band = Band(at, line(at) - spread, line(at) + spread, colour="muted", opacity=0.2)
        summary = [band, Lines(xy(at, line(at)), 2.0)]
        caption = "The line is the least-squares fit, and the band ± SD around it."
    plain = Chart("", summary, x, Axis(label), caption=caption)
    return replace(plain, layers=[*shown, *summary], discreet=plain if variable.personal else None)


def _paired(variable: Variable, points: Array, names: Sequence[str], label: str) -> Chart:
    ends = np.array([points.min(), points.max()])
    layers: list[Layer] = [
        Lines(xy(ends, ends), 1.0, True, colour="muted"),
        specimen_dots(points, names),
    ]
    x, y = (Axis(f"{label}: {each}") for each in variable.labels)
    return Chart("", layers, x, y, caption="Each dot is a pair. On the line, the two are equal.")
