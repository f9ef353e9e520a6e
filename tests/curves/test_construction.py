import json

import pytest

from aias_app.curves.construction import Construction, from_json, to_json
from aias_app.curves.protocols import BUILT_IN
from aias_app.errors import InputError


@pytest.mark.parametrize("protocol", BUILT_IN, ids=lambda protocol: protocol.name)
def test_measurements_come_back_from_json(protocol):
    text = json.dumps(to_json(protocol.measurements))
    assert from_json(json.loads(text)) == protocol.measurements


def test_a_step_needs_only_its_name_kind_and_inputs():
    entry = {"name": "size", "kind": "area", "inputs": ["heart"]}
    assert from_json([entry]) == (Construction("size", "area", ("heart",)),)


@pytest.mark.parametrize(
    "fault", [{"name": 3}, {"inputs": "heart"}, {"inputs": [[]]}, {"number": 1e999}, {"input": []}]
)
def test_a_malformed_step_is_refused_by_its_place(fault):
    good = {"name": "size", "kind": "area"}
    with pytest.raises(InputError, match="step 2 "):
        from_json([good, good | fault])
