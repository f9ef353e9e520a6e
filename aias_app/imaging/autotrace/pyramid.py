"""An image at any resolution, on a plane with square units.

A point of the plane is the complex number x + i·y·aspect, so that a pose is one multiplication.
"""

import copy
import math
from dataclasses import dataclass
from typing import TypeVar

import numpy as np
from numpy.typing import NDArray
from PIL import Image as Pillow
from scipy import ndimage

from aias_app.curves.alignment import Complex
from aias_app.curves.curve import Array
from aias_app.imaging.image import Image

Floats = NDArray[np.float32]

_Place = TypeVar("_Place", Complex, complex)
_LEVELS_PER_OCTAVE = 3


def to_plane(points: Array, aspect: float) -> Complex:
    return points[..., 0] + 1j * aspect * points[..., 1]


def to_pixels(points: Complex, aspect: float) -> Array:
    return np.stack([points.real, points.imag / aspect], -1)


def reflect(points: _Place, mirrored: bool) -> _Place:
    """Between the image and the frame in which an outline has the model's handedness."""
    return -points.conjugate() if mirrored else points


@dataclass(frozen=True)
class Extent:
    """Of an image, on the plane."""

    width: float
    height: float
    aspect: float

    @property
    def size(self) -> float:
        return math.sqrt(self.width * self.height)

    def margin(self, points: Complex) -> Array:
        """How far inside the image each point lies; negative outside."""
        x, y = points.real + 0.5, points.imag + self.aspect / 2
        return np.minimum(np.minimum(x, self.width - x), np.minimum(y, self.height - y))


class Pyramid:
    """Grey levels scaled to a spread near 1. Each resolution is made when first asked for."""

    def __init__(self, image: Image) -> None:
        pixels = np.nan_to_num(image.pixels.astype(np.float32), copy=False, posinf=0, neginf=0)
        few = pixels[:: 1 + len(pixels) // 256, :: 1 + pixels.shape[1] // 256]
        low, high = np.percentile(few, [1, 99])
        pixels -= low
        pixels /= (high - low) or np.ptp(pixels) or 1.0
        self.aspect, self.polarity = image.aspect, 1
        self.width, self.height = pixels.shape[1], pixels.shape[0] * image.aspect
        self.extent = Extent(self.width, self.height, self.aspect)
        self.size, self.margin = self.extent.size, self.extent.margin
        self._full = Pillow.fromarray(pixels)
        self._levels: dict[int, Pillow.Image] = {}
        self._arrays: dict[int, Floats] = {}

    def negative(self) -> "Pyramid":
        """The same image with light and dark exchanged. It shares the resolutions made so far."""
        other = copy.copy(self)
        other.polarity = -self.polarity
        return other

    def resized(self, step: float) -> Floats:
        """The whole image with pixels about `step` apart."""
        return self.polarity * np.asarray(self._resize(step))

    def sample(self, points: Complex, step: float) -> Floats:
        """Grey levels at these points, smoothed for reading `step` apart."""
        level = max(0, round(_LEVELS_PER_OCTAVE * math.log2(step)))
        if level not in self._arrays:
            self._arrays[level] = np.asarray(self._level(level))
        pixels = self._arrays[level]
        rows = (points.imag + self.aspect / 2) * (len(pixels) / self.height) - 0.5
        columns = (points.real + 0.5) * (pixels.shape[1] / self.width) - 0.5
        grey = ndimage.map_coordinates(pixels, [rows, columns], order=1, mode="nearest")
        return self.polarity * grey

    def place(self, row: float, column: float, shape: tuple[int, ...]) -> complex:
        """The point at this pixel of a resized image."""
        x = (column + 0.5) * self.width / shape[1] - 0.5
        return complex(x, (row + 0.5) * self.height / shape[0] - self.aspect / 2)

    def _level(self, level: int) -> Pillow.Image:
        if level not in self._levels:
            self._levels[level] = self._resize(2 ** (level / _LEVELS_PER_OCTAVE))
        return self._levels[level]

    def _resize(self, step: float) -> Pillow.Image:
        octave = math.floor(math.log2(step) - 0.9)
        source = self._level(octave * _LEVELS_PER_OCTAVE) if octave > 0 else self._full
        size = max(2, round(self.width / step)), max(2, round(self.height / step))
        return source.resize(size, Pillow.Resampling.BILINEAR)
