from dataclasses import replace

from numpy.testing import assert_allclose
from PySide6.QtCore import Qt
from PySide6.QtTest import QTest

from aias_app.curves.protocol import SOLE
from aias_app.curves.protocols import FEMUR_LANDMARKS
from aias_app.gui.annotate.landmarks import LandmarkPanel
from aias_app.study.editing.protocols import set_landmark_names
from aias_app.study.proposals import without_proposed

LEFT = Qt.MouseButton.LeftButton


def test_the_template_is_asked_for_in_order(bench):
    bench.add_arc()
    bench.document.edit("Template", set_landmark_names, SOLE, ("<b>a</b>", "b", "c"))
    bench.press("M")
    assert "&lt;b&gt;a" in bench.page.hints.text()
    bench.click(bench.rim(20, 126))
    bench.press("Space")
    bench.click(bench.rim(200, 114))
    assert list(bench.outline.landmarks) == ["<b>a</b>", "c"]
    assert_allclose([*bench.outline.landmarks.values()], bench.rim([20, 200]), atol=1)

    bench.press("Backspace", "Backspace")
    bench.click(bench.rim(100))
    assert list(bench.outline.landmarks) == ["<b>a</b>", "b"]

    rows = bench.page.findChild(LandmarkPanel).list
    QTest.mouseClick(rows.viewport(), LEFT, pos=rows.visualItemRect(rows.item(0)).center())
    bench.click(bench.rim(50))
    assert_allclose(bench.outline.landmarks["<b>a</b>"], bench.rim(50), atol=1)


def test_backspace_over_the_canvas_does_not_reach_the_list(bench):
    bench.add_arc(landmarks={"tip": (320, 200)})
    bench.press("M")
    bench.window.listing.table.setFocus()
    bench.move(bench.rim(45))
    bench.press("Backspace")
    assert bench.outline.landmarks == {}


def test_a_new_landmark_is_named_and_joins_the_template(bench):
    bench.add_arc()
    bench.press("M")
    bench.click(bench.rim(45))
    bench.answer("tip")
    assert bench.document.study.protocol.structures[0].landmarks == ("tip",)
    bench.press("E")
    bench.drag(bench.rim(45), bench.rim(75, 100))
    assert_allclose(bench.outline.landmarks["tip"], bench.rim(75), atol=1)
    bench.double_click(bench.rim(75))
    assert not bench.outline.landmarks


def test_the_protocol_dialog_renames_orders_and_refuses_twins(bench):
    bench.add_arc(landmarks={"a": (320, 200), "b": (200, 320)})
    panel = bench.page.findChild(LandmarkPanel)
    QTest.mouseClick(panel.edit_button, LEFT)
    dialog = bench.dialog
    dialog.tree.setCurrentItem(dialog.tree.topLevelItem(0).child(1))
    dialog.edits["up"].trigger()
    for name in ("a", "base"):
        dialog.name.selectAll()
        QTest.keyClicks(dialog.name, name)
        QTest.keyClick(dialog.name, Qt.Key.Key_Return)
        assert name == "base" or dialog.error.text() == "Two landmarks are named a."
    assert bench.document.study.protocol.structures[0].landmarks == ("base", "a")
    assert bench.outline.landmarks == {"a": (320, 200), "base": (200, 320)}

    QTest.mouseClick(panel.edit_button, LEFT)
    bench.dialog.starts[0].trigger()
    QTest.keyClick(bench.dialog, Qt.Key.Key_Return)
    assert bench.document.study.protocol.structures[0].landmarks == tuple(FEMUR_LANDMARKS)
    assert len(bench.outline.landmarks) == 2


def proposed_on_three_arcs(bench):
    for name, start in (("d", 40), ("c", 25), ("b", 10)):
        bench.add_arc(name, range(start, start + 271, 30))
    bench.add_arc("a", landmarks={"near": bench.rim(60), "far": bench.rim(200)})
    bench.press("M")
    panel = bench.page.findChild(LandmarkPanel)
    QTest.mouseClick(panel.propose_button, LEFT)
    bench.settle()
    return panel, lambda name: bench.document.study.specimens[name].outlines[SOLE].landmarks


def test_proposals_are_moved_left_out_and_accepted(bench):
    panel, placed = proposed_on_three_arcs(bench)
    assert (bench.document.current, placed("b")) == ("b", {})
    bench.drag(bench.rim(70), bench.rim(90))
    bench.press("Return")
    assert_allclose([placed("b")["near"], placed("b")["far"]], bench.rim([90, 210]), atol=1.5)
    study = bench.document.study
    judges = {
        each.name: each.curves[SOLE] for each in without_proposed(study.configurations(), study)
    }
    assert list(judges["b"].landmarks) == ["near"]
    assert bench.document.current == "c"
    bench.press("Space", "Return")
    assert list(placed("c")) == ["far"]
    assert panel.all_button.text() == "Accept all 1"
    QTest.mouseClick(panel.all_button, LEFT)
    assert_allclose(placed("d")["near"], bench.rim(100), atol=1.5)
    assert not panel.all_button.isVisible()
    bench.document.undo()
    assert (placed("d"), panel.all_button.isVisible()) == ({}, True)


def test_proposals_follow_a_changed_outline_and_go_with_a_renamed_landmark(bench):
    panel, placed = proposed_on_three_arcs(bench)
    bench.editor.apply("Grow", lambda old: replace(old, handles=bench.rim(range(10, 281, 30), 130)))
    bench.press("Return")
    assert_allclose(bench.radii([*placed("b").values()]), 130, atol=0.5)
    bench.document.edit("List", set_landmark_names, SOLE, ("tip", "far"), {"near": "tip"})
    assert not panel.all_button.isVisible()
