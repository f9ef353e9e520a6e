"""All that training learns."""

from collections.abc import Mapping
from dataclasses import dataclass

import numpy as np

from aias_app.curves.curve import Array, Point, Side
from aias_app.curves.topology import Topology
from aias_app.imaging.autotrace.context.model import Context
from aias_app.imaging.autotrace.edges.model import EdgeModel
from aias_app.imaging.autotrace.pyramid import reflect, to_pixels, to_plane
from aias_app.imaging.autotrace.shapes import Shapes
from aias_app.imaging.image import Image


@dataclass(frozen=True, eq=False)
class Searcher:
    shapes: Shapes
    edges: Mapping[str, EdgeModel]  # by structure
    context: Context | None  # None if it was trained without the networks
    size: float  # the usual factor on the mean shape, over the size of its image
    side: Side | None  # of the mean shape, if training showed it
    least: int  # the fewest specimens that an image is expected to show
    count: int  # the most specimens that it looks for in an image
    paired: bool  # they are a left one and a right one

    @property
    def topology(self) -> Topology:
        return self.shapes.topology

    @property
    def digests(self) -> tuple[str, ...]:
        """Of the pretrained weights that it needs."""
        return self.context.digests if self.context else ()

    @property
    def expects_both_sides(self) -> bool:
        """A version 1 model is `paired`, but only on the chance of a twin."""
        return self.paired and self.side is not None and self.least == 2

    def placed(
        self, image: Image, centre: Point, mirrored: bool, top: Point | None = None
    ) -> Array:
        """The mean shape's marks about `centre`: at its usual size, or reaching to `top`."""
        shape = reflect(self.shapes.whole.mean, mirrored)
        if top is None:
            shape = shape * self.size * np.sqrt(image.pixels.size * image.aspect)
        else:
            shape = (
                shape * to_plane(np.subtract(top, centre), image.aspect) / (1j * shape.imag.min())
            )
        return to_pixels(shape, image.aspect) + centre
