from dataclasses import replace

import numpy as np
import pytest

from aias_app.correspondence.settings import Settings
from aias_app.curves.polyline import project
from aias_app.curves.synthetic.femur import femurs
from aias_app.report import model_charts
from aias_app.report import shape_charts as charts
from aias_app.study.build import build


@pytest.mark.parametrize("alignment", ["similarity", "rigid", "affine"])
def test_marks_lie_on_their_outlines_in_any_pose(alignment):
    curves = [replace(curve, spacing=(0.2, 0.3)) for curve in femurs(5, 0)]
    result = build(curves, Settings("arc-length", alignment=alignment))
    marked = charts.Marked.of(result.specimen_set, result.shapes, result.model)
    for outline, marks in zip(marked.outlines, marked.marks, strict=True):
        assert project(outline, marks)[1].max() < 0.005 * np.ptp(outline)


@pytest.mark.parametrize("aspect", [0.4, 1.0, 3.0])
def test_a_gallerys_curves_keep_apart_and_inside_it(aspect):
    result = build(femurs(7, 0), Settings("arc-length"))
    chart = charts.gallery(
        charts.Marked.of(result.specimen_set, result.shapes, result.model), aspect
    )
    low, high = chart.layers[0].points.min(1), chart.layers[0].points.max(1)
    overlaps = ((low[:, None] < high) & (low < high[:, None])).all(2)
    assert (overlaps == np.eye(7)).all()
    assert (low >= 0).all()
    assert (high <= (chart.x.limits[1], chart.y.limits[1])).all()


def test_a_warp_does_not_depend_on_direction_or_start():
    t = np.linspace(0, 1, 20, endpoint=False)
    away = 0.03 * np.sin(2 * np.pi * t)
    points = model_charts.departures(
        np.array([t + away, 0.7 + t + away, 0.2 - t - away]), closed=True
    )
    np.testing.assert_allclose(points[..., 1], [100 * away] * 3, atol=1e-9)


def test_the_strip_has_a_row_for_each_mode():
    model = build(femurs(7, 0), Settings("arc-length")).model
    drawn = charts.mode_strip(model).layers[1].points.reshape(3, 3, -1, 2)
    last = drawn[1, 2] - drawn[1, 2].mean(0)
    expected = model.shape([0, 3])
    np.testing.assert_allclose(last / np.linalg.norm(last), expected / np.linalg.norm(expected))
