import numpy as np
import pytest
from scipy import stats

from aias_app.statistics.agreement import icc, reliability

# Shrout and Fleiss (1979), table 2: six targets and four judges.
JUDGES = [[9, 2, 5, 8], [6, 1, 3, 2], [8, 4, 6, 8], [7, 1, 2, 6], [10, 5, 6, 9], [6, 2, 4, 7]]


def ends(found):
    return found.value, found.low, found.high


@pytest.mark.parametrize(("scale", "shift"), [(1, 0), (1e-6, 1e3)])
def test_the_icc_is_shrout_and_fleiss_s(scale, shift):
    found = icc(np.array(JUDGES) * scale + shift)
    assert ends(found) == pytest.approx((0.290, 0.019, 0.761), abs=5e-4)


def test_bias_limits_and_errors_are_the_textbook_s():
    first, second = np.array([10.0, 20, 30, 40, np.nan]), np.array([11.0, 23, 29, 45, 3])
    found, spread = reliability(first, second, np.arange(5)), np.std([1, 3, -1, 5], ddof=1)
    assert (found.count, found.subjects, found.bias.value) == (4, 4, 2)
    assert ends(found.bias)[1:] == pytest.approx(stats.t.interval(0.95, 3, 2, spread / 2))
    limits = found.lower_limit.value, found.upper_limit.value
    assert limits == pytest.approx((2 - 1.96 * spread, 2 + 1.96 * spread))
    assert (found.error, found.detectable_change) == pytest.approx((4.5**0.5, 2.77 * 4.5**0.5))


def test_a_row_told_twice_narrows_no_interval():
    first, second = np.random.default_rng(0).multivariate_normal([0, 0], [[2, 1], [1, 2]], 40).T
    once = reliability(first, second, np.arange(40))
    twice = reliability(np.tile(first, 2), np.tile(second, 2), np.tile(np.arange(40), 2))
    assert ends(twice.bias) == pytest.approx(ends(once.bias))
    assert ends(twice.icc) == pytest.approx(ends(once.icc), abs=0.01)


def test_intervals_cover_with_two_hips_and_two_visits():
    random, subjects, covered = np.random.default_rng(0), np.repeat(np.arange(30), 4), []

    def alike(share):
        own, shared = random.normal(size=120), random.normal(size=30)[subjects]
        return share**0.5 * shared + (1 - share) ** 0.5 * own

    for _ in range(1000):
        truth = alike(0.8)
        found = reliability(truth + 0.5 * alike(0.5), truth + 0.5 * alike(0.5), subjects)
        wanted = (found.icc, 0.8), (found.bias, 0), (found.upper_limit, 1.96 * 0.5**0.5)
        covered.append([each.low <= value <= each.high for each, value in wanted])
    assert np.mean(covered, 0) == pytest.approx([0.95] * 3, abs=0.02)


@pytest.mark.parametrize(
    ("first", "second", "wanted"),
    [
        ([], [], np.nan),
        ([1], [2], np.nan),
        ([2, 2, 2], [2, 2, 2], np.nan),
        ([1, 2, 4], [1, 2, 4], 1),
        ([1, 2, 3], [2, 3, 4], 2 / 3),
        ([1, 1, 1], [2, 2, 2], 0),
    ],
)
@pytest.mark.parametrize("people", [1, 2, 3])
@pytest.mark.filterwarnings("error")
def test_degenerate_readings_give_a_value_or_none(first, second, wanted, people):
    subjects = np.arange(len(first)) % people
    found = reliability(np.array(first, float), np.array(second, float), subjects)
    assert found.icc.value == pytest.approx(wanted, nan_ok=True, abs=1e-9)
