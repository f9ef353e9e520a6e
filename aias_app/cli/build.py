"""`aias build`"""

import argparse
from dataclasses import replace

import numpy as np

from aias_app.cli.inputs import (
    add_input_flags,
    files_read,
    load_specimens,
    report_reading,
)
from aias_app.cli.messages import progress_bar, say
from aias_app.cli.projects import project_in, with_landmarks
from aias_app.cli.searching import add_search_flags, read_settings, report
from aias_app.correspondence.methods import METHODS
from aias_app.correspondence.settings import Settings
from aias_app.formats.model_file import SUFFIX, save_model
from aias_app.formats.records import Contents
from aias_app.formats.saving import together
from aias_app.model.sides import mirror
from aias_app.study import exports
from aias_app.study.build import finish, search
from aias_app.study.project.file import is_project, read_project
from aias_app.words import counted, listed


def add_arguments(parser: argparse.ArgumentParser) -> None:
    parser.add_argument(
        "--method", choices=METHODS, default=argparse.SUPPRESS, help=f"default: {Settings.method}"
    )
    add_search_flags(parser)
    add_input_flags(parser)


def run(args: argparse.Namespace) -> None:
    project = project_in(args)
    usual = replace(project.settings, use_landmarks=True) if args.landmarks else project.settings
    settings, contents = read_settings(args, usual), load_specimens(args)
    specimens = with_landmarks(contents.specimens, project)
    specimens = mirror(specimens) if args.mirror else specimens
    snapshots = []
    with progress_bar("Searching", "steps") as progress:
        for snapshot in search(specimens, settings):
            snapshots.append(snapshot)
            progress(round(100 * snapshot.progress), 100)
    with progress_bar("Matching", "curves") as progress:
        result = finish(snapshots, progress)
    model = replace(result.frozen, side=contents.side)
    if args.images:
        model = replace(model, appearance=_appearance(args, contents))
    with together(files_read(args, contents)):
        exports.write_marks(args.out / "marks.csv", result.scored)
        exports.write_scores(args.out / "scores.csv", result.scored, project)
        exports.write_summary(args.out / "summary.json", result)
        save_model(args.out / f"model{SUFFIX}", model)
    report_reading(contents)
    report(result.findings)
    count, topology = len(result.names), result.topology
    parts = f" of {listed(topology.names, 8)}" if len(topology.parts) > 1 else ""
    built = f"{counted(count, topology.noun)}{parts}, description length {result.dl:.2f}"
    say(f"{built}. Written to {args.out}")


def _appearance(args: argparse.Namespace, contents: Contents) -> dict[str, np.ndarray]:
    from aias_app.study.tracing import learn

    projects = [read_project(path) for path in args.curves if is_project(path)]
    sides = {name: each.side for study in projects for name, each in study.specimens.items()}
    with progress_bar("Learning the images", "steps") as progress:
        return learn(contents.curves, contents.images, sides, progress).to_arrays()
