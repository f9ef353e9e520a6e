"""`aias score`"""

import argparse
import sys
from pathlib import Path
from typing import cast

from aias_app.cli.inputs import add_input_flags, load_curves
from aias_app.cli.progress import progress_bar
from aias_app.cli.searching import add_mirror_flag, report
from aias_app.correspondence.sides import mirror
from aias_app.curves.curve import Side
from aias_app.formats.model_file import load_model
from aias_app.study import exports


def add_arguments(parser: argparse.ArgumentParser) -> None:
    parser.add_argument("model", type=Path, metavar="MODEL", help="an .aiasmodel file")
    add_mirror_flag(parser)
    add_input_flags(parser)


def run(args: argparse.Namespace) -> None:
    model = load_model(args.model)
    if args.closed is None:
        args.closed = model.shape.closed
    curves = load_curves(args, cast(Side | None, model.side)).curves
    if args.mirror:
        curves = mirror(curves, model.other_side(curves))
    with progress_bar("Matching", "curves") as progress:
        scored = model.score(curves, progress)
    exports.write_marks(args.out / "marks.csv", scored)
    exports.write_scores(args.out / "scores.csv", scored)
    report(scored.findings)
    print(f"{len(curves):,} curves scored. Written to {args.out}", file=sys.stderr)
