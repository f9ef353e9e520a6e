"""Views of an image: windows of cells, turned to a pose, as the networks describe them."""

from collections.abc import Sequence
from dataclasses import dataclass, replace

import numpy as np
from scipy import linalg, sparse

from aias_app.curves.alignment import Complex
from aias_app.curves.curve import Array
from aias_app.imaging.autotrace.context.networks import PATCH, Networks
from aias_app.imaging.autotrace.pyramid import Floats, Pyramid, reflect

_LAYERS = (3, 6, 9)  # of the transformer; the last three told no more
_FINE = 16  # the ResNet's pixels across a cell
# Of each map, the transformer's first: its entries across a cell, and where the first one lies.
_DENSITIES = (1, 4, 2, 1)
_ORIGINS = (0.5, *[0.5 / _FINE] * 3)
RAW_CHANNELS = (384 * len(_LAYERS), 64, 128, 256)
_CHANNELS = (160, 40, 64, 56)
_WHITENING = 0.7
_EQUALISING = 0.5
_GREYS = 2  # across a cell
_BASIS_SAMPLES = 600  # from each view


@dataclass(frozen=True)
class Window:
    """Rows and columns of square cells. Its points are reflected if it is `mirrored`."""

    centre: complex
    cell: complex  # from one column to the next
    rows: int
    columns: int
    mirrored: bool = False

    def posed(self, factor: complex, shift: complex, mirrored: bool) -> "Window":
        centre = factor * self.centre + shift
        return replace(self, centre=centre, cell=factor * self.cell, mirrored=mirrored)

    def grid(self, per_cell: int) -> Complex:
        x, y = (
            (np.arange(n * per_cell) + 0.5) / per_cell - n / 2 for n in (self.columns, self.rows)
        )
        return self.centre + self.cell * (x + 1j * y[:, None])

    def cells(self, points: Complex) -> Complex:
        """Where these points lie, in cells from the first corner."""
        return (points - self.centre) / self.cell + complex(self.columns, self.rows) / 2

    def margin(self, points: Complex) -> Array:
        """How many cells inside it each point lies."""
        offsets = (points - self.centre) / self.cell
        return np.minimum(self.columns / 2 - abs(offsets.real), self.rows / 2 - abs(offsets.imag))


@dataclass(frozen=True, eq=False)
class View:
    window: Window
    maps: tuple[np.ndarray, ...]  # each (rows, columns, channels)

    def typed(self, kind: type) -> "View":
        return View(self.window, tuple(each.astype(kind, copy=False) for each in self.maps))

    def at(self, points: Complex) -> Floats:
        """(..., channels): features of unit length, interpolated at these points."""
        cells = self.window.cells(points.ravel())
        parts = [
            _interpolated(each, (cells - origin * (1 + 1j)) * density)
            for each, density, origin in zip(self.maps, _DENSITIES, _ORIGINS, strict=True)
        ]
        features = np.hstack(parts)
        features *= (1 / np.sqrt(np.einsum("ij,ij->i", features, features) + 1e-9))[:, None]
        return features.reshape(*points.shape, features.shape[1])


@dataclass(frozen=True, eq=False)
class Grey:
    """A window's own grey levels, coarsely: enough to tell a negative."""

    window: Window
    levels: Floats

    @classmethod
    def of(cls, pyramid: Pyramid, window: Window) -> "Grey":
        points = reflect(window.grid(_GREYS), window.mirrored)
        return cls(window, pyramid.sample(points, abs(window.cell) / _GREYS))

    def shading(self, points: Complex) -> Floats:
        """The contrasts round each point, which change sign with the image's polarity."""
        around = np.arange(-1, 2) + 1j * np.arange(-1, 2)[:, None]
        places = self.window.cells(points)[:, None] * _GREYS - 0.5 * (1 + 1j) + around.ravel()
        grey = _interpolated(self.levels[..., None], places.ravel()).reshape(places.shape)
        grey -= grey.mean(1, keepdims=True)
        return grey / (grey.std(1, keepdims=True) + grey.std() + 1e-9)


@dataclass(frozen=True, eq=False)
class Basis:
    """The principal axes of each map's channels, partly whitened, in images of one kind."""

    means: tuple[Floats, ...]
    axes: tuple[Floats, ...]

    @property
    def channels(self) -> int:
        return sum(each.shape[1] for each in self.axes)

    def reduce(self, raw: View) -> View:
        maps = []
        for each, mean, axes in zip(raw.maps, self.means, self.axes, strict=True):
            flat = (each.reshape(-1, len(mean)) - mean) @ axes
            maps.append(flat.reshape(*each.shape[:2], -1))
        return View(raw.window, tuple(maps))


def look(networks: Networks, pyramid: Pyramid, window: Window) -> View:
    """With all the networks' channels."""

    def grey(per_cell: int) -> Floats:
        points = reflect(window.grid(per_cell), window.mirrored)
        return _toned(pyramid.sample(points, abs(window.cell) / per_cell))

    fine = networks.resnet(grey(_FINE), len(_DENSITIES) - 1)
    return View(window, (networks.transformer(grey(PATCH), _LAYERS), *map(np.sqrt, fine)))


def learn_basis(raw: Sequence[View]) -> Basis:
    random, means, axes = np.random.default_rng(0), [], []
    for index, count in enumerate(_CHANNELS):
        flat = (view.maps[index].reshape(-1, RAW_CHANNELS[index]) for view in raw)
        samples = np.vstack([random.choice(each, _BASIS_SAMPLES) for each in flat], dtype="f")
        means.append(samples.mean(0))
        samples -= means[-1]
        kept = samples.shape[1] - count, samples.shape[1] - 1
        variances, vectors = linalg.eigh(samples.T @ samples / len(samples), subset_by_index=kept)
        variances = np.maximum(variances, 1e-4 * variances[-1] + 1e-9)
        scales = variances**_WHITENING * np.mean(variances ** (1 - _WHITENING))
        axes.append(vectors / np.sqrt(scales))
    return Basis(tuple(means), tuple(axes))


def _toned(grey: Floats) -> Floats:
    """From 0 to 1 and partly equalised, so that exposure and gamma matter little."""
    shares = np.linspace(0, 1, 33)
    levels = np.quantile(grey[::4, ::4], shares) + 1e-6 * shares
    linear = (levels - levels[0]) / (levels[-1] - levels[0])
    return np.interp(grey, levels, linear + _EQUALISING * (shares - linear)).astype(np.float32)


def _interpolated(values: Floats, places: Complex) -> Floats:
    rows, columns, channels = values.shape
    x, y = np.clip(places.real, 0, columns - 1.001), np.clip(places.imag, 0, rows - 1.001)
    left, top = x.astype(np.int32), y.astype(np.int32)
    right, down = (x - left).astype(np.float32), (y - top).astype(np.float32)
    shares = np.stack([1 - down, down], 1)[:, :, None] * np.stack([1 - right, right], 1)[:, None]
    corners = (top * columns + left)[:, None] + np.array([0, 1, columns, columns + 1], np.int32)
    starts = np.arange(0, corners.size + 1, 4, dtype=np.int32)
    mixing = sparse.csr_array((shares.ravel(), corners.ravel(), starts), (len(x), rows * columns))
    return mixing @ values.reshape(-1, channels)
