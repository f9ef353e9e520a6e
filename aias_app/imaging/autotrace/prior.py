"""The shapes that the search may take: the shape model's, and slight bendings of them."""

from collections.abc import Callable, Iterable
from dataclasses import dataclass
from functools import cached_property

import numpy as np
from scipy import linalg

from aias_app.curves.alignment import Complex, as_complex
from aias_app.curves.curve import Array
from aias_app.curves.topology import Topology
from aias_app.model.shape_model import ShapeModel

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

    mean, seen = _modelled(shapes, Topology.single(MARKS, closed), size)
    return Prior(mean, _modes(seen, _bending(mean, _BENDINGS), len(shapes)), _stability(seen))


def learn_joint_prior(shapes: Complex, topology: Topology) -> Prior:
    """Of a whole specimen. A few examples overstate how its parts go together, so each is freer."""
    mean, seen = _modelled(shapes, topology, lambda mean: mean.std() / _RADIUS)
    modes = [np.sqrt(_JOINT) * seen[:_JOINT_MODES].T]
    for names in filter(None, [*([part.name] for part in topology.structures), topology.points]):
        own = topology.mask(names)
        if names == topology.points:
            bending = _bending(mean[own], _POINT_BENDINGS)
        else:
            unit = np.abs(np.diff(mean[own])).sum() / LENGTH
            bending = unit**2 * _bending(mean[own] / unit, _BENDINGS) + _SHIFT**2
        alone = _modes(np.sqrt(1 - _JOINT) * seen[:, own], bending, len(shapes))
        modes.append(np.zeros((len(mean), alone.shape[1]), complex))
        modes[-1][own] = alone
    return Prior(mean, np.hstack(modes), _stability(seen))


def _modelled(
    shapes: Complex, topology: Topology, size: Callable[[Complex], float]
) -> tuple[Complex, Complex]:
    """The shape model's mean, at `size` 1, and its (k, marks) modes, a standard deviation long."""
    model = ShapeModel.fit(shapes, topology)
    mean, modes = as_complex(model.mean), as_complex(model.modes) * model.deviations[:, None]
    return mean / size(mean), modes / size(mean)


def _stability(modes: Complex) -> Array:
    """The steadier marks weigh more."""
    variance = np.sum(np.abs(modes) ** 2, 0)
    weights = 1 / (variance + variance.mean() + 1e-9)
    return weights / weights.sum()


def _bending(mean: Complex, bendings: Iterable[tuple[float, float]]) -> Array:
    apart = np.abs(mean[:, None] - mean)
    return np.sum([size**2 * np.exp(-0.5 * (apart / reach) ** 2) for reach, size in bendings], 0)


def _modes(seen: Complex, bending: Array, examples: int) -> Complex:
    """The modes that were seen, widened by bendings: the less, the more examples there were."""
    rows = np.hstack([seen.real, seen.imag])
    covariance = rows.T @ rows + np.kron(np.eye(2), bending) / np.sqrt(examples)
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
