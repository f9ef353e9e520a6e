"""The fixtures are synthetic: a model that release 1 saved, an image, and what it traced there."""

from pathlib import Path

import numpy as np
import pytest

import aias_app as aias

FIXTURES = Path(__file__).parent / "fixtures"


def test_a_version_1_model_traces_as_it_did():
    search = aias.load_search(FIXTURES / "search_version_1.aiasmodel")
    [traced] = aias.find_outlines(search, FIXTURES / "synthetic_pair.png")
    then = {True: ("synthetic_pair.csv", 0.931), False: ("synthetic_pair_2.csv", 0.932)}
    assert sorted(fit.mirrored for fit in traced.fits) == [False, True]
    for fit in traced.fits:
        name, confidence = then[fit.mirrored]
        points = np.loadtxt(FIXTURES / name, delimiter=",", skiprows=1)
        assert fit.points == pytest.approx(points, abs=0.02)
        assert fit.confidence == pytest.approx(confidence, abs=0.002)
