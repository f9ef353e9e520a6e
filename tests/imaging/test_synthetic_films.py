import numpy as np
import pytest
from scipy import ndimage

from aias_app.imaging.synthetic.film import hip_film


def test_the_seed_decides_the_film():
    first, again, other = (hip_film(seed, (160, 128)).image.pixels for seed in (1, 1, 2))
    assert np.array_equal(first, again)
    assert not np.array_equal(first, other)


@pytest.mark.parametrize(
    ("view", "shape", "sides"),
    [
        ("right", (1100, 800), ["right"]),
        ("left", (300, 420), ["left"]),
        ("pelvis", (420, 500), ["right", "left"]),
    ],
)
def test_the_outlines_lie_on_the_edges_of_the_bones(view, shape, sides):
    film = hip_film(3, shape, view)
    assert film.image.pixels.shape == shape
    assert list(film.outlines) == sides
    millimetres = np.linspace(-3, 3, 25)
    for side, outline in film.outlines.items():
        assert (outline > 0).all() and (outline < shape[::-1]).all()
        assert (outline[0, 0] < outline[-1, 0]) == (side == "right")
        assert 22 < np.linalg.norm(outline[0] - outline[-1]) * film.image.spacing[0] < 38
        points = outline @ [1, 1j]
        inward = np.gradient(points) * (1j if side == "right" else -1j)
        steps = np.outer(inward / np.abs(inward), millimetres / film.image.spacing[0])
        across = points[:, None] + steps
        profiles = ndimage.map_coordinates(film.image.pixels, [across.imag, across.real], float)
        assert abs(millimetres[np.gradient(profiles.mean(0)).argmax()]) <= 0.25
