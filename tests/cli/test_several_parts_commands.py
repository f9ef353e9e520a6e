import csv
import json
from dataclasses import replace

import numpy as np
import pytest
from hips import right_hips, without

from aias_app import Settings, build
from aias_app.cli.main import main
from aias_app.curves.protocols import WHOLE_HIP
from aias_app.curves.synthetic.kinds import KINDS
from aias_app.curves.synthetic.pelvis import hips_with_truth
from aias_app.formats.tabular.landmarks import write_landmarks
from aias_app.formats.writing import write_curves
from aias_app.study.editing import edits, review
from aias_app.study.project.file import write_project
from aias_app.study.state.specimen import Specimen
from aias_app.study.state.study import Study


def aias(*arguments):
    assert main([str(each) for each in arguments]) == 0


def table(path):
    with path.open() as stream:
        return list(csv.DictReader(stream))


def test_both_hips_of_files_make_one_model_with_no_flag(tmp_path):
    hips = [without(hip, "teardrop") for hip, _ in hips_with_truth(5, 0)]
    write_curves(tmp_path, [without(hips[0], "sourcil"), *hips[1:]])
    aias("build", tmp_path / "curves", "--marks", 16, "--out", tmp_path / "built")
    aias("score", tmp_path / "built/model.aiasmodel", tmp_path / "curves", "--out", tmp_path / "s")
    for folder in (tmp_path / "built", tmp_path / "s"):
        marks, scores = table(folder / "marks.csv"), table(folder / "scores.csv")
        assert (list(marks[0]), len(marks)) == (["curve", "structure", "mark", "x", "y"], 19 * 16)
        rows = {row["curve"]: row for row in scores}
        first, other = rows[hips[0].name], rows[hips[1].name]
        assert (first["subject"], first["side"]) == (other["subject"], "right")
        assert (first["status"], other["status"]) == ("scored without sourcil", "scored")
        own = np.array(
            [[row["x"], row["y"]] for row in marks if row["curve"] == hips[1].name], float
        )
        assert float(other["size"]) == pytest.approx(np.sqrt(own.var(0).sum()))
    assert "other side" not in json.loads((tmp_path / "built/summary.json").read_text())["findings"]


def test_a_project_brings_its_settings_and_its_missing_specimens(tmp_path):
    hips, settings = right_hips(6), Settings("mdl", 16, parts=("femur", "sourcil"), each_alone=True)
    study = Study(protocol=replace(WHOLE_HIP, paired=False), settings=settings)
    study = edits.add_specimens(study, [*map(Specimen.of, hips), Specimen("untraced")])
    study = review.set_absent(study, [hips[0].name], "excluded")
    write_project(project := tmp_path / "hips.aias", study)
    aias("build", project, "--out", tmp_path / "own")
    *scored, excluded, untraced = table(tmp_path / "own/scores.csv")
    expected = build(study.configurations(), settings).scores[:, 0]
    assert [float(row["mode_1"]) for row in scored] == pytest.approx(expected)
    assert (excluded["status"], excluded["mode_1"], untraced["status"]) == ("excluded", "", "to do")

    aias("build", project, "--no-each-alone", "--parts", "all", "--out", tmp_path / "flags")
    used = json.loads((tmp_path / "flags/summary.json").read_text())["settings"]
    assert Settings(**used) == Settings("mdl", 16)


def test_the_marks_of_several_parts_are_compared_as_another_tools(tmp_path):
    study = Study(protocol=replace(WHOLE_HIP, paired=False), settings=Settings(marks=16))
    study = edits.add_specimens(study, map(Specimen.of, right_hips(6)))
    write_project(project := tmp_path / "hips.aias", study)
    aias("build", project, "--method", "arc-length", "--out", tmp_path / "theirs")
    flags = "--method", "arc-length", "--import-marks", tmp_path / "theirs/marks.csv"
    aias("compare", project, *flags, "--out", tmp_path / "compared")
    ours, theirs = table(tmp_path / "compared/comparison.csv")
    assert float(ours["variance"]) == pytest.approx(float(theirs["variance"]))


def test_landmarks_of_one_curve_are_proposed_on_the_rest(tmp_path):
    first, *rest = KINDS["hands"](4, 0)
    write_curves(tmp_path, [replace(curve, landmarks={}) for curve in (first, *rest)])
    write_landmarks(tmp_path / "one.csv", {first.name: first.landmarks})
    aias("landmarks", tmp_path / "curves", "--landmarks", tmp_path / "one.csv", "--out", tmp_path)
    rows = table(tmp_path / "proposed_landmarks.csv")
    assert len(rows) == 3 * len(first.landmarks)
    truth = {curve.name: curve.landmarks for curve in rest}
    misses = [
        np.subtract(truth[r["curve"]][r["landmark"]], [float(r["x"]), float(r["y"])]) for r in rows
    ]
    assert np.abs(misses).mean() < 0.02 * np.ptp(first.points, axis=0).max()
