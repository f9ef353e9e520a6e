import threading
from dataclasses import replace

import numpy as np
import pytest
from PySide6.QtCore import Qt
from PySide6.QtTest import QTest

from aias_app.correspondence.methods import METHODS
from aias_app.curves.synthetic.leaf import leaves
from aias_app.gui.modelling import builder, exports, views, work
from aias_app.study.build import build, finish
from aias_app.study.editing import edits

from making import alter, altered, outline_of


def nudge(desk):
    name = next(iter(desk.document.study.specimens))
    desk.document.edit("Trim", alter, name, trim=(0.01, 1))


def test_a_sample_shows_a_model_unasked_and_stays_unedited(desk):
    desk.window.project.open_sample("femurs")
    desk.settle()
    study = desk.document.study
    np.testing.assert_allclose(desk.result.marks, build(study.curves(), study.settings).marks)
    assert all(panel.isVisible() and panel.view.chart.layers for panel in desk.board.panels)
    assert not desk.document.history.undo_label


def test_every_view_draws_every_method(desk):
    outlines = [
        altered(o, landmarks={"a": outline_of(o).points[len(outline_of(o).points) // 2]})
        for o in desk.outlines(4)
    ]
    for method in METHODS:
        desk.open(outlines, method=method, marks=16, time_limit=0.05)
        desk.click(desk.bar.run_button)
        desk.settle()
        assert desk.result.settings.method == method
        for panel in desk.board.panels:
            for tab in range(panel.tabs.count()):
                panel.tabs.setCurrentIndex(tab)
                panel.draw()
                panel.repaint()
                assert panel.view.chart.layers


def test_a_small_set_follows_edits_but_only_while_in_view(desk):
    desk.open()
    first = desk.result
    nudge(desk)
    assert desk.bar.stale.isVisible()
    desk.settle()
    assert not desk.bar.stale.isVisible()
    assert (second := desk.result).dl != first.dl

    desk.window.pages.turn_to("Annotate")
    desk.document.undo()
    desk.settle()
    assert desk.result is second
    desk.window.pages.turn_to("Model")
    desk.settle()
    assert desk.result.dl == pytest.approx(first.dl)


def test_curves_that_are_left_out_are_counted(desk):
    first, *rest = desk.outlines()
    desk.open([altered(first, status="excluded"), *rest])
    assert desk.page.figures.counts.text().startswith("9 of 10 curves")


def test_a_note_outdates_nothing(desk):
    desk.open()
    desk.document.edit("Note", edits.update_specimens, desk.result.names[0], note="seen")
    assert not (desk.builder.stale or desk.builder.waiting)


def test_a_large_set_waits_for_run(desk, monkeypatch):
    monkeypatch.setattr(builder, "SMALL_SET", 5)
    desk.open()
    assert desk.page.absence.text() == "Press Run to build the model."
    QTest.keyClick(desk.window.windowHandle(), Qt.Key.Key_F5)
    desk.settle()
    nudge(desk)
    desk.settle()
    assert desk.bar.stale.isVisible()


def test_an_edit_during_a_run_leaves_its_result_stale(desk, monkeypatch):
    monkeypatch.setattr(builder, "SMALL_SET", 5)
    desk.open()
    go = desk.hold_search()
    desk.click(desk.bar.run_button)
    nudge(desk)
    go.set()
    desk.settle()
    assert desk.result
    assert desk.bar.stale.isVisible()


def test_panels_are_live_and_pause_holds_the_search(desk):
    desk.open()
    finished, go = desk.result, desk.hold_search()
    desk.click(desk.bar.run_button)
    desk.wait_until(lambda: len(desk.builder.history) == 2 and desk.board.drawn)
    assert desk.board.state.dl == pytest.approx(finished.history[0, 1])
    assert len(desk.board.search.view.chart.layers[0].points) == 2

    desk.click(desk.bar.pause_button)
    go.set()
    QTest.qWait(150)
    assert (desk.bar.status.text(), desk.bar.pause_button.text()) == ("Paused", "Resume")
    assert len(desk.builder.history) <= 3
    desk.click(desk.bar.pause_button)
    desk.settle()
    assert desk.result is not finished
    np.testing.assert_array_equal(desk.result.positions, finished.positions)


@pytest.mark.parametrize("paused", [False, True])
def test_closing_during_a_run_ends_it(desk, monkeypatch, paused):
    desk.open(desk.outlines(24), method="mdl-classic")
    desk.click(desk.bar.run_button)
    desk.wait_until(lambda: bool(desk.builder.history))
    if paused:
        desk.click(desk.bar.pause_button)
    assert desk.window.close()
    assert not desk.document.jobs.running
    assert desk.result is None


def test_another_project_gets_nothing_of_a_run_on_the_last(desk):
    desk.open()
    go = desk.hold_search()
    desk.click(desk.bar.run_button)
    go.set()
    desk.open(desk.outlines(2))
    assert desk.result is None
    assert "needs 3 finished curves or more, and there are 2" in desk.page.absence.text()
    assert desk.page.absence.isVisible()


def test_a_stop_while_finishing_is_prompt_and_keeps_those_searched(desk, monkeypatch):
    monkeypatch.setitem(METHODS, "mdl", replace(METHODS["mdl"], most_curves=6))
    monkeypatch.setattr(builder, "SMALL_SET", 5)
    go = threading.Event()

    def slow_at_the_end(*arguments):
        result = finish(*arguments)
        if len(result.names) == 10:
            go.wait(20)
        return result

    monkeypatch.setattr(work, "finish", slow_at_the_end)
    desk.open(method="mdl")
    desk.click(desk.bar.run_button)
    desk.wait_until(lambda: desk.bar.status.text() == "Finishing")
    desk.click(desk.bar.stop_button)
    desk.wait_until(lambda: desk.result is not None)
    go.set()
    desk.settle()
    assert len(desk.result.names) == 6
    assert desk.bar.status.text() == "Stopped, without 4 curves"
    monkeypatch.setattr(exports, "ask", lambda *_: None)
    assert not desk.export(desk.page.exports.scores, "scores.csv").exists()


def test_the_timeline_replays_the_search(desk):
    desk.open(method="combined")
    timeline, history = desk.page.timeline, desk.result.history
    QTest.keyClick(timeline.slider, Qt.Key.Key_Home)
    desk.settle()
    assert desk.board.state.dl == pytest.approx(history[0, 1])
    assert np.abs(desk.board.warps.view.chart.layers[0].points[..., 1]).max() < 1e-6

    timeline.slider.setValue(len(history) - 3)
    timeline.play.trigger()
    desk.wait_until(lambda: desk.board.state is desk.builder.outcome.state)


def test_a_failure_says_why_and_keeps_the_last_model(desk):
    desk.open()
    kept = desk.result
    desk.choose(desk.page.choices.method, "Hand-built")
    assert "needs a landmark" in desk.notices
    assert desk.result is kept
    assert desk.bar.stale.isVisible()
    desk.document.undo()
    desk.settle()
    assert desk.page.choices.method.currentText() == "Anatomical"
    assert "needs a landmark" not in desk.notices


def test_closed_curves_are_one_choice(desk):
    outlines = [altered(each, closed=False) for each in desk.outlines(6, kind=leaves)]
    desk.open([altered(outlines[0], closed=True), *outlines[1:]])
    assert "open and closed curves cannot share a model" in desk.page.absence.text()
    assert desk.page.choices.kind.currentIndex() == -1
    desk.choose(desk.page.choices.kind, "Closed curves")
    assert desk.result.topology.parts[0].closed


def test_expert_settings_are_folded_away_and_reach_the_search(desk):
    desk.open()
    form = desk.page.choices.form
    assert not form.isVisible()
    desk.click(desk.bar.expert_button)
    form.marks.selectAll()
    QTest.keyClicks(form.marks, "40\r")
    QTest.keyClick(form.alignment, Qt.Key.Key_Down)
    QTest.keyClick(form.dimension, Qt.Key.Key_Up)
    QTest.keyClick(form.guard, Qt.Key.Key_Space)
    desk.settle()
    used = desk.result.settings
    assert (used.marks, used.alignment, used.dimension, used.guard) == (40, "rigid", 3, False)
    desk.document.undo()
    assert form.guard.isChecked()


def test_a_sample_of_many_curves_says_so_and_holds_the_selected_one(desk, monkeypatch):
    monkeypatch.setattr(views, "MOST_LINES", 4)
    desk.open(desk.outlines(45), marks=16)
    panel = desk.board.curves
    assert panel.note.text() == "A sample: 4 of 45 curves."
    assert panel.printed().title.endswith("(4 of 45 curves)")
    absent = next(n for n in desk.result.names if n not in panel.view.chart.layers[0].ids)
    desk.document.select(absent)
    desk.settle()
    assert absent in panel.view.chart.layers[0].ids
    assert len(panel.view.chart.layers[0].ids) == 4


def test_curves_of_one_shape_have_no_modes(desk):
    [one] = desk.outlines(1)
    desk.open([altered(one, id=name) for name in "abc"], method="arc-length")
    assert "no modes" in desk.board.strip.note.text()
    assert not len(desk.board.sliders.scores)


def test_a_panel_enlarges_until_escape(desk):
    desk.open()
    desk.board.warps.enlarge.trigger()
    assert [panel for panel in desk.board.panels if panel.isVisible()] == [desk.board.warps]
    QTest.keyClick(desk.window.windowHandle(), Qt.Key.Key_Escape)
    assert all(panel.isVisible() for panel in desk.board.panels)


def test_a_picked_curve_is_selected_and_the_sliders_can_take_its_scores(desk):
    desk.open()
    plot, row = desk.board.scores.view.plot, int(np.abs(desk.result.scores[:, 0]).argmax())
    desk.click(plot.viewport(), pos=plot.to_screen(desk.result.scores[row, :2]))
    assert desk.document.selection == (desk.result.names[row],)
    desk.board.to_curve.trigger()
    np.testing.assert_allclose(desk.board.sliders.scores, desk.result.scores[row], atol=0.006)
    desk.board.to_mean.trigger()
    assert not desk.board.sliders.scores.any()
