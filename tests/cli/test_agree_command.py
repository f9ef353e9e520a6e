import base64
import csv
import re
from dataclasses import replace

import pytest

from aias_app.cli.main import main
from aias_app.curves.synthetic.kinds import KINDS
from aias_app.report import page
from aias_app.study.editing import edits
from aias_app.study.project.file import write_project
from aias_app.study.state.study import Study

from making import traced

FIRST = """curve,head_diameter,alpha_angle,unit,record,notes
p1_left,50,40,mm,9170001,
p1_right,52,45,mm,9170001,odd
p2_left,44,70,mm,9170002,
p3_left,250,55,px,9170003,
p4_left,47,,mm,9170004,
"""
SECOND = """Second reading

Curve;Alpha angle;Head diameter;Unit;Record
p4_left;50;48;mm;9170004
P1_LEFT;41;51;mm;9170001
p1_right;48;53,5;mm;9170001
p2_left;69;44,5;mm;9170002
p3_left;60;260;px;9170003
p9_left;60;50;mm;9170009
"""


@pytest.fixture(autouse=True)
def undrawn(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    monkeypatch.setattr(page, "picture", lambda chart, kind: b"")


def rows(path):
    with path.open(encoding="utf-8") as stream:
        return {next(iter(row.values())): row for row in csv.DictReader(stream)}


def agree(folder, first=FIRST, second=SECOND):
    (folder / "ann.csv").write_text(first)
    (folder / "bo.csv").write_text(second)
    return main(["agree", "ann.csv", "bo.csv", "--out", "out"])


def test_two_tables_as_people_save_them(tmp_path, capsys):
    assert agree(tmp_path) == 0
    found = rows(tmp_path / "out/agreement.csv")
    alpha, head = found["alpha_angle"], found["head_diameter"]
    assert ",".join(alpha).startswith("measure,n,icc,icc_low,icc_high,bias,lower_limit,upper_limit")
    assert (alpha["n"], alpha["subjects"], float(alpha["bias"])) == ("4", "3", 2)
    assert (head["n"], head["unit"], float(head["bias"])) == ("4", "mm", 1)
    said = capsys.readouterr().err
    assert "Only bo has p9_left" in said and "Lengths leave out 1 specimen not in mm" in said


def test_rows_of_one_subject_are_paired_by_side_and_visit(tmp_path, capsys):
    keys = [(who, side, visit) for who in "abc" for side in ("left", "right") for visit in "12"]
    first = [f"{w},{s},{v},{k},{k}\n" for k, (w, s, v) in enumerate(keys)]
    second = [f"{v},{s[0].upper()},{w},{k + 1},{k or '<1'}\n" for k, (w, s, v) in enumerate(keys)]
    tables = (
        ["subject,side,visit,angle,gap\n", *first],
        ["Visit,Hip,Subject,angle,gap\n", *second[::-1]],
    )
    assert agree(tmp_path, *map("".join, tables)) == 0
    [angle] = rows(tmp_path / "out/agreement.csv").values()
    assert (angle["n"], angle["subjects"], angle["bias"], angle["upper_limit"]) == (
        "12",
        "3",
        "1.0",
        "1.0",
    )
    assert "gap (<1)" in capsys.readouterr().err


def test_a_project_with_a_second_reading(tmp_path):
    def read_twice(curve):
        specimen = traced(curve.name, curve.points, reader="A")
        [larger] = traced("", 1.02 * curve.points, reader="B").readings
        return replace(specimen, readings=(*specimen.readings, larger))

    study = edits.add_specimens(Study(), map(read_twice, KINDS["femurs"](4, 0)))
    write_project(tmp_path / "a.aias", study)
    assert main(["agree", "a.aias", "--out", "out"]) == 0
    found = rows(tmp_path / "out/agreement.csv")
    assert {(row["first"], row["second"]) for row in found.values()} == {("A", "B")}
    assert float(found["size"]["lower_limit"]) > 0 and float(found["mode_1"]["icc"]) > 0.999


def test_the_report_names_nobody(tmp_path):
    agree(tmp_path)
    html = (tmp_path / "out/report.html").read_text(encoding="utf-8")
    data = [base64.b64decode(text).decode() for text in re.findall(r'csv;base64,([^"]+)', html)]
    assert len(data) == 2
    assert not re.search(r"p\d_left|917000", "".join([html, *data]))


@pytest.mark.parametrize(
    ("second", "cause"),
    [
        ("curve,alpha_angle\na,1\nb,2\nc,3\n", "share 0 IDs"),
        ("curve,other\np1_left,1\np2_left,2\np3_left,3\n", "share no column of numbers"),
        (SECOND + "p2_left;1;1;mm;1\n", "a second, different row"),
    ],
)
def test_tables_that_cannot_be_paired_are_refused(tmp_path, capsys, second, cause):
    assert agree(tmp_path, second=second) == 1
    assert cause in capsys.readouterr().err
    assert not (tmp_path / "out").exists()
