"""A comparison in sentences: its outcome, its cautions, and a methods paragraph to publish."""

from collections.abc import Iterable

from aias_app.about import __version__
from aias_app.correspondence.mdl import CUT_OFF
from aias_app.correspondence.methods import METHODS
from aias_app.curves.topology import Topology
from aias_app.model.evaluation import MOST_LEFT_OUT
from aias_app.model.placement import MOST_SOURCES, WIDEST_GAP, WIDEST_MEAN_GAP
from aias_app.statistics.bootstrap import RESAMPLES, TRIFLE
from aias_app.study.comparison.assessment import MEASURES, STRICT, Assessment
from aias_app.study.comparison.checks import MOST_REBUILT
from aias_app.study.comparison.ranking import FEWEST_LANDMARKED, Comparison
from aias_app.study.comparison.runs import departures
from aias_app.study.comparison.strict import FOLDS, MOST_HELD_OUT
from aias_app.words import counted, joined

HOW = {
    "anatomical": "matching the curvature and direction of the outlines at corresponding marks",
    "combined": (
        "two steps of affine invariant active shape followed by minimum description length,"
        " or the latter alone where that ended lower"
    ),
    "aias": "affine invariant active shape, after Ericsson and Åström",
    "mdl": "minimum description length, minimised with derivatives",
    "mdl-classic": "minimum description length, by a search over nine nodes after Thodberg",
    "hand-built": "landmarks with even spacing between them",
    "arc-length": "even spacing by arc length",
}


def _names(runs: Iterable[Assessment]) -> str:
    return joined(f"“{run.name}”" for run in runs)


def outcome(comparison: Comparison) -> str:
    sound = comparison.contenders(comparison.rank_by)
    unguided = [run for run in sound if not run.pinned]
    if len(unguided) > 1 and sound[0].pinned:
        leaders = Comparison(unguided, comparison.rank_by).leaders(comparison.rank_by)
        verb = "leads" if len(leaders) == 1 else "lead"
        return f"{_winner(comparison)} {_names(leaders)} {verb} the automatic methods."
    return _winner(comparison)


def _winner(comparison: Comparison) -> str:
    leaders = comparison.leaders(comparison.rank_by)
    measure = MEASURES[comparison.rank_by].title.lower()
    if not leaders:
        return "Every run has collapsed, so none is ranked."
    if len(comparison.contenders(comparison.rank_by)) == 1:
        return f"{_names(leaders)} is the only run that can be ranked."
    first = (
        f"is best by {measure}" if comparison.first_place == "best" else f"has the lowest {measure}"
    )
    if len(leaders) == 1:
        return f"{_names(leaders)} {first}, beyond noise."
    others = f"{_names(leaders[1:])} {'is' if len(leaders) == 2 else 'are'}"
    return f"{_names(leaders[:1])} {first}, but {others} within noise of it."


def cautions(comparison: Comparison) -> list[str]:
    """What could make a reader draw the wrong conclusion."""
    runs, notes = comparison.runs, []
    if collapsed := [run for run in runs if run.coverage.collapsed]:
        notes.append(
            f"Not ranked: the marks of {_names(collapsed)} crowd together and leave parts of the"
            " curves bare, which lowers every figure."
        )
    if "landmark_error" not in comparison.measures and runs[0].result.topology.structures:
        notes.append(
            "The curves have no landmarks, so nothing here tells which run finds the same anatomy."
            " The most compact model often does not."
        )
    elif pinned := [run for run in runs if run.pinned]:
        notes.append(
            f"Landmarks guide {_names(pinned)}, so each landmark's error comes from the same run"
            " made without it."
        )
    if comparison.too_few_landmarked:
        notes.append(
            f"Fewer than {FEWEST_LANDMARKED} subjects have landmarks, which is too few to trust the"
            " intervals of landmark error, or to tell runs apart by it."
        )
    settings = [run.run.settings for run in runs]
    if len({(each.free_ends, each.alignment, each.each_alone) for each in settings}) > 1:
        notes.append("Runs that differ in free ends or alignment do not model the same thing.")
    notes += _sampled_landmarks(comparison)
    if left_out := max(int((~run.included).sum()) for run in runs):
        notes.append(
            f"Curves of the other side, or very unlike the rest, are left out of the models"
            f" ({left_out:,}). They still count in description length and landmark error."
        )
    return notes


def methods_paragraph(comparison: Comparison) -> str:
    runs, count = comparison.runs, len(comparison.specimens)
    marks = joined(map(str, sorted({run.run.settings.marks for run in runs})))
    poses = joined(sorted({run.run.settings.alignment for run in runs}))
    sentences = [
        f"Point correspondence was found on {count:,} {_specimens(runs[0].result.topology)} with"
        f" AIAS {__version__},"
        f" at {marks} marks an outline. The runs were: {'; '.join(map(_described, runs))}.",
        f"Shapes were brought together by generalised Procrustes analysis ({poses} alignment) and"
        " modelled by principal component analysis. Distances are in percent of the mean shape's"
        f" RMS radius. Description length is Thodberg's, with a cut-off of {CUT_OFF} on shapes of"
        " unit norm. Specificity is the mean distance from a random shape of the model to the"
        " nearest real one.",
        f"For the plain leave-one-out error, {_each(count, MOST_LEFT_OUT)} was left out of the"
        " principal component analysis only.",
    ]
    if STRICT in comparison.measures:
        sentences.append(
            f"For the strict error, the search was repeated in up to {FOLDS} folds, and"
            f" {_each(count, MOST_HELD_OUT)} was matched to the model that lacked it and measured"
            " point to curve, in both directions."
        )
        if any(run.run.settings.method == "mdl-classic" for run in runs):
            sentences.append(
                "In those folds, classic MDL was stopped after the steps that took its whole run"
                " to within 1% of its final description length."
            )
    if "landmark_error" in comparison.measures:
        landmarks = max(len(run.landmarks.names) for run in runs if run.landmarks)
        sentences.append(
            f"Landmark error is the mean miss, in percent of length, when each of {landmarks}"
            " landmarks is carried from one outline to another through the marks. No landmark"
            " guided the run that it measured."
        )
        sentences += _sampled_landmarks(comparison)
    sentences.append(
        f"A run counted as collapsed if a gap between marks passed {WIDEST_GAP:g} times the even"
        f" spacing on one outline, or {WIDEST_MEAN_GAP:g} times on average. Intervals are 95%"
        f" percentile intervals from {RESAMPLES} resamples of the subjects, with the correspondence"
        " held fixed, widened for the sample's size by Student's t. Those of description length,"
        " specificity and the plain leave-one-out error took"
        " the noise of the modes from a jackknife. Runs were compared"
        " by their paired differences, with no correction for multiple comparisons, and a"
        f" difference under {TRIFLE:.0%} counted as none."
    )
    return " ".join(sentences)


def _specimens(topology: Topology) -> str:
    if len(topology.parts) == 1:
        return f"{topology.parts[0].kind} outlines"
    parts = [f"the {part.kind} outline “{part.name}”" for part in topology.structures]
    parts += [counted(len(topology.points), "landmark")] * bool(topology.points)
    return f"specimens of {joined(parts)}" + ", each outline by itself," * (len(parts) > 1)


def _sampled_landmarks(comparison: Comparison) -> list[str]:
    count = len(comparison.specimens)
    if "landmark_error" not in comparison.measures or count <= MOST_SOURCES:
        return []
    text = f"Landmark error carries the landmarks of a seeded sample of {MOST_SOURCES} outlines"
    if count > MOST_REBUILT and any(run.pinned for run in comparison.runs):
        return [f"{text} to all the others or, in a guided run, to a sample of {MOST_REBUILT}."]
    return [f"{text} to all the others."]


def _each(count: int, most: int) -> str:
    return "each outline" if count <= most else "each outline of a seeded sample"


def _described(run: Assessment) -> str:
    settings = run.run.settings
    if run.imported:
        return f"“{run.name}”, marks made by other software"
    how = [HOW.get(settings.method, settings.method), *departures(settings)]
    most = METHODS[settings.method].most_curves
    if len(run.run.curves) > most:
        how.append(f"searched on {most} outlines, to which the rest were matched")
    return f"“{run.name}”, {', '.join(how)}"
