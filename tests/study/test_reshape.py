import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st
from numpy.testing import assert_allclose

from aias_app.curves import polyline
from aias_app.study.editing import reshape
from aias_app.study.state.outline import WHOLE, Outline


def rim(degrees, radius=100.0):
    angles = np.radians(degrees)
    return radius * np.stack([np.cos(angles), np.sin(angles)], axis=-1)


def arc(**fields):
    return Outline(rim(range(0, 331, 30)), **{"smooth": True, **fields})


def angles(outline):
    return np.rint(np.degrees(np.arctan2(*outline.handles.T[::-1])) % 360).astype(int).tolist()


def test_a_moved_handle_leaves_trimmed_ends_in_place_and_carries_its_landmark():
    before = arc(trim=(0.1, 0.9), landmarks={"on": rim(150), "centre": (0, 0)})
    after = reshape.move_handle(before, 5, rim(150, 90))
    assert_allclose(after.points[[0, -1]], before.points[[0, -1]], atol=1e-9)
    nearest = polyline.points_at(after.points, polyline.project(after.points, rim(150))[0][0])
    assert_allclose(after.landmarks["on"], nearest)
    assert np.hypot(*nearest) == pytest.approx(90, abs=0.1)
    assert after.landmarks["centre"] == (0, 0)


def test_ends_cannot_pass_each_other():
    start, end = reshape.trim(arc(trim=(0, 0.5)), 0, rim(200)).trim
    assert (start, end) == pytest.approx((0.5 - reshape.SHORTEST, 0.5))


def test_a_handle_goes_into_the_closing_span():
    outline, index = reshape.insert_handle(arc(closed=True), rim(345))
    assert (index, angles(outline)[-2:]) == (12, [330, 345])


@pytest.mark.parametrize(
    ("closed", "stretch", "rejoins", "expected"),
    [
        (False, [45, 100, 255], True, [0, 30, 45, 100, 255, 270, 300, 330]),
        (False, [255, 100, 45], True, [0, 30, 45, 100, 255, 270, 300, 330]),
        (False, [45, 70, 100], False, [0, 30, 45, 70, 100]),
        (False, [285, 260, 200], False, [200, 260, 285, 300, 330]),
        (False, [330, 340], False, [*range(0, 331, 30), 340]),
        (False, [0, 350], False, [350, *range(0, 331, 30)]),
        (True, [45, 140, 255], True, [0, 30, 45, 140, 255, 270, 300, 330]),
        (True, [75, 5, 255], True, [5, 75, 90, 120, 150, 180, 210, 240, 255]),
    ],
)
def test_a_stretch_replaces_what_it_runs_beside(closed, stretch, rejoins, expected):
    assert angles(reshape.redraw(arc(closed=closed), rim(stretch), rejoins)) == expected


def test_a_stretch_of_a_polyline_is_as_smooth_as_it_was_drawn():
    redrawn = reshape.redraw(arc(smooth=False), rim([30, 90, 150]), True)
    assert_allclose(np.hypot(*redrawn.handles.T), 100, atol=0.1)
    assert len(redrawn.handles) > 30


@given(st.floats(0, 0.45), st.floats(0.55, 1), st.floats(0, 1), st.booleans())
def test_cutting_and_restarting_keep_the_shape(start, end, position, smooth):
    trimmed, ring = arc(trim=(start, end), smooth=smooth), arc(closed=True, smooth=smooth)
    cut = reshape.cut(trimmed)
    assert cut.trim == WHOLE
    assert_allclose(cut.points[[0, -1]], trimmed.points[[0, -1]], atol=1e-9)
    assert polyline.project(trimmed.points, cut.points)[1].max() < 0.6
    point = polyline.points_at(ring.points, position, closed=True)
    restarted = reshape.start_at(ring, point)
    assert_allclose(restarted.points[0], point)
    assert polyline.project(restarted.points, ring.points, closed=True)[1].max() < 1.2
