"""The sizes past which input is refused. docs/formats.md states them."""

from aias_app.errors import InputError

FILE_BYTES = 1_000_000_000
UNPACKED_BYTES = 1_000_000_000
CURVES = 500_000
POINTS_A_CURVE = 1_000_000
POINTS_IN_ALL = 50_000_000
IMAGE_PIXELS = 170_000_000
SHEET_CELLS = 30_000_000
ROW_CELLS = 2 * POINTS_A_CURVE
NESTING = 20
# The squares of larger coordinates, multiplied, overflow.
COORDINATE = 1e30


def check(count: int, limit: int, what: str) -> None:
    """Refuse a count past its limit, in words that follow a file's name."""
    if count > limit:
        raise InputError(f"has {count:,} {what}; the limit is {limit:,}")
