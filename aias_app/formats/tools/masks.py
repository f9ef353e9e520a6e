"""Masks: the outline of each label's largest region, without its staircase."""

from collections.abc import Iterator
from pathlib import Path

import numpy as np

from aias_app.curves import polyline
from aias_app.curves.curve import Array
from aias_app.errors import InputError
from aias_app.formats import files
from aias_app.formats.pictures.images import read_picture
from aias_app.formats.records import Entry, RawCurve, ReadOptions

PICTURES: dict[str | int, str] = {"masks": "Masks, to outline", "images": "Images, to trace on"}
_MOST_LABELS = 16
_SMOOTHING = 2.0  # pixels along the outline


def is_mask(path: Path) -> bool:
    try:
        return bool(_regions(read_picture(path)))
    except (InputError, OSError):
        return False


def read(path: Path, options: ReadOptions) -> Iterator[Entry]:
    """An image that is no mask gives nothing."""
    files.check_size(path)
    regions = _regions(read_picture(path))
    if regions == {}:
        raise InputError("is a blank mask")
    for number, (label, region) in enumerate((regions or {}).items(), 1):
        points, closed = _outline(region)
        yield RawCurve(path, points, closed=closed, structure=label, number=number, unit="px")


def _regions(pixels: np.ndarray) -> dict[str, np.ndarray] | None:
    """Each label's pixels; None if the picture has the many shades of a photograph."""
    in_colour = pixels.ndim == 3 and bool((pixels != pixels[..., :1]).any())
    shades = pixels.max(2) if pixels.ndim == 3 else pixels
    values = pixels.astype(np.int64) @ [1 << 16, 1 << 8, 1] if in_colour else shades
    labels = np.unique(values[::8, ::8])
    if len(labels) <= _MOST_LABELS:
        labels = np.unique(values)
    if len(labels) > _MOST_LABELS:  # two shades still, if smoothed or saved as JPEG
        low, high = float(shades.min()), float(shades.max())
        middling = np.abs(shades - np.float32(low + high) / 2) < 0.35 * (high - low)
        values, labels = shades > (low + high) / 2, np.array([False, True])
        # In a mask the shades between lie along the edge; a dark film has bright specks too.
        edge = (values[1:] != values[:-1]).sum() + (values[:, 1:] != values[:, :-1]).sum()
        dark = shades[~values]
        if middling.sum() > 2 * edge or not dark.size or dark.std() > 0.05 * (high - low):
            return None
        if middling.sum() > 0.5 * min(values.sum(), dark.size) or values.mean() < 0.005:
            return None
    border = np.concatenate([values[0], values[-1], values[:, 0], values[:, -1]])
    # The darkest label is the background, unless a dark shape lies on a light ground.
    light = len(labels) > 1 and (border == labels[-1]).mean() > 0.75
    shapes = labels[:-1] if light else labels[1:]
    if len(shapes) == 1 and not in_colour and (shapes[0] > _MOST_LABELS or light):
        return {"1": values == shapes[0]}
    return {(f"#{v:06x}" if in_colour else f"{v + 0:g}"): values == v for v in shapes}


def _outline(region: np.ndarray) -> tuple[Array, bool]:
    """The largest part's outer edge. If the border cuts it, the longest stretch, which is open."""
    from contourpy import contour_generator
    from scipy import ndimage

    rows, columns = np.flatnonzero(region.any(1)), np.flatnonzero(region.any(0))
    top, left = max(rows[0] - 1, 0), max(columns[0] - 1, 0)
    parts, _ = ndimage.label(region[top : rows[-1] + 2, left : columns[-1] + 2], np.ones((3, 3)))
    largest = parts == np.bincount(parts.ravel())[1:].argmax() + 1
    filled = ndimage.binary_fill_holes(largest)
    if min(filled.shape) < 2 or filled.all():
        return np.empty((0, 2)), False
    # Just under a half, so that pixels which touch at a corner stay joined.
    lines = contour_generator(z=filled, line_type="Separate").lines(0.4999)
    edge = max(map(np.asarray, lines), key=len)
    closed = bool((edge[0] == edge[-1]).all())
    count = max(8, round(polyline.arc_lengths(edge)[-1]))
    points = polyline.resample(edge[:-1] if closed else edge, count, closed)
    return _smoothed(points, closed) + np.array([left, top]), closed


def _smoothed(points: Array, closed: bool) -> Array:
    """Blurred along its length, with the blur's shrinkage added back. Open ends stay in place."""
    from scipy.ndimage import gaussian_filter1d

    pad = 0 if closed else min(len(points) - 1, round(8 * _SMOOTHING))
    padded = np.pad(points, ((pad, pad), (0, 0)), "reflect", reflect_type="odd")
    sigma = min(_SMOOTHING, len(points) / 20)
    blurred = gaussian_filter1d(padded, sigma, axis=0, mode="wrap")
    blurred += gaussian_filter1d(padded - blurred, sigma, axis=0, mode="wrap")
    return blurred[pad : pad + len(points)]
