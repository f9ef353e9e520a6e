import numpy as np
import pytest

from aias_app.curves.alignment import as_complex
from aias_app.curves.polyline import project, resample, squared_gaps
from aias_app.curves.synthetic.kinds import KINDS


@pytest.mark.parametrize("kind", ["femurs", "fish"])
def test_squared_gaps_agree_with_projection(kind):
    curves = KINDS[kind](3, 0)
    closed = curves[0].closed
    walks = np.array([resample(curve.points, 200, closed) for curve in curves]) + 1e5
    queries = walks[:, ::3] + np.random.default_rng(0).normal(0, 0.5, walks[:, ::3].shape)
    exact = [project(*each, closed)[1] ** 2 for each in zip(walks, queries, strict=True)]
    found = squared_gaps(as_complex(walks), as_complex(queries), closed)
    assert found == pytest.approx(np.array(exact), abs=1e-6)
