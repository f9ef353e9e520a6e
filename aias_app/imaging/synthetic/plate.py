"""A grid that adds up attenuation, and the fields that shapes are painted on it with."""

from dataclasses import dataclass

import numpy as np
import PIL.Image
import PIL.ImageDraw
from numpy.random import Generator
from scipy import ndimage

from aias_app.curves.synthetic.drawing import Path

_GRAIN_SIZE = 256


@dataclass(frozen=True, eq=False)
class Plate:
    """Attenuation at `places`: complex points in mm, y up, `step` apart."""

    places: np.ndarray
    density: np.ndarray
    step: float

    def around(self, path: Path, margin: float) -> "Plate":
        """The part near a path, or a sliver of the edge nearest it. It shares `density`."""
        cells, reach = self._cells(path), margin / self.step

        def span(values: np.ndarray, size: int) -> slice:
            first = int(np.clip(values.min() - reach, 0, size - 1))
            return slice(first, max(first + 1, int(values.max() + reach)))

        box = span(cells.imag, len(self.places)), span(cells.real, self.places.shape[1])
        return Plate(self.places[box], self.density[box], self.step)

    def add(self, attenuation: np.ndarray) -> None:
        self.density[...] += attenuation

    def depth(self, outline: Path) -> np.ndarray:
        """How far each place lies inside a closed outline, negative outside, in mm."""
        pad = int(20 / self.step)  # an outline just off the plate still shades it
        rows, columns = (size + 2 * pad for size in self.places.shape)
        ring = np.append(outline, outline[0])
        arc = np.concatenate([[0], np.abs(np.diff(ring)).cumsum()])
        samples = np.interp(np.arange(0, arc[-1], self.step / 2), arc, ring)
        tangents = np.gradient(samples)
        clockwise = np.sum((ring[:-1].conj() * ring[1:]).imag) < 0
        inward = tangents / np.abs(tangents) * (-1j if clockwise else 1j)

        cells = self._cells(samples) + pad * (1 + 1j)
        row, column = np.rint(cells.imag).astype(int), np.rint(cells.real).astype(int)
        seen = np.flatnonzero((row >= 0) & (row < rows) & (column >= 0) & (column < columns))
        sample_at = np.full((rows, columns), -1, np.int32)
        sample_at[row[seen], column[seen]] = seen
        nearest = ndimage.distance_transform_edt(
            sample_at < 0, return_distances=False, return_indices=True
        )
        index = sample_at[tuple(nearest[:, pad:-pad, pad:-pad])]
        offsets = self.places - samples.astype(np.complex64)[index]

        mask = PIL.Image.new("1", self.places.shape[::-1])
        corners = self._cells(outline) + (0.5 + 0.5j)
        PIL.ImageDraw.Draw(mask).polygon([(z.real, z.imag) for z in corners], fill=1)
        distance = np.abs(offsets)
        # Close to the outline, its normal places the edge within a cell.
        near = (offsets * inward.conj().astype(np.complex64)[index]).real
        return np.where(
            distance < 3 * self.step, near, np.where(np.asarray(mask), distance, -distance)
        )

    def stroke(self, path: Path, width: float, strength: float) -> None:
        """A soft line that fades towards its ends: a sheet of bone seen edge on."""
        part = self.around(path, 4 * width)
        share = np.linspace(0, 1, int(4 * np.abs(np.diff(path)).sum() / self.step))
        points = np.interp(share, np.linspace(0, 1, len(path)), path)
        weights = np.sqrt(4 * share * (1 - share)) * np.abs(np.gradient(points))
        cells, (rows, columns) = part._cells(points), part.places.shape
        bounds = [(-0.5, rows - 0.5), (-0.5, columns - 0.5)]
        ink = np.histogram2d(cells.imag, cells.real, (rows, columns), bounds, weights=weights)[0]
        blurred = ndimage.gaussian_filter(ink, width / self.step)
        part.add(blurred * (strength * np.sqrt(2 * np.pi) * width / self.step**2))

    def _cells(self, path: Path) -> Path:
        """Column + 1j · row."""
        return ((path - complex(self.places[0, 0])) / self.step).conj()


class Grain:
    """Smooth noise of unit variance, with features about one unit across."""

    def __init__(self, rng: Generator) -> None:
        white = rng.standard_normal((_GRAIN_SIZE + 1, _GRAIN_SIZE + 1), dtype=np.float32)
        tile = ndimage.gaussian_filter(white[1:, 1:], 1.5, mode="wrap")
        self._tile = np.pad(tile / tile.std(), (0, 1), mode="wrap")

    def __call__(self, x: np.ndarray, y: np.ndarray) -> np.ndarray:
        cells = 3 * np.array([y, x])
        cells -= _GRAIN_SIZE * np.floor(cells / _GRAIN_SIZE)
        return ndimage.map_coordinates(self._tile, cells, order=1)


def ramp(values: np.ndarray, start: float, end: float) -> np.ndarray:
    """0 up to `start`, rising smoothly to 1 at `end`, which may be the smaller."""
    share = np.clip((values - start) / (end - start), 0, 1)
    return share * share * (3 - 2 * share)


def chord(depth: np.ndarray, radius: float | np.ndarray) -> np.ndarray:
    """Half a ray's way through a body whose edge is rounded to this radius."""
    within = np.clip(depth, 0, radius)
    return np.sqrt(within * (2 * radius - within))


def shell(depth: np.ndarray, radius: float, wall: float | np.ndarray) -> np.ndarray:
    """The part of `chord` that runs through the body's wall."""
    return chord(depth, radius) - chord(depth - wall, radius - wall)
