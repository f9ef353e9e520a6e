"""From a finished search to the matcher that gives other curves the same marks."""

from collections.abc import Callable, Sequence
from dataclasses import replace

import numpy as np

from aias_app.correspondence.aias import enough_dimensions
from aias_app.correspondence.candidates import Outlines
from aias_app.correspondence.curve_set import CurveSet
from aias_app.correspondence.frame import Frame
from aias_app.correspondence.matcher import Matcher, samples
from aias_app.correspondence.methods import matching_stages, method_named
from aias_app.correspondence.orientation import orient
from aias_app.correspondence.pins import Pins
from aias_app.correspondence.preparation import pin_names
from aias_app.correspondence.problem import Problem
from aias_app.correspondence.relaxation import Constraints, Relaxation, Stage
from aias_app.correspondence.settings import Settings
from aias_app.correspondence.sides import Standard
from aias_app.correspondence.template import known_template
from aias_app.correspondence.tracks import Tracks
from aias_app.correspondence.tuning import DEFAULT_TUNING, Tuning
from aias_app.curves.alignment import Complex, as_vectors, normalise, turn_to
from aias_app.curves.curve import Array, Curve
from aias_app.curves.pca import principal_axes
from aias_app.threads import one_blas_thread

FEWEST_POOLED = 5  # curves in a prototype, if there are so many
_FARTHEST_SHIFT = 0.15


def freeze(curves: Sequence[Curve], positions: Array, settings: Settings) -> Matcher:
    """The correspondence that these (m, count) positions give, with no one curve's shape in it."""
    with one_blas_thread():
        return _pooled(freeze_unpooled(curves, positions, settings))


def freeze_unpooled(
    items: Sequence[Curve],
    positions: Array,
    settings: Settings,
    tuning: Tuning = DEFAULT_TUNING,
    stages: Callable[[Settings, int, bool], Sequence[Stage]] = matching_stages,
) -> Matcher:
    """A matcher in which each curve is a prototype."""
    curves = CurveSet.of(items, method_named(settings.method).affine, tuning)
    closed = curves.plain.closed
    free_ends = settings.free_ends and not closed
    positions = curves.to_measured(positions)
    signs = np.sign(positions[:, -1] - positions[:, 0])
    frame = Frame(positions[:, 0] if closed else (1 - signs) / 2, signs)
    warps, tracks = frame.locate(positions), Tracks(curves.measured, frame, tuning=tuning)

    names = pin_names(items, settings)
    along = curves.landmarks(names, frame, settings.as_traced)
    held = _held_marks(warps, along, closed)
    order = [k for k in np.argsort(held) if held[k] >= 0]
    pins = Pins(tuple(names[k] for k in order), held[order], warps.mean(0))
    constraints = Constraints(tracks, pins.start(items, along[:, order])[1], free_ends)
    marks = Problem(settings, constraints, warps).marks(warps)
    wanted = stages(settings, settings.dimension or enough_dimensions(marks), free_ends)
    frozen = tuple(Relaxation(constraints, stage, warps).freeze() for stage in wanted)

    weight = tuning.convention_weight
    template = known_template(
        Outlines(curves.measured), tracks.template, frame, curves.affine, weight
    )
    found = orient(curves.measured, curves.chosen, curves.affine, template, tuning, learn=True)
    # A prototype is seen from where a new curve would be, unless a person said otherwise.
    shifts = frame.origins - found.frame.origins
    shifts -= np.rint(shifts)
    shifts *= (np.abs(shifts) < _FARTHEST_SHIFT) & (not settings.as_traced)
    standard = Standard.of(items) if curves.affine else Standard.around(found)
    return Matcher(
        closed=closed,
        affine=curves.affine,
        free_ends=free_ends,
        as_traced=settings.as_traced,
        tuning=tuning,
        template=found.template,
        standard=standard,
        pins=pins,
        usual_landmarks=_usual(items, pins.names),
        prototypes=samples(curves, replace(frame, origins=frame.origins - shifts)),
        warps=warps + (shifts * signs)[:, None],
        stages=frozen,
    )


def _usual(curves: Sequence[Curve], names: Sequence[str]) -> tuple[str, ...]:
    counts = {name: sum(name in curve.landmarks for curve in curves) for name in names}
    return tuple(name for name, count in counts.items() if 2 * count > len(curves))


def _held_marks(warps: Array, along: Array, closed: bool) -> np.ndarray:
    """For each landmark, the mark that lies on it on every curve that has it, or -1."""
    held = np.full(along.shape[1], -1)
    for k, column in enumerate(along.T):
        has = ~np.isnan(column)
        misses = warps[has, :-1] - column[has, None]
        worst = np.abs(misses - np.rint(misses) * closed).max(0, initial=0)
        worst[0] += not closed  # an open curve's end is no pin
        if has.any() and worst.min() < 1e-6:
            held[k] = worst.argmin()
    return held


def _pooled(matcher: Matcher) -> Matcher:
    """Each prototype becomes the mean of a group of alike curves."""
    shapes = matcher.prototypes * turn_to(matcher.prototypes, matcher.template.shape)
    groups = _groups(shapes, np.arange(len(shapes)))
    means = np.zeros((len(groups), len(shapes)))
    for row, group in zip(means, groups, strict=True):
        row[group] = 1 / len(group)
    stages = tuple(each.pooled(means) for each in matcher.stages)
    return replace(
        matcher, prototypes=normalise(means @ shapes), warps=means @ matcher.warps, stages=stages
    )


def _groups(shapes: Complex, rows: np.ndarray) -> list[np.ndarray]:
    """Halve the rows across their first principal axis, for as long as the halves are enough."""
    count = len(rows) // FEWEST_POOLED
    if count < 2:
        return [rows]
    offsets = as_vectors(shapes[rows] - shapes[rows].mean(0))
    ranked = rows[np.argsort(offsets @ principal_axes(offsets, 0, most=1)[1].sum(0), kind="stable")]
    middle = len(rows) * (count // 2) // count
    return _groups(shapes, ranked[:middle]) + _groups(shapes, ranked[middle:])
