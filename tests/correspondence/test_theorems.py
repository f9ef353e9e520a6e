"""What the AIAS paper proves."""

from dataclasses import replace

import numpy as np
import pytest

from aias_app.correspondence.aias import proximity
from aias_app.correspondence.search import search
from aias_app.correspondence.settings import Settings
from aias_app.curves.alignment import as_complex
from aias_app.curves.curve import Curve
from aias_app.curves.polyline import arc_lengths, points_at, project, resample
from aias_app.curves.synthetic.kinds import KINDS
from aias_app.study.build import build

AIAS = Settings("aias", use_landmarks=False)
kinds = pytest.mark.parametrize("kind", KINDS)


def affine_maps(count, seed=0):
    rng = np.random.default_rng(seed)
    for angle in rng.uniform(0, 2 * np.pi, count):
        turn = np.array([[np.cos(angle), np.sin(angle)], [-np.sin(angle), np.cos(angle)]])
        yield (np.eye(2) + rng.uniform(-0.35, 0.35, (2, 2))) @ turn, rng.normal(0, 100, 2)


def worst_move(curves, marks, others):
    """In % of each curve's length."""
    lengths = np.array([arc_lengths(curve.points, curve.closed)[-1] for curve in curves])
    return 100 * (np.linalg.norm(marks - others, axis=2) / lengths[:, None]).max()


def test_mu_is_zero_for_affine_projections_of_one_curve():
    points = resample(KINDS["femurs"](1, 0)[0].points, 128)
    projections = np.array([points @ matrix + shift for matrix, shift in affine_maps(6)])
    assert proximity(as_complex(projections), 3) < 1e-12
    projections[0] = points_at(points, np.linspace(0, 1, 128) ** 1.2)
    assert proximity(as_complex(projections), 3) > 1e-2


def test_the_search_brings_mu_to_zero_for_affine_projections():
    points = KINDS["femurs"](1, 0)[0].points
    curves = [Curve(f"{k}", points @ a + b) for k, (a, b) in enumerate(affine_maps(6))]
    assert build(curves, AIAS).history[-1, 2] < 1e-9


@kinds
def test_mu_never_rises(kind):
    mu = np.array([each.mu for each in search(KINDS[kind](12, 1), AIAS)])
    assert (np.diff(mu) <= 0).all()
    assert mu[-1] < 0.8 * mu[0]


@kinds
def test_aias_ignores_an_affine_map_of_each_curve(kind):
    curves, maps = KINDS[kind](12, 2), list(affine_maps(12))
    mapped = [replace(c, points=c.points @ a + b) for c, (a, b) in zip(curves, maps, strict=True)]
    # The common spacing of the marks is not invariant: compare at the same places on one curve.
    # That interpolates between marks, so they must be close for the comparison to be exact.
    dense = replace(AIAS, marks=512)
    plain, moved = build(curves, dense), build(mapped, dense)
    back = np.array(
        [(m - b) @ np.linalg.inv(a) for m, (a, b) in zip(moved.marks, maps, strict=True)]
    )
    assert worst_move(curves, carried(plain, back[0]), back) < 0.05


def carried(result, points):
    """The points of the first curve, taken to every curve by a result's correspondence."""
    [marked] = result.structures.values()
    first, own = marked.curves[0], marked.positions[0]
    at = project(first.points, points, first.closed)[0]
    at = own[0] + (at - own[0]) % 1 if first.closed else at
    index = np.interp(at, own, np.arange(len(own)))
    return np.array(
        [
            points_at(c.points, np.interp(index, np.arange(len(own)), row), c.closed)
            for c, row in zip(marked.curves, marked.positions, strict=True)
        ]
    )


@kinds
def test_aias_ignores_the_order_and_the_names_of_the_curves(kind):
    curves, order = KINDS[kind](12, 3), np.random.default_rng(0).permutation(12)
    shuffled = [replace(curves[old], name=f"{new:02}") for new, old in enumerate(order)]
    marks = build(curves, AIAS).marks[order]
    assert worst_move(shuffled, marks, build(shuffled, AIAS).marks) < 0.05


@kinds
def test_aias_ignores_how_points_are_spaced(kind):
    curves, rng, respaced = KINDS[kind](12, 4), np.random.default_rng(0), []
    for curve in curves:
        arc = arc_lengths(curve.points, curve.closed)
        positions = np.r_[arc[: len(curve.points)] / arc[-1], rng.random(300) ** 3]
        points = points_at(curve.points, np.sort(positions), curve.closed)
        respaced.append(replace(curve, points=points))
    assert worst_move(curves, build(curves, AIAS).marks, build(respaced, AIAS).marks) < 0.05
