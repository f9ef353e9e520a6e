"""A report: one HTML file that needs no other, and no network. It is made to be passed on."""

import base64
from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass, replace
from datetime import date
from pathlib import Path

from aias_app.about import __version__
from aias_app.formats.saving import write_text
from aias_app.formats.tabular.tables import as_csv
from aias_app.progress import Progress, unreported
from aias_app.report.chart import Chart
from aias_app.report.export import picture, table
from aias_app.report.palette import ink
from aias_app.report.tables import Table, templates
from aias_app.study.parallel import on_all_cores
from aias_app.study.state.report_plan import Titles

_WORTH_ALL_CORES = 10  # charts


@dataclass(frozen=True)
class Section:
    title: str
    texts: Sequence[str] = ()
    tables: Sequence[Table] = ()
    charts: Sequence[Chart] = ()
    methods: str = ""  # its sentences in the report's methods paragraph


def published(
    sections: Iterable[Section],
    per_specimen: bool = False,
    titles: Mapping[Titles, Titles] | None = None,
) -> list[Section]:
    """Without what is empty and, unless `per_specimen`, without any specimen's covariate or ID."""
    made = []
    for section in sections:
        named = (each.as_named(titles or {}) for each in section.charts)
        charts = [each if per_specimen else _discreet(each) for each in named]
        tables = [each for each in section.tables if each.rows]
        section = replace(section, tables=tables, charts=[each for each in charts if each.layers])
        made += [section] * bool(section.charts or tables or any(section.texts))
    return made


def charts_of(sections: Iterable[Section]) -> list[Chart]:
    return [chart for section in sections for chart in section.charts]


def write_page(
    path: Path | str,
    title: str,
    outcome: str,
    sections: Sequence[Section],
    progress: Progress = unreported,
    source: str = "",
) -> None:
    """Of `published` sections."""
    drawn, figures = charts_of(sections), {}
    files = on_all_cores(_encoded, drawn, _WORTH_ALL_CORES, each=_WORTH_ALL_CORES)
    for number, (chart, encoded) in enumerate(zip(drawn, files, strict=True), 1):
        figures[chart] = {"number": number, **encoded}
        progress(number, len(drawn))
    subtitle = " · ".join(filter(None, [f"AIAS {__version__}", str(date.today()), source]))
    parts = {"title": title, "subtitle": subtitle, "outcome": outcome, "sections": sections}
    page = templates().get_template("report.html")
    write_text(Path(path), page.render(parts, figures=figures, ink=ink))


def _discreet(chart: Chart) -> Chart:
    chart = chart.discreet or chart
    return replace(chart, layers=[replace(layer, ids=()) for layer in chart.layers])


def _encoded(chart: Chart) -> dict[str, str]:
    """The very files that an export gives."""
    contents = {"svg": picture(chart, "svg"), "csv": as_csv(*table(chart))}
    return {kind: base64.b64encode(data).decode() for kind, data in contents.items()}
