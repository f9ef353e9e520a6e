import numpy as np
import pytest

from aias_app.curves.topology import Topology
from aias_app.model.placement import coverage


def with_gaps(*rows):
    gaps = np.array(rows, dtype=float)
    return np.c_[np.zeros(len(gaps)), gaps.cumsum(1) / gaps.sum(1, keepdims=True)]


@pytest.mark.parametrize(
    ("first_gaps", "widest", "widest_mean", "collapsed"),
    [
        ([2.25] + [1] * 9, 2, 1.1, False),
        ([9] + [1] * 9, 5, 1.4, True),
        ([2.25] * 10, 2, 2, True),
    ],
)
def test_one_wide_gap_or_a_shared_one_is_a_collapse(first_gaps, widest, widest_mean, collapsed):
    found = coverage(
        with_gaps(*([gap] + [1] * 9 for gap in first_gaps)), Topology.single(11, False)
    )
    assert (found.widest_gap, found.widest_mean_gap) == pytest.approx((widest, widest_mean))
    assert found.collapsed == collapsed
