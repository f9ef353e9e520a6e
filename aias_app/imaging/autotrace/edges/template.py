"""Where in a whole image the outline may lie: one template of edge directions, tried in all poses.

Directions are doubled angles, held as complex numbers. They are blind to polarity, and turning
the template is a multiplication, so that each pose costs one Fourier transform.
"""

import math
from collections.abc import Iterator, Sequence
from dataclasses import dataclass

import numpy as np
from scipy import fft, ndimage

from aias_app.curves.alignment import Complex
from aias_app.curves.curve import Array
from aias_app.imaging.autotrace.pyramid import Floats, Pyramid, reflect

CELL = 10.0  # in the model's units

_SURROUNDINGS = 5.0  # cells from the outline that count
_MOST_CELLS = 900  # across the image, which bounds time and memory however small the shape
_PEAKS = 2  # for each pose: a film may hold the bone twice


@dataclass(frozen=True)
class Guess:
    score: float
    factor: complex  # scale and turn of the mean shape
    centre: complex  # in the image
    mirrored: bool


def template_view(
    pyramid: Pyramid, mean: Complex, factor: complex, shift: complex, mirrored: bool
) -> Complex:
    """An image's edge directions round this pose, on the grid of the template."""
    points = reflect(factor * _grid(_radius(mean), 2) + shift, mirrored)
    directions = _directions(pyramid.sample(points, abs(factor) * CELL / 2))
    return directions * (pyramid.margin(points[::2, ::2]) > 0)


def learn_template(views: Sequence[Complex], mean: Complex) -> Complex:
    """The mean view, whitened: long straight edges are everywhere, and say little of the place."""
    distance = np.abs(_grid(_radius(mean), 1)[..., None] - mean[::2]).min(-1) / CELL
    near = np.exp(-0.5 * (distance / _SURROUNDINGS) ** 2)
    power = np.mean([np.abs(fft.fft2(view * near**2)) ** 2 for view in views], 0)
    power = ndimage.gaussian_filter(power, 0.7, mode="wrap")
    template = near * fft.ifft2(fft.fft2(near * np.mean(views, 0)) / (power + power.mean() + 1e-9))
    return template / (np.median([resemblance(template, view) for view in views]) or 1.0)


def resemblance(template: Complex, view: Complex) -> float:
    """1 for a typical training image, and about 0 by chance."""
    return float(np.vdot(template, view).real)


def locate(template: Complex, pyramid: Pyramid, units: Array, turns: Array) -> Iterator[Guess]:
    """The best places for each of these scales and turns, and for either side."""
    turned = [_turn(template, angle) for angle in turns]
    for unit in np.unique(np.maximum(units, pyramid.size / (CELL * _MOST_CELLS))):
        yield from _correlate(turned, turns, pyramid, unit, len(template))


def _correlate(
    turned: Sequence[Complex], turns: Array, pyramid: Pyramid, unit: float, width: int
) -> Iterator[Guess]:
    grey = pyramid.resized(unit * CELL / 2)
    edges = _directions(grey)
    rows, columns = edges.shape
    half = width // 2
    shape = [fft.next_fast_len(max(size + half, width)) for size in edges.shape]
    # The other side is found by mirroring the image, so that both share the template's transform.
    spectra = fft.fft2(np.stack([edges, edges[:, ::-1].conj()]), shape)
    for angle, template in zip(turns, turned, strict=True):
        product = spectra * fft.fft2(template, shape)
        scores = np.roll(fft.ifft2(product, overwrite_x=True).real, (-half, -half), (1, 2))
        plain, flipped = scores[:, :rows, :columns]
        for mirrored, score in ((False, plain), (True, flipped[:, ::-1])):
            for _ in range(_PEAKS):
                row, column = divmod(int(score.argmax()), columns)
                centre = pyramid.place(2 * row, 2 * column, grey.shape)
                yield Guess(float(score[row, column]), unit * np.exp(1j * angle), centre, mirrored)
                score[max(0, row - 4) : row + 5, max(0, column - 4) : column + 5] = -np.inf


def _turn(template: Complex, angle: float) -> Complex:
    """The turned template, flipped and conjugated so that convolving with it correlates."""
    half = len(template) // 2
    source = -_grid(half, 1) / CELL * np.exp(-1j * angle)
    turned = ndimage.map_coordinates(template, [source.imag + half, source.real + half], order=1)
    return (turned * np.exp(2j * angle)).conj().astype(np.complex64)


def _directions(grey: Floats) -> Complex:
    """At every second pixel, the direction of the edges, as strong as they stand out there."""
    down, right = np.gradient(grey)
    gradient = right + 1j * down
    strength = np.abs(gradient)
    doubled = gradient**2 / (strength + 1e-9)
    doubled /= strength + ndimage.uniform_filter(strength, 9) + 0.002
    return ndimage.gaussian_filter(doubled, 1.2)[::2, ::2].astype(np.complex64)


def _radius(mean: Complex) -> int:
    return math.ceil(np.abs(mean).max() / CELL + _SURROUNDINGS)


def _grid(radius: int, per_cell: int) -> Complex:
    ticks = np.arange(-radius * per_cell, radius * per_cell + 1) * (CELL / per_cell)
    return ticks + 1j * ticks[:, None]
