"""The default method on other people's outlines, which are not part of the project."""

from dataclasses import replace

import numpy as np
import pytest

from aias_app import read_curves, read_specimens
from aias_app.correspondence.freezing import freeze_unpooled
from aias_app.correspondence.settings import Settings
from aias_app.curves.polyline import stretch
from aias_app.curves.protocol import SOLE
from aias_app.model.placement import landmark_misses
from aias_app.study.build import build

OPEN = ("hands", "femurs", "hips", "olives")


def read(shared, name):
    folder = shared / "data" / "curves" / name
    key = folder / "landmarks.csv"
    landmarks = key if key.exists() else None
    return read_curves(folder / "curves", closed=name not in OPEN, landmarks=landmarks)


def kinds(result):
    return {finding.kind for finding in result.findings}


def landmark_error(curves):
    positions = build(curves, Settings(use_landmarks=False)).mark_positions
    return np.nanmean(landmark_misses(curves, positions, sorted(curves[0].landmarks))[0])


@pytest.mark.parametrize(
    ("name", "most"),
    [
        ("hearts", 1.3),
        ("grains", 0.6),
        ("clavicles", 0.78),
        ("hands", 0.2295),
        ("lungs", 0.479),
        ("vertebrae", 0.604),
    ],
)
def test_landmark_error(shared, name, most):
    assert landmark_error(read(shared, name)) < most


@pytest.mark.parametrize("name", ["hearts", "grains"])
def test_pose_alone_keeps_nearly_symmetric_shapes_upright(shared, name):
    rng, curves = np.random.default_rng(0), read(shared, name)
    shuffled = [
        replace(c, points=np.roll(c.points, rng.integers(80), axis=0)[:: rng.choice([1, -1])])
        for c in curves
    ]
    assert landmark_error(shuffled) < 1.6 * landmark_error(curves)


@pytest.mark.parametrize("structure", [1, 2, 3, 4])
def test_no_trilobite_is_reversed_or_left_out(shared, structure):
    result = build(read_curves(shared / "data/formats/trilobites.tps", structure=structure))
    assert (np.diff(result.positions[0]) > 0).all()
    assert not {"other side", "misfit", "ends"} & kinds(result)


def test_whole_trilobites_build_and_all_are_scored(shared):
    result = build(read_specimens(shared / "data/formats/trilobites.tps"))
    assert np.isfinite(result.scores).all() and len(result.scores) == 150
    assert not {"other side", "reversed", "misfit", "ends"} & kinds(result)


def test_the_olives_ends_correspond(shared):
    assert "ends" not in kinds(build(read(shared, "olives")))


def test_hips_give_a_sound_model_and_no_alarm_until_their_shafts_are_cut(shared):
    hips = read(shared, "hips")
    result = build(hips)
    assert result.included.all() and not result.coverage.collapsed
    assert kinds(result) <= {"poor fit"} and result.scored.poor_fits.sum() <= 3
    cuts = np.random.default_rng(0).uniform(0, 0.1, len(hips))
    cut = [replace(c, points=stretch(c.points, a, 1 - a)) for c, a in zip(hips, cuts, strict=True)]
    assert "ends" in kinds(build(cut))


@pytest.mark.parametrize("name", ["femurs", "hands", "vertebrae", "grains"])
def test_pooling_outlines_hardly_moves_the_scores_of_unseen_curves(shared, name):
    curves = read(shared, name)
    held, rest = curves[::3], [curve for k, curve in enumerate(curves) if k % 3]
    result = build(rest, Settings(use_landmarks=False))
    every_outline = freeze_unpooled(rest, result.positions[0], result.settings)
    unpooled = replace(result.frozen, matchers={SOLE: every_outline})
    moves = np.abs(result.frozen.score(held).scores - unpooled.score(held).scores)
    assert 0 < np.median(moves[:, :5]) < 0.05
