"""One question put to a study's table: how do shape and each figure go with this variable?"""

from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass, replace

import numpy as np

from aias_app.errors import InputError
from aias_app.progress import Progress, unreported
from aias_app.statistics.effects import Effect, holm, log_odds, slopes
from aias_app.study.results.columns import Column
from aias_app.study.results.contrast import Contrast, contrast_of
from aias_app.study.results.table import StudyTable
from aias_app.study.results.variables import Sample
from aias_app.study.state.report_plan import Question, View
from aias_app.threads import one_blas_thread


@dataclass(frozen=True, eq=False)
class FigureEffect:
    """How one measurement or mode moves with the variable."""

    column: Column
    group: str  # that is set against the first group; empty for a number
    count: int  # of specimens
    effect: Effect  # in the figure's unit, for the group or for each unit of the number
    scale: float  # takes that to SD of the figure, and for a number to each of its SD
    log_odds: Effect | None  # of the second of two groups, for each SD of the figure
    tried: int = 1  # tests of its kind: of the modes, or of the measurements
    corrected_p: float = np.nan  # by Holm's method, for those

    @property
    def odds_ratio(self) -> tuple[float, ...]:
        """With its interval; empty where there is none."""
        if self.log_odds is None or np.isnan(self.log_odds.p):
            return ()
        return tuple(
            np.exp(np.minimum([self.log_odds.value, *self.log_odds.interval()], 700)).tolist()
        )


@dataclass(frozen=True, eq=False)
class Analysis:
    table: StudyTable
    sample: Sample  # its rows are the table's
    effects: Sequence[FigureEffect]
    shape: Contrast | None  # none without a model, or with too few shapes in it

    @property
    def by(self) -> str:
        return self.sample.variable.name


def analyse(
    table: StudyTable,
    by: str,
    adjust: Iterable[str] = (),
    reference: str = "",
    progress: Progress = unreported,
) -> Analysis:
    """Groups are set against `reference`, or else the first. Sides and visits go in pairs."""
    variable = table.variable(by).against(reference) if reference else table.variable(by)
    held = [table.variable(name) for name in ([adjust] if isinstance(adjust, str) else adjust)]
    held = list({each.name: each for each in held if each.name != variable.name}.values())
    sample = Sample.of(variable, held, table.subjects, table.analysed)
    shape = None
    if modelled := table.modelled:
        rows = table.model_rows
        own, *others = (each.of_rows(rows) for each in (variable, *held))
        try:
            shapes = Sample.of(own, others, table.subjects[rows], modelled.included)
            shape = contrast_of(modelled, shapes, progress)
        except InputError:
            if not any(each.kind == "measurement" for each in table.figures[1:]):
                raise
    with one_blas_thread():
        return Analysis(table, sample, _effects(table, sample, progress), shape)


def answer(table: StudyTable, question: Question, progress: Progress = unreported) -> Analysis:
    return analyse(table, question.by, question.adjust, question.reference, progress)


def answers(
    table: StudyTable, views: Mapping[Question, View], progress: Progress = unreported
) -> dict[Analysis, View]:
    """Of the analyses kept for a report. One that can no longer be made must not go unnoticed."""
    found = {}
    for question, view in views.items():
        try:
            found[answer(table, question, progress)] = view
        except InputError as error:
            raise InputError(
                f"the report's analysis by {question.by} cannot be made: {error}"
            ) from None
    return found


def _effects(table: StudyTable, sample: Sample, progress: Progress) -> list[FigureEffect]:
    variable, design, found = sample.variable, sample.design, []
    columns = [each for each in table.figures if each.name not in (variable.name, *sample.adjusted)]
    values = np.reshape([table.figure(each) for each in columns], (-1, len(table)))[:, sample.rows]
    outcome = len(variable.levels) == 2 and variable.pairs is None
    for done, effects in enumerate(slopes(values.T, design)):
        progress(done, len(columns))
        known = ~np.isnan(values[done])
        if known.sum() < 2 or not (spread := values[done, known].std(ddof=1)):
            continue
        scale = (1 if variable.levels else variable.values[known].std(ddof=1)) / spread
        odds = log_odds(values[done], design) if outcome else None
        found += [
            FigureEffect(columns[done], group, int(known.sum()), effect, float(scale), odds)
            for group, effect in zip(variable.levels[1:] or [""], effects, strict=True)
            if not np.isnan(effect.p)
        ]
    corrected = []
    for kind in ("measurement", "mode"):
        family = [each for each in found if each.column.kind == kind]
        ps = holm(np.array([each.effect.p for each in family])).tolist()
        corrected += [
            replace(each, tried=len(family), corrected_p=p)
            for each, p in zip(family, ps, strict=True)
        ]
    return corrected
