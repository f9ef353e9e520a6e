"""The .aiasmodel file: a ZIP of NumPy arrays, one of which is a JSON manifest. No pickles."""

import json
import zipfile
from dataclasses import asdict
from pathlib import Path
from typing import Any

import numpy as np

from aias_app.correspondence.methods import method_named
from aias_app.correspondence.screening import FEWEST_CURVES, check_curves
from aias_app.correspondence.settings import Settings
from aias_app.curves.curve import Curve
from aias_app.errors import InputError
from aias_app.formats import files, saving
from aias_app.model.frozen import FrozenModel
from aias_app.model.shape_model import ShapeModel

SUFFIX = ".aiasmodel"
VERSION = 1
_SHAPE_ARRAYS = ("target", "mean", "modes", "deviations")
_CURVE_DETAILS = ("closed", "landmarks", "mirrored", "keep_start", "spacing", "unit")
_APPEARANCE = "appearance."


def save_model(path: Path | str, model: FrozenModel) -> None:
    """Curves' names stay behind, as they may name patients."""
    manifest = {
        "version": VERSION,
        "settings": asdict(model.settings),
        "total_variance": model.shape.total_variance,
        "residual_limit": model.residual_limit,
        "curve_count": model.curve_count,
        "side": model.side,
        "examples": [{key: getattr(c, key) for key in _CURVE_DETAILS} for c in model.examples],
    }
    arrays: dict[str, Any] = {
        "manifest": np.frombuffer(json.dumps(manifest, default=_plain).encode(), np.uint8),
        "points": np.concatenate([curve.points for curve in model.examples]),
        "counts": [len(curve.points) for curve in model.examples],
        "positions": model.positions,
        **{name: getattr(model.shape, name) for name in _SHAPE_ARRAYS},
        **{_APPEARANCE + name: array for name, array in model.appearance.items()},
    }
    with saving.atomic(Path(path)) as temporary, temporary.open("wb") as stream:
        np.savez(stream, allow_pickle=False, **arrays)


def load_model(path: Path | str) -> FrozenModel:
    with files.naming(Path(path)), files.decoding("AIAS model"):
        with zipfile.ZipFile(path) as archive:
            files.check_unpacked_size(archive)
        with np.load(path, allow_pickle=False) as stored:
            manifest = json.loads(stored["manifest"].tobytes())
            if manifest["version"] > VERSION:
                raise InputError("was saved by a newer AIAS: update to open it")
            return _checked(_model(manifest, dict(stored)))


def _plain(value: Any) -> Any:
    return value.tolist() if isinstance(value, np.ndarray | np.generic) else dict(value)


def _model(manifest: dict[str, Any], arrays: dict[str, np.ndarray]) -> FrozenModel:
    settings = Settings(**manifest["settings"])
    points = np.split(arrays["points"], arrays["counts"].cumsum()[:-1])
    examples = [
        Curve(f"example {k}", own, **{**details, "spacing": tuple(details["spacing"])})
        for k, (own, details) in enumerate(zip(points, manifest["examples"], strict=True), 1)
    ]
    shape = ShapeModel(
        examples[0].closed,
        settings.alignment,
        total_variance=float(manifest["total_variance"]),
        **{name: arrays[name] for name in _SHAPE_ARRAYS},
    )
    appearance = {
        name.removeprefix(_APPEARANCE): array
        for name, array in arrays.items()
        if name.startswith(_APPEARANCE)
    }
    limit, count = float(manifest["residual_limit"]), int(manifest["curve_count"])
    positions, side = arrays["positions"], manifest["side"]
    return FrozenModel(shape, settings, examples, positions, limit, count, side, appearance)


def _checked(model: FrozenModel) -> FrozenModel:
    shape, marks = model.shape, model.settings.marks
    method_named(model.settings.method)
    check_curves(model.examples, FEWEST_CURVES, same_unit=False)
    rows, count = model.positions.shape
    arrays = [getattr(shape, name) for name in _SHAPE_ARRAYS]
    modes = len(shape.deviations)
    if (
        [array.shape for array in arrays] != [(marks,), (marks, 2), (modes, marks, 2), (modes,)]
        or not (shape.deviations > 0).all()
        or rows != len(model.examples)
        or (count - 1) % (marks - (not shape.closed))
        or not all(np.isfinite(array).all() for array in (*arrays, model.positions))
    ):
        raise InputError("is damaged: its parts do not fit together")
    return model
