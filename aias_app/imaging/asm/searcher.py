"""All that training learns, and its stored form."""

from collections.abc import Mapping
from dataclasses import dataclass, fields
from typing import Any

import numpy as np

from aias_app.curves.alignment import Complex
from aias_app.curves.curve import Array, Point, Side
from aias_app.errors import InputError
from aias_app.imaging.asm.expert import Expert
from aias_app.imaging.asm.prior import MARKS, Prior
from aias_app.imaging.asm.pyramid import reflect, to_pixels, to_plane
from aias_app.imaging.asm.strip import FEATURES, LEVELS
from aias_app.imaging.image import Image

_VERSION = 1
_SIDES: tuple[Side | None, ...] = (None, "left", "right")


@dataclass(frozen=True, eq=False)
class Searcher:
    prior: Prior
    experts: tuple[Expert, ...]  # one for each of LEVELS
    template: Complex
    closed: bool
    sizes: Array  # the least and the greatest unit in training, over the size of its image
    end_margins: Array  # (2,) units from each end to the image's border; -1 if it lay anywhere
    side: Side | None  # of the mean shape, if training showed it

    def placed(
        self, image: Image, centre: Point, mirrored: bool, top: Point | None = None
    ) -> Array:
        """The mean shape's marks about `centre`: at its usual size, or reaching to `top`."""
        shape = reflect(self.prior.mean, mirrored)
        if top is None:
            shape = shape * np.sqrt(self.sizes.prod() * image.pixels.size * image.aspect)
        else:
            shape = (
                shape * to_plane(np.subtract(top, centre), image.aspect) / (1j * shape.imag.min())
            )
        return to_pixels(shape, image.aspect) + centre

    def to_arrays(self) -> dict[str, np.ndarray]:
        """A flat dict of numeric arrays. It holds no training image."""
        arrays = {
            "version": np.array(_VERSION),
            "template": self.template,
            "closed": np.array(self.closed),
            "sizes": self.sizes,
            "end_margins": self.end_margins,
            "side": np.array(_SIDES.index(self.side)),
        }
        parts = {"prior": self.prior} | {f"expert{k}": e for k, e in enumerate(self.experts)}
        for name, part in parts.items():
            arrays |= {f"{name}_{field.name}": getattr(part, field.name) for field in fields(part)}
        return arrays

    @classmethod
    def from_arrays(cls, arrays: Mapping[str, np.ndarray]) -> "Searcher":
        def part(kind: Any, name: str) -> Any:
            return kind(*(arrays[f"{name}_{field.name}"] for field in fields(kind)))

        try:
            if arrays["version"] > _VERSION:
                raise InputError("has an image search of a newer AIAS: update to use it")
            searcher = cls(
                part(Prior, "prior"),
                tuple(part(Expert, f"expert{k}") for k in range(len(LEVELS))),
                arrays["template"],
                bool(arrays["closed"]),
                arrays["sizes"],
                arrays["end_margins"],
                _SIDES[int(arrays["side"])],
            )
            if searcher._holds_together() and all(np.isfinite(a).all() for a in arrays.values()):
                return searcher
        except InputError:
            raise
        except (LookupError, TypeError, ValueError):
            pass
        raise InputError("is damaged: the parts of its image search do not fit together")

    def _holds_together(self) -> bool:
        prior, width = self.prior, len(self.template)
        shapes = [
            (prior.mean.shape, prior.stability.shape, prior.modes.shape[:-1]) == ((MARKS,),) * 3,
            self.template.shape == (width, width),
            self.sizes.shape == self.end_margins.shape == (2,),
        ]
        for expert, level in zip(self.experts, LEVELS, strict=True):
            features, filters = expert.filters.shape
            each_row = (len(level.marks), filters)
            shapes += [
                features == FEATURES,
                expert.biases.shape == expert.weights.shape == each_row,
            ]
        return all(shapes) and bool((self.sizes > 0).all())
