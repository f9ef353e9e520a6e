"""Strict leave-one-out: a method is judged on specimens that its search never saw."""

import math
from collections.abc import Sequence
from dataclasses import dataclass, replace

import numpy as np

from aias_app.correspondence.screening import FEWEST_CURVES
from aias_app.correspondence.settings import Settings
from aias_app.curves.alignment import Complex, as_complex, carry
from aias_app.curves.bundle import shapes_at
from aias_app.curves.configuration import Configuration
from aias_app.curves.curve import Array, Mask
from aias_app.curves.polyline import squared_gaps
from aias_app.model.quality import MODES
from aias_app.model.result import Result
from aias_app.model.sampling import some_rows, subjects_of
from aias_app.model.specimen_set import SpecimenSet
from aias_app.progress import Progress, unreported
from aias_app.statistics import bootstrap
from aias_app.statistics.bootstrap import Estimate
from aias_app.statistics.subjects import folds
from aias_app.study.comparison.checks import MOST_REBUILT, rebuilt
from aias_app.study.parallel import on_all_cores
from aias_app.threads import one_blas_thread

FOLDS, MOST_HELD_OUT = 5, 100
_POINTS_A_CURVE = 256
_NEARLY = 1.01
_WORTH_ALL_CORES = 1.0  # seconds of search, in all the folds


@dataclass(frozen=True, eq=False)
class _Fold:
    settings: Settings
    steps: int | None  # of the search, where it need not go to its end
    seconds: float  # that it may take
    modes: int
    others: list[Configuration]
    held: list[Configuration]
    rows: np.ndarray  # of those held out


def strict_leave_one_out(
    results: Sequence[tuple[Result, Mask]], progress: Progress = unreported
) -> list[Estimate | None]:
    """For each result and the specimens in its model: the error with 0, 1, … modes, in squared %
    of size, or None if they are too few."""
    plans = [_folds(*each) for each in results]
    jobs = sorted((fold for plan in plans for fold in plan), key=lambda fold: -fold.seconds)
    least = 2 if sum(fold.seconds for fold in jobs) > _WORTH_ALL_CORES else len(jobs) + 1
    progress(0, len(jobs) or 1)
    errors: dict[_Fold, Array] = {}
    for fold, found in zip(jobs, on_all_cores(_errors, jobs, least, len(plans)), strict=True):
        errors[fold] = found
        progress(len(errors), len(jobs))

    def mean(plan: list[_Fold], result: Result) -> Estimate:
        rows = np.concatenate([fold.rows for fold in plan])
        found = np.concatenate([errors[fold] for fold in plan])
        return bootstrap.mean(found, rows, subjects_of(result.specimens))

    pairs = zip(plans, results, strict=True)
    return [mean(plan, result) if plan else None for plan, (result, _) in pairs]


def _folds(result: Result, included: Mask) -> list[_Fold]:
    specimens = result.specimens
    rows = np.array(sorted(np.flatnonzero(included), key=result.names.__getitem__))
    dealt = folds(subjects_of([specimens[row] for row in rows]), FOLDS)
    largest = np.bincount(dealt).max()
    if len(rows) - largest < FEWEST_CURVES:
        return []
    order = np.random.default_rng(0).permutation(len(rows))
    held = [rows[order[dealt[order] == fold]][:MOST_HELD_OUT] for fold in np.unique(dealt)]
    held = held[: math.ceil(MOST_HELD_OUT / len(held[0]))]  # of many curves, fewer are enough
    settings = replace(result.settings, parts=result.topology.names)
    shared = settings, *_steps_needed(result), min(MODES, len(rows) - largest - 1)
    others = ([specimens[row] for row in _some(rows[dealt != fold])] for fold in range(len(held)))
    return [
        _Fold(*shared, rest, [specimens[row] for row in own], own)
        for rest, own in zip(others, held, strict=True)
    ]


def _steps_needed(result: Result) -> tuple[int | None, float]:
    """And their seconds. The classic search spends most of its time on the last hundredth of its
    description length, which is worth 4% of its error on unseen curves at most."""
    if result.settings.method != "mdl-classic" or not len(result.history):
        return None, result.seconds
    seconds, lengths, _ = result.history.T
    last = int(np.argmax(lengths <= _NEARLY * lengths[-1]))
    return last + 1, float(seconds[last])


def _some(rows: np.ndarray) -> np.ndarray:
    return rows[some_rows(len(rows), MOST_REBUILT)]


def _errors(fold: _Fold) -> Array:
    """(held, modes + 1)"""
    with one_blas_thread():
        return _errors_on(rebuilt(fold.others, fold.settings, fold.steps), fold)


def _errors_on(result: Result, fold: _Fold) -> Array:
    model, held = result.model, SpecimenSet(result.topology, fold.held)
    structures = result.structures.items()
    positions = [each.matcher().match(held.curves(name)) for name, each in structures]
    shapes = held.shapes(held.mark_positions(positions))
    aligned, scores, topology = model.align(shapes), model.scores(shapes), model.topology
    made = np.stack([model.shape(scores[:, :used]) for used in range(fold.modes + 1)], 1)
    squared = (topology.dots(made - aligned[:, None]) ** 2).sum((2, 3))
    for part, own in zip(topology.structures, positions, strict=True):
        marks = topology.slices[part.name]
        along = np.linspace(own[:, 0], own[:, -1], _POINTS_A_CURVE, not part.closed, axis=1)
        traced = shapes_at(held.curves(part.name), along)
        outlines = as_complex(carry(shapes[:, marks], aligned[:, marks], traced))
        for row, outline in enumerate(outlines):
            squared[row] += _apart(outline, as_complex(made[row, :, marks]), part.closed)
    return model.squared_percent(squared)


def _apart(outline: Complex, made: Complex, closed: bool) -> Array:
    """Of each of (k, n) shapes from the outline, both ways: crowded marks lie near any curve."""
    outlines = np.broadcast_to(outline, (len(made), len(outline)))
    there, back = squared_gaps(outlines, made, closed), squared_gaps(made, outlines[:, ::2], closed)
    return (there.mean(1) + back.mean(1)) / 2 * made.shape[1]
