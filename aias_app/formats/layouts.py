"""The ways in which a bare block of numbers can hold curves, and which of them it does."""

from collections.abc import Iterator, Sequence
from pathlib import Path

import numpy as np

from aias_app.curves.curve import Array, defect
from aias_app.errors import InputError
from aias_app.formats import limits
from aias_app.formats.records import Entry, NotCurvesError, Question, RawCurve, ReadOptions

LAYOUTS = {
    "rows-xyxy": "in rows: x1, y1, x2, y2, …",
    "rows-xxyy": "in rows: every x, then every y",
    "columns-xyxy": "in columns: x1, y1, x2, y2, …",
    "columns-xxyy": "in columns: every x, then every y",
    "column-pairs": "in pairs of columns, x and y",
    "curves-points": "along the earlier axis",
    "points-curves": "along the later axis",
}
_CLEAR_LEAD = 0.4
_FEWEST_TO_JUDGE = 10  # points a curve
_SAMPLE = 50
_AT_ONCE = 200  # curves


def read_block(
    path: Path,
    block: Array,
    options: ReadOptions,
    row_names: Sequence[str] = (),
    lines: Sequence[int] = (),
) -> Iterator[Entry]:
    """The curves in a 2-D or 3-D array. Where rows have names, each is a curve, or x or y."""
    if [name.casefold() for name in row_names] == ["x", "y"]:
        row_names = ()
    if block.ndim == 2 and 2 in block.shape and not row_names:
        yield RawCurve(path, block if block.shape[1] == 2 else block.T)
        return
    ways = {
        layout: curves
        for layout, curves in _arrangements(block)
        if len(curves) and curves.shape[1] >= 3 and (layout.startswith("rows") or not row_names)
    }
    if not ways:
        raise NotCurvesError(f"holds {' × '.join(map(str, block.shape))} numbers, not x, y points")
    if options.layout and options.layout not in ways:
        raise InputError(f"does not fit the layout {options.layout}; it may be {' or '.join(ways)}")
    scores = {layout: _likeness_to_outlines(curves) for layout, curves in ways.items()}
    ranked = sorted(ways, key=lambda layout: -scores[layout])
    layout = options.layout or ranked[0]
    if len(ways) > 1:
        lead = scores[ranked[0]] - scores[ranked[1]]
        unclear = lead < _CLEAR_LEAD or ways[ranked[0]].shape[1] < _FEWEST_TO_JUDGE
        choices: dict[str | int, str] = {
            way: f"{len(ways[way]):,} curves of {ways[way].shape[1]:,} points, {LAYOUTS[way]}"
            for way in ranked
        }
        text = f"How are the numbers in {path.name} laid out?"
        yield Question("layout", text, choices, layout, unclear and not options.layout)
    limits.check(len(ways[layout]), limits.CURVES, "curves")
    for k, points in enumerate(ways[layout]):
        name = row_names[k] if row_names else f"{path.stem}_{k + 1}" * (len(ways[layout]) > 1)
        line = lines[k] if lines and layout.startswith("rows") else None
        yield RawCurve(path, without_padding(points), name, line)


def without_padding(points: Array) -> Array:
    """A curve that is shorter than its table is wide, less the empty points at its end."""
    if not len(points) or not np.isnan(points[-1, 0]):
        return points
    filled = np.flatnonzero(~np.isnan(points).all(1))
    return points[: filled[-1] + 1 if len(filled) else 0]


def ends_meet(outlines: Sequence[Array]) -> bool:
    """Whether the gap between the ends is, on every curve, just one more step along it."""
    gaps_in_steps = []
    for first in range(0, len(outlines), _AT_ONCE):
        some = outlines[first : first + _AT_ONCE]
        counts = np.array([len(points) for points in some])
        ends, walk = counts.cumsum(), np.concatenate(some, dtype=float).ravel().view(complex)
        steps = np.abs(np.diff(walk, append=0))
        steps[ends - 1] = 0  # from one curve to the next
        gaps = np.abs(walk[ends - 1] - walk[ends - counts])
        longest, lengths = (each.reduceat(steps, ends - counts) for each in (np.maximum, np.add))
        if ((gaps > 1.5 * longest) | (gaps >= 0.08 * lengths)).any():
            return False
        gaps_in_steps.append(gaps * (counts - 1) / lengths)
    return bool(outlines) and bool(np.median(np.concatenate(gaps_in_steps)) <= 1.5)


def _arrangements(block: Array) -> Iterator[tuple[str, Array]]:
    """Each layout that fits the block's shape, with its (curves, points, 2) view."""
    if block.ndim == 3 and 2 in block.shape:
        curves = np.moveaxis(block, 2 - block.shape[::-1].index(2), 2)
        yield "curves-points", curves
        yield "points-curves", curves.swapaxes(0, 1)
    elif block.ndim == 2 and block.size:
        for side, table in (("rows", block), ("columns", block.T)):
            if table.shape[1] % 2 == 0:
                yield f"{side}-xyxy", table.reshape(len(table), -1, 2)
                yield f"{side}-xxyy", table.reshape(len(table), 2, -1).swapaxes(1, 2)
        if block.shape[1] % 2 == 0:
            yield "column-pairs", block.reshape(len(block), -1, 2).swapaxes(0, 1)


def _likeness_to_outlines(curves: Array) -> float:
    """Near 1 for outlines. A wrong layout zigzags, is straight, or hugs the diagonal x = y."""
    with np.errstate(all="ignore"):
        points = curves[:_SAMPLE, :, 0] + 1j * curves[:_SAMPLE, :, 1]
        steps = np.diff(points)
        turns = np.cos(np.angle(steps[:, 1:] / steps[:, :-1]))
        diagonal = np.nansum(2 * steps.real * steps.imag) / np.nansum(np.abs(steps) ** 2)
        score = np.nansum(turns) / np.isfinite(turns).sum() - max(diagonal, 0) ** 4
        bounded = np.clip(curves[:5], -limits.COORDINATE, limits.COORDINATE)
        score -= np.mean([bool(defect(without_padding(points))) for points in bounded])
    return float(score) if np.isfinite(score) else -2.0
