from dataclasses import replace

import pytest

from aias_app.curves.curve import Curve
from aias_app.study.state.run import fingerprint

ONE = Curve("h\udce4", [(0, 0), (9, 0), (9, 9)], landmarks={"tip": (9, 0)})  # a Latin-1 file name
OTHER = replace(ONE, name="other")


@pytest.mark.parametrize(
    "change",
    [
        {"name": "h\udcf6"},
        {"points": [(0, 0), (9, 0), (9, 8)]},
        {"closed": True},
        {"landmarks": {"tip": (9, 1)}},
        {"landmarks": {"top": (9, 0)}},
        {"mirrored": True},
        {"keep_start": True},
        {"spacing": (1, 2)},
        {"unit": "mm"},
    ],
)
def test_whatever_a_search_can_see_makes_a_run_stale(change):
    assert fingerprint([replace(ONE, **change), OTHER]) != fingerprint([ONE, OTHER])


def test_the_order_of_the_curves_does_not():
    assert fingerprint([OTHER, ONE]) == fingerprint([ONE, OTHER])
