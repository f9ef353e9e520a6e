"""Starts, directions and sides of synthetic shapes that are nearly symmetric."""

from dataclasses import replace

import numpy as np
import pytest

from aias_app.correspondence.ends import uneven_ends
from aias_app.correspondence.freezing import freeze
from aias_app.correspondence.search import search
from aias_app.correspondence.settings import Settings
from aias_app.correspondence.sides import Standard
from aias_app.curves.alignment import as_points
from aias_app.curves.bundle import shapes_at
from aias_app.curves.curve import Curve
from aias_app.curves.polyline import stretch
from aias_app.curves.synthetic.kinds import KINDS
from aias_app.formats.matcher_schema import pack_matcher, unpack_matcher

T = np.linspace(0, 2 * np.pi, 240, endpoint=False)


def rings(radius, count, seed, turned=False, shuffled=False):
    """Closed curves with noisy low harmonics. Each has a landmark where its angle is 0."""
    rng = np.random.default_rng(seed)
    for k in range(count):
        noise = sum(
            rng.normal(0, 0.06 / j) * np.cos(j * T + rng.uniform(0, 7)) for j in (2, 3, 4, 5)
        )
        points = (radius + noise) * np.exp(1j * (T + turned * rng.uniform(0, 7)))
        drawn = np.roll(points, rng.integers(240))[:: rng.choice([1, -1])] if shuffled else points
        yield Curve(f"{k:02}", as_points(drawn), True, {"zero": tuple(as_points(points)[0])})


def grains(count=30, seed=0, **given):
    return list(rings(1 + 0.3 * np.cos(2 * T), count, seed, **given))


def notched_triangles(count=30, seed=0, **given):
    notch = 0.12 * np.exp(-(((T - np.pi) / 0.06) ** 2))
    return list(rings(1 + 0.15 * np.cos(3 * T) - notch, count, seed, **given))


def searched(curves, **settings):
    *_, last = search(curves, Settings(use_landmarks=False, **settings))
    return last


def inspected(curves):
    return Standard.of(curves).inspect(curves)


def zero_marks(curves, positions):
    """How far round its marks each curve's landmark is, as a point on the unit circle."""
    marks = shapes_at(curves, positions[:, :-1])
    zeros = np.array([complex(*curve.landmarks["zero"]) for curve in curves])
    return np.exp(2j * np.pi * np.abs(marks - zeros[:, None]).argmin(1) / marks.shape[1])


def astray(turns):
    return np.count_nonzero(np.abs(np.angle(turns / turns.sum())) > 0.6)


@pytest.mark.parametrize(
    ("kind", "given"),
    [
        (grains, {}),
        (grains, {"shuffled": True}),
        (grains, {"turned": True}),
        (notched_triangles, {"shuffled": True, "turned": True}),
    ],
)
def test_pose_start_or_a_trial_decides_what_distance_cannot(kind, given):
    curves, unseen = kind(**given), kind(10, 1, **given)
    last = searched(curves)
    matcher = unpack_matcher(*pack_matcher(freeze(curves, last.positions, last.settings)))
    turns = np.r_[zero_marks(curves, last.positions), zero_marks(unseen, matcher.match(unseen))]
    assert astray(turns) == 0
    assert inspected(curves).in_doubt.sum() <= 2


def test_what_nothing_decides_is_flagged():
    curves = grains(shuffled=True, turned=True)
    assert inspected(curves).in_doubt.mean() > 0.6


def test_a_clear_shape_outweighs_the_conventions():
    curves = KINDS["fish"](20, 0)
    odd = [replace(curves[0], points=-curves[0].points[::-1]), *curves[1:]]
    assert searched(odd).shapes[0] == pytest.approx(-searched(curves).shapes[0], abs=0.5)
    assert not inspected(odd).in_doubt.any()


def s_curves(count=40):
    """They look much the same from either end."""
    rng, x = np.random.default_rng(0), np.linspace(-1, 1, 40)
    waves = np.array([np.sin(np.pi * x), np.cos(np.pi * x / 2), np.cos(3 * np.pi * x / 2)])
    heights = rng.normal([0.3, 0.03, 0], 0.05, (count, 3)) @ waves
    return [Curve(f"{k:02}", np.c_[x, y]) for k, y in enumerate(heights)]


def test_open_curves_keep_their_direction_unless_their_pose_says_otherwise():
    curves = s_curves()
    curves[3] = replace(curves[3], points=curves[3].points[::-1])
    positions = searched(curves).positions
    assert np.flatnonzero(positions[:, 0] > positions[:, -1]).tolist() == [3]
    assert not inspected(curves).other_side.any()


@pytest.mark.parametrize("kind", ["femurs", "fish"])
@pytest.mark.parametrize("method", ["anatomical", "aias", "arc-length"])
def test_as_traced_keeps_every_start_and_direction(kind, method):
    curves = KINDS[kind](8, 0)
    curves[2] = replace(curves[2], points=curves[2].points[::-1])
    last = searched(curves, method=method, as_traced=True, keep_misfits=True)
    matched = freeze(curves, last.positions, last.settings).match(curves)
    for positions in (last.positions, matched):
        assert np.abs(positions[:, [0, -1]] - [0, 1]).max() < 1e-6


def test_plain_arcs_of_any_depth_have_no_uneven_ends():
    x = np.linspace(-1, 1, 60)
    depths = np.linspace(0.25, 0.55, 30)
    arcs = [Curve(f"{k:02}", np.c_[x, depth * (1 - x**2)]) for k, depth in enumerate(depths)]
    assert not uneven_ends(arcs, np.zeros(30, bool)).any()


def test_ends_that_move_with_the_shape_are_anatomy_and_ends_that_do_not_are_pointed_out():
    femurs, rng = KINDS["femurs"](40, 0), np.random.default_rng(0)
    cuts = np.linspace(0, 0.1, 40)

    def pointed_out(widths):
        pieces = (stretch(c.points, a, 1 - a) for c, a in zip(femurs, cuts, strict=True))
        curves = [Curve(f"{k}", each * [widths[k], 1]) for k, each in enumerate(pieces)]
        return uneven_ends(curves, np.zeros(40, dtype=bool)).any()

    assert not pointed_out(1 + 4 * cuts)
    assert pointed_out(1 + 4 * rng.permutation(cuts))
