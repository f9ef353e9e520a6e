from pathlib import Path

import numpy as np
import pytest

from aias_app.curves.protocol import Protocol
from aias_app.study.editing import automatic, edits, review
from aias_app.study.state.study import Study

from making import found, outline_of, traced

BONE = np.array([(0, 0), (100, 0), (100, 100), (0, 100)])
FILMS = edits.add_films(Study(), [Path("/x/hip.png")])


@pytest.mark.parametrize(("make", "shift"), [(found, 1), (traced, 0)])
def test_a_find_replaces_an_earlier_find_but_never_a_persons_outline(make, shift):
    study = edits.add_specimens(FILMS, [make("hip", BONE, film="hip")])
    study = automatic.replace_found(study, ["hip"], "hip", found("", BONE + 1))
    [specimen] = study.specimens.values()
    np.testing.assert_array_equal(outline_of(specimen).handles, BONE + shift)


def test_only_the_bone_that_lacks_an_outline_gets_one():
    study = edits.add_specimens(FILMS, [traced("hip", BONE, film="hip")])
    finds = [found("", BONE + x, side=s) for x, s in ((1, "right"), (400, "left"))]
    study = automatic.add_found(study, {"hip": finds, "removed meanwhile": finds})
    assert list(study.specimens) == ["hip", "hip_left"]
    assert [each.id for each in automatic.examples(study)] == ["hip"]


PAIRED = edits.add_films(Study(protocol=Protocol(paired=True)), [Path("/x/hip.png")])


def states(study):
    return {each.id: each.status for each in study.specimens.values()}


def test_both_hips_of_a_paired_film_are_accounted_for():
    study = edits.update_specimens(PAIRED, "hip_right", note="painful")
    study = automatic.add_found(study, {"hip": [found("", BONE, side="right")]})
    assert states(study) == {"hip_left": "not found", "hip_right": "to review"}
    assert study.specimens["hip_right"].note == "painful"
    assert not automatic.untraced(study) and automatic.best_to_trace(study) == "hip"
    study = automatic.add_found(study, {"hip": [found("", BONE + 400, side="left")]})
    assert states(study) == {"hip_left": "to review", "hip_right": "to review"}
    study = automatic.discard(study, ["hip_right"])
    assert (states(study)["hip_right"], study.specimens["hip_right"].note) == ("to do", "painful")


@pytest.mark.parametrize("absence", ["excluded", "not on the film"])
def test_a_hip_that_a_person_has_left_out_stays_out(absence):
    study = review.set_absent(PAIRED, "hip_left", absence)
    study = automatic.add_found(study, {"hip": [found("", BONE, side="left")]})
    assert states(study) == {"hip_left": absence, "hip_right": "not found"}
