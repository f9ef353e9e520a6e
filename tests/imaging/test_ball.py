import math

import numpy as np
import pytest

from aias_app.imaging.ball import ball_across


def film(radius, noise):
    """A sphere's shadow on a slope, with a stalk."""
    y, x = np.mgrid[:400, :400] - 200.3
    depth = np.sqrt(np.maximum(1 - (x**2 + y**2) / radius**2, 0))
    stalk = (np.abs(x) < radius / 5) & (y > 0)
    shadow = 1 - np.exp(-8 * np.maximum(depth, stalk))
    return shadow + x / 1000 + np.random.default_rng(0).normal(0, noise, x.shape)


@pytest.mark.parametrize("polarity", [1, -1])
@pytest.mark.parametrize("radius", [25, 75])
def test_a_rough_stroke_gives_the_diameter(radius, polarity):
    start, end = 200 + radius * np.array([(-1.2, 0.2), (0.95, 0.05)])
    ends = ball_across(polarity * film(radius, 0.05), tuple(start), tuple(end), 1.0)
    assert math.dist(*ends) == pytest.approx(2 * radius, rel=0.015)


@pytest.mark.parametrize("noise", [0, 1])
@pytest.mark.parametrize("end", [(15, 5), (150, 30), (-500, 900)])
def test_a_stroke_across_nothing_round_is_kept(noise, end):
    pixels = np.random.default_rng(0).normal(0, noise, (200, 200))
    assert ball_across(pixels, (5, 5), end, 1.0) == ((5, 5), end)
