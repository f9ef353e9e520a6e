import numpy as np
import pytest
from numpy.testing import assert_allclose
from PySide6.QtTest import QTest

from aias_app.study.editing import edits
from aias_app.study.state.outline import WHOLE

from making import outline_of, traced


@pytest.mark.parametrize("with_image", [True, False])
def test_a_drag_moves_one_handle_in_one_undo_step(bench, with_image):
    if with_image:
        bench.add_films("a")
    bench.add_arc()
    before, shown = bench.outline, []
    bench.editor.changed.connect(lambda: shown.append(bench.editor.outline))
    bench.drag(bench.rim(90), bench.rim(90, 135), release=False)
    assert bench.outline is before
    assert bench.radii(shown[-1].points).max() > 134
    bench.mouse(QTest.mouseRelease, bench.rim(90, 135))
    assert_allclose(bench.radii(bench.outline.handles), [120] * 3 + [135] + [120] * 6, atol=1)
    bench.press("Ctrl+Z")
    assert bench.outline == before


def test_escape_drops_a_drag_and_keys_wait_for_its_end(bench):
    bench.add_arc()
    before = bench.outline
    bench.drag(bench.rim(90), bench.rim(90, 135), release=False)
    bench.press("V", "Esc")
    bench.mouse(QTest.mouseRelease, bench.rim(90, 135))
    assert bench.editor.outline is before


def test_an_end_trims_along_the_curve_and_back(bench):
    bench.add_arc()
    bench.drag(bench.rim(0), bench.rim(45, 100))
    assert bench.outline.trim == pytest.approx((1 / 6, 1), abs=0.005)
    bench.drag(bench.rim(270), bench.rim(225))
    assert bench.outline.trim == pytest.approx((1 / 6, 5 / 6), abs=0.005)
    bench.drag(bench.rim(45), bench.rim(-5))
    bench.drag(bench.rim(225), bench.rim(275))
    assert bench.outline.trim == WHOLE


def test_shift_pulls_an_end_off_the_curve(bench):
    bench.add_arc(trim=(0, 5 / 6))
    bench.drag(bench.rim(225), bench.rim(230, 90), shift=True)
    assert_allclose(bench.outline.points[-1], bench.rim(230, 90), atol=1)


def test_points_are_added_and_deleted(bench):
    bench.add_arc()
    bench.double_click(bench.rim(45))
    assert_allclose(bench.outline.handles[2], bench.rim(45), atol=1)
    bench.drag(bench.rim(105), bench.rim(105, 100))
    assert_allclose(bench.outline.handles[5], bench.rim(105, 100), atol=1)
    bench.double_click(bench.rim(105, 100))
    bench.click(bench.rim(45))
    bench.press("Del")
    assert_allclose(bench.outline.handles, bench.rim(range(0, 271, 30)))
    bench.choose(bench.rim(270), "Delete point")
    assert_allclose(bench.outline.handles, bench.rim(range(0, 241, 30)))


def test_the_last_three_points_stay(bench):
    bench.add_arc(degrees=[0, 90, 180])
    bench.double_click(bench.rim(90))
    assert len(bench.outline.handles) == 3
    assert bench.window.notices.texts == ["An outline needs at least 3 points."]


def test_reverse_close_start_and_open(bench):
    bench.add_arc()
    bench.press("V")
    assert_allclose(bench.outline.points[0], bench.rim(270))
    bench.press("O")
    bench.choose(bench.rim(100), "Start here")
    assert bench.outline.closed and bench.outline.keep_start
    assert_allclose(bench.outline.points[0], bench.rim(100), atol=1)
    bench.choose(bench.rim(195), "Open here")
    assert_allclose(bench.outline.points[[0, -1]], bench.rim([180, 210]))


def test_a_dense_curve_pans_until_it_is_smoothed(bench):
    bench.add_arc(degrees=np.linspace(0, 270, 5000), smooth=False)
    before = bench.outline
    bench.drag(bench.rim(90), bench.rim(90, 110))
    assert bench.outline is before
    bench.press("S")
    assert len(bench.outline.handles) < 10
    assert_allclose(bench.radii(bench.outline.points), 120, atol=0.6)


@pytest.mark.parametrize(("scale", "offset"), [(1e-8, 0), (1, 1e6), (1e5, 0)])
def test_any_coordinates_can_be_edited(bench, scale, offset):
    points = bench.rim(range(0, 271, 30)) * scale + offset
    bench.document.edit("Add", edits.add_specimens, [traced("a", points)])
    bench.document.select("a")
    bench.settle()
    bench.drag(points[0], points[3])
    assert bench.outline.trim == pytest.approx((1 / 3, 1), abs=0.005)


@pytest.mark.parametrize("points", [[], [(1, 1)], [(1, 1)] * 3, [(0, 0), (np.nan, 1), (2, 0)]])
def test_a_broken_curve_bears_every_tool(bench, points):
    bench.document.edit("Add", edits.add_specimens, [traced("a", points, smooth=True)])
    bench.document.select("a")
    bench.settle()
    for key in "TDMWZE":
        bench.press(key)
        bench.click((1, 1))
    assert "a" in bench.document.study.specimens


def test_a_click_picks_another_curve_of_the_film(bench):
    bench.add_films("a")
    bench.add_arc("upper", range(200, 341, 35))
    bench.add_arc("lower", range(20, 161, 35))
    bench.click(bench.rim(250))
    assert bench.specimen.id == "upper"


def test_closing_and_reversing_keep_the_trim_on_every_selected_curve(bench):
    for name in "ab":
        bench.add_arc(name, trim=(1 / 9, 8 / 9))
    bench.document.select(["a", "b"])
    bench.press("O")
    assert all(outline_of(each).closed for each in bench.document.study.specimens.values())
    bench.press("O", "V")
    for each in map(outline_of, bench.document.study.specimens.values()):
        assert_allclose(each.points[[0, -1]], bench.rim([240, 30]), atol=1)
