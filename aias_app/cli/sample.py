"""`aias sample`: draw films at random for a blind reading."""

import argparse
from pathlib import Path

from aias_app.cli.messages import progress_bar, say
from aias_app.study.project.file import read_project
from aias_app.study.readers import blind
from aias_app.words import counted


def add_arguments(parser: argparse.ArgumentParser) -> None:
    add = parser.add_argument
    add("project", type=Path, metavar="PROJECT")
    add("--films", type=int, metavar="N", help=f"default: {blind.USUAL_FILMS}, or all there are")
    add("--again", action="store_true", help="only films that were read blind before")
    add("--seed", type=int, help="the same seed draws the same films")


def run(args: argparse.Namespace) -> None:
    study, path = read_project(args.project), args.out / f"sample{blind.SUFFIX}"
    drawn = blind.draw(study, args.films, args.again, args.seed)
    with progress_bar("Copying", "films") as progress:
        blind.write_package(path, study, drawn, progress)
    say(f"Drew {counted(len(drawn), 'film')}. Written to {path}")
