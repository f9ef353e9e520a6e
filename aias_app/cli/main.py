"""The `aias` command: a subcommand from the table, or else the window."""

import argparse
import importlib
import multiprocessing
import os
import sys
from collections.abc import Sequence
from pathlib import Path
from typing import NoReturn

from aias_app.about import __version__
from aias_app.errors import InputError, explain

# Each is a module of this package with `add_arguments(parser)` and `run(args)`, imported on use.
COMMANDS = {
    "build": "find the correspondence of curves and build their shape model",
    "score": "score curves on a saved model",
    "compare": "compare the methods on curves, and write a report",
    "landmarks": "carry landmarks from a few curves to all the others",
    "measure": "measure hips, or whatever a protocol defines",
    "results": "write a study's table, its statistics and its report",
    "fit": "find a model's outline in images",
    "convert": "write curves, or a project's annotations, in another format",
    "agree": "tell how well two readings of the same specimens agree",
    "sample": "draw films of a project at random, for a blind reading",
    "merge": "add a colleague's tracings, or a blind reading, to a project",
    "pseudonymise": "copy a project without names, and write the key",
}


class _Parser(argparse.ArgumentParser):
    def error(self, message: str) -> NoReturn:
        self.exit(2, f"aias: {message} (see {self.prog} --help)\n")


def main(arguments: Sequence[str] | None = None) -> int:
    multiprocessing.freeze_support()
    os.environ.setdefault("OPENBLAS_NUM_THREADS", "1")  # see threads.py; this also starts sooner
    arguments = list(sys.argv[1:] if arguments is None else arguments)
    try:
        if arguments and arguments[0] in COMMANDS:
            return _run_command(arguments[0], arguments[1:])
        return _open_window(arguments)
    except (InputError, OSError, MemoryError) as error:
        message = str(explain(error))
    except KeyboardInterrupt:
        return 130
    print("aias:", *message.splitlines(), file=sys.stderr)
    return 1


def _run_command(name: str, arguments: list[str]) -> int:
    command = importlib.import_module(f"aias_app.cli.{name}")
    parser = _Parser(prog=f"aias {name}", description=COMMANDS[name])
    command.add_arguments(parser)
    if has_out := getattr(command, "HAS_OUT", True):
        usual = Path("aias-out")
        parser.add_argument(
            "--out", type=Path, default=usual, metavar="DIR", help=f"default: {usual}"
        )
    args = parser.parse_intermixed_args(arguments)
    if has_out:
        _check_writable(args.out)
    return command.run(args) or 0


def _check_writable(out: Path) -> None:
    """Before the work, which may take minutes."""
    nearest = next(path for path in (out, *out.parents) if path.exists())
    if not (nearest.is_dir() and os.access(nearest, os.W_OK)):
        cause = "is read-only" if nearest.is_dir() else "is no folder"
        raise InputError(f"{nearest}: {cause}; choose another --out")


def _open_window(arguments: list[str]) -> int:
    commands = "\n".join(f"  aias {name:12} {summary}" for name, summary in COMMANDS.items())
    parser = _Parser(
        prog="aias",
        description="Open the window.",
        epilog=f"Without a window (each takes --help):\n{commands}",
        formatter_class=argparse.RawDescriptionHelpFormatter,
    )
    parser.add_argument("files", nargs="*", type=Path, help="a project, or curves and images")
    parser.add_argument(
        "--sample", nargs="?", const="femurs", metavar="NAME", help="open synthetic sample data"
    )
    parser.add_argument("--version", action="version", version=f"aias {__version__}")
    args = parser.parse_args(arguments)
    for path in args.files:
        if not path.exists():
            raise InputError(f"{path}: no such file, folder or command (see aias --help)")

    from aias_app.gui.app import run

    return run(args.files, args.sample)
