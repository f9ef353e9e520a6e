"""Description length, Thodberg's measure of how compact a shape model is."""

import numpy as np

from aias_app.correspondence.objective import Objective, Pullback, Spread
from aias_app.correspondence.tracks import ALL, Rows
from aias_app.curves.alignment import Complex, as_vectors, centre, procrustes, size
from aias_app.curves.curve import Array
from aias_app.curves.pca import eigenvalues, principal_axes

CUT_OFF = 0.003  # the standard deviation below which a mode counts as noise


def code_length(variances: Array, cut_off: float = CUT_OFF) -> Array:
    """The description length of modes with these (..., k) variances."""
    ratios = variances / cut_off**2
    return (np.log(np.maximum(ratios, 1)) + np.minimum(ratios, 1)).sum(-1)


def description_length(marks: Complex) -> float:
    """Of (m, n) marks, once aligned."""
    shapes = as_vectors(procrustes(marks))
    return float(code_length(eigenvalues(shapes - shapes.mean(0)) / len(shapes)))


class DescriptionLength(Objective):
    """m level² times the description length with the cut-off `level`.

    Shapes are rotated to the tracks' template, which stays put, so that the gradient is exact.
    """

    def _aligned(self, positions: Array, rows: Rows = ALL) -> tuple[Complex, Complex, Array]:
        marks, slopes = self._tracks.table.at(positions, rows)
        marks = centre(marks)
        overlap = (marks @ self._tracks.reference(marks.shape[1]).conj())[:, None]
        sizes, closeness = size(marks), np.abs(overlap)
        pose = overlap.conj() / (closeness * sizes)
        return marks * pose, slopes * pose, closeness / sizes

    def features(self, positions: Array, rows: Rows = ALL) -> tuple[Array, Pullback]:
        shapes, slopes, closeness = self._aligned(positions, rows)

        def pull_back(gradient: Array) -> Array:
            pull = gradient[0].view(complex)
            # Scaling and turning take up what pulls along the shape and across it.
            along = np.vecdot(shapes, pull)[:, None]
            reference = self._tracks.reference(shapes.shape[1])
            pull = pull - along.real * shapes - (1j * along.imag / closeness) * reference
            return (pull.conj() * slopes).real

        return as_vectors(shapes)[None], pull_back

    def fit(self, features: Array) -> tuple[float, Spread]:
        mean = features[0].mean(0)
        floor = features.shape[1] * self._level**2
        values, axes = principal_axes(features[0] - mean, floor)
        excused = axes * np.sqrt(1 - floor / values[: len(axes), None])
        return floor * float(code_length(values / floor, 1)), Spread(mean, excused)

    def normal_matrix(self, positions: Array, basis: Array, spread: Spread) -> Array:
        slopes = self._aligned(positions)[1]
        tangent = slopes.mean(0)
        mean = spread.mean.view(complex)
        poses = np.vstack([np.outer([1, 1j], mean), np.outer([1, 1j], np.full_like(mean, 1))])
        poses = as_vectors(poses / size(poses))
        # What a mode shares with a pose must not be taken off twice.
        free = np.vstack([spread.excused - spread.excused @ poses.T @ poses, poses]).view(complex)
        absorbed = (free.conj() * tangent).real @ basis.T
        return (basis * (np.abs(slopes) ** 2).mean(0)) @ basis.T - absorbed.T @ absorbed
