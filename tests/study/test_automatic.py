from pathlib import Path

import numpy as np
import pytest

from aias_app.study.editing import automatic, edits
from aias_app.study.state.outline import Outline
from aias_app.study.state.study import Study

BONE = np.array([(0, 0), (100, 0), (100, 100), (0, 100)])
FILMS = edits.add_films(Study(), [Path("/x/hip.png")])


@pytest.mark.parametrize(("was_automatic", "shift"), [(True, 1), (False, 0)])
def test_a_find_replaces_an_earlier_find_but_never_a_persons_outline(was_automatic, shift):
    study = edits.add_outlines(FILMS, [Outline("hip", BONE, film="hip", automatic=was_automatic)])
    study = automatic.replace_found(study, ["hip"], "hip", Outline("", BONE + 1, automatic=True))
    [outline] = study.outlines.values()
    np.testing.assert_array_equal(outline.handles, BONE + shift)


def test_only_the_bone_that_lacks_an_outline_gets_one():
    study = edits.add_outlines(FILMS, [Outline("hip", BONE, film="hip")])
    finds = [
        Outline("", BONE + x, side=s, automatic=True) for x, s in ((1, "right"), (400, "left"))
    ]
    study = automatic.add_found(study, {"hip": finds, "removed meanwhile": finds})
    assert list(study.outlines) == ["hip", "hip_left"]
    assert [each.id for each in automatic.teachers(study)] == ["hip"]
