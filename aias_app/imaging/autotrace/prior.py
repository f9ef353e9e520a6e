"""The shapes that the search may take: those seen in training, and slight bendings of them."""

from collections.abc import Callable, Iterable
from dataclasses import dataclass
from functools import cached_property

import numpy as np
from scipy import linalg

from aias_app.curves.alignment import Complex
from aias_app.curves.curve import Array
from aias_app.curves.topology import Topology

MARKS = 256  # on each structure
LENGTH = 1000.0  # of the mean outline, in the model's units

_MODES = 48
_LIMIT = 3.0  # standard deviations
# Bendings, as (reach, size) in units. They stand in for the shapes that a small set lacks.
_BENDINGS = ((150.0, 10.0), (40.0, 4.5))
_RADIUS = 150.0  # the root mean square of a mean of several parts, in units
_POINT_BENDINGS = ((200.0, 14.0), (60.0, 10.0), (1.0, 10.0))
_SHIFT = 8.0  # units by which a structure may move against the rest, beyond what was seen
_JOINT_MODES = 24
_JOINT = 0.5  # the share of the variance seen in which the parts move together

# Marks, the unit direction and the distance that each should move, and the standard error of that.
Wish = tuple[np.ndarray, Complex, Array, Array]


@dataclass(frozen=True, eq=False)
class Prior:
    mean: Complex  # (marks,), centred
    modes: Complex  # (marks, modes), each one standard deviation long
    stability: Array  # (marks,), the weight of each mark in alignment; sums to 1

    def pose(self, marks: Complex) -> tuple[complex, complex]:
        """The factor and shift that take the mean nearest to these marks."""
        return similarity(self.mean, marks, self.stability)

    def fit(self, marks: Complex, wishes: Iterable[Wish]) -> Complex:
        """The likeliest shape, given these wishes, whose lengths are in the units of `marks`.

        A wish says nothing of a mark's place across its direction, so it may slide that way.
        """
        which, directions, moves, errors = map(np.concatenate, zip(*wishes, strict=True))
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
    """Of one structure, from (m, MARKS) corresponding marks."""

    def size(mean: Complex) -> float:
        return np.abs(np.diff(mean, append=mean[0] if closed else mean[-1])).sum() / LENGTH

    mean, aligned, stability = _aligned(shapes, size)
    modes = _modes(aligned - mean, _bending(mean, _BENDINGS))
    return Prior(mean - mean.mean(), modes, stability)


def learn_joint_prior(shapes: Complex, topology: Topology) -> Prior:
    """Of a whole specimen. A few examples overstate how its parts go together, so each is freer."""
    mean, aligned, stability = _aligned(shapes, lambda mean: mean.std() / _RADIUS)
    seen = aligned - mean
    _, spreads, axes = np.linalg.svd(np.hstack([seen.real, seen.imag]), full_matrices=False)
    together = (axes.T * spreads)[:, :_JOINT_MODES] * np.sqrt(_JOINT / len(shapes))
    modes = [together[: len(mean)] + 1j * together[len(mean) :]]
    for names in filter(None, [*([part.name] for part in topology.structures), topology.points]):
        own = topology.mask(names)
        if names == topology.points:
            bending = _bending(mean[own], _POINT_BENDINGS)
        else:
            unit = np.abs(np.diff(mean[own])).sum() / LENGTH
            bending = unit**2 * _bending(mean[own] / unit, _BENDINGS) + _SHIFT**2
        alone = _modes(np.sqrt(1 - _JOINT) * seen[:, own], bending)
        modes.append(np.zeros((len(mean), alone.shape[1]), complex))
        modes[-1][own] = alone
    return Prior(mean - mean.mean(), np.hstack(modes), stability)


def _aligned(shapes: Complex, size: Callable[[Complex], float]) -> tuple[Complex, Complex, Array]:
    """The mean, of `size` 1, the shapes on it, and the marks' weights: the steadier weigh more."""
    stability = np.full(shapes.shape[1], 1 / shapes.shape[1])
    mean = shapes[0]
    for _ in range(5):
        mean = (mean - mean.mean()) / size(mean)
        poses = np.array([similarity(mean, shape, stability) for shape in shapes])
        aligned = (shapes - poses[:, 1:]) / poses[:, :1]
        variance = np.mean(np.abs(aligned - mean) ** 2, 0)
        stability = 1 / (variance + variance.mean() + 1e-9)
        stability /= stability.sum()
        # The mean lies as the training shapes typically do, so that no turn is the usual turn.
        mean = aligned.mean(0) * np.exp(1j * np.angle(np.sign(poses[:, 0]).sum()))
    return aligned.mean(0), aligned, stability


def _bending(mean: Complex, bendings: Iterable[tuple[float, float]]) -> Array:
    apart = np.abs(mean[:, None] - mean)
    return np.sum([size**2 * np.exp(-0.5 * (apart / reach) ** 2) for reach, size in bendings], 0)


def _modes(deviations: Complex, bending: Array) -> Complex:
    seen = np.hstack([deviations.real, deviations.imag])
    covariance = seen.T @ seen / len(seen) + np.kron(np.eye(2), bending) / np.sqrt(len(seen))
    count = len(covariance)
    variances, vectors = linalg.eigh(
        covariance, subset_by_index=(max(count - _MODES, 0), count - 1)
    )
    modes = vectors * np.sqrt(np.maximum(variances, 0))
    return modes[: count // 2] + 1j * modes[count // 2 :]


def similarity(source: Complex, target: Complex, weights: Array) -> tuple[complex, complex]:
    """The factor and shift that take `source` nearest to `target`. The weights sum to 1."""
    centre = weights @ source
    factor = (weights * (source - centre).conj()) @ target / (weights @ abs(source - centre) ** 2)
    return complex(factor), complex(weights @ target - factor * centre)
