import zipfile
from dataclasses import replace

import numpy as np
import pytest

from aias_app.curves.protocol import Protocol
from aias_app.errors import InputError
from aias_app.formats.pictures.images import read_image
from aias_app.study.editing import calibrating, edits
from aias_app.study.project.file import ProjectFile, read_project
from aias_app.study.readers import blind, merging
from aias_app.study.state.reading import Signature
from aias_app.study.state.study import Study

from making import outline_of, traced, write_dicom

POINTS = np.array([(1.0, 1), (5, 1), (5, 5), (2, 7)])
SHIFTS = {"left": (8, 0), "right": (0, 0)}


@pytest.fixture
def study(tmp_path):
    paths = [write_dicom(tmp_path / f"in/Nemo{k}.dcm", 16, 0.1 * (k + 1), k) for k in range(8)]
    study = edits.add_films(Study(protocol=Protocol(paired=True)), paths)
    hips = [
        traced(f"{film}_{side}", POINTS + shift, film=film, side=side, reader="A", note="Nemo")
        for film in study.films
        for side, shift in SHIFTS.items()
    ]
    return edits.put_specimens(study, hips)


def read(package, reader, films=slice(None), off=0.5):
    """Each outline is lower by its film's pixel size, so that its origin shows."""
    file = ProjectFile.open(blind.unpacked(package))
    readings = [
        traced(
            each.id,
            POINTS + SHIFTS[each.side] + (off, film.calibration.pixel[0]),
            film=film.id,
            side=each.side,
            reader=reader,
        )
        for film in list(file.study.films.values())[films]
        for each in file.study.specimens_on(film.id)
    ]
    file.save(edits.put_specimens(file.study, readings))
    return file.path


def test_a_package_is_shuffled_and_holds_no_name_outline_or_tag(study, tmp_path):
    drawn = blind.draw(study, 5, seed=1)
    assert drawn == blind.draw(study, 5, seed=1) != sorted(drawn)
    blind.write_package(package := tmp_path / "s.aiasreading", study, drawn)
    assert b"Nemo" not in package.read_bytes() and b"Synthetic" not in package.read_bytes()
    theirs = read_project(blind.unpacked(package))
    assert list(theirs.films) == list("12345") and theirs.protocol == study.protocol
    assert [each.blank for each in theirs.specimens.values()] == [True] * 10
    for film, name in zip(theirs.films.values(), drawn, strict=True):
        original = read_image(study.films[name].path)
        assert np.array_equal(read_image(film.path).pixels, original.pixels)
        assert film.calibration.pixel == original.spacing


def test_readings_return_to_their_specimens_even_if_renamed(study, tmp_path):
    blind.write_package(package := tmp_path / "s.aiasreading", study, drawn := blind.draw(study, 4))
    with pytest.raises(InputError, match="no finished reading"):
        merging.returned(study, package)
    study = edits.rename_film(study, drawn[0], "other")
    found = merging.returned(study, read(package, "B", slice(3)))
    assert str(found) == "Merged 6 blind readings. Not read: 1 film."
    merged = calibrating.with_headers(merging.merge(study, found), study.specimens.values())
    for name in found.readings:
        specimen = merged.specimens[name]
        first, second = (outline_of(replace(specimen, chosen=k)).handles for k in (0, 1))
        assert np.allclose(second - first, (0.5, merged.scale(specimen)[0][0]))
        assert specimen.reading.reader == "A"
    assert sorted(blind.readable(merged, again=True)) == sorted(["other", *drawn[1:3]])


def test_a_second_merge_is_no_repeat_and_an_edit_spares_the_blind_reading(study, tmp_path):
    blind.write_package(package := tmp_path / "s.aiasreading", study, blind.draw(study, 2))
    for off in (0.5, 0.25):
        read(package, "", off=off)
        study = merging.merge(study, found := merging.returned(study, package), "A")
    specimen = replace(study.specimens[next(iter(found.readings))], chosen=1)
    assert len(specimen.readings) == 2 and outline_of(specimen).handles[0, 0] % 1 == 0.25
    revised = specimen.revised(Signature("A"), points={"p": (1, 1)})
    assert revised.readings[:2] == specimen.readings and revised.reading.revises


def test_what_is_no_reading_of_this_study_is_refused(study, tmp_path):
    blind.write_package(package := tmp_path / "s.aiasreading", study, ["Nemo1"])
    with pytest.raises(InputError, match="another study"):
        merging.returned(edits.remove_films(study, "Nemo1"), read(package, "B"))
    with zipfile.ZipFile(package, "w") as archive:
        archive.writestr("notes.txt", "")
    with pytest.raises(InputError, match="is no reading package"):
        blind.unpacked(package)
    with pytest.raises(InputError, match="Choose 1 to 8 films"):
        blind.draw(study, 9)


def test_what_the_reader_left_out_is_told_with_the_reason(study, tmp_path):
    blind.write_package(package := tmp_path / "s.aiasreading", study, ["Nemo3", "Nemo5"])
    file = ProjectFile.open(read(package, "B"))
    theirs = edits.update_specimens(file.study, "1_left", absence="excluded", reason="blurred")
    file.save(edits.update_films(theirs, "2", status="excluded"))
    found = merging.returned(study, file.path)
    assert found.disputed == [
        "Nemo3_left (blurred)",
        "Nemo5_left (excluded)",
        "Nemo5_right (excluded)",
    ]
    assert "Nemo3_left (blurred)" in str(found)
