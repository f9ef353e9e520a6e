"""`aias build`"""

import argparse
from dataclasses import replace

import numpy as np

from aias_app.cli.inputs import (
    add_input_flags,
    files_read,
    load_curves,
    report_reading,
)
from aias_app.cli.messages import progress_bar, say
from aias_app.cli.searching import add_search_flags, read_settings, report
from aias_app.correspondence.methods import METHODS
from aias_app.correspondence.search import search
from aias_app.correspondence.settings import Settings
from aias_app.correspondence.sides import mirror
from aias_app.formats.model_file import SUFFIX, save_model
from aias_app.formats.records import Contents
from aias_app.formats.saving import together
from aias_app.study import exports
from aias_app.study.build import finish
from aias_app.study.project.file import is_project, read_project


def add_arguments(parser: argparse.ArgumentParser) -> None:
    parser.add_argument(
        "--method", choices=METHODS, default=Settings.method, help="default: %(default)s"
    )
    add_search_flags(parser)
    add_input_flags(parser)


def run(args: argparse.Namespace) -> None:
    settings = read_settings(args, args.method)
    contents = load_curves(args)
    curves = mirror(contents.curves) if args.mirror else contents.curves
    snapshots = []
    with progress_bar("Searching", "steps") as progress:
        for snapshot in search(curves, settings):
            snapshots.append(snapshot)
            progress(round(100 * snapshot.progress), 100)
    with progress_bar("Matching", "curves") as progress:
        result = finish(curves, snapshots, progress)
    model = replace(result.frozen, side=contents.side)
    if args.images:
        model = replace(model, appearance=_appearance(args, contents))
    with together(files_read(args, contents)):
        exports.write_marks(args.out / "marks.csv", result.scored)
        exports.write_scores(args.out / "scores.csv", result.scored)
        exports.write_summary(args.out / "summary.json", result)
        save_model(args.out / f"model{SUFFIX}", model)
    report_reading(contents)
    report(result.findings)
    say(f"{len(curves):,} curves, description length {result.dl:.2f}. Written to {args.out}")


def _appearance(args: argparse.Namespace, contents: Contents) -> dict[str, np.ndarray]:
    from aias_app.study.tracing import learn

    projects = [read_project(path) for path in args.curves if is_project(path)]
    sides = {name: each.side for study in projects for name, each in study.specimens.items()}
    with progress_bar("Learning the images", "steps") as progress:
        return learn(contents.curves, contents.images, sides, progress).to_arrays()
