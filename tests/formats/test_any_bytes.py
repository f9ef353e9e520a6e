"""Any bytes give curves or a clear refusal, and a file past a limit is refused."""

import zipfile

import numpy as np
import PIL.Image
import pytest
import xlsxwriter
from hypothesis import given, settings
from hypothesis import strategies as st
from scipy.io import savemat

from aias_app.curves.curve import Curve, defect
from aias_app.errors import InputError
from aias_app.formats import limits
from aias_app.formats.pictures.images import read_image
from aias_app.formats.reading import read_specimens
from aias_app.formats.tabular.covariates import read_covariates
from aias_app.formats.tabular.landmarks import read_landmarks
from aias_app.formats.writing import WRITERS, write_curves

RING = np.array([[0, 0], [9, 1], [12, 7], [5, 11.5], [-3, 20]])
WORDS = [
    *("\n", "\n", ",", ";", "\t", " ", '"', "'", "#", "\0", "\r", "\x0c", "\x85", "é", "²", "٣"),
    *("1", "0", "-1", "2.5", "3,5", "1e999", "1e200", "9" * 5000, "nan", "null", "true", "mm"),
    *("x", "y", "z", "x1", "y1", "id", "curve", "landmark", "mark", "side", "Total"),
    *("{", "}", "[", "]", "LM=", "POINTS=", "SCALE=", "IMAGE=", "ID=", "\\ud800", "\\u0000"),
]
PIECES = st.sampled_from([word.encode() for word in WORDS]) | st.binary(max_size=3)
DAMAGE = st.lists(st.tuples(st.integers(0, 4000), st.integers(0, 12), PIECES), max_size=6)


@pytest.fixture(scope="module")
def folder(tmp_path_factory):
    return tmp_path_factory.mktemp("damaged")


@pytest.fixture(scope="module")
def sound(tmp_path_factory):
    folder = tmp_path_factory.mktemp("sound")
    curves = [Curve(name, RING + 3 + k, landmarks={"tip": (12, 4)}) for k, name in enumerate("ab")]
    paths = {kind: write_curves(folder / kind, curves, kind)[0] for kind in WRITERS}
    np.save(folder / "a.npy", [RING, RING])
    np.savetxt(folder / "a.txt", np.reshape([RING, RING], (2, -1)), "%g")
    return paths | {"npy": folder / "a.npy", "bare": folder / "a.txt"}


def assert_curves_or_refusal(path):
    contents = read_specimens([path])
    assert contents.curves or contents.skipped or contents.ignored
    assert not any(defect(curve.points) for curve in contents.curves)
    assert all("\n" not in str(each) and path.name in str(each) for each in contents.skipped)
    for reader in (read_landmarks, read_covariates) if path.suffix == ".csv" else ():
        try:
            reader(path)
        except InputError as error:
            assert path.name in str(error)


@pytest.mark.parametrize("kind", ["csv", "table", "bare", "tps", "pts", "labelme", "roi", "npy"])
@settings(max_examples=80)
@given(damage=DAMAGE)
def test_damaged_files(sound, folder, kind, damage):
    data = bytearray(sound[kind].read_bytes())
    for place, length, piece in damage:
        start = place % (len(data) + 1)
        data[start : start + length] = piece
    (path := folder / sound[kind].name).write_bytes(data)
    assert_curves_or_refusal(path)


@pytest.mark.parametrize("suffix", [".csv", ".tps", ".pts", ".json", ".xlsx", ".zip", ".mat"])
@given(pieces=st.lists(PIECES, max_size=60))
def test_any_bytes(folder, suffix, pieces):
    (path := folder / f"any{suffix}").write_bytes(b"".join(pieces))
    assert_curves_or_refusal(path)


def test_the_limits_stand_above_real_use():
    assert limits.CURVES >= 40_000 and limits.POINTS_A_CURVE >= 100_000
    assert limits.IMAGE_PIXELS >= 10_000**2


@pytest.mark.parametrize(
    ("limit", "kind", "words"),
    [
        ("FILE_BYTES", "table", "bytes; the limit is 1"),
        ("CURVES", "table", "2 curves; the limit is 1"),
        ("POINTS_A_CURVE", "pts", "5 points; the limit is 1"),
        ("UNPACKED_BYTES", "xlsx", "bytes when unpacked"),
        ("UNPACKED_BYTES", "mat", "bytes when unpacked"),
    ],
)
def test_a_file_past_a_limit(sound, monkeypatch, limit, kind, words):
    monkeypatch.setattr(limits, limit, 1)
    contents = read_specimens([sound[kind]])
    assert not contents.curves and words in contents.skipped[0].cause


def test_small_files_that_unpack_large(tmp_path, monkeypatch):
    monkeypatch.setattr(limits, "UNPACKED_BYTES", 100_000)
    with zipfile.ZipFile(tmp_path / "a.zip", "w", zipfile.ZIP_DEFLATED) as archive:
        archive.writestr("a.roi", bytes(200_000))
    savemat(tmp_path / "a.mat", {"a": np.zeros((10_000, 2))}, do_compression=True)
    np.savez_compressed(tmp_path / "a.npz", np.zeros((10_000, 2)))
    assert ["when unpacked" in each.cause for each in read_specimens([tmp_path]).skipped] == [
        True
    ] * 3


def test_a_stray_cell_in_the_far_corner_of_a_sheet(tmp_path):
    with xlsxwriter.Workbook(tmp_path / "a.xlsx") as book:
        page = book.add_worksheet()
        page.write("A1", "x")
        page.write("XFD1000000", 1)
    assert "cells in a sheet" in read_specimens([tmp_path]).skipped[0].cause


def test_huge_numbers_in_a_bare_array(tmp_path):
    np.save(tmp_path / "a.npy", [RING * 1e100, RING])
    assert_curves_or_refusal(tmp_path / "a.npy")


def test_short_rows_under_a_vast_header(save):
    header = ",".join(f"x{k},y{k}" for k in range(2000))
    path = save("a.csv", f"{header}\n" + "1,2\n" * 10_000)
    assert "cells; the limit" in read_specimens([path]).skipped[0].cause


def test_deep_nesting(save):
    assert "nested too deeply" in read_specimens([save("a.json", "[" * 100_000)]).skipped[0].cause


def test_too_many_pixels_or_points_in_all(tmp_path, sound, monkeypatch):
    PIL.Image.new("L", (40, 30)).save(tmp_path / "a.png")
    monkeypatch.setattr(limits, "IMAGE_PIXELS", 1000)
    monkeypatch.setattr(limits, "POINTS_IN_ALL", 7)
    with pytest.raises(InputError, match=r"a\.png: has 1,200 pixels"):
        read_image(tmp_path / "a.png")
    with pytest.raises(InputError, match=r"b\.csv: takes the import past the limit"):
        read_specimens([sound["csv"].parent])
