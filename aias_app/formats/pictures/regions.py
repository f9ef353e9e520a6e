"""The labels of a mask, and the outlines of their regions without the staircase."""

from dataclasses import dataclass, field

import numpy as np

from aias_app.curves import polyline
from aias_app.curves.curve import Array

MOST_LABELS = 16
_SMOOTHING = 2.0  # pixels along the outline
_SPECK = 0.1  # of the area of a label's largest region
_DUST = 9  # pixels, which are not worth a word


@dataclass
class Outlines:
    curves: list[tuple[Array, bool]] = field(default_factory=list)  # and whether each is closed
    left_out: set[str] = field(default_factory=set)


def labels_of(pixels: np.ndarray, lossy: bool = False) -> dict[str, np.ndarray] | None:
    """Each label's pixels; None if the picture has the many shades of a photograph."""
    in_colour = pixels.ndim == 3 and bool((pixels != pixels[..., :1]).any())
    shades = pixels.max(2) if pixels.ndim == 3 else pixels
    values = pixels.astype(np.int64) @ [1 << 16, 1 << 8, 1] if in_colour else shades
    labels = np.unique(values[::8, ::8])
    if len(labels) <= MOST_LABELS:  # each shade begins a run
        labels = np.union1d(values[:, 0], values[:, 1:][values[:, 1:] != values[:, :-1]])
    if len(labels) > MOST_LABELS or (len(labels) > 2 and (lossy or _is_fringed(values))):
        if (values := _two_shades(shades)) is None:
            return None
        labels, in_colour = np.array([False, True]), False
    border = np.concatenate([values[0], values[-1], values[:, 0], values[:, -1]])
    # The darkest label is the ground, unless another lies along most of the border.
    ground = next((v for v in labels if (border == v).mean() > 0.75), labels[0])
    shapes = labels[labels != ground]
    if len(shapes) == 1 and not in_colour and (shapes[0] > MOST_LABELS or shapes[0] < ground):
        return {"1": values == shapes[0]}
    return {(f"#{v:06x}" if in_colour else f"{v + 0:g}"): values == v for v in shapes}


def _is_fringed(values: np.ndarray) -> bool:
    """Whether all shades but two only soften the edge between those."""
    middle = values[1:-1, 1:-1]
    is_flat = (middle == values[2:, 1:-1]) & (middle == values[:-2, 1:-1])
    is_flat &= (middle == values[1:-1, 2:]) & (middle == values[1:-1, :-2])
    low, high = values.min(), values.max()
    return high > low + MOST_LABELS and not (is_flat & (middle != low) & (middle != high)).any()


def _two_shades(shades: np.ndarray) -> np.ndarray | None:
    """The light pixels of a mask that was smoothed or saved as JPEG."""
    low, high = float(shades.min()), float(shades.max())
    middling = np.abs(shades - np.float32(low + high) / 2) < 0.35 * (high - low)
    light = shades > (low + high) / 2
    # In a mask the shades between lie along the edge; a dark film has bright specks too.
    edge = (light[1:] != light[:-1]).sum() + (light[:, 1:] != light[:, :-1]).sum()
    dark = shades[~light]
    if middling.sum() > 2 * edge or not dark.size or dark.std() > 0.05 * (high - low):
        return None
    if middling.sum() > 0.5 * min(light.sum(), dark.size) or light.mean() < 0.005:
        return None
    return light


def outlines_of(label: np.ndarray) -> Outlines:
    """The outer edge of each region that is no speck, from left to right."""
    from scipy import ndimage

    found = Outlines()
    rows, columns = np.flatnonzero(label.any(1)), np.flatnonzero(label.any(0))
    if not len(rows):
        return found
    top, left = max(rows[0] - 1, 0), max(columns[0] - 1, 0)
    regions, _ = ndimage.label(label[top : rows[-1] + 2, left : columns[-1] + 2], np.ones((3, 3)))
    areas = np.bincount(regions.ravel())[1:]
    is_kept = areas >= max(_SPECK * areas.max(), min(_DUST, areas.max()))
    if (areas[~is_kept] >= _DUST).any():
        found.left_out.add("specks beside its regions")
    boxes = ndimage.find_objects(regions)
    for k in sorted(np.flatnonzero(is_kept), key=lambda k: boxes[k][1].start):
        down, across = (slice(max(side.start - 1, 0), side.stop + 1) for side in boxes[k])
        points, closed = _edge(regions[down, across] == k + 1, found.left_out)
        found.curves.append((points + np.array([left + across.start, top + down.start]), closed))
    return found


def _edge(region: np.ndarray, left_out: set[str]) -> tuple[Array, bool]:
    """If the border cuts it, the longest stretch, which is open."""
    from contourpy import contour_generator

    if min(region.shape) < 2 or region.all():
        return np.empty((0, 2)), False
    # Just under a half, so that pixels which touch at a corner stay joined.
    lines = map(np.asarray, contour_generator(z=region, line_type="Separate").lines(0.4999))
    # A hole's edge is closed and spans less than the outer one.
    is_cut = region[[0, -1]].any() or region[:, [0, -1]].any()
    edge, *others = sorted(
        lines, key=lambda e: -len(e) * (e[0] != e[-1]).any() if is_cut else -np.ptp(e[:, 0])
    )
    if any(len(other) > 2 * _SPECK * len(edge) for other in others):
        left_out.add("holes, or edges that the border parts from the longest")
    closed = bool((edge[0] == edge[-1]).all())
    count = max(8, round(polyline.arc_lengths(edge)[-1]))
    points = polyline.resample(edge[:-1] if closed else edge, count, closed)
    return _smoothed(points, closed), closed


def _smoothed(points: Array, closed: bool) -> Array:
    """Blurred along its length, with the blur's shrinkage added back. Open ends stay in place."""
    from scipy.ndimage import gaussian_filter1d

    pad = 0 if closed else min(len(points) - 1, round(8 * _SMOOTHING))
    padded = np.pad(points, ((pad, pad), (0, 0)), "reflect", reflect_type="odd")
    sigma = min(_SMOOTHING, len(points) / 20)
    blurred = gaussian_filter1d(padded, sigma, axis=0, mode="wrap")
    blurred += gaussian_filter1d(padded - blurred, sigma, axis=0, mode="wrap")
    return blurred[pad : pad + len(points)]
