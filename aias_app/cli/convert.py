"""`aias convert`: write curves, or all of a project's annotations, in another format."""

import argparse
import sys
from dataclasses import replace

from aias_app.cli.inputs import add_input_flags, load_curves, read_options
from aias_app.formats.records import ReadOptions
from aias_app.formats.writing import WRITERS, write_curves
from aias_app.study.exchange import export_annotations
from aias_app.study.project.file import is_project, read_project


def add_arguments(parser: argparse.ArgumentParser) -> None:
    add_input_flags(parser)
    kinds = "; ".join(f"{name}: {writer.title}" for name, writer in WRITERS.items())
    parser.add_argument("--to", choices=WRITERS, default="csv", metavar="FORMAT", help=kinds)


def run(args: argparse.Namespace) -> None:
    unchanged = replace(read_options(args), images=()) == ReadOptions()
    if len(args.curves) == 1 and is_project(args.curves[0]) and unchanged:
        count = export_annotations(read_project(args.curves[0]), args.out, args.to)
    else:
        reading = load_curves(args)
        originals = [*reading.sources.values(), *filter(None, [args.landmarks])]
        write_curves(args.out, reading.curves, args.to, reading.images, keep=originals)
        count = len(reading.curves)
    print(f"Wrote {count:,} curve{'s' * (count != 1)} under {args.out}", file=sys.stderr)
