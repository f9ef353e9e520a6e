import importlib.util
import itertools
from dataclasses import replace

import numpy as np
import pytest

from aias_app import Curve, InputError, Settings, build, compare, read_curves
from aias_app.curves.polyline import points_at, project, resample
from aias_app.curves.synthetic.kinds import KINDS
from aias_app.curves.topology import Topology
from aias_app.formats.tabular.tables import write_marks
from aias_app.model.placement import landmark_misses
from aias_app.model.result import Result
from aias_app.model.shape_model import ShapeModel
from aias_app.model.specimen_set import SpecimenSet
from aias_app.study.comparison import batch, checks, runs
from aias_app.study.comparison.assessment import STRICT, assess
from aias_app.study.comparison.presets import EXPERIMENTS
from aias_app.study.comparison.ranking import Comparison, colours

FEMURS = KINDS["femurs"](12, 1)


def unguided(method, **changes):
    return replace(runs.UNGUIDED, method=method, **changes)


def even(curves):
    return [resample(curve.points, 128, curve.closed) for curve in curves]


def crowded(curves):
    """Nearly all marks at the start, where any two curves agree."""
    return [points_at(curve.points, np.linspace(0, 1, 128) ** 30) for curve in curves]


@pytest.fixture(scope="module")
def comparison():
    return compare(FEMURS, ["anatomical", "mdl", "hand-built", "arc-length"], strict=True)


@pytest.mark.parametrize("name", ["hands", "letter_g", "lungs", "vertebrae"])
def test_the_figures_agree_with_the_independent_scorer(shared, name):
    spec = importlib.util.spec_from_file_location("score", shared / "tools" / "score.py")
    spec.loader.exec_module(score := importlib.util.module_from_spec(spec))
    folder, closed = shared / "data" / "curves" / name, name in ("lungs", "vertebrae")
    key = folder / "landmarks.csv"
    curves = read_curves(folder / "curves", closed=closed, landmarks=key if key.exists() else None)
    for run in compare(curves, ["anatomical", "combined"]).runs:
        marks = dict(zip(run.result.names, run.result.marks @ [1, 1j], strict=True))
        theirs = score.score_set(folder, marks, closed)
        for figure in {"dl", "landmark_error"} & theirs.keys():
            assert float(run.figures[figure]) == pytest.approx(theirs[figure], rel=0.01)


def test_plain_leave_one_out_agrees_with_brute_force(comparison):
    run = comparison["MDL"]
    rows, errors = run.result.aligned.reshape(12, -1), []
    for out in range(12):
        others = np.delete(rows, out, 0)
        axes, offset = np.linalg.svd(others - others.mean(0))[2], rows[out] - others.mean(0)
        errors.append([((offset - offset @ axes[:k].T @ axes[:k]) ** 2).sum() for k in range(11)])
    expected = 1e4 * np.mean(errors, 0) / (rows.mean(0) ** 2).sum()
    assert run.by_modes["leave_one_out"].value == pytest.approx(expected, rel=1e-6)
    assert float(run.figures["leave_one_out"]) == pytest.approx(expected[5])


def test_strict_leave_one_out_agrees_with_brute_force():
    curves, errors = FEMURS[:5], []  # so that each fold is one curve
    dense = [resample(curve.points, 3000) @ [1, 1j] for curve in curves]
    shapes = np.array([resample(curve.points, 128) @ [1, 1j] for curve in curves])
    for out, (own, outline) in enumerate(zip(shapes, dense, strict=True)):
        model = ShapeModel.fit(np.delete(shapes, out, 0), Topology.single(shapes.shape[1], False))
        aligned = model.align(own[None])[0] @ [1, 1j]
        outline = (outline - own[0]) * (aligned[-1] - aligned[0]) / (own[-1] - own[0]) + aligned[0]
        made = model.shape(model.scores(own[None])[0, :2])
        points = np.column_stack([outline.real, outline.imag])
        both = (project(points, made)[1] ** 2).mean() + (project(made, points)[1] ** 2).mean()
        errors.append(1e4 * both / 2 / (model.mean**2).sum(1).mean())
    [run] = compare(curves, ["arc-length"], strict=True).runs
    assert run.by_modes[STRICT].value[2] == pytest.approx(np.mean(errors), rel=0.03)


def test_variance_and_specificity_agree_with_their_definitions(comparison):
    run = comparison["Anatomical"]
    model, aligned = run.model, run.result.aligned
    scale = 1e4 / (model.mean**2).sum()
    assert float(run.figures["variance"]) == pytest.approx(scale * aligned.var(0, ddof=1).sum())
    assert run.by_modes["compactness"].value == pytest.approx(
        scale * (model.deviations[:10] ** 2).cumsum()
    )
    drawn = model.shape(np.random.default_rng(5).standard_normal((1500, 5)), 3)
    nearest = ((drawn[:, None] - aligned) ** 2).sum((2, 3)).min(1)
    assert float(run.figures["specificity"]) == pytest.approx(
        np.sqrt(scale * nearest).mean(), rel=0.04
    )


def test_no_search_sees_the_landmarks_that_judge_it(comparison):
    bare = [replace(curve, landmarks={}) for curve in FEMURS]
    assert np.array_equal(comparison["Anatomical"].run.positions, build(bare).positions)
    seen = []
    compare(FEMURS, [lambda curves: even(seen.extend(curves) or curves)])
    assert len(seen) == 12
    assert not any(curve.landmarks for curve in seen)


@pytest.mark.parametrize(("landmarked", "leaders"), [(2, 2), (4, 2), (12, 1)])
def test_a_few_curves_with_landmarks_name_no_winner(landmarked, leaders):
    hands = KINDS["hands"](12, 0)
    curves = [*hands[:landmarked], *(replace(c, landmarks={}) for c in hands[landmarked:])]
    comparison = compare(curves, ["anatomical", "arc-length"], strict=False)
    assert len(comparison.leaders("landmark_error")) == leaders


def test_hand_built_is_measured_at_landmarks_that_it_lacked():
    two = [replace(c, landmarks=dict(list(c.landmarks.items())[2:6:3])) for c in FEMURS]
    first, second = two[0].landmarks
    [run] = compare(two, ["hand-built"]).runs
    only_first = [replace(c, landmarks={first: c.landmarks[first]}) for c in two]
    positions = build(only_first, Settings("hand-built")).mark_positions
    expected = landmark_misses(two, positions, [second])[0].mean()
    assert run.landmarks.each.value[run.landmarks.names.index(second)] == pytest.approx(expected)
    assert expected > 0.1
    alone, baseline = compare(only_first, ["hand-built", "arc-length"]).table()
    assert alone["landmark_error"] == pytest.approx(baseline["landmark_error"])


@pytest.mark.parametrize(("count", "least"), [(12, 0.84), (40, 0.88), (300, 0.92)])
def test_the_landmark_errors_interval_covers_the_truth(count, least):
    """Landmarks that stray by 1% of the length miss each other by 2/√π % on average.

    That mean is skewed, so of few curves it is covered a little less often than 95 times in 100.
    """
    points, places = FEMURS[0].points[::10], np.linspace(0.1, 0.9, 200)
    strayed = points_at(points, places + np.random.default_rng(0).normal(0, 0.01, (count, 200)))
    curves = [
        Curve(str(row), points, landmarks={str(k): at for k, at in enumerate(own)})
        for row, own in enumerate(strayed)
    ]
    settings, positions = unguided("arc-length"), np.tile(np.linspace(0, 1, 128), (count, 1))
    result = Result(SpecimenSet.to_model(curves, settings), settings, [positions])
    low, high = checks.landmark_error(result).each.interval
    truth = 2 / np.sqrt(np.pi)
    assert least < ((low < truth) & (high > truth)).mean() < 0.99


def test_a_collapsed_run_is_flagged_and_never_first():
    found = compare(FEMURS, [crowded, "arc-length"], rank_by="dl")
    first, last = found.table()
    assert last["dl"] < first["dl"]
    assert (first["method"], first["rank"], first["standing"]) == ("arc-length", 1, "lowest")
    assert (last["method"], last["rank"], last["standing"]) == ("crowded", None, "collapsed")


def test_a_difference_within_noise_is_a_tie():
    def trembling(curves):
        random = np.random.default_rng(0)
        shifts = random.normal(0, 1e-3, (len(curves), 1)) * np.sin(np.linspace(0, np.pi, 128))
        t = np.linspace(0, 1, 128)
        return [points_at(c.points, t + shift) for c, shift in zip(curves, shifts, strict=True)]

    rows = compare(FEMURS, [even, trembling]).table()
    assert [row["standing"] for row in rows] == ["tied for best"] * 2
    assert rows[0]["landmark_error"] < rows[1]["landmark_error"]


def test_a_run_that_a_clock_ended_repeats_exactly(monkeypatch):
    monkeypatch.setattr("aias_app.correspondence.search.clock", itertools.count(0, 0.004).__next__)
    run = runs.completed(FEMURS, runs.plan(unguided("mdl-classic", time_limit=0.02)))
    assert not run.converged
    again = runs.completed(FEMURS, runs.again(run, stale=False))
    assert np.array_equal(again.positions, run.positions)
    assert (again.name, again.settings) == ("Classic MDL, 0.02 s", run.settings)


@pytest.mark.parametrize("kind", ["femurs", "letter_g", "leaves"])
@pytest.mark.parametrize("way", [1, -1])
def test_our_own_marks_come_back_as_the_same_run(tmp_path, kind, way):
    curves = KINDS[kind](8, 2)
    curves[1] = replace(curves[1], points=curves[1].points[::-1])
    curves[2] = replace(
        curves[2], points=curves[2].points * (-1, 0.5), mirrored=True, spacing=(1, 2)
    )
    result = build(curves, unguided("mdl"))
    write_marks(tmp_path / "other.csv", result.names[::-1], result.marks[::-1, ::way])
    run = assess(runs.run_of_file(tmp_path / "other.csv", curves), curves)
    assert run.name == "other"
    assert run.result.marks == pytest.approx(result.marks[:, ::way], abs=1e-6)
    assert run.coverage.widest_gap == pytest.approx(result.coverage.widest_gap, rel=1e-4)


def test_a_mark_on_a_crossing_keeps_its_place_in_the_order():
    t = np.linspace(-2, 2, 401)
    loop = replace(FEMURS[0], points=np.column_stack([t**2, t**3 - t]), landmarks={})
    curves = [replace(loop, name=name) for name in "abc"]
    run = runs.run_of_marks("loop", curves, lambda *_: [loop.points[::20]] * 3)
    assert (np.diff(run.positions) > 0).all()
    assert points_at(loop.points, run.positions[0][0]) == pytest.approx(loop.points[::20], abs=0.01)


@pytest.mark.parametrize(
    ("spoil", "message"),
    [
        (lambda marks: marks[1:], "for 11 curves, not for 12"),
        (lambda marks: {FEMURS[0].name: marks[0]}, f"no marks for {FEMURS[1].name}"),
        (lambda marks: [marks[0], marks[1][1:], *marks[2:]], "has 127 marks"),
        (lambda marks: [each - each.mean(0) for each in marks], "own coordinates"),
        (lambda marks: [each * np.nan for each in marks], "no finite number"),
        (lambda marks: [each.T for each in marks], "not a list of x, y points"),
        (lambda marks: [each[::32] for each in marks], "marks must be from 8"),
        (lambda marks: [np.roll(each, 64, 0) for each in marks], "do not follow each other"),
    ],
)
def test_bad_marks_are_refused_with_the_cause(spoil, message):
    with pytest.raises(InputError, match=message):
        runs.run_of_marks("bad", FEMURS, lambda *_: spoil(even(FEMURS)))


def test_a_kept_run_is_paired_by_name_whatever_its_order(comparison):
    kept = comparison["MDL"].run
    ours, again = compare(FEMURS[::-1], ["mdl", kept]).runs
    assert again.name == "MDL (2)"
    assert again.figures["dl"].draws == pytest.approx(ours.figures["dl"].draws)


def test_a_method_keeps_its_colour_and_no_two_runs_share_one():
    plans = [runs.plan(unguided(m, marks=n)) for m in ("aias", "mdl") for n in (64, 128)]
    together = colours(plans)
    assert len(set(together.values())) == 4
    assert together["MDL"] == colours(plans[-1:])["MDL"]


def test_identical_curves_and_the_fewest_curves_can_be_compared():
    same = [replace(FEMURS[0], name=name) for name in "abc"]
    rows = compare(same, ["mdl", "arc-length"], strict=True).table()
    assert [row["dl"] for row in rows] == pytest.approx([0, 0], abs=1e-6)
    assert [row[STRICT] for row in rows] == [None, None]


def test_a_verdict_follows_the_figures_and_needs_its_runs(comparison):
    def as_if(name, method):
        run = comparison[name]
        return replace(run, run=replace(run.run, settings=unguided(method)))

    def outcome(combined, aias):
        pair = Comparison([as_if(combined, "combined"), as_if(aias, "aias")])
        [verdict] = EXPERIMENTS["combined"].verdicts(pair.runs)
        return verdict.outcome

    assert outcome("MDL", "Arc length") == "holds"
    assert outcome("Arc length", "MDL") == "does not hold"
    assert outcome("MDL", "MDL") == "within noise"


def test_without_the_guard_mdl_collapses_and_with_it_does_not():
    letters = KINDS["letter_g"](10, 1)
    free, guarded = compare(letters, [unguided("mdl", guard=False), "mdl"]).runs
    assert free.coverage.collapsed
    assert not guarded.coverage.collapsed


def test_a_cut_run_repeats_exactly_when_a_curve_was_left_out_of_the_search():
    curves = [*KINDS["femurs"](12, 0), *KINDS["letter_g"](1, 0)]
    run = runs.completed(curves, runs.Plan("cut", Settings("mdl", use_landmarks=False), steps=3))
    again = runs.completed(curves, runs.again(run, stale=False))
    assert np.array_equal(again.positions, run.positions)


def test_runs_made_on_all_cores_keep_their_order_their_results_and_their_failures(monkeypatch):
    curves = [replace(curve, landmarks={}) for curve in KINDS["femurs"](4, 0)]
    methods, failures = ["arc-length", "hand-built", "mdl-classic"], []
    alone = batch.compare(curves, methods, strict=False, on_failure=failures.append).runs
    monkeypatch.setattr(batch, "_WORTH_ALL_CORES", range(10))
    beside = batch.compare(curves, methods, strict=False, on_failure=failures.append).runs
    assert [run.name for run in beside] == ["Arc length", "Classic MDL"]
    assert [run.result.dl for run in beside] == pytest.approx([run.result.dl for run in alone])
    assert failures[0] == failures[1] and "hand-built needs a landmark" in failures[0]
