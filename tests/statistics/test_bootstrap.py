import numpy as np
import pytest

from aias_app import Settings, build
from aias_app.curves.synthetic.femur import femurs
from aias_app.model import quality
from aias_app.statistics import bootstrap


def mean_of(values):
    return bootstrap.mean(values, np.arange(len(values)), np.arange(len(values)))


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
    assert float(bootstrap.mean(np.array([1, np.nan, 5.0]), np.array([0, 2, 3]), np.arange(6))) == 3


def test_a_second_copy_of_each_hip_narrows_no_interval():
    shapes = np.random.default_rng(3).normal(size=(30, 12)) * 0.05 / np.arange(1, 13)
    once = quality.jackknifed_length(shapes, np.arange(30))
    twice = quality.jackknifed_length(np.repeat(shapes, 2, 0), np.repeat(np.arange(30), 2))
    assert twice.interval == pytest.approx(once.interval)


def test_paired_intervals_of_description_length_cover_the_truth():
    random, subjects, found = np.random.default_rng(4), np.repeat(np.arange(20), 2), []
    for _ in range(200):
        shapes = random.normal(size=(20, 16))[subjects] + 0.4 * random.normal(size=(40, 16))
        shapes *= 0.04 / np.arange(1, 17) ** 1.2
        noisy = shapes + 0.004 * random.normal(size=shapes.shape)
        one, other = (quality.jackknifed_length(each, subjects) for each in (noisy, shapes))
        found.append([one.value - other.value, *one.above(other)])
    values, low, high = np.transpose(found)
    assert 0.92 < ((low < values.mean()) & (values.mean() < high)).mean() < 0.99
