"""From files into a study, and out again."""

import csv
from dataclasses import replace

import numpy as np
import PIL.Image
import pydicom
import pytest

import aias_app as aias
from aias_app.cli.main import main
from aias_app.curves.curve import Identity
from aias_app.curves.protocols import WHOLE_HIP
from aias_app.curves.synthetic.kinds import KINDS
from aias_app.formats.reading import read_specimens
from aias_app.formats.records import ReadOptions
from aias_app.formats.tabular.tables import write_points, write_structures
from aias_app.study.annotations import export_annotations
from aias_app.study.editing import edits
from aias_app.study.editing.importing import add_contents, add_landmark_table
from aias_app.study.state.study import Study

ARCH = np.array([[2.0, 30], [5, 12], [14, 4], [25, 6], [33, 15], [36, 31]])


def imported(*paths, into=None):
    return add_contents(into or Study(), read_specimens(paths))


@pytest.fixture
def hips(tmp_path):
    """Two films, and three of their hips."""
    for name in ("p1_left", "p1_right", "p2_left"):
        write_structures(tmp_path / "in" / f"{name}.csv", {"femur": ARCH + 9, "sourcil": ARCH})
        PIL.Image.effect_noise((60, 60), 50).save(tmp_path / "in" / f"{name[:2]}.png")
    return imported(tmp_path / "in")


def test_the_files_give_the_protocol_and_every_hip_a_row(hips):
    assert hips.protocol.parts == ("femur", "sourcil") and hips.protocol.paired
    assert [(each.id, each.film, each.status) for each in hips.specimens.values()] == [
        ("p1_left", "p1", "traced"),
        ("p1_right", "p1", "traced"),
        ("p2_left", "p2", "traced"),
        ("p2_right", "p2", "to do"),
    ]


def test_another_structure_joins_its_specimen_once(hips, tmp_path):
    write_structures(path := tmp_path / "p2_left.csv", {"ischium": ARCH + 20})
    study = imported(path, into=hips)
    assert list(study.specimens["p2_left"].outlines) == list(study.protocol.parts)
    assert study.protocol.parts == ("femur", "sourcil", "ischium")
    assert imported(path, tmp_path / "in" / "p1_left.csv", into=study).specimens == study.specimens


def test_a_lone_curve_is_the_projects_own_structure(tmp_path):
    write_points(tmp_path / "a.csv", ARCH)
    write_structures(tmp_path / "b.csv", {"femur": ARCH})
    for first, second in ("ab", "ba"):
        study = imported(tmp_path / f"{second}.csv", into=imported(tmp_path / f"{first}.csv"))
        assert len(study.protocol.parts) == 1 and len(study.curves()) == 2


def test_landmarks_off_the_curves_extend_the_protocol(hips):
    study = add_landmark_table(hips, {"p1_left": {"apex": (14, 4), "far": (55, 55)}})
    assert study.protocol.parts == ("femur", "sourcil", "far")
    assert study.specimens["p1_left"].outlines["sourcil"].landmarks == {"apex": (14, 4)}


def test_known_parts_bring_their_protocol(tmp_path):
    write_structures(path := tmp_path / "a.csv", {"femur": ARCH + 9, "sourcil": ARCH})
    (table := tmp_path / "l.csv").write_text("curve,landmark,x,y\na,teardrop,2,30")
    study = add_contents(Study(), read_specimens([path], ReadOptions(landmarks=table)))
    assert study.protocol == replace(WHOLE_HIP, paired=False)


def test_a_magnification_is_applied_once(tmp_path):
    curve = KINDS["femurs"](1, 0)[0]
    headers = {
        "detector": {"ImagerPixelSpacing": [0.24] * 2},
        "corrected": {"ImagerPixelSpacing": [0.24] * 2, "PixelSpacing": [0.2] * 2},
        "stated": {
            "ImagerPixelSpacing": [0.25] * 2,
            "EstimatedRadiographicMagnificationFactor": 1.25,
        },
    }
    for name, tags in headers.items():
        write_points(tmp_path / "in" / f"{name}.csv", curve.points)
        data = pydicom.Dataset()
        data.SOPClassUID, data.SOPInstanceUID = pydicom.uid.ComputedRadiographyImageStorage, "1.2"
        data.set_pixel_data(np.zeros((1200, 1200), np.uint8), "MONOCHROME2", 8)
        data.update(tags)
        data.save_as(tmp_path / "in" / f"{name}.dcm", enforce_file_format=True)
    main(["measure", str(tmp_path / "in"), "--magnification", "1.2", "--out", str(tmp_path)])
    with (tmp_path / "measurements.csv").open() as table:
        heads = [float(row["head_diameter"]) for row in csv.DictReader(table)]
    assert heads == pytest.approx([heads[0]] * 3, rel=1e-3)


@pytest.mark.parametrize("kind", ["csv", "roi", "mat", "masks"])
def test_an_export_comes_back_with_subjects_and_visits(hips, tmp_path, kind):
    study = edits.update_specimens(hips, "p2_left", subject="s9", visit="b")
    study = edits.rename_specimen(study, "p2_left", "third")
    assert export_annotations(study, tmp_path / "out", kind) == 3
    assert export_annotations(study, tmp_path / "out", kind) == 3
    found = {each.name: each for each in aias.read_specimens(tmp_path / "out")}
    assert found["third"].identity == Identity("s9", "left", "b")
    assert set(found["third"].curves) == {"femur", "sourcil"}


@pytest.mark.parametrize(
    ("absence", "status"), [("excluded", "excluded"), ("not found", "traced"), (None, "traced")]
)
def test_a_curve_fills_its_row_and_leaves_an_exclusion_and_a_note(tmp_path, absence, status):
    PIL.Image.new("L", (40, 40)).save(tmp_path / "p.png")
    study = imported(tmp_path, into=Study(protocol=WHOLE_HIP))
    study = edits.update_specimens(study, "p_left", absence=absence, note="Implant?")
    write_points(tmp_path / "p_left.csv", ARCH)
    left, right = imported(tmp_path, into=study).specimens.values()
    assert (left.status, left.note, list(left.outlines)) == (status, "Implant?", ["femur"])
    assert right.blank
