"""What one cell of a table means: a number as people write it, a column's name, a text."""

import math
import re
import unicodedata
from collections.abc import Iterable
from functools import lru_cache

import numpy as np

from aias_app.curves.curve import Array, Side
from aias_app.formats import numerals

_NUMBER = re.compile(r"[-+]?(\d+(\.\d*)?|\.\d+)([eE][-+]?\d+)?", re.ASCII)
_TIDY = str.maketrans({"−": "-", "–": "-", "’": " ", "'": " "})
_MISSING = re.compile(r"(?i)|n/?a|nan|null|[-+]?inf(inity)?|[-.?]|#n/a|#[a-z/0]+[!?]")
_GROUPED = {
    ".": re.compile(r"[-+]?[1-9]\d{0,2}([, ]\d{3})+(\.\d*)?"),
    ",": re.compile(r"[-+]?[1-9]\d{0,2}([. ]\d{3})+(,\d*)?"),
}
# A mark that cannot be one between thousands.
_DECIMAL_MARK = re.compile(r"(?:^\W?0?|\d{4})([.,])\d+$|\d([.,])(?:\d{1,2}|\d{4,})$|[.,]\d+([.,])")
_UNIT = re.compile(r"[\s_.(\[/]{1,9}(?:in )?(px|pixels?|mm|cm|[uµμ]m|microns?)[)\].]*$")
_SIDES: dict[str, Side] = {"left": "left", "l": "left", "right": "right", "r": "right"}
_FORMULA = re.compile(r"'*\s*[-=+@]")


def number(cell: str, decimal: str = "") -> float:
    """The cell's value, or NaN. Given the `decimal` mark, the other may stand between thousands."""
    text = unicodedata.normalize("NFKC", cell).translate(_TIDY).strip()
    if decimal and _GROUPED[decimal].fullmatch(text):
        text = text.replace(" ", "").replace("," if decimal == "." else ".", "")
    text = text.replace(",", ".")
    return float(text) if _NUMBER.fullmatch(text) else math.nan


def is_number(cell: str) -> bool:
    return not (math.isnan(number(cell, ".")) and math.isnan(number(cell, ",")))


def is_missing(cell: str) -> bool:
    """Whether it is empty, or what people and spreadsheets write where they have no value."""
    return bool(_MISSING.fullmatch(cell))


def side(cell: str) -> Side | None:
    return _SIDES.get(folded(cell).strip().removesuffix("."))


def is_remark(cell: str) -> bool:
    """Whether a row that begins so is a comment, or the fence round a pasted table."""
    return cell.startswith(("#", "```")) and not is_missing(cell)


def decimal_mark(cells: Iterable[str]) -> str:
    """The decimal mark of the first cell that leaves no doubt of it; empty if none does."""
    for cell in cells:
        if (found := _DECIMAL_MARK.search(cell.strip())) and is_number(cell):
            mark = found[found.lastindex or 0]
            if cell.count(mark) == 1:
                return mark
    return ""


@lru_cache(maxsize=4096)
def column_key(name: str) -> str:
    """A column's name without its case, punctuation and unit."""
    return re.sub(r"[\W_]+", "", _UNIT.sub("", name.strip().casefold()))


@lru_cache(maxsize=256)
def column_unit(name: str) -> str | None:
    """The unit that a column's name states, as in "X (mm)"."""
    found = _UNIT.search(name.strip().casefold())
    if not found:
        return None
    return "px" if found[1][0] == "p" else found[1] if found[1] in ("mm", "cm") else "um"


def composed(text: str) -> str:
    """One form for texts that look alike: macOS stores accents apart, and web pages hard spaces."""
    if text.isascii():
        return text
    text = text.encode(errors="backslashreplace").decode()  # a file's name need not be UTF-8
    return unicodedata.normalize("NFC", text).replace("\xa0", " ")


def folded(text: str) -> str:
    """The text without its letter case, and without the width of East Asian keyboards."""
    return unicodedata.normalize("NFKC", text).casefold()


def guarded(text: str) -> str:
    """Text for a CSV cell: an apostrophe keeps a spreadsheet from running it as a formula."""
    return "'" + text if _FORMULA.match(text) and not _NUMBER.fullmatch(text) else text


def unguarded(cell: str) -> str:
    """The text that `guarded` was given."""
    cell = composed(cell.strip())
    return cell[1:] if cell[:1] == "'" and _FORMULA.match(cell) else cell


def point_lines(text: str, first: int) -> tuple[dict[int, str], Array]:
    """The lines that are not blank, numbered from `first`, and the point on each. No lines are
    given where all are sound."""
    plain = numerals.plain_rows(text.strip().encode(errors="replace") + b"\n", b" ", 2)
    if plain is not None:
        return {}, plain
    lines = {k: line for k, line in enumerate(text.split("\n"), first) if line.strip()}
    return lines, np.array([_pair(line) for line in lines.values()]).reshape(-1, 2)


def _pair(line: str) -> tuple[float, float]:
    """The x and y on a line of their own; NaN unless it holds just two numbers."""
    words = line.replace(";", " ").split()
    if len(words) == 1:
        words = words[0].split(",")
    if len(words) != 2:
        return math.nan, math.nan
    try:
        return float(words[0]), float(words[1])
    except ValueError:
        return number(words[0].rstrip(",")), number(words[1])
