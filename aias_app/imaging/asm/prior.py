"""The shapes that the search may take: those seen in training, and slight bendings of them."""

from dataclasses import dataclass
from functools import cached_property

import numpy as np
from scipy import linalg

from aias_app.curves.alignment import Complex
from aias_app.curves.curve import Array

MARKS = 256
LENGTH = 1000.0  # of the mean outline, in the model's units

_MODES = 48
_LIMIT = 3.0  # standard deviations
# Bendings, as (reach, size) in units. They stand in for the shapes that a small set lacks.
_BENDINGS = ((150.0, 10.0), (40.0, 4.5))


@dataclass(frozen=True, eq=False)
class Prior:
    mean: Complex  # (MARKS,), centred
    modes: Complex  # (MARKS, modes), each one standard deviation long
    stability: Array  # (MARKS,), the weight of each mark in alignment; sums to 1

    def pose(self, marks: Complex) -> tuple[complex, complex]:
        """The factor and shift that take the mean nearest to these marks."""
        return similarity(self.mean, marks, self.stability)

    def fit(
        self, marks: Complex, which: np.ndarray, directions: Complex, moves: Array, errors: Array
    ) -> Complex:
        """The likeliest shape, given that marks `which` should move along unit `directions`.

        `moves` and their standard `errors` are in the units of `marks`. Nothing is said of a
        mark's place across its direction, so it is free to slide along the outline.
        """
        factor, shift = self.pose(marks)
        placed = factor * self.mean + shift
        design = (directions.conj()[:, None] * factor * self._basis[which]).real / errors[:, None]
        wanted = ((directions.conj() * (marks - placed)[which]).real + moves) / errors
        normal = design.T @ design + np.diag(self._precision)
        weights = np.linalg.solve(normal, design.T @ wanted)
        held = np.clip(weights[4:], -_LIMIT, _LIMIT)
        weights[:4] += np.linalg.solve(normal[:4, :4], normal[:4, 4:] @ (weights[4:] - held))
        weights[4:] = held
        return placed + factor * (self._basis @ weights)

    @cached_property
    def _basis(self) -> Complex:
        scaling = self.mean / np.sqrt(np.mean(np.abs(self.mean) ** 2))
        shift = np.ones(len(self.mean))
        return np.column_stack([scaling, 1j * scaling, shift, 1j * shift, self.modes])

    @cached_property
    def _precision(self) -> Array:
        """Pose is all but free: it is damped only so that a fit without evidence stays put."""
        return np.r_[np.full(4, 30.0**-2), np.ones(self.modes.shape[1])]


def learn_prior(shapes: Complex, closed: bool) -> Prior:
    """From (m, MARKS) corresponding marks, aligned with more weight on the steadier marks."""
    stability = np.full(shapes.shape[1], 1 / shapes.shape[1])
    mean = shapes[0]
    for _ in range(5):
        mean = mean - mean.mean()
        mean *= LENGTH / np.abs(np.diff(mean, append=mean[0] if closed else mean[-1])).sum()
        poses = np.array([similarity(mean, shape, stability) for shape in shapes])
        aligned = (shapes - poses[:, 1:]) / poses[:, :1]
        variance = np.mean(np.abs(aligned - mean) ** 2, 0)
        stability = 1 / (variance + variance.mean() + 1e-9)
        stability /= stability.sum()
        # The mean lies as the training shapes typically do, so that no turn is the usual turn.
        mean = aligned.mean(0) * np.exp(1j * np.angle(np.sign(poses[:, 0]).sum()))
    mean = aligned.mean(0)
    seen = np.hstack([(aligned - mean).real, (aligned - mean).imag])
    apart = np.abs(mean[:, None] - mean)
    bending = sum(size**2 * np.exp(-0.5 * (apart / reach) ** 2) for reach, size in _BENDINGS)
    covariance = seen.T @ seen / len(shapes) + np.kron(np.eye(2), bending) / np.sqrt(len(shapes))
    count = len(covariance)
    variances, vectors = linalg.eigh(covariance, subset_by_index=(count - _MODES, count - 1))
    modes = vectors * np.sqrt(np.maximum(variances, 0))
    return Prior(mean - mean.mean(), modes[: len(mean)] + 1j * modes[len(mean) :], stability)


def similarity(source: Complex, target: Complex, weights: Array) -> tuple[complex, complex]:
    """The factor and shift that take `source` nearest to `target`. The weights sum to 1."""
    centre = weights @ source
    factor = (weights * (source - centre).conj()) @ target / (weights @ abs(source - centre) ** 2)
    return complex(factor), complex(weights @ target - factor * centre)
