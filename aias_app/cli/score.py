"""`aias score`"""

import argparse
from pathlib import Path

from aias_app.cli.inputs import (
    add_input_flags,
    files_read,
    load_curves,
    report_reading,
)
from aias_app.cli.messages import progress_bar, say
from aias_app.cli.searching import add_mirror_flag, report
from aias_app.correspondence.sides import mirror
from aias_app.errors import InputError
from aias_app.formats.model_file import load_model
from aias_app.formats.results import is_result
from aias_app.formats.saving import together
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
    if args.closed is None:
        args.closed = model.shape.closed
    contents = load_curves(args, model.side)
    curves = contents.curves
    if args.mirror:
        curves = mirror(curves, model.other_side(curves))
    with progress_bar("Matching", "curves") as progress:
        scored = model.score(curves, progress)
    with together(files_read(args, contents)):
        exports.write_marks(args.out / "marks.csv", scored)
        exports.write_scores(args.out / "scores.csv", scored)
    report_reading(contents)
    report(scored.findings)
    say(f"{counted(len(curves), 'curve')} scored. Written to {args.out}")
