"""Each hand-written derivative against finite differences."""

import numpy as np
import pytest

from aias_app.correspondence.deformation import Deformation
from aias_app.correspondence.frame import Frame
from aias_app.correspondence.orientation import orient
from aias_app.correspondence.relaxation import OBJECTIVES, Constraints, Relaxation, Stage
from aias_app.correspondence.tracks import Tracks
from aias_app.correspondence.warps import even, penalty
from aias_app.curves.bundle import Bundle
from aias_app.curves.synthetic.kinds import KINDS


def central_difference(cost, point, direction, step=1e-8):
    return (cost(point + step * direction) - cost(point - step * direction)) / (2 * step)


@pytest.mark.parametrize("kind", ["hands", "leaves"])
@pytest.mark.parametrize(
    ("name", "level"), [("proximity", 4), ("description length", 0.003), ("likeness", 0.075)]
)
@pytest.mark.parametrize("frozen", [False, True])
def test_gradients_agree_with_finite_differences(kind, name, level, frozen):
    bundle, rng = Bundle.of(KINDS[kind](8, 0)), np.random.default_rng(0)
    tracks = Tracks(bundle, orient(bundle, np.zeros(8, bool), affine=False).frame)
    positions = np.linspace(0.02, 0.98, 64) + rng.normal(0, 0.004, (8, 64))
    objective = OBJECTIVES[name](tracks, level, positions)
    spread = objective.spread(positions + 0.003) if frozen else None
    direction = rng.normal(size=positions.shape)
    slope = central_difference(
        lambda p: objective.evaluate(p, spread)[0].sum(), positions, direction
    )
    assert (objective.evaluate(positions, spread)[1] * direction).sum() == pytest.approx(
        slope, 1e-4
    )


def test_the_penalty_gradient_agrees_with_finite_differences():
    rng = np.random.default_rng(0)
    warps = np.linspace(-0.01, 1.01, 40) + rng.normal(0, 0.02, (5, 40))
    direction, terms = rng.normal(size=warps.shape), (0.3, 2.0, (0.2, 1.85), 60.0)
    slope = central_difference(lambda w: penalty(w, *terms)[0].sum(), warps, direction)
    assert (penalty(warps, *terms)[1] * direction).sum() == pytest.approx(slope, 1e-5)


def test_a_tables_slopes_agree_with_finite_differences():
    table = Tracks(Bundle.of(KINDS["hands"](4, 0)), Frame.as_traced(4)).table
    positions = np.random.default_rng(0).uniform(-0.1, 1.1, (4, 50))
    slopes = central_difference(lambda p: table.at(p)[0], positions, 1.0)
    assert table.at(positions)[1] == pytest.approx(slopes, abs=1e-4)


@pytest.mark.parametrize(
    ("kind", "free_ends"), [("hands", False), ("hands", True), ("fish", False)]
)
@pytest.mark.parametrize("name", OBJECTIVES)
def test_a_stages_whole_gradient_agrees_with_finite_differences(kind, free_ends, name):
    """Through the splines, the stride, the pins and the walls."""
    bundle, rng = Bundle.of(KINDS[kind](6, 0)), np.random.default_rng(0)
    tracks = Tracks(bundle, orient(bundle, np.zeros(6, bool), affine=False).frame)
    start = np.tile(even(129), (6, 1))
    pinned = np.zeros(start.shape, bool)
    pinned[::2, 40] = True
    stage = Stage(name, 4 if name == "proximity" else 0.03, 12, 0.1, 1, stride=2)
    relaxation = Relaxation(Constraints(tracks, pinned, free_ends), stage, start)
    frozen = relaxation.freeze()
    point, direction = rng.normal(size=(2, 6, len(frozen.moves)))
    point *= 0.08 / np.abs(point @ frozen.moves).max()

    def cost(point):
        objective, walls, _ = relaxation._evaluate(point, frozen.moves, frozen.wall)
        return objective.sum() + walls.sum()

    gradient = relaxation._evaluate(point, frozen.moves, frozen.wall)[2]
    slope = central_difference(cost, point, direction)
    assert (gradient * direction).sum() == pytest.approx(slope, 1e-4)


def test_a_deformation_explains_bending_but_not_a_slipped_mark():
    marks = np.exp(2j * np.pi * np.arange(96) / 96)
    deformation = Deformation.of(marks, marks[::3], 1e-3)
    slipped = np.eye(96)[10]
    left = deformation.residual(np.stack([3 * marks.real - marks.imag + 2, marks.real**2, slipped]))
    assert np.abs(left[0]).max() < 1e-6
    assert np.abs(left[1]).max() < 0.01
    assert left[2, 10] > 0.7
