import csv

import numpy as np
import pytest
from PySide6.QtCore import Qt
from PySide6.QtTest import QTest
from PySide6.QtWidgets import QFileDialog

from aias_app.curves import protocols
from aias_app.curves.polyline import points_at, project
from aias_app.curves.spline import handles_for
from aias_app.curves.synthetic.femur import femurs_with_geometry
from aias_app.gui.measurements.panel import MeasurementsPanel
from aias_app.study.editing import edits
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
    return float(panel.readout.values[name].text().strip("?°mpx "))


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
    upper, lower = panel.found.constructions["neck_width"][0]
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


def test_dragging_an_anchor_corrects_and_a_double_click_takes_it_back(bench, panel):
    before, points = shown(panel, "alpha_angle"), bench.outline.points
    start = panel.found.anchors[protocols.UPPER_JUNCTION]
    end = points_at(points, project(points, start)[0][0] + 0.025)
    QTest.mouseClick(panel.correct_button, Qt.MouseButton.LeftButton)
    bench.drag(start, end)
    assert list(bench.outline.landmarks) == [protocols.UPPER_JUNCTION]
    assert shown(panel, "alpha_angle") > before + 15
    bench.double_click(end)
    assert not bench.outline.landmarks
    assert shown(panel, "alpha_angle") == before


def test_another_shape_gets_a_reason_and_the_export_has_both(bench, panel, monkeypatch, tmp_path):
    calibrate(bench)
    bench.add_arc()
    assert panel.readout.notes.text().startswith("Not recognised as a proximal femur")
    assert not panel.readout.values["neck_width"].isVisible()

    bench.document.select("hip")
    path = tmp_path / "table.csv"
    monkeypatch.setattr(QFileDialog, "getSaveFileName", lambda *_: (str(path), "CSV (*.csv)"))
    QTest.mouseClick(panel.export_button, Qt.MouseButton.LeftButton)
    bench.settle()
    arc, hip = csv.DictReader(path.read_text(encoding="utf-8").splitlines())
    assert (hip["unit"], hip["calibration"], hip["image"]) == ("mm", "ruler", "film")
    assert float(hip["neck_width"]) == pytest.approx(shown(panel, "neck_width"), abs=0.051)
    assert arc["neck_width"] == ""
    assert arc["notes"].startswith("Not recognised")
