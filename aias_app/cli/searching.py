"""The flags and the reports that the commands which search have in common."""

import argparse
from collections.abc import Iterable
from dataclasses import fields

from aias_app.cli.messages import say
from aias_app.correspondence.settings import ALIGNMENTS, Settings
from aias_app.model.findings import Finding

_ADVICE = {
    "other side": "--mirror mirrors them for the analysis",
    "no landmarks": "--landmarks gives them",
    "misfit": "--keep-misfits keeps them in",
    "ends": "--free-ends models the part that all share",
}


def add_mirror_flag(parser: argparse.ArgumentParser) -> None:
    parser.add_argument("--mirror", action="store_true", help="mirror curves of the other side")


def add_search_flags(parser: argparse.ArgumentParser) -> None:
    add = parser.add_argument
    add("--marks", type=int, default=Settings.marks, help="a curve (default: %(default)s)")
    add("--free-ends", action="store_true", help="let the ends of open curves slide inward")
    add_mirror_flag(parser)
    add = parser.add_argument_group("expert settings").add_argument
    add("--alignment", choices=ALIGNMENTS, default=Settings.alignment, help="what counts as pose")
    add("--dimension", type=int, metavar="N", help="n in AIAS (default: chosen from the data)")
    add("--time-limit", type=float, metavar="SECONDS", help="stop the search after this long")
    add("--no-pins", action="store_false", dest="use_landmarks", help="landmarks pin no warp")
    add("--keep-misfits", action="store_true", help="curves very unlike the rest shape the model")
    add("--no-guard", action="store_false", dest="guard", help="let the marks collapse")


def read_settings(args: argparse.Namespace, method: str) -> Settings:
    names = [each.name for each in fields(Settings)[1:]]
    chosen = {name: getattr(args, name) for name in names if name in args}
    return Settings(method, **chosen)


def report(findings: Iterable[Finding]) -> None:
    for finding in findings:
        advice = f" ({_ADVICE[finding.kind]})" if finding.kind in _ADVICE else ""
        say(f"{finding}{advice}")
