import numpy as np
import pytest

from aias_app.curves.alignment import as_points
from aias_app.curves.topology import Part, Topology

TOPOLOGY = Topology((Part("ring", "closed", 8), Part("rod", "open", 4), Part("dot", "point")))
RING = np.exp(2j * np.pi * np.arange(8) / 8)
MARKS = np.r_[RING, 5 + np.arange(4), 9j]


def test_parts_follow_each_other():
    assert TOPOLOGY.slices == {"ring": slice(0, 8), "rod": slice(8, 12), "dot": slice(12, 13)}
    assert np.flatnonzero(TOPOLOGY.mask(["dot", "rod"])).tolist() == [8, 9, 10, 11, 12]
    assert TOPOLOGY.only(["dot", "rod"]).slices == {"rod": slice(0, 4), "dot": slice(4, 5)}


@pytest.mark.parametrize("width", [0, 1.5])
def test_normals_owe_nothing_to_other_parts(width):
    assert TOPOLOGY.normals(MARKS, width) == pytest.approx(np.r_[-RING, [1j] * 5])


def test_smoothing_wraps_round_a_closed_part_and_stays_in_it():
    smoothed = TOPOLOGY.smooth(np.eye(13)[0], 1)
    assert smoothed[7] == pytest.approx(smoothed[1])
    assert smoothed[:8].sum() == pytest.approx(1)
    assert not smoothed[8:].any()


def test_lines_close_rings_and_break_between_structures():
    points = as_points(MARKS)
    expected = np.vstack([points[:8], points[:1], [np.nan, np.nan], points[8:12]])
    np.testing.assert_array_equal(TOPOLOGY.lines(points[None])[0], expected)
    assert TOPOLOGY.dots(points).tolist() == [[0, 9]]
    assert TOPOLOGY.only(["dot"]).lines(points[12:]).shape == (0, 2)
