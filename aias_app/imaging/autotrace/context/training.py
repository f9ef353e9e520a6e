"""Learn the templates and their experts from the views of traced specimens."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass, replace
from functools import lru_cache

import numpy as np
from scipy.special import softmax

from aias_app.curves.alignment import Complex
from aias_app.imaging.autotrace.context.habit import learn_habit
from aias_app.imaging.autotrace.context.library import Views
from aias_app.imaging.autotrace.context.locator import PER_CELL, Locator
from aias_app.imaging.autotrace.context.model import Appearance
from aias_app.imaging.autotrace.context.plan import WHOLE, Plan
from aias_app.imaging.autotrace.context.templates import Templates, lattice
from aias_app.imaging.autotrace.edges.strip import REACH, along_outline, smooth
from aias_app.imaging.autotrace.expert import GAP, Expert, Lesson, learn_expert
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
# An expert's training: steps for each view, and the fewest and the most in all.
_STEPS_A_VIEW, _STEPS = 8, (150, 800)
_PROFILE_FILTERS, _SPOT_FILTERS = 32, 64
_SPOT_REACH = 4  # steps
_KEPT_FEATURES = 100_000_000  # 400 MB
_NEGLIGIBLE = 1e-6
_GAIN = 0.15  # the size of the features that it is shown
_DROPOUT = 0.4  # the share of their channels that is hidden at each step
_SHARING = 0.032  # of the outline
_PROFILE_BLUR, _SPOT_BLUR = 0.9, 0.6  # of a traced place, in steps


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

    def with_experts(self, progress: Progress) -> Appearance:
        (knots, *means), templates = map(_mean, self._sums), []
        for done, (layout, mean) in enumerate(zip(self._layouts[1:], means, strict=True)):
            progress(done, len(means))
            expert = self._expert(layout) if len(layout.marks) else None
            templates.append(replace(self._templates(layout, mean), expert=expert))
        return self._assembled(knots, templates)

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

    def _expert(self, layout: _Layout) -> Expert:
        random, count = np.random.default_rng(0), len(layout.marks)
        if layout.across:
            reach, blur, filters = (0, REACH), _PROFILE_BLUR, _PROFILE_FILTERS
            blend = along_outline(count, _SHARING, layout.closed)
        else:
            reach, blur, filters = (_SPOT_REACH, _SPOT_REACH), _SPOT_BLUR, _SPOT_FILTERS
            blend = np.eye(count)
        offsets = lattice(*(reach + GAP * np.array(layout.reach)))
        wanted = softmax(-0.5 * np.abs(lattice(*reach) / blur) ** 2).astype(np.float32)
        wanted[wanted < _NEGLIGIBLE] = 0  # denormals are slow
        seen = [
            (m, own.extent, view) for m, own in self._specimens for view in own.close[layout.view]
        ]
        channels = len(self._whitening)
        gain = _GAIN * channels**0.5

        @lru_cache(_KEPT_FEATURES // (count * offsets.size * channels))
        def lesson(index: int) -> Lesson:
            marked, extent, view = seen[index]
            shown = extent.margin(reflect(marked.marks[layout.marks], marked.mirrored)) > -1
            features = view.typed(np.float32).at(self._places(layout, marked, offsets))
            return features, shown[:, None, None] * wanted

        def draw() -> Lesson:
            features, chances = lesson(int(random.integers(len(seen))))
            kept = random.random(channels) > _DROPOUT
            return features * (kept * gain / (1 - _DROPOUT)).astype(np.float32), chances

        steps = int(np.clip(_STEPS_A_VIEW * len(seen), *_STEPS))
        expert = learn_expert(draw, blend, filters, steps, random)
        return replace(expert, filters=gain * expert.filters)

    def _places(self, layout: _Layout, marked: Marked, offsets: Complex) -> Complex:
        """(marks, rows, columns): those that lie these steps from each of the layout's marks."""
        cell = self._plan.posed(layout.view, marked.marks, marked.mirrored).cell
        normals = self._plan.shapes.topology.normals(marked.marks, 3)[layout.marks]
        axes = abs(cell) * normals if layout.across else np.full(len(normals), cell)
        return marked.marks[layout.marks, None, None] + axes[:, None, None] * layout.step * offsets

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
        for name in self._plan.windows:
            cell = self._plan.posed(name, marked.marks, marked.mirrored).cell
            seen = views.extent.margin(reflect(marked.marks, marked.mirrored)) > -abs(cell)
            weights = (np.where(seen, 1, 0.01) / len(views.close[name])).astype(np.float32)
            for view in (each.typed(np.float32) for each in views.close[name]):
                for index, layout in enumerate(self._layouts):
                    if layout.view == name:
                        offsets = GAP * lattice(*layout.reach)
                        features = view.at(self._places(layout, marked, offsets))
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
