import csv
import os
import shutil

import numpy as np
import pytest
from PIL import Image as Pillow

from aias_app.cli.main import main
from aias_app.curves import polyline
from aias_app.curves.synthetic.kinds import KINDS
from aias_app.formats.tabular.tables import write_points
from aias_app.imaging.synthetic.photo import photo
from aias_app.study import tracing

PHOTOS = [photo(curve, seed) for seed, curve in enumerate(KINDS["femurs"](8, 2))]


def aias(*arguments):
    return main([str(each) for each in arguments])


def rows(out):
    with (out / "fits.csv").open(encoding="utf-8") as stream:
        return list(csv.DictReader(stream))


def gap(path, curve):
    return polyline.project(curve.points, np.loadtxt(path, delimiter=",", skiprows=1))[1].mean()


@pytest.fixture(scope="module")
def folder(tmp_path_factory):
    folder = tmp_path_factory.mktemp("photos")
    for k, (image, curve) in enumerate(PHOTOS):
        place = folder / ("images" if k < 6 else "new")
        place.mkdir(exist_ok=True)
        Pillow.fromarray(image.pixels).save(place / f"p{k}.png")
        if k < 6:
            write_points(folder / f"contours/p{k}.csv", curve.points)
    assert aias("build", folder / "contours", "--images", folder / "images", "--out", folder) == 0
    return folder


@pytest.fixture
def model(folder):
    return folder / "model.aiasmodel"


def test_fit_writes_contours_and_confidences(folder, model, tmp_path):
    assert aias("fit", model, folder / "new", "--out", tmp_path) == 0
    assert [(row["image"], row["status"]) for row in rows(tmp_path)] == [
        ("p6", "found"),
        ("p7", "found"),
    ]
    for k, row in zip((6, 7), rows(tmp_path), strict=True):
        assert float(row["confidence"]) > 0.6
        assert gap(tmp_path / f"contours/p{k}.csv", PHOTOS[k][1]) < 0.5


def test_a_bad_file_does_not_stop_a_batch_on_all_cores(
    folder, model, tmp_path, capsys, monkeypatch
):
    monkeypatch.setattr(tracing, "_WORTH_ALL_CORES", 2)
    images, out, pixels = tmp_path / "in", tmp_path / "out", PHOTOS[6][0].pixels
    images.mkdir()
    (images / "a.png").write_bytes((folder / "new/p6.png").read_bytes()[:500])
    Pillow.new("L", (64, 64)).save(images / "b.png")
    Pillow.fromarray(np.hstack([pixels, pixels[:, ::-1]])).save(images / "c.png")
    assert aias("fit", model, images, "--out", out) == 1
    assert [(row["image"], row["status"], row["curve"]) for row in rows(out)] == [
        ("a", "unreadable", ""),
        ("b", "not found", ""),
        ("c", "found", "c"),
        ("c", "found", "c_2"),
    ]
    assert sorted(path.name for path in (out / "contours").iterdir()) == ["c.csv", "c_2.csv"]
    assert "a.png" in capsys.readouterr().err


def test_images_of_one_name_keep_apart(folder, model, tmp_path):
    for site, k in (("one", 6), ("two", 7)):
        (tmp_path / site / "S1").mkdir(parents=True)
        shutil.copy(folder / f"new/p{k}.png", tmp_path / site / "S1/hip.png")
    assert aias("fit", model, tmp_path / "one", tmp_path / "two", "--out", tmp_path / "out") == 0
    assert gap(tmp_path / "out/contours/one_hip.csv", PHOTOS[6][1]) < 0.5
    assert gap(tmp_path / "out/contours/two_hip.csv", PHOTOS[7][1]) < 0.5


def test_a_persons_contours_are_not_overwritten(folder, model, capsys):
    before = (folder / "contours/p0.csv").read_bytes()
    assert aias("fit", model, folder / "images", "--out", folder) == 1
    assert "choose another --out" in capsys.readouterr().err
    assert (folder / "contours/p0.csv").read_bytes() == before


def test_a_second_fit_leaves_nothing_of_the_first_unless_it_was_corrected(folder, model, tmp_path):
    for name in ("p6", "p7"):
        assert aias("fit", model, folder / f"new/{name}.png", "--out", tmp_path) == 0
    (contour,) = (tmp_path / "contours").iterdir()
    assert contour.name == "p7.csv"
    os.utime(contour, (0, contour.stat().st_mtime + 60))
    assert aias("fit", model, folder / "new/p6.png", "--out", tmp_path) == 1
    assert list((tmp_path / "contours").iterdir()) == [contour]


def test_a_model_without_images_is_refused(folder, tmp_path, capsys):
    assert aias("build", folder / "contours", "--out", tmp_path) == 0
    assert aias("fit", tmp_path / "model.aiasmodel", folder / "new", "--out", tmp_path) == 1
    assert "model.aiasmodel: cannot search images" in capsys.readouterr().err


@pytest.mark.parametrize(
    ("shift", "images", "cause"), [(0, "new", "not 0"), (900, "images", "lie off")]
)
def test_curves_must_lie_on_images(folder, tmp_path, capsys, shift, images, cause):
    for k in range(4):
        write_points(tmp_path / f"curves/p{k}.csv", PHOTOS[k][1].points + shift)
    assert aias("build", tmp_path / "curves", "--images", folder / images, "--out", tmp_path) == 1
    assert cause in capsys.readouterr().err
