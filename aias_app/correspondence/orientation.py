"""Which way each curve runs, where a closed one starts, and which look like mirror images."""

from dataclasses import dataclass

import numpy as np
from numpy.typing import NDArray

from aias_app.correspondence.tuning import DEFAULT_TUNING, Tuning
from aias_app.curves.alignment import Complex, normalise, size, turn_to
from aias_app.curves.bundle import Bundle
from aias_app.curves.curve import Array, Mask

Ways = NDArray[np.intp]  # 0 as drawn, 1 reversed, 2 mirrored, 3 mirrored and reversed

SAMPLES = 64
# Sides can be told apart when four curves in five fit one side this many times better.
_HANDED = 1.4


@dataclass(frozen=True, eq=False)
class Frame:
    """The point `along` the oriented curve i lies at position origins[i] + signs[i] * along."""

    origins: Array
    signs: Array

    def place(self, along: Array) -> Array:
        return self.origins[:, None] + self.signs[:, None] * along

    def locate(self, positions: Array) -> Array:
        return (positions - self.origins[:, None]) * self.signs[:, None]


@dataclass(frozen=True, eq=False)
class Template:
    """The mean of a set, against which curves are oriented."""

    shape: Complex  # (SAMPLES,)
    handed: bool  # whether it can be told from its mirror image


@dataclass(frozen=True, eq=False)
class Orientation:
    frame: Frame
    distances: Array  # from the template, 0 to 1
    mirrored_distances: Array  # of their mirror images
    other_side: Mask
    template: Template


def sample_positions(closed: bool) -> Array:
    """Where a template is sampled."""
    return (np.arange(SAMPLES) + (0 if closed else 0.5)) / SAMPLES


def orient(
    bundle: Bundle,
    chosen: Mask,
    affine: bool,
    template: Template | None = None,
    tuning: Tuning = DEFAULT_TUNING,
) -> Orientation:
    """Orient the curves to their own mean, or to an earlier template.

    `chosen` marks the curves whose direction a person chose. An affine map may reflect a curve
    but never reverses it, so with `affine` a mirror image keeps the direction it was drawn in.
    """
    fits = _Fits(bundle)
    template = template or _find_template(fits, chosen)
    fits.compare(template.shape)
    drawn, backward, reflected, _ = fits.distances
    plain, mirrored = np.minimum(drawn, backward), fits.distances[2:].min(0)
    other_side = template.handed & (tuning.other_side * mirrored < plain)
    ways = (backward * np.where(chosen, tuning.chosen_direction, 1) < drawn).astype(np.intp)
    if affine:
        ways[reflected < tuning.other_side * plain] = 2
        ways[(ways == 2) & (drawn < tuning.other_side * reflected)] = 0
    rows, signs = np.arange(len(ways)), np.where(ways == 1, -1.0, 1.0)
    origins = fits.bases + signs * fits.shifts[ways, rows] if bundle.closed else (1 - signs) / 2
    frame = Frame(origins, signs)
    return Orientation(frame, fits.distances[ways, rows], mirrored, other_side, template)


def _find_template(fits: "_Fits", chosen: Mask) -> Template:
    template = fits.most_usual()
    fits.compare(template)
    template = fits.mean(fits.distances.argmin(0), template)
    fits.compare(template)
    ratios = np.abs(np.log(fits.distances[:2].min(0) / fits.distances[2:].min(0)))
    handed = bool(np.sort(ratios)[len(ratios) // 5] > np.log(_HANDED))
    ways = fits.distances[: 4 if handed else 2].argmin(0)
    template = fits.mean(ways, template)

    # Make it the side that most curves show, running the way that most of those are drawn.
    mirror = 2 * np.count_nonzero(ways >= 2) > len(ways)
    voters = (ways >= 2) == mirror
    if (voters & chosen).any():
        voters &= chosen
    if mirror:
        template = template.conj()
    if 2 * (ways[voters] % 2).sum() > voters.sum():
        template = _reverse(template, fits.closed)
    # Start at the innermost point: tracing tends to overlap itself at tips, where it was begun.
    return Template(np.roll(template, -np.abs(template).argmin() * fits.closed), handed)


def _reverse(shapes: Complex, closed: bool) -> Complex:
    return np.roll(shapes[..., ::-1], 1, -1) if closed else shapes[..., ::-1]


class _Fits:
    """How far each curve is from a template, taken each of the four ways at its best start."""

    def __init__(self, bundle: Bundle) -> None:
        self.closed = bundle.closed
        # Sampling from a point that the shape picks makes the drawn start irrelevant.
        self.bases = bundle.farthest() if self.closed else np.zeros(len(bundle))
        self._shapes = normalise(bundle.at(self.bases[:, None] + sample_positions(self.closed)))
        backward = _reverse(self._shapes, self.closed)
        ways = np.stack([self._shapes, backward, self._shapes.conj(), backward.conj()])
        self._ways = self._transform(ways)

    def _transform(self, shapes: Complex) -> Complex:
        return np.fft.fft(shapes, norm="ortho") if self.closed else shapes

    def compare(self, template: Complex) -> None:
        if self.closed:
            products = self._ways * self._transform(template).conj()
            heights = np.abs(np.fft.ifft(products, norm="forward"))
            peaks = heights.argmax(-1)
            around = (peaks[..., None] + np.arange(-1, 2)) % SAMPLES
            before, at, after = np.take_along_axis(heights, around, -1).transpose(2, 0, 1)
            vertex = (after - before) / (2 * (2 * at - before - after) + 1e-12)
            self.shifts = (peaks + vertex) / SAMPLES
            closeness = at + (after - before) * vertex / 4
        else:
            closeness = np.abs(self._ways @ template.conj())
        self.distances = np.sqrt(np.maximum(1 - closeness**2, 1e-4))

    def mean(self, ways: Ways, template: Complex) -> Complex:
        """The mean of the curves, each taken its given way; far ones count for less."""
        rows = np.arange(len(ways))
        shapes, distances = self._ways[ways, rows], self.distances[ways, rows]
        if self.closed:
            turns = np.outer(self.shifts[ways, rows], np.fft.fftfreq(SAMPLES, 1 / SAMPLES))
            shapes = np.fft.ifft(shapes * np.exp(2j * np.pi * turns))
        weights = turn_to(shapes, template)[:, 0]
        mean = weights / np.maximum(distances, distances.mean()) @ shapes
        return mean / size(mean)

    def most_usual(self) -> Complex:
        """The curve with the most usual spread of radii, which no turn or reversal changes."""
        radii = np.sort(np.abs(self._shapes), axis=1)
        return self._shapes[np.abs(radii - radii.mean(0)).sum(1).argmin()]
