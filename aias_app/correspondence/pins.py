"""Landmarks as pins: each holds one mark on itself, on every curve that has it."""

from collections import Counter
from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np
from numpy.typing import NDArray

from aias_app.correspondence.tuning import DEFAULT_TUNING, Tuning
from aias_app.correspondence.warps import even
from aias_app.curves.curve import Array, Curve, Mask
from aias_app.curves.polyline import arc_lengths, project
from aias_app.errors import InputError

START = ""  # stands for the start that a person chose on a closed curve


@dataclass(frozen=True, eq=False)
class Pins:
    names: tuple[str, ...]
    indices: NDArray[np.intp]  # of the mark that each one holds
    rest: Array  # (count,) the warp of a typical curve, which passes through them

    def start(
        self, curves: Sequence[Curve], along: Array, warps: Array | None = None
    ) -> tuple[Array, Mask]:
        """The warps, by default `rest`, stretched to pass through the (m, pins) landmarks."""
        closed = curves[0].closed
        warps = np.tile(self.rest, (len(curves), 1)) if warps is None else warps.copy()
        pinned = np.zeros(warps.shape, dtype=bool)
        pinned[:, self.indices] = ~np.isnan(along)
        along = _in_order(curves, self.names, along, self.rest[self.indices])
        for row in np.flatnonzero(pinned.any(1)):
            has, warp = ~np.isnan(along[row]), warps[row]
            now, own = warp[self.indices[has]], along[row, has]
            if closed:
                warp += np.interp(warp, now, own - now, period=1)
            else:
                own = np.r_[min(warp[0], own[0]), own, max(warp[-1], own[-1])]
                warp[:] = np.interp(warp, np.r_[warp[0], now, warp[-1]], own)
        if closed:
            pinned[:, -1] = pinned[:, 0]
        return warps, pinned


def shared_landmarks(curves: Sequence[Curve], use_landmarks: bool) -> list[str]:
    """The names that can tie curves together."""
    counts = Counter(name for curve in curves if use_landmarks for name in curve.landmarks)
    chosen = curves[0].closed and any(curve.keep_start for curve in curves)
    return [START] * chosen + sorted(name for name, count in counts.items() if count > 1)


def landmark_positions(
    curves: Sequence[Curve], names: Sequence[str], tuning: Tuning = DEFAULT_TUNING
) -> Array:
    """(m, names) positions: NaN where a curve lacks the landmark, or it is not on the curve."""
    positions = np.full((len(curves), len(names)), np.nan)
    for row, curve in zip(positions, curves if names else (), strict=False):
        columns = [k for k, name in enumerate(names) if name in curve.landmarks]
        if columns:
            points = curve.points * curve.axes
            landmarks = [curve.landmarks[names[k]] for k in columns] * curve.axes
            found, distances = project(points, landmarks, curve.closed)
            near = distances <= tuning.on_the_curve * arc_lengths(points, curve.closed)[-1]
            row[columns] = np.where(near, found, np.nan)
        if curve.keep_start and START in names:
            row[names.index(START)] = 0
    return positions


def choose_pins(
    curves: Sequence[Curve], names: Sequence[str], t: Array, count: int, span: tuple[float, float]
) -> Pins:
    """Give each landmark a mark, from the (m, names) places on the mean at which it was seen."""
    closed = curves[0].closed
    seen = np.flatnonzero(~np.isnan(t).all(0))
    first, last = span
    if not len(seen):
        return Pins((), np.empty(0, np.intp), first + (last - first) * even(count))
    names, t = [names[k] for k in seen.tolist()], t[:, seen]
    if closed:
        middle = _circular_mean(t, axis=0)
        t = middle + _nearest_turn(t - middle)
    # The median tells which curve is out of order; the mean then keeps the marks even.
    _in_order(curves, names, t, np.nanmedian(t, axis=0))
    usual = np.nanmean(t, axis=0)
    if closed:
        first = usual[0] if names[0] == START else usual[(~np.isnan(t)).sum(0).argmax()]
        usual, last = first + (usual - first) % 1, first + 1
        order = np.argsort(usual, kind="stable")
        knots = np.r_[usual[order], last]
    else:
        half_a_step = (last - first) / (count - 1) / 2
        order = np.argsort(usual, kind="stable")
        order = order[(usual[order] > first + half_a_step) & (usual[order] < last - half_a_step)]
        knots = np.r_[first, usual[order], last]
    indices = _apportion(np.diff(knots), count - 1)
    rest = np.interp(np.arange(count), indices, knots)
    return Pins(tuple(names[k] for k in order), indices[int(not closed) : -1], rest)


def _circular_mean(turns: Array, axis: int) -> Array:
    return np.angle(np.nansum(np.exp(2j * np.pi * turns), axis=axis)) / (2 * np.pi)


def _nearest_turn(offsets: Array) -> Array:
    return offsets - np.rint(offsets)


def _apportion(lengths: Array, steps: int) -> NDArray[np.intp]:
    """Where each stretch starts when the steps are shared out so that the longest is least."""
    if len(lengths) > steps:
        raise InputError(f"{len(lengths)} landmarks need more marks than that: raise the marks")
    shares = np.ones(len(lengths), dtype=np.intp)
    for _ in range(steps - len(lengths)):
        shares[(lengths / shares).argmax()] += 1
    return np.r_[0, shares.cumsum()]


def _in_order(curves: Sequence[Curve], names: Sequence[str], along: Array, usual: Array) -> Array:
    """`along`, on closed curves in the turn nearest `usual`. Refuses landmarks out of order."""
    closed = curves[0].closed
    if closed:
        shift = _circular_mean(along - usual, axis=1)
        along = usual + shift[:, None] + _nearest_turn(along - usual - shift[:, None])
    turns = np.floor(usual) * closed
    order = np.argsort(usual - turns, kind="stable")
    for row in np.flatnonzero((~np.isnan(along)).sum(1) > 1).tolist():
        has = order[~np.isnan(along[row, order])]
        own = (along[row] - turns)[has]
        backward = np.flatnonzero(np.diff(own, append=own[0] + 1 if closed else np.inf) < -1e-9)
        if len(backward):
            wrong = dict.fromkeys(has[(k + step) % len(has)] for k in backward for step in (0, 1))
            which = ", ".join(names[k] or "the start" for k in wrong)
            raise InputError(
                f"{curves[row].name}: the landmarks {which} come in another order"
                " than on the other curves"
            )
    return along
