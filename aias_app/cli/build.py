"""`aias build`"""

import argparse
import sys
from dataclasses import replace

from aias_app.cli.inputs import add_input_flags, load_curves
from aias_app.cli.progress import progress_bar
from aias_app.cli.searching import add_search_flags, read_settings, report
from aias_app.correspondence.methods import METHODS
from aias_app.correspondence.search import search
from aias_app.correspondence.settings import Settings
from aias_app.correspondence.sides import mirror
from aias_app.formats.model_file import SUFFIX, save_model
from aias_app.study import exports
from aias_app.study.build import finish


def add_arguments(parser: argparse.ArgumentParser) -> None:
    parser.add_argument(
        "--method", choices=METHODS, default=Settings.method, help="default: %(default)s"
    )
    add_search_flags(parser)
    add_input_flags(parser)


def run(args: argparse.Namespace) -> None:
    settings = read_settings(args, args.method)
    reading = load_curves(args)
    curves = mirror(reading.curves) if args.mirror else reading.curves
    snapshots = []
    with progress_bar("Searching", "steps") as progress:
        for snapshot in search(curves, settings):
            snapshots.append(snapshot)
            progress(round(100 * snapshot.progress), 100)
    with progress_bar("Matching", "curves") as progress:
        result = finish(curves, snapshots, progress)
    model = replace(result.frozen, side=getattr(reading, "side", None))
    exports.write_marks(args.out / "marks.csv", result.scored)
    exports.write_scores(args.out / "scores.csv", result.scored)
    exports.write_summary(args.out / "summary.json", result)
    save_model(args.out / f"model{SUFFIX}", model)
    report(result.findings)
    outcome = f"{len(curves):,} curves, description length {result.dl:.2f}"
    print(f"{outcome}. Written to {args.out}", file=sys.stderr)
