import numpy as np
import pytest

from aias_app import Settings, build
from aias_app.curves.synthetic.femur import femurs
from aias_app.model import bootstrap, groups, quality


def mean_of(values):
    return bootstrap.mean(values, np.arange(len(values)), len(values))


@pytest.mark.parametrize("curves", [4, 12, 60])
def test_intervals_cover_the_truth_as_often_as_they_say(curves):
    low, high = mean_of(np.random.default_rng(1).normal(100, 1, (curves, 600))).interval
    assert 0.92 < ((low < 100) & (high > 100)).mean() < 0.98


def test_a_measure_varies_between_samples_as_much_as_its_draws_say():
    samples = [build(femurs(20, seed), Settings("arc-length", marks=32)) for seed in range(60)]
    for measure, index in ((quality.leave_one_out, 5), (quality.specificity, 4)):
        found = [measure(result).at(index) for result in samples]
        said = np.sqrt(np.mean([each.draws.var() for each in found]))
        assert 0.9 < said / np.std([each.value for each in found]) < 1.7


def test_pairing_finds_a_small_steady_gain_and_not_noise():
    random = np.random.default_rng(2)
    errors = random.uniform(1, 9, 30)
    noise = random.normal(0, 0.5, 30)
    assert mean_of(errors - 0.1).below(mean_of(errors))
    assert not mean_of(errors - 0.01).below(mean_of(errors))
    assert not mean_of(errors + noise - noise.mean() - 0.1).below(mean_of(errors))


def test_missing_values_do_not_count():
    assert float(bootstrap.mean(np.array([1, np.nan, 5.0]), np.array([0, 2, 3]), 6)) == 3


def test_the_permutation_test_agrees_with_counting_every_split():
    shapes = np.zeros((8, 4, 2))
    shapes[:, 0, 0] = [0, 1, 2, 3, 10, 11, 12, 13]
    found = groups.permutation_test(shapes, np.repeat([[0.0], [1.0]], 4, axis=0))
    assert found.explained == pytest.approx(200 / 210)
    assert found.p == pytest.approx(2 / 70, abs=0.005)


def test_groups_that_do_not_differ_give_even_p_values():
    random, design = np.random.default_rng(3), np.eye(3)[np.arange(12) % 3]
    ps = [groups.permutation_test(random.normal(size=(12, 2, 2)), design).p for _ in range(60)]
    assert 0.38 < np.mean(ps) < 0.62
    assert (np.array(ps) < 0.05).sum() <= 8


def test_holm():
    assert groups.holm(np.array([0.04, 0.01, 0.03, 0.9])) == pytest.approx([0.09, 0.04, 0.09, 0.9])


def test_a_parabola_is_found_and_one_far_point_makes_none():
    random = np.random.default_rng(4)
    x, noise = random.normal(size=(2, 40))
    coefficients, share = groups.parabola(x, 2 * x**2 + 0.05 * noise)
    assert coefficients == pytest.approx([2, 0, 0], abs=0.05)
    assert share > 0.99
    assert groups.parabola(np.append(x, 15), np.append(noise, 15))[1] < 0.25
