"""Circles, and fitting them. Points are complex numbers."""

from dataclasses import dataclass

import numpy as np

from aias_app.curves.alignment import Complex
from aias_app.curves.curve import Array


@dataclass(frozen=True)
class Circle:
    centre: complex
    radius: float

    @property
    def rim(self) -> Complex:
        return self.centre + self.radius * np.exp(2j * np.pi * np.linspace(0, 1, 97))

    def radii(self, points: Complex) -> Array:
        """Each point's distance from the centre, in radii."""
        return np.abs(points - self.centre) / self.radius

    def stray(self, points: Complex, weights: Array) -> float:
        """The root mean square distance of points from the circle, in radii."""
        return float(np.sqrt(np.average((self.radii(points) - 1) ** 2, weights=weights)))


def fit_circle(arc: Complex, trust: Array | None = None) -> Circle:
    """The least-squares circle, with less weight on what stands out from the rest."""
    weights = trust = np.ones(len(arc)) if trust is None else trust
    for _ in range(4):
        centre = complex(algebraic_centres(arc, weights))
        lengths = np.abs(arc - centre)
        radius = float(lengths @ weights / weights.sum())
        misses = np.abs(lengths - radius)
        usual = max(2.5 * misses @ weights / weights.sum(), 1e-3 * radius)
        weights = trust / (1 + (misses / usual) ** 2)
    return Circle(centre, radius)


def algebraic_centres(arcs: Complex, weights: Array) -> Complex:
    """The centres of the algebraic least-squares circles through (..., n) points."""
    weights = weights / weights.sum()
    means = arcs @ weights
    offsets = arcs - means[..., None]
    squares = offsets.real**2 + offsets.imag**2
    size, stretch, skew = squares @ weights, offsets**2 @ weights, (squares * offsets) @ weights
    # Straight stretches have no circle: they get their mean, about which they sweep no arc.
    determinant = np.maximum(size**2 - np.abs(stretch) ** 2, 1e-9 * size**2 + 1e-300)
    return means + (size * skew - stretch * skew.conj()) / determinant
