"""A finished search, in the form that a project keeps."""

import hashlib
from collections.abc import Iterator
from dataclasses import dataclass

import numpy as np
from numpy.typing import ArrayLike

from aias_app.correspondence.settings import Settings
from aias_app.curves.configuration import Configuration, Specimens, configurations
from aias_app.curves.curve import Array


@dataclass(frozen=True, eq=False)
class Run:
    name: str
    settings: Settings
    curves: tuple[str, ...]  # the names of the specimens
    fingerprint: str  # of the specimens that it ran on: another one means that the run is stale
    positions: tuple[Array, ...]  # for each structure, as in `Result`
    history: Array  # (steps, 3) seconds, description length and μ
    converged: bool


def fingerprint(specimens: Specimens) -> str:
    """A digest of everything about these specimens that a model can see.

    Where there is only one part, its name is no part of that.
    """
    ordered = sorted(configurations(specimens), key=lambda each: each.name)
    several = len({name for each in ordered for name in (*each.curves, *each.points)}) > 1
    digest = hashlib.sha256()
    for specimen in ordered:
        for words, numbers in _seen(specimen, several):
            # A name taken from a file's need not be valid Unicode.
            digest.update("\0".join(words).encode(errors="surrogatepass"))
            for each in numbers:
                digest.update(np.asarray(each, dtype="<f8").tobytes())
    return digest.hexdigest()


def _seen(specimen: Configuration, several: bool) -> Iterator[tuple[list[str], list[ArrayLike]]]:
    for curve in specimen.curves.values():
        landmarks = sorted(curve.landmarks)
        flags = (curve.closed, curve.mirrored, curve.keep_start, *curve.spacing, len(curve.points))
        places = [curve.landmarks[name] for name in landmarks]
        yield [curve.name, curve.unit, *landmarks], [flags, curve.points, places]
    if several:
        words = [specimen.name, specimen.unit, *specimen.curves, *specimen.points]
        yield words, [specimen.axes, list(specimen.points.values())]
