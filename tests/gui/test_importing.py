import csv
import json

import numpy as np
import PIL.Image
import pytest
from dropping import drop_on
from PySide6.QtCore import Qt
from PySide6.QtWidgets import QFileDialog, QLabel

from aias_app.formats.reading import read_specimens
from aias_app.formats.records import ReadOptions
from aias_app.formats.tabular.tables import write_marks, write_points
from aias_app.gui.controls import format_dialog
from aias_app.gui.importing.importer import Importer
from aias_app.gui.importing.preview import Preview
from aias_app.gui.importing.pseudonymiser import PseudonymDialog
from aias_app.study.editing import edits, review
from aias_app.study.editing.covariates import add_covariates
from aias_app.study.project.file import read_project
from aias_app.study.state.covariates import Holder

from making import outline_of, write_dicom

ARCH = np.array([[2.0, 30], [5, 12], [14, 4], [25, 6], [33, 15], [36, 31]])
LEFT = Qt.MouseButton.LeftButton


@pytest.fixture
def folder(tmp_path):
    for k, name in enumerate(["007", "7", "10"]):
        write_points(tmp_path / "curves" / f"{name}.csv", ARCH + k)
    return tmp_path / "curves"


def picture(path):
    path.parent.mkdir(exist_ok=True)
    noise = np.random.default_rng(0).integers(0, 255, (40, 50), np.uint8)
    PIL.Image.fromarray(noise).save(path)
    return path


def drop(window, *paths):
    drop_on(window, *paths)
    window.document.jobs.wait()
    return shown(window, Preview)


def shown(window, kind):
    return next((each for each in window.findChildren(kind) if each.isVisible()), None)


def trigger(window, menu, text):
    next(each for each in window.menus[menu].actions() if each.text() == text).trigger()
    window.document.jobs.wait()


def confirm(qtbot, window, dialog):
    qtbot.mouseClick(dialog.confirm, LEFT)
    window.document.jobs.wait()


def labelme(path, image=""):
    shapes = [
        {"label": label, "shape_type": "linestrip", "points": (ARCH + k).tolist()}
        for k, label in enumerate(["femur", "<b>tibia</b>"])
    ]
    path.write_text(json.dumps({"shapes": shapes, "imagePath": image}))
    return path


def test_a_clean_drop_goes_straight_in_as_one_undo_step(window, folder):
    assert drop(window, folder) is None
    assert list(window.document.study.specimens) == ["007", "7", "10"]
    assert np.array_equal(outline_of(window.document.study.specimens["10"]).points, ARCH + 2)
    drop(window, folder)
    assert len(window.document.study.specimens) == 3
    window.document.undo()
    assert window.document.study.empty


def test_the_preview_names_what_was_skipped_and_keeps_the_rest(qtbot, window, folder):
    (folder / "bad.csv").write_text("x,y\n1,2\n3,nan\n5,1\n")
    preview = drop(window, folder)
    assert "bad.csv, line 3: curve bad has no finite" in preview.report.toPlainText()
    assert window.document.study.empty
    confirm(qtbot, window, preview)
    assert list(window.document.study.specimens) == ["007", "7", "10"]


def test_the_preview_by_dialog_can_be_cancelled(qtbot, window, folder, monkeypatch):
    chosen = [str(path) for path in folder.iterdir()]
    monkeypatch.setattr(QFileDialog, "getOpenFileNames", lambda *_: (chosen, ""))
    trigger(window, "Import", "Curves, with preview…")
    preview = shown(window, Preview)
    assert list(preview.questions.boxes) == ["closed"]
    assert np.isfinite(preview.sketch.line.getData()[0]).sum() == 3 * len(ARCH)
    qtbot.keyClick(preview, Qt.Key.Key_Escape)
    window.document.jobs.wait()
    assert window.document.study.empty


def test_a_structure_is_picked_over_its_image(qtbot, window, tmp_path):
    image = picture(tmp_path / "films" / "leg.png")
    window.findChild(Importer).import_paths([labelme(tmp_path / "a.json", "films\\leg.png")], True)
    window.document.jobs.wait()
    preview = shown(window, Preview)
    assert "2 structures" in preview.caption.text()
    assert preview.sketch.image.isVisible() and preview.sketch.image.image.shape == (40, 50)
    qtbot.keyClicks(preview.questions.boxes["structure"], "<")
    assert not preview.confirm.isEnabled()
    window.document.jobs.wait()
    confirm(qtbot, window, preview)
    study = window.document.study
    assert np.array_equal(outline_of(study.specimens["a"]).points, ARCH + 1)
    assert study.film_of(study.specimens["a"]).path == image


def test_several_structures_go_straight_in_as_one_specimen(window, tmp_path):
    assert drop(window, labelme(tmp_path / "a.json", "")) is None
    assert list(window.document.study.specimens["a"].outlines) == ["femur", "<b>tibia</b>"]


def test_landmarks_alone_are_specimens_on_their_images(window, tmp_path):
    picture(tmp_path / "set" / "a.png")
    (tmp_path / "set" / "landmarks.csv").write_text("curve,landmark,x,y\na,n,1,2\na,s,3,4\n")
    assert drop(window, tmp_path / "set") is None
    study = window.document.study
    assert study.protocol.parts == ("n", "s") and study.specimens["a"].film == "a"


def test_origin_and_range_of_a_points_file(qtbot, window, tmp_path):
    rows = "\n".join(f"{x} {y}" for x, y in ARCH)
    (tmp_path / "hip.pts").write_text(f"version: 1\nn_points: 6\n{{\n{rows}\n}}\n")
    preview = drop(window, tmp_path / "hip.pts")
    qtbot.keyClick(preview.questions.boxes["origin"], Qt.Key.Key_Down)
    qtbot.keyClicks(preview.questions.points, "x")
    window.document.jobs.wait()
    assert "no range of points" in preview.error.text() and not preview.confirm.isEnabled()
    qtbot.keyClick(preview.questions.points, Qt.Key.Key_Backspace)
    qtbot.keyClicks(preview.questions.points, "5-2")
    window.document.jobs.wait()
    confirm(qtbot, window, preview)
    assert np.array_equal(
        outline_of(window.document.study.specimens["hip"]).points, ARCH[4:0:-1] - 1
    )


@pytest.mark.parametrize("step", [1, -1])
def test_curves_and_images_of_one_name_are_joined_when_a_person_says_so(
    qtbot, window, folder, tmp_path, step
):
    films = picture(tmp_path / "films" / "7.png").parent
    picture(films / "untraced.png")
    *_, dialog = (drop(window, path) for path in [folder, films][::step])
    assert not any(each.film for each in window.document.study.specimens.values())
    if dialog:
        qtbot.keyClick(dialog.questions.boxes["namesakes"], Qt.Key.Key_Down)
        window.document.jobs.wait()
        confirm(qtbot, window, dialog)
    else:
        window.notices.notices["namesakes"].buttons["They were traced on them"]()
    study = window.document.study
    assert list(study.films) == ["7", "untraced"]
    assert [each.film for each in study.specimens.values()] == [None, "7", None]


def test_landmarks_found_in_a_folder_are_offered_and_named_ones_placed(window, folder):
    table = folder / "landmarks.csv"
    table.write_text("curve,landmark,x,y\n7,top,15,5\n8,top,1,1\n")
    drop(window, folder)
    assert not outline_of(window.document.study.specimens["7"]).landmarks
    assert "landmarks" in window.notices.notices
    drop(window, table)
    assert outline_of(window.document.study.specimens["7"]).landmarks == {"top": (15, 5)}
    assert any("no curve is named 8" in text for text in window.notices.texts)


@pytest.mark.parametrize(
    ("name", "content", "cause"),
    [
        ("a.csv", "x,y\n1,1\n2,2\n3,3\n", "straight line"),
        ("a.docx", "", "no kind that can be read"),
    ],
)
def test_a_file_that_gives_nothing_is_named(window, tmp_path, name, content, cause):
    (tmp_path / name).write_text(content)
    assert drop(window, tmp_path / name) is None
    [text] = window.notices.texts
    assert name in text and cause in text


def test_an_edit_during_an_import_is_kept(window, folder):
    drop(window, folder / "7.csv")
    document = window.document
    document.import_requested.emit([folder])
    document.jobs.running[-1].wait()
    document.edit("Note", edits.update_specimens, "7", note="kept")
    document.jobs.wait()
    assert len(document.study.specimens) == 3 and document.study.specimens["7"].note == "kept"


def test_export_keeps_ids_apart_and_spares_an_earlier_one(
    qtbot, window, folder, tmp_path, monkeypatch
):
    drop(window, folder)
    window.document.edit("Exclude", review.set_absent, "7", "excluded", "=1+1")
    monkeypatch.setattr(QFileDialog, "getExistingDirectory", lambda *_: str(tmp_path))
    monkeypatch.setattr(format_dialog, "ask", lambda *question: question[-1][0])
    trigger(window, "Export", "Curves and annotations…")
    confirm(qtbot, window, shown(window, format_dialog.FormatDialog))
    out = tmp_path / "export 1"
    again = read_specimens([out], ReadOptions())
    assert [(c.name, c.points[0, 0]) for c in again.curves] == [("007", 2), ("10", 4)]
    rows = list(csv.DictReader((out / "annotations.csv").read_text().splitlines()))
    assert [(row["curve"], row["reason"]) for row in rows] == [
        ("007", ""),
        ("7", "'=1+1"),
        ("10", ""),
    ]


def test_viewing_one_group_leaves_the_curves_of_the_model_alone(qtbot, window, folder):
    drop(window, folder)
    window.document.edit("Group", edits.update_specimens, "7", group="cases")
    qtbot.waitUntil(lambda: window.listing.filters.subset.findText("Group cases") >= 0)
    with qtbot.assertNotEmitted(window.document.curves_changed):
        window.listing.filters.subset.setCurrentText("Group cases")
    assert window.listing.table.model().rowCount() == 1
    assert len(window.document.study.curves()) == 3


def test_an_id_that_looks_like_markup_stays_text_in_every_label(qtbot, window, tmp_path):
    write_marks(tmp_path / "set.csv", ["<b>x</b>", "<b>x</b>y"], [ARCH, ARCH[:2]])
    preview = drop(window, tmp_path / "set.csv")
    assert "curve <b>x</b>y has fewer" in preview.report.toPlainText()
    confirm(qtbot, window, preview)
    assert window.document.current == "<b>x</b>"
    naming = [each for each in window.findChildren(QLabel) if "<b>x" in each.text()]
    assert all(each.textFormat() == Qt.TextFormat.PlainText for each in naming)


def test_a_constant_image_opens_with_a_usable_window(qtbot, window, tmp_path):
    PIL.Image.new("I;16", (30, 20), 700).save(tmp_path / "flat.png")
    assert drop(window, tmp_path / "flat.png") is None
    editor = window.pages.page("Annotate").editor
    qtbot.waitUntil(lambda: editor.picture is not None)
    low, high = editor.picture.window
    assert low <= 700 <= high and low < high


def test_a_pseudonymised_copy_keeps_the_covariates_that_are_ticked(
    qtbot, window, folder, tmp_path, monkeypatch
):
    drop(window, folder)
    columns = {"age": "61 62 63", "name": "Ann Bob Cy", "weight": "70 80 90"}
    people = [Holder(name) for name in window.document.study.specimens]
    columns = {k: dict(zip(people, texts.split(), strict=True)) for k, texts in columns.items()}
    window.document.edit("Attach", add_covariates, columns)
    monkeypatch.setattr(QFileDialog, "getExistingDirectory", lambda *_: str(tmp_path))
    monkeypatch.setattr(QFileDialog, "getSaveFileName", lambda *_: (str(tmp_path / "key"), ""))
    trigger(window, "Export", "Pseudonymised cop&y of the project…")
    dialog = shown(window, PseudonymDialog)
    assert dialog.kept == ["age", "weight"] and not dialog.images.isVisible()
    rows = dialog.covariates
    qtbot.mouseClick(rows.viewport(), LEFT, pos=rows.visualItemRect(rows.item(2)).center())
    qtbot.keyClick(rows, Qt.Key.Key_Space)
    qtbot.keyClick(dialog, Qt.Key.Key_Return)
    window.document.jobs.wait()
    copy = read_project(tmp_path / "Pseudonymised" / "study.aias")
    assert (list(copy.specimens), list(copy.covariates)) == (["S001", "S002", "S003"], ["age"])
    key = csv.DictReader((tmp_path / "key.csv").read_text().splitlines())
    ages = copy.covariate("age")
    assert [(row["name"], row["weight"], ages[row["curve"]]) for row in key] == [
        ("Ann", "70", "61"),
        ("Bob", "80", "62"),
        ("Cy", "90", "63"),
    ]
    assert any("Keep key.csv to yourself" in text for text in window.notices.texts)


def test_two_films_of_one_patient_are_not_silently_two_people(window, tmp_path):
    def film(name, patient, date):
        return write_dicom(tmp_path / name, 16, 0.2, PatientID=patient, StudyDate=date)

    drop(window, film("a.dcm", "4711", "20200101"), film("b.dcm", "4712", "20200101"))
    assert "patients" not in window.notices.notices
    drop(window, film("c.dcm", "4711", "20240101"))
    window.notices.notices["patients"].buttons["Group films by patient"]()
    a, b, c = window.document.study.films.values()
    assert a.subject == c.subject != b.subject and (a.visit, c.visit) == ("1", "2")
    write_points(tmp_path / "a.csv", ARCH)
    drop(window, tmp_path / "a.csv", tmp_path / "a.dcm")
    said = []
    window.document.said.connect(said.append)
    window.document.edit("Set", edits.update_specimens, "a", subject=a.subject)
    drop(window, film("d.dcm", "4711", "20250101"))
    assert said == ["Imported 1 image."] and window.document.study.films["d"].visit == "3"
