"""`aias build`"""

import argparse
from collections.abc import Sequence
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
from aias_app.cli.weights import add_weights_flag, use_weights
from aias_app.correspondence.methods import METHODS
from aias_app.correspondence.screening import FEWEST_CURVES
from aias_app.correspondence.settings import Settings
from aias_app.curves.configuration import Configuration
from aias_app.formats.model_file import SUFFIX, save_appearance, save_model
from aias_app.formats.records import Contents
from aias_app.formats.saving import together
from aias_app.model.frozen import FrozenModel
from aias_app.model.sides import mirror
from aias_app.study import exports
from aias_app.study.build import finish, search
from aias_app.words import counted, listed


def add_arguments(parser: argparse.ArgumentParser) -> None:
    parser.add_argument(
        "--method", choices=METHODS, default=argparse.SUPPRESS, help=f"default: {Settings.method}"
    )
    add_search_flags(parser)
    add_input_flags(parser)
    add_weights_flag(parser)


def run(args: argparse.Namespace) -> None:
    project = project_in(args)
    usual = replace(project.settings, use_landmarks=True) if args.landmarks else project.settings
    settings, contents = read_settings(args, usual), load_specimens(args)
    use_weights(args)
    if args.images and len(contents.specimens) < FEWEST_CURVES:
        return _build_search_alone(args, contents)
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
        model = replace(model, appearance=_appearance(specimens, contents, model))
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


def _appearance(
    specimens: Sequence[Configuration], contents: Contents, model: FrozenModel | None
) -> dict[str, np.ndarray]:
    from aias_app.imaging.autotrace.stored import to_arrays  # slow to import
    from aias_app.study.tracing.learning import learn, new_learner

    learner, paired = new_learner(say), contents.protocol.paired
    with progress_bar("Learning the images", "steps") as progress:
        return to_arrays(learn(learner, specimens, contents.images, paired, model, progress))


def _build_search_alone(args: argparse.Namespace, contents: Contents) -> None:
    appearance = _appearance(contents.specimens, contents, None)
    with together(files_read(args, contents)):
        save_appearance(args.out / f"model{SUFFIX}", appearance)
    report_reading(contents)
    say(
        f"A shape model needs {FEWEST_CURVES} specimens, so this one only traces images. "
        f"Written to {args.out}"
    )
