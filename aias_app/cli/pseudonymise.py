"""`aias pseudonymise`: a copy of a project that names nobody, and its key."""

import argparse
from pathlib import Path

from aias_app.cli.messages import progress_bar, say
from aias_app.study.project.file import read_project
from aias_app.study.pseudonyms import pseudonymise, safe_covariates
from aias_app.words import listed


def add_arguments(parser: argparse.ArgumentParser) -> None:
    add = parser.add_argument
    add("project", type=Path, metavar="PROJECT", help="it is left as it is")
    add("--key", type=Path, required=True, metavar="CSV", help="a new file, outside --out")
    add("--keep", nargs="*", metavar="COLUMN", help="covariates (default: those that name nobody)")
    add("--no-images", action="store_false", dest="images", help="copy no picture")


def run(args: argparse.Namespace) -> None:
    study = read_project(args.project)
    kept = safe_covariates(study) if args.keep is None else args.keep
    with progress_bar("Copying", "films") as progress:
        project = pseudonymise(study, args.out, args.key, kept, args.images, progress)
    if study.covariates:
        left = [name for name in study.covariates if name not in kept]
        say(
            f"Covariates kept: {listed(kept, 50) or 'none'}.",
            f"In the key alone: {listed(left, 50) or 'none'}.",
        )
    say(f"Wrote {project}. Keep {args.key} apart from it.")
