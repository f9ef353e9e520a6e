"""The report of a comparison: one HTML file that needs no other, and no network."""

import base64
from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from datetime import date
from pathlib import Path

from aias_app.about import __version__
from aias_app.errors import InputError
from aias_app.formats.saving import write_text
from aias_app.formats.tabular.tables import as_csv, write_table
from aias_app.progress import Progress, unreported
from aias_app.report import cohort_charts, comparison_charts, comparison_shapes, tables, wording
from aias_app.report.chart import Chart
from aias_app.report.export import picture, table
from aias_app.report.palette import ink
from aias_app.report.tables import Table
from aias_app.study.cohort import Variable, contrast
from aias_app.study.comparison.presets import verdicts
from aias_app.study.comparison.ranking import Comparison
from aias_app.study.comparison.runs import result_of

_ASPECT = 1.8  # of the drawings that span the page


@dataclass(frozen=True)
class Section:
    title: str
    texts: Sequence[str] = ()
    tables: Sequence[Table] = ()
    charts: Sequence[Chart] = ()


def write_comparison(path: Path | str, comparison: Comparison) -> None:
    """The figures of each run, as CSV or xlsx."""
    rows = comparison.table()
    write_table(Path(path), list(rows[0]), (row.values() for row in rows))


def charts(comparison: Comparison, variables: Iterable[Variable] = ()) -> list[Chart]:
    """Every figure of the report, in its order."""
    return [chart for section in _sections(comparison, variables) for chart in section.charts]


def write_report(
    path: Path | str,
    comparison: Comparison,
    variables: Iterable[Variable] = (),
    progress: Progress = unreported,
) -> None:
    """Each variable gets a section, on the model of the best run."""
    sections = _sections(comparison, variables)
    drawn = [chart for section in sections for chart in section.charts]
    figures = {}
    for number, chart in enumerate(drawn, 1):
        figures[chart] = {"number": number, **_encoded(chart)}
        progress(number, len(drawn))
    digest = comparison.runs[0].run.fingerprint[:12]
    page = tables.templates().get_template("report.html")
    text = page.render(
        title=f"Shape models of {len(comparison.specimens):,} outlines compared",
        subtitle=f"AIAS {__version__} · {date.today()} · digest of the curves: {digest}",
        outcome=wording.outcome(comparison),
        sections=sections,
        figures=figures,
        ink=ink,
    )
    write_text(Path(path), text)


def _encoded(chart: Chart) -> dict[str, str]:
    """The very files that an export gives."""
    contents = {"svg": picture(chart, "svg"), "csv": as_csv(*table(chart))}
    return {kind: base64.b64encode(data).decode() for kind, data in contents.items()}


def _sections(comparison: Comparison, variables: Iterable[Variable]) -> list[Section]:
    best, row = comparison.ranked[0], comparison_shapes.most_disputed(comparison)
    findings = [f"{finding}." for finding in best.findings]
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
        comparison_shapes.marks_on(comparison, row, _ASPECT),
        comparison_charts.warps_of(comparison, row),
        comparison_shapes.all_warps(best, comparison.colours[best.name]),
        comparison_shapes.mode_strips(comparison, _ASPECT),
        comparison_shapes.all_curves(best, _ASPECT),
    ]
    notes = [*wording.cautions(comparison), *findings]
    sections = [
        Section("Ranking", notes, [tables.ranking(comparison)], _filled(ranking)),
        Section("Quality", (), [tables.variance_by_mode(comparison)], _filled(quality)),
        Section("Marks and modes", [comparison_shapes.sampled(best)], (), _filled(shapes)),
    ]
    if len(tested := verdicts(comparison.runs)) > 1:
        claims = tables.claims(tested)
        sections.append(Section(claims.title, tables=[claims]))
    sections += _cohort(comparison, list(variables))
    paragraph = wording.methods_paragraph(comparison)
    return [*sections, Section("Methods", [paragraph], [tables.settings(comparison)])]


def _filled(charts: Iterable[Chart]) -> list[Chart]:
    return [chart for chart in charts if chart.layers]


def _cohort(comparison: Comparison, variables: Sequence[Variable]) -> Iterable[Section]:
    best = comparison.ranked[0]
    result = result_of(best.run, comparison.specimens)
    for variable in variables:
        title = f"Shape by {variable.name}"
        try:
            found = contrast(result, variable)
        except InputError as error:
            yield Section(title, [f"Not tested: {error}."])
            continue
        drawn = [cohort_charts.mode_against_mode(result, (0, 1), variable)]
        drawn += [cohort_charts.mean_shapes(found), cohort_charts.difference(found)]
        text = (
            f"On the model of “{best.name}”. The permutation test shuffles the values among the"
            " curves, and so takes each curve to be independent of the others."
        )
        yield Section(title, [text], [tables.group_tests(found)], drawn)
