"""A grey-level image, with nothing that could identify a patient."""

from dataclasses import dataclass

import numpy as np

from aias_app.curves.curve import Point


@dataclass(frozen=True, eq=False)
class Image:
    """(rows, columns) pixels at full depth, upright, higher values brighter.

    Pixel centres lie at integer coordinates, x right and y down.
    """

    pixels: np.ndarray
    window: tuple[float, float] | None = None  # the values to show as black and white, if stated
    spacing: Point | None = None  # mm per pixel in x and in y, if stated
    at_detector: bool = False  # `spacing` is not corrected for magnification
    aspect: float = 1.0  # a pixel's height over its width
    laterality: str | None = None  # "left" or "right": a hint only
    corrected: bool = False  # `spacing` is known to allow for magnification
    magnification: float = 1.0  # stated by the header, and divided out of `spacing`
    mirrored: bool = False  # stored as a mirror image, so a left hip looks like a right one
