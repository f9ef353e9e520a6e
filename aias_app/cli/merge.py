"""`aias merge`: add a colleague's project or curves, or a blind reading, to a project."""

import argparse
from pathlib import Path

from aias_app.cli.inputs import add_input_flags, load_specimens, report_reading
from aias_app.cli.messages import say
from aias_app.curves.protocol import Protocol
from aias_app.formats.records import Contents
from aias_app.study.readers.projects import merge_into

HAS_OUT = False  # it changes the project itself


def add_arguments(parser: argparse.ArgumentParser) -> None:
    parser.add_argument("project", type=Path, metavar="PROJECT", help="which gains the readings")
    parser.add_argument("--reader", default="", metavar="NAME", help="for readings with no name")
    add_input_flags(parser)


def run(args: argparse.Namespace) -> None:
    def read(protocol: Protocol) -> Contents:
        report_reading(contents := load_specimens(args, protocol=protocol))
        return contents

    say(merge_into(args.project, args.curves, args.reader, read, "--reader"))
