"""A length is never given at the pixel size of another image."""

from dataclasses import replace
from pathlib import Path

import numpy as np
import pytest
from PIL import Image

from aias_app.errors import InputError
from aias_app.formats.pictures.content import content_of
from aias_app.formats.pictures.images import read_header
from aias_app.formats.reading import read_specimens
from aias_app.formats.records import ReadOptions
from aias_app.formats.tabular.tables import write_points
from aias_app.study.editing import calibrating, edits, films, relink
from aias_app.study.editing.importing import add_contents, namesakes, put_on_films
from aias_app.study.state.study import Study

from making import traced, write_dicom

POINTS = np.array([(1.0, 1), (9, 1), (9, 9), (4, 12)])


def imported(study, *paths, **options):
    known = [film.path for film in study.films.values()]
    return add_contents(study, read_specimens(paths, ReadOptions(**options), known_images=known))


def spacing(study, name="hip"):
    return study.scale(study.specimens[name])


@pytest.fixture
def film(tmp_path):
    return write_dicom(tmp_path / "a/hip.dcm", 16, 0.2)


@pytest.fixture
def study(film):
    study = edits.add_specimens(imported(Study(), film), [traced("hip", POINTS, film="hip")])
    return calibrating.with_headers(study, study.specimens.values())


def test_the_content_of_a_file_is_pinned(tmp_path):
    (tmp_path / "large").write_bytes(bytes(range(251)) * 4000)
    assert content_of(tmp_path / "large") == "1004000-1745c2ebcaf41acafbf23c8c"


def test_a_replaced_image_lends_nothing_until_it_is_accepted(study, film):
    header = read_header(write_dicom(film, 32, 0.1))
    assert relink.replaced(study) == ["hip"] and films.image_of(study.films["hip"]) is None
    assert films.adopt_headers(study, {"hip": header}) == study
    unread = edits.update_films(study, "hip", calibration=None)
    assert spacing(calibrating.with_headers(unread, unread.specimens.values()))[1] == "px"
    with pytest.raises(InputError, match="not of the size"):
        films.keep_picture(study, "hip", film, header)
    accepted = films.change_picture(study, "hip", film, header)
    assert (spacing(accepted), accepted.admitted) == (((0.1, 0.1), "mm"), [])
    assert films.image_of(accepted.films["hip"]).pixels.shape == (32, 32)
    assert accepted.specimens["hip"].readings == study.specimens["hip"].readings


def test_an_image_that_nothing_rests_on_may_be_replaced(study, film):
    study = edits.remove_specimens(study, "hip")
    write_dicom(film, 32, 0.1)
    write_points(film.with_suffix(".csv"), POINTS)
    assert spacing(imported(study, film.with_suffix(".csv"))) == ((0.1, 0.1), "mm")


def test_curves_of_a_replaced_image_are_not_imported_at_the_old_pixel_size(study, film):
    write_dicom(film, 32, 0.1)
    write_points(film.with_suffix(".csv"), 2 * POINTS)
    with pytest.raises(InputError, match="no longer the image"):
        imported(study, film.with_suffix(".csv"))


@pytest.mark.parametrize("version_1", [False, True])
def test_relinking_refuses_another_studys_film_of_the_same_name(study, film, tmp_path, version_1):
    if version_1:
        study = edits.update_films(study, "hip", content="", size=None)
    other = write_dicom(tmp_path / "b/hip.dcm", 16, 0.1 if version_1 else 0.2, seed=1)
    moved = film.rename(tmp_path / ("hip.dcm" if version_1 else "renamed.dcm"))
    assert relink.matches(study, relink.missing(study), [other]) == {}
    assert relink.matches(study, relink.missing(study), [moved]) == {"hip": moved}


def test_a_copy_of_a_film_is_that_film(study, film, tmp_path):
    (tmp_path / "b").mkdir()
    (copy := tmp_path / "b/hip.dcm").write_bytes(film.read_bytes())
    assert imported(study, copy).films == study.films
    film.unlink()
    assert imported(study, copy).films == {"hip": replace(study.films["hip"], path=copy)}


def test_a_curve_goes_onto_a_film_of_its_name_only_when_a_person_says_so(film, tmp_path):
    write_points(curve := tmp_path / "b/hip.csv", POINTS)
    study = imported(Study(), film)
    [question] = read_specimens([curve], known_images=[film]).questions
    assert question.required and str(Path("a/hip.dcm")) in question.text
    assert spacing(imported(study, curve))[1] == "px"
    assert spacing(imported(study, curve, namesakes=1)) == ((0.2, 0.2), "mm")
    study = imported(imported(Study(), curve), film)
    assert spacing(study)[1] == "px"
    assert spacing(put_on_films(study, namesakes(study, ["hip"]))) == ((0.2, 0.2), "mm")


def test_one_ruler_passes_over_a_film_of_another_resolution(tmp_path):
    for name, size in {"a": (20, 30), "turned": (30, 20), "finer": (40, 60)}.items():
        Image.new("L", size).save(tmp_path / f"{name}.png")
    study, on = imported(Study(), tmp_path), read_header(tmp_path / "a.png")
    for rule in (calibrating.KnownLength(10, 5, "ruler", on), calibrating.Magnified(1.2, 0.5, on)):
        assert list(calibrating.calibrations(study, study.films, rule)) == ["a", "turned"]
