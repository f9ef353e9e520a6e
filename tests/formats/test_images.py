import traceback

import imagecodecs
import numpy as np
import PIL.Image
import PIL.ImageOps
import pydicom
import pytest
from pydicom import uid
from pydicom.encaps import encapsulate

from aias_app.errors import InputError
from aias_app.formats.pictures.images import find_images, read_header, read_image
from aias_app.study.editing.importing import add_contents
from aias_app.study.state.study import Study

RAMP = (np.arange(24 * 32).reshape(24, 32) * 5).astype(np.uint16)


def dicom(path, pixels=RAMP, syntax=uid.ExplicitVRLittleEndian, frame=None, **tags):
    data = pydicom.Dataset()
    data.SOPClassUID, data.SOPInstanceUID = uid.ComputedRadiographyImageStorage, "1.2.3"
    data.PatientName = "Synthetic^Patient"
    data.set_pixel_data(pixels, "MONOCHROME2", 12)
    data.file_meta.TransferSyntaxUID = syntax
    data.update(tags)
    if frame:
        data.PixelData = encapsulate([frame])
    data.save_as(path, enforce_file_format=True)
    return path


@pytest.mark.parametrize(
    ("syntax", "encode", "error"),
    [
        (uid.JPEGLosslessSV1, lambda p: imagecodecs.jpeg8_encode(p, lossless=True), 0),
        (uid.JPEGLSLossless, imagecodecs.jpegls_encode, 0),
        (uid.JPEG2000Lossless, lambda p: imagecodecs.jpeg2k_encode(p, codecformat="j2k"), 0),
        (uid.JPEGExtended12Bit, lambda p: imagecodecs.jpeg8_encode(p, 100, bitspersample=12), 3),
    ],
)
def test_compressed_dicom(tmp_path, syntax, encode, error):
    image = read_image(dicom(tmp_path / "a.dcm", syntax=syntax, frame=bytes(encode(RAMP))))
    assert np.abs(image.pixels.astype(int) - RAMP).max() <= error


@pytest.mark.parametrize(
    ("tags", "spacing", "at_detector"),
    [
        ({"PixelSpacing": [0.2, 0.1]}, (0.1, 0.2), False),
        ({"ImagerPixelSpacing": [0.2, 0.1]}, (0.1, 0.2), True),
        ({"PixelSpacing": [0.1, 0.1], "ImagerPixelSpacing": [0.1, 0.1]}, (0.1, 0.1), True),
        ({"PixelSpacing": [0.1, 0.1], "ImagerPixelSpacing": [0.2, 0.2]}, (0.1, 0.1), False),
        ({"PixelSpacing": [0, 0]}, None, False),
    ],
)
def test_spacing_is_rows_first(tmp_path, tags, spacing, at_detector):
    path = dicom(tmp_path / "a.dcm", **tags)
    for facts in (read_image(path), read_header(path)):
        assert (facts.spacing, facts.at_detector) == (spacing, at_detector)
        assert facts.aspect == (spacing[1] / spacing[0] if spacing else 1)


def test_rescale_then_window_then_inversion(tmp_path):
    tags = {"RescaleSlope": 2, "RescaleIntercept": -100, "WindowCenter": 1000, "WindowWidth": 801}
    image = read_image(dicom(tmp_path / "a.dcm", PhotometricInterpretation="MONOCHROME1", **tags))
    shown = np.interp(image.pixels, image.window, (0, 1))
    assert shown == pytest.approx(np.clip(0.5 - (2.0 * RAMP - 100 - 999.5) / 800, 0, 1))


def test_im0001_with_no_extension_or_preamble(tmp_path, save):
    data = pydicom.dcmread(dicom(tmp_path / "IM0001"))
    data.preamble = None
    del data.file_meta
    data.save_as(tmp_path / "IM0001", implicit_vr=True, little_endian=True)
    save("NOTES", "no image")
    assert find_images([tmp_path]) == [tmp_path / "IM0001"]
    assert np.array_equal(read_image(tmp_path / "IM0001").pixels, RAMP)


@pytest.mark.parametrize("name", ["a.png", "a.tif"])
@pytest.mark.parametrize("channels", [1, 3])
def test_sixteen_bits_are_kept(save, name, channels):
    encode = imagecodecs.png_encode if name == "a.png" else imagecodecs.tiff_encode
    path = save(name, bytes(encode(np.dstack([RAMP * 16] * channels).squeeze())))
    assert np.array_equal(read_image(path).pixels, RAMP * 16)


@pytest.mark.parametrize("orientation", range(1, 9))
@pytest.mark.parametrize("name", ["a.jpg", "a.png", "a.tif"])
def test_exif_orientation_is_applied_once(tmp_path, name, orientation):
    picture = PIL.Image.fromarray((RAMP // 16).astype(np.uint8))
    picture.getexif()[0x0112] = orientation
    quality = {"quality": 100} if name == "a.jpg" else {}
    picture.save(tmp_path / name, exif=picture.getexif(), **quality)
    upright = PIL.ImageOps.exif_transpose(picture)
    assert read_image(tmp_path / name).pixels == pytest.approx(np.asarray(upright, int), abs=2)
    assert read_header(tmp_path / name).size == upright.size


def test_a_constant_image_is_an_image_and_dpi_is_no_calibration(read, tmp_path):
    PIL.Image.new("L", (30, 20), 77).save(tmp_path / "a.png", dpi=(300, 300))
    image = read_image(tmp_path / "a.png")
    assert (image.pixels == 77).all() and image.spacing is None
    assert read(tmp_path).other_images == [tmp_path / "a.png"]


@pytest.mark.parametrize("name", ["a.dcm", "a.png", "a.jpg"])
def test_text_and_cut_files_are_refused_by_name(save, tmp_path, name):
    whole = tmp_path / f"whole{name}"
    dicom(whole) if name == "a.dcm" else PIL.Image.effect_noise((64, 64), 50).save(whole)
    for content in (b"x,y\n1,2\n" * 40, whole.read_bytes()[:900]):
        with pytest.raises(InputError, match=name):
            read_image(save(name, content))


def test_millimetre_points_land_on_their_film_and_take_its_calibration(read, save, tmp_path):
    dicom(tmp_path / "hip.dcm", ImagerPixelSpacing=[0.25, 0.5])
    path = save("hip.dcm.pts", "{\n1 1\n5 2\n8 5\n}")
    assert [each.option for each in read(path).questions if each.required] == ["unit"]
    study = add_contents(Study(), read(path, unit="mm"))
    [outline] = study.outlines.values()
    assert outline.points.tolist() == [[2, 4], [10, 8], [16, 20]]
    assert study.scale(outline) == ((0.5, 0.25), "mm")
    assert study.calibration(outline).source == "detector"
    assert "Synthetic" not in repr(study)


def test_pixels_traced_on_a_calibrated_film_are_measured_in_millimetres(read, save, tmp_path):
    dicom(tmp_path / "hip.dcm", PixelSpacing=[0.25, 0.5])
    [curve] = read(save("hip.csv", "x,y\n1,1\n5,2\n8,5\n")).curves
    assert (curve.points[1].tolist(), curve.spacing, curve.unit) == ([5, 2], (0.5, 0.25), "mm")


@pytest.mark.parametrize("damaged", [b"ISO_IR 100", b"MONOCHROME2"])
def test_no_value_of_a_tag_reaches_a_warning_the_log_or_a_message(
    tmp_path, recwarn, caplog, damaged
):
    path = dicom(tmp_path / "a.dcm", SpecificCharacterSet="ISO_IR 100")
    path.write_bytes(path.read_bytes().replace(damaged, b"SYNTHETIC^P"[: len(damaged)]))
    said = []
    try:
        assert read_image(path).pixels.shape == RAMP.shape
    except InputError as error:
        said = traceback.format_exception(error)
    assert "SYNTHETIC^" not in "".join([*said, caplog.text, *(str(w.message) for w in recwarn)])
