"""What each command leaves under --out: all of its results or none, and nobody's work lost."""

import shutil

import numpy as np
import pytest

from aias_app.cli.main import main
from aias_app.curves.synthetic.kinds import KINDS
from aias_app.formats.tabular.tables import write_points
from aias_app.report import page

FEMURS = [curve.points for curve in KINDS["femurs"](6, 2)]
QUICK = "--method arc-length --marks 16"


def aias(line):
    return main(line.split())


def contents(folder):
    return {path: path.is_file() and path.read_bytes() for path in folder.rglob("*")}


@pytest.fixture(autouse=True)
def curves(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    for k, points in enumerate(FEMURS):
        write_points(tmp_path / "in" / f"hip{k}.csv", points)


@pytest.fixture
def refused(tmp_path, capsys):
    """The one line of a command that must fail and change nothing."""

    def refused(line):
        before = contents(tmp_path)
        capsys.readouterr()
        assert aias(line) == 1
        assert contents(tmp_path) == before
        (said,) = capsys.readouterr().err.splitlines()
        return said

    return refused


@pytest.mark.parametrize("out", ["in", "in/out"])
def test_results_among_the_curves_are_not_read_as_more_curves(tmp_path, out, monkeypatch):
    monkeypatch.setattr(page, "picture", lambda chart, kind: b"")
    assert aias(f"build in {QUICK} --out {out}") == 0
    first = (tmp_path / out / "scores.csv").read_bytes()
    assert aias(f"measure in --out {out}") == 0
    assert aias(f"compare in {QUICK} --no-strict --figures csv --out {out}") == 0
    assert aias(f"build in {QUICK} --out {out}") == 0
    assert (tmp_path / out / "scores.csv").read_bytes() == first
    assert aias(f"compare in {QUICK} --no-strict --out {out}") == 0
    assert not (tmp_path / out / "figures").exists()


@pytest.mark.parametrize(
    ("command", "name"), [("build", "marks"), ("build", "scores"), ("measure", "measurements")]
)
def test_a_curve_with_the_name_of_a_result_is_read_and_kept(tmp_path, refused, command, name):
    (tmp_path / "in/hip0.csv").rename(tmp_path / f"in/{name}.csv")
    assert f"{name}.csv: would be overwritten" in refused(f"{command} in --out in")


def test_no_result_appears_unless_all_do(tmp_path, refused):
    assert aias(f"build in {QUICK} --out out") == 0
    (tmp_path / "out/model.aiasmodel").unlink()
    (tmp_path / "out/model.aiasmodel").mkdir()
    assert "model.aiasmodel: cannot be written" in refused("build in --out out")
    write_points(tmp_path / "in/vast.csv", FEMURS[0] * 1e4)
    assert "ImageJ cannot hold" in refused("convert in --to roi --out new/deeper")


def test_scoring_does_not_replace_the_scores_of_the_build(refused):
    assert aias(f"build in {QUICK}") == 0
    assert "choose another --out" in refused("score aias-out/model.aiasmodel in/hip0.csv")
    assert [aias("score aias-out/model.aiasmodel in --out again") for _ in "12"] == [0, 0]


def test_a_conversion_is_never_mixed_with_other_curves(tmp_path, refused):
    assert "lies in the input in" in refused("convert in --out in/copies")
    assert [aias("convert in --out out") for _ in "12"] == [0, 0]
    (tmp_path / "in/hip3.csv").unlink()
    assert "hip3.csv: is not of these curves" in refused("convert in --out out")


def test_a_refusal_is_the_only_line(tmp_path, refused):
    (tmp_path / "in/ages.csv").write_text("id,age\nhip0,61\nhip1,58\n")
    write_points(tmp_path / "in/ring.csv", np.vstack([FEMURS[0], FEMURS[0][:1]]))
    assert "but not ring" in refused("build in")
    assert "ages.csv: is no folder" in refused("build in --out in/ages.csv/out")
    shutil.rmtree(tmp_path / "in")
    assert refused("measure in") == "aias: in: does not exist"


@pytest.mark.parametrize("line", ["build", "build in --marks many", "--frobnicate"])
def test_a_wrong_flag_gives_one_line(line, capsys):
    with pytest.raises(SystemExit, match="2"):
        aias(line)
    (said,) = capsys.readouterr().err.splitlines()
    assert said.endswith("--help)")
