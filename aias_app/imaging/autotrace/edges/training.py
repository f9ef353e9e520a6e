"""Learn the edges of one outline from traced images."""

import math
from collections.abc import Sequence
from dataclasses import replace
from functools import partial

import numpy as np

from aias_app.curves.alignment import Complex
from aias_app.curves.curve import Array
from aias_app.imaging.autotrace.edges.model import EdgeModel
from aias_app.imaging.autotrace.edges.samples import Sample, Sampler
from aias_app.imaging.autotrace.edges.strip import LEVELS, along_outline, patches
from aias_app.imaging.autotrace.edges.template import learn_template, template_view
from aias_app.imaging.autotrace.expert import Lesson, learn_expert
from aias_app.imaging.autotrace.prior import Prior
from aias_app.imaging.autotrace.pyramid import Floats, Pyramid, reflect

_STEPS_A_SAMPLE = 2.6
_FILTERS = 32
_SHARING = 0.018  # of the outline
_AT_BORDER = 15.0  # units
_MOST = 0.8  # the share of examples that makes a rule


class EdgeTrainer:
    """It is shown `count` outlines, an image at a time, and then takes `steps` at each level."""

    def __init__(self, prior: Prior, closed: bool, count: int, steps: int) -> None:
        self._prior, self._closed, self._steps = prior, closed, steps
        self._random = np.random.default_rng(0)
        self._repeats = math.ceil(steps / _STEPS_A_SAMPLE / count)
        self._views: list[Complex] = []
        self._sizes: list[float] = []
        self._ends: list[Array] = []
        self._textures: list[Floats] = []
        self._samples: list[list[list[Sample]]] = []

    def add(self, pyramid: Pyramid, shape: Complex, mirrored: bool) -> None:
        prior = self._prior
        sampler = Sampler(pyramid, shape, mirrored, self._closed, prior, self._random)
        factor, shift = prior.pose(shape)
        self._views.append(template_view(pyramid, prior.mean, factor, shift, mirrored))
        self._sizes.append(abs(factor) / pyramid.size)
        self._ends.append(pyramid.margin(reflect(shape[[0, -1]], mirrored)) / abs(factor))
        self._textures.append(sampler.strip(shape, LEVELS[1]).texture)
        self._samples.append([[sampler.sample(k) for _ in range(self._repeats)] for k in LEVELS])

    def finish(self) -> EdgeModel:
        signs, experts = _polarities(np.array(self._textures)), []
        for depth, level in enumerate(LEVELS):
            upright = [
                replace(sample, texture=sign * sample.texture)
                for sign, own in zip(signs, self._samples, strict=True)
                for sample in own[depth]
            ]
            draw = partial(self._lesson, upright)
            blend = along_outline(len(level.marks), _SHARING, self._closed)
            experts.append(learn_expert(draw, blend, _FILTERS, self._steps, self._random))
        return EdgeModel(
            self._prior,
            tuple(experts),
            learn_template(self._views, self._prior.mean),
            self._closed,
            sizes=np.array([min(self._sizes), max(self._sizes)]),
            end_margins=np.full(2, -1.0) if self._closed else _end_margins(np.array(self._ends)),
        )

    def _lesson(self, samples: Sequence[Sample]) -> Lesson:
        sample = samples[int(self._random.integers(len(samples)))]
        return patches(sample.texture, self._closed), sample.chances[:, None]


def _end_margins(margins: Array) -> Array:
    cropped = np.mean(margins < _AT_BORDER, 0) >= _MOST
    return np.where(cropped, np.maximum(np.median(margins, 0), 0.1), -1)


def _polarities(textures: np.ndarray) -> list[int]:
    """-1 for each image whose contrast across the outline is the reverse of most images'."""
    middle = textures.shape[2] // 2
    edges = textures[:, :, middle - 2 : middle + 3].reshape(len(textures), -1)
    signs = np.where(np.linalg.svd(edges, full_matrices=False)[0][:, 0] < 0, -1, 1)
    return (signs if signs.sum() >= 0 else -signs).tolist()
