import json

import pytest

from aias_app.curves.protocols import BUILT_IN, WHOLE_HIP
from aias_app.errors import InputError
from aias_app.formats.protocol_file import read_protocol, write_protocol

HEAD = {"format": "AIAS protocol", "version": 1}


@pytest.mark.parametrize("protocol", BUILT_IN, ids=lambda each: each.name)
def test_a_protocol_comes_back_whole(protocol, tmp_path):
    write_protocol(tmp_path / "p.aiasprotocol", protocol)
    assert read_protocol(tmp_path / "p.aiasprotocol") == protocol


def test_a_built_in_one_goes_by_its_name():
    assert read_protocol("whole-hip") is read_protocol("Whole hip") is WHOLE_HIP
    with pytest.raises(InputError, match=r"neither a file nor .*whole-hip"):
        read_protocol("hip")


@pytest.mark.parametrize(
    ("stored", "cause"),
    [
        ([], "is no protocol"),
        (HEAD, "at least one structure or point"),
        (HEAD | {"version": 2}, "needs a newer AIAS"),
        (HEAD | {"structure": []}, "has structure; its keys are"),
        (HEAD | {"structures": ["femur"]}, "structure 1 must be an object"),
        (HEAD | {"structures": [{"name": "a", "closed": 1}]}, '"closed" as true or false'),
        (HEAD | {"structures": [{"name": "a", "landmarks": [1]}]}, "must be names"),
        (HEAD | {"structures": [{"name": "a"}], "points": [{"name": "a "}]}, "Two parts are named"),
        (HEAD | {"points": [{"name": " "}]}, "needs a name"),
        (HEAD | {"points": [{"name": f"{k}"} for k in range(1001)]}, "the limit is 1,000"),
        (HEAD | {"points": [{"name": "a"}], "measurements": [3]}, "step 1"),
    ],
)
def test_a_faulty_file_is_refused_with_its_name_and_the_cause(stored, cause, tmp_path):
    (path := tmp_path / "p.aiasprotocol").write_text(json.dumps(stored))
    with pytest.raises(InputError, match=f"p.aiasprotocol: .*{cause}"):
        read_protocol(path)
