"""Exports by a user who stays on the Annotate step."""

import numpy as np
import pytest
from PySide6.QtCore import Qt
from PySide6.QtTest import QTest
from PySide6.QtWidgets import QApplication, QFileDialog

from aias_app.formats.model_file import load_model
from aias_app.formats.reading import read_specimens
from aias_app.formats.records import ReadOptions
from aias_app.gui.controls.format_dialog import FormatDialog
from aias_app.gui.shell import project
from aias_app.gui.shell.status import Meter
from aias_app.study.build import build
from aias_app.study.editing import edits, review

from making import altered, outline_of


@pytest.fixture
def export(desk, monkeypatch):
    """Chooses an entry of File > Export by its key."""
    desk.window.pages.turn_to("Annotate")

    def export(key, name):
        path = desk.folder / name
        monkeypatch.setattr(QFileDialog, "getSaveFileName", lambda *_: (str(path), ""))
        QTest.keyClick(desk.window.windowHandle(), Qt.Key.Key_F, Qt.KeyboardModifier.AltModifier)
        for letter in ("e", key):
            QTest.keyClick(QApplication.activePopupWidget(), letter)
        return path

    return export


def add(desk, outlines):
    desk.document.edit("Add", edits.add_specimens, outlines)


def test_scores_and_model_are_built_when_asked_for_and_never_stale(desk, export):
    add(desk, desk.outlines())
    for excluded in ([], list(desk.document.study.specimens)[:2]):
        desk.document.edit("Exclude", review.set_absent, excluded, "excluded")
        table = export("s", "scores.csv")
        desk.settle()
        scores = np.genfromtxt(table, delimiter=",", skip_header=1, usecols=(1, 2))
        expected = [
            *build(desk.document.study.curves()).scores[:, :2],
            *[[np.nan] * 2] * len(excluded),
        ]
        assert table.read_text().count(",excluded\n") == len(excluded)
        np.testing.assert_allclose(scores, expected, atol=1e-3)
    said = desk.window.statusBar().currentMessage()
    assert "8 curves on this project's own model, without 2 excluded" in said
    desk.document.undo()
    model = export("m", "ours.aiasmodel")
    desk.settle()
    assert load_model(model).curve_count == 10
    assert desk.window.pages.name == "Annotate"


def test_a_grave_finding_is_told_with_the_export(desk, export):
    first, *rest = desk.outlines(12)
    add(desk, [altered(first, handles=outline_of(first).handles * [-1, 1]), *rest])
    export("s", "scores.csv")
    desk.settle()
    assert "Check scores.csv. Mirror images" in desk.notices
    desk.answer("Go to Model")
    assert desk.window.pages.name == "Model"


@pytest.mark.parametrize(
    ("count", "closed", "cause"), [(2, False, "needs 3 finished"), (5, True, "open and closed")]
)
def test_an_export_that_cannot_be_made_says_why(desk, export, count, closed, cause):
    first, *rest = desk.outlines(count)
    add(desk, [altered(first, closed=closed), *rest])
    table = export("s", "scores.csv")
    desk.settle()
    assert cause in desk.notices and not table.exists()


def test_a_running_export_holds_the_window_open_until_it_is_stopped(desk, export, monkeypatch):
    add(desk, desk.outlines())
    asked = []
    monkeypatch.setattr(project, "ask", lambda _, question, *rest: asked.append(question))
    go = desk.hold_search()
    table = export("s", "scores.csv")
    assert not desk.window.close()
    assert asked == ["An export is still running."]

    meter = desk.window.findChild(Meter)
    desk.wait_until(meter.isVisible)
    desk.click(meter.stop)
    go.set()
    desk.settle()
    assert desk.window.statusBar().currentMessage() == "Nothing was exported."
    assert not table.exists()


def test_marks_go_to_another_tool(desk, export, monkeypatch):
    add(desk, desk.outlines())
    monkeypatch.setattr(QFileDialog, "getExistingDirectory", lambda *_: str(desk.folder))
    path = export("a", "marks.tps")
    dialog = desk.window.findChild(FormatDialog)
    QTest.keyClicks(dialog.kinds, "T")
    desk.click(dialog.confirm)
    desk.settle()
    again = read_specimens([path], ReadOptions()).curves
    np.testing.assert_allclose([each.points for each in again], desk.result.marks, atol=1e-3)
