"""Learn the templates from the views of traced specimens."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass

import numpy as np

from aias_app.imaging.autotrace.context.library import Views
from aias_app.imaging.autotrace.context.locator import PER_CELL, Locator
from aias_app.imaging.autotrace.context.model import Appearance
from aias_app.imaging.autotrace.context.plan import WHOLE, Plan
from aias_app.imaging.autotrace.context.templates import GAP, Templates, lattice
from aias_app.imaging.autotrace.edges.strip import smooth
from aias_app.imaging.autotrace.marking import Marked
from aias_app.imaging.autotrace.prior import MARKS
from aias_app.imaging.autotrace.pyramid import Floats, reflect

Seen = Sequence[tuple[Marked, Views]]

_LOCATING_KNOTS = 40
_ROWS = np.arange(2, MARKS, 4)  # the marks of a structure that have profiles
_COARSE, _FINE, _SPOT = 0.2, 0.09, 0.125  # steps, in cells
_PROFILE, _PATCH = (0, 3), (2, 2)  # entries to either side
_ALONG = 1.0  # profiles over which their templates are smoothed
_TAPER = 1.0  # of a template's weights, over its reach
_COMMON = 0.5  # the share of what all knots have in common that is discounted
_SHRINKAGE = 1.0  # of the covariance between films, towards none
_COVARIANCE_SPECIMENS = 12


@dataclass(frozen=True, eq=False)
class _Layout:
    """Where one set of templates is read."""

    view: str | None
    marks: np.ndarray
    step: float
    reach: tuple[int, int]
    across: bool = False  # it turns with the normals of a structure
    closed: bool = False


class TemplateTrainer:
    def __init__(self, plan: Plan, specimens: Seen) -> None:
        self._plan, self._specimens, topology = plan, specimens, plan.shapes.topology
        ends = ([own.start, own.stop - 1][: p.count] for p, own in topology if not p.closed)
        self._layouts = [
            _Layout(WHOLE, plan.knots, 1 / PER_CELL, (1, 1)),
            _Layout(WHOLE, np.array([mark for own in ends for mark in own], int), _SPOT, _PATCH),
        ]
        for part in topology.structures:
            rows = topology.slices[part.name].start + _ROWS
            closest = part.name if part.name in plan.windows else WHOLE
            self._layouts += [
                _Layout(view, rows, step, _PROFILE, True, part.closed)
                for view, step in ((WHOLE, _COARSE), (closest, _FINE))
            ]
        self._sums = self._summed(specimens)
        self._whitening = self._learn_whitening()

    def appearance(self, without: Seen = ()) -> Appearance:
        sums = self._sums
        if without:
            sums = [every - own for every, own in zip(sums, self._summed(without), strict=True)]
        knots, *means = map(_mean, sums)
        spots, *profiles = map(self._templates, self._layouts[1:], means)
        pairs = zip(profiles[::2], profiles[1::2], strict=True)
        windows = self._plan.windows
        return Appearance(
            windows[WHOLE],
            {name: window for name, window in windows.items() if name is not WHOLE},
            _distinctive(self._plan.knots, knots),
            dict(zip(self._plan.shapes.structures, pairs, strict=True)),
            spots,
        )

    def locator(self) -> Locator:
        knots, prior = self._plan.knots, self._plan.shapes.whole
        knots = knots[np.unique(np.linspace(0, len(knots) - 1, _LOCATING_KNOTS).astype(int))]
        offsets, sizes = lattice(1, 1) * GAP / PER_CELL, []
        sums: list = [0.0, 0.0]
        for marked, views in self._specimens:
            sizes.append(abs(prior.pose(marked.marks)[0]) / views.extent.size)
            for view in views.image:
                other = view.window.mirrored != marked.mirrored
                points = reflect(marked.marks[knots], other)[:, None, None]
                sums[other] += view.typed(np.float32).at(points + view.window.cell * offsets)
        plain, mirrored = (_distinctive(knots, each / len(sizes)) for each in sums)
        extremes = np.array([min(sizes), max(sizes)])
        return Locator((plain, mirrored), extremes, self._plan.image_cells)

    def _summed(self, specimens: Seen) -> list[Floats]:
        """For each layout the weighted sum of the features, with that of the weights last."""
        sums: list = [0.0] * len(self._layouts)
        for marked, views in specimens:
            for index, features, weights in self._read(marked, views):
                sums[index] += weights * np.insert(features, features.shape[-1], 1, axis=-1)
        return sums

    def _read(self, marked: Marked, views: Views) -> Iterator[tuple[int, Floats, Floats]]:
        """For each view and layout: its index, the features, and how much each mark's count."""
        normals = self._plan.shapes.topology.normals(marked.marks, 3)[:, None, None]
        for name in self._plan.windows:
            cell = self._plan.posed(name, marked.marks, marked.mirrored).cell
            seen = views.extent.margin(reflect(marked.marks, marked.mirrored)) > -abs(cell)
            weights = (np.where(seen, 1, 0.01) / len(views.close[name])).astype(np.float32)
            for view in (each.typed(np.float32) for each in views.close[name]):
                for index, layout in enumerate(self._layouts):
                    if layout.view == name:
                        axes = abs(cell) * normals[layout.marks] if layout.across else cell
                        offsets = axes * layout.step * GAP * lattice(*layout.reach)
                        features = view.at(marked.marks[layout.marks, None, None] + offsets)
                        yield index, features, weights[layout.marks, None, None, None]

    def _learn_whitening(self) -> Floats:
        """Features that differ from film to film at the same place count for less."""
        residuals, means = [], list(map(_mean, self._sums))
        for marked, views in self._specimens[:_COVARIANCE_SPECIMENS]:
            for index, features, _ in self._read(marked, views):
                if index:
                    own = features - means[index]
                    own -= own.mean((1, 2), keepdims=True)
                    residuals.append(own.reshape(-1, own.shape[-1])[::5].copy())
        stacked = np.vstack(residuals)
        covariance = stacked.T @ stacked
        covariance *= len(covariance) / (np.trace(covariance) + 1e-9)
        return np.linalg.inv(covariance + _SHRINKAGE * np.eye(len(covariance))).astype(np.float32)

    def _templates(self, layout: _Layout, mean: Floats) -> Templates:
        if layout.across:
            mean = smooth(mean, _ALONG, layout.closed)
        offsets = np.abs(lattice(*layout.reach))[..., None] / max(layout.reach)
        taper = np.exp(-0.5 * (offsets / _TAPER) ** 2).astype(np.float32)
        mean = mean - (taper * mean).sum((1, 2), keepdims=True) / taper.sum()
        weights = taper * (mean.reshape(-1, mean.shape[-1]) @ self._whitening).reshape(mean.shape)
        scores = (weights * mean).sum((1, 2, 3), keepdims=True)
        # Along a structure a faint stretch keeps its low scores, and so gives way to the rest.
        usual = scores.mean() if layout.across else scores
        return Templates(layout.marks, layout.step, weights / (usual + 1e-9))


def _mean(sums: np.ndarray) -> Floats:
    return sums[..., :-1] / np.maximum(sums[..., -1:], 1e-3)


def _distinctive(knots: np.ndarray, mean: Floats) -> Templates:
    """Of what sets each knot apart from the others."""
    weights = mean - _COMMON * mean.mean((0, 1, 2))
    return Templates(knots, 1 / PER_CELL, weights / ((weights * mean).sum() / len(mean) + 1e-9))
