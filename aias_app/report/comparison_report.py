"""The report of a comparison of methods."""

from collections.abc import Iterable, Mapping, Sequence
from dataclasses import replace
from pathlib import Path

from aias_app.errors import InputError
from aias_app.formats.tabular.tables import write_table
from aias_app.progress import Progress, unreported
from aias_app.report import (
    comparison_charts,
    comparison_shapes,
    comparison_tables,
    comparison_wording,
)
from aias_app.report.chart import Chart
from aias_app.report.page import Section, charts_of, published, write_page
from aias_app.report.study_report import shape_section
from aias_app.study.comparison.presets import verdicts
from aias_app.study.comparison.ranking import Comparison
from aias_app.study.comparison.runs import result_of
from aias_app.study.results.contrast import contrast
from aias_app.study.results.variables import Variable
from aias_app.study.state.report_plan import Titles, View
from aias_app.words import counted

_ASPECT = 1.8  # of the drawings that span the page


def write_comparison(path: Path | str, comparison: Comparison) -> None:
    """The figures of each run, as CSV or xlsx."""
    rows = comparison.table()
    write_table(Path(path), list(rows[0]), (row.values() for row in rows))


def charts(comparison: Comparison, variables: Iterable[Variable] = ()) -> list[Chart]:
    """Every figure of the report, in its order."""
    return charts_of(published(_sections(comparison, variables)))


def write_report(
    path: Path | str,
    comparison: Comparison,
    variables: Iterable[Variable] = (),
    progress: Progress = unreported,
    *,
    claims: bool = False,
    titles: Mapping[Titles, Titles] | None = None,
) -> list[Section]:
    """Each variable gets a section, on the first run's model. `claims` adds those of the paper."""
    sections = published(_sections(comparison, variables, claims), titles=titles)
    title = f"Shape models of {len(comparison.specimens):,} outlines compared"
    source = f"digest of the curves: {comparison.runs[0].run.fingerprint[:12]}"
    write_page(path, title, comparison_wording.outcome(comparison), sections, progress, source)
    return sections


def _sections(
    comparison: Comparison, variables: Iterable[Variable], claims: bool = False
) -> list[Section]:
    best, row = comparison.ranked[0], comparison_shapes.most_disputed(comparison)
    # An ID may be a patient's name or number, so no finding or title gives one.
    noun = best.result.topology.noun
    findings = [f"{replace(f, curves=(counted(len(f.curves), noun),))}." for f in best.findings]
    ranking = [comparison_charts.differences(comparison), comparison_charts.by_landmark(comparison)]
    quality = [
        comparison_charts.history(comparison),
        comparison_charts.compactness(comparison),
        comparison_charts.leave_one_out(comparison),
        comparison_charts.leave_one_out(comparison, strict=True),
        comparison_charts.specificity(comparison),
        comparison_charts.coverage(comparison),
    ]
    shapes = [
        comparison_shapes.marks_on(comparison, row, _ASPECT).retitled("Marks on one curve"),
        comparison_charts.warps_of(comparison, row).retitled("Warps of that curve"),
        comparison_shapes.all_warps(best, comparison.colours[best.name]),
        comparison_shapes.mode_strips(comparison, _ASPECT),
        comparison_shapes.all_curves(best, _ASPECT),
    ]
    notes = [*comparison_wording.cautions(comparison), *findings]
    sections = [
        Section("Ranking", notes, [comparison_tables.ranking(comparison)], ranking),
        Section("Quality", (), [comparison_tables.variance_by_mode(comparison)], quality),
        Section("Marks and modes", [comparison_shapes.sampled(best)], (), shapes),
    ]
    if claims:
        table = comparison_tables.claims(verdicts(comparison.runs))
        sections.append(Section(table.title, tables=[table]))
    sections += _cohort(comparison, list(variables))
    paragraph = comparison_wording.methods_paragraph(comparison)
    return [*sections, Section("Methods", [paragraph], [comparison_tables.settings(comparison)])]


def _cohort(comparison: Comparison, variables: Sequence[Variable]) -> Iterable[Section]:
    first = comparison.ranked[0]
    result = result_of(first.run, comparison.specimens)
    for variable in variables:
        try:
            found = contrast(result, variable)
        except InputError as error:
            yield Section(f"By {variable.name}", [f"Not tested: {error}."])
        else:
            yield shape_section(found, View(), [f"On the model of “{first.name}”."])
