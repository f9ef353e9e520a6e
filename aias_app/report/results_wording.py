"""A study's results in sentences, and its methods paragraph."""

from collections.abc import Iterator, Sequence

from aias_app.about import __version__
from aias_app.report.comparison_wording import HOW
from aias_app.report.tables import p_value
from aias_app.statistics.classification import FOLDS, SHRINKAGE
from aias_app.statistics.permutation import MOST_MODES
from aias_app.study.results.analysis import Analysis
from aias_app.study.results.contrast import Contrast
from aias_app.study.results.table import StudyTable
from aias_app.study.results.variables import FEWEST_SUBJECTS, Sample
from aias_app.words import counted, joined


def summary(table: StudyTable) -> str:
    subjects = counted(len(set(table["subject"][table.analysed])), "subject")
    return f"{table.analysed.sum():,} of {counted(len(table), 'specimen')} analysed, of {subjects}."


def asked(sample: Sample) -> str:
    """Who was compared, and how."""
    text = f"{len(sample.rows):,} specimens"
    text += f" of {sample.subjects:,} subjects" * (sample.subjects < len(sample.rows))
    text += ", each against its own partner" * (sample.variable.pairs is not None)
    text += f", with {joined(sample.adjusted)} held equal." if sample.adjusted else "."
    if sample.rare:
        text += (
            f" Left out: {counted(sample.rare, 'specimen')} in groups of fewer than"
            f" {FEWEST_SUBJECTS} subjects."
        )
    return text


def shape_outcome(contrast: Contrast) -> str:
    test, name = contrast.test, contrast.variable.name
    verdict = "Shape goes with" if test.p < 0.05 else "No clear link of shape with"
    relation = "≤" if test.p * (test.shuffles + 1) < 1.5 else "="  # no shuffle came as far
    return (
        f"{verdict} {name}: p {relation} {p_value(test.p)}, {test.explained:.1%} of the variance."
    )


def classed(contrast: Contrast) -> str:
    if not (found := contrast.classification):
        return ""
    return (
        f"Shape alone classes {found.right:,} of {len(found.groups):,} rightly:"
        f" {found.balanced:.0%} of a group on average, where chance gives"
        f" {1 / len(contrast.labels):.0%}."
    )


def methods_paragraph(table: StudyTable, analyses: Sequence[Analysis]) -> str:
    return " ".join([*_tracing(table), *_modelling(table), *_testing(analyses)])


def _tracing(table: StudyTable) -> Iterator[str]:
    analysed, protocol = table.analysed, table.study.protocol
    specimens, subjects = analysed.sum(), len(set(table["subject"][analysed]))
    parts = f" ({joined(protocol.parts)})" * (len(protocol.parts) > 1)
    whose = f"{specimens:,} specimens{parts} of {subjects:,} subjects"
    yield f"{whose} were analysed with AIAS {__version__}."
    origins = table["origin"][analysed]
    same, corrected, unknown = (
        int((origins == each).sum()) for each in ("automatic", "corrected", "reviewed")
    )
    if found := same + corrected + unknown:
        how = f", of which {corrected:,} were corrected" * (found > unknown)
        yield f"The image search outlined {found:,} of them{how}."
    if unknown:
        yield f"For {unknown:,} of these it was not recorded whether a person changed the outline."
    if table.unit == "px":
        yield "Lengths are uncalibrated."
    else:
        sources = set(table["calibration"][analysed & (table["unit"] == table.unit)])
        yield f"Lengths are in {table.unit}, calibrated by: {joined(sorted(sources))}."


def _modelling(table: StudyTable) -> Iterator[str]:
    if not (modelled := table.modelled):
        return
    settings, model = modelled.source.settings, modelled.model
    if {"left", "right"} <= set(table["side"]):
        yield "One side was mirrored to match the other."
    if model.topology.structures:
        how = HOW.get(settings.method, settings.method)
        yield f"On each outline, {settings.marks} marks were placed by {how}."
    yield (
        f"Shapes were aligned by generalised Procrustes analysis ({settings.alignment} alignment;"
        " Gower 1975) and modelled by principal component analysis (Cootes et al. 1995), of which"
        f" {counted(len(model.modes), 'mode')} hold {model.explained.sum():.1%} of the variance."
        " Scores are in standard deviations."
    )
    if table.study.model_file:
        yield (
            f"The model was built beforehand from {modelled.frozen.curve_count:,} specimens and"
            " not changed; scores were not centred again."
        )


def _testing(analyses: Sequence[Analysis]) -> Iterator[str]:
    shapes = [each.shape for each in analyses if each.shape]
    if shapes:
        yield (
            f"Whole shape was tested by {min(each.test.shuffles for each in shapes):,} permutations"
            " of subjects, with differences within a subject reversed within it (Winkler et al."
            f" 2015). The statistic was the most extreme of Pillai's traces over the first 1, 2, 4,"
            f" … {MOST_MODES} principal components, chosen anew in each permutation."
        )
    if any(each.effects for each in analyses):
        odds = any(effect.odds_ratio for each in analyses for effect in each.effects)
        logistic = ", and odds ratios from logistic regression" * odds
        yield (
            f"Effects are from linear regression{logistic},"
            " with standard errors clustered by subject and small-sample degrees of freedom"
            " (Bell and McCaffrey 2002). P-values were corrected for the number of modes, and for"
            " that of measurements, by Holm's method (Holm 1979)."
        )
    if any(each.classification for each in shapes):
        yield (
            f"Groups were classed by linear discriminants with {SHRINKAGE:.0%} shrinkage (Friedman"
            f" 1989) and equal priors, cross-validated in up to {FOLDS} folds of whole subjects."
        )
