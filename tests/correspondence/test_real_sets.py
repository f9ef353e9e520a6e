"""The default method on other people's outlines, which are not part of the project."""

from dataclasses import replace

import numpy as np
import pytest

from aias_app import read_curves
from aias_app.correspondence.settings import Settings
from aias_app.model.placement import landmark_misses
from aias_app.study.build import build

OPEN = ("hands", "olives")


def read(shared, name):
    folder = shared / "data" / "curves" / name
    key = folder / "landmarks.csv"
    landmarks = key if key.exists() else None
    return read_curves(folder / "curves", closed=name not in OPEN, landmarks=landmarks)


def landmark_error(curves):
    positions = build(curves, Settings(use_landmarks=False)).mark_positions
    return np.nanmean(landmark_misses(curves, positions, sorted(curves[0].landmarks)))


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


@pytest.mark.parametrize(("name", "most"), [("hearts", 1.3), ("grains", 0.6)])
def test_pose_alone_keeps_nearly_symmetric_shapes_upright(shared, name, most):
    rng = np.random.default_rng(0)
    shuffled = [
        replace(c, points=np.roll(c.points, rng.integers(80), axis=0)[:: rng.choice([1, -1])])
        for c in read(shared, name)
    ]
    assert landmark_error(shuffled) < 1.6 * most


@pytest.mark.parametrize("structure", [1, 2, 3, 4])
def test_no_trilobite_is_reversed_or_called_the_other_side(shared, structure):
    result = build(read_curves(shared / "data/formats/trilobites.tps", structure=structure))
    assert (np.diff(result.positions[0]) > 0).all()
    assert not {"other side", "ends"} & {finding.kind for finding in result.findings}


def test_the_olives_ends_correspond(shared):
    assert "ends" not in [finding.kind for finding in build(read(shared, "olives")).findings]
