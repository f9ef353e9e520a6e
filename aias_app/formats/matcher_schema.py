"""How a model file holds one structure's matcher: a JSON record, and arrays by name."""

from collections.abc import Mapping
from typing import Any

import numpy as np

from aias_app.correspondence.matcher import Matcher
from aias_app.correspondence.objective import Spread
from aias_app.correspondence.orientation import SAMPLES, Template
from aias_app.correspondence.pins import Pins
from aias_app.correspondence.relaxation import OBJECTIVES, FrozenStage, Stage
from aias_app.correspondence.sides import Standard
from aias_app.correspondence.tuning import Tuning
from aias_app.errors import InputError

Record = dict[str, Any]
Arrays = Mapping[str, np.ndarray]

DAMAGED = "is damaged: its parts do not fit together"
_MOST_ROUNDS = 1000
_TUNING = (
    *("bend_scales", "sharp_corner", "fine_weight", "position_weight", "heading_weight"),
    *("easy_slopes", "allowed_slopes", "slope_wall", "end_wall", "pin_reach", "on_the_curve"),
    *("damping", "longest_move", "memory", "other_side", "chosen_direction", "resemblance"),
)
_STAGE = ("objective", "level", "spans", "stiffness", "rounds", "stride", "tolerance", "moves_ends")


def prefixed(prefix: str, arrays: Arrays) -> dict[str, np.ndarray]:
    return {f"{prefix}.{name}": array for name, array in arrays.items()}


def under(prefix: str, arrays: Arrays) -> dict[str, np.ndarray]:
    """The inverse of `prefixed`, leaving out all other arrays."""
    start = f"{prefix}."
    return {name[len(start) :]: array for name, array in arrays.items() if name.startswith(start)}


def pack_matcher(matcher: Matcher) -> tuple[Record, Arrays]:
    record = {
        "closed": matcher.closed,
        "affine": matcher.affine,
        "free_ends": matcher.free_ends,
        "tuning": {name: getattr(matcher.tuning, name) for name in _TUNING},
        "template": _template_record(matcher.template),
        "standard": _template_record(matcher.standard.template),
        "misfit_distance": matcher.standard.misfit_distance,
        "pins": dict(zip(matcher.pins.names, matcher.pins.indices.tolist(), strict=True)),
        "usual_landmarks": matcher.usual_landmarks,
        "stages": [
            {name: getattr(each.stage, name) for name in _STAGE} | {"wall": each.wall}
            for each in matcher.stages
        ],
    }
    arrays = {
        "template": matcher.template.shape,
        "standard": matcher.standard.template.shape,
        "rest": matcher.pins.rest,
        "prototypes": matcher.prototypes,
        "warps": matcher.warps,
    }
    for index, each in enumerate(matcher.stages):
        spread = each.spread
        own = {
            "mean": spread.mean,
            "excused": spread.excused,
            "weights": np.asarray(spread.weights),
        }
        arrays |= prefixed(f"stages.{index}", own | {"moves": each.moves, "pulls": each.pulls})
    return record, arrays


def unpack_matcher(record: Record, arrays: Arrays) -> Matcher:
    if not all(np.isfinite(array).all() for array in arrays.values()):
        raise InputError(DAMAGED)
    indices = np.array(list(record["pins"].values()), dtype=np.intp)
    standard = _template(record["standard"], arrays["standard"])
    matcher = Matcher(
        closed=bool(record["closed"]),
        affine=bool(record["affine"]),
        free_ends=bool(record["free_ends"]),
        tuning=Tuning(**{name: _hashable(record["tuning"][name]) for name in _TUNING}),
        template=_template(record["template"], arrays["template"]),
        standard=Standard(standard, float(record["misfit_distance"])),
        pins=Pins(tuple(record["pins"]), indices, arrays["rest"]),
        usual_landmarks=tuple(record["usual_landmarks"]),
        prototypes=arrays["prototypes"],
        warps=arrays["warps"],
        stages=tuple(
            _stage(each, under(f"stages.{index}", arrays))
            for index, each in enumerate(record["stages"])
        ),
    )
    if not _fits_together(matcher):
        raise InputError(DAMAGED)
    return matcher


def _hashable(value: Any) -> Any:
    return tuple(value) if isinstance(value, list) else value


def _template_record(template: Template) -> Record:
    return {"handed": template.handed}


def _template(record: Record, shape: np.ndarray) -> Template:
    return Template(shape, bool(record["handed"]))


def _stage(record: Record, arrays: Arrays) -> FrozenStage:
    stage = Stage(**{name: record[name] for name in _STAGE})
    spread = Spread(arrays["mean"], arrays["excused"], arrays["weights"])
    return FrozenStage(stage, spread, arrays["moves"], float(record["wall"]), arrays["pulls"])


def _fits_together(matcher: Matcher) -> bool:
    rows, count = matcher.warps.shape
    return (
        matcher.prototypes.shape == (rows, SAMPLES)
        and matcher.template.shape.shape == matcher.standard.template.shape.shape == (SAMPLES,)
        and matcher.pins.rest.shape == (count,)
        and all(0 <= index < count for index in matcher.pins.indices)
        and all(
            each.stage.objective in OBJECTIVES
            and 0 < each.stage.rounds <= _MOST_ROUNDS
            and each.moves.shape[1:] == (count,)
            and each.pulls.shape == (rows, len(each.moves))
            for each in matcher.stages
        )
    )
