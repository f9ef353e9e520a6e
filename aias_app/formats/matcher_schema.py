"""How a model file holds one structure's matcher: a JSON record, and arrays by name."""

from collections.abc import Mapping
from typing import Any

import numpy as np

from aias_app.correspondence.candidates import SAMPLES
from aias_app.correspondence.conventions import Conventions, UsualAngle
from aias_app.correspondence.matcher import Matcher
from aias_app.correspondence.objective import Spread
from aias_app.correspondence.pins import Pins
from aias_app.correspondence.relaxation import OBJECTIVES, FrozenStage, Stage
from aias_app.correspondence.sides import Standard
from aias_app.correspondence.template import Template
from aias_app.correspondence.tuning import Tuning
from aias_app.errors import InputError

Record = dict[str, Any]
Arrays = Mapping[str, np.ndarray]

DAMAGED = "is damaged: its parts do not fit together"
_MOST_ROUNDS = 1000
_TUNING = (
    *("bend_scales", "sharp_corner", "fine_weight", "position_weight", "heading_weight"),
    *("levels", "smoothing", "centres"),
    *("easy_slopes", "allowed_slopes", "slope_wall", "end_wall", "pin_reach", "on_the_curve"),
    *("damping", "longest_move", "memory", "other_side", "chosen_direction", "resemblance"),
    *("convention_weight", "close_call", "trial_weight", "doubt", "overruled"),
)
_SWITCHES = ("closed", "affine", "free_ends", "as_traced")
_ANGLE = ("centre", "spread", "share")
_SPREAD = ("mean", "excused", "weights")
_STAGE = ("objective", "level", "spans", "stiffness", "rounds", "stride", "tolerance", "moves_ends")


def prefixed(prefix: str, arrays: Arrays) -> dict[str, np.ndarray]:
    return {f"{prefix}.{name}": array for name, array in arrays.items()}


def under(prefix: str, arrays: Arrays) -> dict[str, np.ndarray]:
    """The inverse of `prefixed`, leaving out all other arrays."""
    start = f"{prefix}."
    return {name[len(start) :]: array for name, array in arrays.items() if name.startswith(start)}


def pack_matcher(matcher: Matcher) -> tuple[Record, Arrays]:
    arrays = {"rest": matcher.pins.rest, "prototypes": matcher.prototypes, "warps": matcher.warps}
    record = {
        **{name: getattr(matcher, name) for name in _SWITCHES},
        "tuning": {name: getattr(matcher.tuning, name) for name in _TUNING},
        "template": _pack_template(matcher.template, "template", arrays),
        "standard": _pack_template(matcher.standard.template, "standard", arrays),
        "misfit_distance": matcher.standard.misfit_distance,
        "pins": dict(zip(matcher.pins.names, matcher.pins.indices.tolist(), strict=True)),
        "usual_landmarks": matcher.usual_landmarks,
        "stages": [
            _pack_stage(each, f"stages.{k}", arrays) for k, each in enumerate(matcher.stages)
        ],
    }
    return record, arrays


def unpack_matcher(record: Record, arrays: Arrays) -> Matcher:
    if not all(np.isfinite(array).all() for array in arrays.values()):
        raise InputError(DAMAGED)
    indices = np.array(list(record["pins"].values()), dtype=np.intp)
    standard = _template(record["standard"], under("standard", arrays))
    stages = enumerate(record["stages"])
    matcher = Matcher(
        **{name: bool(record[name]) for name in _SWITCHES},
        tuning=Tuning(**{name: _hashable(record["tuning"][name]) for name in _TUNING}),
        template=_template(record["template"], under("template", arrays)),
        standard=Standard(standard, float(record["misfit_distance"])),
        pins=Pins(tuple(record["pins"]), indices, arrays["rest"]),
        usual_landmarks=tuple(record["usual_landmarks"]),
        prototypes=arrays["prototypes"],
        warps=arrays["warps"],
        stages=tuple(_stage(each, under(f"stages.{k}", arrays)) for k, each in stages),
    )
    if not _fits_together(matcher):
        raise InputError(DAMAGED)
    return matcher


def _hashable(value: Any) -> Any:
    return tuple(value) if isinstance(value, list) else value


def _pack_template(template: Template, name: str, arrays: dict[str, np.ndarray]) -> Record:
    """Its record. Its arrays are added to `arrays`, under `name`."""
    arrays[f"{name}.shape"], conventions = template.shape, template.conventions
    return {
        "handed": template.handed,
        "ambiguous": template.ambiguous,
        "weight": conventions.weight,
        "pose": {key: getattr(conventions.pose, key) for key in _ANGLE},
        "start": {key: getattr(conventions.start, key) for key in _ANGLE},
        "ways": conventions.ways,
        "trial": template.trial and _pack_stage(template.trial, f"{name}.trial", arrays),
    }


def _template(record: Record, arrays: Arrays) -> Template:
    pose, start = (
        UsualAngle(*(float(record[k][key]) for key in _ANGLE)) for k in ("pose", "start")
    )
    conventions = Conventions(float(record["weight"]), pose, start, tuple(record["ways"]))
    trial = _stage(record["trial"], under("trial", arrays)) if record["trial"] else None
    if arrays["shape"].shape != (SAMPLES,) or len(conventions.ways) != 4:
        raise InputError(DAMAGED)
    return Template(
        arrays["shape"], bool(record["handed"]), conventions, trial, bool(record["ambiguous"])
    )


def _pack_stage(frozen: FrozenStage, name: str, arrays: dict[str, np.ndarray]) -> Record:
    own = {key: np.asarray(getattr(frozen.spread, key)) for key in _SPREAD}
    arrays |= prefixed(name, own | {"moves": frozen.moves, "pulls": frozen.pulls})
    return {key: getattr(frozen.stage, key) for key in _STAGE} | {"wall": frozen.wall}


def _stage(record: Record, arrays: Arrays) -> FrozenStage:
    stage = Stage(**{key: record[key] for key in _STAGE})
    if stage.objective not in OBJECTIVES or not 0 < stage.rounds <= _MOST_ROUNDS:
        raise InputError(DAMAGED)
    spread = Spread(**{key: arrays[key] for key in _SPREAD})
    return FrozenStage(stage, spread, arrays["moves"], float(record["wall"]), arrays["pulls"])


def _fits_together(matcher: Matcher) -> bool:
    rows, count = matcher.warps.shape
    return (
        matcher.prototypes.shape == (rows, SAMPLES)
        and matcher.pins.rest.shape == (count,)
        and all(0 <= index < count for index in matcher.pins.indices)
        and all(
            each.moves.shape[1:] == (count,) and each.pulls.shape == (rows, len(each.moves))
            for each in matcher.stages
        )
    )
