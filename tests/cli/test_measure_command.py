import csv
from dataclasses import replace

import numpy as np
import pydicom
import pytest

from aias_app.cli.main import main
from aias_app.curves import protocols
from aias_app.curves.construction import Construction
from aias_app.curves.protocol import FreePoint, Protocol
from aias_app.curves.synthetic.femur import femurs_with_geometry
from aias_app.curves.synthetic.kinds import KINDS
from aias_app.curves.synthetic.pelvis import hips_with_truth
from aias_app.formats.protocol_file import write_protocol
from aias_app.formats.tabular.tables import write_points, write_structures, write_table
from aias_app.study.editing import edits
from aias_app.study.project.file import write_project
from aias_app.study.state.film import Calibration
from aias_app.study.state.study import Study

from making import altered, traced

FEMUR, TRUTH = femurs_with_geometry(1, 4)[0]
PIXEL = 0.2
MEASURES = "head_diameter", "neck_width", "neck_shaft_angle", "alpha_angle", "femoral_offset"


@pytest.fixture
def curves(tmp_path):
    write_points(tmp_path / "curves/hip.csv", FEMUR.points / PIXEL)
    write_points(tmp_path / "curves/hand.csv", KINDS["hands"](1, 0)[0].points)
    return tmp_path / "curves"


@pytest.fixture
def table(tmp_path):
    def table(*arguments):
        assert main(["measure", *map(str, arguments), "--out", str(tmp_path / "out")]) == 0
        with (tmp_path / "out/measurements.csv").open(encoding="utf-8") as stream:
            return {row["curve"]: row for row in csv.DictReader(stream)}

    return table


def head(row):
    """The diameter over the true one, its unit and its source."""
    ratio = float(row["head_diameter"]) / TRUTH.head_diameter
    return pytest.approx(ratio, rel=0.01), row["unit"], row["calibration"]


def test_a_femur_is_measured_and_a_hand_gets_a_reason(curves, table, capsys):
    rows = table(curves)
    assert list(rows["hip"])[:7] == ["curve", *MEASURES, "unit"]
    assert head(rows["hip"]) == (1 / PIXEL, "px", "none")
    assert float(rows["hip"]["neck_shaft_angle"]) == pytest.approx(TRUTH.neck_shaft_angle, abs=1)
    assert rows["hip"]["notes"] == ""
    assert [rows["hand"][name] for name in MEASURES] == [""] * 5
    assert rows["hand"]["notes"].startswith("Not recognised as a proximal femur: no ")
    assert "Measured 1 of 2 specimens" in capsys.readouterr().err


def test_pixel_size_and_magnification(curves, table, capsys):
    row = table(curves, "--pixel-size", PIXEL, "--magnification", 1.25)["hip"]
    assert head(row) == (0.8, "mm", "command line")
    assert row["magnification"] == "1.25"
    assert main(["measure", str(curves), "--magnification", "1.2"]) == 1
    assert "has no pixel size" in capsys.readouterr().err
    with pytest.raises(SystemExit):
        main(["measure", str(curves), "--pixel-size", "0"])


def test_the_pixel_size_comes_from_the_images_header(curves, table, tmp_path):
    film = pydicom.Dataset()
    film.set_pixel_data(np.zeros((8, 8), np.uint8), "MONOCHROME2", 8)
    film.SOPClassUID = pydicom.uid.ComputedRadiographyImageStorage
    film.ImagerPixelSpacing = [PIXEL, PIXEL]
    (tmp_path / "films").mkdir()
    film.save_as(tmp_path / "films/hip.dcm", enforce_file_format=True)
    arguments = curves / "hip.csv", "--images", tmp_path / "films"
    assert head(table(*arguments)["hip"]) == (1, "mm", "detector")
    assert head(table(*arguments, "--magnification", 2)["hip"]) == (0.5, "mm", "detector")


def test_landmarks_correct_a_measure(curves, table, tmp_path):
    x, y = np.array(TRUTH.head_centre) / PIXEL - [0, TRUTH.head_diameter / 2 / PIXEL]
    marks = tmp_path / "marks.csv"
    marks.write_text(f"curve,landmark,x,y\nhip,{protocols.UPPER_JUNCTION},{x},{y}\n")
    assert float(table(curves)["hip"]["alpha_angle"]) < 90
    assert float(table(curves, "--landmarks", marks)["hip"]["alpha_angle"]) > 110


def test_a_project_gives_a_row_for_every_curve(curves, table, tmp_path, capsys):
    hip = traced("hip", FEMUR.points / PIXEL, calibration=Calibration((PIXEL, PIXEL), "ruler"))
    others = (
        replace(hip, id="out", absence="excluded", reason="prosthesis"),
        altered(hip, id="found", status="to review", side="left"),
        altered(hip, id="begun", handles=FEMUR.points[:2], status="to do"),
    )
    project = tmp_path / "study.aias"
    write_project(project, edits.add_specimens(Study(), [hip, *others]))
    rows = table(project)
    assert head(rows["hip"]) == head(rows["found"]) == (1, "mm", "ruler")
    assert (rows["found"]["status"], rows["found"]["side"]) == ("automatic", "left")
    assert (rows["out"]["head_diameter"], rows["out"]["notes"]) == ("", "Excluded: prosthesis")
    assert "fewer than 3" in rows["begun"]["notes"]
    assert main(["measure", str(project), str(curves)]) == 1
    assert "study.aias: a project is taken as it is" in capsys.readouterr().err


def test_femur_sourcil_and_teardrop_give_the_whole_hip(table, tmp_path):
    hips = hips_with_truth(2, 5)[:3]
    for hip, _ in hips:
        walks = {name: curve.points for name, curve in hip.curves.items()}
        write_structures(tmp_path / f"hips/{hip.name}.csv", walks)
    teardrops = [(hip.name, "teardrop", *hip.points["teardrop"]) for hip, _ in hips]
    write_table(tmp_path / "marks.csv", ("curve", "landmark", "x", "y"), teardrops)
    rows = table(tmp_path / "hips", "--landmarks", tmp_path / "marks.csv", "--overlays")
    for hip, truth in hips[:2]:
        row = rows[hip.name]
        assert (row["subject"], row["side"]) == ("pelvis_01", hip.identity.side)
        for name in ("centre_edge_angle", "sharp_angle", "pelvic_obliquity", "min_joint_space"):
            assert float(row[name]) == pytest.approx(truth[name], abs=1)
    assert "the horizontal is the image's" in rows["pelvis_02_right"]["notes"]
    assert (tmp_path / "out/overlays.pdf").read_bytes().startswith(b"%PDF")


def test_a_protocols_own_measurements_are_taken_of_free_points(table, tmp_path, capsys):
    marks = tmp_path / "landmarks.csv"
    marks.write_text("curve,landmark,x,y\nskull,a,0,0\nskull,b,3,4\nskull,c,3,0\n")
    assert main(["measure", str(marks), "--out", str(tmp_path / "out")]) == 1
    assert "give a --protocol" in capsys.readouterr().err
    steps = Construction("span", "distance", ("a", "b")), Construction("side", "ruler")
    write_protocol(
        tmp_path / "own.json", Protocol("", (), tuple(map(FreePoint, "abc")), False, steps)
    )
    row = table(marks, "--protocol", tmp_path / "own.json")["skull"]
    assert (float(row["span"]), row["side (measured)"]) == (5, "")
