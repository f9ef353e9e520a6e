import numpy as np
import pytest
from PySide6.QtCore import Qt
from PySide6.QtTest import QTest
from PySide6.QtWidgets import QPushButton

from aias_app.curves.protocols import PROXIMAL_FEMUR
from aias_app.gui.readings.merger import Merger
from aias_app.gui.readings.panel import ReadingsPanel
from aias_app.study.editing.protocols import choose_protocol
from aias_app.study.project.file import write_project

from making import alter

LEFT = Qt.MouseButton.LeftButton


def test_a_colleagues_project_is_merged_viewed_and_chosen(bench, tmp_path):
    bench.add_films("a")
    bench.add_arc()
    panel, own = bench.page.findChild(ReadingsPanel), bench.outline
    assert not panel.isVisible()
    theirs = alter(bench.document.study, "arc", handles=own.handles + 9)
    write_project(tmp_path / "theirs.aias", theirs)
    bench.window.findChild(Merger).merge_project(tmp_path / "theirs.aias")
    bench.document.jobs.wait()
    QTest.keyClicks(bench.dialog.own, "A")
    bench.answer("<b>B")
    assert [panel.list.item(row).text() for row in range(2)] == ["A", "<b>B"]
    assert bench.outline is own

    rows = panel.list
    QTest.mouseClick(rows.viewport(), LEFT, pos=rows.visualItemRect(rows.item(1)).center())
    assert panel.viewed.reader == "<b>B" and bench.outline is own
    QTest.mouseClick(panel.use_all, LEFT)
    bench.drag(bench.rim(90) + 9, bench.rim(90, 90))
    assert [each.reader for each in bench.specimen.readings] == ["A", "<b>B", ""]


def test_the_name_is_asked_once_after_the_first_film_and_signs_it(bench):
    bench.add_films("a", "b", "c")
    bench.document.edit("Use", choose_protocol, PROXIMAL_FEMUR)
    notices = bench.window.notices
    for asked in (True, False):
        bench.press("T")
        bench.click(*bench.rim([0, 60, 120]), shift=True)
        bench.press("Return")
        assert not notices.texts
        bench.press("N")
        bench.settle()
        assert bool(notices.texts) == asked
        bench.document.dismiss("reader")
    bench.window.findChild(Merger).reader.action.trigger()
    bench.answer("A")
    assert [each.reading.reader for each in bench.document.study.specimens.values()] == ["A", "A"]


@pytest.mark.parametrize(("is_reading", "expected"), [(True, [2]), (False, [1, 1])])
def test_a_curve_of_a_known_id_is_a_reading_unless_it_is_another(bench, is_reading, expected):
    bench.add_arc()
    path = bench.folder / "arc.csv"
    np.savetxt(path, bench.outline.points + 2, delimiter=",", header="x,y", comments="")
    bench.window.open_paths([path])
    bench.document.jobs.wait()
    if is_reading:
        bench.answer("B")
    else:
        [apart] = [b for b in bench.dialog.findChildren(QPushButton) if "different" in b.text()]
        QTest.mouseClick(apart, LEFT)
        bench.settle()
    assert [len(each.readings) for each in bench.document.study.specimens.values()] == expected


def test_a_second_table_of_landmarks_overwrites_none(bench):
    bench.add_arc(landmarks={"tip": (320, 200)})
    (path := bench.folder / "second.csv").write_text("curve,landmark,x,y\narc,tip,200,320\n")
    bench.window.open_paths([path])
    bench.document.jobs.wait()
    bench.answer("B")
    own, theirs = (each.outlines["outline"].landmarks for each in bench.specimen.readings)
    assert (own, theirs) == ({"tip": (320, 200)}, {"tip": (200, 320)})
    assert bench.outline.landmarks == own


@pytest.mark.parametrize("key", ["V", "O"])
@pytest.mark.parametrize(("reader", "readers"), [("B", ["B", "A"]), ("A", ["A"]), ("", [""])])
def test_reversing_or_closing_a_colleagues_curve_makes_ones_own(bench, key, reader, readers):
    bench.window.findChild(Merger).reader.action.trigger()
    bench.answer("A")
    bench.add_films("a")
    bench.add_arc(reader=reader)
    before = bench.specimen.reading
    bench.press(key)
    assert not bench.specimen.reading.same_tracing(before)
    assert [each.reader for each in bench.specimen.readings] == readers
    assert (before in bench.specimen.readings) == (reader == "B")
