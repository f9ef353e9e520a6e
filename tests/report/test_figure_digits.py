import pytest

from aias_app.report.tables import figure


@pytest.mark.parametrize(
    ("value", "beside", "written"),
    [
        (1234.5, None, "1,234"),
        (0.012345, None, "0.0123"),
        (-0.0007, 3, "0.00"),
        (0.5, 0.05, "0.5000"),
    ],
)
def test_a_figure_has_the_digits_of_its_scale(value, beside, written):
    assert figure(value, beside) == written
