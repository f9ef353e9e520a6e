"""A protocol leads through the parts, the sides and the films."""

import numpy as np
import pytest
from numpy.testing import assert_allclose
from PySide6.QtCore import QPoint, Qt
from PySide6.QtTest import QTest
from PySide6.QtWidgets import QFileDialog, QPushButton

from aias_app.curves.protocol import FreePoint, Protocol, Structure
from aias_app.gui.annotate.parts import Offer, PartsPanel
from aias_app.gui.protocols.dialog import ProtocolDialog
from aias_app.study.editing import edits, review
from aias_app.study.editing.protocols import choose_protocol

LEFT = Qt.MouseButton.LeftButton
ARCH, ROOF = [(40, 300), (80, 150), (140, 300)], [(60, 130), (85, 115), (110, 130)]
POINTS = Protocol("Face", (), (FreePoint("a"), FreePoint("b"), FreePoint("c")))


def other_half(points):
    return [(400 - x, y) for x, y in points]


def trace(bench, points):
    bench.click(*points, shift=True)
    bench.press("Return")


def in_hand(bench):
    return bench.document.current, bench.document.part


@pytest.fixture
def hips(bench):
    bench.add_films("a", "b")
    QTest.mouseClick(bench.page.findChild(Offer).buttons["Whole hip"], LEFT)
    bench.settle()
    bench.press("T")
    return bench


def test_both_hips_and_the_next_film_take_no_choice_of_part_or_side(hips):
    assert hips.page.findChild(PartsPanel).diagram.isVisible()
    assert not hips.page.findChild(Offer).isVisible()
    for place in (other_half, list):
        trace(hips, place(ARCH))
        trace(hips, place(ROOF))
        hips.click(*place([(150, 200)]))
    study = hips.document.study
    assert_allclose(study.specimens["a_left"].outlines["femur"].handles, other_half(ARCH), atol=1)
    assert_allclose(study.specimens["a_right"].reading.points["teardrop"], (150, 200), atol=1)
    assert [study.missing(each) for each in study.specimens_on("a")] == [[], []]
    assert "complete" in hips.page.hints.hint
    hips.press("Space")
    hips.settle()
    assert in_hand(hips) == ("b_right", "femur") and "right femur" in hips.page.hints.hint
    hips.document.select("a_left")
    hips.settle()
    hips.click((200, 380))
    assert hips.document.study.specimens == study.specimens and "Drag" in hips.page.hints.hint


def test_the_space_bar_leads_on_from_the_list_too(hips):
    hips.press("E")
    hips.window.listing.table.setFocus()
    hips.press("Space")
    trace(hips, ARCH)
    assert list(hips.document.study.specimens["a_right"].outlines) == ["femur"]


def test_a_mirrored_film_has_its_sides_the_other_way_round(hips):
    hips.document.edit("Mirror", edits.update_films, "a", mirrored=True)
    trace(hips, ARCH)
    assert in_hand(hips) == ("a_left", "sourcil")


def test_a_change_of_side_keeps_the_ids_truthful(hips):
    trace(hips, ARCH)
    hips.press("L")
    rows = {each.id: (each.side, each.status) for each in hips.document.study.specimens_on("a")}
    assert rows == {"a_left": ("left", "traced"), "a_right": ("right", "to do")}
    trace(hips, ROOF)
    assert in_hand(hips) == ("a_left", "teardrop")


def test_one_part_is_traced_again(hips):
    trace(hips, ARCH)
    trace(hips, ROOF)
    rows = hips.page.findChild(PartsPanel).list
    QTest.mouseClick(rows.viewport(), LEFT, pos=rows.visualItemRect(rows.item(0)).center())
    hips.press("Shift+T")
    assert list(hips.specimen.outlines) == ["sourcil"]
    trace(hips, ARCH[::-1])
    assert_allclose(hips.specimen.outlines["femur"].handles, ARCH[::-1], atol=1)
    assert in_hand(hips) == ("a_right", "teardrop")


def test_a_zoomed_view_follows_to_the_other_side(hips):
    trace(hips, ARCH)
    hips.canvas.viewport.frame(np.array(ARCH, dtype=float))
    hips.press("Space", "Space")
    assert in_hand(hips) == ("a_left", "femur")
    assert_allclose(hips.canvas.viewport.centre, (309, 225))


def test_an_own_protocol_is_made_saved_and_dropped_on_another_project(bench, monkeypatch):
    bench.add_films("a")
    (dialog := ProtocolDialog(bench.document, bench.window)).open()
    for kind, name in (("landmark", "tip"), ("point", "notch")):
        dialog.edits[kind].trigger()
        QTest.keyClicks(dialog.name, name)
    QTest.keyClicks(dialog.guide, "Its top.")
    QTest.mouseClick(dialog.paired, LEFT, pos=QPoint(8, dialog.paired.height() // 2))
    path = bench.folder / "own.aiasprotocol"
    monkeypatch.setattr(QFileDialog, "getSaveFileName", lambda *_: (str(path), ""))
    QTest.mouseClick(next(b for b in dialog.findChildren(QPushButton) if "Save" in b.text()), LEFT)
    dialog.reject()
    bench.settle()
    bench.window.open_paths([path])
    own = Protocol("", (Structure(landmarks=("tip",)),), (FreePoint("notch", "Its top."),), True)
    assert bench.document.study.protocol == own and bench.document.current == "a_right"


@pytest.mark.parametrize("closed", [True, False])
def test_the_protocol_says_whether_a_curve_is_closed(bench, closed):
    bench.add_films("a")
    bench.document.edit("Use", choose_protocol, Protocol("Own", (Structure("rim", closed),)))
    bench.press("T")
    trace(bench, ARCH if closed else [*ARCH, ARCH[0]])
    bench.press("O")
    assert bench.outline.closed == closed and len(bench.outline.handles) == 4 - closed


def test_free_points_are_placed_skipped_dragged_and_deleted(bench):
    bench.add_films("x")
    bench.document.edit("Use", choose_protocol, POINTS)
    bench.press("T")
    bench.click((50, 50))
    bench.press("Backspace")
    bench.click((100, 100))
    bench.press("Space")
    bench.click((300, 300))
    assert list(bench.specimen.reading.points) == ["a", "c"] and "“b”" in bench.page.hints.hint
    bench.drag((100, 100), (120, 150), release=False)
    assert_allclose(bench.editor.reading.points["a"], (120, 150), atol=1.5)
    bench.mouse(QTest.mouseRelease, (120, 150))
    bench.double_click((300, 300))
    assert_allclose([*bench.specimen.reading.points.values()], [(120, 150)], atol=1.5)
    assert (bench.specimen.id, bench.specimen.status) == ("x", "traced")


def test_curves_alone_meet_no_protocol(bench):
    bench.add_arc()
    assert not any(bench.page.findChild(kind).isVisible() for kind in (Offer, PartsPanel))


def test_a_hip_that_is_not_on_the_film_is_passed_over(hips):
    hips.press("0")
    assert in_hand(hips) == ("a_left", "femur")
    trace(hips, ARCH)
    assert [each.status for each in hips.document.study.specimens_on("a")] == [
        "traced",
        "not on the film",
    ]


def test_accepting_and_checking_a_range_leave_an_exclusion_alone(bench):
    bench.add_films("film")
    for name in "abc":
        bench.add_arc(name, status="to review", automatic=True)
    bench.document.edit("Exclude", review.set_absent, "b", "excluded", "Implant")
    table = bench.window.listing.table

    def click_row(row, modifier=Qt.KeyboardModifier.NoModifier):
        at = table.visualRect(table.model().index(row, 0)).center()
        QTest.mouseClick(table.viewport(), LEFT, modifier, at)

    click_row(1)
    bench.press("Y")
    click_row(0)
    click_row(2, Qt.KeyboardModifier.ShiftModifier)
    bench.press("C")
    rows = [(each.status, each.reason) for each in bench.document.study.specimens.values()]
    assert rows == [("checked", ""), ("excluded", "Implant"), ("checked", "")]


def test_a_drag_on_another_part_takes_it_in_hand(hips):
    trace(hips, ARCH)
    trace(hips, ROOF)
    hips.press("E")
    hips.drag(ROOF[1], (85, 100), shift=True)
    assert hips.document.part == "sourcil"
    assert_allclose(hips.outline.handles[1], (85, 100), atol=1.5)
