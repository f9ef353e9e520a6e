from dataclasses import replace

import numpy as np
import pytest

from aias_app import InputError, Settings, Variable, build, contrast
from aias_app.curves.synthetic.femur import femurs

NAMES = [f"c{number}" for number in range(18)]


def variable(values):
    return Variable.of("x", dict(zip(NAMES, values, strict=False)), NAMES)


def stretched(factors):
    pairs = zip(femurs(18, 1), NAMES, factors, strict=True)
    curves = [replace(c, name=name, points=c.points * (x, 1), landmarks={}) for c, name, x in pairs]
    return build(curves, Settings("arc-length", keep_misfits=True))


def test_grades_are_groups_and_ages_are_numbers():
    grades = variable(["10", "2", "", "2", 10])
    assert grades.levels == ("2", "10")
    assert np.array_equal(grades.values[:6], [1, 0, np.nan, 0, 1, np.nan], equal_nan=True)
    ages = variable([*range(40, 50), float("nan")])
    assert not ages.levels
    assert np.nanmax(ages.values) == 49


@pytest.mark.parametrize(("values", "message"), [(NAMES, "18 different"), ("aa", "the same")])
def test_a_column_that_makes_no_groups_is_refused(values, message):
    with pytest.raises(InputError, match=message):
        variable(values)


def test_only_the_group_that_differs_is_found_to():
    found = contrast(stretched([1, 1, 1.5] * 6), variable("abc" * 6))
    assert found.counts == (6, 6, 6)
    assert found.test.p < 0.001
    assert found.pairs[0, 1].p > 0.05 > max(found.pairs[0, 2].p, found.pairs[1, 2].p)
    assert found.pairs[0, 2].p == pytest.approx(3 * 2 / 924, rel=0.5)  # 3 pairs; 2 splits of 924
    widths = np.ptp(found.shapes[..., 0], axis=1) / np.ptp(found.shapes[..., 1], axis=1)
    assert widths[2] / widths[0] == pytest.approx(1.5, rel=0.12)


def test_shape_follows_a_number():
    factors = np.linspace(0.8, 1.4, 18)
    found = contrast(stretched(factors), variable(factors))
    assert found.test.p < 0.001
    assert np.ptp(found.shapes[1, :, 0]) > 1.15 * np.ptp(found.shapes[0, :, 0])
