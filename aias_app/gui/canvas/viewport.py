"""Which part of the plane is on the screen."""

import numpy as np
from numpy.typing import ArrayLike

from aias_app.curves.curve import Array

_ZOOM_LIMITS = 0.2, 400.0  # times the zoom that fits


class Viewport:
    def __init__(self) -> None:
        self.size = np.array([640.0, 480.0])
        self.centre = np.zeros(2)
        self.zoom = 1.0  # screen pixels per step in x
        self.aspect = 1.0  # a step in y over one in x
        self.fitted = True  # the user has neither panned nor zoomed since `fit`
        self._fitting_zoom = 1.0

    @property
    def scale(self) -> Array:
        return self.zoom * np.array([1.0, self.aspect])

    def to_screen(self, points: ArrayLike) -> Array:
        return (np.asarray(points) - self.centre) * self.scale + self.size / 2

    def to_image(self, points: ArrayLike) -> Array:
        return (np.asarray(points) - self.size / 2) / self.scale + self.centre

    def frame(self, points: Array, margin: float = 0.0) -> None:
        """Show all these points, with `margin` screen pixels to spare on each side."""
        low, high = points.min(0), points.max(0)
        room = np.maximum(self.size - 2 * margin, 1)
        steps = float(((high - low) * [1, self.aspect] / room).max())
        self.centre, self.zoom, self.fitted = (low + high) / 2, 1 / steps if steps else 1.0, False

    def fit(self, points: Array, margin: float = 0.0) -> None:
        """Frame all that there is, which sets the limits of the zoom."""
        self.frame(points, margin)
        self._fitting_zoom, self.fitted = self.zoom, True

    def pan(self, shift: Array) -> None:
        self.centre, self.fitted = self.centre - shift / self.scale, False

    def magnify(self, factor: float, about: Array) -> None:
        """What lies at the screen point `about` stays there."""
        held = self.to_image(about)
        least, most = (limit * self._fitting_zoom for limit in _ZOOM_LIMITS)
        self.zoom = min(max(self.zoom * factor, least), most)
        self.pan(about - self.to_screen(held))
