import numpy as np
import pytest

from aias_app.curves.spline import through
from aias_app.imaging.livewire import follow_edge
from aias_app.imaging.trace import Trace


def rim(angles):
    """The radius of a lobed blob, as a share of its image's side."""
    return 0.3 + 0.035 * np.cos(5 * angles)


def blob(size, noise=0.05, halo=False):
    y, x = np.mgrid[:size, :size] - size / 2
    outside = np.hypot(x, y) - size * rim(np.arctan2(y, x))
    pixels = np.clip(0.5 - outside, 0, 1)
    if halo:
        pixels += 3 * np.clip(outside - 0.025 * size, 0, 1)
    return 1000 * (pixels + np.random.default_rng(0).normal(0, noise, pixels.shape))


def on_rim(size, angle, off=0.0):
    radius = size * rim(angle) + off
    return size / 2 + radius * np.cos(angle), size / 2 + radius * np.sin(angle)


def misses(points, size):
    x, y = (points - size / 2).T
    return np.abs(np.hypot(x, y) - size * rim(np.arctan2(y, x)))


def traced(pixels, off=0.0, reach=0.0):
    first, *rest = (on_rim(len(pixels), angle, off) for angle in np.linspace(0, 5, 8))
    trace = Trace(first)
    for click in rest:
        trace = trace.to(click, pixels, reach)
    return trace


@pytest.mark.parametrize("size", [200, 1500])
@pytest.mark.parametrize("polarity", [1, -1])
def test_follows_an_edge_at_any_size_and_polarity(size, polarity):
    trace = traced(polarity * blob(size))
    assert misses(through(trace.handles), size).mean() < size / 800
    assert misses(through(trace.clicks), size).mean() > size / 100
    assert len(trace.handles) < 40


def test_keeps_off_a_stronger_edge_that_faces_the_other_way():
    assert misses(through(traced(blob(400, halo=True)).handles), 400).mean() < 1


def test_clicks_slide_onto_the_edge_only_within_reach():
    pixels = blob(400)
    assert misses(traced(pixels, off=3, reach=5).clicks, 400).mean() < 1
    np.testing.assert_allclose(misses(traced(pixels, off=3).clicks, 400), 3, atol=1e-6)


@pytest.mark.parametrize("end", [(80, 40), (10, 10), (11, 11), (12, 12), (500, -300)])
def test_a_blank_image_gives_a_straight_line_even_off_its_border(end):
    points = follow_edge(np.full((100, 100), 7, np.uint8), (10, 10), end).points
    np.testing.assert_allclose(points, np.linspace((10, 10), end, len(points)), atol=0.02)


def test_plain_legs_add_their_click_alone_and_can_be_taken_back():
    wired = traced(blob(200))
    longer = wired.to((150.0, 60.0))
    np.testing.assert_array_equal(longer.handles, [*wired.handles, (150, 60)])
    np.testing.assert_array_equal(longer.back().handles, wired.handles)
    assert Trace((0, 0)).back() is None
