"""A synthetic radiograph of one hip or of the whole pelvis."""

from dataclasses import dataclass

import numpy as np
import PIL.Image
from scipy import ndimage

from aias_app.curves.curve import Array
from aias_app.curves.synthetic.drawing import jitter, on_screen, vary
from aias_app.imaging.image import Image
from aias_app.imaging.synthetic.anatomy import paint_hips, paint_soft_tissue, paint_spine
from aias_app.imaging.synthetic.plate import Grain, Plate

WHITE = 4095
# For each view, the least width and height that a film covers, and its centre; in mm.
_FIELDS = {
    "right": (200, 260, -100 - 35j),
    "left": (200, 260, 100 - 35j),
    "pelvis": (390, 330, -5j),
}
_FINEST_STEP = 0.3  # mm: a detector blurs what is finer


@dataclass(frozen=True, eq=False)
class SyntheticFilm:
    """An image with its pixel size, and each femur's true (n, 2) outline in pixels, by side.

    An outline runs from the lateral side of the shaft to the medial.
    """

    image: Image
    outlines: dict[str, Array]
    sourcils: dict[str, Array]
    teardrops: dict[str, Array]  # (2,)


def hip_film(seed: int, shape: tuple[int, int] = (800, 640), view: str = "right") -> SyntheticFilm:
    """A film of (rows, columns) pixels. `view` is "right", "left" or "pelvis"."""
    rng = np.random.default_rng(seed)
    width, height, centre = _FIELDS[view]
    spacing = round(max(width / shape[1], height / shape[0]) * rng.uniform(1, 1.08), 4)
    step = max(spacing, _FINEST_STEP)
    corner = centre + jitter(rng, 5) + complex(-shape[1], shape[0]) * spacing / 2
    covered = shape[1] * spacing / step, shape[0] * spacing / step
    columns, rows = (np.arange(np.ceil(size)) + 0.5 for size in covered)
    places = (corner + step * (columns - 1j * rows[:, None])).astype(np.complex64)
    plate, grain = Plate(places, np.zeros(places.shape, np.float32), step), Grain(rng)

    paint_soft_tissue(plate, rng, grain)
    paint_spine(plate, rng, grain)
    hips = {
        side: hip for side, hip in paint_hips(plate, rng, grain).items() if view in (side, "pelvis")
    }
    outlines, sourcils, teardrops = (
        {side: on_screen((hip[part] - corner) / spacing) - 0.5 for side, hip in hips.items()}
        for part in range(3)
    )

    blurred = PIL.Image.fromarray(ndimage.gaussian_filter(plate.density, 0.6))
    density = np.array(blurred.resize(shape[::-1], PIL.Image.Resampling.BICUBIC, (0, 0, *covered)))
    # Fewer photons pass through more tissue, so the noise grows with it.
    density += (0.004 + 0.008 * density) * rng.standard_normal(shape, dtype=np.float32)
    tone = 1 / (1 + np.exp(vary(rng, 4, 0.3) * (vary(rng, 0.76, 0.04) - density)))
    pixels = np.rint(WHITE * tone).astype(np.uint16)
    laterality = None if view == "pelvis" else view
    return SyntheticFilm(
        Image(pixels, spacing=(spacing, spacing), laterality=laterality),
        outlines,
        sourcils,
        teardrops,
    )
