"""What is left of a shape once a smooth deformation of the plane has explained what it can.

Marks that slide to lessen it are the sliding semilandmarks of morphometrics, which go by a
thin-plate spline's bending energy. It places marks where an outline has few distinct bends.
"""

from dataclasses import dataclass

import numpy as np

from aias_app.curves.alignment import Complex
from aias_app.curves.curve import Array

_RIDGE = 1e-9  # a template may pass through one place twice


@dataclass(frozen=True, eq=False)
class Deformation:
    """A smoothing thin-plate spline from a template's n marks, with k coefficients."""

    basis: Array  # (k, n)
    fit: Array  # (n, k), from values at the marks to coefficients

    @classmethod
    def of(cls, marks: Complex, centres: Complex, smoothing: float) -> "Deformation":
        """The marks and the spline's centres lie on a template of unit RMS radius."""
        basis, at_centres = _basis(marks, centres), _basis(centres, centres)
        count, size = len(centres), len(basis)
        # The last three rows and columns keep the kernels' part free of any affine map.
        system = np.diag(np.append(np.full(size, _RIDGE), np.zeros(3)))
        system[:size, :size] += basis @ basis.T / len(marks)
        system[:count, :count] += smoothing * at_centres[:count]
        system[size:, :count] = at_centres[count:]
        system[:count, size:] = at_centres[count:].T
        return cls(basis, basis.T @ np.linalg.inv(system)[:size, :size] / len(marks))

    def residual(self, values: Array) -> Array:
        """Of (..., n) coordinates. The map is linear, and its own transpose."""
        rows = values.reshape(-1, values.shape[-1])
        return (rows - rows @ self.fit @ self.basis).reshape(values.shape)


def _basis(points: Complex, centres: Complex) -> Array:
    offsets = points - centres[:, None]
    squared = offsets.real**2 + offsets.imag**2
    kernels = squared / 2 * np.log(squared + 1e-300)
    return np.vstack([kernels, np.ones(len(points)), points.real, points.imag])
