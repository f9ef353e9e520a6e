"""Telling the commands' own results from curves, for people save them among their curves."""

import re
from collections.abc import Iterable
from contextlib import suppress
from pathlib import Path

_BEGINNINGS = {
    "marks.csv": rb"curve\W+(structure\W+)?mark\W",
    "scores.csv": rb"curve\W+(mode_1|residual)\W",
    "summary.json": rb'method"',
    "measurements.csv": rb"curve\W+head_diameter\W",
    "comparison.csv": rb"method\W",
    "table.csv": rb"(specimen\W+subject\W+side\W+visit\W+film|subject\W+specimen)",
    "table-columns.csv": rb"column\W+kind\W+unit\W",
    "counts.csv": rb"of\W+part\W+detail\W",
    "tests.csv": rb"by\W+adjusted_for\W",
    "effects.csv": rb"by\W+adjusted_for\W",
    "agreement.csv": rb"measure\W+n\W",
    "differences.csv": rb"curve\W+measure\W",
    "distances.csv": rb"part\W+n\W",
    "fits.csv": rb"image\W+confidence\W",
}
_FIGURE = re.compile(r"figure-\d+\.(csv|pdf|png|svg)")


def is_result(file: Path) -> bool:
    """By its name and its first bytes: a person's curve may be called scores.csv too."""
    if file.name in _BEGINNINGS:
        with suppress(OSError), file.open("rb") as stream:
            return bool(re.match(rb"\W*" + _BEGINNINGS[file.name], stream.read(40)))
    is_figure = _FIGURE.fullmatch(file.name) and file.parent.name == "figures"
    return bool(is_figure) and (file.parent.parent / "report.html").exists()


def model_marks(results: Iterable[Path]) -> list[Path]:
    """The only results that can be read as curves."""
    return [file for file in results if file.name == "marks.csv"]
