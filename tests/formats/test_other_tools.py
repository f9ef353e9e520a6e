"""Other tools' files, each made here from one known ring."""

import base64
import io
import json

import nibabel
import nrrd
import numpy as np
import PIL.Image
import pytest
import xlsxwriter
from pycocotools import mask as coco_mask
from roifile import ROI_OPTIONS, ROI_TYPE, ImagejRoi
from scipy.io import savemat

import aias_app as aias
from aias_app.curves import polyline
from aias_app.curves.curve import Identity
from aias_app.formats.pictures.images import read_image
from aias_app.formats.reading import read_specimens
from aias_app.formats.records import ReadOptions

TURN = np.linspace(0, 2 * np.pi, 40, endpoint=False)
RING = np.c_[50 + 30 * np.cos(TURN), 35 + 20 * np.sin(TURN)].round(3)
SIZE = (200, 90)


def painted(shift=0):
    rows, columns = np.indices(SIZE[::-1])
    return np.hypot((columns - 50 - shift) / 30, (rows - 35) / 20) <= 1


def picture(path, pixels=None, **options):
    pixels = np.arange(SIZE[0] * SIZE[1]).reshape(SIZE[::-1]) if pixels is None else pixels
    PIL.Image.fromarray(pixels.astype(np.uint8)).save(path, **options)
    return path


def encoded(pixels):
    stream = picture(io.BytesIO(), pixels, format="PNG")
    return base64.b64encode(stream.getvalue()).decode()


def rows(points, separator=" ", form="{}"):
    return "".join(form.format(separator.join(map(str, row))) + "\n" for row in points)


def curves(*paths, **options):
    return [c for s in aias.read_specimens(*paths, **options) for c in s.curves.values()]


def is_ring(curve, within=1e-6, shift=0):
    gaps = polyline.project(curve.points, RING + np.array([shift, 0]), True)[1]
    return curve.closed and gaps.max() < within


def refusal(path, **options):
    with pytest.raises(aias.InputError) as error:
        aias.read_specimens(path, **options)
    return str(error.value)


def coco(**annotation):
    return json.dumps(
        {
            "images": [{"id": 4, "file_name": "scans/a.png", "width": 200, "height": 90}],
            "categories": [{"id": 1, "name": "femur", "keypoints": ["top", "gone", "tear"]}],
            "annotations": [{"id": 1, "image_id": 4, "category_id": 1, **annotation}],
        }
    )


def markup(points, system, kind="ClosedCurve"):
    listed = [{"position": point} for point in np.column_stack(points).tolist()]
    own = {"type": kind, "coordinateSystem": system, "controlPoints": listed}
    return json.dumps({"markups": [own]})


X, Y, Z = *RING.T, np.full(40, 7.0)
CVAT = '<annotations><image name="a.png" width="200" height="90">{}</image></annotations>'
TEXTS = {
    "coco.json": coco(segmentation=[(RING + 0.5).ravel().tolist()]),
    "cvat.xml": CVAT.format(
        f'<polygon label="f" points="{";".join(rows(RING + 0.5, ",").split())}"/>'
    ),
    "lps.mrk.json": markup([X, Y, Z], "LPS"),
    "ras.mrk.json": markup([-X, -Y, Z], "RAS"),
    "coronal.mrk.json": markup([X, Z, -Y], "LPS"),
    "lps.fcsv": "# CoordinateSystem = LPS\n" + rows(RING, ",", "1,{},0,0,0,0,1,1,1,0,F-1,,"),
    "old.fcsv": "# CoordinateSystem = 0\n" + rows(-RING, ",", "1,{},0,0,0,0,1,1,1,0,F-1,,"),
    "slicer.csv": "Exported points\nlabel,r,a,s,defined\n" + rows(-RING, ",", "C-1,{},3,1"),
    "napari.csv": "index,shape-type,vertex-index,axis-0,axis-1,axis-2\n"
    + rows(RING[:, ::-1], ",", "0,polygon,0,5,{}"),
    "morphologika.txt": "[individuals]\n1\n[landmarks]\n40\n[dimensions]\n2\n[rawpoints]\n'#1\n"
    + rows(RING),
    "reversed.txt": rows([[f"RawCoord{80 - k}" for k in range(80)], RING.ravel()[::-1]], "\t"),
    "morphoj.txt": rows(
        [["Id", *(f"RawCoord{k + 1}" for k in range(80))], ["a", *RING.flat]], "\t"
    ),
}


@pytest.mark.parametrize("name", TEXTS)
def test_one_ring(save, name):
    (curve,) = curves(save(name, TEXTS[name]))
    assert is_ring(curve) and curve.unit == "px" and "." not in curve.name


@pytest.mark.parametrize(
    ("name", "text"),
    [
        ("a.mrk.json", markup([X, Y, X], "LPS")),
        ("a.csv", "x,y,z\n" + rows(np.c_[X, Y, TURN > 3], ",")),
        ("a.csv", "id,x1,y1,z1,x2,y2,z2,x3,y3,z3\na,0,0,0,5,0,1,5,5,2\n"),
        (
            "a.txt",
            rows([["Id", *(f"RawCoord{k}" for k in range(120))], ["a", *np.c_[X, Y, Z].flat]]),
        ),
    ],
)
def test_a_third_axis_is_never_dropped(save, name, text):
    assert "3-D" in refusal(save(name, text))


def test_few_control_points_mean_a_spline(save):
    (curve,) = curves(save("a.mrk.json", markup([X[::5], Y[::5], Z[::5]], "LPS")))
    assert is_ring(curve, 0.8)  # the polygon strays by 2


def test_coco_keypoints_and_attributes(save):
    stated = {"side": "L", "subject": "s1", "visit": 2}
    keypoints = [80.5, 35.5, 2, 0, 0, 0, 150.5, 9.5, 1]
    text = coco(
        segmentation=[(RING + 0.5).ravel().tolist()], keypoints=keypoints, attributes=stated
    )
    image = picture(save("scans/a.png", b""))
    contents = read_specimens([save("coco.json", text)])
    (specimen,) = contents.specimens
    assert specimen.identity == Identity("s1", "left", "2") and contents.images == {"a": image}
    assert specimen.points == {"tear": (150, 9)}
    assert specimen.curves["femur"].landmarks == {"top": (80, 35)}


def test_both_hips_of_a_film_keep_their_own_points(save):
    shapes = ""
    for side, shift in (("right", 0), ("left", 100)):
        inner = f'<attribute name="side">{side}</attribute>'
        walk = ";".join(rows(RING + np.array([shift, 0]), ",").split())
        shapes += f'<polyline label="femur" points="{walk}">{inner}</polyline>'
        shapes += f'<points label="teardrop" points="{shift + 60.5},80.5"/>'
    right, left = aias.read_specimens(save("a.xml", CVAT.format(shapes)))
    assert (right.name, left.name, left.identity.subject) == ("a_right", "a_left", "a")
    assert (right.points, left.points) == ({"teardrop": (60, 80)}, {"teardrop": (160, 80)})


def runs(mask):
    edges = np.flatnonzero(np.diff(mask.ravel(), prepend=False, append=not mask.flat[-1]))
    return np.diff(edges, prepend=0).tolist()


def nifti(path, values, *steps):
    nibabel.save(nibabel.Nifti1Image(values.astype(np.uint8), np.diag([*steps, 1.0])), path)


BOX = painted()[15:56, 20:81]
PACKED = coco_mask.encode(np.asfortranarray(painted(), np.uint8))["counts"].decode()
LABELME = {"label": "f", "shape_type": "mask", "points": [[20, 15], [80, 55]], "mask": encoded(BOX)}
RUNS = ",".join(map(str, runs(BOX)))
MASKS = {
    "alpha.png": lambda p: picture(p, np.dstack([0 * painted()] * 3 + [255 * painted()])),
    "lossy.jpg": lambda p: picture(p, 255 * ~painted(), quality=99),
    "a.npy": lambda p: np.save(p, painted()),
    "a.mat": lambda p: savemat(p, {"BW": painted()}),
    "a.nii.gz": lambda p: nifti(p, painted().T, -1, -1, 1),
    "flipped.nii": lambda p: nifti(p, painted()[::-1].T[..., None], -1, 1, 1),
    "a.nrrd": lambda p: nrrd.write(str(p), painted().T.astype(np.uint8)),
    "labelme.json": lambda p: p.write_text(json.dumps({"shapes": [LABELME]})),
    "runs.json": lambda p: p.write_text(
        coco(segmentation={"size": SIZE[::-1], "counts": runs(painted().T)})
    ),
    "packed.json": lambda p: p.write_text(
        coco(segmentation={"size": SIZE[::-1], "counts": PACKED})
    ),
    "cvat.xml": lambda p: p.write_text(
        CVAT.format(f'<mask label="f" rle="{RUNS}" left="20" top="15" width="61" height="41"/>')
    ),
}


@pytest.mark.parametrize("name", MASKS)
def test_one_painted_ring(tmp_path, name):
    MASKS[name](tmp_path / name)
    (curve,) = curves(tmp_path / name)
    assert is_ring(curve, 0.6) and "." not in curve.name


def test_a_segmentation_has_names_layers_and_a_pixel_size(tmp_path):
    layers = np.stack([painted().T, painted(10).T])[:, 5:, :, None].astype(np.uint8)
    header = {
        "kinds": ["list", "domain", "domain", "domain"],
        "space": "left-posterior-superior",
        "space directions": np.vstack([[np.nan] * 3, np.diag([0.2, 0.3, 1])]),
        "Segmentation_ReferenceImageExtentOffset": "5 0 0",
        **{"Segment0_Name": "head", "Segment0_Layer": "0", "Segment0_LabelValue": "1"},
        **{"Segment1_Name": "cup", "Segment1_Layer": "1", "Segment1_LabelValue": "1"},
    }
    nrrd.write(str(path := tmp_path / "hip.seg.nrrd"), layers, header)
    (hip,) = aias.read_specimens(path)
    assert (hip.name, hip.spacing, hip.unit) == ("hip", (0.2, 0.3), "mm")
    assert is_ring(hip.curves["head"], 0.6) and is_ring(hip.curves["cup"], 0.6, 10)


def test_no_region_or_page_is_dropped(tmp_path):
    first, second = curves(picture(tmp_path / "two.png", painted() | painted(90)))
    assert is_ring(first, 0.6) and is_ring(second, 0.6, 90)
    shades = np.where(painted(), 20, np.where(painted(90), 240, 120))
    assert len(curves(picture(tmp_path / "ground.png", shades))) == 2
    nifti(tmp_path / "a.nii", np.dstack([painted()] * 2), 1, 1, 1)
    assert "3-D" in refusal(tmp_path / "a.nii")
    pages = {"save_all": True, "append_images": [PIL.Image.new("L", SIZE)]}
    assert "2 pages" in refusal(picture(tmp_path / "a.tif", painted(), **pages))
    film = picture(tmp_path / "b.tif", **pages)
    assert read_specimens([film]).other_images == [film]
    (path := tmp_path / "b.txt").write_text(rows(RING[:9]))
    assert read_specimens([path]).notes == ["Only the first frame is used of b.tif."]


def labelme(points, **fields):
    return json.dumps({"shapes": [{"label": "f", "points": points.tolist()}], **fields})


def test_a_drawing_on_a_smaller_copy_is_scaled_to_its_image(save, tmp_path):
    picture(tmp_path / "a.png")
    path = save("a.json", labelme((RING + 0.5) / 2 - 0.5, imageWidth=100, imageHeight=45))
    assert is_ring(*curves(path))
    save("a.json", labelme(RING, imageWidth=100, imageHeight=90))
    assert "100 × 90 pixels, but a.png has 200 × 90" in refusal(path)


def test_an_embedded_image_is_used(save):
    path = save("a.json", labelme(RING, imageData=encoded(painted() * 9)))
    assert np.array_equal(read_image(read_specimens([path]).images["a"]).pixels, painted() * 9)


def test_yolo_needs_its_image(save, tmp_path):
    path = save("labels/train/a.txt", rows([[1, *((RING + 0.5) / SIZE).flat]]))
    save("labels/classes.txt", "cup\nfemur\n")
    assert "shares of its image" in refusal(path)
    picture(save("images/train/a.png", b""))
    assert is_ring(aias.read_specimens(path)[0].curves["femur"])


def selection(save, points=None, name="a.roi", **fields):
    made = ImagejRoi() if points is None else ImagejRoi.frompoints(points.astype(np.float32))
    for key, value in fields.items():
        setattr(made, key, value)
    return save(name, made.tobytes())


def test_imagej_shapes_are_what_it_draws(save):
    oval = selection(save, roitype=ROI_TYPE.OVAL, left=20, right=80, top=15, bottom=55)
    assert (
        np.abs(np.hypot(*((curves(oval)[0].points - (49.5, 34.5)) / (30, 20)).T) - 1).max() < 1e-9
    )
    options = ROI_OPTIONS.SPLINE_FIT | ROI_OPTIONS.SUB_PIXEL_RESOLUTION
    spline = selection(save, RING[::5] + 0.5, roitype=ROI_TYPE.POLYGON, options=options)
    assert is_ring(*curves(spline), 0.4)
    path = np.float32([*np.c_[TURN > 0, RING + 0.5].flat, 4])
    brush = selection(save, roitype=ROI_TYPE.RECT, multi_coordinates=path, shape_roi_size=len(path))
    assert is_ring(*curves(brush), 1e-4)


@pytest.mark.parametrize("orientation", range(1, 9))
def test_imagej_ignores_the_turn_of_a_photo(save, tmp_path, orientation):
    exif = PIL.Image.Exif()
    exif[0x0112] = orientation
    photo = read_image(picture(tmp_path / "a.jpg", 255 * painted(), exif=exif))
    (curve,) = curves(selection(save, RING + 0.5, roitype=ROI_TYPE.POLYGON))
    assert curve.points.mean(0) == pytest.approx(
        np.argwhere(photo.pixels > 128).mean(0)[::-1], abs=0.05
    )


def test_counted_tps_ids_give_way_to_the_images(save):
    record = "LM=0\nOUTLINES=1\nPOINTS=40\n" + rows(RING) + "IMAGE={}.jpg\nID={}\n"
    for ids, expected in (("01", ["frog", "toad"]), ("58", ["5", "8"])):
        path = save("a.tps", record.format("frog", ids[0]) + record.format("toad", ids[1]))
        assert [curve.name for curve in curves(path)] == expected


def test_listed_points_that_zigzag_are_landmarks(save):
    path = save("a.tps", "LM=10\n" + rows(RING[np.arange(9) * 17 % 40]) + "-1 -1\n")
    contents = read_specimens([path])
    assert len(contents.specimens[0].points) == 9 and contents.questions[0].guessed
    path = save("a.tps", "LM=40\n" + rows(RING))
    assert len(curves(path)) == 1
    assert len(read_specimens([path], ReadOptions(read_as="landmarks")).specimens[0].points) == 40


@pytest.mark.parametrize("between", ["\n", "x y\n", "# next\n"])
def test_outlines_parted_by_gaps(save, between):
    for parts in ([RING, RING * 1.01, RING * 0.99], [RING[:20], RING[:20] + 1, RING[:20] + 2]):
        found = curves(save("a.txt", "x y\n" + between.join(map(rows, parts))))
        assert np.array_equal([curve.points for curve in found], parts)
    assert is_ring(*curves(save("a.txt", "x y\n" + between.join(map(rows, np.split(RING, 4))))))
    mixed = between.join(map(rows, [RING + 99, RING[:20], RING[20:]]))
    assert "unclear whether one begins at line 64" in refusal(save("a.txt", "x y\n" + mixed))


def test_x_and_y_as_separate_variables(tmp_path):
    stack = np.stack([RING * (1 + k / 9) for k in range(12)], 1)
    savemat(path := tmp_path / "a.mat", {"X": stack[..., 0], "Y": stack[..., 1]})
    assert np.array_equal([curve.points for curve in curves(path)], stack.swapaxes(0, 1))
    savemat(path, {"x": X, "y": Y})
    assert is_ring(*curves(path))
    fields = [("name", object), ("x", object), ("y", object)]
    savemat(path, {"s": np.array([("p", X, Y), ("q", X[::2], Y[::2])], fields)})
    assert [(c.name, len(c.points)) for c in curves(path)] == [("p", 40), ("q", 20)]


@pytest.mark.parametrize(
    ("name", "code"),
    [("Łódź", "cp1250"), ("бедро", "cp1251"), ("股骨", "gbk"), ("fémur", "mac_roman")],
)
def test_names_are_never_garbled(save, name, code):
    text = "id,x,y\n" + rows(RING, ",", "NAME,{}")
    assert "UTF-8" in refusal(save("a.csv", text.replace("NAME", name).encode(code)))
    western = text.replace("NAME", "Größe “fémur” ação 5°").encode("cp1252")
    assert curves(save("a.csv", western))[0].name == "Größe “fémur” ação 5°"


def test_an_id_is_read_as_the_workbook_shows_it(tmp_path):
    with xlsxwriter.Workbook(path := tmp_path / "a.xlsx") as book:
        sheet = book.add_worksheet()
        sheet.write_row(0, 0, ["id", "x", "y"])
        sheet.write_column(1, 0, [7] * 40, book.add_format({"num_format": "000"}))
        sheet.write_column(1, 1, X)
        sheet.write_column(1, 2, Y)
    assert curves(path)[0].name == "007"


def test_columns_of_subject_side_and_visit(save):
    body = "".join(rows(RING, ",", f"7,{side},2,cup,{{}}") for side in "LR")
    found = aias.read_specimens(save("a.csv", "subject,side,visit,structure,x,y\n" + body))
    assert {s.name: s.identity for s in found} == {
        f"7_{side}": Identity("7", side, "2") for side in ("left", "right")
    }


def test_patterns_are_expanded(save, tmp_path):
    for name in ("s[1]/a10.csv", "s[1]/a2.csv", "s[1]/b.txt"):
        save(name, rows(RING))
    assert [curve.name for curve in curves(tmp_path / "s[1]" / "*.csv")] == ["a2", "a10"]
    assert "does not exist" in refusal(tmp_path / "*.tps")
