"""The stored form of each thing in a project: JSON details, and numbers beside them.

The keys are the names of the fields. To rename a field is to change the format.
"""

import io
import json
from dataclasses import fields, replace
from pathlib import Path
from typing import Any

import numpy as np

from aias_app.correspondence.settings import Settings
from aias_app.formats.files import absolute, path_from
from aias_app.study.state.film import Calibration, Film
from aias_app.study.state.outline import Outline
from aias_app.study.state.run import Run
from aias_app.study.state.study import ModelFile, Template

_FIELDS = {
    kind: [each.name for each in fields(kind)]
    for kind in (Calibration, Film, ModelFile, Outline, Run, Settings, Template)
}


def encode(thing: Any, folder: Path) -> tuple[str, bytes]:
    """Other files are referred to from `folder`, where the project lies."""
    details, numbers = thing, b""
    if isinstance(thing, Film | ModelFile):
        details = _plain(thing) | {"path": path_from(folder, thing.path)}
    elif isinstance(thing, Outline):
        details = _plain(thing)
        numbers = details.pop("handles").astype("<f8").tobytes()
    elif isinstance(thing, Run):
        details, archive = _plain(thing), io.BytesIO()
        arrays = [key for key, value in details.items() if isinstance(value, np.ndarray)]
        np.savez(archive, allow_pickle=False, **{key: details.pop(key) for key in arrays})
        numbers = archive.getvalue()
    return _JSON.encode(details), numbers


def decode(table: str, name: str, text: str, numbers: bytes, folder: Path) -> Any:
    details = json.loads(text)
    if table in ("films", "outlines") and details["calibration"]:
        details["calibration"] = _made(Calibration, details["calibration"])
    if table == "films":
        return Film(**details | {"path": absolute(folder / details["path"])})
    if table == "outlines":
        return Outline(**details, handles=np.frombuffer(numbers, "<f8"))
    if table == "runs":
        with np.load(io.BytesIO(numbers), allow_pickle=False) as arrays:
            run = _made(Run, details | dict(arrays))
        return replace(run, settings=_made(Settings, details["settings"]))
    if table == "project" and name in ("template", "settings"):
        return _made(Template if name == "template" else Settings, details)
    if table == "project" and name == "model_file":
        return ModelFile(**details | {"path": absolute(folder / details["path"])})
    return details


def _made(kind: type, details: dict[str, Any]) -> Any:
    return kind(**{k: tuple(v) if isinstance(v, list) else v for k, v in details.items()})


def _plain(thing: Any) -> Any:
    if isinstance(thing, np.generic | np.ndarray):
        return thing.tolist()
    if type(thing) in _FIELDS:
        return {name: getattr(thing, name) for name in _FIELDS[type(thing)]}
    return dict(thing)


_JSON = json.JSONEncoder(default=_plain, separators=(",", ":"))
