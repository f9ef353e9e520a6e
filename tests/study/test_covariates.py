from pathlib import Path

import pytest

from aias_app.errors import InputError
from aias_app.formats.tabular.covariates import read_covariates
from aias_app.study.editing import edits
from aias_app.study.editing.covariates import add_covariates, covariate_columns
from aias_app.study.results.inputs import read_attachment
from aias_app.study.state.study import Study

from making import traced

POINTS = [(0, 0), (1, 0), (1, 1)]
HIPS = edits.add_specimens(
    Study(),
    [
        traced(f"{subject}{visit[1]}{side[0]}", POINTS, subject=subject, visit=visit, side=side)
        for subject in "ab"
        for visit in ("v1", "v2")
        for side in ("left", "right")
    ],
)


@pytest.fixture
def attach(tmp_path):
    def attached(text, study=HIPS):
        (path := tmp_path / "table.csv").write_text(text)
        return add_covariates(study, covariate_columns(study, read_covariates(path))[0])

    return attached


@pytest.mark.parametrize(
    ("text", "expected"),
    [
        ("patient,x\nA,1\n", dict.fromkeys(["a1l", "a1r", "a2l", "a2r"], "1")),
        ("id;Visit;x\na;V1;1\na;v2;2\n", {"a1l": "1", "a1r": "1", "a2l": "2", "a2r": "2"}),
        ("id,visit,x\na,2.0,2\na,3,3\n", {"a2l": "2", "a2r": "2"}),
        ("id,side,x\nb,L,1\nb,Right,2\n", {"b1l": "1", "b2l": "1", "b1r": "2", "b2r": "2"}),
        ("x,visit,hip,subject\n1,v1,r,a\n2,v2,r,a\n", {"a1r": "1", "a2r": "2"}),
        ("id,hip,x\na1l,L,1\n", {"a1l": "1"}),
        ("id,x\na1l,1\nb2r,2\n", {"a1l": "1", "b2r": "2"}),
    ],
)
def test_a_table_attaches_by_subject_visit_or_hip(attach, text, expected):
    study = attach(text)
    assert "visit" not in map(str.lower, study.covariates)
    assert study.covariate("x") == expected


def test_visits_that_the_specimens_lack_are_refused(attach):
    with pytest.raises(InputError, match="no visits"):
        attach("id,visit,x\na,1,1\na,2,2\n", edits.update_specimens(HIPS, HIPS.specimens, visit=""))


def test_values_by_film_outlast_its_new_name_and_subject(attach):
    study = edits.add_films(Study(), [Path("7.png")])
    study = attach("id,x\n7,1\n", edits.add_specimens(study, [traced("hip", POINTS, film="7")]))
    study = edits.rename_film(edits.update_films(study, "7", subject="a"), "7", "8")
    assert study.covariate("x") == {"hip": "1"}


def test_a_second_table_joins_the_first_in_one_spelling(attach):
    study = attach("id,Group\nb1l,Case.\n", attach("id,group\na1l,case\na1r,case\n"))
    assert list(study.covariates) == ["group"]
    assert study.covariate("group") == dict.fromkeys(["a1l", "a1r", "b1l"], "case")


def test_a_second_table_that_disagrees_erases_nothing(attach):
    study = attach("id,age\na1l,70\n", attach("id,age\na,60\n"))
    assert [study.covariate(name)["a1l"] for name in study.covariates] == ["60", "70"]


def test_genotypes_keep_their_case(attach):
    study = attach("id,gene\na1l,AA\na1r,Aa\nb1l,aa\n")
    assert list(study.covariate("gene").values()) == ["AA", "Aa", "aa"]


@pytest.mark.parametrize("sides", [("links", "rechts"), ("1", "2")])
def test_sides_in_other_words_are_named_as_the_cause(attach, sides):
    with pytest.raises(InputError, match=f"line 2 has {sides[0]} as its side: write left or right"):
        attach(f"id,side,x\na,{sides[0]},5\na,{sides[1]},6\n")


def test_a_girth_of_the_hip_is_no_side(attach):
    assert attach("id,visit,hip\na,v1,98\na,v2,101\n").covariate("hip")["a2l"] == "101"


def test_a_column_that_disagrees_with_its_namesake_is_told(attach, tmp_path):
    study = attach("id,age,sex\na,50,F\nb,60,M\n")
    (path := tmp_path / "later.csv").write_text("id,Age,sex,bmi\na,52,F,20\nb,62,M,30\n")
    assert read_attachment(study, path).remark.endswith("are kept as age (2).")
