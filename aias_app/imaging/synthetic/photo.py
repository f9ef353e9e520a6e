"""A synthetic photograph of any outline: a textured silhouette among blotches and noise."""

from dataclasses import replace

import numpy as np
from PIL import Image as Pillow
from PIL import ImageDraw
from scipy import ndimage

from aias_app.curves.alignment import as_complex, as_points, centre
from aias_app.curves.curve import Curve
from aias_app.imaging.image import Image

_FINER = 4  # the silhouette is drawn this many times larger, so that its edge is smooth


def photo(curve: Curve, seed: int, size: int = 256) -> tuple[Image, Curve]:
    """The 16-bit image, and the curve in its pixels, at a random place, size and turn."""
    random = np.random.default_rng(seed)
    shape = centre(as_complex(curve.points))
    pose = random.uniform(0.3, 0.42) / np.abs(shape).max() * np.exp(1j * random.normal(0, 0.2))
    points = size * (as_points(pose * shape) + random.uniform(0.45, 0.55, 2))
    mask = Pillow.new("L", (size * _FINER,) * 2)
    ImageDraw.Draw(mask).polygon(((points + 0.5) * _FINER).ravel().tolist(), fill=255)

    def noise(width: float) -> np.ndarray:
        field = ndimage.gaussian_filter(random.normal(size=(size, size)), width)
        return field / field.std()

    inside = np.asarray(mask.reduce(_FINER)) / 255
    grey = (
        inside * (1 + 0.2 * noise(3)) + 0.3 * noise(20) + 0.35 * (noise(8) > 1) + 0.15 * noise(0.6)
    )
    pixels = np.interp(grey, (grey.min(), grey.max()), (0, 65535)).astype(np.uint16)
    return Image(pixels), replace(curve, points=points, landmarks={})
