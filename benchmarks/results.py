"""Whether the tests and intervals of the Results step are as sure as they say, and how fast.

python benchmarks/results.py [--studies 1000] [--data FOLDER] [--rows 40000] [--peers]
"""

import argparse
import time
from dataclasses import replace
from functools import partial
from pathlib import Path

import numpy as np

import aias_app as aias
from aias_app.curves.alignment import as_vectors, procrustes
from aias_app.curves.polyline import resample
from aias_app.curves.synthetic.kinds import KINDS
from aias_app.model.quality import jackknifed_length
from aias_app.statistics.classification import FOLDS, SHRINKAGE, classify
from aias_app.statistics.design import Design
from aias_app.statistics.effects import log_odds, slopes
from aias_app.statistics.permutation import permutation_test
from aias_app.statistics.subjects import folds
from aias_app.study.editing import edits
from aias_app.study.results.modelled import Modelled
from aias_app.study.results.table import StudyTable
from aias_app.study.state.specimen import Specimen
from aias_app.study.state.study import Study

from common.markdown import table

PEOPLE, MODES, SHUFFLES = 30, 20, 399
SUBJECTS = np.repeat(np.arange(PEOPLE), 4)
SIDES, VISITS = np.tile([0, 0, 1, 1], PEOPLE), np.tile([0, 1], 2 * PEOPLE)
HIPS, FILMS = 2 * SUBJECTS + SIDES, 2 * SUBJECTS + VISITS
# The noise that the rows of a person, a hip and a film share, and a row's own.
LEVELS = (SUBJECTS, 0.8), (HIPS, 0.5), (FILMS, 0.25), (np.arange(4 * PEOPLE), 0.2)


def noise(random, count):
    return sum(size * random.normal(size=(4 * PEOPLE, count))[rows] for rows, size in LEVELS)


def null_study(random):
    """Shapes and a design for each kind of question. A tenth of the rows are missing."""
    age = random.normal(size=PEOPLE)[SUBJECTS] + 0.4 * VISITS
    held, nothing = np.c_[age, random.integers(2, size=PEOPLE)[SUBJECTS]], np.empty((len(age), 0))
    shapes = noise(random, MODES) / np.arange(1, MODES + 1)
    aged = shapes + np.outer(age, random.normal(size=MODES) / np.arange(1, MODES + 1))
    order, luck = random.permutation(PEOPLE)[SUBJECTS], random.normal(size=PEOPLE)[SUBJECTS]
    questions = {
        "Two groups of people": (shapes, order % 2, nothing, None),
        "6 people against 24": (shapes, order < 6, nothing, None),
        "Groups that go with age, adjusted": (aged, age[::4][SUBJECTS] + luck > 0, held, None),
        "An outcome of each hip": (shapes, (random.random(2 * PEOPLE) < 0.4)[HIPS], nothing, None),
        "Size, adjusted": (aged, noise(random, 1)[:, 0] + age, held, None),
        "Left against right": (shapes, SIDES, nothing, FILMS),
        "Change between visits": (shapes, VISITS, nothing, HIPS),
    }
    kept = random.random(len(age)) > 0.1
    return {
        name: (values[kept], Design(1.0 * tested[:, None], adjusted, SUBJECTS, pairs).of_rows(kept))
        for name, (values, tested, adjusted, pairs) in questions.items()
    }


def verdicts(shapes, design):
    by_row = replace(design, subjects=np.arange(len(shapes)), pairs=None)
    significant = [permutation_test(shapes, each, SHUFFLES).p <= 0.05 for each in (design, by_row)]
    outcome = design.pairs is None and len(np.unique(design.tested)) == 2
    odds = log_odds(shapes[:, 0], design).p if outcome else np.nan
    covered = slopes(shapes[:, :1], design)[0][0].p > 0.05
    return [*significant, covered, np.nan if np.isnan(odds) else odds > 0.05]


def null_rows(studies):
    random, found = np.random.default_rng(1), {}
    for _ in range(studies):
        for name, question in null_study(random).items():
            found.setdefault(name, []).append(verdicts(*question))
    for name, rows in found.items():
        shares = np.ma.masked_invalid(rows).mean(0)
        yield [name, *("–" if each is np.ma.masked else f"{each:.1%}" for each in shares)]


def length_row(kind, studies):
    """The truth is the mean over the studies. A person's four rows are near one shape."""
    curves, random = KINDS[kind](2000, 1), np.random.default_rng(2)
    methods = ("combined", "aias", "arc-length")
    settings = (aias.Settings(method, marks=64, use_landmarks=False) for method in methods)
    pools = [as_vectors(procrustes(aias.build(curves, each).shapes)) for each in settings]
    found = []
    for _ in range(studies):
        drawn = [(random.integers(len(curves), size=4 * PEOPLE)[rows], w) for rows, w in LEVELS]
        shapes = (sum(weight * pool[rows] for rows, weight in drawn) for pool in pools)
        first, *others = (jackknifed_length(each, SUBJECTS) for each in shapes)
        found.append([[each.value - first.value, *each.above(first)] for each in others])
    values, low, high = np.moveaxis(found, -1, 0)
    return [kind, *(f"{s:.1%}" for s in ((low < values.mean(0)) & (values.mean(0) < high)).mean(0))]


def real_row(folder):
    study = aias.study_table(folder / "curves", covariates=folder / "groups.csv", closed=True)
    shape = aias.analyse(study, "group").shape
    classed = f"{shape.classification.right} of {len(shape.along)}"
    return [folder.name, len(shape.labels), f"{shape.test.p:.4f}", classed]


def timed(function):
    start = time.process_time()
    return function(), time.process_time() - start


def peer_rows():
    """One mode against an outcome on 40,000 rows, with two variables held equal."""
    import statsmodels.api as sm
    from sklearn.discriminant_analysis import LinearDiscriminantAnalysis
    from sklearn.model_selection import PredefinedSplit, cross_val_predict

    random, subjects = np.random.default_rng(3), np.arange(40_000) // 4
    ill, held = 1 * (random.random(10_000) < 0.2)[subjects], random.normal(size=(40_000, 2))
    shapes = random.normal(size=(10_000, 30))[subjects] + random.normal(size=(40_000, 30))
    shapes += 0.2 * ill[:, None]
    mode, design = (
        shapes[:, 0] / shapes[:, 0].std(ddof=1),
        Design(1.0 * ill[:, None], held, subjects),
    )

    def gee(y, x, family):
        fit = sm.GEE(y, sm.add_constant(np.c_[x, held]), subjects, family=family).fit()
        return f"{fit.params[1]:.4f} ± {fit.bse[1]:.4f}"

    def shown(effect):
        return f"{effect.value:.4f} ± {effect.error:.4f}"

    def discriminants():
        rule = LinearDiscriminantAnalysis("lsqr", SHRINKAGE, np.array([0.5, 0.5]))
        split = PredefinedSplit(folds(subjects, FOLDS, ill))
        return (cross_val_predict(rule, shapes, ill, cv=split) == ill).sum()

    jobs = {
        "Difference, statsmodels": (
            lambda: shown(slopes(mode[:, None], design)[0][0]),
            lambda: gee(mode, ill, sm.families.Gaussian()),
        ),
        "Log odds, statsmodels": (
            lambda: shown(log_odds(mode, design)),
            lambda: gee(ill, mode, sm.families.Binomial()),
        ),
        "Classed rightly, scikit-learn": (
            lambda: classify(shapes, ill, subjects).right,
            discriminants,
        ),
    }
    for name, both in jobs.items():
        yield [name, *(f"{found}, {seconds:.2f} s" for found, seconds in map(timed, both))]


def speed_rows(count):
    """Of 1,000 synthetic femurs, each stretched in many ways, with four rows a person."""
    random, femurs = np.random.default_rng(4), KINDS["femurs"](1000, 1)
    outlines = [resample(each.points, 100, False) for each in femurs]

    def specimen(row):
        points = outlines[row // 4 % 1000] @ random.normal(np.eye(2), 0.02)
        whose = {"subject": f"p{row // 4}", "visit": str(row % 2), "group": "ab"[row // 4 % 2]}
        return Specimen.of(aias.Curve(f"f{row}", points), **whose)

    study = edits.add_specimens(Study(), map(specimen, range(count)))
    modelled = Modelled.of_study(study)
    found, seconds = timed(partial(StudyTable.of, study, None, modelled))
    yield ["The table, once modelled", f"{seconds:.1f} s"]
    for by, adjust in (("group", ["size"]), ("size", []), ("visit", [])):
        seconds = timed(partial(aias.analyse, found, by, adjust))[1]
        yield [f"By {by}" + ", adjusted for size" * bool(adjust), f"{seconds:.1f} s"]


def main():
    parser = argparse.ArgumentParser(description=__doc__.splitlines()[0])
    parser.add_argument("--studies", type=int, default=1000)
    parser.add_argument("--data", type=Path, help="the folder that holds bottles and hearts")
    parser.add_argument("--rows", type=int, default=40_000)
    parser.add_argument("--peers", action="store_true", help="needs statsmodels and scikit-learn")
    args = parser.parse_args()
    if args.peers:
        table(["Figure, peer", "AIAS", "Peer"], peer_rows())
    if args.data:
        rows = (real_row(args.data / name) for name in ("bottles", "hearts"))
        table(["Set", "Groups", "p", "Classed rightly"], rows)
    if args.studies:
        header = ["Question", "Significant", "Row by row", "Effect covered", "Odds covered"]
        table(header, null_rows(args.studies))
        rows = (length_row(kind, args.studies) for kind in ("femurs", "hands"))
        table(["Paired DL", "AIAS less combined", "Arc length less combined"], rows)
    if args.rows:
        table([f"{args.rows:,} rows", "CPU time"], speed_rows(args.rows))


if __name__ == "__main__":
    main()
