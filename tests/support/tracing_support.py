"""Examples for the image search, and quick stand-ins for its pretrained networks."""

import numpy as np
from scipy import ndimage

from aias_app.curves.configuration import Configuration
from aias_app.curves.curve import Curve, Identity
from aias_app.imaging.autotrace.context.networks import PATCH, Networks
from aias_app.imaging.autotrace.context.views import RAW_CHANNELS
from aias_app.imaging.autotrace.marking import Example
from aias_app.imaging.autotrace.pyramid import Pyramid


def example(image, traced, side=None):
    whole = Configuration.of(traced) if isinstance(traced, Curve) else traced
    whole = Configuration(
        whole.name, whole.curves, whole.points, side == "left", identity=Identity(side=side)
    )
    return Example(whole, image, lambda: image, Pyramid(image).extent)


def _described(grey, stride, first, channels):
    """Random, rectified filters on the contrasts round every `stride`th pixel."""
    reach = np.arange(-2, 3) * stride * 3 // 4
    blurred = np.pad(ndimage.uniform_filter(grey, stride), reach[-1] + 1, "edge")
    rows, columns = (np.arange(first, size, stride) + reach[-1] + 1 for size in grey.shape)
    around = np.stack([blurred[np.ix_(rows + y, columns + x)] for y in reach for x in reach], -1)
    around -= around.mean(-1, keepdims=True)
    filters = np.random.default_rng(channels).normal(size=(25, channels)).astype(np.float32)
    return np.maximum(around @ filters, 0)


def stand_in_networks(digests=("stand-in",)):
    def transformer(grey, layers):
        return _described(grey, PATCH, PATCH // 2, RAW_CHANNELS[0])

    def resnet(grey, stages):
        return [_described(grey, 4 << k, 0, RAW_CHANNELS[1 + k]) for k in range(stages)]

    return Networks(transformer, resnet, digests)
