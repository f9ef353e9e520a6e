"""Runs side by side: the figures of each, and which differences are more than noise."""

from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass, replace
from functools import cached_property
from itertools import chain, count

import numpy as np

from aias_app.correspondence.methods import METHODS
from aias_app.correspondence.orientation import Mask
from aias_app.curves.curve import Array, Curve
from aias_app.model import bootstrap, quality
from aias_app.model.bootstrap import Estimate
from aias_app.model.findings import Finding
from aias_app.model.frozen import Progress
from aias_app.model.placement import Coverage
from aias_app.model.result import Result
from aias_app.model.shape_model import ShapeModel
from aias_app.study import comparison_checks as checks
from aias_app.study.comparison_runs import IMPORTED, Plan, in_order, result_of
from aias_app.study.run import Run
from aias_app.threads import one_blas_thread

STRICT = "strict_leave_one_out"
HEADLINE_MODES = 5  # where a chart over the modes is given as one figure


@dataclass(frozen=True)
class Measure:
    title: str
    unit: str = ""


# Lower is better in each. Runs are ranked by the first that they have.
MEASURES = {
    "landmark_error": Measure("Landmark error", "% of length"),
    "dl": Measure("Description length"),
    "variance": Measure("Total variance", "(% of size)²"),
    "leave_one_out": Measure("Plain leave-one-out", "(% of size)²"),
    STRICT: Measure("Strict leave-one-out", "(% of size)²"),
    "specificity": Measure("Specificity", "% of size"),
}


@dataclass(frozen=True, eq=False)
class Assessment:
    """A run, with all that is measured of it."""

    run: Run
    result: Result
    model: ShapeModel
    scores: Array  # (m, k) on the first modes
    included: Mask
    coverage: Coverage
    findings: tuple[Finding, ...]
    pinned: bool  # by landmarks, whose error is therefore cross-validated
    figures: Mapping[str, Estimate]  # by the keys of MEASURES
    by_modes: Mapping[str, Estimate]  # of those that depend on the number of modes
    landmarks: Sequence[str]
    by_landmark: Estimate | None

    @property
    def name(self) -> str:
        return self.run.name

    @property
    def imported(self) -> bool:
        return self.run.settings.method == IMPORTED


def assess(run: Run, curves: Sequence[Curve], progress: Progress | None = None) -> Assessment:
    result = result_of(run, curves)
    with one_blas_thread():
        held, total = quality.variances(result)
        left_out, specificity = quality.leave_one_out(result), quality.specificity(result)
        figures = {"dl": quality.description_length(result), "variance": total}
        figures["leave_one_out"] = left_out.at(HEADLINE_MODES)
        if len(result.model.modes):
            figures["specificity"] = specificity.at(HEADLINE_MODES - 1)
        landmarks, misses = checks.unused_landmark_misses(result, progress)
        by_landmark = None
        if landmarks:
            by_landmark = bootstrap.mean(misses, np.arange(len(curves)), len(curves))
            counts = (~np.isnan(misses)).sum(1)
            figures["landmark_error"] = bootstrap.ratio(np.nansum(misses, 1), counts)
    return Assessment(
        run,
        replace(result),  # without its marks, which for many curves and runs take gigabytes
        result.model,
        result.scores[:, : quality.MODES].copy(),
        result.included,
        result.coverage,
        result.findings,
        checks.is_pinned(result),
        figures,
        {"compactness": held, "leave_one_out": left_out, "specificity": specificity},
        landmarks,
        by_landmark,
    )


def with_strict(assessment: Assessment, progress: Progress | None = None) -> Assessment:
    """With the strict leave-one-out error, which takes five more searches, where it can be had."""
    if assessment.imported:
        return assessment
    with one_blas_thread():
        strict = checks.strict_leave_one_out(assessment.result, assessment.included, progress)
    if strict is None:
        return assessment
    figures = {**assessment.figures, STRICT: strict.at(HEADLINE_MODES)}
    by_modes = {**assessment.by_modes, STRICT: strict}
    return replace(assessment, figures=figures, by_modes=by_modes)


def colours(runs: Iterable[Run | Plan]) -> dict[str, int]:
    """The first run of a method has that method's colour, and any other a colour left over."""
    own = {method: place for place, method in enumerate([*METHODS, IMPORTED])}
    found = {run.name: own.pop(run.settings.method, None) for run in in_order(runs)}
    free = chain(own.values(), count(len(METHODS) + 1))
    return {name: next(free) if place is None else place for name, place in found.items()}


@dataclass(frozen=True, eq=False)
class Comparison:
    """Assessed runs on the same curves."""

    runs: Sequence[Assessment]
    rank_by: str = ""  # a key of MEASURES; by default the first that was measured

    def __post_init__(self) -> None:
        if self.rank_by not in self.measures:
            object.__setattr__(self, "rank_by", next(iter(self.measures), "dl"))

    def __getitem__(self, name: str) -> Assessment:
        return {each.name: each for each in self.runs}[name]

    @property
    def curves(self) -> Sequence[Curve]:
        return self.runs[0].result.curves

    @cached_property
    def colours(self) -> dict[str, int]:
        return colours(each.run for each in self.runs)

    @property
    def measures(self) -> list[str]:
        return [key for key in MEASURES if any(key in each.figures for each in self.runs)]

    def contenders(self, measure: str) -> list[Assessment]:
        """Best first. Collapse lowers every figure, so a collapsed run contends for none."""
        sound = [r for r in self.runs if measure in r.figures and not r.coverage.collapsed]
        return sorted(sound, key=lambda each: float(each.figures[measure]))

    def leaders(self, measure: str) -> list[Assessment]:
        """The best, and those that it does not beat beyond noise."""
        sound = self.contenders(measure)
        return [r for r in sound if not sound[0].figures[measure].below(r.figures[measure])]

    @cached_property
    def ranked(self) -> list[Assessment]:
        sound = self.contenders(self.rank_by)
        return sound + [each for each in self.runs if each not in sound]

    def rank(self, run: Assessment) -> int | None:
        sound = self.contenders(self.rank_by)
        return sound.index(run) + 1 if run in sound else None

    def standing(self, run: Assessment) -> str:
        leaders = self.leaders(self.rank_by)
        if run.coverage.collapsed:
            return "collapsed"
        if self.rank_by not in run.figures:
            return "not measured"
        if run not in leaders:
            return "behind"
        return "best" if len(leaders) == 1 else "tied for best"

    def table(self) -> list[dict[str, object]]:
        """A row a run, best first, with None for what was not measured."""
        return [self._row(run) for run in self.ranked]

    def _row(self, run: Assessment) -> dict[str, object]:
        row: dict[str, object] = {
            "method": run.name if run.imported else run.run.settings.method,
            "run": run.name,
            "rank": self.rank(run),
            "standing": self.standing(run),
        }
        for key in MEASURES:
            figure = run.figures.get(key)
            values = [float(figure), *figure.interval.tolist()] if figure else [None] * 3
            row |= zip((key, f"{key}_low", f"{key}_high"), values, strict=True)
        return row | {
            "widest_gap": run.coverage.widest_gap,
            "widest_mean_gap": run.coverage.widest_mean_gap,
            "collapsed": int(run.coverage.collapsed),
            "seconds": run.result.seconds if len(run.run.history) else None,
            "converged": None if run.imported else int(run.run.converged),
            "marks": run.run.settings.marks,
            "ranked_by": self.rank_by,
        }
