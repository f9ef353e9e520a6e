import csv
import os
import shutil
import subprocess
import sys

import numpy as np
import pytest
from PIL import Image as Pillow
from tracing_support import stand_in_networks

from aias_app.cli.main import main
from aias_app.curves import polyline
from aias_app.curves.synthetic.kinds import KINDS
from aias_app.formats import weights
from aias_app.formats.tabular.landmarks import read_landmarks, write_landmarks
from aias_app.formats.tabular.tables import write_points, write_structures
from aias_app.imaging.synthetic.film import hip_film
from aias_app.imaging.synthetic.photo import photo
from aias_app.study.tracing import batch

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
    monkeypatch.setattr(batch, "_WORTH_ALL_CORES", 2)
    images, out, pixels = tmp_path / "in", tmp_path / "out", PHOTOS[6][0].pixels
    images.mkdir()
    (images / "a.png").write_bytes((folder / "new/p6.png").read_bytes()[:500])
    Pillow.new("L", (64, 64)).save(images / "b.png")
    Pillow.fromarray(pixels).save(images / "c.png")
    assert aias("fit", model, images, "--out", out) == 1
    assert [(row["image"], row["status"], row["curve"]) for row in rows(out)] == [
        ("a", "unreadable", ""),
        ("b", "not found", ""),
        ("c", "found", "c"),
    ]
    assert sorted(path.name for path in (out / "contours").iterdir()) == ["c.csv"]
    assert "a.png" in capsys.readouterr().err


def test_a_batch_goes_on_after_a_crash(folder, model, tmp_path, monkeypatch, capsys):
    searched, search = [], batch._trace

    def crashing(searcher, path):
        searched.append(path.stem)
        if len(searched) == 2:
            raise KeyboardInterrupt
        return search(searcher, path)

    monkeypatch.setattr(batch, "_trace", crashing)
    assert aias("fit", model, folder / "new", "--out", tmp_path) == 130
    [journal] = tmp_path.iterdir()
    journal.write_bytes(journal.read_bytes() + b'\n["cut sho')
    assert aias("fit", model, folder / "new", "--out", tmp_path) == 0
    assert searched == ["p6", "p7", "p7"] and not journal.exists()
    assert "Going on from 1 image" in capsys.readouterr().err
    assert gap(tmp_path / "contours/p6.csv", PHOTOS[6][1]) < 0.5


def test_a_batch_goes_on_after_it_is_killed(folder, model, tmp_path, capsys):
    """The process dies in its second image, with no chance to tidy up."""
    script = """if True:
        import os, sys
        from aias_app.cli.main import main
        from aias_app.study.tracing import batch
        search = batch._trace
        batch._trace = lambda s, path: os._exit(9) if path.stem == "p7" else search(s, path)
        main(sys.argv[1:])
    """
    command = "fit", model, folder / "new", "--out"
    assert subprocess.run([sys.executable, "-c", script, *command, tmp_path]).returncode == 9
    assert aias(*command, tmp_path) == 0
    assert "Going on from 1 image" in capsys.readouterr().err
    assert aias(*command, tmp_path / "unbroken") == 0
    for name in ("fits.csv", "contours/p6.csv", "contours/p7.csv"):
        assert (tmp_path / name).read_bytes() == (tmp_path / "unbroken" / name).read_bytes()


def test_a_batch_runs_on_a_cluster(folder, model, tmp_path):
    distributed = pytest.importorskip("distributed")
    local = {"host": "127.0.0.1", "protocol": "tcp://", "dashboard_address": "127.0.0.1:0"}
    with distributed.LocalCluster(n_workers=2, processes=False, **local) as cluster:
        flags = "--cluster", cluster.scheduler_address, "--out", tmp_path
        assert aias("fit", model, folder / "new", *flags) == 0
        assert cluster.scheduler.n_tasks >= 2
    assert [row["image"] for row in rows(tmp_path)] == ["p6", "p7"]
    assert gap(tmp_path / "contours/p7.csv", PHOTOS[7][1]) < 0.5


def test_one_paired_film_with_several_parts_is_enough(tmp_path, monkeypatch, capsys):
    monkeypatch.setattr(weights, "load_networks", lambda _: stand_in_networks())
    film, teardrops = hip_film(0, (420, 500), "pelvis"), {}
    for side in ("left", "right"):
        parts = {"femur": film.outlines[side], "sourcil": film.sourcils[side]}
        write_structures(tmp_path / f"traced/a_{side}.csv", parts)
        teardrops[f"a_{side}"] = {"teardrop": film.teardrops[side]}
    write_landmarks(tmp_path / "points.csv", teardrops)
    (images := tmp_path / "images").mkdir()
    Pillow.fromarray(film.image.pixels).save(images / "a.png")
    Pillow.fromarray(film.image.pixels * (np.arange(500) < 250)).save(images / "half.png")
    flags = "--landmarks", tmp_path / "points.csv", "--protocol", "Whole hip", "--images", images
    assert aias("build", tmp_path / "traced", *flags, "--out", tmp_path) == 0
    model, out = tmp_path / "model.aiasmodel", tmp_path / "out"
    assert aias("fit", model, images, "--out", out) == 0
    assert sorted(
        (row["image"], row["side"], row["status"], row["curve"]) for row in rows(out)
    ) == [
        ("a", "left", "found", "a_left"),
        ("a", "right", "found", "a_right"),
        ("half", "left", "not found", ""),
        ("half", "right", "found", "half_right"),
    ]
    assert (out / "contours/a_left.csv").read_text().startswith("structure,x,y\nfemur,")
    found = read_landmarks(out / "landmarks.csv")["half_right"]["teardrop"]
    assert found == pytest.approx(film.teardrops["right"], abs=3)
    assert aias("fit", model, images / "a.png", "--out", out) == 0
    assert aias("score", model, tmp_path / "traced", "--out", tmp_path / "scores") == 1
    assert "can only trace images" in capsys.readouterr().err
    monkeypatch.setattr(weights, "load_networks", lambda _: stand_in_networks(("other",)))
    assert aias("fit", model, images, "--out", out) == 1
    assert "other pretrained weights" in capsys.readouterr().err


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
    ("shift", "images", "cause"), [(0, "new", "no image could be read"), (900, "images", "lie off")]
)
def test_curves_must_lie_on_images(folder, tmp_path, capsys, shift, images, cause):
    for k in range(4):
        write_points(tmp_path / f"curves/p{k}.csv", PHOTOS[k][1].points + shift)
    assert aias("build", tmp_path / "curves", "--images", folder / images, "--out", tmp_path) == 1
    assert cause in capsys.readouterr().err
