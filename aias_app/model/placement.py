"""Judging where marks lie: do they cover their curves, and do they carry landmarks across?"""

from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np

from aias_app.correspondence.pins import landmark_positions
from aias_app.curves.curve import Array, Curve
from aias_app.curves.topology import Topology
from aias_app.model.sampling import some_rows

WIDEST_GAP, WIDEST_MEAN_GAP = 4.0, 1.5
MOST_SOURCES = 100


@dataclass(frozen=True)
class Coverage:
    """Gaps are stretches without a mark, in units of the even spacing."""

    widest_gap: float  # on any one curve
    widest_mean_gap: float  # averaged over the curves
    span: float  # the mean share of a curve's length between its first and last mark

    @property
    def collapsed(self) -> bool:
        return self.widest_gap > WIDEST_GAP or self.widest_mean_gap > WIDEST_MEAN_GAP


def coverage(positions: Array, topology: Topology, free_ends: bool = False) -> Coverage:
    """The worst of any structure, from (m, n) marks' positions. Free points leave no gap."""
    owned = ((positions[:, topology.slices[p.name]], p.closed) for p in topology.structures)
    each = [_coverage(own[~np.isnan(own[:, 0])], closed, free_ends) for own, closed in owned]
    widest, widest_mean, spans = zip(*each or [(1.0, 1.0, 1.0)], strict=True)
    return Coverage(max(widest), max(widest_mean), min(spans))


def _coverage(positions: Array, closed: bool, free_ends: bool) -> tuple[float, float, float]:
    """What lies past free ends was meant to be left out."""
    along, signs = _forward(positions, closed)
    spans, steps = along[:, -1:] - along[:, :1], along.shape[1] - 1
    if closed or free_ends:
        gaps = np.diff(along) / spans
    else:
        gaps = np.diff(along, prepend=np.minimum(signs, 0), append=np.maximum(signs, 0))
    return float(gaps.max() * steps), float(gaps.mean(0).max() * steps), float(spans.mean())


def landmark_misses(curves: Sequence[Curve], positions: Array, names: Sequence[str]) -> Array:
    """(2, m, names) misses of landmarks carried between curves, in % of length: averaged by the
    curve that they go to, then by their source.

    NaN where a curve lacks the landmark. Of many curves, a seeded sample is carried.
    """
    closed = curves[0].closed
    along, signs = _forward(positions, closed)
    truth = landmark_positions(curves, names) * signs
    if closed:
        truth = along[:, :1] + (truth - along[:, :1]) % 1
    index = np.arange(along.shape[1])
    sources = some_rows(len(curves), MOST_SOURCES)
    at_mark = np.array([np.interp(truth[row], along[row], index) for row in sources])
    sums, counts = np.zeros((2, 2, *truth.shape))
    for row in range(len(curves)):
        misses = np.interp(at_mark, index, along[row]) - truth[row]
        known = ~np.isnan(misses) & (sources != row)[:, None]
        misses = np.where(known, np.abs(misses - np.rint(misses) * closed), 0)
        for totals, terms in ((sums, misses), (counts, known)):
            totals[0, row] = terms.sum(0)
            totals[1, sources] += terms
    return np.divide(100 * sums, counts, out=np.full_like(sums, np.nan), where=counts > 0)


def carried(known: Array, positions: Array, aligned: Array, closed: bool) -> Array:
    """(m, k) positions of landmarks on every curve, from those `known` on some, the rest NaN.

    Each goes through the (m, n) marks' positions. Alike curves have more say, by how near
    their (m, n, 2) aligned marks lie.
    """
    along, signs = _forward(positions, closed)
    steps, known = along.shape[1] - 1, known * signs
    if closed:
        known = along[:, :1] + (known - along[:, :1]) % 1
    # Carried on past both ends, for a landmark may lie beyond a free end.
    index = np.r_[-steps, : steps + 1, 2 * steps]
    along = np.hstack([along[:, :1] - 1, along, along[:, -1:] + 1])
    shapes, at_mark = aligned.reshape(len(aligned), -1), np.full(known.shape, np.nan)
    lengths = np.vecdot(shapes, shapes)
    for landmark in np.flatnonzero(~np.isnan(known).all(0)):
        sources = np.flatnonzero(~np.isnan(known[:, landmark]))
        sources = sources[some_rows(len(sources), MOST_SOURCES)]
        seen = np.array([np.interp(known[row, landmark], along[row], index) for row in sources])
        if closed:
            seen -= steps * np.rint((seen - seen[0]) / steps)
        apart = lengths[:, None] + lengths[sources] - 2 * shapes @ shapes[sources].T
        weights = 1 / np.maximum(apart, 1e-12 * lengths.mean())
        at_mark[:, landmark] = weights @ seen / weights.sum(1)
    marks = at_mark % steps if closed else at_mark
    found = np.array([np.interp(own, index, row) for own, row in zip(marks, along, strict=True)])
    return found * signs % 1 if closed else np.clip(found * signs, 0, 1)


def _forward(positions: Array, closed: bool) -> tuple[Array, Array]:
    """The positions times the (m, 1) signs that make them rise, once round if closed; the signs."""
    signs = np.sign(positions[:, -1:] - positions[:, :1])
    along = positions * signs
    return np.hstack([along, along[:, :1] + 1]) if closed else along, signs
