"""The agreement of readers as files: its figures with every digit, and a report of its own."""

from collections.abc import Iterator, Sequence
from dataclasses import astuple
from pathlib import Path

from aias_app.formats.saving import together
from aias_app.formats.tabular.tables import write_table
from aias_app.progress import Progress, unreported
from aias_app.report.agreement import METHODS, section, summary
from aias_app.report.page import Section, published, write_page
from aias_app.report.references import references
from aias_app.study.readers.agreement import Agreement

HEADER = (
    *("measure", "n", "icc", "icc_low", "icc_high", "bias", "lower_limit", "upper_limit"),
    *("bias_low", "bias_high", "lower_limit_low", "lower_limit_high"),
    *("upper_limit_low", "upper_limit_high", "sem", "sdc", "unit", "subjects", "first", "second"),
)
DIFFERENCE_HEADER = (
    "curve",
    "measure",
    "first_value",
    "second_value",
    "difference",
    "first",
    "second",
)
DISTANCE_HEADER = (
    *("part", "n", "mean", "mean_low", "mean_high", "median", "p95", "unit", "first", "second"),
)


def write_agreement(
    folder: Path | str, agreements: Agreement | Sequence[Agreement], progress: Progress = unreported
) -> None:
    """agreement.csv, report.html, differences.csv and, for tracings, distances.csv."""
    folder = Path(folder)
    every = [agreements] if isinstance(agreements, Agreement) else agreements
    with together(under=folder):
        write_figures(folder / "agreement.csv", every)
        write_table(folder / "differences.csv", DIFFERENCE_HEADER, _differences(every))
        write_table(folder / "distances.csv", DISTANCE_HEADER, _distances(every))
        sections = [
            *map(section, every),
            Section("Methods", [METHODS]),
            Section("References", references(METHODS)),
        ]
        outcome = " ".join(f"{each.title}: {summary(each)}" for each in every)
        write_page(folder / "report.html", "Agreement", outcome, published(sections), progress)


def write_figures(path: Path, agreements: Sequence[Agreement]) -> None:
    """A row for each measure of each pair of readers, as CSV or xlsx."""
    rows = []
    for agreement in agreements:
        for measure in agreement.measures:
            found = agreement.figures[measure.name]
            values, ends = [], []
            for value, low, high in map(
                astuple, (found.bias, found.lower_limit, found.upper_limit)
            ):
                values.append(value)
                ends += [low, high]
            errors = found.error, found.detectable_change
            rest = measure.unit, found.subjects, *agreement.readers
            rows.append(
                [measure.name, found.count, *astuple(found.icc), *values, *ends, *errors, *rest]
            )
    write_table(path, HEADER, rows)


def _differences(agreements: Sequence[Agreement]) -> Iterator[list[object]]:
    for agreement in agreements:
        for each in agreement.measures:
            for name, *values in zip(
                agreement.names, each.first, each.second, each.differences, strict=True
            ):
                yield [name, each.name, *values, *agreement.readers]


def _distances(agreements: Sequence[Agreement]) -> Iterator[list[object]]:
    for agreement in agreements:
        for each in agreement.distances:
            assert agreement.gaps
            figures = *astuple(each.mean), each.median, each.p95
            yield [each.part, each.count, *figures, agreement.gaps.unit, *agreement.readers]
