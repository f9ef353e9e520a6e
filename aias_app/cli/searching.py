"""The flags and the reports that the commands which search have in common."""

import argparse
from collections.abc import Iterable
from dataclasses import fields, replace
from functools import partial

from aias_app.cli.messages import say
from aias_app.correspondence.settings import ALIGNMENTS, Settings
from aias_app.model.findings import Finding

_SWITCH = argparse.BooleanOptionalAction
_ADVICE = {
    "other side": "--mirror mirrors them for the analysis",
    "no landmarks": "--landmarks gives them",
    "misfit": "--keep-misfits keeps them in",
    "incomplete": "--parts chooses what is modelled",
    "rare part": "--parts chooses what is modelled",
    "in doubt": "--as-traced keeps every start and direction",
    "ends": "--free-ends models the part that all share",
}


def add_mirror_flag(parser: argparse.ArgumentParser) -> None:
    parser.add_argument("--mirror", action="store_true", help="mirror curves of the other side")


def add_search_flags(parser: argparse.ArgumentParser) -> None:
    """A flag that is not given leaves no attribute, so that a project's own setting can stand."""
    add = partial(parser.add_argument, default=argparse.SUPPRESS)
    add("--marks", type=int, help=f"on each structure (default: {Settings.marks})")
    add("--free-ends", action=_SWITCH, help="let the ends of open curves slide inward")
    add(
        "--parts", type=_names, metavar="A,B", help="model only these structures and points, or all"
    )
    add("--each-alone", action=_SWITCH, help="align each structure alone, to leave out posture")
    add("--as-traced", action=_SWITCH, help="keep each curve's start and direction")
    add_mirror_flag(parser)
    add = partial(
        parser.add_argument_group("expert settings").add_argument, default=argparse.SUPPRESS
    )
    add("--alignment", choices=ALIGNMENTS, help="what counts as pose")
    add("--dimension", type=int, metavar="N", help="n in AIAS (default: chosen from the data)")
    add("--time-limit", type=float, metavar="SECONDS", help="stop the search after this long")
    add("--pins", action=_SWITCH, dest="use_landmarks", help="landmarks pin the warps")
    add("--keep-misfits", action=_SWITCH, help="curves very unlike the rest shape the model")
    add("--guard", action=_SWITCH, help="keep the marks from collapsing (the default)")


def read_settings(args: argparse.Namespace, usual: Settings) -> Settings:
    """The usual settings, but for those that flags give."""
    names = (each.name for each in fields(Settings))
    return replace(usual, **{name: getattr(args, name) for name in names if name in args})


def _names(text: str) -> tuple[str, ...]:
    return () if text == "all" else tuple(name.strip() for name in text.split(","))


def report(findings: Iterable[Finding]) -> None:
    for finding in findings:
        advice = f" ({_ADVICE[finding.kind]})" if finding.kind in _ADVICE else ""
        say(f"{finding}{advice}")
