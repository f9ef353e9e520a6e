import numpy as np
import pytest

from aias_app.curves.alignment import as_complex, as_vectors, normalise
from aias_app.curves.topology import Topology
from aias_app.model.evaluation import MOST_LEFT_OUT, HeldOut
from aias_app.model.placement import coverage
from aias_app.model.shape_model import ShapeModel

WAVES = np.exp(1j * np.outer([1, 3, -4], np.linspace(0, 2 * np.pi, 60, endpoint=False))) / 60**0.5


def posed(shapes, rng, scale=True):
    turns = np.exp(1j * rng.uniform(-3, 3, (len(shapes), 1)))
    sizes = rng.uniform(0.5, 9, (len(shapes), 1)) if scale else 1
    return shapes * turns * sizes + rng.normal(0, 50, (len(shapes), 1))


def test_known_modes_are_recovered_from_any_pose():
    rng = np.random.default_rng(0)
    weights = np.linalg.qr(rng.normal(size=(50, 3)) * [0, 1, 1] + [1, 0, 0])[0][:, 1:] * 49**0.5
    shapes = posed(WAVES[0] + weights * [0.03, 0.01] @ WAVES[1:], rng)
    model = ShapeModel.fit(shapes, Topology.single(shapes.shape[1], True))
    assert model.deviations[:2] == pytest.approx([0.03, 0.01], rel=0.01)
    assert model.explained[:2] == pytest.approx([0.9, 0.1], abs=0.002)
    assert np.abs(as_complex(model.modes[:2]) @ WAVES[1:].conj().T) == pytest.approx(
        np.eye(2), abs=0.01
    )
    assert np.abs(model.scores(shapes)[:, :2]) == pytest.approx(np.abs(weights), abs=0.03)
    assert model.explain(model.align(shapes))[1].max() < 1e-3


def test_each_alignment_removes_what_it_calls_pose():
    rng = np.random.default_rng(1)
    base = WAVES[0] + 0.2 * WAVES[1]
    moved, scaled = posed(np.tile(base, (9, 1)), rng, False), posed(np.tile(base, (9, 1)), rng)
    sheared = scaled + rng.uniform(-0.3, 0.3, (9, 1)) * scaled.conj()
    varies = [
        [
            len(ShapeModel.fit(s, Topology.single(s.shape[1], True), alignment).modes) > 0
            for s in (moved, scaled, sheared)
        ]
        for alignment in ("rigid", "similarity", "affine")
    ]
    assert varies == [[False, True, True], [False, False, True], [False, False, False]]


def test_scores_are_held_within_the_limit():
    shapes = normalise(WAVES[0] + np.random.default_rng(2).normal(0, 0.003, (20, 60)))
    model = ShapeModel.fit(shapes, Topology.single(shapes.shape[1], True))
    held = as_complex(model.shape([[9, -9, 1]], limit=3))
    assert model.scores(held)[0, :4] == pytest.approx([3, -3, 1, 0], abs=0.02)


def noisy(count, seed):
    rng = np.random.default_rng(seed)
    return rng.normal(size=(count, 120)) * 0.9 ** np.arange(120) @ rng.normal(size=(120, 120))


@pytest.mark.parametrize("count", [3, 12, 150])
def test_leave_one_out_agrees_with_brute_force(count):
    rows, found = noisy(count, 3), HeldOut(noisy(count, 3).reshape(count, 60, 2)).leave_one_out()
    for row, errors in enumerate(found.errors[:12]):
        others = np.delete(rows, row, 0)
        axes = np.linalg.svd(others - others.mean(0), full_matrices=False)[2]
        offset = rows[row] - others.mean(0)
        misses = [offset - offset @ axes[:k].T @ axes[:k] for k in range(len(errors))]
        assert errors == pytest.approx([miss @ miss / 60 for miss in misses], rel=1e-3)
    assert not found.sampled


def test_leave_one_out_samples_a_large_set_and_says_so():
    found = HeldOut(noisy(1000, 4)[:, :20].reshape(-1, 10, 2)).leave_one_out()
    assert found.sampled
    assert (len(found.errors), found.total) == (MOST_LEFT_OUT, 1000)


def test_an_odd_shape_shows_only_when_held_out():
    shapes = WAVES[0] + np.random.default_rng(5).normal(0, 0.02, (20, 1)) * WAVES[1]
    shapes[7] += 0.05 * WAVES[2]
    errors = HeldOut(as_vectors(shapes).reshape(20, 60, 2)).in_folds(modes=2)
    assert errors[7] == pytest.approx(0.05**2)
    assert np.delete(errors, 7).max() < 1e-9


def test_coverage_measures_gaps_in_even_spacings():
    even = np.linspace(0, 1, 11)
    assert coverage(
        np.array([even, even[::-1]]), Topology.single(len(even), False)
    ).widest_gap == pytest.approx(1)
    half = np.array([even / 2, 1 - even / 2])
    assert coverage(half, Topology.single(len(even), False)).widest_mean_gap == pytest.approx(5)
    assert coverage(half, Topology.single(len(even), False)).collapsed
    assert not coverage(half, Topology.single(len(even), False), free_ends=True).collapsed
    assert coverage(half, Topology.single(len(even), True)).widest_gap == pytest.approx(5.5)
