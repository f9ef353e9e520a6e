"""`aias agree`: how well two readings of the same specimens agree."""

import argparse
from pathlib import Path

from aias_app.cli.inputs import (
    add_input_flags,
    files_read,
    has_reading_flags,
    load_specimens,
    report_reading,
)
from aias_app.cli.messages import progress_bar, say
from aias_app.cli.projects import with_patients
from aias_app.cli.searching import add_mirror_flag
from aias_app.errors import InputError
from aias_app.formats.model_file import load_model
from aias_app.formats.saving import together
from aias_app.model.frozen import FrozenModel
from aias_app.model.sides import mirror
from aias_app.report.agreement import summary
from aias_app.report.agreement_files import write_agreement
from aias_app.study.project.file import is_project, read_project
from aias_app.study.readers.agreement import Agreement
from aias_app.study.readers.files import are_measurements, readers_of
from aias_app.study.readers.pairings import of_study
from aias_app.study.readers.sets import of_sets
from aias_app.study.readers.tables import of_tables


def add_arguments(parser: argparse.ArgumentParser) -> None:
    parser.usage = "%(prog)s FIRST SECOND | PROJECT [options]"
    parser.epilog = "FIRST and SECOND are two tables of measurements, or two sets of curves."
    parser.add_argument(
        "--model", type=Path, help="whose modes are compared (default: FIRST's own)"
    )
    add_mirror_flag(parser)
    add_input_flags(parser)


def run(args: argparse.Namespace) -> None:
    paths, model, read = args.curves, args.model and load_model(args.model), list(args.curves)
    if len(paths) == 1 and is_project(paths[0]):
        if has_reading_flags(args) or args.mirror:
            raise InputError(f"{paths[0]}: a project's readings are compared as they are")
        with progress_bar("Comparing", "steps") as progress:
            found = of_study(read_project(paths[0]), model, progress)
        if not found:
            raise InputError(f"{paths[0]}: no two readers have read three of the same specimens")
    elif len(paths) != 2:
        raise InputError(
            "give two tables, two sets of curves, or one project with several readings"
        )
    elif are_measurements(*paths):
        found = [of_tables(readers_of(*paths), *paths)]
    else:
        found = [_of_curves(args, model, read)]
    with together(read), progress_bar("Drawing", "figures") as progress:
        write_agreement(args.out, found, progress)
    for each in found:
        say(*each.notes, f"{each.title}: {summary(each)}")
    say(f"Written to {args.out}")


def _of_curves(args: argparse.Namespace, model: FrozenModel | None, read: list[Path]) -> Agreement:
    first, second = (argparse.Namespace(**vars(args) | {"curves": [each]}) for each in args.curves)
    expected = (model.side, model.shape.topology.protocol) if model else ()
    one = load_specimens(first, *expected)
    other = load_specimens(second, one.side, one.protocol)
    specimens = with_patients(first, one.specimens, one)
    if args.mirror:
        specimens = mirror(specimens, model.other_side(specimens) if model else None)
    with progress_bar("Comparing", "steps") as progress:
        found = of_sets(readers_of(*args.curves), specimens, other.specimens, model, progress)
    for contents in (one, other):
        read += files_read(args, contents)
        report_reading(contents)
    return found
