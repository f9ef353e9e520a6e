"""Local appearance: a small network that says where along each profile the outline lies.

One layer of filters serves the whole outline, so that a handful of images can train it. How the
filters are weighed changes smoothly from mark to mark.
"""

from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np

from aias_app.imaging.autotrace.edges.samples import Sample
from aias_app.imaging.autotrace.edges.strip import patches, smooth
from aias_app.imaging.autotrace.pyramid import Floats

_FILTERS = 32
_RATE = 0.01
_DECAY = 0.5
_SHARING = 0.018  # marks this share of the outline apart learn from each other


@dataclass(frozen=True, eq=False)
class Expert:
    filters: Floats  # (features, filters)
    biases: Floats  # (rows, filters)
    weights: Floats  # (rows, filters)

    def chances(self, texture: Floats, closed: bool) -> Floats:
        """(rows, offsets): the probability that the outline crosses each row at each offset."""
        return self._forward(patches(texture, closed))[1]

    def _forward(self, features: Floats) -> tuple[Floats, Floats]:
        hidden = features.reshape(-1, features.shape[2]) @ self.filters
        hidden = hidden.reshape(*features.shape[:2], -1)
        hidden += self.biases[:, None]
        np.maximum(hidden, 0, out=hidden)
        scores = (hidden @ self.weights[:, :, None])[..., 0]
        odds = np.exp(scores - scores.max(1, keepdims=True))
        return hidden, odds / odds.sum(1, keepdims=True)


def learn_expert(
    samples: Sequence[Sample], closed: bool, steps: int, random: np.random.Generator
) -> Expert:
    """Minimise the cross-entropy of the true offsets with Adam, a sample a step."""
    rows, _, features = patches(samples[0].texture, closed).shape
    # Each mark's values are a part common to all plus a blend of its neighbours' own.
    knots = smooth(np.eye(rows), _SHARING * rows, closed)[:, :: rows // 64]
    blend = np.c_[np.ones(rows), 2 * knots / knots.sum(1, keepdims=True)].astype(np.float32)
    values = np.zeros((features + 2 * blend.shape[1], _FILTERS), np.float32)
    filters, biases, weights = np.split(values, [features, features + blend.shape[1]])
    filters[:] = random.normal(0, features**-0.5, filters.shape)
    weights[0] = random.normal(0, 0.1, _FILTERS)
    momentum, energy = np.zeros_like(values), np.zeros_like(values)
    for step in range(steps):
        sample = samples[int(random.integers(len(samples)))]
        expert = Expert(filters, blend @ biases, blend @ weights)
        of_filters, of_biases, of_weights = gradient_of(expert, sample, closed)
        gradient = np.vstack([of_filters, blend.T @ of_biases, blend.T @ of_weights])
        momentum += 0.1 * (gradient - momentum)
        energy += max(0.01, 1 / (step + 1)) * (gradient**2 - energy)
        rate = _RATE * min(1, 2 * (1 - step / steps))
        values -= rate * (momentum / (np.sqrt(energy) + 1e-6) + _DECAY * values)
    return Expert(filters, blend @ biases, blend @ weights)


def gradient_of(expert: Expert, sample: Sample, closed: bool) -> tuple[Floats, Floats, Floats]:
    features = patches(sample.texture, closed)
    hidden, chances = expert._forward(features)
    miss = chances * sample.chances.sum(1, keepdims=True) - sample.chances
    of_weights = (miss[:, None] @ hidden)[:, 0]
    active = (hidden > 0).astype(np.float32)
    of_biases = (miss[:, None] @ active)[:, 0] * expert.weights
    active *= miss[..., None]
    active *= expert.weights[:, None]
    of_filters = features.reshape(-1, features.shape[2]).T @ active.reshape(-1, active.shape[2])
    return of_filters, of_biases, of_weights
