"""Judging a method by what it has not seen: landmarks kept from it, and curves kept from it."""

import math
from collections.abc import Sequence
from dataclasses import dataclass, replace
from functools import partial
from itertools import compress

import numpy as np

from aias_app.correspondence.pins import START, landmark_positions
from aias_app.correspondence.preparation import at_marks, pin_names
from aias_app.correspondence.screening import FEWEST_CURVES, sample
from aias_app.correspondence.settings import Settings
from aias_app.curves.bundle import shapes_at
from aias_app.curves.curve import Array, Curve
from aias_app.curves.polyline import project
from aias_app.errors import InputError
from aias_app.model.placement import misses_both_ways
from aias_app.model.quality import MODES
from aias_app.model.result import Result
from aias_app.model.sampling import subjects_of
from aias_app.model.shape_model import ShapeModel
from aias_app.progress import Progress, unreported
from aias_app.statistics import bootstrap
from aias_app.statistics.bootstrap import Estimate
from aias_app.statistics.subjects import folds
from aias_app.study.build import build
from aias_app.study.comparison.runs import landmark_names
from aias_app.study.parallel import on_all_cores

FOLDS, MOST_HELD_OUT = 5, 100
_LANDMARK_FOLDS = 8
_MOST_REBUILT = 400  # curves
_POINTS_A_CURVE = 256
_WORTH_ALL_CORES = 1.0  # seconds that a search took


def is_pinned(result: Result) -> bool:
    return any(name != START for name in pin_names(result.curves, result.settings))


@dataclass(frozen=True, eq=False)
class LandmarkError:
    """In % of length."""

    names: Sequence[str]  # in their order along the curve
    each: Estimate
    overall: Estimate


def landmark_error(result: Result, progress: Progress = unreported) -> LandmarkError | None:
    """At landmarks that the run did not use; None if none can be carried to another curve."""
    curves, names = result.curves, landmark_names(result.curves)
    if not names:
        return None
    fullest = max(curves, key=lambda curve: len(curve.landmarks))
    names = [names[k] for k in np.argsort(landmark_positions([fullest], names)[0])]
    if is_pinned(result):
        misses = _cross_validated(result, names, progress)
    else:
        misses = misses_both_ways(curves, result.mark_positions, names)
    measured = ~np.isnan(misses[0]).all(0)
    if not measured.any():
        return None
    sums, counts = np.nan_to_num(misses[..., measured]), 1.0 - np.isnan(misses[..., measured])
    ratio = partial(bootstrap.ratio, subjects=subjects_of(curves))
    return LandmarkError(
        list(compress(names, measured)),
        bootstrap.over_pairs(*map(ratio, sums, counts)),
        bootstrap.over_pairs(*map(ratio, sums.sum(2), counts.sum(2))),
    )


def _cross_validated(result: Result, names: Sequence[str], progress: Progress) -> Array:
    """The run is made again without each share of the landmarks, and measured at that share."""
    some = sample(result.curves, _MOST_REBUILT)
    places = {name: row for row, name in enumerate(result.names)}
    rows = [places[curve.name] for curve in some]
    misses = np.full((2, len(places), len(names)), np.nan)
    shares = min(_LANDMARK_FOLDS, len(names))
    for share in range(shares):
        progress(share, shares)
        hidden = names[share::shares]
        again = _rebuilt([_without(curve, hidden) for curve in some], result.settings)
        misses[:, rows, share::shares] = misses_both_ways(some, again.mark_positions, hidden)
    return misses


def _rebuilt(curves: Sequence[Curve], settings: Settings) -> Result:
    """Hand-built that is left with no landmark is even spacing."""
    try:
        return build(curves, settings)
    except InputError:
        if settings.method != "hand-built":
            raise
        return build(curves, replace(settings, method="arc-length"))


def _without(curve: Curve, hidden: Sequence[str]) -> Curve:
    return replace(curve, landmarks={k: at for k, at in curve.landmarks.items() if k not in hidden})


def strict_leave_one_out(
    result: Result, included: np.ndarray, progress: Progress = unreported
) -> Estimate | None:
    """With 0, 1, … modes, in squared % of size; None if there are too few curves."""
    rows = np.array(sorted(np.flatnonzero(included), key=result.names.__getitem__))
    subjects = subjects_of(result.curves)
    dealt = folds(subjects_of([result.curves[row] for row in rows]), FOLDS)
    largest = np.bincount(dealt).max()
    if len(rows) - largest < FEWEST_CURVES:
        return None
    order = np.random.default_rng(0).permutation(len(rows))
    held = [rows[order[dealt[order] == fold]][:MOST_HELD_OUT] for fold in np.unique(dealt)]
    held = held[: math.ceil(MOST_HELD_OUT / len(held[0]))]  # of many curves, fewer are enough
    modes = min(MODES, len(rows) - largest - 1)
    splits = [
        (
            sample([result.curves[row] for row in np.sort(rows[dealt != fold])], _MOST_REBUILT),
            [result.curves[row] for row in own],
        )
        for fold, own in enumerate(held)
    ]
    least = 2 if result.seconds > _WORTH_ALL_CORES else len(held) + 1
    progress(0, len(held))
    errors: list[Array] = []
    work = partial(_held_out_errors, result.settings, modes)
    for done, found in enumerate(on_all_cores(work, splits, least, each=1), 1):
        errors += found
        progress(done, len(held))
    return bootstrap.mean(np.array(errors), np.concatenate(held), subjects)


def _held_out_errors(
    settings: Settings, modes: int, split: tuple[list[Curve], list[Curve]]
) -> list[Array]:
    others, held = split
    frozen = _rebuilt(others, settings).frozen
    return [
        _errors(frozen.shape, curve, positions, modes)
        for curve, positions in zip(held, frozen.matcher.match(held), strict=True)
    ]


def _errors(model: ShapeModel, curve: Curve, positions: Array, modes: int) -> Array:
    """Measured both ways, for a model whose marks crowd together lies close to any curve."""
    count, closed = len(model.mean), model.closed
    marks = shapes_at([curve], at_marks(positions[None], count, closed))
    along = np.linspace(positions[0], positions[-1], _POINTS_A_CURVE, endpoint=not closed)
    outline = model.carry(marks, shapes_at([curve], along[None]))[0]
    scores = model.scores(marks)[0]
    squared = []
    for made in (model.shape(scores[:used]) for used in range(modes + 1)):
        there, back = project(outline, made, closed)[1], project(made, outline[::2], closed)[1]
        squared.append(((there**2).mean() + (back**2).mean()) / 2 * count)
    return model.squared_percent(np.array(squared))
