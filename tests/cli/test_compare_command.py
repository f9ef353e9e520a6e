import base64
import csv
import json
import re
from dataclasses import replace

import pytest

from aias_app.about import __version__
from aias_app.cli.main import main
from aias_app.correspondence.methods import METHODS
from aias_app.curves.synthetic.femur import femurs
from aias_app.formats.tabular.landmarks import write_landmarks
from aias_app.formats.tabular.tables import write_marks
from aias_app.report import comparison_report

CURVES = [replace(c, name=f"<i>{c.name}") for c in femurs(6, 1)]
NAMES = [curve.name for curve in CURVES]


@pytest.fixture(autouse=True)
def files(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    write_marks(tmp_path / "curves.csv", NAMES, [c.points for c in CURVES])
    write_landmarks(tmp_path / "key.csv", {c.name: c.landmarks for c in CURVES})


@pytest.fixture
def table(tmp_path, monkeypatch):
    """Runs the command without drawing the report, and gives the rows of comparison.csv."""
    monkeypatch.setattr(comparison_report, "write_page", lambda *arguments: None)

    def table(*arguments):
        assert main(["compare", *arguments, "--no-strict"]) == 0
        return rows(tmp_path)

    return table


def rows(folder):
    return list(csv.DictReader((folder / "aias-out/comparison.csv").read_text().splitlines()))


def test_every_method_is_compared_in_a_report_that_stands_alone(tmp_path, capsys):
    lines = [f"{name},{'<script>' if k % 2 else 'b'}" for k, name in enumerate([*NAMES, "stray"])]
    (tmp_path / "groups.csv").write_text("\n".join(["id,kind", *lines]))
    assert main(["compare", "curves.csv", "--landmarks=key.csv", "--covariates=groups.csv"]) == 0
    assert "Nobody here is named stray" in capsys.readouterr().err
    found = rows(tmp_path)
    assert next(iter(found[0])) == "method"
    assert sorted(row["method"] for row in found) == sorted(METHODS)
    errors = [float(row["landmark_error"]) for row in found]
    assert errors == sorted(errors)
    for row in found:
        for key in ("dl", "landmark_error", "strict_leave_one_out"):
            assert float(row[f"{key}_low"]) < float(row[key]) < float(row[f"{key}_high"])

    page = (tmp_path / "aias-out/report.html").read_text(encoding="utf-8")
    assert all(
        link.startswith(("data:", "#")) for link in re.findall(r'(?:src|href)="(.*?)"', page)
    )
    pictures = [base64.b64decode(each) for each in re.findall(r'svg\+xml;base64,(.*?)"', page)]
    assert len(pictures) >= 14
    assert b"Leave-one-out error, strict" in b"".join(pictures)
    assert "<script" not in page
    assert "<i>" not in page
    assert "By kind" in page
    assert "claims of the paper" not in page
    assert f"6 open outlines with AIAS {__version__}" in page


def test_a_column_of_subjects_says_whose_each_curve_is(tmp_path, monkeypatch):
    pages = []
    monkeypatch.setattr(
        comparison_report, "write_page", lambda *arguments: pages.append(arguments[3])
    )
    lines = [f"{name},p{k // 2},{k * k}" for k, name in enumerate(NAMES)]
    (tmp_path / "who.csv").write_text("\n".join(["id,Subject,age", *lines]))
    assert (
        main(["compare", "curves.csv", "--method=mdl", "--no-strict", "--covariates=who.csv"]) == 0
    )
    [section] = [each for each in pages[0] if each.title.startswith("By ")]
    assert section.title == "By age" and "6 specimens of 3 subjects." in section.texts


def test_the_marks_of_a_build_import_as_a_run_with_its_figures(tmp_path, table):
    assert main(["build", "curves.csv", "--method=mdl", "--out=other"]) == 0
    found = table("curves.csv", "--method=mdl", "--import-marks=other/marks.csv")
    assert {row["method"] for row in found} == {"mdl", "other"}
    built = json.loads((tmp_path / "other/summary.json").read_text())["dl"]
    assert [float(row["dl"]) for row in found] == pytest.approx([built] * 2)


def test_an_experiment_gives_its_verdicts_and_skips_what_needs_landmarks(table, capsys):
    found = table("curves.csv", "--experiment=compactness")
    assert {(row["method"], row["marks"]) for row in found} == {
        ("aias", "500"),
        ("arc-length", "500"),
    }
    assert "AIAS is more compact than arc length: " in capsys.readouterr().err


def test_a_run_that_fails_does_not_stop_the_others(tmp_path, table, capsys):
    key = {curve.name: dict(curve.landmarks) for curve in CURVES}
    own = key[NAMES[0]]
    one, other = list(own)[2:4]
    own[one], own[other] = own[other], own[one]
    write_landmarks(tmp_path / "key.csv", key)
    found = table("curves.csv", "--landmarks=key.csv", "--method=hand-built", "--method=mdl")
    assert [row["method"] for row in found] == ["mdl"]
    assert f"Left out hand-built: {NAMES[0]}" in capsys.readouterr().err


def test_each_figure_can_be_a_file(tmp_path, table):
    table("curves.csv", "--method=mdl", "--figures=csv")
    assert "Description length" in (tmp_path / "aias-out/figures/figure-1.csv").read_text()


@pytest.mark.parametrize(
    ("flag", "message"),
    [
        ("--method=hand-built", "--landmarks"),
        ("--import-marks=absent.csv", "absent.csv"),
        ("--import-marks=curves.csv", "curves.csv"),
        ("--by=age", "no column age"),
        ("--rank-by=landmark_error", "landmark_error"),
    ],
)
def test_bad_input_gives_one_line_and_no_files(tmp_path, capsys, flag, message):
    assert main(["compare", "curves.csv", "--method=arc-length", flag]) == 1
    [line] = capsys.readouterr().err.splitlines()
    assert message in line
    assert not (tmp_path / "aias-out").exists()
