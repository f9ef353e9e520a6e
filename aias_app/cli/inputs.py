"""The flags that say which curves to read, and how: the same for every command."""

import argparse
import sys
from dataclasses import fields, replace
from pathlib import Path

from aias_app.cli.progress import progress_bar
from aias_app.curves.curve import Side
from aias_app.errors import InputError
from aias_app.formats.layouts import LAYOUTS
from aias_app.formats.masks import PICTURES
from aias_app.formats.reading import read_curves
from aias_app.formats.records import MM_PER_UNIT, Reading, ReadOptions, grouped
from aias_app.study.exchange import add_project
from aias_app.study.project.file import is_project

_MOST_LINES = 10


def add_input_flags(parser: argparse.ArgumentParser) -> None:
    add = parser.add_argument
    add("curves", nargs="+", type=Path, metavar="CURVES", help="files, folders or a project")
    add = parser.add_argument_group("reading the curves").add_argument
    add("--closed", action="store_const", const=True, help="every curve is closed")
    add("--open", action="store_const", const=False, dest="closed", help="every curve is open")
    add("--landmarks", type=Path, metavar="CSV", help="a table of curve, landmark, x, y")
    add("--images", type=Path, action="append", default=[], metavar="DIR", help="their images")
    add("--skip-bad", action="store_true", help="go on without what cannot be read")
    add("--structure", metavar="LABEL", help="which of several: its label, its number, or all")
    add("--unit", choices=["px", *MM_PER_UNIT], help="of the coordinates, or of a TPS scale")
    add("--origin", type=int, choices=[0, 1], help="the coordinate of the first pixel")
    add("--layout", choices=LAYOUTS, metavar="L", help="of a bare array: " + ", ".join(LAYOUTS))
    add("--ids", metavar="COLUMN", help="the column that tells a table's curves apart, or none")
    add("--pictures", choices=PICTURES, help="whether PNG, TIFF and JPEG files are outlined")
    add("--points", metavar="RANGES", help="the points to keep, in order, such as 1-35,40")


def read_options(args: argparse.Namespace) -> ReadOptions:
    options = ReadOptions(**{each.name: getattr(args, each.name) for each in fields(ReadOptions)})
    return replace(options, images=tuple(options.images))


def load_curves(args: argparse.Namespace, side: Side | None = None) -> Reading:
    """At least one curve, with no question open. A project's are mirrored to show `side`."""
    options = read_options(args)
    projects = [path for path in args.curves if is_project(path)]
    with progress_bar("Reading", "files") as progress:
        reading = read_curves([p for p in args.curves if p not in projects], options, progress)
    for project in projects:
        add_project(reading, project, options, side)
    _insist(reading, args)
    _report(reading)
    return reading


def _insist(reading: Reading, args: argparse.Namespace) -> None:
    for question in reading.questions:
        if question.required:
            answers = " | ".join(map(str, list(question.choices)[:20]))
            raise InputError(f"{question.text} Answer with --{question.option} {answers}")
    if reading.skipped and not (args.skip_bad and reading.curves):
        others = len(reading.skipped) - 1
        advice = [f"{others:,} more cannot be read"] * bool(others)
        advice += ["--skip-bad goes on with the rest"] * bool(reading.curves)
        raise InputError(f"{reading.skipped[0]}" + (f" ({'; '.join(advice)})" if advice else ""))
    if not reading.curves:
        if reading.ignored:
            raise InputError(f"no curves were found: {reading.ignored[0]}")
        hint = " (its images are no masks)" if reading.other_images else ""
        raise InputError(f"{args.curves[0]}: holds no curves{hint}")


def _report(reading: Reading) -> None:
    lines = [f"Skipped {each}" for each in reading.skipped]
    left_out = grouped(reading.ignored)
    lines += left_out[:_MOST_LINES]
    if len(left_out) > _MOST_LINES:
        lines.append(f"Left out more, for {len(left_out) - _MOST_LINES:,} other causes")
    lines += [
        f"{each.text} Taken: {each.choices[each.answer]}. --{each.option} changes this."
        for each in reading.questions
        if each.guessed and each.option != "pictures"  # a command has no other use for them
    ]
    for line in [*lines, *reading.notes]:
        print(line, file=sys.stderr)
