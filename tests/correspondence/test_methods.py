from dataclasses import replace

import numpy as np
import pytest

from aias_app.correspondence.classic import _Others
from aias_app.correspondence.mdl import code_length
from aias_app.correspondence.methods import METHODS
from aias_app.correspondence.settings import Settings
from aias_app.curves.alignment import as_vectors, procrustes
from aias_app.curves.curve import Curve
from aias_app.curves.pca import eigenvalues
from aias_app.curves.polyline import points_at, project, stretch
from aias_app.curves.protocol import SOLE
from aias_app.curves.synthetic.kinds import KINDS
from aias_app.errors import InputError
from aias_app.model.placement import landmark_misses
from aias_app.study.build import build, finish
from aias_app.study.build import search as joint_search

OPTIMISING = ["anatomical", "combined", "aias", "mdl", "mdl-classic"]
open_and_closed = pytest.mark.parametrize("kind", ["femurs", "fish"])


def unpinned(method="anatomical", **more):
    return Settings(method, use_landmarks=False, **more)


def landmark_error(result):
    names = sorted(result.specimen_set.curves(SOLE)[0].landmarks)
    return np.nanmean(
        landmark_misses(result.specimen_set.curves(SOLE), result.mark_positions, names)[0]
    )


def distance_to_nearest_mark(marks, point):
    gaps = np.linalg.norm(marks - point, axis=1)
    return gaps.argmin(), gaps.min()


@open_and_closed
@pytest.mark.parametrize("method", OPTIMISING)
def test_each_method_is_sound_and_more_compact_than_arc_length(kind, method):
    curves = KINDS[kind](10, 0)
    result = build(curves, unpinned(method))
    assert result.marks.shape == (10, 128, 2)
    assert result.converged
    if method != "anatomical":  # which is judged by landmarks below
        assert result.dl < build(curves, Settings("arc-length")).dl - 1
    assert not result.coverage.collapsed
    for curve, marks in zip(curves, result.marks, strict=True):
        assert project(curve.points, marks, curve.closed)[1].max() < 1e-6
    steps = np.diff(result.positions[0])
    assert (steps * steps[:, :1] > 0).all()


@pytest.mark.parametrize("kind", KINDS)
def test_the_default_finds_true_landmarks_far_better_than_arc_length(kind):
    curves = KINDS[kind](20, 1)
    even = landmark_error(build(curves, Settings("arc-length")))
    assert landmark_error(build(curves, unpinned())) < 0.6 * even


@pytest.mark.parametrize("kind", KINDS)
def test_combined_is_no_worse_than_either_method_alone(kind):
    dl = {m: build(KINDS[kind](14, 2), unpinned(m)).dl for m in ("combined", "aias", "mdl")}
    assert dl["combined"] <= min(dl["aias"], dl["mdl"])


@pytest.mark.parametrize(("method", "share"), [("aias", 0.01), ("mdl", 0.4), ("anatomical", 0.4)])
def test_known_warps_are_recovered(method, share):
    """Stretching a curve along x moves each of its points to a known new position."""
    points = KINDS["hands"](1, 0)[0].points
    truth = points_at(points, np.linspace(0.05, 0.95, 19))
    curves = [
        Curve(f"{k}", points * [s, 1], landmarks={f"{j}": p * [s, 1] for j, p in enumerate(truth)})
        for k, s in enumerate(np.linspace(0.7, 1.4, 9))
    ]
    even = landmark_error(build(curves, Settings("arc-length")))
    assert landmark_error(build(curves, unpinned(method))) < share * even


@open_and_closed
@pytest.mark.parametrize("method", ["anatomical", "combined", "aias", "arc-length"])
def test_direction_start_and_pose_do_not_matter(kind, method):
    curves = KINDS[kind](10, 3)
    changed = list(curves)
    for k in (1, 4, 5):
        points = np.roll(curves[k].points, 37 * k * curves[k].closed, axis=0)[::-1]
        changed[k] = replace(curves[k], points=points)
    plain, result = build(curves, unpinned(method)), build(changed, unpinned(method))
    size = np.ptp(curves[0].points, axis=0).max()
    assert np.abs(plain.marks - result.marks).max() < 1e-3 * size
    assert [each.curves for each in result.findings if each.kind == "reversed"] == [
        tuple(curves[k].name for k in (1, 4, 5))
    ]


@pytest.mark.parametrize("scale", [1e-9, 1e12])
def test_the_size_of_the_coordinates_does_not_matter(scale):
    curves = KINDS["femurs"](8, 0)
    scaled = [replace(curve, points=(curve.points + 1e4) * scale) for curve in curves]
    assert np.allclose(
        build(curves, unpinned()).scores, build(scaled, unpinned()).scores, atol=1e-3
    )


@pytest.mark.parametrize("method", ["anatomical", "combined", "aias"])
def test_results_repeat_exactly_in_any_order(method):
    curves = KINDS["leaves"](9, 0)
    again = build(curves[::-1], unpinned(method)).positions[0][::-1]
    assert np.array_equal(build(curves, unpinned(method)).positions[0], again)


@open_and_closed
@pytest.mark.parametrize("method", [*OPTIMISING, "hand-built"])
@pytest.mark.parametrize("every", [1, 3])
def test_landmarks_pin_one_mark_also_when_only_some_curves_have_them(kind, method, every):
    curves = KINDS[kind](7, 4)
    names = list(curves[0].landmarks)[1:4]
    curves = [
        replace(curve, landmarks={n: curve.landmarks[n] for n in names if k % every == 0})
        for k, curve in enumerate(curves)
    ]
    result = build(curves, Settings(method, time_limit=0.05 if method == "mdl-classic" else None))
    size = np.ptp(curves[0].points, axis=0).max()
    for name in names:
        having = zip(curves[::every], result.marks[::every], strict=True)
        found = [distance_to_nearest_mark(marks, c.landmarks[name]) for c, marks in having]
        assert len({index for index, _ in found}) == 1
        assert max(distance for _, distance in found) < 1e-3 * size
    assert not result.coverage.collapsed


@pytest.mark.parametrize("method", ["anatomical", "aias", "arc-length"])
def test_a_start_set_by_hand_is_the_first_mark(method):
    curves = KINDS["leaves"](8, 0)
    found = build(curves, unpinned())
    chosen = [
        replace(c, points=points_at(c.points, p[40] + np.arange(400) / 400, True), keep_start=True)
        for c, p in zip(curves, found.positions[0], strict=True)
    ]
    first_marks = build(chosen, unpinned(method)).marks[:, 0]
    assert np.allclose(first_marks, [curve.points[0] for curve in chosen], atol=1e-4)


def cut(curves, seed):
    cuts = np.random.default_rng(seed).uniform(0, 0.08, (len(curves), 2))
    pieces = [stretch(c.points, a, 1 - b) for c, (a, b) in zip(curves, cuts, strict=True)]
    return [Curve(c.name, p) for c, p in zip(curves, pieces, strict=True)], 1 - cuts.sum(1)


@pytest.mark.parametrize("method", ["anatomical", "combined", "mdl", "aias"])
@pytest.mark.parametrize("seed", [0, 1])
def test_free_ends_model_the_common_part(method, seed):
    whole = KINDS["femurs"](32, seed)
    pieces, kept = cut(whole, seed)
    uncut, fixed = build(whole, unpinned(method)), build(pieces, unpinned(method))
    free = build(pieces, unpinned(method, free_ends=True))
    assert free.model.total_variance < 1.4 * uncut.model.total_variance
    assert fixed.model.total_variance > 1.6 * uncut.model.total_variance
    assert (np.ptp(free.positions[0], axis=1) * kept).min() > 0.75
    assert "ends" in [each.kind for each in fixed.findings]
    assert "ends" not in [each.kind for each in uncut.findings + free.findings]


def test_without_the_guard_mdl_collapses():
    result = build(KINDS["femurs"](16, 0), unpinned("mdl", guard=False))
    assert result.coverage.collapsed


@open_and_closed
@pytest.mark.parametrize("marks", [8, 50, 1024])
@pytest.mark.parametrize("method", ["anatomical", "combined", "aias"])
def test_any_number_of_marks(kind, marks, method):
    result = build(KINDS[kind](6, 0), unpinned(method, marks=marks))
    assert result.marks.shape == (6, marks, 2)
    assert not result.coverage.collapsed


@open_and_closed
@pytest.mark.parametrize("method", [name for name in METHODS if name != "hand-built"])
def test_identical_curves_give_a_model_without_variation(kind, method):
    one = KINDS[kind](1, 0)[0]
    result = build([replace(one, name=name) for name in "abc"], unpinned(method))
    assert result.dl < 1e-3
    assert result.scores.shape == (3, 0)
    assert not result.findings


def test_a_stopped_search_keeps_what_it_had():
    curves = KINDS["hands"](10, 0)
    snapshots = list(joint_search(curves, unpinned("mdl")))
    stopped = finish(snapshots[:4])
    assert not stopped.converged
    assert snapshots[-1].dl < stopped.dl == pytest.approx(snapshots[3].dl)
    assert len(build(curves, unpinned("mdl-classic", time_limit=1e-9)).history) == 1


@pytest.mark.parametrize(
    ("change", "words"),
    [
        ({"points": [[0, 0], [1, 1], [2, 2], [3, 3]]}, "odd is a straight line"),
        ({"points": [[0, 0], [1, 1]]}, "odd has fewer than 3"),
        ({"points": [[0, 0], [1, np.nan], [0, 3]]}, "odd has no finite number at point 2"),
        ({"closed": True}, "most are open, but not odd"),
    ],
)
def test_a_bad_curve_is_refused_by_name(change, words):
    curves = KINDS["femurs"](5, 0)
    with pytest.raises(InputError, match=words):
        build([*curves[1:], replace(curves[0], name="odd", **change)])


def test_other_refusals_give_their_cause():
    curves = KINDS["femurs"](5, 0)
    with pytest.raises(InputError, match="too few curves"):
        build(curves[:2])
    with pytest.raises(InputError, match="needs a landmark"):
        build([replace(curve, landmarks={}) for curve in curves], Settings("hand-built"))
    marks = dict(curves[0].landmarks)
    a, b = list(marks)[1:3]
    marks[a], marks[b] = marks[b], marks[a]
    with pytest.raises(InputError, match=f"{curves[0].name}: the landmarks .* another order"):
        build([replace(curves[0], landmarks=marks), *curves[1:]])


def test_the_classic_search_lowers_the_true_description_length_at_every_pass():
    dl = build(KINDS["hands"](10, 0), unpinned("mdl-classic")).history[:, 1]
    assert np.diff(dl).max() < 0.01


@pytest.mark.parametrize("method", OPTIMISING)
@pytest.mark.parametrize("free_ends", [False, True])
def test_arcs_whose_modes_mimic_a_pose(method, free_ends):
    turns = [np.linspace(0, angle, 80) for angle in np.linspace(1, 5.5, 12)]
    arcs = [Curve(f"{k:02}", np.c_[np.cos(t), np.sin(t)]) for k, t in enumerate(turns)]
    result = build(arcs, unpinned(method, free_ends=free_ends, time_limit=0.1))
    assert (np.diff(result.positions[0]) > 0).all()


def test_the_classic_search_judges_a_trial_as_the_whole_description_length_would():
    curves = KINDS["hands"](30, 0)
    shapes = as_vectors(procrustes(build(curves, unpinned("arc-length")).shapes))
    others, trials = shapes[:20], shapes[20:]
    sets = [np.vstack([others, trial]) for trial in trials]
    whole = [code_length(eigenvalues(each - each.mean(0)) / len(each)) for each in sets]
    assert np.ptp(whole) > 1
    assert np.ptp(_Others(others).costs(trials) - whole) < 1e-4


def test_the_guard_keeps_the_classic_search_clear_of_a_collapse():
    fish = KINDS["fish"](7, 4)
    curves = [replace(c, landmarks=dict(list(c.landmarks.items())[1:4])) for c in fish]
    assert build(curves, Settings("mdl-classic")).coverage.widest_mean_gap < 1.41
    assert build(curves, Settings("mdl-classic", guard=False)).coverage.widest_mean_gap > 1.45
