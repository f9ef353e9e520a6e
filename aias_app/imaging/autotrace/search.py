"""Find specimens in an image: with no start, or from a dropped shape."""

from dataclasses import dataclass
from typing import Protocol

import numpy as np

from aias_app.curves.alignment import Complex
from aias_app.curves.curve import Array, Mask, Point, Side, opposite
from aias_app.curves.topology import Topology
from aias_app.imaging.autotrace.context.finder import ContextFinder
from aias_app.imaging.autotrace.context.networks import Networks
from aias_app.imaging.autotrace.edge_finder import EdgeFinder
from aias_app.imaging.autotrace.estimate import Estimate
from aias_app.imaging.autotrace.pyramid import Pyramid, reflect, to_pixels, to_plane
from aias_app.imaging.autotrace.searcher import Searcher
from aias_app.imaging.image import Image
from aias_app.threads import one_blas_thread


class Finder(Protocol):
    """One kind of model on one image."""

    def find(self, count: int, paired: bool) -> list[Estimate]:
        """Up to `count` specimens; if `paired`, one of each side."""

    def settle(self, marks: Complex, mirrored: bool) -> Estimate:
        """The specimen near these marks."""


@dataclass(frozen=True, eq=False)
class Fit:
    topology: Topology
    marks: Array  # (marks, 2) in the image's pixels
    shown: Mask  # of the marks: an open structure ends where it leaves the image
    doubt: Array  # of each mark, from 0 to 1
    mirrored: bool  # of the other side than the model
    side: Side | None  # if the model knows its own
    inverted: bool  # of the other polarity than most training images
    confidence: float

    @property
    def outlines(self) -> dict[str, Array]:
        return {part.name: self.of(part.name, self.marks) for part in self.topology.structures}

    @property
    def free_points(self) -> dict[str, Point]:
        places = self.topology.dots(self.marks).tolist()
        return {name: (x, y) for name, (x, y) in zip(self.topology.points, places, strict=True)}

    @property
    def points(self) -> Array:
        """The first outline, or the free points where there is none."""
        return next(iter(self.outlines.values()), self.marks)

    def of(self, part: str, values: Array) -> Array:
        """Those of the values, one for each mark, that belong to what is shown of this part."""
        own = self.topology.slices[part]
        return values[own][self.shown[own]]


class Search:
    """One model on one image. A model that has context needs the networks that it names."""

    def __init__(self, searcher: Searcher, image: Image, networks: Networks | None = None) -> None:
        self._searcher, self._image, self._pyramid = searcher, image, Pyramid(image)
        shapes, edges, context = searcher.shapes, searcher.edges, searcher.context
        self._finder: Finder
        if context:
            assert networks
            self._finder = ContextFinder(shapes, context, edges, networks, self._pyramid)
        else:
            self._finder = EdgeFinder(shapes, edges, self._pyramid)

    def find(self) -> list[Fit]:
        """Empty if nothing is found."""
        with one_blas_thread():
            return list(
                map(self._fit, self._finder.find(self._searcher.count, self._searcher.paired))
            )

    def settle(self, marks: Array, mirrored: bool) -> Fit:
        """On the specimen near these marks, however little it resembles one."""
        start = reflect(to_plane(marks, self._image.aspect), mirrored)
        with one_blas_thread():
            return self._fit(self._finder.settle(start, mirrored))

    def _fit(self, estimate: Estimate) -> Fit:
        topology, side = self._searcher.topology, self._searcher.side
        plane = reflect(estimate.marks, estimate.mirrored)
        shown = np.ones(len(plane), bool)
        for part, own in topology:
            inside = self._pyramid.margin(plane[own]) >= 0
            if part.kind == "open" and inside.sum() >= 3:
                shown[own] = (inside.cumsum() > 0) & (inside[::-1].cumsum()[::-1] > 0)
        if side and estimate.mirrored != self._image.mirrored:
            side = opposite(side)
        marks = to_pixels(plane, self._image.aspect)
        how = estimate.mirrored, side, estimate.inverted
        return Fit(topology, marks, shown, estimate.doubt, *how, estimate.confidence)
