"""Regions as runs of pixels, by COCO's own library."""

import warnings
from typing import Any

import numpy as np

from aias_app.curves.curve import Array
from aias_app.formats import limits


def decoded(runs: dict[str, Any]) -> np.ndarray:
    from pycocotools import mask

    height, width = map(int, runs["size"])
    limits.check(abs(height * width), limits.IMAGE_PIXELS, "pixels")
    if isinstance(runs["counts"], list):
        runs = mask.frPyObjects(runs, height, width)
    with warnings.catch_warnings(action="ignore"):
        return mask.decode(runs).view(bool)


def encoded(region: np.ndarray) -> dict[str, Any]:
    from pycocotools import mask

    runs = mask.encode(np.asfortranarray(region, np.uint8))
    return {"size": runs["size"], "counts": runs["counts"].decode()}


def filled(points: Array, width: int, height: int) -> np.ndarray:
    """The pixels whose centres lie inside. The library counts from the first pixel's corner."""
    from pycocotools import mask

    polygon = np.clip(points + 0.5, -max(width, height), 2 * max(width, height)).ravel().tolist()
    return decoded(mask.frPyObjects([polygon], height, width)[0])
