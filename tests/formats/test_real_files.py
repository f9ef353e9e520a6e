"""Files from other tools, where they lie beside the checkout."""

import numpy as np
import pytest

from aias_app.formats.pictures.images import read_image

CURVES = {  # each curve's points, whether they are closed, and how much else the file holds
    "outlines.tps": ([200] * 2, True, 0),
    "momit_JC_data.TPS": ([64] * 3, True, 0),
    "data1.tps": ([15, 30, 20, 30] * 2, False, 0),
    "allo2.tps": ([15, 30, 20, 30], False, 1),
    "freehand.roi": ([230], True, 0),
    "polygon.roi": ([11], True, 0),
    "freeline.roi": ([168], False, 0),
    "polyline.roi": ([8], False, 0),
    "multipoint.roi": ([], False, 1),
    "ijzip.zip": ([6], False, 5),
    "leg_1.json": ([67, 44], True, 0),
    "hands2D.mat": ([56] * 40, False, 0),
    "correctpdms.mat": ([64] * 32, True, 0),
    "tongue.pts": ([19], False, 0),
}
FILMS = {
    "RG2_JPLL": ((2140, 1760), (0.2, 0.2)),
    "RG2_JLSL": ((2140, 1760), (0.2, 0.2)),
    "RG2_JPLY_fixed": ((2140, 1760), (0.2, 0.2)),
    "RG3_J2KR": ((1760, 1760), None),
    "RG3_RLE": ((1760, 1760), None),
    "RG1_J2KI": ((1955, 1841), None),
    "CR1_6154": ((16, 16), (0.1, 0.1)),
    "vlut_04": ((512, 512), None),
    "mlut_18": ((512, 512), None),
}


@pytest.mark.parametrize("name", CURVES)
def test_curves(read, shared, name):
    counts, closed, others = CURVES[name]
    reading = read(shared / "data" / "formats" / name, structure="all")
    expected = [(128, True)] * (name == "ijzip.zip") + [(n, closed) for n in counts]  # an oval
    assert [(len(c.points), c.closed) for c in reading.curves] == expected
    assert len(reading.skipped) + len(reading.ignored) == others
    assert not any(each.required for each in reading.questions)


@pytest.mark.parametrize("name", ["data1.tps", "leg_1.json", "primitives.json"])
def test_several_structures_are_asked_about(read, shared, name):
    reading = read(shared / "data" / "formats" / name)
    assert [each.option for each in reading.questions if each.required] == ["structure"]


def test_every_labelme_shape(read, shared):
    reading = read(shared / "data" / "formats" / "primitives.json", structure="all")
    assert [curve.closed for curve in reading.curves] == [True, False, True]
    assert len(reading.ignored) == 4 and not reading.skipped


def test_films(shared):
    films = {name: read_image(shared / "data" / "dicom" / f"{name}.dcm") for name in FILMS}
    assert {name: (film.pixels.shape, film.spacing) for name, film in films.items()} == FILMS
    pixels = {name: film.pixels.astype(float) for name, film in films.items()}
    assert np.array_equal(pixels["RG2_JPLL"], pixels["RG2_JLSL"])
    assert np.array_equal(pixels["RG3_J2KR"], pixels["RG3_RLE"])
    assert np.abs(pixels["RG2_JPLL"] - pixels["RG2_JPLY_fixed"]).mean() < 10
    assert films["CR1_6154"].at_detector
    # Through their tables, both show the same test pattern.
    assert np.corrcoef(pixels["vlut_04"].ravel(), pixels["mlut_18"].ravel())[0, 1] > 0.99
