"""The .aiasmodel file: a ZIP of NumPy arrays, one of which is a JSON manifest. No pickles."""

import json
import zipfile
from pathlib import Path
from typing import Any

import numpy as np

from aias_app.correspondence.methods import method_named
from aias_app.correspondence.settings import Settings
from aias_app.curves.topology import Part, Topology
from aias_app.errors import InputError
from aias_app.formats import files, model_format_1, saving
from aias_app.formats.matcher_schema import (
    DAMAGED,
    Arrays,
    Record,
    pack_matcher,
    prefixed,
    under,
    unpack_matcher,
)
from aias_app.model.frozen import FrozenModel
from aias_app.model.shape_model import ShapeModel

SUFFIX = ".aiasmodel"
VERSION = 2
_MIGRATIONS = {1: model_format_1.migrate}  # each to the next version
_SEARCH_ONLY = "search_only"
_SHAPE_ARRAYS = ("target", "mean", "modes", "deviations")
_SETTINGS = (
    *("method", "marks", "free_ends", "alignment", "dimension", "guard", "time_limit"),
    *("use_landmarks", "keep_misfits", "as_traced", "parts", "each_alone"),
)


def save_model(path: Path | str, model: FrozenModel) -> None:
    topology, structures, matcher_arrays = model.shape.topology, [], dict[str, np.ndarray]()
    for number, part in enumerate(topology.structures):
        matcher, own = pack_matcher(model.matchers[part.name])
        structures.append({"name": part.name, "matcher": matcher})
        matcher_arrays |= prefixed(f"structures.{number}", own)
    manifest = {
        "version": VERSION,
        "settings": {name: getattr(model.settings, name) for name in _SETTINGS},
        "total_variance": model.shape.total_variance,
        "residual_limit": model.residual_limit,
        "curve_count": model.curve_count,
        "side": model.side,
        "unit": model.unit,
        "structures": structures,
        "points": topology.points,
    }
    arrays = {
        **{name: getattr(model.shape, name) for name in _SHAPE_ARRAYS},
        **matcher_arrays,
        **prefixed("appearance", model.appearance),
    }
    _write(path, manifest, arrays)


def save_appearance(path: Path | str, appearance: Arrays) -> None:
    """A model that only searches images, as it has too few specimens to score any."""
    _write(path, {"version": VERSION, _SEARCH_ONLY: True}, prefixed("appearance", appearance))


def load_model(path: Path | str) -> FrozenModel:
    with files.naming(Path(path)), files.decoding("AIAS model"):
        manifest, arrays = _read(path)
        if manifest.get(_SEARCH_ONLY):
            raise InputError("can only trace images, as it was built from too few specimens")
        return _checked(_model(manifest, arrays))


def is_search_only(path: Path | str) -> bool:
    with files.naming(Path(path)), files.decoding("AIAS model"):
        return bool(_read(path)[0].get(_SEARCH_ONLY))


def load_appearance(path: Path | str) -> Arrays:
    """The part of any model that searches images. Empty if it has none."""
    with files.naming(Path(path)), files.decoding("AIAS model"):
        return under("appearance", _read(path)[1])


def _write(path: Path | str, manifest: Record, arrays: dict[str, Any]) -> None:
    text = np.frombuffer(json.dumps(manifest, default=np.generic.item).encode(), np.uint8)
    with saving.atomic(Path(path)) as temporary, temporary.open("wb") as stream:
        np.savez(stream, allow_pickle=False, manifest=text, **arrays)


def _read(path: Path | str) -> tuple[Record, Arrays]:
    with zipfile.ZipFile(path) as archive:
        files.check_unpacked_size(archive)
    with np.load(path, allow_pickle=False) as stored:
        manifest = json.loads(stored["manifest"].tobytes())
        if manifest["version"] > VERSION:
            raise InputError("was saved by a newer AIAS: update to open it")
        arrays: Arrays = dict(stored)
    for version in range(manifest["version"], VERSION):
        manifest, arrays = _MIGRATIONS[version](manifest, arrays)
    return manifest, arrays


def _model(manifest: Record, arrays: Arrays) -> FrozenModel:
    settings = Settings(**{name: manifest["settings"][name] for name in _SETTINGS})
    matchers = {
        str(each["name"]): unpack_matcher(each["matcher"], under(f"structures.{number}", arrays))
        for number, each in enumerate(manifest["structures"])
    }
    parts = [Part.curve(name, settings.marks, each.closed) for name, each in matchers.items()]
    shape = ShapeModel(
        Topology((*parts, *(Part(str(name), "point") for name in manifest.get("points", ())))),
        settings.alignment,
        each_alone=settings.each_alone,
        total_variance=float(manifest["total_variance"]),
        **{name: arrays[name] for name in _SHAPE_ARRAYS},
    )
    limit, count = float(manifest["residual_limit"]), int(manifest["curve_count"])
    unit, side, appearance = manifest["unit"], manifest["side"], under("appearance", arrays)
    return FrozenModel(shape, settings, matchers, unit, limit, count, side, appearance)


def _checked(model: FrozenModel) -> FrozenModel:
    shape, marks = model.shape, model.shape.topology.count
    method_named(model.settings.method)
    arrays = [getattr(shape, name) for name in _SHAPE_ARRAYS]
    modes, matchers, names = len(shape.deviations), model.matchers.values(), shape.topology.names
    if (
        [array.shape for array in arrays] != [(marks,), (marks, 2), (modes, marks, 2), (modes,)]
        or not (shape.deviations > 0).all()
        or any((m.warps.shape[1] - 1) % (model.settings.marks - (not m.closed)) for m in matchers)
        or len(names) != len(shape.topology.parts)
        or not all(np.isfinite(array).all() for array in arrays)
    ):
        raise InputError(DAMAGED)
    return model
