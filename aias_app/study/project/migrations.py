"""The rows of an older project, as the next format has them. No step uses today's types."""

import io
from collections.abc import Callable, Mapping
from typing import Any

import numpy as np

Row = tuple[Any, bytes]  # details and numbers
Tables = dict[str, dict[str, Row]]


def _from_1(old: Tables) -> Tables:
    """Each outline becomes a specimen of one structure, with one reading."""
    own = dict(old["project"])
    template, sizes = own.pop("template")[0], own["sizes"][0]
    sizes["specimens"] = sizes.pop("outlines")
    structure = {"name": "outline", "closed": None, "landmarks": template["landmarks"], "guide": ""}
    own["protocol"] = {"name": template["name"], "structures": [structure]}, b""
    return {
        "project": own,
        "films": old["films"],
        "specimens": {name: _specimen(*row) for name, row in old["outlines"].items()},
        "runs": {name: _run(*row) for name, row in old["runs"].items()},
        "covariates": {
            name: ([[curve, "", "", "", text] for curve, text in column.items()], b"")
            for name, (column, _) in old["covariates"].items()
        },
    }


def _specimen(details: dict[str, Any], numbers: bytes) -> Row:
    shape = {k: details.pop(k) for k in ("smooth", "closed", "trim", "keep_start", "landmarks")}
    status, automatic = details.pop("status"), details.pop("automatic")
    if status == "excluded":
        details["absence"], status = "excluded", "traced"
    reading = {
        "outlines": {"outline": shape | {"handles": [0, len(numbers) // 16, 2]}},
        "status": "to review" if automatic else status,
        "automatic": automatic,
        "confidence": details.pop("confidence"),
    }
    return details | {"readings": [reading]}, numbers


def _run(details: dict[str, Any], archive: bytes) -> Row:
    with np.load(io.BytesIO(archive), allow_pickle=False) as arrays:
        positions, history = (arrays[key].astype("<f8") for key in ("positions", "history"))
    places = {"positions": [[0, *positions.shape]], "history": [positions.nbytes, *history.shape]}
    return details | places, positions.tobytes() + history.tobytes()


# By the version that each step reads: its tables, and the step.
STEPS: Mapping[int, tuple[tuple[str, ...], Callable[[Tables], Tables]]] = {
    1: (("films", "outlines", "runs", "covariates", "project"), _from_1),
}
