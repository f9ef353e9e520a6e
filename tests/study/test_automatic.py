from pathlib import Path

import numpy as np
import pytest

from aias_app.study.editing import automatic, edits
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
    assert [each.id for each in automatic.teachers(study)] == ["hip"]
