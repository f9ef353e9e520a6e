"""The path that follows an edge from one click to the next.

It is the cheapest path across a ribbon of the image laid between the clicks, found by dynamic
programming over its offset and its slope. So it can charge for bending, and can ask that the same
side stay the brighter one, which keeps it off the far side of a joint space. The ribbon has the
same number of cells however long it is: neither time nor behaviour depends on the film's size.
"""

from dataclasses import dataclass

import numpy as np
from scipy import ndimage

from aias_app.curves.alignment import Complex, as_complex, as_points
from aias_app.curves.curve import Array, Point
from aias_app.curves.polyline import resample


@dataclass(frozen=True)
class _Ribbon:
    """Square cells along a guide. The path makes `moves` straight moves of `stride` cells each."""

    moves: int
    stride: int
    half_width: int
    steepest: int  # cells sideways in one move
    blur: float  # cells


_WIDE = _Ribbon(moves=16, stride=4, half_width=36, steepest=7, blur=1.0)
_NARROW = _Ribbon(moves=20, stride=7, half_width=10, steepest=4, blur=1.5)

# Costs are per unit of the guide's length. An edge earns up to 1.
_LENGTH_COST = 0.8
_BEND_COST = 0.1
_KINK_COST = 0.1  # of leaving a click in another direction than that of arrival
_SWAP_COST = 0.2  # of having the other side bright than so far
_SLIDE_COST = 0.02  # of moving a click by its whole reach
_LEAST_BLUR = 0.7  # pixels
_FAINT = 0.4  # of the ribbon's typical gradient: below it, an edge is not amplified further


@dataclass(frozen=True, eq=False)
class Wire:
    """(n, 2) points along an edge."""

    points: Array
    bright_side: float = 0.0  # so far: up to 1 for the traveller's right, down to -1 for the left


def follow_edge(pixels: np.ndarray, start: Point | Wire, end: Point, reach: float = 0.0) -> Wire:
    """The wire from a first click, or on from the wire before, to `end`.

    Clicks slide up to `reach` pixels sideways onto the edge, as no hand is exact.
    """
    before = start if isinstance(start, Wire) else Wire(np.array([start], dtype=float))
    behind = as_complex(before.points)
    guide = np.array([behind[-1], complex(*end)])
    if abs(guide[1] - guide[0]) < 2:
        return Wire(as_points(guide), before.bright_side)
    heading = behind[-1] - behind[max(-3, -len(behind))]
    reaches = np.array([0.0 if isinstance(start, Wire) else reach, reach])
    swap = _SWAP_COST * before.bright_side / 2
    rough, side = _cheapest(pixels, guide, _WIDE, heading, reaches, {1: -swap, -1: swap})
    guide = _smoothed(_evenly(rough, 97), 6)
    left = np.maximum(reaches - np.abs(rough[[0, -1]] - [behind[-1], complex(*end)]), 0)
    fine, _ = _cheapest(pixels, guide, _NARROW, heading, left, {side: 0.0})
    return Wire(as_points(_smoothed(fine, 0.7)), 0.6 * before.bright_side + 0.4 * side)


def _cheapest(
    pixels: np.ndarray,
    guide: Complex,
    ribbon: _Ribbon,
    heading: complex,
    reaches: Array,
    sides: dict[int, float],
) -> tuple[Complex, int]:
    """The cheapest path along the guide, and which of the priced `sides` is its bright one."""
    middle = _evenly(guide, ribbon.moves * ribbon.stride + 1)
    ahead = np.gradient(middle)
    cell = np.abs(ahead).mean()
    ahead = np.exp(1j * np.angle(ahead))
    offsets = np.arange(-ribbon.half_width, ribbon.half_width + 1)
    cells = middle[:, None] + 1j * ahead[:, None] * offsets * cell

    # A state is (slope of the move, bright side, offset at the move's end).
    slopes = np.arange(-ribbon.steepest, ribbon.steepest + 1)
    angles = np.arctan2(slopes, ribbon.stride)
    origins = np.arange(len(offsets)) - slopes[:, None]
    inside = (origins >= 0) & (origins < len(offsets))
    origins = origins.clip(0, len(offsets) - 1)
    edges = _edge_strengths(pixels, cells, cell, ribbon, slopes)
    signs = np.array(list(sides), dtype=np.float32)[:, None]
    lengths = np.where(inside, 1 / np.cos(angles)[:, None], 0).astype(np.float32)[:, None]
    costs = lengths * (_LENGTH_COST - signs * edges[:, :, None])
    costs += np.where(inside, 0, np.inf).astype(np.float32)[:, None]
    courses = ahead[ribbon.stride // 2 :: ribbon.stride]
    turns = np.angle(courses[1:] / courses[:-1])[:, None, None] + angles - angles[:, None]
    bends = (_BEND_COST * ribbon.moves * turns**2).astype(np.float32)
    first, last = (ribbon.moves * _slide_costs(offsets * cell, reach) for reach in reaches)

    costs[0] += first[origins][:, None] + ribbon.moves * np.array([*sides.values()])[:, None]
    if heading:
        kinks = np.angle(ahead[0] * np.exp(1j * angles) / heading)
        costs[0] += _KINK_COST * ribbon.moves * kinks[:, None, None] ** 2
    sources = np.arange(costs[0].size).reshape(costs[0].shape)[..., :1] + origins[:, None]
    for move in range(1, ribbon.moves):
        best = (costs[move - 1][:, None] + bends[move - 1][:, :, None, None]).min(0)
        costs[move] += best.take(sources)

    slope, side, offset = np.unravel_index((costs[-1] + last).argmin(), costs[-1].shape)
    route = [offset]
    for move in range(ribbon.moves - 1, -1, -1):
        route.append(origins[slope, route[-1]])
        if move:
            slope = (costs[move - 1, :, side, route[-1]] + bends[move - 1, :, slope]).argmin()
    return cells[np.arange(0, len(cells), ribbon.stride), route[::-1]], list(sides)[side]


def _edge_strengths(
    pixels: np.ndarray, cells: Complex, cell: float, ribbon: _Ribbon, slopes: np.ndarray
) -> np.ndarray:
    """(move, slope, offset): how plainly the right of each move is the brighter, -1 to 1.

    Gradients count against those around them, so a faint edge on its own beats a strong one
    in clutter.
    """
    grey = ndimage.map_coordinates(
        pixels, [cells.imag, cells.real], order=1, mode="nearest", output=np.float32
    )
    blur = max(ribbon.blur, _LEAST_BLUR / cell)
    along, across = np.gradient(ndimage.gaussian_filter(grey, blur, mode="nearest", truncate=3))
    energy = along**2 + across**2
    nearby = ndimage.uniform_filter(energy, int(8 * blur) | 1).clip(0)
    scale = np.sqrt(nearby + _FAINT**2 * energy.mean()) + np.float32(1e-20)
    along, across = along / scale, across / scale

    angles = np.arctan2(slopes, ribbon.stride).astype(np.float32)[:, None]
    width = cells.shape[1]
    flux = np.zeros((ribbon.moves, len(slopes), width), np.float32)
    for share in (0.25, 0.75):
        rows = slice(round(share * ribbon.stride), -1, ribbon.stride)
        columns = np.rint(np.arange(width) - slopes[:, None] * (1 - share)).astype(int)
        flux += across[rows].take(columns, axis=1, mode="clip") * np.cos(angles) / 2
        flux -= along[rows].take(columns, axis=1, mode="clip") * np.sin(angles) / 2
    return flux / np.sqrt(1 + flux**2)


def _slide_costs(distances: Array, reach: float) -> Array:
    shares = np.abs(distances) / max(reach, 1e-9)
    return np.where(shares <= 1, _SLIDE_COST * shares**2, np.inf)


def _evenly(path: Complex, count: int) -> Complex:
    return as_complex(resample(as_points(path), count))


def _smoothed(path: Complex, sigma: float) -> Complex:
    """With its ends kept in place."""
    margin = len(path) - 1
    padded = np.pad(path, margin, mode="reflect", reflect_type="odd")
    return ndimage.gaussian_filter1d(padded, sigma)[margin:-margin]
