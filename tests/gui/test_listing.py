from pathlib import Path

import pytest
from PySide6.QtCore import Qt
from PySide6.QtWidgets import QInputDialog

from aias_app.study.editing import edits
from aias_app.study.state.study import Study

from making import found, traced

POINTS = [(0, 0), (10, 0), (10, 10)]
Key, CTRL = Qt.Key, Qt.KeyboardModifier.ControlModifier


@pytest.fixture
def listing(plain_pages, window):
    outlines = [
        traced("hip1", POINTS, side="left", group="cases", note="Odd neck"),
        traced("hip2", POINTS, side="right"),
        found("hip4", POINTS, confidence=0.9),
        found("hip10", POINTS, confidence=0.2),
    ]
    window.document.reset(
        edits.add_specimens(edits.add_films(Study(), [Path("hip3.png")]), outlines)
    )
    window.listing.tally()
    window.listing.table.setFocus()
    return window.listing


@pytest.fixture
def document(listing, window):
    return window.document


def shown(listing):
    return [name for name, _ in listing.model.rows]


def click(qtbot, listing, row, modifier=Qt.KeyboardModifier.NoModifier):
    at = listing.table.visualRect(listing.model.index(row)).center()
    qtbot.mouseClick(listing.table.viewport(), Qt.MouseButton.LeftButton, modifier, at)


def test_it_opens_at_the_first_row_that_waits_for_work(listing, document):
    assert shown(listing) == ["hip1", "hip2", "hip3", "hip4", "hip10"]
    assert (document.current, document.film) == (None, "hip3")
    assert listing.summary.text() == "1 image · 4 curves\n2 for the model"


def test_search_and_filters(qtbot, listing):
    qtbot.keyClicks(listing.search, "NECK odd")
    assert shown(listing) == ["hip1"]
    listing.search.clear()
    for box, choice, expected in (
        (listing.view, "To do", ["hip3"]),
        (listing.view, "To review", ["hip10", "hip4"]),
        (listing.subset, "Right", ["hip2"]),
        (listing.subset, "Group cases", ["hip1"]),
    ):
        box.setCurrentText(choice)
        assert shown(listing) == expected
        box.setCurrentIndex(0)


def test_the_selection_is_shared_both_ways(qtbot, listing, document):
    click(qtbot, listing, 0)
    click(qtbot, listing, 3, CTRL)
    assert (document.selection, document.current) == (("hip1", "hip4"), "hip4")
    document.select(["hip2", "hip10"])
    assert listing.table.chosen() == [1, 4]


def test_keys_step_and_mark(qtbot, listing, document, monkeypatch):
    monkeypatch.setattr(QInputDialog, "getItem", lambda *_: ("Implant", True))
    for key in (Key.Key_P, Key.Key_L, Key.Key_C, Key.Key_PageUp, Key.Key_X, Key.Key_PageUp):
        qtbot.keyClick(listing.table, key)
    first, second = (document.study.specimens[name] for name in ("hip1", "hip2"))
    assert (second.side, second.status) == ("left", "checked")
    assert (first.status, first.reason) == ("excluded", "Implant")
    assert listing.details.remarks.text() == "Excluded: Implant"
    qtbot.keyClick(listing.table, Key.Key_N)
    assert (document.current, listing.details.status.text()) == ("hip2", "Checked")


def test_next_skips_no_row_when_the_current_one_has_left_the_queue(qtbot, listing, document):
    document.filter_requested.emit("To review")
    qtbot.keyClick(listing.table, Key.Key_C)
    assert shown(listing) == ["hip4"]
    qtbot.keyClick(listing.table, Key.Key_N)
    assert document.current == "hip4"


def test_a_note_is_one_undo_step_and_its_letters_are_no_commands(qtbot, listing, document):
    click(qtbot, listing, 1)
    qtbot.keyClick(listing.table, Key.Key_E, CTRL)
    assert listing.details.note.hasFocus()
    qtbot.keyClicks(listing.details.note, "clean <b>")
    assert document.specimen == traced("hip2", POINTS, side="right", note="clean <b>")
    qtbot.keyClick(listing.details.note, Key.Key_Return)
    qtbot.keyClick(listing.table, Key.Key_Z, CTRL)
    assert (listing.details.note.text(), document.history.undo_label) == ("", None)


def test_deleting_all_can_be_undone_from_the_welcome_screen(qtbot, listing, document, window):
    before = document.study
    qtbot.keyClick(listing.table, Key.Key_A, CTRL)
    qtbot.keyClick(listing.table, Key.Key_Delete)
    assert document.study.empty
    assert window.welcome.isVisible()
    qtbot.keyClick(window, Key.Key_Z, CTRL)
    assert document.study == before
    assert listing.isVisible()


def test_flags_are_listed_and_explained(listing, document):
    document.jobs.wait()
    document.set_flags("model", {"hip2": "fits the model badly"})
    document.filter_requested.emit("Flagged")
    assert shown(listing) == ["hip2", "hip3"]
    assert listing.details.remarks.text() == "Fits the model badly"
