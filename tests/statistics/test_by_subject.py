import numpy as np
import pytest
from scipy import stats

from aias_app.statistics.classification import classify, first_axis
from aias_app.statistics.design import Design, indicators
from aias_app.statistics.effects import holm, log_odds, slopes
from aias_app.statistics.permutation import permutation_test
from aias_app.statistics.subjects import folds, numbered

SUBJECTS = np.repeat(np.arange(24), 4)
SIDES, VISITS = np.tile([0, 0, 1, 1], 24), np.tile([0, 1], 48)
HIPS, FILMS = 2 * SUBJECTS + SIDES, 2 * SUBJECTS + VISITS


def design(tested, subjects=None, adjusted=(), pairs=None):
    count = len(tested)
    subjects = np.arange(count) if subjects is None else subjects
    adjusted = np.reshape(adjusted, (-1, count)).T
    return Design(np.reshape(tested, (count, -1)).astype(float), adjusted, subjects, pairs)


def two_hips_twice(random, modes=6):
    parts = (SUBJECTS, 0.8), (HIPS, 0.6), (np.arange(96), 0.15)
    drawn = sum(size * random.normal(size=(96, modes))[rows] for rows, size in parts)
    return drawn / np.arange(1, modes + 1)


@pytest.mark.parametrize("unit", [SUBJECTS, HIPS], ids=["of a subject", "of a hip"])
def test_null_studies_are_significant_one_time_in_twenty(unit):
    random, found = np.random.default_rng(0), []
    for _ in range(500):
        shapes, own = two_hips_twice(random), design(random.integers(2, size=96)[unit], SUBJECTS)
        found.append([permutation_test(shapes, own, 59).p, slopes(shapes[:, :1], own)[0][0].p])
    assert all(0.02 < share < 0.085 for share in (np.array(found) <= 0.05).mean(0))


def test_the_same_studies_taken_row_by_row_are_significant_far_more_often():
    random = np.random.default_rng(0)
    designs = (design(random.integers(2, size=24)[SUBJECTS]) for _ in range(30))
    assert sum(permutation_test(two_hips_twice(random), d, 59).p <= 0.05 for d in designs) > 10


def test_the_permutation_test_agrees_with_counting_every_split():
    shapes = np.zeros((8, 4, 2))
    shapes[:, 0, 0] = [0, 1, 2, 3, 10, 11, 12, 13]
    found = permutation_test(shapes, design(np.repeat([0, 1], 4)))
    assert found.explained == pytest.approx(200 / 210)
    assert found.p == pytest.approx(2 / 70, abs=0.005)


def test_a_difference_in_a_small_mode_is_found():
    groups = np.arange(40) % 2
    shapes = np.random.default_rng(1).normal(size=(40, 30)) / np.arange(1, 31) ** 1.5
    shapes[:, 6] += 0.15 * groups
    found = permutation_test(shapes, design(groups))
    assert found.explained < 0.05
    assert found.p < 0.001


def test_a_slight_change_between_visits_shows_within_hips():
    shapes = two_hips_twice(np.random.default_rng(2)) + 0.2 * VISITS[:, None] * np.eye(6)[0]
    paired = design(VISITS, SUBJECTS, pairs=HIPS)
    assert permutation_test(shapes, paired).p < 0.001
    assert permutation_test(shapes, design(VISITS)).p > 0.05


def test_adjusting_removes_what_a_confounder_explains():
    random = np.random.default_rng(3)
    age = random.normal(size=24)[SUBJECTS]
    ill = age + random.normal(size=24)[SUBJECTS] / 2 > 0
    shapes = two_hips_twice(random) + 2 * age[:, None]
    assert permutation_test(shapes, design(ill, SUBJECTS)).p < 0.001
    adjusted = design(ill, SUBJECTS, [age])
    assert permutation_test(shapes, adjusted).p > 0.05
    assert slopes(shapes, adjusted)[0][0].p > 0.05
    assert not design(ill, SUBJECTS, [2.0 * ill]).estimable


def test_two_groups_give_welchs_error_and_pairs_the_paired_t_test():
    one, other = np.random.default_rng(4).normal(size=(2, 15)) * [[1], [3]]
    values, groups = np.append(one, other), np.repeat([0, 1], 15)
    [[effect]] = slopes(values[:, None], design(groups))
    assert effect.value / effect.error == pytest.approx(
        stats.ttest_ind(other, one, equal_var=False).statistic
    )
    people, paired = np.tile(np.arange(15), 2), stats.ttest_rel(other, one)
    [[effect]] = slopes(values[:, None], design(groups, people, pairs=people))
    assert effect.p == pytest.approx(paired.pvalue)
    assert effect.interval() == pytest.approx(tuple(paired.confidence_interval()))


def test_the_odds_ratio_is_that_of_a_two_by_two_table():
    exposed, ill = np.repeat([[0.0, 0, 1, 1], [0, 1, 0, 1]], [400, 100, 200, 300], 1)
    effect, spread = log_odds(exposed, design(ill)), exposed.std(ddof=1)
    assert np.exp(effect.value / spread) == pytest.approx(6)
    woolf = np.sqrt(1 / 400 + 1 / 100 + 1 / 200 + 1 / 300)
    assert effect.error / spread == pytest.approx(woolf, rel=0.01)
    assert np.isnan(log_odds(ill, design(ill)).value)


def test_holm():
    ps = holm(np.array([0.04, 0.01, np.nan, 0.03, 0.9]))
    assert ps == pytest.approx([0.09, 0.04, np.nan, 0.09, 0.9], nan_ok=True)


def test_folds_by_subject_do_not_class_a_hip_by_its_twin():
    random = np.random.default_rng(5)
    subjects = np.repeat(np.arange(40), 4)
    shapes = random.normal(size=(40, 50))[subjects] + 0.1 * random.normal(size=(160, 50))
    assert classify(shapes, subjects % 2, np.arange(160)).balanced > 0.95
    assert classify(shapes, subjects % 2, subjects).balanced < 0.7
    assert np.bincount(folds(subjects, 10, subjects % 2), subjects % 2).tolist() == [8] * 10


def test_twelve_groups_are_told_apart_along_their_axis():
    groups = np.arange(120) % 12
    shapes = np.random.default_rng(6).normal(size=(120, 5))
    shapes[:, 3] += 8 * groups
    assert classify(shapes, groups, np.arange(120)).right == 120
    assert np.corrcoef(shapes @ first_axis(shapes, groups), groups)[0, 1] > 0.99
    assert permutation_test(shapes, design(indicators(groups, 12)), 199).p == 1 / 200


def test_a_row_without_a_subject_stands_alone():
    assert numbered(["b", "", "a", "b", ""]).tolist() == [0, 1, 2, 0, 3]
