"""Before a search: what pins the curves, and where their warps start."""

import math
from collections.abc import Sequence
from dataclasses import replace

import numpy as np

from aias_app.correspondence import warps as warping
from aias_app.correspondence.ends import common_span
from aias_app.correspondence.frame import Frame
from aias_app.correspondence.members import Members
from aias_app.correspondence.methods import method_named, survey, survey_stages
from aias_app.correspondence.pins import START, choose_pins, shared_landmarks
from aias_app.correspondence.problem import Problem
from aias_app.correspondence.relaxation import Constraints
from aias_app.correspondence.settings import Settings
from aias_app.correspondence.tracks import Tracks
from aias_app.curves.curve import Array, Curve

_LEAST_STEPS = 96  # fewer marks than this are searched with others between them


def at_marks(positions: Array, marks: int, closed: bool) -> Array:
    """The columns of (m, count) positions that are marks."""
    return positions[:, :: (positions.shape[1] - 1) // (marks - (not closed))][:, :marks]


def pin_names(curves: Sequence[Curve], settings: Settings) -> list[str]:
    pinned = method_named(settings.method).pinned
    names = shared_landmarks(curves, settings.use_landmarks if pinned is None else pinned)
    return (
        [START, *names] if settings.as_traced and curves[0].closed and START not in names else names
    )


def prepare(members: Members, settings: Settings) -> tuple[Frame, Problem]:
    """The problem, and its frame: closed curves that have pins start at the first of them."""
    curves, closed = members.curves, members.curves.plain.closed
    frame = Frame.as_traced(len(curves.items)) if settings.as_traced else members.orientation.frame
    free_ends = settings.free_ends and not closed
    steps = settings.marks - (not closed)
    count = steps * math.ceil(_LEAST_STEPS / steps) + 1
    tracks = Tracks(curves.measured, frame)
    names = pin_names(curves.items, settings)
    along = on_mean = curves.landmarks(names, frame, settings.as_traced)
    if free_ends or np.isnan(along).any():
        rough = survey(tracks, count, free_ends, survey_stages(curves.affine, free_ends))
        on_mean = _unwarped(along, rough, closed)
    span = common_span(rough) if free_ends else (0.0, 1.0)
    pins = choose_pins(curves.items, names, on_mean, count, span)
    trimmed = _between_free_ends(pins.rest, rough, span) if free_ends else None
    held = along[:, [names.index(name) for name in pins.names]]
    start, pinned = pins.start(curves.items, held, trimmed)
    if closed and pins.names:
        frame = replace(frame, origins=frame.place(start)[:, 0])
        start, tracks = start - start[:, :1], Tracks(curves.measured, frame)
    return frame, Problem(
        settings, Constraints(tracks, pinned, free_ends, guard=settings.guard), start
    )


def _unwarped(along: Array, warps: Array, closed: bool) -> Array:
    """The t at which each warp reaches its row of (m, k) places."""
    t, period = warping.even(warps.shape[1]), 1 if closed else None
    pairs = zip(along, warps, strict=True)
    return along + [np.interp(places, warp, t - warp, period=period) for places, warp in pairs]


def _between_free_ends(rest: Array, rough: Array, span: tuple[float, float]) -> Array:
    """The typical warp, stretched on each curve to where its rough warp has the span's ends."""
    ends = np.clip(warping.compose(rough, np.array(span)), 0, 1)
    return ends[:, :1] + (rest - span[0]) / np.diff(span) * np.diff(ends)
