import base64
import csv
import io
import re

import numpy as np
import PIL.Image
import pytest
from PySide6.QtCore import Qt
from PySide6.QtTest import QTest
from PySide6.QtWidgets import QFileDialog

from aias_app.curves.polyline import points_at, project
from aias_app.curves.spline import handles_for
from aias_app.curves.synthetic.femur import femurs_with_geometry
from aias_app.gui.measurements.panel import MeasurementsPanel
from aias_app.study.editing import edits
from aias_app.study.project.file import read_project, write_project
from aias_app.study.state.film import Calibration

from making import traced

FEMUR, TRUTH = femurs_with_geometry(1, 4, noise=0)[0]
PIXEL = 0.5


@pytest.fixture
def panel(bench):
    bench.add_films("film")
    hip = traced("hip", handles_for(FEMUR.points / PIXEL), smooth=True, film="film")
    bench.document.edit("Add", edits.add_specimens, [hip])
    bench.document.select("hip")
    bench.settle()
    return bench.page.findChild(MeasurementsPanel)


def shown(panel, name):
    return float(panel.readout.values[name].text().strip("?*°mpx "))


def calibrate(bench):
    ruler = Calibration((PIXEL, PIXEL), "ruler")
    bench.document.edit("Calibrate", edits.update_films, "film", calibration=ruler)


def test_values_follow_the_calibration(bench, panel):
    assert panel.readout.values["head_diameter"].text().endswith(" px")
    calibrate(bench)
    assert panel.readout.values["head_diameter"].text().endswith(" mm")
    assert shown(panel, "head_diameter") == pytest.approx(TRUTH.head_diameter, rel=0.01)


def test_values_follow_a_drag_before_it_ends(bench, panel):
    before, handles = shown(panel, "neck_width"), bench.outline.handles
    upper, lower = panel.live.found.constructions["neck_width"][0]
    handle = handles[np.hypot(*(handles - lower).T).argmin()]
    bench.drag(handle, handle + 0.2 * (upper - lower), release=False)
    assert shown(panel, "neck_width") < 0.95 * before
    bench.press("Esc")
    bench.mouse(QTest.mouseRelease, handle)
    assert shown(panel, "neck_width") == before


def test_a_key_hides_the_constructions_and_pointing_shows_one(bench, panel):
    drawn = bench.canvas.grab().toImage()
    bench.press("G")
    bare = bench.canvas.grab().toImage()
    assert bare != drawn
    value = panel.readout.values["alpha_angle"]
    bench.move(FEMUR.points[0] / PIXEL)
    bench.move(bench.canvas.mapFromGlobal(value.mapToGlobal(value.rect().center())))
    assert bench.canvas.grab().toImage() not in (drawn, bare)


def test_no_construction_lies_over_what_is_being_traced(bench, panel):
    bench.press("D")
    tracing = bench.canvas.grab().toImage()
    bench.press("G")
    assert bench.canvas.grab().toImage() == tracing


def press(button):
    QTest.mouseClick(button, Qt.MouseButton.LeftButton)


@pytest.fixture
def exported(bench, monkeypatch, tmp_path):
    def exported(action, name="table.csv"):
        path = tmp_path / name
        monkeypatch.setattr(QFileDialog, "getSaveFileName", lambda *_: (str(path), ""))
        action.trigger()
        bench.settle()
        if path.suffix != ".csv":
            return path
        return {row["curve"]: row for row in csv.DictReader(path.read_text("utf-8").splitlines())}

    return exported


def test_a_label_drags_its_point_and_the_value_is_marked_until_taken_back(bench, panel, exported):
    before, points = shown(panel, "alpha_angle"), bench.outline.points
    start = panel.live.found.grips["alpha point"]
    end = points_at(points, project(points, start)[0][0] + 0.025)
    press(panel.correct_button)
    bench.canvas.grab()
    plates = list(panel.tool.labels.values())
    assert not any(a.intersects(b) for place, a in enumerate(plates) for b in plates[:place])
    label = bench.canvas.viewport.to_image(panel.tool.labels["alpha point"].center().toTuple())
    bench.drag(label, label + end - start)
    assert list(bench.specimen.reading.corrections) == ["alpha point"]
    assert panel.readout.values["alpha_angle"].text().startswith("*")
    assert shown(panel, "alpha_angle") > before + 15
    assert exported(panel.exports.table)["hip"]["corrected"] == "alpha_angle"
    bench.double_click(end)
    assert not bench.specimen.reading.corrections
    assert shown(panel, "alpha_angle") == before


def test_another_shape_among_femurs_gets_a_reason(bench, panel, exported):
    calibrate(bench)
    bench.add_arc()
    assert panel.readout.notes.text().startswith("Not recognised as a proximal femur")
    assert not panel.readout.values["neck_width"].isVisible()

    bench.document.select("hip")
    arc, hip = exported(panel.exports.table).values()
    assert (hip["unit"], hip["calibration"], hip["image"]) == ("mm", "ruler", "film")
    assert float(hip["neck_width"]) == pytest.approx(shown(panel, "neck_width"), abs=0.051)
    assert arc["neck_width"] == ""
    assert arc["notes"].startswith("Not recognised")


@pytest.fixture
def no_femur(bench):
    bench.add_films("film")
    return bench.page.findChild(MeasurementsPanel)


def test_a_ruler_and_an_angle_are_named_saved_and_exported(bench, no_femur, exported, tmp_path):
    calibrate(bench)
    bench.press("U")
    bench.drag((100, 100), (160, 180))
    QTest.keyClicks(bench.dialog.name, "outline")
    QTest.keyClick(bench.dialog.name, Qt.Key.Key_Return)
    bench.dialog.name.lineEdit().selectAll()
    bench.answer("gap")
    assert shown(no_femur, "gap") == pytest.approx(50, abs=0.7)
    bench.drag((160, 180), (100, 300))
    bench.press("Shift+U")
    bench.click((300, 50), (300, 150), (200, 50))
    bench.answer("")
    row = exported(no_femur.exports.table)["film"]
    assert (float(row["gap"]), float(row["angle 1"])) == pytest.approx((100, 45), abs=0.7)
    assert bench.editor.calibration.pixel == (PIXEL, PIXEL)
    write_project(tmp_path / "study.aias", bench.document.study)
    assert read_project(tmp_path / "study.aias") == bench.document.study
    bench.double_click((300, 150))
    assert list(no_femur.live.found.values) == ["gap"]


def test_a_study_with_no_femur_has_no_panel_until_it_has_a_measurement(bench, no_femur, exported):
    bench.add_arc()
    bench.add_arc("other", range(0, 181, 20))
    assert not no_femur.isVisible()
    no_femur.design_action.trigger()
    designer, box = bench.dialog, bench.dialog.form.kind
    assert QTest.qWaitForWindowActive(designer)
    for kind, name in (("fitted circle", "rim"), ("diameter", "across")):
        box.setCurrentIndex(box.findData(kind) - 1)
        QTest.keyClick(box, Qt.Key.Key_Down)
        QTest.keyClicks(designer.form.name, name)
        assert name in no_femur.live.found.constructions
        QTest.keyClick(designer.form.name, Qt.Key.Key_Return)
    designer.steps.setCurrentItem(designer.steps.topLevelItem(0))
    press(designer.remove)
    assert "rim is needed for across" in designer.outcome.text()
    QTest.keyClicks(designer.form.name, " circle")
    press(designer.keep)
    designer.reject()
    assert bench.document.study.protocol.measurements[1].inputs == ("rim circle",)
    assert no_femur.isVisible()
    rows = exported(no_femur.exports.table).values()
    assert [float(row["across"]) for row in rows] == pytest.approx([240, 240], abs=1)


def test_a_figure_holds_no_pixel_of_the_films_corners(bench, panel, exported):
    def embedded_size():
        text = exported(panel.exports.figure, "hip.svg").read_text("utf-8")
        picture = base64.b64decode(re.search(r"base64,([^\"]+)", text)[1])
        width, height = PIL.Image.open(io.BytesIO(picture)).size
        return width / height

    assert embedded_size() < 0.8
    panel.exports.crop.trigger()
    assert embedded_size() == pytest.approx(1, abs=0.01)
    assert exported(panel.exports.sheet, "all.pdf").read_bytes().startswith(b"%PDF")
