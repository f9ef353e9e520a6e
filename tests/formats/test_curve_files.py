"""The formats of other tools, each with its traps."""

import json
import os
import sys
import zipfile

import h5py
import numpy as np
import PIL.Image
import pytest
from roifile import ROI_TYPE, ImagejRoi
from scipy.io import savemat

from aias_app.curves import polyline
from aias_app.errors import InputError

HOOK = np.array([[1.0, 2], [5, 3], [8, 9], [4, 30]])
ROWS = "1 2\n5 3\n8 9\n4 30\n"


def film(path, size=(50, 40)):
    path.parent.mkdir(parents=True, exist_ok=True)
    PIL.Image.fromarray(np.random.default_rng(0).integers(0, 255, size[::-1], np.uint8)).save(path)
    return path


def points(reading):
    [curve] = reading.curves
    return curve.points


def test_tps_points_up_from_the_bottom_of_its_image(read, save, tmp_path):
    path = save("a.tps", f"LM=0\nCURVES=1\nPOINTS=4\n{ROWS}IMAGE=C:\\scans\\jaw.png\n")
    assert np.array_equal(points(read(path)), HOOK * (1, -1))
    image = film(tmp_path / "jaw.png")
    assert np.array_equal(points(read(path)), HOOK * (1, -1) + (0, 39))
    assert read(path).images == {"jaw": image}


def test_tps_in_lower_case_with_decimal_commas_and_a_missing_landmark(read, save):
    text = f"lm=3\n1,5 2,5\n-1 -1\n-1 -3\noutlines=1\npoints=4\n{ROWS}id=007\nscale=0,5\n"
    path = save("a.TPS", text.replace("\n", "\r\n"))
    [curve] = read(path, unit="cm").curves
    assert (curve.name, curve.closed, curve.unit, curve.spacing) == ("007", True, "mm", (5, 5))
    assert curve.landmarks == {"1": (1.5, -2.5), "3": (-1, 3)}
    assert read(path).curves[0].unit == "units"


def test_tps_records_without_a_scale_or_with_a_fault_are_named(read, save):
    record = f"LM=0\nCURVES=1\nPOINTS=4\n{ROWS}"
    short = record.replace("=4", "=5")
    text = f"{record}ID=a\nSCALE=2\n{record}ID=b\nSCALE=\n{record}ID=c\nSCALE=2\n{short}ID=d\n"
    reading = read(save("a.tps", text))
    assert reading.notes == ["Unlike the other curves, these are in px: b."]
    [skipped] = reading.skipped
    assert (skipped.line, skipped.cause) == (30, "specimen d states 5 points but lists 4")


def test_pts_leaves_origin_and_order_to_the_user(read, save):
    path = save("a.pts", f"version: 1\nn_points: 4\n{{\n{ROWS}}}\n")
    assert {each.option for each in read(path).questions if each.guessed} == {"unit", "origin"}
    assert np.array_equal(points(read(path, origin=1, points="4-3, 1")), HOOK[[3, 2, 0]] - 1)
    assert "no point 9" in read(path, points="1-9").skipped[0].cause


def roi(kind, name=""):
    made = ImagejRoi.frompoints(HOOK.astype(int), name=name)
    made.roitype = kind
    return made.tobytes()


@pytest.mark.parametrize(("kind", "shift"), [(ROI_TYPE.POLYGON, 0.5), (ROI_TYPE.POLYLINE, 0)])
def test_imagej_counts_areas_from_corners_and_lines_from_centres(read, save, kind, shift):
    [curve] = read(save("a.roi", roi(kind))).curves
    assert np.array_equal(curve.points, HOOK - shift) and curve.closed == bool(shift)


def test_a_zip_of_selections_is_not_pooled(read, tmp_path):
    with zipfile.ZipFile(path := tmp_path / "hip.zip", "w") as archive:
        archive.writestr("femur.roi", roi(ROI_TYPE.POLYLINE))
        archive.writestr("cup.roi", roi(ROI_TYPE.POLYGON))
        archive.writestr("dots.roi", roi(ROI_TYPE.POINT))
        archive.writestr("__MACOSX/._cup.roi", "litter")
    reading = read(path)
    assert len(reading.curves) == len(reading.ignored) == 1 and not reading.skipped
    assert reading.questions[0].required
    assert (
        read(path, structure="CUP").curves[0].closed and read(path, structure="2").curves[0].closed
    )
    assert [c.name for c in read(path, structure="all").curves] == ["hip_femur", "hip_cup"]
    with pytest.raises(InputError, match="there are femur, cup"):
        read(path, structure="tibia")


def test_labelme_landmarks_go_to_the_curve_they_lie_on(read, save, tmp_path):
    shapes = [
        {"label": "femur", "shape_type": "linestrip", "points": HOOK.tolist()},
        {"label": "tibia", "points": (HOOK + 100).tolist()},
        {"label": "tip", "shape_type": "point", "points": [[105, 103]]},
    ]
    image = film(tmp_path / "scans" / "other name.png")
    document = {"shapes": shapes, "imagePath": "..\\scans\\other name.png"}
    reading = read(save("labels/a.json", json.dumps(document)), structure="all")
    facts = [(curve.closed, curve.landmarks) for curve in reading.curves]
    assert facts == [(False, {}), (True, {"tip": (105, 103)})]
    assert set(reading.images.values()) == {image}


@pytest.fixture
def stack():
    """(5, 30, 2) arcs, each of another width."""
    turn = np.linspace(0, 4, 30)
    return np.stack([np.c_[(50 + 4 * k) * np.cos(turn), 40 * np.sin(turn)] + 99 for k in range(5)])


ARRANGED = {
    "curves, points, xy": lambda s: s,
    "points, xy, curves": lambda s: s.transpose(1, 2, 0),
    "xy, points, curves": lambda s: s.T,
    "rows of xyxy": lambda s: s.reshape(5, -1),
    "rows of xxyy": lambda s: s.swapaxes(1, 2).reshape(5, -1),
    "columns of xyxy": lambda s: s.reshape(5, -1).T,
    "columns of xxyy": lambda s: s.swapaxes(1, 2).reshape(5, -1).T,
    "complex": lambda s: s @ [1, 1j],
}


@pytest.mark.parametrize("arranged", ARRANGED.values(), ids=ARRANGED)
def test_the_layout_of_an_array_is_found(read, tmp_path, stack, arranged):
    np.save(tmp_path / "a.npy", arranged(stack))
    savemat(tmp_path / "a.mat", {"shapes": arranged(stack), "count": 5})
    for name in ("a.npy", "a.mat"):
        assert np.array_equal([curve.points for curve in read(tmp_path / name).curves], stack)


def test_pairs_of_columns_look_like_another_layout(read, tmp_path, stack):
    np.savetxt(path := tmp_path / "a.txt", np.hstack(list(stack)))
    assert read(path).questions[0].required
    assert np.array_equal([c.points for c in read(path, layout="column-pairs").curves], stack)


def test_an_unclear_layout_is_asked(read, tmp_path):
    np.save(path := tmp_path / "a.npy", np.random.default_rng(0).normal(size=(20, 30, 2)))
    assert [(each.option, each.required) for each in read(path).questions] == [("layout", True)]
    reading = read(path, layout="points-curves")
    assert len(reading.curves) == 30 and not reading.questions[0].required


def test_matlab_7_3_of_bytes(read, tmp_path, stack):
    with h5py.File(path := tmp_path / "a.mat", "w", userblock_size=512) as file:
        file["shapes"] = stack.astype(np.uint8).T
        file["shapes"].attrs["MATLAB_class"] = np.bytes_("uint8")
    with path.open("r+b") as stream:
        stream.write(b"MATLAB 7.3 MAT-file".ljust(124) + b"\0\2IM")
    assert np.array_equal([curve.points for curve in read(path).curves], np.floor(stack))


def test_a_pickle_is_refused(read, tmp_path):
    np.save(tmp_path / "a.npy", np.array([HOOK, HOOK[1:]], dtype=object))
    reading = read(tmp_path / "a.npy")
    assert not reading.curves and "NumPy array of numbers" in reading.skipped[0].cause


def disc(x, y, radius):
    rows, columns = np.indices((120, 160))
    return np.hypot(columns - x, rows - y) <= radius


@pytest.mark.parametrize(
    ("name", "ink", "ground"),
    [("a.png", 255, 0), ("a.png", 1, 0), ("a.png", 0, 255), ("a.jpg", 255, 0), ("a.tif", 255, 0)],
)
def test_a_mask_gives_its_region_with_no_staircase_or_speck(read, tmp_path, name, ink, ground):
    region = disc(70.3, 55.6, 40) & ~disc(70, 55, 5) | disc(140, 100, 8)
    PIL.Image.fromarray(np.where(region, ink, ground).astype(np.uint8)).save(tmp_path / name)
    [curve] = read(tmp_path / name).curves
    assert curve.closed
    assert np.abs(np.hypot(*(curve.points - (70.3, 55.6)).T) - 40).max() < 0.4
    assert polyline.arc_lengths(curve.points, True)[-1] == pytest.approx(80 * np.pi, rel=0.01)


def test_a_mask_is_open_where_it_touches_the_border(read, tmp_path):
    PIL.Image.fromarray(disc(80, 110, 40)).save(tmp_path / "a.png")
    [curve] = read(tmp_path / "a.png").curves
    assert not curve.closed
    assert curve.points[[0, -1], 1] == pytest.approx(119)
    assert read(tmp_path / "a.png", pictures="images").other_images == [tmp_path / "a.png"]


def test_labels_of_a_mask_are_structures_on_the_film_of_its_name(read, tmp_path):
    labels = disc(40, 60, 20) + 2 * disc(110, 60, 30).astype(np.uint8)
    image = film(tmp_path / "hip.png", (160, 120))
    PIL.Image.fromarray(labels).save(tmp_path / "hip_mask.png")
    reading = read(tmp_path, structure="2")
    assert points(reading).mean(0) == pytest.approx((110, 60), abs=0.05)
    assert list(reading.images.values()) == [image] and not reading.other_images


def test_images_of_one_name_go_to_the_curves_of_their_own_folder(read, save, tmp_path):
    for patient in "abc":
        save(f"traces/{patient}/ap.csv", ROWS)
    films = {patient: film(tmp_path / "films" / patient / "ap.png") for patient in "ab"}
    reading = read(tmp_path / "traces", images=(tmp_path / "films",))
    assert reading.images == {"a/ap": films["a"], "b/ap": films["b"]}


def test_a_folder_may_hold_other_things(read, save, tmp_path):
    save("hip.csv", ROWS)
    save("README.txt", "Traced in May, by 2 of us.\n")
    save("ages.csv", "id,age\nhip,60\n")
    save("summary.json", "{}")
    save("._hip.csv", b"\0\5\x16\7")
    reading = read(tmp_path, tmp_path / "hip.csv")
    assert len(reading.curves) == 1 and len(reading.ignored) == 3 and not reading.skipped


@pytest.mark.parametrize(("place", "value"), [(184, 0), (184, 14), (185, 200), (145, 8)])
def test_a_wrong_type_code_in_a_mat_file_is_refused(read, save, tmp_path, stack, place, value):
    savemat(tmp_path / "a.mat", {"c": stack})
    data = bytearray((tmp_path / "a.mat").read_bytes())
    data[place] = value
    assert read(save("a.mat", bytes(data))).skipped[0].cause == "is damaged"


def test_fitted_contours_find_the_images_that_they_came_from(read, save, tmp_path):
    images = [tmp_path / "films" / patient / "S1" / "IM1.png" for patient in ("p0", "p1")]
    for image in [*images, tmp_path / "films/pelvis.png"]:
        image.parent.mkdir(parents=True, exist_ok=True)
        film(image)
    for name in ("p0_IM1", "p1_IM1", "pelvis_left", "stray"):
        save(f"contours/{name}.csv", "x,y\n0,0\n5,1\n7,7\n")
    reading = read(tmp_path / "contours", images=(tmp_path / "films",))
    assert list(reading.images.values()) == [*images, tmp_path / "films/pelvis.png"]
    assert reading.notes == ["No image was found for stray."]


@pytest.mark.skipif(sys.platform != "linux", reason="other systems hold names as text")
def test_file_names_that_are_not_utf_8_give_distinct_ids(read, save, tmp_path):
    for name in (b"M\xfcller.csv", b"M\xe4ller.csv"):
        save(os.fsdecode(name), "x,y\n0,0\n5,1\n7,7\n")
    assert len({curve.name.encode() for curve in read(tmp_path).curves}) == 2


@pytest.mark.skipif(sys.platform == "win32", reason="links need rights there")
def test_linked_folders_are_read_once_and_a_broken_link_is_named(read, save, tmp_path):
    for name in ("set/a.csv", "site/b.csv", "outside.csv"):
        save(name, "x,y\n0,0\n5,1\n7,7\n")
    links = {"site": "../site", "again": "../site", "up": "..", "c.csv": "gone", "loop": "loop"}
    for name, target in links.items():
        (tmp_path / "set" / name).symlink_to(target)
    reading = read(tmp_path / "set")
    assert [curve.name for curve in reading.curves] == ["a", "b"]
    assert [(each.file.name, each.cause) for each in reading.skipped] == [
        ("c.csv", "does not exist")
    ]
