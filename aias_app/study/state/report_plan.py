"""What the user has chosen for the study's report."""

from collections.abc import Mapping
from dataclasses import dataclass, field
from typing import Literal, NamedTuple

Region = Literal["ellipses", "hulls", "none"]


@dataclass(frozen=True)
class Question:
    """What shape and the measurements are set against: columns of the study's table."""

    by: str = ""
    adjust: tuple[str, ...] = ()
    reference: str = ""  # the group that the others are set against, if not the first


@dataclass(frozen=True)
class View:
    """How the charts of an analysis are drawn."""

    modes: tuple[int, int] = (0, 1)  # of the score plot
    region: Region = "ellipses"  # around each group
    axis_shapes: bool = True
    pair: tuple[int, int] = (0, 1)  # the groups of the difference
    times: int = 1  # that the difference is enlarged
    figure: str = ""  # the measurement or mode that is plotted against the variable


class Titles(NamedTuple):
    title: str
    x: str
    y: str


@dataclass(frozen=True)
class ReportPlan:
    views: Mapping[Question, View] = field(default_factory=dict)
    titles: Mapping[Titles, Titles] = field(default_factory=dict)  # by the charts' own
