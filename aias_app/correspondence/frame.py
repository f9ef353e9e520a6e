"""Where each curve of a set is taken to start, and which way it is taken to run."""

from dataclasses import dataclass

import numpy as np

from aias_app.curves.curve import Array


@dataclass(frozen=True, eq=False)
class Frame:
    """The point `along` the oriented curve i lies at position origins[i] + signs[i] * along."""

    origins: Array
    signs: Array

    @classmethod
    def as_traced(cls, count: int) -> "Frame":
        return cls(np.zeros(count), np.ones(count))

    def place(self, along: Array) -> Array:
        return self.origins[:, None] + self.signs[:, None] * along

    def locate(self, positions: Array) -> Array:
        return (positions - self.origins[:, None]) * self.signs[:, None]
