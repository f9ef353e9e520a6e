"""Single keys are commands, except in a control that has a use for them."""

import pytest
from PySide6.QtCore import Qt
from PySide6.QtTest import QTest
from PySide6.QtWidgets import QApplication, QListWidget, QSlider, QSpinBox

LEFT = Qt.MouseButton.LeftButton


@pytest.fixture
def listing(bench):
    bench.add_films("a", "b")
    bench.add_arc("a")
    return bench.window.listing


def test_a_box_that_was_tabbed_to_takes_letters(bench, listing):
    bench.press("Ctrl+F", "Tab", "Tab", "R")
    assert listing.filters.subset.currentText() == "Right"
    assert bench.specimen.side is None


def test_a_box_that_was_clicked_gives_the_keys_back(bench, listing):
    box = listing.filters.view
    place = box.mapTo(bench.window, box.rect().center())
    QTest.mouseClick(bench.window.windowHandle(), LEFT, pos=place)
    for key in (Qt.Key.Key_T, Qt.Key.Key_R, Qt.Key.Key_Return):
        QTest.keyClick(box.view(), key)
    assert box.currentText() == "Traced" and bench.specimen.side is None
    QApplication.processEvents()
    bench.press("L")
    assert bench.specimen.side == "left"


def test_text_fields_take_letters_and_the_list_does_not(bench, listing):
    bench.press("Ctrl+E", "L", "V", "O", "X", "Return")
    assert (bench.specimen.note, bench.specimen.side, bench.outline.closed) == ("lvox", None, False)
    assert listing.table.hasFocus()
    bench.press("L")
    assert bench.specimen.side == "left"


@pytest.mark.parametrize(
    ("kind", "key"), [(QSlider, "PgDown"), (QSpinBox, "PgDown"), (QListWidget, "N")]
)
def test_other_controls_keep_their_own_keys(bench, listing, kind, key):
    control = kind(bench.page)
    control.show()
    control.setFocus()
    bench.press(key)
    assert bench.document.film == "a"
    bench.canvas.setFocus()
    bench.press(key)
    assert bench.document.film == "b"


def test_no_key_reshapes_a_curve_from_another_step(bench, listing):
    before = bench.outline
    bench.press("Ctrl+3", "O", "V", "S")
    assert bench.outline is before
