"""Awkward input, from the files to the command's results."""

import csv
import re

import numpy as np
import pytest

from aias_app.cli.main import main
from aias_app.curves import polyline
from aias_app.curves.synthetic.kinds import KINDS
from aias_app.formats.tabular.landmarks import write_landmarks
from aias_app.formats.tabular.tables import write_marks, write_points
from aias_app.study.editing import review
from aias_app.study.editing.importing import add_contents
from aias_app.study.project.file import ProjectFile
from aias_app.study.state.study import Study

FEMURS = {f"hip{k:02}": c for k, c in enumerate(KINDS["femurs"](20, 5))}
OPEN = {name: curve.points for name, curve in FEMURS.items()}
CLOSED = {f"leaf{k}": curve.points for k, curve in enumerate(KINDS["leaves"](10, 5))}


class Outcome:
    def __init__(self, status, said, out):
        self.status, self.said, self.out = status, said, out

    def rows(self, name):
        assert self.status == 0, self.said
        return list(csv.reader((self.out / name).read_text(encoding="utf-8").splitlines()))[1:]

    @property
    def scores(self):
        return {row[0]: np.array(row[1:4], float) for row in self.rows("scores.csv")}

    @property
    def marks(self):
        found = {}
        for name, _, *point in self.rows("marks.csv"):
            found.setdefault(name, []).append(point)
        return {name: np.array(points, float) for name, points in found.items()}


@pytest.fixture
def aias(tmp_path_factory, capsys):
    def aias(*arguments):
        out = tmp_path_factory.mktemp("run") / "out"
        status = main([*map(str, arguments), "--out", str(out)])
        return Outcome(status, capsys.readouterr().err, out)

    return aias


@pytest.fixture
def build(aias, tmp_path_factory):
    def build(curves, *flags):
        table = tmp_path_factory.mktemp("in") / "set.csv"
        write_marks(table, list(curves), curves.values())
        return aias("build", table, "--marks", 48, *flags)

    return build


def assert_same_scores(one, other, within=1e-6):
    assert one.scores.keys() == other.scores.keys()
    theirs = other.scores
    for name, scores in one.scores.items():
        assert scores == pytest.approx(theirs[name], abs=within)


def assert_each_is_on_its_own_curve(outcome, curves):
    assert outcome.marks.keys() == curves.keys()
    for name, marks in outcome.marks.items():
        gaps = polyline.project(curves[name], marks)[1]
        assert gaps.max() < 1e-3 * polyline.arc_lengths(curves[name])[-1]


def test_ids_that_are_alike_as_numbers_with_one_excluded(aias, read, tmp_path):
    curves = dict(zip(["007", "7", "10", "1e1", "70"], OPEN.values(), strict=False))
    write_marks(tmp_path / "set.csv", list(curves), curves.values())
    study = add_contents(Study(), read(tmp_path / "set.csv"))
    ProjectFile.create(tmp_path / "p.aias", review.set_absent(study, "7", "excluded"))
    del curves["7"]
    assert_each_is_on_its_own_curve(aias("build", tmp_path / "p.aias"), curves)
    listed = aias("convert", tmp_path / "p.aias", "--to", "tps").rows("annotations.csv")
    assert {row[0]: row[6] for row in listed} == dict.fromkeys(curves, "traced") | {"7": "excluded"}


def test_the_same_file_name_in_two_folders(aias, tmp_path):
    curves = dict(zip(["a/hip", "b/hip", "other"], OPEN.values(), strict=False))
    for name, points in curves.items():
        write_points(tmp_path / f"{name}.csv", points)
    assert_each_is_on_its_own_curve(aias("build", tmp_path), curves)


def test_the_same_curves_twice_or_in_another_order(aias, build, tmp_path):
    for name, points in OPEN.items():
        write_points(tmp_path / f"{name}.csv", points)
    clean = build(OPEN)
    assert_same_scores(clean, build(OPEN), within=0)
    assert_same_scores(clean, aias("build", tmp_path, tmp_path, "--marks", 48))
    assert_same_scores(clean, build(dict(reversed(OPEN.items()))))


@pytest.mark.parametrize("name", ["hip00", "hip07"])
def test_one_of_20_reversed(build, name):
    outcome = build(OPEN | {name: OPEN[name][::-1]})
    assert_same_scores(build(OPEN), outcome)
    assert name in outcome.said and "revers" in outcome.said.lower()


def test_a_closed_curve_with_another_start_or_its_first_point_repeated(build):
    moved = {name: np.roll(CLOSED[name], 37, 0) for name in ("leaf0", "leaf4")}
    repeated = {"leaf2": polyline.path(CLOSED["leaf2"], True)}
    clean = build(CLOSED, "--closed")
    assert_same_scores(clean, build(CLOSED | repeated, "--closed"))
    assert_same_scores(clean, build(CLOSED | moved, "--closed"), within=0.02)


def test_sides_mixed_and_unlabelled(build):
    mixed = OPEN | {name: OPEN[name] * (-1, 1) for name in ("hip03", "hip11")}
    said = build(mixed).said
    assert all(word in said for word in ("hip03", "hip11", "--mirror"))
    fixed = build(mixed, "--mirror")
    assert_same_scores(build(OPEN), fixed)
    assert_each_is_on_its_own_curve(fixed, mixed)


@pytest.mark.parametrize(
    "change",
    [lambda p: np.repeat(p, 2, 0), lambda p: p + 1e6, lambda p: p * 1e4, lambda p: p * 1e-8],
    ids=["repeated points", "far away", "huge", "tiny"],
)
def test_repeated_points_and_extreme_coordinates(build, change):
    changed = build({name: change(points) for name, points in OPEN.items()})
    assert_same_scores(build(OPEN), changed, within=1e-3)


def test_self_crossings(build):
    letters = {curve.name: curve.points for curve in KINDS["letter_g"](8, 5)}
    assert_each_is_on_its_own_curve(build(letters), letters)


@pytest.mark.parametrize(
    ("points", "line", "cause"),
    [
        ([[0, 0], [1, np.nan], [2, 5]], 3, "no finite number"),
        ([[0, 0], [1, 2], [1, 2]], 2, "fewer than 3 distinct points"),
        ([[0, 0], [1, 2], [3, 6]], 2, "a straight line"),
    ],
)
def test_a_bad_curve_stops_the_command_unless_skipped(build, points, line, cause):
    curves = {"bad": np.array(points), **OPEN}
    stopped = build(curves)
    assert stopped.status == 1 and not stopped.out.exists() and stopped.said.count("\n") == 1
    assert f"set.csv, line {line}: curve bad" in stopped.said and cause in stopped.said
    assert build(curves, "--skip-bad").scores.keys() == OPEN.keys()


@pytest.mark.parametrize("count", [0, 1, 2])
def test_too_few_curves(build, count):
    outcome = build(dict(list(OPEN.items())[:count]))
    assert outcome.status == 1 and outcome.said.count("\n") == 1


def test_five_identical_curves_give_no_modes(build):
    outcome = build(dict.fromkeys("abcde", OPEN["hip00"]))
    assert [row[0] for row in outcome.rows("scores.csv")] == list("abcde")
    assert not re.search("mode_|nan", (outcome.out / "scores.csv").read_text())
    assert np.isfinite(list(outcome.marks.values())).all()
    assert "NaN" not in (outcome.out / "summary.json").read_text()


def test_open_and_closed_curves_in_one_set(build):
    outcome = build(OPEN | {"hip05": polyline.path(OPEN["hip05"], True)})
    assert outcome.status == 1 and "hip05" in outcome.said.splitlines()[-1]


def test_pixels_and_millimetres_in_one_set(aias, tmp_path):
    for name, points in OPEN.items():
        write_points(tmp_path / f"{name}.csv", points, "mm" * (name == "hip05"))
    assert "in mm: hip05" in aias("build", tmp_path).said
    assert aias("build", tmp_path, "--alignment", "rigid").status == 1


def test_landmarks_in_another_order_on_one_curve(build, tmp_path):
    table = {name: dict(curve.landmarks) for name, curve in FEMURS.items()}
    one, other = list(placed := table["hip04"])[2:4]
    placed[one], placed[other] = placed[other], placed[one]
    write_landmarks(tmp_path / "l.csv", table)
    said = build(OPEN, "--landmarks", tmp_path / "l.csv").said
    assert all(word in said for word in ("hip04", one, other))


def test_ids_that_look_like_formulas_markup_or_paths(aias, build, tmp_path):
    curves = dict(zip(["=1+1", "<b>x</b>", "../x", "../../x"], OPEN.values(), strict=False))
    assert set(build(curves).scores) == {"'=1+1", "<b>x</b>", "../x", "../../x"}
    write_marks(tmp_path / "set.csv", list(curves), curves.values())
    out = aias("convert", tmp_path / "set.csv", "--to", "pts").out
    assert [path.parent for path in out.parent.rglob("*.pts")] == [out / "curves"] * 4


def test_a_question_stops_the_command_and_names_its_flag(aias, save):
    rows = [f"a,{bone},{x},{x * x}\n" for bone in ("femur", "tibia") for x in range(4)]
    path = save("leg.csv", "id,bone,x,y\n" + "".join(rows))
    cup, rim = (save(f"{n}.csv", f"part,x,y\n{n},0,0\n{n},5,1\n{n},7,7") for n in ("cup", "rim"))
    assert "--structure cup | rim | all" in aias("convert", cup, rim).said
    assert len(aias("convert", path, "--structure", "tibia").rows("curves/a.csv")) == 4


def test_a_conversion_never_replaces_its_own_input(tmp_path, capsys):
    write_points(path := tmp_path / "curves" / "a.csv", OPEN["hip00"])
    before = path.read_bytes()
    assert main(["convert", str(path), "--points", "1-9", "--out", str(tmp_path)]) == 1
    assert path.read_bytes() == before and "would be overwritten" in capsys.readouterr().err
