import csv
from dataclasses import replace
from pathlib import Path

import numpy as np
import pytest
from cohort import GROWTH, cohort
from python_calamine import CalamineWorkbook

from aias_app import InputError, Settings, analyse, save_model, study_table, write_study_table
from aias_app.formats.tabular.tables import write_marks
from aias_app.report.results_wording import methods_paragraph
from aias_app.study.build import build
from aias_app.study.editing import edits
from aias_app.study.measuring import measure_changed, measure_study
from aias_app.study.results.counts import counts
from aias_app.study.results.filtering import matching, ordered
from aias_app.study.results.inputs import with_tables
from aias_app.study.results.table import STEM, StudyTable
from aias_app.study.state.film import Calibration, Film
from aias_app.study.state.study import ModelFile, Study

from making import traced


@pytest.fixture(scope="module")
def table():
    return StudyTable.of_study(cohort())


@pytest.fixture(scope="module")
def gappy():
    study = edits.update_specimens(cohort(), "p00_1_left", absence="excluded", reason="Implant")
    study = edits.update_specimens(study, "p01_1_left", absence="excluded", reason="implant")
    study = edits.update_specimens(study, "p02_2_right", absence="not found", readings=())
    study = edits.update_specimens(
        study, "p03_1_left", calibration=Calibration((0.2, 0.2), "ruler")
    )
    films = [
        Film("new", Path("new.png"), subject="p04"),
        Film("bad", Path("bad.png"), status="excluded"),
    ]
    return StudyTable.of_study(replace(study, films={film.id: film for film in films}))


def effect(analysis, name):
    return next(each for each in analysis.effects if each.column.name == name)


def test_every_specimen_has_a_row_and_the_counts_add_up(gappy):
    row = {name: k for k, name in enumerate(gappy["specimen"])}
    assert len(gappy) == 50
    assert gappy["status"][[row["new"], row["bad"], row["p02_2_right"]]].tolist() == [
        "to do",
        "excluded",
        "not found",
    ]
    assert gappy["age"][row["new"]] == gappy["age"][row["p04_1_left"]]
    assert np.array_equal(np.isnan(gappy["mode_1"]), ~gappy.analysed)
    found = counts(gappy)
    parts = found[found.index((0, "Specimens", 50)) :]
    assert sum(each.number for each in parts if each.depth == 1) == 50
    assert {(2, "Implant", 2), (2, "No reason given", 1), (1, "Analysed", 45)} <= set(parts)


def test_millimetres_and_pixels_are_not_mixed(gappy):
    found = analyse(gappy, "diagnosis")
    assert (effect(found, "size").count, effect(found, "mode_1").count) == (44, 45)


def test_cases_differ_and_the_number_of_modes_is_allowed_for(table):
    found = analyse(table, "Diagnosis", ["age"])
    assert (len(found.sample.rows), found.sample.subjects) == (48, 12)
    assert found.shape.test.p < 0.05
    widths = np.ptp(found.shape.shapes[..., 0], axis=1) / np.ptp(found.shape.shapes[..., 1], axis=1)
    assert found.shape.labels == ("control", "case")
    assert widths[1] / widths[0] == pytest.approx(1.15, abs=0.1)
    best = min((e for e in found.effects if e.column.kind == "mode"), key=lambda e: e.effect.p)
    assert best.corrected_p == pytest.approx(len(table.modelled.model.modes) * best.effect.p)


def test_growth_shows_within_hips_and_the_sides_agree(table):
    visits, sides = analyse(table, "visit"), analyse(table, "side")
    first = table["size"][table["visit"] == "1"].mean()
    assert effect(visits, "size").effect.value == pytest.approx((GROWTH - 1) * first, rel=0.1)
    assert effect(visits, "size").corrected_p < 1e-4
    assert min(visits.shape.test.p, sides.shape.test.p, effect(sides, "size").corrected_p) > 0.05


def test_only_partnered_specimens_enter_a_paired_test(gappy):
    assert len(analyse(gappy, "side").sample.rows) == 48 - 2 * 3


@pytest.mark.parametrize(
    ("by", "adjust", "message"),
    [("name", (), "too few subjects"), ("weight", (), "no column"), ("age", "name", "held equal")],
)
def test_what_cannot_be_tested_is_refused(table, by, adjust, message):
    with pytest.raises(InputError, match=message):
        analyse(table, by, adjust)


def test_a_frozen_model_gives_the_scores_and_no_mean_is_taken_off(tmp_path):
    study = cohort()
    controls = build(
        [c for c in study.configurations() if int(c.name[1:3]) % 2 == 0], study.settings
    )
    save_model(tmp_path / "m.aiasmodel", controls.frozen)
    table = StudyTable.of_study(replace(study, model_file=ModelFile(tmp_path / "m.aiasmodel")))
    assert table["mode_1"][table["diagnosis"] == "control"] == pytest.approx(
        controls.scores[:, 0], abs=0.01
    )


def test_the_table_sorts_and_filters(gappy):
    def kept(text):
        return gappy["specimen"][matching(gappy, text)].tolist()

    assert kept("IMPLANT") == ["p00_1_left", "p01_1_left"]
    assert kept("age >= 71, side = left, visit=2") == ["p03_2_left"]
    sizes = gappy["size"][ordered(gappy.columns["size"], descending=True)]
    assert (np.diff(sizes[:45]) <= 0).all()
    assert np.isnan(sizes[45:]).all()


def test_a_workbook_defines_each_column(gappy, tmp_path):
    write_study_table(tmp_path / "t.xlsx", gappy)
    book = CalamineWorkbook.from_path(tmp_path / "t.xlsx")
    (header, *rows), (_, *defined) = (
        book.get_sheet_by_name(n, load_merged_cells=False).to_python() for n in ("Table", "Columns")
    )
    assert header == [row[0] for row in defined] == list(gappy.columns)
    assert all(row[3] for row in defined)
    assert len(rows) == 50
    assert rows[3][header.index("mode_2")] == pytest.approx(gappy["mode_2"][3], rel=1e-14)


def test_a_row_a_subject(table, tmp_path):
    write_study_table(tmp_path / "t.csv", table, wide=True)
    rows = list(csv.DictReader((tmp_path / "t.csv").read_text().splitlines()))
    assert [row["age"] for row in rows[:2]] == ["50", "57"]
    assert len(rows) == 12
    own = table["specimen"] == "p05_2_left"
    assert float(rows[5]["mode_1_left_2"]) == table["mode_1"][own].item()
    assert "mode_1_left_2" in (tmp_path / "t-columns.csv").read_text(encoding="utf-8")


@pytest.mark.parametrize(("name", "right"), [("bottles", 35), ("hearts", 184)])
def test_real_groups_are_told_apart_as_by_momocs(shared, name, right):
    folder = shared / "data/curves" / name
    found = analyse(
        study_table(folder / "curves", covariates=folder / "groups.csv", closed=True), "group"
    )
    assert found.shape.test.p < 0.001
    assert found.shape.classification.right >= right


def test_groups_are_found_in_the_ids(shared):
    table = study_table(shared / "data/curves/vertebrae/curves", closed=True)
    assert table.first_variable == STEM
    found = analyse(table, STEM).shape
    assert found.counts == (30, 23, 23)
    assert all(test.p < 0.01 for test in (found.test, *found.pairs.values()))


def test_another_reference_turns_the_effect_round(table):
    usual, turned = (effect(analyse(table, "diagnosis", reference=r), "size") for r in ("", "case"))
    assert (usual.group, turned.group) == ("case", "control")
    assert turned.effect.value == pytest.approx(-usual.effect.value)
    assert turned.odds_ratio[0] == pytest.approx(1 / usual.odds_ratio[0])


def test_a_table_can_give_the_subjects_and_a_status_of_its_own(tmp_path):
    curves = cohort().curves()
    write_marks(tmp_path / "c.csv", [f"n{k}" for k in range(48)], [c.points for c in curves])
    rows = [f"n{k},{k // 4},{'ab'[k // 4 % 2]}" for k in range(48)]
    (tmp_path / "t.csv").write_text("\n".join(["id,Subject,status", *rows]))
    settings = Settings("arc-length", marks=16)
    table = study_table(tmp_path / "c.csv", covariates=tmp_path / "t.csv", settings=settings)
    found = analyse(table, "status")
    assert (found.sample.subjects, found.sample.variable.levels) == (12, ("a", "b"))


def test_only_what_has_changed_is_measured_again():
    study = cohort()
    measured = measure_study(study)
    changed = edits.update_specimens(study, "p03_1_left", calibration=Calibration((2, 2), "ruler"))
    again = measure_changed(edits.remove_specimens(changed, "p00_1_left"), study, measured)
    old, new = (each.rows["p03_1_left"].values["head_diameter"] for each in (measured, again))
    assert new == pytest.approx(2 * old)
    kept = [name for name, row in again.rows.items() if row is measured.rows[name]]
    assert (len(again.rows), len(kept)) == (47, 44)


def test_an_outline_is_called_corrected_only_beside_what_the_search_found():
    points = np.array([(0, 0), (10, 1), (12, 9)])
    first = traced("moved", points, status="to review", automatic=True, confidence=0.8)
    moved = first.revised(outlines=traced("", points + 1).outlines, status="checked")
    same = replace(first, id="same").revised(status="checked")
    of_release_1 = traced("old", points, status="checked", confidence=0.8)
    table = StudyTable.of(edits.add_specimens(Study(), [moved, of_release_1, same]))
    assert table["origin"].tolist() == ["corrected", "reviewed", "automatic"]
    assert sum(each.number for each in counts(table) if each.depth == 2) == 3
    assert "1 were corrected. For 1 of these it was not" in methods_paragraph(table, [])


@pytest.mark.parametrize("gap", ["-", "Unknown", "n.d."])
def test_a_word_for_no_value_leaves_a_column_one_of_numbers(tmp_path, gap):
    rows = [f"p{k:02};{k},5;{'+-'[k % 2]}" for k in range(11)]
    (path := tmp_path / "t.csv").write_text("\n".join(["id;dose;rhesus", *rows, f"p11;{gap};-"]))
    table = StudyTable.of(with_tables(cohort(), [path], []))
    np.testing.assert_equal(table.variable("dose").values[::4], [*np.arange(11) + 0.5, np.nan])
    assert set(table.variable("rhesus").levels) == {"+", "-"}


def test_a_stray_word_does_not_make_a_group_of_each_number(tmp_path):
    rows = [f"p{k:02},{5 + k % 7 if k else '<5'},{k % 3 or 'TKR'}" for k in range(12)]
    (path := tmp_path / "t.csv").write_text("\n".join(["id,crp,grade", *rows]))
    table = StudyTable.of(with_tables(cohort(), [path], notes := []))
    assert len(notes) == 1 and "crp cannot be tested, as it has <5" in notes[0]
    assert table.variable("grade").levels == ("1", "2", "TKR")
    with pytest.raises(InputError, match="crp has numbers, but also <5"):
        analyse(table, "diagnosis", ["crp"])
