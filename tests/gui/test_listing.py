from pathlib import Path

import pytest
from PySide6.QtCore import QPoint, Qt
from PySide6.QtWidgets import QInputDialog, QPushButton

from aias_app.curves.protocols import WHOLE_HIP
from aias_app.gui.listing.table import shortened
from aias_app.gui.subjects.dialog import SubjectDialog
from aias_app.study.editing import edits, review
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


def summary(listing):
    listing.tally()
    return f"{listing.summary.text()}\n{listing.census.text()}".replace("\xa0", " ")


def click(qtbot, listing, row, modifier=Qt.KeyboardModifier.NoModifier):
    at = listing.table.visualRect(listing.model.index(row, 0)).center()
    qtbot.mouseClick(listing.table.viewport(), Qt.MouseButton.LeftButton, modifier, at)


def test_it_opens_at_the_first_row_that_waits_for_work(listing, document):
    assert shown(listing) == ["hip1", "hip2", "hip3", "hip4", "hip10"]
    assert (document.current, document.film) == (None, "hip3")
    assert summary(listing) == "1 image, 4 curves\n2 for the model, 1 to do, 2 to review"


def test_search_and_filters(qtbot, listing):
    qtbot.keyClicks(listing.filters.search, "NECK odd")
    assert shown(listing) == ["hip1"]
    listing.filters.search.clear()
    for box, choice, expected in (
        (listing.filters.view, "To do", ["hip3"]),
        (listing.filters.view, "To review", ["hip10", "hip4"]),
        (listing.filters.subset, "Right", ["hip2"]),
        (listing.filters.subset, "Group cases", ["hip1"]),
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
    qtbot.keyClick(listing.table, Key.Key_C)
    assert len(shown(listing)) == 5  # and not an empty queue


def test_answering_a_notice_leaves_the_keys_with_the_list(qtbot, window, listing, document):
    document.notify("Who is tracing?", {"Me": lambda: None})
    [answer] = (each for each in window.findChildren(QPushButton) if each.text() == "Me")
    qtbot.mouseClick(answer, Qt.MouseButton.LeftButton)
    assert "Who is tracing?" not in window.notices.texts and listing.table.hasFocus()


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


@pytest.fixture
def cohort(listing, document):
    """Whole hips on three films, of which one has a femur."""
    paths = [Path(f"{name}.png") for name in ("a_v2", "b_v1", "b_v2")]
    study = edits.add_films(Study(protocol=WHOLE_HIP), paths)
    femur = traced("b_v1_left", POINTS, "femur", film="b_v1", side="left")
    document.reset(edits.add_specimens(study, [femur]))
    listing.tally()
    return listing


def test_subjects_come_through_a_preview_and_then_sort_and_filter(qtbot, cohort, document):
    assert cohort.model.columns == ["Name", "Side"]
    dialog = SubjectDialog(document, cohort)
    dialog.open()
    dialog.pattern.setCurrentText("{person}")
    qtbot.waitUntil(dialog.error.isVisible)
    assert not dialog.apply.isEnabled()
    dialog.pattern.setCurrentText(dialog.pattern.itemText(0))
    qtbot.waitUntil(dialog.apply.isEnabled)
    assert dialog.summary.text() == "Found for 3 of 3: 2 subjects, 2 visits."
    qtbot.mouseClick(dialog.apply, Qt.MouseButton.LeftButton)
    cohort.tally()
    assert cohort.model.columns == ["Name", "Subject", "Visit", "Side"]

    header, before = cohort.table.horizontalHeader(), document.selection
    at = QPoint(header.sectionPosition(2) + 9, 5)
    qtbot.mouseClick(header.viewport(), Qt.MouseButton.LeftButton, pos=at)
    assert shown(cohort)[:3] == ["b_v1_left", "b_v1_right", "a_v2_left"]
    assert [place for place in range(6) if cohort.model.starts_group(place)] == [2]
    assert document.selection == before
    at = cohort.table.visualRect(cohort.model.index(2, 1)).center()
    qtbot.mouseClick(cohort.table.viewport(), Qt.MouseButton.LeftButton, pos=at)
    qtbot.mouseDClick(cohort.table.viewport(), Qt.MouseButton.LeftButton, pos=at)
    assert (cohort.filters.subset.currentText(), shown(cohort)) == (
        "Subject a",
        ["a_v2_left", "a_v2_right"],
    )


def test_every_expected_hip_is_counted_and_can_be_listed(qtbot, cohort, document):
    click(qtbot, cohort, 0)
    qtbot.keyClick(cohort.table, Key.Key_0)
    document.edit("Exclude", review.set_absent, "b_v2_left", "excluded", "Implant")
    counts = "1 for the model, 3 to do, 1 not on the film, 1 excluded"
    assert summary(cohort) == f"3 images, 6 hips\n{counts}"
    for view, expected in (("Not on the film", ["a_v2_left"]), ("Incomplete", ["b_v1_left"])):
        cohort.filters.view.setCurrentText(view)
        assert shown(cohort) == expected
    click(qtbot, cohort, 0)
    assert cohort.details.remarks.text().splitlines()[0] == "Lacks sourcil, teardrop"


def test_a_long_name_keeps_its_visit(listing):
    name, metrics = "Hospital of the north_0001234567_pelvis AP_visit2", listing.fontMetrics()
    short = shortened(name, metrics, 120)
    assert short[0] == "H" and short.endswith("visit2") and metrics.horizontalAdvance(short) <= 120


def test_deleting_both_blank_rows_removes_their_film(qtbot, cohort, document):
    document.select(["a_v2_left", "a_v2_right", "b_v1_left", "b_v1_right", "b_v2_left"])
    qtbot.keyClick(cohort.table, Key.Key_Delete)
    assert shown(cohort) == ["b_v1_left", "b_v1_right", "b_v2_left", "b_v2_right"]
