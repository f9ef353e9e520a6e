"""The proximity measure μ of Ericsson and Åström's affine invariant active shape.

Every curve's space holds the constant function, so that is taken out by centring, and the
common space has n - 1 further dimensions.
"""

import numpy as np

from aias_app.correspondence.objective import Objective, Pullback, Spread
from aias_app.correspondence.settings import MIN_DIMENSION
from aias_app.correspondence.tracks import ALL, Rows
from aias_app.curves.alignment import Complex, centre
from aias_app.curves.curve import Array
from aias_app.curves.pca import eigenvalues, principal_axes

MOST_CHOSEN = 10
_UNEXPLAINED = 0.0036  # μ a curve, of the 2 that its basis holds
_NOTHING = 1e-12


def orthonormal(marks: Complex) -> tuple[Complex, Complex, Complex]:
    """(m, n) marks mapped so that their x and y are orthonormal, and a, b of that map a z + b z̄."""
    centred = centre(marks)
    power = np.vecdot(centred, centred).real[:, None]
    stretch = np.vecdot(centred.conj(), centred)[:, None] / power
    root = np.sqrt(np.maximum(1 - np.abs(stretch) ** 2, _NOTHING))
    a = np.sqrt((1 + root) / power) / root
    b = -a * stretch / (1 + root)
    return a * centred + b * centred.conj(), a, b


def _xy(numbers: Complex) -> Array:
    return np.stack([numbers.real, numbers.imag])


def spectrum(marks: Complex) -> Array:
    """How much of the curves' bases each further dimension holds, largest first."""
    return eigenvalues(_xy(orthonormal(marks)[0]).reshape(-1, marks.shape[1]))


def proximity(marks: Complex, dimension: int) -> float:
    """μ of (m, n) marks: the squared distance of their bases from the best common space."""
    return float(spectrum(marks)[dimension - 1 :].sum())


def enough_dimensions(marks: Complex) -> int:
    """The least n that leaves little unexplained. More would start to absorb misalignment."""
    unexplained = spectrum(marks)[::-1].cumsum()[::-1] / len(marks)
    return int(
        np.clip(1 + np.count_nonzero(unexplained > _UNEXPLAINED), MIN_DIMENSION, MOST_CHOSEN)
    )


class Proximity(Objective):
    """μ, with n = `level`."""

    def _bases(self, positions: Array, rows: Rows = ALL) -> tuple[Array, Array]:
        marks, slopes = self._tracks.table.at(positions, rows)
        bases, a, b = orthonormal(marks)
        return _xy(bases), _xy(a * slopes + b * slopes.conj())

    def features(self, positions: Array, rows: Rows = ALL) -> tuple[Array, Pullback]:
        bases, slopes = self._bases(positions, rows)

        def pull_back(gradient: Array) -> Array:
            # The basis is made orthonormal afresh, which undoes any move within its own span.
            within = np.vecdot(gradient[:, None], bases)[..., None]
            return ((gradient - within[:, 0] * bases[0] - within[:, 1] * bases[1]) * slopes).sum(0)

        return bases, pull_back

    def fit(self, features: Array) -> tuple[float, Spread]:
        rows = features.reshape(-1, features.shape[-1])
        values, axes = principal_axes(rows, _NOTHING * len(rows), most=int(self._level) - 1)
        return float(values[len(axes) :].sum()), Spread(np.zeros(rows.shape[1]), axes)

    def normal_matrix(self, positions: Array, basis: Array, spread: Spread) -> Array:
        slopes = self._bases(positions)[1].reshape(-1, positions.shape[1])
        outside = np.eye(positions.shape[1]) - spread.excused.T @ spread.excused
        return basis @ (outside * (slopes.T @ slopes)) @ basis.T / len(positions)
