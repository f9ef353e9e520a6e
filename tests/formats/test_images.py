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
from aias_app.formats.pictures.finding import find_images
from aias_app.formats.pictures.images import read_header, read_image
from aias_app.formats.pictures.patients import identities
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


def item(**tags):
    data = pydicom.Dataset()
    data.update(tags)
    return [data]


@pytest.mark.parametrize(
    ("tags", "at_detector", "corrected"),
    [
        ({"NominalScannedPixelSpacing": [0.2, 0.1]}, True, False),
        ({"NominalScannedPixelSpacing": [0.2, 0.1], "PixelSpacing": [0.2, 0.1]}, True, False),
        ({"ImagerPixelSpacing": [0.4, 0.2], "PixelSpacing": [0.2, 0.1]}, False, True),
        (
            {"ImagerPixelSpacing": [0.25, 0.125], "EstimatedRadiographicMagnificationFactor": 1.25},
            False,
            True,
        ),
        (
            {
                "SharedFunctionalGroupsSequence": item(
                    PixelMeasuresSequence=item(PixelSpacing=[0.2, 0.1])
                )
            },
            False,
            False,
        ),
    ],
)
def test_spacing_in_other_places(tmp_path, tags, at_detector, corrected):
    header = read_header(dicom(tmp_path / "a.dcm", **tags))
    assert header.spacing == pytest.approx((0.1, 0.2))
    assert (header.at_detector, header.corrected) == (at_detector, corrected)


def lookup(first, entries):
    (table,) = item()
    table.add_new("LUTDescriptor", "US", [len(entries), first, 8 if entries.max() < 256 else 16])
    table.add_new("LUTData", "OW", entries.tobytes())
    return [table]


STEPS = np.arange(4096, dtype="<u2")
OVERLAID = bytes(imagecodecs.jpeg8_encode(RAMP | (RAMP % 2 << 15), lossless=True, bitspersample=16))


@pytest.mark.parametrize(
    ("tags", "expected"),
    [
        ({"VOILUTSequence": lookup(0, STEPS // 16)}, RAMP // 16),
        ({"VOILUTSequence": lookup(0, (STEPS // 16).astype("u1"))}, RAMP // 16),
        (
            {"VOILUTSequence": lookup(64512, STEPS * 16), "RescaleSlope": 1}
            | {"RescaleIntercept": -1024},
            RAMP * 16,
        ),
        ({"VOILUTSequence": item()}, RAMP),
        ({"PresentationLUTShape": "INVERSE"}, RAMP.max() - RAMP),
        (
            {"PresentationLUTShape": "INVERSE", "PhotometricInterpretation": "MONOCHROME1"},
            RAMP.max() - RAMP,
        ),
        (
            {"VOILUTFunction": "SIGMOID", "WindowCenter": 2000, "WindowWidth": 1500},
            65535 / (1 + np.exp(-4 * (RAMP - 2000.0) / 1500)),
        ),
        ({"syntax": uid.JPEGLosslessSV1, "frame": OVERLAID}, RAMP),
    ],
)
def test_greys_are_as_the_standard_has_them(tmp_path, tags, expected):
    assert read_image(dicom(tmp_path / "a.dcm", **tags)).pixels == pytest.approx(expected, abs=0.6)


def test_padding_is_black(tmp_path):
    padded = np.where(RAMP < 100, 4095, RAMP).astype(np.uint16)
    pixels = read_image(dicom(tmp_path / "a.dcm", padded, PixelPaddingValue=4095)).pixels
    assert np.array_equal(pixels, np.maximum(RAMP, 100))


def test_a_jpeg_of_plain_rgb(tmp_path):
    grey = (RAMP // 16).astype(np.uint8)
    frame = imagecodecs.jpeg8_encode(np.dstack([grey] * 3), 100, outcolorspace="RGB")
    # Neither Adobe's marker nor the names of the components tell what they are.
    frame = bytes(frame[:2] + frame[18:])
    frame = frame.replace(b"R\x11\0G\x11\0B", b"\1\x11\0\2\x11\0\3").replace(
        b"R\0G\0B", b"\1\0\2\0\3"
    )
    tags = {"PhotometricInterpretation": "RGB", "SamplesPerPixel": 3, "BitsStored": 8}
    path = dicom(tmp_path / "a.dcm", syntax=uid.JPEGBaseline8Bit, frame=frame, **tags)
    assert read_image(path).pixels == pytest.approx(grey, abs=2)


@pytest.mark.parametrize(
    ("towards", "mirrored"), [("L F", False), ("R F", True), ("R H", False), ("A F", False)]
)
def test_a_film_stored_as_a_mirror_image(tmp_path, towards, mirrored):
    path = dicom(tmp_path / "a.dcm", PatientOrientation=towards.split())
    assert read_header(path).mirrored == read_image(path).mirrored == mirrored


def test_a_patients_cd_gives_its_films_alone(tmp_path, save, read):
    save("cd/DICOMDIR", b"")
    PIL.Image.new("L", (8, 8)).save(save("cd/VIEWER/logo.bmp", b""))
    films = [dicom(save(name, b"")) for name in ("cd/A/IM0", "hip.IMG", "hip2.dc3")]
    dicom(save("cd/A/SR0", b""), SOPClassUID=uid.XRayRadiationDoseSRStorage)
    dicom(save("cd/A/view.dcm", b""), SOPClassUID=uid.GrayscaleSoftcopyPresentationStateStorage)
    assert set(find_images([tmp_path])) == set(read(tmp_path).other_images) == set(films)


def test_millimetres_beside_a_film_named_by_its_uid(tmp_path, save, read):
    tags = {"ImagerPixelSpacing": [0.5, 0.5], "EstimatedRadiographicMagnificationFactor": 1.25}
    dicom(tmp_path / "1.2.840.9", **tags)
    (curve,) = read(save("1.2.840.9.pts", "{\n1 1\n5 1\n5 8\n}")).curves
    assert curve.points[-1] == pytest.approx([10, 16]) and curve.spacing == (0.4, 0.4)


def test_films_are_grouped_under_pseudonyms(tmp_path):
    visits = [("4711", "20200301"), ("4711", "20190101"), ("815", "20220101"), ("ANON", "20220101")]
    films = [
        dicom(tmp_path / f"{k}.dcm", PatientID=patient, StudyDate=date)
        for k, (patient, date) in enumerate(visits)
    ]
    late, early, other = identities(films, b"secret").values()
    assert late.subject == early.subject != other.subject
    assert (late.visit, early.visit, other.visit) == ("2", "1", "1")
    assert identities(films[2:], b"secret")[films[2]].subject == other.subject
    assert identities(films, b"another")[films[2]].subject != other.subject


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
    [outline] = study.specimens.values()
    assert study.curves()[0].points.tolist() == [[2, 4], [10, 8], [16, 20]]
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
