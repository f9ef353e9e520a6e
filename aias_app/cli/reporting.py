"""What the commands that write a report have in common."""

import argparse
from collections.abc import Callable, Iterable
from pathlib import Path
from typing import Any

from aias_app.formats.results import is_result
from aias_app.report.export import FORMATS, save_chart
from aias_app.report.page import Section, charts_of


def add_repeatable(
    parser: argparse.ArgumentParser, flag: str, metavar: str, text: str, **details: Any
) -> None:
    parser.add_argument(flag, action="append", default=[], metavar=metavar, help=text, **details)


def add_figures_flag(add: Callable[..., object]) -> None:
    add("--figures", choices=FORMATS, help="also write each figure as a file of its own")


def earlier_results(out: Path, names: Iterable[str] = ()) -> list[Path]:
    """The figures, and the files of these names, that an earlier run has left."""
    return list(filter(is_result, [*(out / "figures").glob("*"), *(out / name for name in names)]))


def write_figures(args: argparse.Namespace, sections: Iterable[Section]) -> None:
    for number, chart in enumerate(charts_of(sections) if args.figures else (), 1):
        save_chart(chart, args.out / "figures" / f"figure-{number}.{args.figures}")
