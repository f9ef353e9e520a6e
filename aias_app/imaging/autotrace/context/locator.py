"""The pose at which the marks of a shape lie on the best of their scores."""

from collections.abc import Iterator
from dataclasses import dataclass
from itertools import islice

import numpy as np
from numpy.lib.stride_tricks import sliding_window_view

from aias_app.curves.alignment import Complex
from aias_app.curves.curve import Array
from aias_app.imaging.autotrace.context.habit import Habit
from aias_app.imaging.autotrace.context.templates import Templates
from aias_app.imaging.autotrace.context.views import View, Window
from aias_app.imaging.autotrace.pyramid import Extent, Floats, Pyramid

PER_CELL = 2  # places at which marks are scored


@dataclass(frozen=True)
class Pose:
    score: float
    factor: complex
    shift: complex
    mirrored: bool
    familiarity: float

    @property
    def merit(self) -> float:
        return self.score * self.familiarity


@dataclass(frozen=True, eq=False)
class Locator:
    """It looks at the whole image, coarsely."""

    templates: tuple[Templates, Templates]  # of the model's side, and of its mirror image
    sizes: Array  # the least and the greatest factor in training, over the size of its image
    cells: int  # in a view of the whole image
    habit: Habit

    def poses(
        self, view: View, extent: Extent, mean: Complex, factors: Complex, count: int
    ) -> list[Pose]:
        """The best `count` places for either side, best first. `factors` turn with the view."""
        grid, poses = view.window.grid(PER_CELL), []
        features, turn = view.at(grid), np.sign(view.window.cell)
        for mirrored, templates in zip((False, True), self.templates, strict=True):
            scores, shape = templates.everywhere(features), mean[templates.marks]
            if mirrored:
                scores, grid, turn = scores[..., ::-1], -grid[:, ::-1].conj(), 1 / turn
            familiarity = self.habit.familiarity(grid, mirrored, extent)
            found = best_poses(scores, grid, shape, factors * turn, familiarity)
            for score, factor, shift in islice(found, count):
                own = float(self.habit.familiarity(np.array(shift), mirrored, extent))
                poses.append(Pose(score / own, factor, shift, mirrored, own))
        return sorted(poses, key=lambda pose: -pose.merit)


def whole_image(pyramid: Pyramid, cells: int, turn: complex = 1) -> Window:
    """With about this many cells. Turned aslant, it leaves out the image's corners."""
    cell = max(pyramid.size / cells**0.5, 4 * max(pyramid.width, pyramid.height) / cells)
    sides = [max(2, round(side / cell + 0.25)) for side in (pyramid.height, pyramid.width)]
    rows, columns = sides[::-1] if not turn.real else sides
    centre = complex(pyramid.width - 1, pyramid.height - pyramid.aspect) / 2
    return Window(centre, cell * turn, rows, columns)


def best_poses(
    scores: Floats, grid: Complex, shape: Complex, factors: Complex, weights: Array | float = 1.0
) -> Iterator[tuple[float, complex, complex]]:
    """The weighted score, factor and shift of the best pose, then of the best elsewhere, etc."""
    step, marks = grid[0, 1] - grid[0, 0], np.arange(len(shape))
    offsets = factors[:, None] * shape / step
    pad = min(int(np.abs(offsets).max()) + 1, max(grid.shape))
    padded = np.pad(scores, ((0, 0), (pad, pad), (pad, pad)))
    shifted = sliding_window_view(padded, grid.shape, (1, 2))
    rows, columns = (
        np.rint(v).clip(-pad, pad).astype(int) + pad for v in (offsets.imag, offsets.real)
    )
    totals = np.array([shifted[marks, r, c].mean(0) for r, c in zip(rows, columns, strict=True)])
    best, which = totals.max(0) * weights, totals.argmax(0)
    while True:
        place = np.unravel_index(best.argmax(), best.shape)
        factor = complex(factors[which[place]])
        yield float(best[place]), factor, complex(grid[place])
        best[np.abs(grid - grid[place]) < max(abs(factor) * shape.std() / 2, 2 * abs(step))] = -1
