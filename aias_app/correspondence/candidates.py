"""The ways in which a curve could lie on a template: reversed or mirrored, from a few starts."""

from dataclasses import dataclass

import numpy as np

from aias_app.correspondence.conventions import Conventions, Ways
from aias_app.correspondence.frame import Frame
from aias_app.curves.alignment import Complex, normalise, size
from aias_app.curves.bundle import Bundle
from aias_app.curves.curve import Array

Picks = tuple[Ways, np.ndarray, np.ndarray]  # indices of candidates: way, curve and start

SAMPLES = 64
SIGNS = np.array([1.0, -1.0, 1.0, -1.0])  # the direction of each way
_STARTS = 4  # tried on a closed curve, each way


def sample_positions(closed: bool) -> Array:
    """Where a template is sampled."""
    return (np.arange(SAMPLES) + (0 if closed else 0.5)) / SAMPLES


def reverse(shapes: Complex, closed: bool) -> Complex:
    return np.roll(shapes[..., ::-1], 1, -1) if closed else shapes[..., ::-1]


def mirror_image(shapes: Complex) -> Complex:
    """Left for right, so that an upright shape stays upright."""
    return -shapes.conj()


@dataclass(frozen=True, eq=False)
class Candidates:
    """Each is (4, m, k): by way, curve and start."""

    distances: Array  # from the template, 0 to 1
    poses: Array  # the angle by which the curve is turned from it
    origins: Array  # the position on the curve of the template's start

    @property
    def starts(self) -> Array:
        """Where on the template a closed curve begins, a lap being 2π."""
        return -2 * np.pi * SIGNS[:, None, None] * self.origins

    def costs(self, conventions: Conventions) -> Array:
        """The distances, longer where unconventional; endless where a curve has fewer starts."""
        costs = self.distances * conventions.surcharge(self.poses, self.starts)
        costs[..., 1:][self.distances[..., 1:] == 1] = np.inf
        return costs

    def frame(self, picks: Picks) -> Frame:
        return Frame(self.origins[picks], SIGNS[picks[0]])


def cheapest(costs: Array, ways: Ways | None = None) -> Picks:
    """Each curve's best candidate, of any way or of its given one."""
    ways = costs.min(2).argmin(0) if ways is None else ways
    rows = np.arange(len(ways))
    return ways, rows, costs[ways, rows].argmin(1)


class Outlines:
    """Curves sampled evenly, each of the four ways."""

    def __init__(self, bundle: Bundle) -> None:
        self.closed = bundle.closed
        # Sampling from a point that the shape picks makes the drawn start irrelevant.
        self._bases = bundle.farthest() if self.closed else np.zeros(len(bundle))
        self._shapes = normalise(bundle.at(self._bases[:, None] + sample_positions(self.closed)))
        both = np.stack([self._shapes, reverse(self._shapes, self.closed)])
        ways = np.concatenate([both, mirror_image(both)])
        self._ways = np.fft.fft(ways, norm="ortho") if self.closed else ways

    def compare(self, template: Complex) -> Candidates:
        if self.closed:
            products = self._ways * np.fft.fft(template, norm="ortho").conj()
            shifts, closeness, poses = _peaks(np.fft.ifft(products, norm="forward"))
            origins = self._bases[:, None] + SIGNS[:, None, None] * shifts
        else:
            overlaps = (self._ways @ template.conj())[..., None]
            closeness, poses = np.abs(overlaps), np.angle(overlaps)
            origins = np.broadcast_to((1 - SIGNS[:, None, None]) / 2, poses.shape)
        return Candidates(np.sqrt(np.maximum(1 - closeness**2, 1e-4)), poses, origins)

    def mean(self, found: Candidates, picks: Picks) -> Complex:
        """The mean of the curves, each as its given candidate; far ones count for less."""
        ways, rows, _ = picks
        shapes, distances = self._ways[ways, rows], found.distances[picks]
        if self.closed:
            shifts = (found.origins[picks] - self._bases) * SIGNS[ways]
            turns = np.outer(shifts, np.fft.fftfreq(SAMPLES, 1 / SAMPLES))
            shapes = shapes * np.exp(2j * np.pi * turns)
        mean = np.exp(-1j * found.poses[picks]) / np.maximum(distances, distances.mean()) @ shapes
        mean = np.fft.ifft(mean) if self.closed else mean
        return mean / size(mean)

    def most_usual(self) -> tuple[Complex, float]:
        """The curve with the most usual spread of radii, which no turn or reversal changes; and
        where on it its tracing began, a lap being 2π."""
        radii = np.sort(np.abs(self._shapes), axis=1)
        row = np.abs(radii - radii.mean(0)).sum(1).argmin()
        return self._shapes[row], -2 * np.pi * self._bases[row]


def _peaks(overlaps: Complex) -> tuple[Array, Array, Array]:
    """The shifts, heights and angles of the highest peaks of (..., SAMPLES) correlations."""
    heights = np.abs(overlaps)
    peaks = heights * ((heights >= np.roll(heights, 1, -1)) & (heights >= np.roll(heights, -1, -1)))
    best = np.empty((*peaks.shape[:-1], _STARTS), dtype=np.intp)
    rows = np.arange(0, peaks.size, SAMPLES).reshape(*peaks.shape[:-1], 1)
    real = np.empty(best.shape, dtype=bool)
    for k in range(_STARTS):
        best[..., k] = peaks.argmax(-1)
        real[..., k] = peaks.take(rows[..., 0] + best[..., k]) > 0
        peaks.put(rows[..., 0] + best[..., k], 0)
    best = np.where(real, best, best[..., :1])
    before, at, after = (overlaps.take(rows + (best + step) % SAMPLES) for step in (-1, 0, 1))
    low, top, high = np.abs(before), np.abs(at), np.abs(after)
    vertex = (high - low) / (2 * (2 * top - low - high) + 1e-12)
    poses = np.angle(at + (after - before) * vertex / 2)
    return (best + vertex) / SAMPLES, (top + (high - low) * vertex / 4) * real, poses
