"""`aias merge`: bring blind readings back into a project."""

import argparse
from pathlib import Path

from aias_app.cli.messages import say
from aias_app.errors import InputError
from aias_app.study.project.file import ProjectFile
from aias_app.study.readers import merging

HAS_OUT = False  # it changes the project itself


def add_arguments(parser: argparse.ArgumentParser) -> None:
    add = parser.add_argument
    add("project", type=Path, metavar="PROJECT", help="from which the sample was drawn")
    add("reading", type=Path, metavar="READING", help="the project in which it was read")
    add("--reader", default="", metavar="NAME", help="for readings that are not signed")


def run(args: argparse.Namespace) -> None:
    file = ProjectFile.open(args.project)
    found = merging.returned(file.study, args.reading)
    if found.unsigned and not args.reader:
        raise InputError(f"{args.reading}: does not say who read it; add --reader")
    file.save(merging.merge(file.study, found, args.reader))
    say(str(found))
