import numpy as np
import pytest

from aias_app.curves.polyline import project
from aias_app.curves.spline import STEPS, handles_for, through


def on_circle(degrees, radius=100.0):
    angles = np.radians(degrees)
    return radius * np.stack([np.cos(angles), np.sin(angles)], 1)


@pytest.mark.parametrize("closed", [False, True])
def test_passes_through_its_handles_either_way_round(closed):
    handles = np.random.default_rng(0).uniform(0, 100, (7, 2))
    points = through(handles, closed)
    np.testing.assert_allclose(points[::STEPS], handles)
    assert project(points, through(handles[::-1], closed), closed)[1].max() < 1e-9


@pytest.mark.parametrize("closed", [False, True])
def test_unevenly_spaced_handles_on_a_circle_give_the_circle(closed):
    points = through(on_circle([0, 40, 130, 190, 275]), closed)
    np.testing.assert_allclose(np.hypot(*points.T), 100, atol=0.05)


def test_a_moved_handle_changes_two_spans_on_either_side():
    handles = on_circle(np.arange(10) * 30)
    moved = handles.copy()
    moved[5] += 9
    changed = np.flatnonzero(np.abs(through(handles) - through(moved)).max(1) > 1e-9)
    assert (changed[0], changed[-1]) == (3 * STEPS + 1, 7 * STEPS - 1)


def test_two_handles_give_a_line_and_repeated_ones_a_corner():
    np.testing.assert_allclose(through([[0, 0], [10, 5]]) @ [1, -2], 0, atol=1e-12)
    corner = through([[0, 0], [10, 0], [10, 0], [10, 10]])
    assert project(np.array([[0, 0], [10, 0], [10, 10.0]]), corner)[1].max() < 1e-9


def test_the_shape_that_projects_depend_on_is_unchanged():
    points = through([[0, 0], [40, 10], [42, 14], [10, 50], [-30, 20]])
    middles = [[23.1314, -1.517], [41.0801, 11.9601], [34.7268, 35.9001], [-16.0, 43.0]]
    np.testing.assert_allclose(points[STEPS // 2 :: STEPS], middles, atol=1e-4)


@pytest.mark.parametrize("closed", [False, True])
@pytest.mark.parametrize("seed", range(5))
def test_few_handles_give_a_dense_path_back(closed, seed):
    rng = np.random.default_rng(seed)
    degrees = np.linspace(0, 360 if closed else 300, 900, endpoint=False)
    waves = np.cos(np.radians(degrees)[:, None] * [2, 3, 5] + rng.uniform(0, 6, 3))
    dense = on_circle(degrees) * (1 + waves @ rng.uniform(0, 0.15, 3))[:, None]
    handles = handles_for(dense, closed, 0.5)
    assert len(handles) < 36
    np.testing.assert_allclose(handles[0], dense[0])
    assert project(through(handles, closed), dense, closed)[1].max() < 0.52
    assert project(dense, through(handles, closed), closed)[1].max() < 0.52
