"""Which marks of one array belong to which structure or free point."""

from collections.abc import Collection, Iterator
from dataclasses import dataclass
from functools import cached_property
from itertools import accumulate
from typing import Literal

import numpy as np
from numpy.typing import NDArray

from aias_app.curves.alignment import Complex
from aias_app.curves.curve import Array, Mask
from aias_app.curves.protocol import SOLE, FreePoint, Protocol, Structure

Kind = Literal["open", "closed", "point"]


@dataclass(frozen=True)
class Part:
    name: str
    kind: Kind
    count: int = 1  # of marks

    @classmethod
    def curve(cls, name: str, count: int, closed: bool) -> "Part":
        return cls(name, "closed" if closed else "open", count)

    @property
    def closed(self) -> bool:
        return self.kind == "closed"


@dataclass(frozen=True)
class Topology:
    """The parts' marks follow each other in this order. Iterating gives each with its slice."""

    parts: tuple[Part, ...]

    @classmethod
    def single(cls, count: int, closed: bool, name: str = SOLE) -> "Topology":
        return cls((Part.curve(name, count, closed),))

    def __iter__(self) -> Iterator[tuple[Part, slice]]:
        return zip(self.parts, self.slices.values(), strict=True)

    @cached_property
    def slices(self) -> dict[str, slice]:
        ends = accumulate(part.count for part in self.parts)
        return {p.name: slice(end - p.count, end) for p, end in zip(self.parts, ends, strict=True)}

    @property
    def count(self) -> int:
        return sum(part.count for part in self.parts)

    @property
    def names(self) -> tuple[str, ...]:
        return tuple(self.slices)

    @property
    def structures(self) -> tuple[Part, ...]:
        return tuple(part for part in self.parts if part.kind != "point")

    @property
    def points(self) -> tuple[str, ...]:
        return tuple(part.name for part in self.parts if part.kind == "point")

    @property
    def protocol(self) -> Protocol:
        structures = tuple(Structure(part.name, part.closed) for part in self.structures)
        return Protocol("", structures, tuple(map(FreePoint, self.points)))

    @property
    def noun(self) -> str:
        """What users call a thing that has these parts."""
        return "curve" if len(self.parts) == 1 else "specimen"

    @property
    def owners(self) -> NDArray[np.intp]:
        """The index of each mark's part."""
        return np.repeat(np.arange(len(self.parts)), [part.count for part in self.parts])

    def mask(self, names: Collection[str]) -> Mask:
        """Which marks belong to these parts."""
        return np.array([part.name in names for part in self.parts])[self.owners]

    def only(self, names: Collection[str]) -> "Topology":
        """The topology of the marks that `mask` keeps."""
        return Topology(tuple(part for part in self.parts if part.name in names))

    def smooth(self, values: np.ndarray, width: float) -> np.ndarray:
        """(count, ...) values, by a Gaussian `width` marks wide that stays within each part."""
        from scipy.ndimage import gaussian_filter1d  # the window starts without scipy

        smoothed = np.empty_like(values)
        for part, marks in self:
            mode = "wrap" if part.closed else "nearest"
            gaussian_filter1d(values[marks], width, axis=0, output=smoothed[marks], mode=mode)
        return smoothed

    def normals(self, marks: Complex, width: float = 0.0) -> Complex:
        """Of (count,) marks: i times the unit tangent, smoothed by `width`. A free point's is i."""
        before, after = self._neighbours
        tangents = (marks[after] - marks[before]) / np.where(after - before == 1, 1, 2)
        return 1j * np.exp(1j * np.angle(self.smooth(tangents, width) if width else tangents))

    def lines(self, shapes: Array) -> Array:
        """The structures of (..., count, 2) shapes, each as one polyline with NaN between them."""
        walks = [np.r_[np.nan, m, [m.start] * p.closed] for p, m in self if p.kind != "point"]
        walk = np.concatenate([[], *walks])[1:]
        lines = shapes[..., np.nan_to_num(walk).astype(np.intp), :]
        lines[..., np.isnan(walk), :] = np.nan
        return lines

    def dots(self, shapes: Array) -> Array:
        """The free points of (..., count, 2) shapes."""
        return shapes[..., self.mask(self.points), :]

    @cached_property
    def _neighbours(self) -> tuple[NDArray[np.intp], NDArray[np.intp]]:
        """The mark before each and the mark after it. At an open end, the mark itself."""
        before, after = np.arange(self.count) - 1, np.arange(self.count) + 1
        for part, marks in self:
            first, last = marks.start, marks.stop - 1
            before[first], after[last] = (last, first) if part.closed else (first, last)
        return before, after
