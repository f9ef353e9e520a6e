"""A table in words and rounded figures, as the window and the reports show it."""

from collections.abc import Sequence
from dataclasses import dataclass
from functools import cache
from typing import TYPE_CHECKING

import numpy as np

from aias_app.about import RESOURCES

if TYPE_CHECKING:
    from jinja2 import Environment


@dataclass(frozen=True)
class Cell:
    text: str
    detail: str = ""  # in small print below it
    tone: str = ""  # "strong", "good", "bad" or "muted"
    colour: int | None = None  # of the run that it names


@dataclass(frozen=True)
class Table:
    title: str
    header: Sequence[Cell]
    rows: Sequence[Sequence[Cell]]
    caption: str = ""
    words: int = 1  # the columns of text, which come before those of figures

    def plain(self) -> tuple[list[str], list[list[str]]]:
        """Its header and rows as text alone."""
        header, *rows = (
            [f"{cell.text} ({cell.detail})" if cell.detail else cell.text for cell in row]
            for row in (self.header, *self.rows)
        )
        return header, rows


@cache
def templates() -> "Environment":
    from jinja2 import Environment, FileSystemLoader, StrictUndefined

    loader = FileSystemLoader(RESOURCES / "report")
    return Environment(loader=loader, autoescape=True, undefined=StrictUndefined)


def figure(value: float, beside: float | None = None) -> str:
    """To three significant digits, its own or those of a number `beside` it, with no exponent."""
    scale = abs(value if beside is None else beside)
    size = int(np.floor(np.log10(scale))) if scale >= 1e-4 else 0
    return f"{value:z,.{max(0, 2 - size)}f}"


def p_value(p: float) -> str:
    return "< 0.0001" if p < 1e-4 else f"{p:.{2 if p >= 0.1 else 3 if p >= 0.001 else 4}f}"


def signed(text: str) -> str:
    """With true minus signs."""
    return text.replace("-", "−")
