import re
import subprocess
import sys

import PIL.Image
import pytest

import aias_app
from aias_app.about import DOCS
from aias_app.curves.polyline import project
from aias_app.curves.synthetic.femur import femurs
from aias_app.formats.tabular.tables import write_points
from aias_app.imaging.synthetic.film import hip_film
from aias_app.study.comparison import strict
from aias_app.study.project.file import write_project
from aias_app.study.samples import open_sample

PAGE = (DOCS / "api.md").read_text(encoding="utf-8")


def test_the_examples_run(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    for seed, folder in enumerate(["films"] * 5 + ["new"]):
        film = hip_film(seed, (260, 200))
        (tmp_path / folder).mkdir(exist_ok=True)
        PIL.Image.fromarray(film.image.pixels).save(f"{folder}/hip{seed}.png")
        if folder == "films":
            write_points(tmp_path / "outlines" / f"hip{seed}.csv", film.outlines["right"])
    write_project(tmp_path / "study.aias", open_sample("letter_g", tmp_path))
    names = {}
    for example in re.findall(r"```python\n(.*?)```", PAGE, re.DOTALL):
        exec(example, names)
    assert project(film.outlines["right"], names["fit"].points)[1].mean() < 3
    assert {row["run"] for row in names["comparison"].table()} > {"by_turning"}
    assert all((tmp_path / name).exists() for name in ("report.html", "difference.svg"))


@pytest.mark.parametrize("name", aias_app.__all__)
def test_each_name_exists_and_is_documented(name):
    assert getattr(aias_app, name) is not None
    assert re.search(rf"aias(_app)?\.{name}\b", PAGE)


def test_importing_loads_no_library():
    code = "import sys, aias_app; sys.exit(bool({'numpy', 'scipy', 'PySide6'} & set(sys.modules)))"
    assert subprocess.run([sys.executable, "-c", code]).returncode == 0


def test_a_bad_file_is_named_unless_it_may_be_skipped(tmp_path):
    (tmp_path / "good.csv").write_text("x,y\n0,0\n1,0\n1,1\n0,2\n")
    (tmp_path / "bad.csv").write_text("x,y\n0,0\n1,nan\n1,1\n0,2\n")
    with pytest.raises(aias_app.InputError, match=r"bad\.csv"):
        aias_app.read_curves(tmp_path)
    [curve] = aias_app.read_curves(str(tmp_path), skip_bad=True, closed=True)
    assert (curve.name, curve.closed) == ("good", True)


def test_paths_come_singly_or_in_lists_and_what_is_left_out_is_logged(tmp_path, caplog):
    (tmp_path / "good.csv").write_text("x,y\n0,0\n1,0\n1,1\n0,2\n")
    (tmp_path / "bad.csv").write_text("x,y\n0,0\n")
    [curve] = aias_app.read_curves(tmp_path.glob("*.csv"), images=str(tmp_path), skip_bad=True)
    assert curve.name == "good"
    assert re.search(r"Skipped .*bad\.csv", caplog.text)
    with pytest.raises(aias_app.InputError, match="unit='px' or 'mm'"):
        aias_app.read_curves(tmp_path, unit="inch")


def test_a_slow_methods_folds_give_the_same_error_on_all_cores(monkeypatch):
    curves = aias_app.read_curves(aias_app.SAMPLE_DATA / "femurs" / "curves")[:6]
    (alone,) = aias_app.compare(curves, ["mdl"], strict=True).table()
    monkeypatch.setattr(strict, "_WORTH_ALL_CORES", 0)
    (shared,) = aias_app.compare(curves, ["mdl"], strict=True).table()
    assert shared["strict_leave_one_out"] == pytest.approx(alone["strict_leave_one_out"])


@pytest.mark.parametrize("read", [aias_app.read_curves, aias_app.read_specimens])
@pytest.mark.parametrize("side", ["left", "right"])
def test_a_set_of_one_side_is_mirrored_to_a_saved_model_of_the_other(tmp_path, read, side):
    for curve in femurs(8, 1):
        for name, factor in (("right", 1), ("left", -1)):
            write_points(tmp_path / name / f"{curve.name}_{name}.csv", curve.points * (factor, 1))
    result = aias_app.build(read(tmp_path / side), aias_app.Settings("arc-length", marks=24))
    aias_app.save_model(path := tmp_path / "m.aiasmodel", result.frozen)
    model = aias_app.load_model(path)
    left, right = (model.score(read(tmp_path / name)) for name in ("left", "right"))
    assert model.side == side
    assert left.scores == pytest.approx(right.scores, abs=1e-3)
