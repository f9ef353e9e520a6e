"""Learn the templates from the views of traced specimens."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass

import numpy as np

from aias_app.imaging.autotrace.context.fitting import PROFILE_SHARPNESS, SPOT_SHARPNESS
from aias_app.imaging.autotrace.context.habit import learn_habit
from aias_app.imaging.autotrace.context.library import Views
from aias_app.imaging.autotrace.context.locator import PER_CELL, Locator
from aias_app.imaging.autotrace.context.model import Appearance
from aias_app.imaging.autotrace.context.plan import WHOLE, Plan
from aias_app.imaging.autotrace.context.templates import GAP, Templates, lattice
from aias_app.imaging.autotrace.edges.strip import REACH, smooth
from aias_app.imaging.autotrace.marking import Marked
from aias_app.imaging.autotrace.prior import MARKS
from aias_app.imaging.autotrace.pyramid import Floats, reflect
from aias_app.progress import Progress

Seen = Sequence[tuple[Marked, Views]]

_LOCATING_KNOTS = 40
_ROWS = np.arange(2, MARKS, 4)  # the marks of a structure that have profiles
_COARSE, _FINE, _SPOT = 0.2, 0.09, 0.18  # steps, in cells
_PROFILE, _PATCH = (0, 3), (2, 2)  # entries to either side
_ALONG = 1.0  # profiles over which their templates are smoothed
_TAPER = 0.7  # of a template's weights, over its reach
_COMMON = 0.5  # the share of what all knots have in common that is discounted
_SHRINKAGE = 1.5  # of the covariance between films, towards none
_COVARIANCE_SPECIMENS = 8
# Sharpening: passes over the specimens, the most that are visited in all, and how many a step.
_PASSES, _MOST_VISITS, _BATCH = 3, 300, 4
_PROFILE_RATE, _SPOT_RATE = 0.08, 0.04  # the length of a step, over that of the mean templates
_BLUR = 0.9  # of a traced place, in steps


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
        """By the means alone."""
        sums = self._sums
        if without:
            sums = [every - own for every, own in zip(sums, self._summed(without), strict=True)]
        knots, *means = map(_mean, sums)
        return self._assembled(knots, list(map(self._templates, self._layouts[1:], means)))

    def sharpened(self, progress: Progress) -> Appearance:
        """With profiles and spots moved from their means, by gradient ascent, to peak in place."""
        knots, *means = map(_mean, self._sums)
        templates = list(map(self._templates, self._layouts[1:], means))
        steps = {
            index: (_PROFILE_RATE if index else _SPOT_RATE) * np.linalg.norm(each.weights)
            for index, each in enumerate(templates)
            if len(each.marks)
        }
        random, count = np.random.default_rng(0), len(self._specimens)
        visits = np.concatenate([random.permutation(count) for _ in range(_PASSES)])[:_MOST_VISITS]
        batches = visits[: len(visits) // _BATCH * _BATCH].reshape(-1, _BATCH)
        for done, batch in enumerate(batches):
            progress(done, len(batches))
            gradients: list = [0.0] * len(templates)
            for marked, views in (self._specimens[index] for index in batch):
                for index, gradient in self._gradients(templates, marked, views, done):
                    gradients[index] += gradient
            rate = min(1, 1.5 * (1 - done / len(batches)))
            for index, length in steps.items():
                own, layout, gradient = templates[index], self._layouts[1 + index], gradients[index]
                step = (gradient.reshape(-1, gradient.shape[-1]) @ self._whitening).reshape(
                    gradient.shape
                )
                step = smooth(step, _ALONG, layout.closed) if layout.across else step
                own.weights[:] += step * (rate * length / (np.linalg.norm(step) + 1e-9))
        return self._assembled(knots, templates)

    def _gradients(
        self, templates: Sequence[Templates], marked: Marked, views: Views, turn: int
    ) -> Iterator[tuple[int, Floats]]:
        normals = self._plan.shapes.topology.normals(marked.marks, 3)
        seen = {name: own[turn % len(own)].typed(np.float32) for name, own in views.close.items()}
        for index, (own, layout) in enumerate(zip(templates, self._layouts[1:], strict=True)):
            if not len(own.marks):
                continue
            cell = self._plan.posed(layout.view, marked.marks, marked.mirrored).cell
            axes = (
                abs(cell) * normals[own.marks] if layout.across else np.full(len(own.marks), cell)
            )
            reach = (0, REACH) if layout.across else (4, 4)
            wanted = np.exp(-0.5 * np.abs(lattice(*reach) / _BLUR) ** 2)
            features = own.read(seen[layout.view], marked.marks[own.marks], axes, reach)
            yield (
                index,
                own.gradient(
                    features,
                    wanted / wanted.sum(),
                    PROFILE_SHARPNESS if layout.across else SPOT_SHARPNESS,
                ),
            )

    def _assembled(self, knots: Floats, templates: Sequence[Templates]) -> Appearance:
        spots, *profiles = templates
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
        habit = learn_habit([marked for marked, _ in self._specimens])
        return Locator((plain, mirrored), extremes, self._plan.image_cells, habit)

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
