"""The tables of a comparison, in words and rounded figures, for the window and the report."""

from collections.abc import Iterable
from dataclasses import fields, replace

from aias_app.correspondence.settings import Settings
from aias_app.model.shape_model import SQUARED
from aias_app.report.tables import Cell, Table, figure
from aias_app.statistics.bootstrap import Estimate
from aias_app.study.comparison.assessment import HEADLINE_MODES, MEASURES, Assessment
from aias_app.study.comparison.presets import Verdict
from aias_app.study.comparison.ranking import Comparison

_MODES_LISTED = 7
_TONES = {"holds": "good", "does not hold": "bad", "within noise": "muted"}


def ranking(comparison: Comparison) -> Table:
    header = [Cell("Run")]
    header += [Cell(MEASURES[key].title, MEASURES[key].unit) for key in comparison.measures]
    header += [Cell("Widest gap", "× even"), Cell("Time", "s")]
    leaders = {key: comparison.leaders(key) for key in comparison.measures}
    rows = []
    for run in comparison.ranked:
        rank, coverage = comparison.rank(run), run.coverage
        warned = "bad" if coverage.collapsed else ""
        name = f"{rank}. {run.name}" if rank else run.name
        row = [Cell(name, comparison.standing(run), warned, comparison.colours[run.name])]
        for key in comparison.measures:
            tone = "strong" if run in leaders[key] else "muted" if warned else ""
            row.append(_estimate(run.figures.get(key), tone))
        row.append(
            Cell(f"{coverage.widest_gap:.1f}", f"mean {coverage.widest_mean_gap:.2f}", warned)
        )
        rows.append([*row, _time(run)])
    caption = (
        "Bold is the lowest, or within noise of it. Ranges are 95% intervals."
        f" Leave-one-out and specificity use {HEADLINE_MODES} modes."
    )
    return Table("Ranking", header, rows, caption)


def _estimate(estimate: Estimate | None, tone: str) -> Cell:
    if estimate is None:
        return Cell("–", tone="muted")
    return Cell(figure(float(estimate)), "–".join(map(figure, estimate.interval)), tone)


def _time(run: Assessment) -> Cell:
    if not len(run.run.history):
        return Cell("–", tone="muted")
    return Cell(f"{run.result.seconds:.3f}", "" if run.run.converged else "not converged")


def variance_by_mode(comparison: Comparison) -> Table:
    """The paper's table 1, with a row a run."""
    count = min(_MODES_LISTED, max(len(run.model.modes) for run in comparison.runs))
    header = [Cell("Run"), *(Cell(f"Mode {k + 1}") for k in range(count)), Cell("Total")]
    leaders, rows = comparison.leaders("variance"), []
    for run in comparison.runs:
        variances = run.model.squared_percent(run.model.deviations[:count] ** 2)
        cells = [*map(figure, variances), *["–"] * (count - len(variances))]
        total = Cell(figure(float(run.figures["variance"])), tone="strong" * (run in leaders))
        name = Cell(label(run), colour=comparison.colours[run.name])
        rows.append([name, *map(Cell, cells), total])
    return Table("Variance by mode", header, rows, f"In {SQUARED}. Size is the mean's RMS radius.")


def claims(verdicts: Iterable[Verdict]) -> Table:
    header = [Cell("Claim"), Cell("On these curves"), Cell("Measured")]
    rows = [
        [Cell(each.claim), Cell(each.outcome, tone=_TONES[each.outcome]), Cell(each.measured)]
        for each in verdicts
    ]
    caption = (
        f"Error is the plain leave-one-out error with {HEADLINE_MODES} modes. Classic MDL's time"
        " counts until it is within 0.1% of its final description length (DL)."
    )
    return Table("The claims of the paper", header, rows, caption, words=3)


def settings(comparison: Comparison) -> Table:
    def as_run(run: Assessment) -> Settings:
        """Hand-built uses landmarks whatever its settings say."""
        return replace(run.run.settings, use_landmarks=run.pinned)

    keys = [each.name for each in fields(Settings)]
    header = [Cell("Run"), *(Cell(key.replace("_", " ").capitalize()) for key in keys)]
    rows = [
        [
            Cell(run.name, colour=comparison.colours[run.name]),
            *(Cell(_setting(getattr(as_run(run), key))) for key in keys),
        ]
        for run in comparison.runs
    ]
    return Table("Settings", header, rows, words=len(header))


def _setting(value: object) -> str:
    if isinstance(value, bool):
        return "yes" if value else "no"
    if isinstance(value, tuple):
        return ", ".join(value) or "all"
    return "–" if value is None else str(value)


def label(run: Assessment) -> str:
    """Its name, and the warning that goes wherever its figures do."""
    return f"{run.name} (collapsed)" if run.coverage.collapsed else run.name
