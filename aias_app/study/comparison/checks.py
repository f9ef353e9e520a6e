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
from aias_app.curves.alignment import carry
from aias_app.curves.bundle import shapes_at
from aias_app.curves.configuration import Configuration, Specimens
from aias_app.curves.curve import Array, Curve
from aias_app.curves.polyline import project
from aias_app.curves.topology import Part
from aias_app.errors import InputError
from aias_app.model.placement import misses_both_ways
from aias_app.model.quality import MODES
from aias_app.model.result import Result
from aias_app.model.sampling import some_rows, subjects_of
from aias_app.model.specimen_set import SpecimenSet
from aias_app.model.structure import StructureResult
from aias_app.progress import Progress, unreported
from aias_app.statistics import bootstrap
from aias_app.statistics.bootstrap import Estimate
from aias_app.statistics.subjects import folds
from aias_app.study.build import build
from aias_app.study.comparison.runs import landmark_names
from aias_app.study.parallel import on_all_cores

FOLDS, MOST_HELD_OUT = 5, 100
_LANDMARK_FOLDS = 8
MOST_REBUILT = 400  # curves
_POINTS_A_CURVE = 256
_WORTH_ALL_CORES = 1.0  # seconds that a search took


def is_pinned(result: Result) -> bool:
    return any(map(_is_pinned, result.structures.values()))


def _is_pinned(structure: StructureResult) -> bool:
    return any(name != START for name in pin_names(structure.curves, structure.settings))


@dataclass(frozen=True, eq=False)
class LandmarkError:
    """In % of length."""

    names: Sequence[str]  # in their order along each structure
    each: Estimate
    overall: Estimate


def landmark_error(result: Result, progress: Progress = unreported) -> LandmarkError | None:
    """At landmarks that the run did not use; None if none can be carried to another curve."""
    names, columns = list[str](), [np.empty((2, len(result.specimens), 0))]
    for part in result.topology.structures:
        structure = result.structures[part.name]
        if own := _in_order(structure.curves):
            columns.append(np.full((2, len(result.specimens), len(own)), np.nan))
            columns[-1][:, result.specimen_set.having(part.name)] = _misses(
                structure, part, own, progress
            )
            names += [f"{part.name}: {name}" if name in names else name for name in own]
    misses = np.concatenate(columns, 2)
    measured = ~np.isnan(misses[0]).all(0)
    if not measured.any():
        return None
    sums, counts = np.nan_to_num(misses[..., measured]), 1.0 - np.isnan(misses[..., measured])
    ratio = partial(bootstrap.ratio, subjects=subjects_of(result.specimens))
    return LandmarkError(
        list(compress(names, measured)),
        bootstrap.over_pairs(*map(ratio, sums, counts)),
        bootstrap.over_pairs(*map(ratio, sums.sum(2), counts.sum(2))),
    )


def _in_order(curves: Sequence[Curve]) -> list[str]:
    names, fullest = landmark_names(curves), max(curves, key=lambda curve: len(curve.landmarks))
    return [names[k] for k in np.argsort(landmark_positions([fullest], names)[0])]


def _misses(
    structure: StructureResult, part: Part, names: Sequence[str], progress: Progress
) -> Array:
    if _is_pinned(structure):
        return _cross_validated(structure, names, progress)
    positions = at_marks(structure.positions, part.count, part.closed)
    return misses_both_ways(structure.curves, positions, names)


def _cross_validated(structure: StructureResult, names: Sequence[str], progress: Progress) -> Array:
    """The run is made again without each share of the landmarks, and measured at that share."""
    some, settings = sample(structure.curves, MOST_REBUILT), replace(structure.settings, parts=())
    places = {curve.name: row for row, curve in enumerate(structure.curves)}
    rows = [places[curve.name] for curve in some]
    misses = np.full((2, len(places), len(names)), np.nan)
    shares = min(_LANDMARK_FOLDS, len(names))
    for share in range(shares):
        progress(share, shares)
        hidden = names[share::shares]
        again = _rebuilt([_without(curve, hidden) for curve in some], settings)
        misses[:, rows, share::shares] = misses_both_ways(some, again.mark_positions, hidden)
    return misses


def _rebuilt(curves: Specimens, settings: Settings) -> Result:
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
    subjects = subjects_of(result.specimens)
    dealt = folds(subjects_of([result.specimens[row] for row in rows]), FOLDS)
    largest = np.bincount(dealt).max()
    if len(rows) - largest < FEWEST_CURVES:
        return None
    order = np.random.default_rng(0).permutation(len(rows))
    held = [rows[order[dealt[order] == fold]][:MOST_HELD_OUT] for fold in np.unique(dealt)]
    held = held[: math.ceil(MOST_HELD_OUT / len(held[0]))]  # of many curves, fewer are enough
    modes = min(MODES, len(rows) - largest - 1)
    splits = [
        (
            [result.specimens[row] for row in _some(rows[dealt != fold])],
            [result.specimens[row] for row in own],
        )
        for fold, own in enumerate(held)
    ]
    least = 2 if result.seconds > _WORTH_ALL_CORES else len(held) + 1
    progress(0, len(held))
    errors: list[Array] = []
    work = partial(_held_out_errors, replace(result.settings, parts=result.topology.names), modes)
    for done, found in enumerate(on_all_cores(work, splits, least, each=1), 1):
        errors.append(found)
        progress(done, len(held))
    return bootstrap.mean(np.concatenate(errors), np.concatenate(held), subjects)


def _some(rows: np.ndarray) -> np.ndarray:
    return rows[some_rows(len(rows), MOST_REBUILT)]


def _held_out_errors(
    settings: Settings, modes: int, split: tuple[list[Configuration], list[Configuration]]
) -> Array:
    """(held, modes + 1)"""
    frozen = _rebuilt(split[0], settings).frozen
    model, held = frozen.shape, SpecimenSet(frozen.shape.topology, split[1])
    positions = [matcher.match(held.curves(name)) for name, matcher in frozen.matchers.items()]
    shapes = held.shapes(held.mark_positions(positions))
    aligned, scores, topology = model.align(shapes), model.scores(shapes), model.topology
    made = np.stack([model.shape(scores[:, :used]) for used in range(modes + 1)], 1)
    squared = (topology.dots(made - aligned[:, None]) ** 2).sum((2, 3))
    for part, own in zip(topology.structures, positions, strict=True):
        marks = topology.slices[part.name]
        along = np.linspace(own[:, 0], own[:, -1], _POINTS_A_CURVE, not part.closed, axis=1)
        traced = shapes_at(held.curves(part.name), along)
        for row, outline in enumerate(carry(shapes[:, marks], aligned[:, marks], traced)):
            squared[row] += [_apart(outline, each, part.closed) for each in made[row, :, marks]]
    return model.squared_percent(squared)


def _apart(outline: Array, made: Array, closed: bool) -> float:
    """Measured both ways, for a model whose marks crowd together lies close to any curve."""
    there, back = project(outline, made, closed)[1], project(made, outline[::2], closed)[1]
    return float((there**2).mean() + (back**2).mean()) / 2 * len(made)
