"""The report of a study: counts, measurements, modes, the chosen views, and the methods."""

from collections.abc import Iterable, Iterator, Mapping, Sequence
from dataclasses import replace
from pathlib import Path

import numpy as np

from aias_app.errors import InputError
from aias_app.progress import Progress, unreported
from aias_app.report import agreement, contrast_charts, effect_charts, model_charts, shape_charts
from aias_app.report import results_tables as tables
from aias_app.report import results_wording as wording
from aias_app.report.page import Section, published, write_page
from aias_app.report.references import references
from aias_app.report.score_charts import score_plot
from aias_app.study.readers.pairings import of_pairing, pairings
from aias_app.study.results.analysis import Analysis
from aias_app.study.results.contrast import Contrast
from aias_app.study.results.table import StudyTable
from aias_app.study.state.report_plan import Titles, View

_MODES_DRAWN = 5
_MOST_FORESTS = 3
# Without their causes, which name specimens.
_NOT_MODELLED = "There is no shape model."
_NOT_COMPARED = "Their readings could not be compared."


def write_study_report(
    path: Path | str,
    table: StudyTable,
    analyses: Iterable[Analysis] | Mapping[Analysis, View] = (),
    per_specimen: bool = False,
    titles: Mapping[Titles, Titles] | None = None,
    progress: Progress = unreported,
) -> list[Section]:
    """With `per_specimen`, charts show each specimen's group or value, and their data its ID."""
    found = published(_sections(table, analyses), per_specimen, titles or table.study.report.titles)
    write_page(path, "Study report", wording.summary(table), found, progress)
    return found


def _sections(
    table: StudyTable,
    analyses: Iterable[Analysis] | Mapping[Analysis, View],
) -> list[Section]:
    views = analyses if isinstance(analyses, Mapping) else dict.fromkeys(analyses, View())
    found = [
        Section("Counts", tables=[tables.flow(table)]),
        Section("Measurements", tables=[tables.measurements(table)]),
        _modes(table),
        *_agreements(table),
        *(_analysis(each, view) for each, view in views.items()),
    ]
    methods = [wording.methods_paragraph(table, list(views)), *(each.methods for each in found)]
    paragraph = " ".join(dict.fromkeys(filter(None, methods)))
    found += [Section("Methods", [paragraph]), Section("References", references(paragraph))]
    return found


def shape_section(contrast: Contrast, view: View, texts: Sequence[str] = ()) -> Section:
    variable, sample = contrast.variable, contrast.sample
    outcome = f"{wording.shape_outcome(contrast)} {wording.classed(contrast)}".strip()
    pair = view.pair if max(view.pair) < len(contrast.labels) else (0, 1)
    charts = [
        score_plot(contrast.modelled, sample.rows, variable, view),
        contrast_charts.mean_shapes(contrast),
        contrast_charts.difference(contrast, pair, view.times),
        contrast_charts.along_axis(contrast),
        contrast_charts.axis_shapes(contrast),
    ]
    found = [tables.shape_tests(contrast), *filter(None, [tables.confusion(contrast)])]
    return Section(f"By {variable.name}", [*texts, wording.asked(sample), outcome], found, charts)


def _agreements(table: StudyTable) -> Iterator[Section]:
    model = table.modelled.frozen if table.modelled else None
    for pairing in pairings(table.study):
        try:
            found = agreement.section(of_pairing(table.study, pairing, model))
        except InputError:
            yield Section(f"Agreement: {pairing.title}", [_NOT_COMPARED])
        else:
            yield replace(found, methods=agreement.METHODS)


def _modes(table: StudyTable) -> Section:
    if not (modelled := table.modelled):
        return Section("Modes", [_NOT_MODELLED])
    model, rows = modelled.model, np.flatnonzero(modelled.included)
    charts = [shape_charts.mode_strip(model, 1.4, _MODES_DRAWN, 5), model_charts.variance(model)]
    if len(rows) > 2:
        charts.append(score_plot(modelled, rows, None, View()))
    return Section("Modes", charts=charts)


def _analysis(analysis: Analysis, view: View) -> Section:
    section = Section(f"By {analysis.by}", [wording.asked(analysis.sample)])
    section = shape_section(analysis.shape, view) if analysis.shape else section
    groups = range(1, max(2, len(analysis.sample.variable.levels)))
    groups = groups if len(groups) <= _MOST_FORESTS else groups[:0]
    charts = [effect_charts.forest(analysis, group) for group in groups]
    if any(each.column.name == view.figure for each in analysis.effects):
        charts.append(effect_charts.figure_against(analysis, analysis.table.column(view.figure)))
    found = [*section.tables, tables.effects(analysis, every=bool(groups))]
    return replace(section, tables=found, charts=[*section.charts, *charts])
