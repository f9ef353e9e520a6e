"""The migration of a model file from format 1 to format 2.

Format 1 held the searched curves and the name of a method, and left the rest to the program.
These are the constants that release 1 matched new curves with. They must never change.
"""

from dataclasses import replace

import numpy as np

from aias_app.correspondence.freezing import freeze_unpooled
from aias_app.correspondence.relaxation import Stage
from aias_app.correspondence.screening import FEWEST_CURVES, check_curves
from aias_app.correspondence.settings import Settings
from aias_app.correspondence.tuning import Tuning
from aias_app.curves.curve import Curve
from aias_app.curves.protocol import SOLE
from aias_app.formats.matcher_schema import Arrays, Record, pack_matcher, prefixed
from aias_app.threads import one_blas_thread

_TUNING = Tuning(
    bend_scales=(0.007, 0.02),
    sharp_corner=5.0,
    fine_weight=0.35,
    position_weight=0.15,
    heading_weight=0.5,
    levels=(1.0, 1.0, 1.0),
    smoothing=0.0,
    easy_slopes=(0.2, 1.85),
    allowed_slopes=(0.02, 3.8),
    slope_wall=3.0,
    end_wall=30.0,
    pin_reach=0.03,
    on_the_curve=0.02,
    damping=1e-3,
    longest_move=0.05,
    memory=5,
    other_side=1.1,
    chosen_direction=2.0,
    convention_weight=0.0,
    close_call=1.0,
    resemblance=2.0,
)
_DL, _MU, _LIKENESS = "description length", "proximity", "likeness"
_MDL = (Stage(_DL, 0.03, 16, 0.018, 8, 2), Stage(_DL, 0.003, 28, 0.012, 40, 1))
_STAGES = {
    "anatomical": (
        Stage(_LIKENESS, 0.3, 14, 0.4, 10, 2, moves_ends=False),
        Stage(_LIKENESS, 0.075, 32, 0.125, 40, 1, moves_ends=False),
    ),
    "combined": _MDL,
    "mdl": _MDL,
    "mdl-classic": (Stage(_DL, 0.03, 8, 0.018, 8, 2), Stage(_DL, 0.003, 8, 0.00018, 40, 1)),
    "hand-built": (),
    "arc-length": (),
}
_FREE_ENDS = (
    Stage(_DL, 1, 1, 0.02, 8, 2),
    Stage(_LIKENESS, 0.15, 16, 0.2, 30, 1),
    Stage(_DL, 0.03, 12, 0.018, 20, 2),
)
_AFFINE_FREE_ENDS = (Stage(_MU, 3, 1, 0.008, 8, 2), Stage(_MU, 3, 12, 0.008, 30, 1))


def migrate(manifest: Record, arrays: Arrays) -> tuple[Record, Arrays]:
    points = np.split(arrays["points"], arrays["counts"].cumsum()[:-1])
    examples = [
        Curve(f"example {k}", own, **{**details, "spacing": tuple(details["spacing"])})
        for k, (own, details) in enumerate(zip(points, manifest["examples"], strict=True), 1)
    ]
    check_curves(examples, FEWEST_CURVES, same_unit=False)
    settings = Settings(**manifest["settings"])
    with one_blas_thread():
        matcher = freeze_unpooled(examples, arrays["positions"], settings, _TUNING, _stages)
    record, own = pack_matcher(matcher)
    added = {
        "settings": manifest["settings"] | {"parts": (), "each_alone": False, "as_traced": False},
        "unit": examples[0].unit,
        "structures": [{"name": SOLE, "matcher": record}],
    }
    return manifest | added, {**arrays, **prefixed("structures.0", own)}


def _stages(settings: Settings, dimension: int, free_ends: bool) -> list[Stage]:
    if settings.method == "aias":
        own = Stage(_MU, 3, 12, 0.008, 8, 2), Stage(_MU, dimension, 24, 0.08, 40, 1)
        stages = _AFFINE_FREE_ENDS * free_ends + own
    else:
        stages = _FREE_ENDS * free_ends + _STAGES[settings.method]
    return [replace(stage, tolerance=1e-6) for stage in stages]
