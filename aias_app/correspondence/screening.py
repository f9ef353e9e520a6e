"""Checking a set of curves, and choosing those that are searched together."""

import hashlib
import heapq
from collections import Counter
from collections.abc import Sequence
from statistics import median  # NumPy's imports a large module on first use

from aias_app.correspondence.orientation import Orientation
from aias_app.curves.curve import Curve, Mask, defect
from aias_app.errors import InputError
from aias_app.words import listed

FEWEST_CURVES = 3
# A misfit is this many times farther from the mean than the median curve, and at least this far.
_MISFIT_RATIO, _MISFIT_DISTANCE = 4.5, 0.2
_MISFIT_GAP = 1.5  # and this many times farther than any other: many species make a long tail
_MOST_MISFITS = 0.2  # a larger share is a second kind of shape, not a few mistakes


def check_curves(curves: Sequence[Curve], fewest: int, same_unit: bool) -> None:
    """Refuse a set that cannot be modelled, naming the curves at fault."""
    if len(curves) < fewest:
        found = f": {listed([curve.name for curve in curves])}" if curves else ""
        raise InputError(f"too few curves: {fewest} or more are needed, not {len(curves)}{found}")
    for curve in curves:
        if problem := defect(curve.points):
            raise InputError(f"{curve.name} {problem}")
    name, count = Counter(curve.name for curve in curves).most_common(1)[0]
    if count > 1:
        raise InputError(f"{count} curves are named {name}")
    kinds = ["closed" if curve.closed else "open" for curve in curves]
    _refuse_a_mix(curves, kinds, "open and closed curves cannot share a model")
    if same_unit:
        units = [f"in {curve.unit}" for curve in curves]
        _refuse_a_mix(curves, units, "rigid alignment keeps size, so it needs one unit")


def _refuse_a_mix(curves: Sequence[Curve], kinds: list[str], why: str) -> None:
    (usual, _), *others = Counter(kinds).most_common()
    if others:
        odd = [curve.name for curve, kind in zip(curves, kinds, strict=True) if kind != usual]
        raise InputError(f"{why}: most are {usual}, but not {listed(odd)}")


def sample(curves: Sequence[Curve], most: int) -> list[Curve]:
    """Up to `most` curves, by name. They are picked by a hash of the name, so that sets which
    share most names share most of their samples."""
    if len(curves) > most:
        curves = heapq.nsmallest(most, curves, key=lambda curve: _hash(curve.name))
    return sorted(curves, key=lambda curve: curve.name)


def _hash(name: str) -> bytes:
    return hashlib.blake2s(name.encode(errors="surrogatepass")).digest()


def misfit_distance(orientation: Orientation) -> float:
    """The distance from the template past which a curve is grossly unlike the rest.

    No curve lies past 1.
    """
    distances = sorted(orientation.distances.tolist())
    limit = max(_MISFIT_RATIO * median(distances), _MISFIT_DISTANCE)
    for distance in distances:
        if distance <= limit:
            limit = max(limit, _MISFIT_GAP * distance)
    return limit if (orientation.distances > limit).mean() <= _MOST_MISFITS else 1.0


def misfits(orientation: Orientation) -> Mask:
    return orientation.distances > misfit_distance(orientation)
