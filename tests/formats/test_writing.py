"""What is written reads back the same, here and in other libraries."""

import csv
import json
import warnings

import numpy as np
import PIL.Image
import pytest
from hypothesis import given
from hypothesis import strategies as st
from pycocotools.coco import COCO
from python_calamine import CalamineWorkbook
from roifile import ROI_TYPE, ImagejRoi
from scipy.io import loadmat

from aias_app.curves import polyline
from aias_app.curves.configuration import Configuration
from aias_app.curves.curve import Curve, Identity
from aias_app.errors import InputError
from aias_app.formats import files
from aias_app.formats.reading import read_specimens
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
@pytest.mark.parametrize("kind", [kind for kind in WRITERS if kind != "masks"])
def test_round_trip(read, tmp_path, kind, closed):
    curves = some_curves(closed)
    paths = write_curves(tmp_path, curves, kind)
    table = None if WRITERS[kind].holds_landmarks else tmp_path / "landmarks.csv"
    contents = read(*paths, landmarks=table)
    assert [curve.name for curve in contents.curves] == NAMES and not contents.skipped
    for old, new in zip(curves, contents.curves, strict=True):
        precision = {"roi": 1e-5, "xlsx": 1e-13, "coco": 1e-13}.get(kind, 0)
        assert np.abs(new.points - old.points).max() <= precision
        assert (new.closed, list(new.landmarks)) == (closed, ["tip"])
        assert new.landmarks["tip"] == pytest.approx(old.landmarks["tip"], abs=1e-13)


@pytest.fixture
def hips(tmp_path):
    """Both hips of one film, one of which lacks a part, and the film by each."""
    PIL.Image.effect_noise((200, 100), 50).save(film := tmp_path / "p7.png")
    turn = np.linspace(0, 2 * np.pi, 60, endpoint=False)
    found = []
    for side, x in (("right", 50), ("left", 150)):
        who, ring = Identity("s1", side, "2"), np.c_[x + 30 * np.cos(turn), 60 + 25 * np.sin(turn)]
        curves = {"head": Curve(f"p7_{side}", ring, True, {"top": tuple(ring[45].tolist())})}
        if side == "right":
            curves["roof"] = Curve(f"p7_{side}", ring[32:58] - (0, 8))
        found.append(Configuration(f"p7_{side}", curves, {"tear": (x, 95.0)}, identity=who))
    return found, {each.name: film for each in found}


@pytest.mark.parametrize("kind", [kind for kind in WRITERS if kind != "pts"])
def test_structures_points_sides_and_subjects_come_back(tmp_path, hips, kind):
    specimens, images = hips
    write_curves(out := tmp_path / "out", specimens, kind, images)
    table = None if WRITERS[kind].holds_landmarks else out / "landmarks.csv"
    contents = read_specimens([out], ReadOptions(landmarks=table, images=(tmp_path / "p7.png",)))
    assert contents.images == images and contents.protocol.paired and not contents.skipped
    assert len(contents.specimens) == 2
    for new in contents.specimens:
        (old,) = (each for each in specimens if each.name == new.name)
        by_name = Identity("p7", old.identity.side)
        assert new.identity == (by_name if kind in ("csv", "roi", "mat") else old.identity)
        assert (list(new.curves), new.points) == (list(old.curves), old.points)
        assert list(new.curves["head"].landmarks) == ["top"]
        for name, curve in old.curves.items():
            own = new.curves[name]
            gaps = polyline.project(own.points, curve.points[2:-2], own.closed)[1]
            assert gaps.max() < (0.8 if kind == "masks" else 1e-4)
            assert own.closed == (curve.closed or kind == "masks")


@pytest.mark.parametrize("kind", WRITERS)
def test_free_points_alone_come_back(tmp_path, kind):
    specimens = [
        Configuration(name, {}, {"n": (1.0, k), "s": (4.0, 5.0)}) for k, name in enumerate("ab")
    ]
    found = read_specimens(set(write_curves(tmp_path, specimens, kind))).specimens
    assert {each.name: each.points for each in found} == {s.name: s.points for s in specimens}


def test_pycocotools_paints_what_the_masks_hold(tmp_path, hips):
    specimens, images = hips
    coco = COCO(write_curves(tmp_path, specimens, "coco", images)[0])
    (path,) = set(write_curves(tmp_path, specimens, "masks", images))
    labels = np.asarray(PIL.Image.open(path))
    assert path.name == "p7_mask.png" and np.unique(labels).tolist() == [0, 1, 2, 3]
    with warnings.catch_warnings(action="ignore"):
        heads = [coco.annToMask(each) for each in coco.loadAnns(coco.getAnnIds(catIds=[1]))]
    assert np.array_equal(heads, [(labels == 1) | ((labels == 2) & heads[0]), labels == 3])
    assert np.argwhere(labels == 3).mean(0) == pytest.approx((60, 150), abs=0.1)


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
    assert [curve.name for curve in read_specimens(paths, ReadOptions()).curves] == names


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
