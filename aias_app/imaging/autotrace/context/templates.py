"""Templates: the mean features on a small lattice round each mark, and how well a place matches.

They begin as means, so one film is enough, and any can be left out to see how the rest would have
done. More films then teach them to tell a mark's place from the places beside it.
"""

from dataclasses import dataclass

import numpy as np
from scipy.special import softmax

from aias_app.curves.alignment import Complex
from aias_app.curves.curve import Array
from aias_app.imaging.autotrace.context.views import View
from aias_app.imaging.autotrace.pyramid import Floats

GAP = 2  # steps between the entries of a template; its candidate places are one step apart


@dataclass(frozen=True, eq=False)
class Templates:
    marks: np.ndarray
    step: float  # in cells
    weights: Floats  # (marks, rows, columns, channels); a training film scores 1 on average

    def near(self, view: View, centres: Complex, axes: Complex, reach: tuple[int, int]) -> Array:
        """(marks, rows, columns): the score of each mark within `reach` steps of its centre.

        Columns follow each other along each mark's axis, which is a cell long.
        """
        return self.scores(self.read(view, centres, axes, reach))

    def read(self, view: View, centres: Complex, axes: Complex, reach: tuple[int, int]) -> Floats:
        """(marks, rows, columns, channels): the features that `near` needs."""
        rows, columns = self.weights.shape[1:3]
        offsets = lattice(reach[0] + GAP * (rows // 2), reach[1] + GAP * (columns // 2))
        return view.at(centres[:, None, None] + axes[:, None, None] * self.step * offsets)

    def scores(self, features: Floats) -> Array:
        count, rows, columns, channels = self.weights.shape
        flat = features.reshape(count, -1, channels)
        products = self.weights.reshape(count, -1, channels) @ flat.swapaxes(1, 2)
        return _summed(products.reshape(count, rows, columns, *features.shape[1:3]))

    def gradient(self, features: Floats, wanted: Array, sharpness: float) -> Floats:
        """By the weights, of the mean log chance of places drawn from (rows, columns) `wanted`."""
        count, rows, columns, channels = self.weights.shape
        chances = softmax(sharpness * self.scores(features), axis=(1, 2))
        spread = np.zeros((count, rows, columns, *features.shape[1:3]), features.dtype)
        for row, column in np.ndindex(rows, columns):
            corner = spread[:, row, column, GAP * row :, GAP * column :]
            corner[:, : len(wanted), : wanted.shape[1]] = sharpness * (wanted - chances)
        flat = spread.reshape(count, rows * columns, -1) @ features.reshape(count, -1, channels)
        return flat.reshape(self.weights.shape)

    def everywhere(self, features: Floats) -> Array:
        """(marks, rows, columns): the scores all over a grid of features a step apart."""
        rows, columns, channels = self.weights.shape[1:]
        products = self.weights.reshape(-1, channels) @ features.reshape(-1, channels).T
        products = products.reshape(-1, rows, columns, *features.shape[:2])
        margins = [(0, 0)] * 3 + [(GAP * (count // 2),) * 2 for count in (rows, columns)]
        return _summed(np.pad(products, margins))


def lattice(rows: int, columns: int) -> Complex:
    """The whole offsets within this many rows and columns."""
    return np.arange(-columns, columns + 1) + 1j * np.arange(-rows, rows + 1)[:, None]


def _summed(products: Floats) -> Array:
    _, rows, columns, height, width = products.shape
    height, width = height - GAP * (rows - 1), width - GAP * (columns - 1)
    scores = np.zeros((len(products), height, width))
    for row, column in np.ndindex(rows, columns):
        scores += products[:, row, column, GAP * row :, GAP * column :][:, :height, :width]
    return scores
