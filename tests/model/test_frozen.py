import threading
from dataclasses import replace

import numpy as np
import pytest

from aias_app.correspondence import methods
from aias_app.correspondence.freezing import freeze
from aias_app.correspondence.settings import Settings
from aias_app.correspondence.sides import mirror, other_side
from aias_app.curves import bundle
from aias_app.curves.curve import Curve
from aias_app.curves.polyline import project, resample, stretch
from aias_app.curves.protocol import SOLE
from aias_app.curves.synthetic.kinds import KINDS, SAMPLE_COUNTS, SAMPLE_SEED
from aias_app.errors import InputError
from aias_app.model.placement import landmark_misses
from aias_app.study.build import as_run, build, from_run

UNPINNED = Settings(use_landmarks=False)


def found(result, kind):
    return [name for each in result.findings if each.kind == kind for name in each.curves]


def reflected(curve):
    landmarks = {name: (-x, y) for name, (x, y) in curve.landmarks.items()}
    return replace(curve, points=curve.points * [-1, 1], landmarks=landmarks)


@pytest.mark.parametrize("kind", ["femurs", "fish"])
@pytest.mark.parametrize("method", methods.METHODS)
@pytest.mark.parametrize("pins", [False, True])
def test_training_curves_get_their_own_scores_again(kind, method, pins):
    curves, limit = KINDS[kind](12, 0), 0.05 if method == "mdl-classic" else None
    result = build(curves, Settings(method, use_landmarks=pins, time_limit=limit))
    moves = np.abs(result.frozen.score(curves).scores - result.scores)[:, :5]
    # They are matched like any other curve, so only the default's broad optimum is met closely.
    assert np.median(moves) < 0.1
    assert moves.max() < (0.1 if method == "anatomical" else 1.0)


@pytest.mark.parametrize("kind", ["femurs", "fish"])
def test_training_curves_left_out_of_the_matcher_get_nearly_their_own_scores(kind):
    curves = KINDS[kind](30, 0)
    result = build(curves, UNPINNED)
    matcher = freeze(curves[6:], result.positions[0][6:], UNPINNED)
    scores = replace(result.frozen, matchers={SOLE: matcher}).score(curves[:6]).scores
    assert np.median(np.abs(scores - result.scores[:6])[:, :5]) < 0.05


@pytest.mark.parametrize("method", ["anatomical", "combined"])
def test_training_curves_with_other_points_and_pose_get_their_own_scores(method):
    curves = KINDS["femurs"](20, 1)
    result = build(curves, replace(UNPINNED, method=method))
    turn = np.array([[1.2, 1.6], [-1.6, 1.2]])
    again = [replace(c, points=resample(c.points, 900)[::-1] @ turn + 70) for c in curves]
    assert np.abs(result.frozen.score(again).scores - result.scores)[:, :5].max() < 0.1


def test_a_free_ended_model_cares_little_how_much_of_a_curve_was_traced():
    whole, cuts = KINDS["femurs"](24, 2), np.random.default_rng(0).uniform(0, 0.08, (24, 2))
    pieces = [
        replace(c, points=stretch(c.points, a, 1 - b))
        for c, (a, b) in zip(whole, cuts, strict=True)
    ]
    result = build(pieces, replace(UNPINNED, free_ends=True))
    assert np.abs(result.frozen.score(pieces).scores - result.scores)[:, :5].max() < 0.1
    free, fixed = (
        np.abs(each.frozen.score(whole).scores - each.scores)[:, :3].mean()
        for each in (result, build(pieces, UNPINNED))
    )
    assert free < fixed / 3


def test_a_score_does_not_depend_on_the_company():
    model, new = build(KINDS["hands"](12, 0), UNPINNED).frozen, KINDS["hands"](5, 1)
    assert model.score(new[2:3]).scores[0] == pytest.approx(model.score(new).scores[2], abs=1e-6)


@pytest.mark.parametrize("kind", KINDS)
def test_curves_beyond_the_searched_sample_are_matched_as_well(kind, monkeypatch):
    curves = KINDS[kind](40, 3)

    def error():
        positions = build(curves, UNPINNED).mark_positions
        return np.nanmean(landmark_misses(curves, positions, list(curves[0].landmarks))[0])

    together = error()
    fewer = replace(methods.METHODS["anatomical"], most_curves=15)
    monkeypatch.setitem(methods.METHODS, "anatomical", fewer)
    assert error() < 1.15 * together


@pytest.mark.parametrize("kind", ["femurs", "hands", "fish"])
@pytest.mark.parametrize("count", [1, 7])
def test_the_other_side_is_reported_and_can_be_mirrored(kind, count):
    curves = KINDS[kind](16, 0)
    mixed = [*map(reflected, curves[:count]), *curves[count:]]
    names = [curve.name for curve in curves[:count]]
    unmirrored = build(mixed, UNPINNED)
    assert found(unmirrored, "other side") == names
    assert unmirrored.scores[count:] == pytest.approx(build(curves[count:], UNPINNED).scores)
    plain, result = build(curves, UNPINNED), build(mirror(mixed), UNPINNED)
    assert not found(result, "other side")
    assert result.scores == pytest.approx(plain.scores, abs=1e-6)
    assert result.marks[0] == pytest.approx(plain.marks[0] * [-1, 1])
    assert found(plain.frozen.score(mixed), "other side") == names


def test_symmetric_shapes_have_no_other_side():
    assert not other_side(KINDS["leaves"](30, 0)).any()


def test_batches_matched_side_by_side_give_the_same_scores_and_can_be_stopped(monkeypatch):
    model, curves = build(KINDS["femurs"](8, 0)).frozen, KINDS["femurs"](9, 1)
    whole, threads = model.score(curves).scores, threading.active_count()
    monkeypatch.setattr(bundle, "_BATCH", 2)
    assert model.score(curves).scores == pytest.approx(whole, abs=1e-6)
    with pytest.raises(ZeroDivisionError):
        model.score(curves, progress=lambda done, _: 1 / (done - 4))
    assert threading.active_count() == threads


def test_a_few_strangers_are_flagged_and_do_not_spoil_the_rest():
    femurs, strangers = KINDS["femurs"](24, 0), KINDS["letter_g"](2, 0)
    clean, result = build(femurs, UNPINNED), build(femurs + strangers, UNPINNED)
    assert result.scored.poor_fits.tolist() == [False] * 24 + [True] * 2
    assert found(result, "misfit") == [curve.name for curve in strangers]
    assert result.scores[:24] == pytest.approx(clean.scores)
    assert project(strangers[0].points, result.marks[24])[1].max() < 1e-6
    assert build(femurs + strangers, replace(UNPINNED, keep_misfits=True)).included.all()


def test_the_long_tail_of_a_set_stays_in_its_model_and_its_far_end_alone_does_not():
    curves = KINDS["femurs"](50, 0)
    widths = np.r_[np.ones(42), np.geomspace(1.4, 3, 8)]
    widened = [
        Curve(c.name, c.points * [width, 1]) for c, width in zip(curves, widths, strict=True)
    ]
    assert build(widened).included.all()
    assert build([*widened[:42], widened[-1]]).included.tolist() == [True] * 42 + [False]


def test_a_slip_of_the_hand_is_flagged():
    curves = KINDS["femurs"](24, 0)
    points = resample(curves[5].points, 200)
    points[90:100] += 0.06 * np.ptp(points, axis=0).max()
    slipped = [*curves[:5], replace(curves[5], points=points), *curves[6:]]
    assert found(build(slipped, UNPINNED), "poor fit") == [curves[5].name]
    assert found(build(curves, UNPINNED).frozen.score(slipped), "poor fit") == [curves[5].name]


def test_marks_come_back_in_pixels_that_are_not_square():
    curves = KINDS["femurs"](8, 0)
    squashed = replace(curves[0], points=curves[0].points / [1, 2], spacing=(0.1, 0.2))
    plain, result = build(curves, UNPINNED), build([squashed, *curves[1:]], UNPINNED)
    assert result.marks[0] * [1, 2] == pytest.approx(plain.marks[0])


def test_a_model_refuses_the_other_kind_of_curve():
    with pytest.raises(InputError, match="the model is of open curves, unlike fish"):
        build(KINDS["femurs"](5, 0)).frozen.score(KINDS["fish"](1, 0))


def test_a_run_gives_its_result_again_until_the_curves_change():
    curves = KINDS["femurs"](6, 0)
    result = build(curves)
    assert np.array_equal(from_run(as_run(result, "a"), curves[::-1]).scores, result.scores)
    with pytest.raises(InputError, match="changed"):
        from_run(as_run(result, "a"), curves[1:])


def test_curves_without_the_landmarks_that_pinned_a_model_are_named():
    curves = KINDS["femurs"](8, 0)
    new = [replace(curves[0], landmarks={}), curves[1]]
    assert found(build(curves).frozen.score(new), "no landmarks") == [curves[0].name]
    assert not found(build(curves, UNPINNED).frozen.score(new), "no landmarks")


def test_free_ends_name_the_curves_that_they_cut_short():
    turns = [np.linspace(0, angle, 80) for angle in np.linspace(1, 5.5, 12)]
    arcs = [Curve(f"{k:02}", np.c_[np.cos(t), np.sin(t)]) for k, t in enumerate(turns)]
    names = found(build(arcs, Settings(free_ends=True, keep_misfits=True)), "cut short")
    assert "11" in names
    assert "00" not in names


@pytest.mark.parametrize("kind", SAMPLE_COUNTS)
def test_the_samples_raise_no_alarm(kind):
    assert not build(KINDS[kind](SAMPLE_COUNTS[kind], SAMPLE_SEED), UNPINNED).findings
