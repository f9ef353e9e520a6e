"""Carrying landmarks from the curves that have them to those that do not."""

from collections.abc import Iterable, Sequence
from dataclasses import replace

import numpy as np

from aias_app.correspondence.pins import landmark_positions
from aias_app.correspondence.settings import Settings
from aias_app.curves.configuration import Configuration, Specimens, configurations
from aias_app.curves.curve import Curve, Point
from aias_app.curves.polyline import points_at
from aias_app.errors import InputError
from aias_app.model.placement import carried
from aias_app.model.sides import mirror
from aias_app.progress import Progress, unreported
from aias_app.study.build import build
from aias_app.study.state.outline import Outline
from aias_app.study.state.study import Study

# By specimen, then by landmark, in the specimen's own coordinates.
Proposals = dict[str, dict[str, Point]]


def propose_landmarks(
    specimens: Specimens, free_ends: bool = False, progress: Progress = unreported
) -> Proposals:
    """Where each landmark that some curves of a structure have would lie on the others."""
    given = configurations(specimens)
    marked = {name for each in given for name, curve in each.curves.items() if curve.landmarks}
    if not marked:
        raise InputError("no curve has a landmark to carry over")
    proposals: Proposals = {}
    for structure in sorted(marked):
        curves = [each.curves[structure] for each in given if structure in each.curves]
        for name, landmarks in propose_on(curves, free_ends, progress).items():
            proposals.setdefault(name, {}).update(landmarks)
    return proposals


def without_proposed(specimens: Iterable[Configuration], study: Study) -> list[Configuration]:
    """With only the landmarks that a person placed or moved.

    The others came through a correspondence, so they can neither judge one nor be carried on.
    """

    def placed(curve: Curve, outline: Outline | None) -> Curve:
        if not (outline and outline.proposed):
            return curve
        kept = {name: at for name, at in curve.landmarks.items() if at not in outline.proposed}
        return replace(curve, landmarks=kept)

    def cleared(whole: Configuration) -> Configuration:
        outlines = study.specimens[whole.name].outlines if whole.name in study.specimens else {}
        curves = {name: placed(c, outlines.get(name)) for name, c in whole.curves.items()}
        return whole if curves == whole.curves else replace(whole, curves=curves)

    return [cleared(each) for each in specimens]


def propose_on(
    curves: Sequence[Curve], free_ends: bool = False, progress: Progress = unreported
) -> Proposals:
    """On the curves of one structure."""
    names = list(dict.fromkeys(name for curve in curves for name in curve.landmarks))
    # Pins on a few curves would not better the rest, and one out of order would be refused.
    result = build(mirror(curves), Settings(free_ends=free_ends, use_landmarks=False), progress)
    known, closed = landmark_positions(curves, names), curves[0].closed
    found = carried(known, result.mark_positions, result.aligned, closed)
    proposals: Proposals = {}
    for curve, own in zip(curves, found, strict=True):
        wanted = [
            k for k, name in enumerate(names) if name not in curve.landmarks and np.isfinite(own[k])
        ]
        points = points_at(curve.points * curve.axes, own[wanted], closed) / curve.axes
        if wanted:
            proposals[curve.name] = {
                names[k]: (x, y) for k, (x, y) in zip(wanted, points.tolist(), strict=True)
            }
    return proposals
