"""Learn a searcher from traced images."""

import math
from collections.abc import Callable, Sequence
from dataclasses import dataclass, replace
from functools import lru_cache

import numpy as np

from aias_app.correspondence.screening import sample
from aias_app.curves.curve import Array, Curve, Side
from aias_app.imaging.asm.expert import learn_expert
from aias_app.imaging.asm.lessons import Teacher
from aias_app.imaging.asm.locator import learn_template, template_view
from aias_app.imaging.asm.marking import mark
from aias_app.imaging.asm.prior import learn_prior
from aias_app.imaging.asm.pyramid import Pyramid, reflect
from aias_app.imaging.asm.searcher import Searcher
from aias_app.imaging.asm.strip import LEVELS
from aias_app.imaging.image import Image
from aias_app.progress import Progress, unreported
from aias_app.threads import one_blas_thread

MOST_EXAMPLES = 100  # more add time, and no accuracy

_LESSONS = 700  # for each level
_AT_BORDER = 15.0  # units
_MOST = 0.8  # the share of examples that makes a rule


@dataclass(frozen=True, eq=False)
class Example:
    """An outline in the pixels of its image, which is loaded when needed and then dropped."""

    curve: Curve
    load: Callable[[], Image]
    side: Side | None = None
    aspect: float = 1.0  # of the image's pixels


def train(examples: Sequence[Example], progress: Progress = unreported) -> Searcher:
    """Deterministic. `progress` may raise, to cancel."""
    with one_blas_thread():
        return _train(examples, progress)


def _train(examples: Sequence[Example], progress: Progress) -> Searcher:
    opened = lru_cache(1)(_open)  # a curve of unknown side comes twice in a row
    by_name = {example.curve.name: example for example in examples}
    curves = [
        replace(each.curve, spacing=(1.0, each.aspect), mirrored=each.side == "left")
        for each in examples
    ]
    marked = mark(sample(curves, MOST_EXAMPLES), all(each.side for each in examples))
    closed, count = curves[0].closed, len(marked)
    prior = learn_prior(np.array([shape for _, shape in marked]), closed)
    random, repeats = np.random.default_rng(0), math.ceil(_LESSONS / count)
    views, sizes, ends, sides, textures, lessons = [], [], [], [], [], []
    for done, (curve, shape) in enumerate(marked):
        progress(done, count + count * len(LEVELS))
        example = by_name[curve.name]
        image, pyramid = opened(example)
        teacher = Teacher(pyramid, shape, curve.mirrored, closed, prior, random)
        factor, shift = prior.pose(shape)
        views.append(template_view(pyramid, prior.mean, factor, shift, curve.mirrored))
        sizes.append(abs(factor) / pyramid.size)
        ends.append(pyramid.margin(reflect(shape[[0, -1]], curve.mirrored)) / abs(factor))
        if side := example.side or image.laterality:
            sides.append((side == "right") != curve.mirrored)
        textures.append(teacher.strip(shape, LEVELS[1]).texture)
        lessons.append([[teacher.lesson(level) for _ in range(repeats)] for level in LEVELS])

    signs, experts = _polarities(np.array(textures)), []
    for depth in range(len(LEVELS)):
        progress(count + count * depth, count + count * len(LEVELS))
        upright = [
            replace(lesson, texture=sign * lesson.texture)
            for sign, own in zip(signs, lessons, strict=True)
            for lesson in own[depth]
        ]
        experts.append(learn_expert(upright, closed, random))
    return Searcher(
        prior,
        tuple(experts),
        learn_template(views, prior.mean),
        closed,
        sizes=np.array([min(sizes), max(sizes)]),
        end_margins=np.full(2, -1.0) if closed else _end_margins(np.array(ends)),
        side=_side(sides),
    )


def _open(example: Example) -> tuple[Image, Pyramid]:
    image = example.load()
    return image, Pyramid(image)


def _end_margins(margins: Array) -> Array:
    cropped = np.mean(margins < _AT_BORDER, 0) >= _MOST
    return np.where(cropped, np.maximum(np.median(margins, 0), 0.1), -1)


def _side(rights: Sequence[bool]) -> Side | None:
    """The side of the mean shape, if the examples that have a side agree on it."""
    share = np.mean(rights) if rights else 0.5
    return "right" if share >= _MOST else "left" if 1 - share >= _MOST else None


def _polarities(textures: np.ndarray) -> list[int]:
    """-1 for each image whose contrast across the outline is the reverse of most images'."""
    middle = textures.shape[2] // 2
    edges = textures[:, :, middle - 2 : middle + 3].reshape(len(textures), -1)
    signs = np.where(np.linalg.svd(edges, full_matrices=False)[0][:, 0] < 0, -1, 1)
    return (signs if signs.sum() >= 0 else -signs).tolist()
