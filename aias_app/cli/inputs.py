"""The flags that say which curves to read, and how: the same for every command."""

import argparse
from collections.abc import Sequence
from dataclasses import replace
from pathlib import Path

from aias_app.cli.messages import progress_bar, say
from aias_app.curves.curve import Side
from aias_app.curves.protocol import Protocol
from aias_app.formats.protocol_file import read_protocol
from aias_app.formats.records import Contents, ReadOptions
from aias_app.study.loading import ANSWERS, load, remarks

_FLAGS = (*ANSWERS, "closed", "structure", "ids", "points", "landmarks")


def add_input_flags(parser: argparse.ArgumentParser) -> None:
    add = parser.add_argument
    add("curves", nargs="+", type=Path, metavar="CURVES", help="files, folders or a project")
    add = parser.add_argument_group("reading the curves").add_argument
    add("--closed", action="store_const", const=True, help="every curve is closed")
    add("--open", action="store_const", const=False, dest="closed", help="every curve is open")
    add("--protocol", metavar="FILE", help="what was traced: a file, or one such as whole-hip")
    add("--landmarks", type=Path, metavar="CSV", help="a table of curve, landmark, x, y")
    add("--images", type=Path, action="append", default=[], metavar="DIR", help="their images")
    add("--skip-bad", action="store_true", help="go on without what cannot be read")
    add("--structure", metavar="LABEL", help="only these: labels or numbers, with commas; or all")
    add("--unit", choices=ANSWERS["unit"], help="of the coordinates, or of a TPS scale")
    add("--origin", type=int, choices=ANSWERS["origin"], help="the coordinate of the first pixel")
    add("--layout", choices=ANSWERS["layout"], metavar="L", help="of a bare array: %(choices)s")
    add("--ids", metavar="COLUMN", help="the column that tells a table's curves apart, or none")
    add("--pictures", choices=ANSWERS["pictures"], help="whether pictures are outlined")
    add("--read-as", choices=ANSWERS["read_as"], help="what a list of points is")
    add("--points", metavar="RANGES", help="the points to keep, in order, such as 1-35,40")


def load_specimens(
    args: argparse.Namespace,
    side: Side | None = None,
    protocol: Protocol | None = None,
) -> Contents:
    """Mirrored to show `side`. The `protocol` says what is closed, and what is a free point,
    unless a flag names another."""
    options = _options(args)
    options = replace(options, side=side, protocol=options.protocol or protocol)
    with progress_bar("Reading", "files") as progress:
        return load(args.curves, options, _flag, args.skip_bad, progress)


def has_reading_flags(args: argparse.Namespace) -> bool:
    """Whether any flag changes the curves."""
    return replace(_options(args), images=()) != ReadOptions()


def files_read(args: argparse.Namespace, contents: Contents) -> list[Path]:
    return [*contents.sources.values(), *filter(None, [args.landmarks])]


def report_reading(contents: Contents) -> None:
    """Once the work is done, so that a refusal is the only line."""
    say(*remarks(contents, _flag))


def _options(args: argparse.Namespace) -> ReadOptions:
    given = {name: getattr(args, name) for name in _FLAGS}
    protocol = read_protocol(args.protocol) if args.protocol else None
    return replace(ReadOptions(**given), images=tuple(args.images), protocol=protocol)


def _flag(option: str, values: Sequence[object]) -> str:
    answers = " | ".join(str(value) for value in values if value is not True)
    return f"--{option.replace('_', '-')} {answers}".strip()
