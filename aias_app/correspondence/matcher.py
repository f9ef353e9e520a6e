"""A frozen correspondence, which gives a new curve the marks of an earlier search.

The objective has many local minima, so a curve starts from the warps of the examples that it
most resembles. An example itself then starts at its own optimum, and stays there.
"""

from collections.abc import Sequence
from dataclasses import dataclass, replace

import numpy as np

from aias_app.correspondence.aias import enough_dimensions
from aias_app.correspondence.methods import method_named, survey_stages
from aias_app.correspondence.orientation import Frame, sample_positions
from aias_app.correspondence.pins import Pins
from aias_app.correspondence.preparation import pin_names
from aias_app.correspondence.problem import Curves, Problem
from aias_app.correspondence.relaxation import Landscape, Leeway, Relaxation
from aias_app.correspondence.settings import Settings
from aias_app.correspondence.tracks import Tracks
from aias_app.curves.alignment import Complex, normalise
from aias_app.curves.bundle import batches
from aias_app.curves.curve import Array, Curve
from aias_app.progress import Progress, unreported
from aias_app.threads import one_blas_thread


@dataclass(frozen=True, eq=False)
class Matcher:
    affine: bool
    free_ends: bool
    like: tuple[Complex, bool]  # the template, and whether it is handed
    pins: Pins
    samples: Complex  # of each example, oriented
    warps: Array  # of each example, oriented
    landscapes: tuple[Landscape, ...]

    @classmethod
    def learn(cls, items: Sequence[Curve], positions: Array, settings: Settings) -> "Matcher":
        """Freeze the correspondence that these (m, count) positions give these curves."""
        method = method_named(settings.method)
        curves, affine = Curves.of(items, method.affine), method.affine
        closed = curves.plain.closed
        free_ends = settings.free_ends and not closed
        positions = curves.to_measured(positions)
        signs = np.sign(positions[:, -1] - positions[:, 0])
        frame = Frame(positions[:, 0] if closed else (1 - signs) / 2, signs)
        warps, tracks = frame.locate(positions), Tracks(curves.measured, frame)

        names = pin_names(items, settings)
        along = curves.landmarks(names, frame)
        held = _held_marks(warps, along, closed)
        order = [k for k in np.argsort(held) if held[k] >= 0]
        pins = Pins(tuple(names[k] for k in order), held[order], warps.mean(0))
        pinned = pins.start(items, along[:, order])[1]

        leeway = Leeway(tracks, pinned, free_ends)
        with one_blas_thread():
            marks = Problem(settings, leeway, warps).marks(warps)
            stages = method.matching(settings.dimension or enough_dimensions(marks))
            if free_ends:
                stages = survey_stages(affine, free_ends) + stages
            landscapes = tuple(Relaxation(leeway, stage, warps).freeze() for stage in stages)

        like = tracks.template, curves.orient().handed
        found = curves.orient(like)
        shifts = (frame.origins - found.frame.origins) * signs
        warps = warps + (shifts - np.rint(shifts))[:, None]
        samples = _samples(curves, replace(found.frame, signs=signs) if closed else frame)
        return cls(affine, free_ends, like, pins, samples, warps, landscapes)

    def match(self, items: Sequence[Curve], progress: Progress = unreported) -> Array:
        """The (m, count) positions of the curves. No curve's depend on another's."""
        positions = np.empty((len(items), self.warps.shape[1]))
        for batch in batches(len(items)):
            with one_blas_thread():
                positions[batch] = self._match(Curves.of(items[batch], self.affine))
            progress(batch.stop, len(items))
        return positions

    def _match(self, curves: Curves) -> Array:
        frame = curves.orient(self.like).frame
        apart = 1 - np.abs(_samples(curves, frame) @ self.samples.conj().T) ** 2
        weights = np.maximum(apart, 1e-14) ** -2
        weights /= weights.sum(1, keepdims=True)
        along = curves.landmarks(self.pins.names, frame)
        warps, pinned = self.pins.start(curves.items, along, weights @ self.warps)
        if curves.plain.closed:
            frame = replace(frame, origins=frame.place(warps)[:, 0])
            warps = warps - warps[:, :1]
        leeway = Leeway(Tracks(curves.measured, frame, self.like[0]), pinned, self.free_ends)
        # A rough stage could only lead astray a curve that is all but one of the examples.
        familiar = weights.max(1, keepdims=True) > 0.999
        for frozen in self.landscapes:
            moved = Relaxation(leeway, frozen.stage, warps).alone(frozen, weights @ frozen.pulls)
            warps = moved if frozen is self.landscapes[-1] else np.where(familiar, warps, moved)
        return curves.positions(frame, warps, pinned, guard=True, respace=False)


def _samples(curves: Curves, frame: Frame) -> Complex:
    return normalise(curves.measured.at(frame.place(sample_positions(curves.plain.closed))))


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
