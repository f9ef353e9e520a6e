"""The one loop that runs a method, for live plots, time limits and the command line alike."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass, replace
from functools import cached_property
from itertools import chain

import numpy as np

from aias_app.correspondence import warps as warping
from aias_app.correspondence.aias import proximity
from aias_app.correspondence.ends import common_span
from aias_app.correspondence.mdl import description_length
from aias_app.correspondence.methods import method_named, survey, survey_stages
from aias_app.correspondence.orientation import Frame, orient
from aias_app.correspondence.pins import choose_pins, shared_landmarks
from aias_app.correspondence.problem import Curves, Problem, Step
from aias_app.correspondence.relaxation import Leeway
from aias_app.correspondence.screening import FEWEST_CURVES, check_curves, misfits, sample
from aias_app.correspondence.settings import MIN_DIMENSION, Settings
from aias_app.correspondence.tracks import Tracks
from aias_app.curves.alignment import Complex
from aias_app.curves.curve import Array, Curve
from aias_app.threads import clock, one_blas_thread

_LEAST_STEPS = 96  # fewer marks than this are searched with others between them


@dataclass(frozen=True, eq=False)
class Snapshot:
    """A moment of a search. Its figures are worked out when asked for, off the search's clock."""

    seconds: float
    _step: Step
    _curves: Curves
    _frame: Frame
    _problem: Problem

    @property
    def curves(self) -> Sequence[Curve]:
        """Those being searched, by name: of a large set a sample, and never a gross misfit."""
        return self._curves.items

    @property
    def settings(self) -> Settings:
        return self._problem.settings

    @property
    def title(self) -> str:
        return self._step.title

    @property
    def progress(self) -> float:
        return self._step.progress

    @property
    def converged(self) -> bool:
        return self._step.settled

    @cached_property
    def positions(self) -> Array:
        leeway = self._problem.leeway
        return self._curves.positions(self._frame, self._step.warps, leeway.pinned, leeway.guard)

    @property
    def shapes(self) -> Complex:
        """The (m, marks) marks in the coordinates of the analysis."""
        plain = self._curves.plain
        return plain.at(at_marks(self.positions, self._problem.settings.marks, plain.closed))

    @cached_property
    def dl(self) -> float:
        return description_length(self.shapes)

    @property
    def dimension(self) -> int:
        if self._step.proximity:
            return self._step.proximity[0]
        return self._problem.settings.dimension or MIN_DIMENSION

    @cached_property
    def mu(self) -> float:
        if self._step.proximity:
            return self._step.proximity[1]
        return proximity(self.shapes, self.dimension)


def at_marks(positions: Array, marks: int, closed: bool) -> Array:
    """The columns of (m, count) positions that are marks."""
    return positions[:, :: (positions.shape[1] - 1) // (marks - (not closed))][:, :marks]


def members(curves: Sequence[Curve], settings: Settings) -> tuple[Curves, Frame]:
    """The curves that are searched together, and how they are oriented."""
    method = method_named(settings.method)
    chosen = Curves.of(sample(curves, method.most_curves), method.affine)
    orientation = orient(chosen.measured, chosen.chosen, method.affine)
    odd = misfits(orientation) | (orientation.other_side & (not method.affine))
    if not settings.keep_misfits and odd.any() and (~odd).sum() >= FEWEST_CURVES:
        kept = [curve for curve, out in zip(chosen.items, odd, strict=True) if not out]
        chosen = Curves.of(kept, method.affine)
        orientation = orient(chosen.measured, chosen.chosen, method.affine)
    return chosen, orientation.frame


def pin_names(curves: Sequence[Curve], settings: Settings) -> list[str]:
    pinned = method_named(settings.method).pinned
    return shared_landmarks(curves, settings.use_landmarks if pinned is None else pinned)


def search(curves: Sequence[Curve], settings: Settings) -> Iterator[Snapshot]:
    """Yield snapshots from the start on. Each is the best so far: stop at any of them."""
    check_curves(curves, FEWEST_CURVES, same_unit=settings.alignment == "rigid")
    with one_blas_thread():
        seconds, resumed = 0.0, clock()
        chosen, frame, problem = _prepare(*members(curves, settings), settings)
        steps = method_named(settings.method).run(problem)
        first = [] if chosen.affine else [Step(problem.start, "even spacing", 0.0)]
        for step in chain(first, steps):
            seconds += clock() - resumed
            yield Snapshot(seconds, step, chosen, frame, problem)
            if settings.time_limit is not None and seconds >= settings.time_limit:
                return
            resumed = clock()


def _prepare(curves: Curves, frame: Frame, settings: Settings) -> tuple[Curves, Frame, Problem]:
    closed = curves.plain.closed
    free_ends = settings.free_ends and not closed
    steps = settings.marks - (not closed)
    count = steps * -(-_LEAST_STEPS // steps) + 1
    tracks = Tracks(curves.measured, frame)
    names = pin_names(curves.items, settings)
    along = on_mean = curves.landmarks(names, frame)
    span, ends = (0.0, 1.0), None
    if free_ends or np.isnan(along).any():
        warps = survey(tracks, count, free_ends, survey_stages(curves.affine, free_ends))
        t = warping.even(count)
        period = 1 if closed else None
        on_mean = along + [
            np.interp(a, w, t - w, period=period) for a, w in zip(along, warps, strict=True)
        ]
        if free_ends:
            span = common_span(warps)
            ends = np.clip(warping.compose(warps, np.array(span)), 0, 1)
    pins = choose_pins(curves.items, names, on_mean, count, span)
    start = (
        None
        if ends is None
        else ends[:, :1] + (pins.rest - span[0]) / np.diff(span) * np.diff(ends)
    )
    start, pinned = pins.start(curves.items, along[:, [names.index(n) for n in pins.names]], start)
    if closed and pins.names:
        frame = replace(frame, origins=frame.place(start)[:, 0])
        start, tracks = start - start[:, :1], Tracks(curves.measured, frame)
    leeway = Leeway(tracks, pinned, free_ends, guard=settings.guard)
    return curves, frame, Problem(settings, leeway, start)
