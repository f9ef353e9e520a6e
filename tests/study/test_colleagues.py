from dataclasses import replace

import numpy as np
import pytest

import aias_app
from aias_app.cli.main import main
from aias_app.curves.protocols import WHOLE_HIP
from aias_app.study.editing import edits, review
from aias_app.study.project.file import read_project, write_project
from aias_app.study.readers import colleagues
from aias_app.study.state.film import Calibration
from aias_app.study.state.study import Study

from making import alter, traced, write_dicom

ARCH = np.array([(0.0, 40), (5, 10), (20, 0), (35, 10), (40, 40)])


def on_films(folder, pictures, **hips):
    """Films by name and content, and femurs by ID and shift."""
    folder.mkdir()
    for name, content in pictures.items():
        (folder / f"{name}.png").write_text(content)
    study = edits.add_films(Study(protocol=WHOLE_HIP), sorted(folder.iterdir()))
    femurs = (
        traced(name, ARCH + shift, "femur", film=name.split("_")[0], side=name.split("_")[1])
        for name, shift in hips.items()
    )
    return edits.add_specimens(study, femurs)


def readers(study):
    return {s.id: [each.reader for each in s.readings] for s in study.specimens.values()}


def test_films_are_matched_by_content_and_nothing_is_overwritten(tmp_path):
    mine = on_films(tmp_path / "mine", {"a": "1", "b": "2"}, a_left=0, b_left=0)
    theirs = on_films(tmp_path / "theirs", {"x": "1", "b": "3"}, x_left=1, x_right=99, b_left=1)
    theirs = review.set_absent(theirs, "x_left", "excluded", "Implant")
    merged = colleagues.merge(mine, theirs, "B")
    assert {name: who for name, who in readers(merged.study).items() if who} == {
        "a_left": ["", "B"],
        "a_right": ["B"],
        "b_left": [""],
        "b (2)_left": ["B"],
    }
    own = merged.study.specimens["a_left"]
    assert own.reading is mine.specimens["a_left"].reading and own.status == "traced"
    assert merged.disputed == ["a_left"]
    assert colleagues.merge(merged.study, theirs, "B").study == merged.study


def test_what_was_copied_is_no_reading_and_what_was_edited_no_independent_one(tmp_path):
    mine = on_films(tmp_path / "mine", {"a": "1"}, a_left=0, a_right=99)
    theirs = alter(mine, "a_left", handles=[*ARCH[:4], (41, 41)], time="2020-01-01T00:00:00+00:00")
    merged = colleagues.merge(mine, theirs, "B").study
    assert readers(merged) == {"a_left": ["", "B"], "a_right": [""]}
    assert merged.specimens["a_left"].readings[1].revises


def test_millimetres_are_no_reading_of_pixels(tmp_path):
    mine = on_films(tmp_path / "mine", {"a": "1"}, a_left=0)
    in_mm = replace(traced("a_left", ARCH / 5), calibration=Calibration((1.0, 1.0), "file"))
    merged = colleagues.merge(mine, edits.add_specimens(Study(), [in_mm]), "B")
    assert merged.other_units == ["a_left"] and readers(merged.study) == readers(mine)


@pytest.mark.parametrize("source", ["c.csv", "theirs.aias"])
def test_the_command_merges_curves_and_projects(source, tmp_path, capsys):
    project = tmp_path / "mine.aias"
    write_project(project, edits.add_specimens(Study(), [traced("c", ARCH)]))
    write_project(tmp_path / "theirs.aias", edits.add_specimens(Study(), [traced("c", ARCH + 1)]))
    np.savetxt(tmp_path / "c.csv", ARCH + 1, delimiter=",", header="x,y", comments="")
    command = ["merge", str(project), str(tmp_path / source)]
    assert main(command) == 1 and "add --reader" in capsys.readouterr().err
    assert main([*command, "--reader", "B"]) == 0
    assert readers(read_project(project)) == {"c": ["", "B"]}
    assert "no reading that is not here" in aias_app.merge_reading(project, tmp_path / source)


@pytest.mark.parametrize("images", [True, False])
def test_a_pseudonymised_copy_comes_back_onto_its_own_films(tmp_path, images):
    paths = [write_dicom(tmp_path / f"in/{name}.dcm", 16, 0.2, k) for k, name in enumerate("ab")]
    hips = [traced(f"{n}_left", ARCH, "femur", film=n, side="left", subject=n) for n in "ab"]
    mine = edits.add_specimens(edits.add_films(Study(protocol=WHOLE_HIP), paths), hips)
    copy = read_project(
        aias_app.pseudonymise(mine, tmp_path / "out", tmp_path / "key.csv", images=images)
    )
    again = [
        traced(each.id, ARCH + 1, "femur", film=each.film, side=each.side, subject=each.subject)
        for each in copy.specimens.values()
    ]
    merged = colleagues.merge(mine, edits.put_specimens(copy, again), "B").study
    assert list(merged.films) == ["a", "b"]
    assert list(readers(merged).values()) == [["", "B"], ["B"]] * 2
    assert [merged.identity(each).subject for each in merged.specimens.values()] == list("aabb")


@pytest.mark.parametrize("stem", ["leaf", "S00"])
def test_a_pseudonymised_copy_with_no_films_comes_back_onto_its_own_curves(tmp_path, stem):
    curves = [traced(f"{stem}{k}", ARCH + k) for k in range(1, 10)]
    mine = edits.add_specimens(Study(), curves)
    copy = read_project(aias_app.pseudonymise(mine, tmp_path / "out", tmp_path / "key.csv"))
    hidden = {s.reading.places[0, 0]: s.id for s in copy.specimens.values()}
    copy = alter(copy, hidden[1], handles=np.vstack([ARCH[:-1] + 1, (50, 50)]))
    copy = alter(copy, hidden[2], handles=ARCH + 2.5)
    merged = colleagues.merge(mine, copy, "B")
    assert list(merged.study.specimens) == list(mine.specimens)
    assert (merged.further, merged.unplaced) == ([f"{stem}1"], [hidden[2]])
    assert hidden[2] in str(merged)
