import runpy

import numpy as np
import pytest

from aias_app.about import SAMPLE_DATA
from aias_app.curves import protocols
from aias_app.curves.curve import defect
from aias_app.curves.polyline import path, project
from aias_app.curves.synthetic.femur import femurs_with_geometry
from aias_app.curves.synthetic.kinds import KINDS

every_kind = pytest.mark.parametrize("kind", KINDS)


def crosses_itself(curve):
    walk = path(curve.points, curve.closed) @ [1, 1j]
    sides = ((walk - walk[:-1, None]) * np.diff(walk)[:, None].conj()).imag
    straddles = sides[:, :-1] * sides[:, 1:] < -1e-12
    return bool((straddles & straddles.T).any())


@every_kind
def test_the_seed_decides_the_curves(kind):
    first, again, other = (KINDS[kind](2, seed)[1] for seed in (1, 1, 2))
    assert np.array_equal(first.points, again.points)
    assert not np.array_equal(first.points[:50], other.points[:50])


@every_kind
def test_landmarks_lie_on_usable_curves_in_one_order(kind):
    curves = KINDS[kind](20, 0)
    for curve in curves:
        assert defect(curve.points) is None
        assert curve.closed == (kind in ("leaves", "fish"))
        assert crosses_itself(curve) == (kind == "letter_g")
        assert list(curve.landmarks) == list(curves[0].landmarks)
        positions, distances = project(curve.points, list(curve.landmarks.values()), curve.closed)
        assert distances.max() < 1e-9
        assert (np.diff((positions - positions[0]) % 1) > 0).all()


@every_kind
def test_an_index_does_not_give_a_landmark_away(kind):
    shares = []
    for curve in KINDS[kind](30, 0):
        landmark = list(curve.landmarks.values())[3]
        shares.append(np.linalg.norm(curve.points - landmark, axis=1).argmin() / len(curve.points))
    assert np.std(shares) > 0.02


def test_femurs_have_the_geometry_they_state():
    for curve, truth in femurs_with_geometry(30, 0, noise=0):
        assert list(curve.landmarks) == list(protocols.FEMUR_LANDMARKS)
        at = {k: complex(*p) - complex(*truth.head_centre) for k, p in curve.landmarks.items()}
        upper, lower = at[protocols.UPPER_NECK], at[protocols.LOWER_NECK]
        junction = at[protocols.UPPER_JUNCTION]
        assert abs(upper - lower) == pytest.approx(truth.neck_width, rel=0.01)
        assert 2 * abs(junction) == pytest.approx(truth.head_diameter, rel=0.015)
        alpha = np.angle(junction / (upper + lower), deg=True)
        assert alpha == pytest.approx(truth.alpha_angle, abs=1)


def test_the_sample_data_is_what_the_generator_makes(tmp_path):
    runpy.run_path(SAMPLE_DATA / "remake.py")["remake"](tmp_path)
    made, shipped = (
        {file.relative_to(root): file.read_text() for file in root.rglob("*.csv")}
        for root in (tmp_path, SAMPLE_DATA)
    )
    assert len(made) == 32 + 23 + 17 + 3
    assert made == shipped
