"""What is written reads back the same, here and in other libraries."""

import csv
import json

import numpy as np
import PIL.Image
import pytest
from hypothesis import given
from hypothesis import strategies as st
from python_calamine import CalamineWorkbook
from roifile import ROI_TYPE, ImagejRoi
from scipy.io import loadmat

from aias_app.curves.curve import Curve
from aias_app.errors import InputError
from aias_app.formats import files
from aias_app.formats.reading import read_curves
from aias_app.formats.records import ReadOptions
from aias_app.formats.tabular import tables
from aias_app.formats.writing import WRITERS, write_curves

NAMES = ["007", "7", "=1+1", "hüfte, links"]


def some_curves(closed=False):
    turn = np.linspace(0, 4, 12)
    rings = [np.c_[(20 + k) * np.cos(turn), 17 * np.sin(turn)] + 30 for k in range(len(NAMES))]
    return [
        Curve(name, ring, closed, {"tip": tuple(ring[3].tolist())})
        for name, ring in zip(NAMES, rings, strict=True)
    ]


@pytest.mark.parametrize("closed", [False, True])
@pytest.mark.parametrize("kind", WRITERS)
def test_round_trip(read, tmp_path, kind, closed):
    curves = some_curves(closed)
    paths = write_curves(tmp_path, curves, kind)
    table = None if WRITERS[kind].holds_landmarks else tmp_path / "landmarks.csv"
    contents = read(*paths, landmarks=table)
    assert [curve.name for curve in contents.curves] == NAMES and not contents.skipped
    for old, new in zip(curves, contents.curves, strict=True):
        precision = {"roi": 1e-5, "xlsx": 1e-13}.get(kind, 0)
        assert np.abs(new.points - old.points).max() <= precision
        assert (new.closed, new.landmarks) == (closed, old.landmarks)


@pytest.mark.parametrize("kind", ["tps", "labelme"])
def test_the_image_and_the_scale_come_back(read, tmp_path, kind):
    PIL.Image.effect_noise((70, 60), 50).save(image := tmp_path / "film.png")
    curve = Curve("a", some_curves()[0].points, spacing=(0.2, 0.2), unit="mm")
    contents = read(*write_curves(tmp_path / "out", [curve], kind, {"a": image}))
    assert contents.images == {"a": image}
    assert contents.curves[0].points == pytest.approx(curve.points, abs=1e-12)
    assert contents.curves[0].spacing == ((0.2, 0.2) if kind == "tps" else (1, 1))


def test_roifile_agrees(tmp_path):
    curves = some_curves(closed=True)
    roi = ImagejRoi.fromfile(write_curves(tmp_path, curves, "roi")[0])
    assert (roi.name, roi.roitype) == ("007", ROI_TYPE.POLYGON)
    assert roi.coordinates() == pytest.approx(curves[0].points + 0.5, abs=1e-5)


def test_scipy_agrees(tmp_path):
    found = loadmat(write_curves(tmp_path, some_curves(), "mat")[0], simplify_cells=True)
    assert list(found["names"]) == NAMES
    assert np.array_equal(list(found["curves"]), [curve.points for curve in some_curves()])


@pytest.mark.parametrize("kind", ["tps", "tps-lm"])
def test_ktch_agrees(tmp_path, kind):
    ktch = pytest.importorskip("ktch.io", reason="the `peers` extra is not installed")
    curves = [Curve(f"a{k}", c.points, False, c.landmarks) for k, c in enumerate(some_curves())]
    found = ktch.read_tps(write_curves(tmp_path, curves, kind)[0], as_frame=False)
    assert [specimen.specimen_name for specimen in found] == ["a0", "a1", "a2", "a3"]
    points = [each.landmarks if kind == "tps-lm" else each.curves[0] for each in found]
    assert np.array_equal(points, [curve.points * (1, -1) for curve in curves])


def test_labelme_gets_the_keys_that_it_requires(tmp_path):
    document = json.loads(write_curves(tmp_path, some_curves(), "labelme")[0].read_text())
    assert {"version", "imagePath", "imageData", "imageHeight", "imageWidth"} <= set(document)
    assert [shape["shape_type"] for shape in document["shapes"]] == ["linestrip", "point"]


def test_text_stays_text_in_spreadsheets(tmp_path):
    row = ["=1+1", "@a", "007", "<b>x</b>", -1.5, None]
    for name in ("t.csv", "t.xlsx"):
        tables.write_table(tmp_path / name, list("abcdef"), [row])
    assert (tmp_path / "t.csv").read_text().split("\n")[1] == "'=1+1,'@a,007,<b>x</b>,-1.5,"
    book = CalamineWorkbook.from_path(tmp_path / "t.xlsx")
    page = book.get_sheet_by_index(0, load_merged_cells=False)
    assert page.to_python()[1] == [*row[:-1], ""]


def test_marks_keep_every_digit(tmp_path):
    marks = np.random.default_rng(0).normal(size=(2, 5, 2)) * [1e-9, 1e20]
    tables.write_marks(tmp_path / "m.csv", ['a"%b', "7"], marks)
    rows = list(csv.DictReader((tmp_path / "m.csv").read_text().splitlines()))
    assert [(row["curve"], row["mark"]) for row in rows[4:6]] == [('a"%b', "5"), ("7", "1")]
    assert [[float(row["x"]), float(row["y"])] for row in rows] == marks.reshape(-1, 2).tolist()


IDS = st.text("aA07 ,;\t\"'=#-.%/\\<ü", min_size=1, max_size=5).filter(lambda t: t == t.strip())


@given(
    st.lists(IDS, min_size=1, max_size=4, unique=True), st.sampled_from(["table", "xlsx", "tps"])
)
def test_any_ids_come_back(tmp_path_factory, names, kind):
    curves = [Curve(name, c.points) for name, c in zip(names, some_curves(), strict=False)]
    paths = write_curves(tmp_path_factory.mktemp("ids"), curves, kind)
    assert [curve.name for curve in read_curves(paths, ReadOptions()).curves] == names


def test_a_failed_write_leaves_the_old_file(save, tmp_path):
    def rows():
        yield [1]
        raise OSError(28, "No space left on device")

    path = save("t.csv", "old")
    with pytest.raises(InputError, match=r"t\.csv: cannot be written \(No space"):
        tables.write_table(path, ["a"], rows())
    assert list(tmp_path.iterdir()) == [path] and path.read_text() == "old"


def test_file_names_are_safe_on_any_system():
    stems = files.file_names(["../x", "a/b", "A\\b", "con", "x.", "é" * 300])
    assert stems == ["_._x", "a_b", "A_b_2", "_con", "x_", "é" * 100]


def test_a_file_is_replaced_only_if_it_changes(tmp_path, arch):
    (path,) = write_curves(tmp_path, [Curve("a", arch)])
    first = path.stat().st_ino
    write_curves(tmp_path, [Curve("a", arch)])
    assert (path.stat().st_ino, list(path.parent.iterdir())) == (first, [path])
    write_curves(tmp_path, [Curve("a", arch + 1)])
    assert np.loadtxt(path, delimiter=",", skiprows=1) == pytest.approx(arch + 1)
