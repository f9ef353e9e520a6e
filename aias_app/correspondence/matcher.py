"""A frozen correspondence, which gives a new curve the marks of an earlier search.

The objective has many local minima, so a curve starts from the warps of the prototypes that it
most resembles, and then descends alone. A matcher holds all that this depends on.
"""

from collections.abc import Sequence
from contextlib import closing
from dataclasses import dataclass, replace

import numpy as np

from aias_app.correspondence.candidates import sample_positions
from aias_app.correspondence.curve_set import CurveSet
from aias_app.correspondence.frame import Frame
from aias_app.correspondence.pins import Pins
from aias_app.correspondence.relaxation import Constraints, FrozenStage, Relaxation
from aias_app.correspondence.sides import Inspection, Standard
from aias_app.correspondence.template import Template
from aias_app.correspondence.tracks import Tracks
from aias_app.correspondence.tuning import Tuning
from aias_app.curves.alignment import Complex, normalise
from aias_app.curves.bundle import batches
from aias_app.curves.curve import Array, Curve, Mask
from aias_app.progress import Progress, unreported
from aias_app.threads import keep_freed_memory, one_blas_thread, two_at_a_time


@dataclass(frozen=True, eq=False)
class Matcher:
    closed: bool
    affine: bool
    free_ends: bool
    as_traced: bool
    tuning: Tuning
    template: Template  # in the method's measure of length
    standard: Standard  # for telling sides
    pins: Pins
    usual_landmarks: tuple[str, ...]  # those that pinned most of the searched curves
    prototypes: Complex  # (p, SAMPLES) oriented shapes, each the mean of some searched curves
    warps: Array  # (p, count) of the prototypes
    stages: tuple[FrozenStage, ...]

    def match(self, curves: Sequence[Curve], progress: Progress = unreported) -> Array:
        """The (m, count) positions of the curves. No curve's depend on another's."""
        positions = np.empty((len(curves), self.warps.shape[1]))
        keep_freed_memory()
        slices = batches(len(curves))
        matched = two_at_a_time(self._match, [curves[batch] for batch in slices])
        with one_blas_thread(), closing(matched):
            for batch, found in zip(slices, matched, strict=True):
                positions[batch] = found
                progress(batch.stop, len(curves))
        return positions

    def inspect(self, curves: Sequence[Curve]) -> Inspection:
        """Hold the curves against the mean of those that were searched."""
        return self.standard.inspect(curves, tuning=self.tuning)

    def other_side(self, curves: Sequence[Curve]) -> Mask:
        return self.inspect(curves).other_side

    def lack_landmarks(self, curves: Sequence[Curve]) -> Mask:
        usual = set(self.usual_landmarks)
        return np.array([not usual <= curve.landmarks.keys() for curve in curves])

    def _match(self, items: Sequence[Curve]) -> Array:
        curves = CurveSet.of(items, self.affine, self.tuning)
        frame = (
            Frame.as_traced(len(items)) if self.as_traced else curves.orient(self.template).frame
        )
        apart = 1 - np.abs(samples(curves, frame) @ self.prototypes.conj().T) ** 2
        weights = np.maximum(apart, 1e-14) ** -self.tuning.resemblance
        weights /= weights.sum(1, keepdims=True)
        along = curves.landmarks(self.pins.names, frame, self.as_traced)
        warps, pinned = self.pins.start(items, along, weights @ self.warps)
        if self.closed:
            frame = replace(frame, origins=frame.place(warps)[:, 0])
            warps = warps - warps[:, :1]
        tracks = Tracks(curves.measured, frame, self.template.shape, self.tuning)
        constraints = Constraints(tracks, pinned, self.free_ends)
        for each in self.stages:
            warps = Relaxation(constraints, each.stage, warps).alone(each, weights @ each.pulls)
        return curves.positions(frame, warps, pinned, guard=True, respace=False)


def samples(curves: CurveSet, frame: Frame) -> Complex:
    """The oriented curves in the form of prototypes."""
    return normalise(curves.measured.at(frame.place(sample_positions(curves.plain.closed))))
