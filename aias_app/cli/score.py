"""`aias score`"""

import argparse
from pathlib import Path

from aias_app.cli.inputs import (
    add_input_flags,
    files_read,
    load_specimens,
    report_reading,
)
from aias_app.cli.messages import progress_bar, say
from aias_app.cli.projects import project_in
from aias_app.cli.searching import add_mirror_flag, report
from aias_app.errors import InputError
from aias_app.formats.model_file import load_model
from aias_app.formats.results import is_result
from aias_app.formats.saving import together
from aias_app.model.sides import mirror
from aias_app.study import exports
from aias_app.words import counted


def add_arguments(parser: argparse.ArgumentParser) -> None:
    parser.add_argument("model", type=Path, metavar="MODEL", help="an .aiasmodel file")
    add_mirror_flag(parser)
    add_input_flags(parser)


def run(args: argparse.Namespace) -> None:
    model = load_model(args.model)
    if is_result(args.out / "summary.json"):
        raise InputError(
            f"{args.out}: holds the marks and scores of aias build; choose another --out"
        )
    topology = model.shape.topology
    if args.closed is None and len(topology.structures) == 1:
        args.closed = topology.structures[0].closed
    contents = load_specimens(args, model.side, topology.protocol)
    specimens = contents.specimens
    if args.mirror:
        specimens = mirror(specimens, model.other_side(specimens))
    with progress_bar("Matching", "curves") as progress:
        scored = model.score(specimens, progress)
    with together(files_read(args, contents)):
        exports.write_marks(args.out / "marks.csv", scored)
        exports.write_scores(args.out / "scores.csv", scored, project_in(args))
    report_reading(contents)
    report(scored.findings)
    say(f"{counted(len(scored.names), topology.noun)} scored. Written to {args.out}")
