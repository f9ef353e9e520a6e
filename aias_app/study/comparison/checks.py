"""Judging a method by what it has not seen: landmarks that were kept from it."""

from collections.abc import Sequence
from dataclasses import dataclass, replace
from functools import partial
from itertools import compress, islice

import numpy as np

from aias_app.correspondence.pins import START, landmark_positions
from aias_app.correspondence.preparation import at_marks, pin_names
from aias_app.correspondence.screening import sample
from aias_app.correspondence.settings import Settings
from aias_app.curves.configuration import Specimens
from aias_app.curves.curve import Array, Curve
from aias_app.curves.topology import Part
from aias_app.errors import InputError
from aias_app.model.placement import landmark_misses
from aias_app.model.result import Result
from aias_app.model.sampling import subjects_of
from aias_app.model.structure import StructureResult
from aias_app.progress import Progress, unreported
from aias_app.statistics import bootstrap
from aias_app.statistics.bootstrap import Estimate
from aias_app.study.build import build, finish, search
from aias_app.study.comparison.runs import landmark_names

_LANDMARK_FOLDS = 8
MOST_REBUILT = 400  # curves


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
    subjects: int  # that have any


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
    subjects = subjects_of(result.specimens)
    ratio = partial(bootstrap.ratio, subjects=subjects)
    return LandmarkError(
        list(compress(names, measured)),
        bootstrap.over_pairs(*map(ratio, sums, counts)),
        bootstrap.over_pairs(*map(ratio, sums.sum(2), counts.sum(2))),
        len(np.unique(subjects[counts[0].any(1)])),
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
    return landmark_misses(structure.curves, positions, names)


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
        again = rebuilt([_without(curve, hidden) for curve in some], settings)
        misses[:, rows, share::shares] = landmark_misses(some, again.mark_positions, hidden)
    return misses


def rebuilt(curves: Specimens, settings: Settings, steps: int | None = None) -> Result:
    """Hand-built that is left with no landmark is even spacing."""
    try:
        return finish(list(islice(search(curves, settings), steps)))
    except InputError:
        if settings.method != "hand-built":
            raise
        return build(curves, replace(settings, method="arc-length"))


def _without(curve: Curve, hidden: Sequence[str]) -> Curve:
    return replace(curve, landmarks={k: at for k, at in curve.landmarks.items() if k not in hidden})
