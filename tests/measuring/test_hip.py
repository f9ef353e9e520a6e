from dataclasses import replace

import numpy as np
import pytest

from aias_app.curves.protocols import WHOLE_HIP
from aias_app.curves.synthetic.pelvis import hips_with_truth
from aias_app.measuring.kinds import columns
from aias_app.measuring.measure import measure, measure_all

(RIGHT, TRUTH), (LEFT, _) = hips_with_truth(1, 2, noise=0)
FOUND = measure(RIGHT, other=LEFT)
NAMES = [column.name for column in columns(WHOLE_HIP.measurements)]
LIMITS = {
    "neck_shaft_angle": 1,
    "centre_edge_angle": 1,
    "acetabular_index": 1,
    "sharp_angle": 1,
    "pelvic_obliquity": 1,
    "extrusion_index": 2,
    "depth_width_ratio": 4,
    "triangular_index": 0.02,
    "min_joint_space": 0.2,
}


def test_tilted_noisy_pelves_give_their_true_values():
    hips, truths = zip(*hips_with_truth(30, 1), strict=True)
    found = list(measure_all(hips))
    assert all(list(each.values) == NAMES for each in found)
    for name, limit in LIMITS.items():
        errors = [abs(f.values[name] - truth[name]) for f, truth in zip(found, truths, strict=True)]
        assert np.median(errors) < limit, name
        assert np.percentile(errors, 95) < 3 * limit, name


def test_one_hip_is_measured_against_the_image_and_says_so():
    alone = measure(RIGHT)
    tilt = TRUTH["pelvic_obliquity"]
    assert abs(tilt) > 3
    assert alone.values["sharp_angle"] == pytest.approx(TRUTH["sharp_angle"] - tilt, abs=0.1)
    assert list(alone.notes) == ["pelvic_obliquity"]
    assert "the horizontal is the image's" in alone.notes["pelvic_obliquity"]


def test_hips_of_two_films_give_no_horizontal():
    x, y = RIGHT.points["teardrop"]
    found = measure(RIGHT, other=replace(LEFT, points={"teardrop": (x - 120, y)}))
    assert found.values == measure(RIGHT).values
    assert "do not lie as on one pelvis" in found.notes["sharp_angle"]


def test_a_missing_part_empties_only_what_needs_it():
    found = measure(replace(RIGHT, points={}))
    assert set(found.notes) == {"sharp_angle", "depth_width_ratio", "pelvic_obliquity"}
    socket = replace(RIGHT, curves={"sourcil": RIGHT.curves["sourcil"]})
    found = measure(socket, WHOLE_HIP.measurements, other=LEFT)
    assert found.notes["centre_edge_angle"] == "No femur is traced or placed"
    assert found.values["sharp_angle"] == FOUND.values["sharp_angle"]


def test_a_sourcil_that_crosses_the_head_leaves_no_joint_space():
    sourcil = RIGHT.curves["sourcil"]
    sunk = replace(sourcil, points=sourcil.points + np.array([0, 5.5]))
    found = measure(replace(RIGHT, curves={**RIGHT.curves, "sourcil": sunk}), other=LEFT)
    assert found.values["min_joint_space"] == 0
    assert "cross" in found.notes["min_joint_space"]


@pytest.mark.parametrize("grip", FOUND.grips)
def test_a_correction_marks_what_it_changes_and_blanks_nothing(grip):
    x, y = FOUND.grips[grip]
    found = measure(RIGHT, other=LEFT, corrections={grip: (x + 4, y - 3)})
    changed = {name for name in NAMES if found.values[name] != FOUND.values[name]}
    assert changed and changed <= found.corrected < set(NAMES)


def test_every_measurement_of_a_hip_can_be_corrected():
    found = measure(RIGHT, other=LEFT, corrections=FOUND.grips)
    assert found.values == pytest.approx(FOUND.values, abs=0.05)
    assert set(NAMES) - found.corrected == {"pelvic_obliquity"}  # of the teardrops alone
