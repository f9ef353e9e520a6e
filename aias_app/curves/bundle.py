"""Many polylines in one array, so that one numpy call serves them all."""

from collections.abc import Sequence
from dataclasses import dataclass
from functools import cached_property

import numpy as np
from numpy.typing import NDArray

from aias_app.curves.alignment import Complex, as_complex
from aias_app.curves.curve import Array, Curve
from aias_app.curves.polyline import path

_WHITENING_ROUNDS, _WHITE = 60, 1e-9
_BATCH = 200  # curves at once: enough to amortise numpy's calls, and within the cache


@dataclass(frozen=True, eq=False)
class Bundle:
    """Curves end to end, as complex points. Positions are fractions of each curve's length."""

    points: Complex
    counts: NDArray[np.intp]
    closed: bool

    @classmethod
    def of(cls, curves: Sequence[Curve]) -> "Bundle":
        """The curves in the coordinates of the analysis: scaled by their spacing, and mirrored."""
        closed = curves[0].closed
        paths = [path(curve.points, closed) for curve in curves]
        counts = np.array([len(points) for points in paths])
        points = np.concatenate(paths)
        if any(curve.mirrored or curve.spacing != (1, 1) for curve in curves):
            points *= np.repeat([curve.axes for curve in curves], counts, axis=0)
        return cls(as_complex(points), counts, closed)

    def __len__(self) -> int:
        return len(self.counts)

    def only(self, rows: NDArray[np.intp]) -> "Bundle":
        """These curves, in this order."""
        counts = self.counts[rows]
        offsets = np.repeat(self._firsts[rows] - (counts.cumsum() - counts), counts)
        return Bundle(self.points[offsets + np.arange(len(offsets))], counts, self.closed)

    @cached_property
    def _firsts(self) -> NDArray[np.intp]:
        return self.counts.cumsum() - self.counts

    @cached_property
    def _steps(self) -> Complex:
        """To each point from the one before it; zero at a curve's first."""
        steps = np.empty_like(self.points)
        np.subtract(self.points[1:], self.points[:-1], out=steps[1:])
        steps[self._firsts] = 0
        return steps

    @cached_property
    def _shares(self) -> Array:
        lengths = np.abs(self._steps)
        return lengths * self._spread(1 / self._sum(lengths))

    @cached_property
    def _arc(self) -> Array:
        """Each point's position, plus twice its curve's index to keep the curves apart."""
        shares = self._shares.copy()
        shares[self._firsts[1:]] = 1
        return shares.cumsum()

    def _sum(self, values: np.ndarray) -> np.ndarray:
        return np.add.reduceat(values, self._firsts)

    def _spread(self, values: np.ndarray) -> np.ndarray:
        return np.repeat(values, self.counts)

    def _on_arc(self, positions: Array) -> Array:
        inside = positions - np.floor(positions) if self.closed else np.clip(positions, 0, 1)
        first, last = self._arc[self._firsts], self._arc[self._firsts + self.counts - 1]
        return first[:, None] + inside * (last - first)[:, None]

    def at(self, positions: Array) -> Complex:
        """The (m, n) points at (m, n) positions, or at (n,) positions shared by all."""
        return np.interp(self._on_arc(positions), self._arc, self.points)

    def positions_on(self, other: "Bundle", positions: Array) -> Array:
        """The same places, measured along an affine image of these curves."""
        places = np.interp(self._on_arc(positions), self._arc, other._arc)
        inside = np.clip(places - 2 * np.arange(len(self))[:, None], 0, 1)
        return inside + np.floor(positions) if self.closed else inside

    def _middles(self) -> Complex:
        """The middle of each step, from its curve's centroid."""
        middles = self.points - self._steps / 2
        return middles - self._spread(self._sum(middles * self._shares))

    def farthest(self) -> Array:
        """The position of each curve's point farthest from its centroid."""
        reach = np.abs(self._middles() + self._steps / 2)
        found = np.flatnonzero(reach == self._spread(np.maximum.reduceat(reach, self._firsts)))
        return self._arc[found[np.searchsorted(found, self._firsts)]] - self._arc[self._firsts]

    def whitened(self) -> "Bundle":
        """Each curve mapped to unit covariance along its own new arc length.

        Affine images of one curve all arrive at the same curve, up to a turn or a reflection.
        """
        bundle = self
        for _ in range(_WHITENING_ROUNDS):
            middles, steps, shares = bundle._middles(), bundle._steps, bundle._shares
            power = self._sum(shares * (np.abs(middles) ** 2 + np.abs(steps) ** 2 / 12))
            stretch = self._sum(shares * (middles**2 + steps**2 / 12)) / power
            # z - c z̄ is the symmetric map that takes the second moment E[z²] to zero.
            shear = stretch / (1 + np.sqrt(np.maximum(1 - np.abs(stretch) ** 2, 0)))
            points = (middles + steps / 2) * self._spread(power**-0.5)
            bundle = Bundle(points - self._spread(shear) * points.conj(), self.counts, self.closed)
            if np.abs(stretch).max() < _WHITE:
                break
        return bundle


def batches(count: int) -> list[slice]:
    return [slice(first, min(first + _BATCH, count)) for first in range(0, count, _BATCH)]


def shapes_at(curves: Sequence[Curve], positions: Array) -> Complex:
    """The (m, n) points at (m, n) positions, in the coordinates of the analysis."""
    shapes = np.empty(positions.shape, dtype=complex)
    for batch in batches(len(curves)):
        shapes[batch] = Bundle.of(curves[batch]).at(positions[batch])
    return shapes
