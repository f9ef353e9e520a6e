"""A small network that says at which of the offsets round each mark the mark lies.

One layer of filters serves all marks, so that a handful of images can train it. Each mark weighs
the filters in its own way, on a small lattice of places.
"""

from collections.abc import Callable
from dataclasses import dataclass

import numpy as np
from scipy.special import softmax

from aias_app.curves.curve import Array
from aias_app.imaging.autotrace.pyramid import Floats

GAP = 2  # steps between the places of a lattice; offsets are one step apart

_RATE = 0.01
_DECAY = 0.5

# Features, and the (marks, rows, columns) chances of the offsets: zero where nothing is known.
Lesson = tuple[Floats, Floats]


@dataclass(frozen=True, eq=False)
class Expert:
    """It reads (marks, rows, columns, features): the offsets, and as far beyond as its lattice."""

    filters: Floats  # (features, filters)
    biases: Floats  # (marks, filters)
    weights: Floats  # (marks, rows, columns, filters)

    def scores(self, features: Floats) -> Floats:
        """(marks, rows, columns): the log odds of each offset."""
        return matched(self.weights, self._hidden(features))

    def gradient(self, features: Floats, wanted: Floats) -> tuple[Floats, Floats, Floats]:
        """Of the cross-entropy with the wanted chances, by the filters, biases and weights."""
        hidden, (count, rows, columns, filters) = self._hidden(features), self.weights.shape
        chances = softmax(matched(self.weights, hidden), axis=(1, 2))
        miss = chances * wanted.sum((1, 2), keepdims=True) - wanted
        spread = np.zeros((count, rows, columns, *hidden.shape[1:3]), miss.dtype)
        for row, column in np.ndindex(rows, columns):
            corner = spread[:, row, column, GAP * row :, GAP * column :]
            corner[:, : miss.shape[1], : miss.shape[2]] = miss
        spread, flat = spread.reshape(count, rows * columns, -1), hidden.reshape(count, -1, filters)
        of_hidden = spread.swapaxes(1, 2) @ self.weights.reshape(count, -1, filters)
        of_hidden *= flat > 0
        return (
            features.reshape(-1, len(self.filters)).T @ of_hidden.reshape(-1, filters),
            np.einsum("mpf->mf", of_hidden),
            (spread @ flat).reshape(self.weights.shape),
        )

    def _hidden(self, features: Floats) -> Floats:
        hidden = np.tensordot(features, self.filters, 1)
        hidden += self.biases[:, None, None]
        return np.maximum(hidden, 0, out=hidden)


def matched(weights: Floats, features: Floats) -> Floats:
    """(marks, rows, columns): each mark's lattice of weights, on its features at each offset."""
    count, rows, columns, channels = weights.shape
    flat = features.reshape(count, -1, channels)
    products = weights.reshape(count, -1, channels) @ flat.swapaxes(1, 2)
    return summed(products.reshape(count, rows, columns, *features.shape[1:3]))


def summed(products: Floats) -> Floats:
    """Over a lattice's rows and columns, from (marks, rows, columns, height, width)."""
    _, rows, columns, height, width = products.shape
    height, width = height - GAP * (rows - 1), width - GAP * (columns - 1)
    scores = np.zeros((len(products), height, width), products.dtype)
    for row, column in np.ndindex(rows, columns):
        scores += products[:, row, column, GAP * row :, GAP * column :][:, :height, :width]
    return scores


def learn_expert(
    draw: Callable[[], Lesson], blend: Array, width: int, steps: int, random: np.random.Generator
) -> Expert:
    """With `width` filters, by Adam. Each mark's values are its `blend` of some sources."""
    seen, wanted = (np.array(each.shape) for each in draw())
    lattice, features = 1 + (seen[1:3] - wanted[1:]) // GAP, seen[3]
    blend, sources = blend.astype(np.float32), blend.shape[1]
    values = np.zeros((features + (1 + lattice.prod()) * sources, width), np.float32)
    filters, biases, weights = np.split(values, [features, features + sources])
    weights = weights.reshape(sources, *lattice, width)
    filters[:] = random.normal(0, features**-0.5, filters.shape)
    weights[0] = random.normal(0, 0.1 / lattice.prod() ** 0.5, weights.shape[1:])

    def expert() -> Expert:
        return Expert(filters, blend @ biases, np.tensordot(blend, weights, 1))

    momentum, energy = np.zeros_like(values), np.zeros_like(values)
    for step in range(steps):
        of_filters, *of_marks = expert().gradient(*draw())
        of_sources = (np.tensordot(blend.T, each, 1).reshape(-1, width) for each in of_marks)
        gradient = np.vstack([of_filters, *of_sources])
        momentum += 0.1 * (gradient - momentum)
        energy += max(0.01, 1 / (step + 1)) * (gradient**2 - energy)
        rate = _RATE * min(1, 2 * (1 - step / steps))
        values -= rate * (momentum / (np.sqrt(energy) + 1e-6) + _DECAY * values)
    return expert()
