import csv
import json
import shutil
import subprocess
import sys

import numpy as np
import pytest

from aias_app.about import SAMPLE_DATA
from aias_app.cli.main import main


def aias(*arguments):
    return main([str(each) for each in arguments])


def table(path):
    with path.open() as stream:
        return list(csv.DictReader(stream))


def first_modes(path):
    return np.array([[float(row[f"mode_{k}"]) for k in range(1, 6)] for row in table(path)])


@pytest.fixture
def curves(tmp_path):
    return shutil.copytree(SAMPLE_DATA / "femurs" / "curves", tmp_path / "curves")


def test_build_then_score(curves, tmp_path):
    built, scored = tmp_path / "built", tmp_path / "scored"
    assert aias("build", curves, "--method", "combined", "--marks", 64, "--out", built) == 0
    marks, summary = table(built / "marks.csv"), json.loads((built / "summary.json").read_text())
    assert (list(marks[0]), len(marks)) == (["curve", "mark", "x", "y"], 32 * 64)
    assert (summary["method"], summary["curves"], summary["converged"]) == ("combined", 32, True)
    assert summary["history"][-1] == pytest.approx([summary["seconds"], summary["dl"]])
    assert first_modes(built / "scores.csv").std(0, ddof=1) == pytest.approx(1)
    assert aias("score", built / "model.aiasmodel", curves, "--out", scored) == 0
    again = first_modes(scored / "scores.csv")
    assert again == pytest.approx(first_modes(built / "scores.csv"), abs=0.1)


def test_the_other_side_is_named_with_the_flag_that_mirrors_it(curves, tmp_path, capsys):
    aias("build", curves, "--out", tmp_path / "plain")
    file = sorted(curves.iterdir())[3]
    points = np.loadtxt(file, delimiter=",", skiprows=1) * [-1, 1]
    np.savetxt(file, points, delimiter=",", header="x,y", comments="")
    aias("build", curves, "--out", tmp_path / "mixed")
    assert f"other side: {file.stem} (--mirror" in capsys.readouterr().err
    expected = first_modes(tmp_path / "plain" / "scores.csv")
    for command in (["build"], ["score", tmp_path / "plain" / "model.aiasmodel"]):
        aias(*command, curves, "--mirror", "--out", tmp_path / "out")
        assert first_modes(tmp_path / "out" / "scores.csv") == pytest.approx(expected, abs=1e-3)


@pytest.mark.parametrize(
    "content", [b"\x00\x01\xff", b"x,y\n1,2\nnan,3\n5,1\n7,7\n", b"x,y\n1,2\n3,5\n", b""]
)
def test_a_bad_file_gives_one_line_that_names_it(curves, tmp_path, capsys, content):
    (curves / "bad.csv").write_bytes(content)
    assert aias("build", curves, "--out", tmp_path / "out") == 1
    (line,) = capsys.readouterr().err.splitlines()
    assert "bad.csv" in line
    assert not (tmp_path / "out").exists()


def test_too_few_curves_are_named(curves, tmp_path, capsys):
    files = sorted(curves.iterdir())[:2]
    assert aias("build", *files, "--out", tmp_path / "out") == 1
    assert f"not 2: {files[0].stem}, {files[1].stem}" in capsys.readouterr().err


@pytest.mark.parametrize(
    ("name", "method", "figure", "most"),
    [
        *[("hands", m, "dl", v) for m, v in {"aias": 60, "mdl": 52, "combined": 50}.items()],
        *[("femurs", m, "dl", v) for m, v in {"aias": 51, "mdl": 45, "combined": 43.7}.items()],
        *[("letter_g", m, "dl", v) for m, v in {"aias": 62, "mdl": 52, "combined": 48}.items()],
        ("femurs", "mdl-classic", "dl", 48),
        ("lungs", "combined", "dl", 37.5),
        ("vertebrae", "combined", "dl", 49.5),
        ("hands", "anatomical", "landmark_error", 0.26),
        ("lungs", "anatomical", "landmark_error", 0.55),
        ("vertebrae", "anatomical", "landmark_error", 0.60),
    ],
)
def test_real_curves_by_the_outside_yardstick(shared, tmp_path, name, method, figure, most):
    folder, closed = shared / "data/curves" / name, ["--closed"] * (name in ("lungs", "vertebrae"))
    aias("build", folder / "curves", "--method", method, *closed, "--out", tmp_path)
    command = [sys.executable, shared / "tools/score.py", "marks", folder, tmp_path / "marks.csv"]
    figures = json.loads(subprocess.check_output([*command, *closed]))
    assert figures[figure] <= most
    assert figures["off_curve"] <= 0.1
    assert figures["widest_gap"] <= 4
    assert figures["widest_mean_gap"] <= 1.5
    summary = json.loads((tmp_path / "summary.json").read_text())
    assert summary["dl"] == pytest.approx(figures["dl"], rel=1e-3)


def test_as_traced_reverses_no_curve_in_build_or_in_score(curves, tmp_path):
    first = min(curves.glob("*.csv"))
    header, *rows = first.read_text().splitlines()
    first.write_text("\n".join([header, *rows[::-1]]))
    built, scored = tmp_path / "built", tmp_path / "scored"
    assert aias("build", curves, "--as-traced", "--out", built) == 0
    assert aias("score", built / "model.aiasmodel", first, "--out", scored) == 0
    for out in (built, scored):
        mark = table(out / "marks.csv")[0]
        begun = [float(each) for each in rows[-1].split(",")]
        assert [float(mark["x"]), float(mark["y"])] == pytest.approx(begun, abs=0.01)
