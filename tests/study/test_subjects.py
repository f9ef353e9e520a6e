from pathlib import Path

import pydicom
import pytest

from aias_app.curves.curve import Identity
from aias_app.curves.protocols import WHOLE_HIP
from aias_app.errors import InputError
from aias_app.formats.assembling.patterns import NamePattern, guesses
from aias_app.formats.reading import read_specimens
from aias_app.formats.records import ReadOptions
from aias_app.formats.tabular.identities import read_identities
from aias_app.formats.tabular.tables import write_points
from aias_app.study.editing import edits, sides, subjects
from aias_app.study.editing.covariates import add_covariates
from aias_app.study.editing.importing import add_contents
from aias_app.study.state.covariates import Holder
from aias_app.study.state.study import Study

from making import traced, write_dicom

POINTS = [(0, 0), (10, 0), (10, 10)]


def films(*paths, **fields):
    return edits.add_films(Study(**fields), map(Path, paths))


def identities(study):
    return {name: tuple(vars(study.identity(s)).values()) for name, s in study.specimens.items()}


def by_pattern(study, text):
    return subjects.identify(study, subjects.by_pattern(study, NamePattern(text)))


@pytest.mark.parametrize(
    ("pattern", "place", "expected"),
    [
        ("{subject}_{visit}_{side}", "p_7_m12_R", ("p", "right", "7_m12")),
        ("OAI{subject:4}{visit}{side}", "oai900112L", ("9001", "left", "12")),
        ("{subject}/{visit}/*", "/data/p7/baseline/IM0001", ("p7", None, "baseline")),
        ("*_" * 30 + "{subject}x", "_" * 99 + "x", ("_" * 69, None, "")),
        ("{subject}_{side}_*", "p_lot_l_1", ("p_lot", "left", "")),
        ("*({subject}).??", "hip(a+b).v2", ("a+b", None, "")),
    ],
)
def test_a_pattern_reads_names_and_folders(pattern, place, expected):
    assert NamePattern(pattern).read(place.split("/")) == Identity(*expected)
    assert NamePattern(pattern).read(["other"]) is None


@pytest.mark.parametrize(
    ("names", "expected"),
    [
        ("hip_01_L_v1 hip_01_R_v2 hip_02_L_v1", "*_{subject}_{side}_{visit}"),
        ("1-a 1-b 2-a 3-a", "{subject}-{visit}"),
        ("d/p1/0/x d/p1/24/x d/p2/0/x d/p3/0/x", "{subject}/{visit}/*"),
    ],
)
def test_the_first_guess_suits_usual_names(names, expected):
    assert guesses([name.split("/") for name in names.split()])[0] == expected


def test_a_film_of_one_side_accounts_for_the_other():
    study = by_pattern(films("p1_L.png", protocol=WHOLE_HIP), "{subject}_{side}")
    assert [each.status for each in study.specimens.values()] == ["to do", "not on the film"]
    assert identities(by_pattern(films("p1_L.png"), "{subject}_{side}")) == {
        "p1_L": ("p1", "left", "")
    }


def test_a_pattern_replaces_the_subject_that_an_ending_gave():
    on_film = traced("p1_v2_left", POINTS, film="p1_v2", subject="p1_v2", side="left")
    loose = traced("p2_v1_right", POINTS, subject="p2_v1", side="right")
    study = edits.add_specimens(films("p1_v2.png"), [on_film, loose])
    assert identities(by_pattern(study, "{subject}_{visit}_{side}")) == {
        "p1_v2_left": ("p1", "left", "v2"),
        "p2_v1_right": ("p2", "right", "v1"),
    }


def test_a_table_names_films_by_their_files(tmp_path):
    (path := tmp_path / "t.csv").write_text(
        "Films\n\nPatient ID;File;Side;Visit\n007;C:\\x\\A.dcm;L;1\n007;C:\\x\\A.dcm;R;1\n8;z;;2\n"
    )
    study = films("a.dcm", protocol=WHOLE_HIP)
    study = subjects.identify(study, subjects.by_table(study, read_identities(path)))
    assert identities(study) == {"a_left": ("007", "left", "1"), "a_right": ("007", "right", "1")}
    assert all(each.blank for each in study.specimens.values())
    path.write_text("file,subject\na,1\na,2\n")
    with pytest.raises(InputError, match="line 3 gives a a second subject"):
        read_identities(path)


def test_a_pseudonym_passes_to_the_persons_later_films(tmp_path):
    def film(name, patient, date):
        data = pydicom.Dataset()
        data.PatientID, data.StudyDate = patient, date
        data.save_as(tmp_path / name, implicit_vr=True)
        return tmp_path / name

    study = films(film("a.dcm", "4711", "20200101"), film("b.dcm", "4712", "20200101"))
    first = subjects.identify(study, subjects.by_headers(study))
    study = edits.add_films(first, [film("c.dcm", "4711", "20240101")])
    a, b, c = subjects.identify(study, subjects.by_headers(study)).films.values()
    assert first.films["a"].subject == a.subject == c.subject != b.subject
    assert (a.visit, c.visit) == ("1", "2") and "4711" not in a.subject


def test_ids_follow_a_change_of_side():
    pair = [
        traced(f"f_{side}", POINTS, film="f", side=side, note=side) for side in ("left", "right")
    ]
    study = sides.set_side(
        edits.add_specimens(films("f.png", protocol=WHOLE_HIP), pair), "f_left", "right"
    )
    rows = [(each.id, each.side, each.note) for each in study.specimens.values()]
    assert rows == [("f_left", "left", "right"), ("f_right", "right", "left")]
    study = edits.add_specimens(Study(), [traced("p-L", POINTS, side="left")])
    assert list(sides.set_side(study, "p-L", "right").specimens) == ["p-R"]


def with_visit(study, folder, name, patient, date):
    """Imports a film with a tracing of its left side."""
    write_dicom(folder / name / f"{name}.dcm", 16, 0.2, PatientID=patient, StudyDate=date)
    write_points(folder / name / f"{name}_left.csv", POINTS)
    return add_contents(study, read_specimens([folder / name]))


@pytest.fixture
def grouped(tmp_path):
    study = with_visit(Study(), tmp_path, "a", "4711", "20200101")
    study = with_visit(study, tmp_path, "b", "4712", "20200101")
    study = add_covariates(study, {"age": {Holder(subject="a"): "60", Holder(subject="b"): "70"}})
    return subjects.identify(study, subjects.by_headers(study))


def test_a_later_visit_joins_its_patient_as_it_is_imported(grouped, tmp_path):
    found = identities(with_visit(grouped, tmp_path, "c", "4711", "20240101"))
    first = grouped.films["a"].subject
    assert (found["a_left"], found["c_left"]) == ((first, "left", "1"), (first, "left", "2"))


def test_visits_that_a_person_named_are_not_counted_afresh(grouped, tmp_path):
    study = subjects.set_field(grouped, (), "a", "visit", "baseline")
    a, _, c = with_visit(study, tmp_path, "c", "4711", "20240101").films.values()
    assert (a.visit, c.visit, c.subject) == ("baseline", "", a.subject)


def test_curves_take_the_subject_that_their_film_has_been_given(grouped, tmp_path):
    write_points(path := tmp_path / "a" / "a_right.csv", POINTS)
    found = identities(add_contents(grouped, read_specimens([path], ReadOptions(closed=False))))
    assert found["a_right"][0] == found["a_left"][0] == grouped.films["a"].subject


def test_covariates_outlast_pseudonyms_and_a_visit_that_comes_before_theirs(grouped, tmp_path):
    assert grouped.covariate("age") == {"a_left": "60", "b_left": "70"}
    study = with_visit(grouped, tmp_path, "c", "4711", "20240101")
    who = study.films["a"].subject
    pain = {Holder(subject=who, visit="1"): "mild", Holder(subject=who, visit="2"): "severe"}
    study = with_visit(add_covariates(study, {"pain": pain}), tmp_path, "d", "4711", "20100101")
    assert [study.films[name].visit for name in "dac"] == ["1", "2", "3"]
    assert study.covariate("pain") == {"a_left": "mild", "c_left": "severe"}


def test_covariates_follow_a_name_but_not_a_subject_that_was_wrong():
    hips = [traced("a_left", POINTS, subject="a"), traced("x", POINTS, subject="b")]
    ages = {Holder(subject=who): age for who, age in zip("abc", "123", strict=True)}
    study = add_covariates(edits.add_specimens(Study(), hips), {"age": ages})
    study = subjects.set_field(study, "a_left", (), "subject", "9001")
    study = subjects.set_field(study, "x", (), "subject", "c")
    assert study.covariate("age") == {"a_left": "1", "x": "3"}


def test_another_sites_namesakes_are_other_people(tmp_path):
    write_points(tmp_path / "north/p1_left.csv", POINTS)
    for side in ("left", "right"):
        write_points(tmp_path / f"south/p1_{side}.csv", [*POINTS, (5, 20)])
    study = add_contents(Study(), read_specimens([tmp_path / "north"]))
    study = add_contents(study, read_specimens([tmp_path / "south"]))
    found = {name: who[0] for name, who in identities(study).items()}
    assert found == {"p1_left": "p1", "p1_left (2)": "p1 (2)", "p1_right": "p1 (2)"}
