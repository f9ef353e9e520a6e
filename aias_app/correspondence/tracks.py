"""Oriented curves as tables over their length, from which a warp reads values and slopes."""

from functools import cached_property

import numpy as np

from aias_app.correspondence.bends import bends
from aias_app.correspondence.candidates import sample_positions
from aias_app.correspondence.deformation import Deformation
from aias_app.correspondence.frame import Frame
from aias_app.correspondence.tuning import DEFAULT_TUNING, Tuning
from aias_app.curves.alignment import Complex, mean_shape, normalise, turn_to
from aias_app.curves.bundle import Bundle
from aias_app.curves.curve import Array

Rows = np.ndarray | slice  # of the curves of a set
ALL = slice(None)

STEPS = 384  # a curve's length
MARGIN = 64  # steps past each end: round a closed curve, straight on from an open one
_END_CHORD = 8  # steps that give an open end its direction


class Table:
    """Quadratic B-splines of position, on (..., m, steps) evenly spaced values.

    Straight pieces would put kinks in every objective, at which a descent stalls by chance.
    """

    def __init__(self, values: np.ndarray) -> None:
        *channels, curves, self._width = values.shape
        self._density = (self._width - 1) * STEPS / (STEPS + 2 * MARGIN)
        values = values.reshape(*channels, -1)
        self._rises = values[..., 1:] - values[..., :-1]
        self._middles = values[..., :-1] + self._rises * 0.5
        self._firsts = np.arange(curves)[:, None] * self._width

    def at(self, positions: Array, rows: Rows = ALL) -> tuple[np.ndarray, np.ndarray]:
        """The (..., m, n) values and slopes at the (m, n) positions of some curves."""
        place = positions * self._density + (MARGIN / STEPS * self._density - 0.5)
        cell = np.minimum(np.maximum(place.astype(np.intp), 0), self._width - 3)
        place -= cell
        cell += self._firsts[rows]
        before = self._rises.take(cell, axis=-1)
        slopes = self._rises.take(cell + 1, axis=-1)
        slopes -= before
        slopes *= place
        slopes += before
        before += slopes
        before *= place * 0.5
        before += self._middles.take(cell, axis=-1)
        slopes *= self._density
        return before, slopes


class Tracks:
    """Curves that all run one way from corresponding starts, of one size, turned to a template."""

    def __init__(
        self,
        bundle: Bundle,
        frame: Frame,
        template: Complex | None = None,
        tuning: Tuning = DEFAULT_TUNING,
    ) -> None:
        self.closed, self.tuning = bundle.closed, tuning
        self._references: dict[int, Complex] = {}
        self._deformations: dict[int, Deformation] = {}
        inner = normalise(bundle.at(frame.place(np.arange(STEPS + 1) / STEPS)))
        samples = inner[:, np.rint(sample_positions(bundle.closed) * STEPS).astype(int)]
        self.template = mean_shape(normalise(samples)) if template is None else template
        inner *= turn_to(samples, self.template) * np.sqrt(STEPS)
        if bundle.closed:
            before, after = inner[:, -MARGIN - 1 : -1], inner[:, 1 : MARGIN + 1]
        else:
            onward = np.arange(1, MARGIN + 1) / _END_CHORD
            first, last = inner[:, :1], inner[:, -1:]
            before = first + (first - inner[:, _END_CHORD, None]) * onward[::-1]
            after = last + (last - inner[:, -_END_CHORD - 1, None]) * onward
        self.points: Complex = np.concatenate([before, inner, after], axis=1)

    def reference(self, count: int) -> Complex:
        """The template at `count` evenly spaced marks, centred."""
        if count not in self._references:
            t = np.linspace(0, 1, count, endpoint=not self.closed)
            self._references[count] = normalise(
                np.interp(t, sample_positions(self.closed), self.template)
            )
        return self._references[count]

    def deformation(self, count: int) -> Deformation | None:
        """Of the template at `count` marks, if the tuning excuses any."""
        if self.tuning.smoothing and count not in self._deformations:
            marks = self.reference(count) * count**0.5
            centres = marks[np.linspace(0, count - 1, self.tuning.centres).round().astype(int)]
            self._deformations[count] = Deformation.of(marks, centres, self.tuning.smoothing)
        return self._deformations.get(count)

    @cached_property
    def table(self) -> Table:
        return Table(self.points)

    @cached_property
    def bends(self) -> tuple[Array, Complex]:
        """The curvatures and headings at every other point."""
        return bends(self.points[:, ::2], STEPS // 2, self.tuning)
