import csv
import os

import numpy as np
import pytest

from aias_app.cli.main import main
from aias_app.formats.pictures.images import read_image
from aias_app.formats.writing import WRITERS
from aias_app.study.annotations import export_annotations
from aias_app.study.editing import calibrating, edits, relink
from aias_app.study.editing.covariates import add_covariates
from aias_app.study.editing.renaming import rename
from aias_app.study.project.file import read_project, write_project
from aias_app.study.pseudonyms import pseudonymise
from aias_app.study.state.covariates import Holder
from aias_app.study.state.study import Study

from making import traced, write_dicom

PEOPLE = ["Nemo", "Odysseus", "Outis", "Ulysses"]
SECRETS = [*PEOPLE, "Synthetic^Patient", "9170", "1951-02", "2019-0", "ward"]
POINTS = np.array([(1.0, 1), (9, 1), (9, 9), (4, 12)])


def everything_in(folder):
    paths = list(folder.rglob("*"))
    names = " ".join(path.relative_to(folder).as_posix() for path in paths)
    return names.encode() + b"".join(path.read_bytes() for path in paths if path.is_file())


@pytest.fixture
def study(tmp_path):
    paths = [write_dicom(tmp_path / f"ward/{who}.dcm", 16, 0.2, k) for k, who in enumerate(PEOPLE)]
    hips = [
        traced(f"{who}_{side}", POINTS + k, film=who, side=side, subject=who, note=f"Ask {who}")
        for k, who in enumerate(PEOPLE)
        for side in ("left", "right")
    ]
    study = edits.add_specimens(edits.add_films(Study(), paths), hips)
    for k, who in enumerate(PEOPLE):
        study = edits.update_films(study, who, visit=f"2019-0{k + 1}-03")
    study = edits.update_specimens(study, "Nemo_left", absence="excluded", reason="Nemo moved")
    study = edits.update_specimens(
        study, ["Outis_left", "Ulysses_left"], absence="excluded", reason="Implant"
    )
    columns = {
        "age": ["61", "58.5", "70", "66"],
        "sex": "FMFM",
        "code": [f"917000{k}" for k in range(4)],
        "Akte": ["9301", "9308", "9315", "9322"],
        "start": [f"1951-02-0{k + 1}" for k in range(4)],
        "who": PEOPLE,
    }
    people = [Holder(subject=who) for who in PEOPLE]
    return add_covariates(study, {k: dict(zip(people, v, strict=True)) for k, v in columns.items()})


@pytest.mark.parametrize("flags", [[], ["--no-images"]])
def test_the_copy_names_nobody_and_the_key_leads_back(study, tmp_path, flags):
    write_project(project := tmp_path / "a.aias", study)
    out, key = tmp_path / "out", tmp_path / "key.csv"
    assert main(["pseudonymise", str(project), "--key", str(key), "--out", str(out), *flags]) == 0
    assert not [word for word in SECRETS if word.encode() in everything_in(out)]
    assert os.name != "posix" or key.stat().st_mode & 0o777 == 0o600
    copy, study = (
        read_project(out / "study.aias"),
        calibrating.with_headers(study, study.specimens.values()),
    )
    if flags:
        found = relink.matches(copy, relink.missing(copy), (tmp_path / "ward").iterdir())
        copy = relink.relink(copy, found)
    assert list(copy.covariates) == ["age", "sex"]
    assert {each.reason for each in copy.specimens.values()} == {"", "Implant", "See the key"}
    rows = list(csv.DictReader(key.read_text().splitlines()))
    assert len(rows) == len(copy.specimens) == 8
    for row in rows:
        new, old = copy.specimens[row["curve"]], study.specimens[row["original_curve"]]
        assert new.id == f"{row['subject']}_1_{old.side}" and row["who"] == old.subject
        assert (new.readings, copy.scale(new)) == (old.readings, study.scale(old))
        assert copy.covariate("age")[new.id] == study.covariate("age")[old.id]
        pictures = (
            read_image(each.path).pixels for each in (copy.film_of(new), study.film_of(old))
        )
        assert np.array_equal(*pictures)


@pytest.mark.parametrize(
    ("key", "out", "cause"),
    [
        ("out/key.csv", "out", "elsewhere"),
        ("a.aias", "out", "exists"),
        ("key.csv", "ward", "not empty"),
    ],
)
def test_no_key_is_passed_on_or_lost(study, tmp_path, monkeypatch, capsys, key, out, cause):
    monkeypatch.chdir(tmp_path)
    write_project(tmp_path / "a.aias", study)
    assert main(["pseudonymise", "a.aias", "--key", key, "--out", out]) == 1
    assert cause in capsys.readouterr().err
    assert {path.name for path in tmp_path.iterdir()} == {"a.aias", "ward"}


@pytest.mark.parametrize("kind", [kind for kind in WRITERS if kind not in ("masks", "xlsx")])
def test_a_renamed_curve_is_named_in_no_export(study, tmp_path, kind):
    study = rename(
        edits.update_specimens(study, study.specimens, note=""), "Odysseus_left", "p2_left"
    )
    assert study.covariate("age")["p2_right"] == "58.5"
    export_annotations(edits.remove_films(study, "Nemo"), tmp_path / "out", kind)
    (tmp_path / "out/annotations.csv").write_text(
        (tmp_path / "out/annotations.csv").read_text().replace(",Odysseus\n", "\n")  # the covariate
    )
    assert b"Odysseus" not in everything_in(tmp_path / "out")
    assert (b"ward" in everything_in(tmp_path / "out")) == (
        kind in ("tps", "tps-lm", "labelme", "coco")
    )


@pytest.mark.parametrize("new", ["S001", "S_1"])
def test_a_new_name_that_ends_as_the_file_does_still_hides_its_folder(tmp_path, new):
    study = edits.add_films(Study(), [write_dicom(tmp_path / "Nemo/1.dcm", 16, 0.2)])
    study = rename(edits.add_specimens(study, [traced("1", POINTS, film="1")]), "1", new)
    export_annotations(study, tmp_path / "out", "tps")
    assert b"Nemo" not in everything_in(tmp_path / "out")


def test_films_that_are_told_apart_by_their_folders_keep_their_paths(tmp_path):
    study = edits.add_films(Study(), [tmp_path / name / "scans/1.dcm" for name in "ab"])
    assert [film.alias for film in study.films.values()] == [None, None]


def test_a_subject_goes_with_the_last_side_that_bore_its_name(study, tmp_path):
    study = rename(rename(study, "Odysseus_left", "A-L"), "Odysseus_right", "A-R")
    first, second = (study.identity(study.specimens[name]) for name in ("A-L", "A-R"))
    assert first.subject == second.subject != "Odysseus"
    assert study.covariate("age")["A-L"] == "58.5"


def test_an_attached_column_of_subjects_groups_the_copy_and_stays_out_of_it(tmp_path):
    study = edits.add_specimens(Study(), [traced(name, POINTS) for name in "abc"])
    columns = {"subject": ["417", "417", "52"], "visit": "121", "age": ["60", "62", "70"]}
    rows = [Holder(name) for name in "abc"]
    study = add_covariates(study, {k: dict(zip(rows, v, strict=True)) for k, v in columns.items()})
    copy = read_project(pseudonymise(study, tmp_path / "out", tmp_path / "key.csv"))
    who = {age: copy.specimens[name] for name, age in copy.covariate("age").items()}
    assert list(copy.covariates) == ["age"]
    assert who["60"].subject == who["62"].subject != who["70"].subject
    assert (who["60"].visit, who["62"].visit) == ("1", "2")
