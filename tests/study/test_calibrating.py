import pytest

from aias_app.errors import InputError
from aias_app.formats.pictures.images import Header
from aias_app.study.editing import calibrating, edits
from aias_app.study.editing.calibrating import KnownLength, Magnified
from aias_app.study.state.study import Study

SIZE = (10, 10)


def test_a_measured_length_carries_its_magnification_to_another_detector():
    ball = KnownLength(span=150, length=25, source="marker ball", on=Header(SIZE, (0.2, 0.2)))
    assert ball(ball.on).spacing == pytest.approx((1 / 6, 1 / 6))
    assert ball(Header(SIZE)) is None
    finer = Header(SIZE, spacing=(0.1, 0.2), aspect=2)
    assert ball(finer).spacing == pytest.approx((1 / 12, 1 / 6))


def test_a_length_must_be_above_zero():
    with pytest.raises(InputError, match="ruler needs a length"):
        KnownLength(span=0, length=25, source="ruler")


def test_a_magnification_needs_a_size_at_the_detector():
    corrected = Header(SIZE, spacing=(0.2, 0.2))
    assert Magnified(1.25)(corrected) is None
    assert Magnified(1.25)(Header(SIZE)) is None
    typed = Magnified(1.25, pixel=0.15)(corrected)
    assert typed.spacing == pytest.approx((0.12, 0.12))
    assert calibrating.describe(typed) == "From a magnification of 1.25"


def test_a_missing_image_is_left_out(tmp_path):
    study = edits.add_films(Study(), [tmp_path / "gone.png"])
    assert calibrating.calibrations(study, ["gone"], KnownLength(1, 1, "ruler")) == {}
