from dataclasses import replace
from pathlib import Path

import pytest

from aias_app.curves.protocol import SOLE, Protocol, Structure
from aias_app.curves.protocols import WHOLE_HIP
from aias_app.errors import InputError
from aias_app.study.editing import edits, tracings
from aias_app.study.editing.measurements import correct, draw, put_step
from aias_app.study.editing.protocols import (
    choose_protocol,
    kept_measurements,
    revise_protocol,
    set_landmark_names,
    set_protocol,
)
from aias_app.study.measuring import measure_study
from aias_app.study.state.outline import Outline
from aias_app.study.state.study import Study

from making import outline_of, traced

POINTS = [(0, 0), (1, 0), (1, 1)]
STUDY = edits.add_specimens(Study(), [traced("hip", POINTS, landmarks={"a": (0, 0), "b": (1, 1)})])
PELVES = set_protocol(edits.add_films(Study(), [Path("p.png"), Path("q.png")]), WHOLE_HIP)


def test_two_landmarks_can_swap_names():
    swapped = set_landmark_names(STUDY, SOLE, ("b", "a"), {"a": "b", "b": "a"})
    assert outline_of(swapped.specimens["hip"]).landmarks == {"b": (0, 0), "a": (1, 1)}


def test_a_new_name_may_not_overwrite_a_placed_landmark():
    with pytest.raises(InputError, match="hip already has a landmark named b"):
        set_landmark_names(STUDY, SOLE, ("b",), {"a": "b"})


def test_a_lone_outline_becomes_the_first_structure_of_a_new_protocol():
    study = set_protocol(STUDY, WHOLE_HIP)
    assert study.missing(study.specimens["hip"]) == ["sourcil", "teardrop"]
    assert list(study.configurations()[0].curves) == ["femur"]


def test_a_part_that_is_dropped_leaves_the_analysis_and_can_come_back():
    study = tracings.put_outline(set_protocol(STUDY, WHOLE_HIP), "hip", "sourcil", Outline(POINTS))
    fewer = set_protocol(study, Protocol(structures=(Structure("femur"),)))
    assert list(fewer.configurations()[0].curves) == ["femur"]
    assert set_protocol(fewer, WHOLE_HIP) == study


def test_the_protocol_grows_to_hold_what_is_added():
    study = edits.add_specimens(
        Study(), [traced(n, POINTS, structure=n) for n in ("lung", "heart")]
    )
    assert study.protocol.parts == ("lung", "heart")


def test_each_film_of_a_paired_protocol_always_has_both_rows():
    rows = ["p_left", "p_right", "q_left", "q_right"]
    assert list(PELVES.specimens) == rows
    assert {each.status for each in PELVES.specimens.values()} == {"to do"}
    study = edits.add_specimens(PELVES, [traced("p_left", POINTS, film="p", side="left")])
    assert [study.specimens[name].status for name in rows[:2]] == ["traced", "to do"]
    assert edits.remove_specimens(study, "p_left") == PELVES
    assert list(edits.remove_films(study, "p").specimens) == rows[2:]
    assert list(set_protocol(study, Protocol()).specimens) == ["p_left"]


def test_a_hip_of_another_name_takes_the_place_of_the_blank_row():
    study = edits.add_specimens(PELVES, [traced("hip", POINTS, film="p")])
    assert [each.id for each in study.specimens_on("p")] == ["hip"]
    study = edits.update_specimens(study, "hip", side="right")
    assert [each.id for each in study.specimens_on("p")] == ["hip", "p_left"]


def test_a_part_may_not_take_the_name_of_a_step_that_would_then_stand_for_it():
    femur, sourcil = WHOLE_HIP.structures
    new, renamed = (
        replace(WHOLE_HIP, structures=(femur, replace(sourcil, name="roof"))),
        {"sourcil": "roof"},
    )
    new = replace(new, measurements=kept_measurements(WHOLE_HIP, new, renamed, {}))
    with pytest.raises(InputError, match="is named roof"):
        revise_protocol(PELVES, new, renamed)


def test_a_length_that_was_drawn_outlasts_a_new_protocol():
    study = draw(STUDY, STUDY.specimens["hip"], "gap", "ruler", [(0, 0), (3, 4)])
    assert measure_study(choose_protocol(study, WHOLE_HIP)).rows["hip"].values == {"gap": 5}


@pytest.mark.parametrize(("step", "grip"), [("head centre", "head centre"), ("alpha point", "new")])
def test_a_correction_outlasts_the_renaming_of_a_step(step, grip):
    study, steps = set_protocol(STUDY, WHOLE_HIP), WHOLE_HIP.measurements
    study = correct(study, study.specimens["hip"], {step: (1, 2)})
    [old] = (each for each in steps if each.name == step)
    study = put_step(study, steps, replace(old, name="new"), step)
    assert study.specimens["hip"].reading.corrections == {grip: (1, 2)}
