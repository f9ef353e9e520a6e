"""Templates: the mean features on a small lattice round each mark, and how well a place matches.

They are means, so one film is enough, and any can be left out to see how the rest would have
done. Beside a fine one, an expert learns to tell a mark's place from the places round it.
"""

from dataclasses import dataclass

import numpy as np

from aias_app.curves.alignment import Complex
from aias_app.imaging.autotrace.context.views import View
from aias_app.imaging.autotrace.expert import GAP, Expert, matched, summed
from aias_app.imaging.autotrace.pyramid import Floats

_EXPERT_SHARE = 0.55  # of the log odds


@dataclass(frozen=True, eq=False)
class Templates:
    marks: np.ndarray
    step: float  # in cells, between candidate places; its entries are `GAP` steps apart
    weights: Floats  # (marks, rows, columns, channels); a training film scores 1 on average
    expert: Expert | None = None  # reads the same lattice

    def near(
        self,
        view: View,
        centres: Complex,
        axes: Complex,
        reach: tuple[int, int],
        sharpness: float = 1.0,
    ) -> Floats:
        """(marks, rows, columns): the log odds of each mark within `reach` steps of its centre.

        Columns follow each other along each mark's axis, which is a cell long. `sharpness` is the
        log odds that a score of 1 is worth.
        """
        rows, columns = self.weights.shape[1:3]
        offsets = lattice(reach[0] + GAP * (rows // 2), reach[1] + GAP * (columns // 2))
        features = view.at(centres[:, None, None] + axes[:, None, None] * self.step * offsets)
        odds = sharpness * matched(self.weights, features)
        if self.expert:
            odds += _EXPERT_SHARE * (self.expert.scores(features) - odds)
        return odds

    def everywhere(self, features: Floats) -> Floats:
        """(marks, rows, columns): the scores all over a grid of features a step apart."""
        rows, columns, channels = self.weights.shape[1:]
        products = self.weights.reshape(-1, channels) @ features.reshape(-1, channels).T
        products = products.reshape(-1, rows, columns, *features.shape[:2])
        margins = [(0, 0)] * 3 + [(GAP * (count // 2),) * 2 for count in (rows, columns)]
        return summed(np.pad(products, margins))


def lattice(rows: int, columns: int) -> Complex:
    """The whole offsets within this many rows and columns."""
    return np.arange(-columns, columns + 1) + 1j * np.arange(-rows, rows + 1)[:, None]
