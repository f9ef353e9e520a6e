"""`aias convert`: write curves, or all of a project's annotations, in another format."""

import argparse

from aias_app.cli.inputs import (
    add_input_flags,
    files_read,
    has_reading_flags,
    load_specimens,
    report_reading,
)
from aias_app.cli.messages import progress_bar, say
from aias_app.errors import InputError
from aias_app.formats.records import Contents
from aias_app.formats.saving import together
from aias_app.formats.writing import WRITERS, write_curves
from aias_app.study.annotations import export_annotations, refuse_mixing
from aias_app.study.project.file import is_project, read_project
from aias_app.words import counted


def add_arguments(parser: argparse.ArgumentParser) -> None:
    add_input_flags(parser)
    kinds = "; ".join(f"{name}: {writer.title}" for name, writer in WRITERS.items())
    parser.add_argument("--to", choices=WRITERS, default="csv", metavar="FORMAT", help=kinds)


def run(args: argparse.Namespace) -> None:
    for path in args.curves:
        if path.is_dir() and args.out.resolve().is_relative_to(path.resolve()):
            raise InputError(f"{args.out}: lies in the input {path}; choose another --out")
    is_whole = len(args.curves) == 1 and is_project(args.curves[0]) and not has_reading_flags(args)
    contents = Contents() if is_whole else load_specimens(args)
    with (
        together(files_read(args, contents)) as batch,
        progress_bar("Writing", "files") as progress,
    ):
        if is_whole:
            study = read_project(args.curves[0])
            protocol = study.protocol
            count = export_annotations(study, args.out, args.to, progress=progress)
        else:
            protocol, count = contents.protocol, len(contents.specimens)
            write_curves(args.out, contents.specimens, args.to, contents.images, progress)
            refuse_mixing(args.out, args.to, batch.paths)
    report_reading(contents)
    say(f"Wrote {counted(count, protocol.noun)} under {args.out}")
