"""Which views of a specimen are taken, and how closely."""

from collections.abc import Mapping
from dataclasses import dataclass
from functools import cached_property

import numpy as np

from aias_app.curves.alignment import Complex
from aias_app.imaging.autotrace.context.views import Window
from aias_app.imaging.autotrace.shapes import Shapes

WHOLE = None  # in place of a structure's name: the view of the whole specimen

_CELLS = 700  # in a specimen's view
_CELLS_OF_SEVERAL = 400  # where an image holds several
_IMAGE_CELLS = (196, 900)  # the fewest and the most in a view of the whole image
_SPAN = 4.5  # cells of that view which a specimen should span
_SWAY = 1.5  # standard deviations of each mark's place that a view takes in
_MARGIN = 0.1  # round a specimen, as a share of its size
_FINEST = 1 / 64  # of the image's size: in smaller cells the networks see only texture
_CLOSER = 1.8  # times, of a close-up
_CLOSE_UP_CELLS = 260  # at most
_KNOT_SPACING = 1.5  # cells


@dataclass(frozen=True, eq=False)
class Plan:
    shapes: Shapes
    windows: Mapping[str | None, Window]  # in the units of their priors
    image_cells: int

    def posed(self, name: str | None, marks: Complex, mirrored: bool) -> Window:
        shapes = self.shapes
        if name is WHOLE:
            return self.windows[name].posed(*shapes.whole.pose(marks), mirrored)
        pose = shapes.structures[name].pose(marks[shapes.topology.slices[name]])
        return self.windows[name].posed(*pose, mirrored)

    @cached_property
    def knots(self) -> np.ndarray:
        """Every free point, and marks at even steps along every structure."""
        knots, cell = [], abs(self.windows[WHOLE].cell)
        for part, own in self.shapes.topology:
            along = np.r_[0, np.abs(np.diff(self.shapes.whole.mean[own])).cumsum()]
            count = 1 if part.kind == "point" else max(6, round(along[-1] / cell / _KNOT_SPACING))
            wanted = np.linspace(0, along[-1], count, endpoint=not part.closed)
            knots.append(
                own.start + np.unique(np.searchsorted(along, wanted).clip(0, part.count - 1))
            )
        return np.concatenate(knots)


def plan_views(shapes: Shapes, size: float, several: bool) -> Plan:
    """For specimens whose factor is usually `size` times the size of their image."""
    mean, modes = shapes.whole.mean, shapes.whole.modes
    sway = _SWAY * (np.linalg.norm(modes.real, axis=1) + 1j * np.linalg.norm(modes.imag, axis=1))
    likely = np.r_[mean - sway, mean + sway]
    width, height = np.ptp(likely.real), np.ptp(likely.imag)
    extent = max(np.sqrt(width * height), 0.2 * max(width, height))
    image_cells = round(np.clip((_SPAN / (extent * size)) ** 2, *_IMAGE_CELLS))
    # The locator may be a cell of its own off.
    margin = max(_MARGIN * extent, 0.8 / (size * image_cells**0.5))
    cells = _CELLS_OF_SEVERAL if several else _CELLS
    cell = np.sqrt((width + 2 * margin) * (height + 2 * margin) / cells)
    if cell < (finest := _FINEST / size):  # the cells that are spare show more of the surroundings
        spare = np.sqrt((width - height) ** 2 + 4 * cells * finest**2) - width - height
        cell, margin = finest, spare / 4
    windows: dict[str | None, Window] = {WHOLE: _window(likely, cell, margin)}
    for name, prior in shapes.structures.items():
        unit = abs(prior.pose(mean[shapes.topology.slices[name]])[0])
        close = _window(prior.mean, cell / _CLOSER / unit, 1.5 * cell / unit)
        if close.rows * close.columns <= _CLOSE_UP_CELLS:
            windows[name] = close
    return Plan(shapes, windows, image_cells)


def _window(shape: Complex, cell: float, margin: float) -> Window:
    low, high = (complex(f(shape.real), f(shape.imag)) for f in (np.min, np.max))
    span = (high - low + 2 * margin * (1 + 1j)) / cell
    return Window(
        (low + high) / 2, complex(cell), max(4, round(span.imag)), max(4, round(span.real))
    )
