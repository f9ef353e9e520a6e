import pytest

from aias_app.errors import InputError
from aias_app.study.editing import edits
from aias_app.study.editing.landmarking import revise_template
from aias_app.study.state.outline import Outline
from aias_app.study.state.study import Study, Template

OUTLINE = Outline("hip", [(0, 0), (1, 0), (1, 1)], landmarks={"a": (0, 0), "b": (1, 1)})
STUDY = edits.add_outlines(Study(), [OUTLINE])


def test_two_names_can_be_swapped():
    swapped = revise_template(STUDY, Template("", ("b", "a")), {"a": "b", "b": "a"})
    assert swapped.outlines["hip"].landmarks == {"b": (0, 0), "a": (1, 1)}


def test_a_new_name_may_not_overwrite_a_placed_landmark():
    with pytest.raises(InputError, match="hip already has a landmark named b"):
        revise_template(STUDY, Template("", ("b",)), {"a": "b"})
