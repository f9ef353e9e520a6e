"""All that is measured of one run."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, replace

from aias_app.curves.configuration import Specimens
from aias_app.curves.curve import Array, Mask
from aias_app.model import quality
from aias_app.model.findings import Finding
from aias_app.model.placement import Coverage
from aias_app.model.result import Result
from aias_app.model.shape_model import SQUARED, ShapeModel
from aias_app.progress import Progress, unreported
from aias_app.statistics.bootstrap import Estimate
from aias_app.study.comparison import checks
from aias_app.study.comparison.runs import IMPORTED, result_of
from aias_app.study.comparison.strict import strict_leave_one_out
from aias_app.study.state.run import Run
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
    "variance": Measure("Total variance", SQUARED),
    "leave_one_out": Measure("Plain leave-one-out", SQUARED),
    STRICT: Measure("Strict leave-one-out", SQUARED),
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
    landmarks: checks.LandmarkError | None

    @property
    def name(self) -> str:
        return self.run.name

    @property
    def imported(self) -> bool:
        return self.run.settings.method == IMPORTED


def assess(run: Run, specimens: Specimens, progress: Progress = unreported) -> Assessment:
    result = result_of(run, specimens)
    with one_blas_thread():
        held, total = quality.variances(result)
        left_out, specificity = quality.leave_one_out(result), quality.specificity(result)
        figures = {"dl": quality.description_length(result), "variance": total}
        figures["leave_one_out"] = left_out.at(HEADLINE_MODES)
        if len(result.model.modes):
            figures["specificity"] = specificity.at(HEADLINE_MODES - 1)
        if landmarks := checks.landmark_error(result, progress):
            figures["landmark_error"] = landmarks.overall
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
    )


def with_strict(
    assessments: Sequence[Assessment], progress: Progress = unreported
) -> list[Assessment]:
    """With the strict leave-one-out error, which takes five more searches, where it can be had."""
    searched = [each for each in assessments if not each.imported]
    errors = strict_leave_one_out([(each.result, each.included) for each in searched], progress)
    done = {
        each: replace(
            each,
            figures={**each.figures, STRICT: strict.at(HEADLINE_MODES)},
            by_modes={**each.by_modes, STRICT: strict},
        )
        for each, strict in zip(searched, errors, strict=True)
        if strict is not None
    }
    return [done.get(each, each) for each in assessments]
