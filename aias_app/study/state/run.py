"""A finished search, in the form that a project keeps."""

import hashlib
from collections.abc import Iterable
from dataclasses import dataclass

import numpy as np

from aias_app.correspondence.settings import Settings
from aias_app.curves.curve import Array, Curve


@dataclass(frozen=True, eq=False)
class Run:
    name: str
    settings: Settings
    curves: tuple[str, ...]
    fingerprint: str  # of the curves that it ran on: another one means that the run is stale
    positions: Array  # as in `Result`
    history: Array  # (steps, 3) seconds, description length and μ
    converged: bool


def fingerprint(curves: Iterable[Curve]) -> str:
    """A digest of everything about these curves that a search can see."""
    digest = hashlib.sha256()
    for curve in sorted(curves, key=lambda curve: curve.name):
        landmarks = sorted(curve.landmarks)
        flags = (curve.closed, curve.mirrored, curve.keep_start, *curve.spacing, len(curve.points))
        words = "\0".join([curve.name, curve.unit, *landmarks])
        # A name taken from a file's need not be valid Unicode.
        digest.update(words.encode(errors="surrogatepass"))
        for numbers in (flags, curve.points, [curve.landmarks[name] for name in landmarks]):
            digest.update(np.asarray(numbers, dtype="<f8").tobytes())
    return digest.hexdigest()
