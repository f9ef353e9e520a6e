"""The flag that names a folder of pretrained weights."""

import argparse
import os
from pathlib import Path

from aias_app.errors import InputError


def add_weights_flag(parser: argparse.ArgumentParser) -> None:
    parser.add_argument(
        "--weights", type=Path, metavar="DIR", help="take pretrained weights from here alone"
    )


def use_weights(args: argparse.Namespace) -> None:
    """Through the environment, which worker processes inherit."""
    if args.weights:
        from aias_app.formats.weights import VARIABLE  # slow to import

        if not args.weights.is_dir():
            raise InputError(f"{args.weights}: no such folder")
        os.environ[VARIABLE] = str(args.weights.absolute())
