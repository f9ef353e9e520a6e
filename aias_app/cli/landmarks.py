"""`aias landmarks`"""

import argparse

from aias_app.cli.inputs import add_input_flags, files_read, load_specimens, report_reading
from aias_app.cli.messages import progress_bar, say
from aias_app.formats.saving import together
from aias_app.formats.tabular.landmarks import write_landmarks
from aias_app.study.proposals import propose_landmarks
from aias_app.words import counted


def add_arguments(parser: argparse.ArgumentParser) -> None:
    parser.add_argument("--free-ends", action="store_true", help="curves differ in how far they go")
    add_input_flags(parser)


def run(args: argparse.Namespace) -> None:
    contents = load_specimens(args)
    with progress_bar("Matching", "curves") as progress:
        proposals = propose_landmarks(contents.specimens, args.free_ends, progress)
    with together(files_read(args, contents)):
        write_landmarks(args.out / "proposed_landmarks.csv", proposals)
    report_reading(contents)
    count = counted(sum(map(len, proposals.values())), "landmark")
    say(f"{count} proposed on {counted(len(proposals), 'specimen')}. Written to {args.out}")
