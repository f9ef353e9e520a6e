"""The quick parser gives what the careful one does, or declines."""

from unittest.mock import patch

import numpy as np
from hypothesis import given, settings
from hypothesis import strategies as st

from aias_app.errors import InputError
from aias_app.formats.tabular import columns
from aias_app.formats.tabular.columns import read_columns
from aias_app.formats.tabular.sheet import Sheet

NUMBERS = ["1", "-2.5", "3e2", "0.1", "12345678901234567890"] * 9 + [
    "007",
    "",
    "1,5",
    "true",
    "1 2",
]
NAMES = ["a", "a", "hip_0001_left", "hip_0001_lefu", '"q"', "é", "'=1", "", '"a,b"', " a", "# c"]
ROWS = st.lists(st.tuples(*map(st.sampled_from, (NUMBERS, NAMES, NUMBERS))), min_size=1, max_size=5)


def parsed(text, separator):
    sheet = Sheet(text, separator=separator)
    try:
        table = read_columns(sheet, next(sheet.rows()), [2, 0], [1])
    except InputError as error:
        return str(error)
    return table.lines.tolist(), np.nan_to_num(table.numbers, nan=-9).tolist(), [*table.texts[0]]


@settings(max_examples=300)
@given(ROWS, st.sampled_from(",;\t "))
def test_it_agrees_with_the_careful_parser(rows, separator):
    text = "\n".join(map(separator.join, [("y", "id", "x"), *rows]))
    quick = parsed(text, separator)
    with patch.object(columns, "_plain", return_value=None):
        assert quick == parsed(text, separator)


def test_a_plain_table_needs_no_other():
    with patch.object(columns, "_regular", side_effect=AssertionError):
        found = parsed('y;id;x\n1,5;"a";2\n3;hip_0001_left;4\n5;hip_0001_lefu;6', ";")
    assert found == ([2, 3, 4], [[2, 1.5], [4, 3], [6, 5]], ["a", "hip_0001_left", "hip_0001_lefu"])
