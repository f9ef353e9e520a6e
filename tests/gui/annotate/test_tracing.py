import pytest
from numpy.testing import assert_allclose

from aias_app.gui.shell import home
from aias_app.study.editing import edits, review
from aias_app.study.state.study import Study


def test_a_trace_follows_the_edge_and_is_one_undo_step(bench):
    bench.add_films("a")
    bench.press("T")
    bench.click(*bench.rim([0, 60, 120]))
    assert bench.specimen.status == "to do" and not bench.document.study.curves()
    bench.double_click(bench.rim(180))
    outline = bench.outline
    assert (bench.specimen.id, bench.specimen.film, bench.specimen.status) == ("a", "a", "traced")
    assert_allclose(bench.radii(outline.points), 120, atol=1.5)
    assert_allclose(outline.points[[0, -1]], bench.rim([0, 180]), atol=2)
    assert len(outline.handles) < 12
    bench.press("Ctrl+Z")
    assert not bench.document.study.specimens


def test_shift_lays_a_plain_span_and_undo_takes_back_one_click(bench):
    bench.add_films("a")
    bench.press("T")
    points = [(100, 100), (200, 150), (300, 100), (300, 300), (200, 330)]
    bench.click(*points, shift=True)
    bench.press("Ctrl+Z", "Backspace", "L", "Return")
    assert_allclose(bench.outline.handles, points[:3], atol=1)
    assert bench.specimen.side == "left"


def test_a_click_on_the_start_closes(bench):
    bench.add_films("a")
    bench.press("T")
    bench.click(*bench.rim(range(0, 361, 60)))
    assert bench.outline.closed and bench.specimen.status == "traced"
    assert_allclose(bench.radii(bench.outline.points), 120, atol=1.5)


def test_a_discarded_trace_can_be_had_back_and_finished(bench):
    bench.add_films("a")
    bench.press("T")
    bench.click(*bench.rim([0, 60, 120]))
    bench.press("Esc")
    assert not bench.document.study.specimens
    bench.press("Ctrl+Z", "D")
    bench.click(bench.outline.points[-1], bench.rim(180))
    bench.press("Return")
    assert bench.specimen.status == "traced"
    assert_allclose(bench.outline.points[[0, -1]], bench.rim([0, 180]), atol=2)


def test_moving_on_finishes_the_trace_and_keeps_the_tool(bench):
    bench.add_films("a", "b")
    bench.press("T")
    bench.click(*bench.rim([0, 60, 120]))
    bench.press("N")
    bench.settle()
    assert bench.document.film == "b"
    bench.click(*bench.rim([0, 60, 120]))
    bench.press("Return", "T")
    bench.click(*bench.rim([180, 240, 300]))
    bench.press("Ctrl+2")
    traced = [(o.id, o.film, o.status) for o in bench.document.study.specimens.values()]
    assert traced == [("a", "a", "traced"), ("b", "b", "traced"), ("b (2)", "b", "traced")]


@pytest.mark.parametrize(
    "interruption",
    [
        lambda document: document.undo(),
        lambda document: document.reset(Study()),
        lambda document: document.edit("Remove", edits.remove_films, "a"),
    ],
)
def test_a_trace_does_not_come_back_once_its_outline_is_gone(bench, interruption):
    bench.add_films("a")
    bench.press("T")
    bench.click(*bench.rim([0, 60, 120]))
    interruption(bench.document)
    bench.press("E")
    assert not bench.document.study.specimens


def test_a_trace_that_was_excluded_midway_stays_so(bench):
    bench.add_films("a")
    bench.press("T")
    bench.click(*bench.rim([0, 60, 120]))
    bench.document.edit("Exclude", review.set_absent, "a", "excluded")
    bench.press("Return")
    assert bench.specimen.status == "excluded"


@pytest.mark.parametrize("ending", ["Return", "E"])
def test_a_redrawn_stretch_replaces_the_wrong_one_however_near_it_runs(bench, ending):
    bench.add_films("a")
    bench.add_arc()
    bench.drag(bench.rim(120), bench.rim(120, 80))
    dented = bench.outline
    bench.press("D")
    bench.click(*bench.rim([240, 210, 120, 30]))
    assert bench.outline == dented
    bench.press(ending)
    assert_allclose(bench.radii(bench.outline.points), 120, atol=1.5)
    assert_allclose(bench.outline.points[[0, -1]], bench.rim([0, 270]))
    bench.press("Ctrl+Z")
    assert bench.outline == dented


def test_closing_in_mid_trace_keeps_every_click(bench, open_window, tmp_path):
    bench.add_films("a")
    path = tmp_path / "hips.aias"
    bench.window.project.saver.save_as(path, home.claim(path))
    bench.press("T")
    bench.click(*bench.rim([0, 60, 120]))
    bench.press("Ctrl+Q")
    assert not bench.window.isVisible() and not bench.document.jobs.running

    window = open_window()
    window.open_paths([path])
    window.document.jobs.wait()
    again = type(bench)(window, tmp_path)
    again.settle()
    assert again.specimen.status == "to do" and "go on from its end" in again.page.hints.hint
    assert_allclose(again.outline.points[[0, -1]], again.rim([0, 120]), atol=2)
