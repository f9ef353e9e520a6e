"""What a chart shows. The window draws it live, and `export` writes it for print."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, replace
from typing import Literal

import numpy as np

from aias_app.curves.curve import Array
from aias_app.study.state.report_plan import Titles

# A number is a place in the series of colours. Whoever draws picks the shade, for light or dark.
Colour = int | Literal["text", "muted", "line", "accent", "warning"]


@dataclass(frozen=True, eq=False, kw_only=True)
class Style:
    name: str = ""  # in the legend, where layers of one name share an entry
    colour: Colour = "text"
    opacity: float = 1.0
    ids: Sequence[str] = ()  # the curve behind each line or row of dots, so that it can be picked


@dataclass(frozen=True, eq=False)
class Lines(Style):
    points: Array  # (n, 2), or (k, n, 2) for k lines; NaN breaks a line
    width: float = 1.5  # in pixels
    dashed: bool = False
    closed: bool = False


@dataclass(frozen=True, eq=False)
class Dots(Style):
    points: Array  # (k, 2), or (k, n, 2) for the marks of k curves
    size: float = 6.0  # diameter in pixels
    values: Array | None = None  # colour them along a ramp, in place of `colour`; broadcast
    cyclic: bool = False  # the ramp's ends meet, as on a closed curve


@dataclass(frozen=True, eq=False)
class Band(Style):
    """An interval around a line."""

    x: Array
    low: Array
    high: Array


@dataclass(frozen=True, eq=False)
class Bars(Style):
    points: Array  # (k, 2) centres and heights
    width: float = 0.8  # along x


@dataclass(frozen=True, eq=False)
class Labels(Style):
    points: Array  # (k, 2)
    texts: Sequence[str]  # plain text
    anchor: Literal["left", "centre", "right"] = "centre"  # the part that lies at the point


Layer = Lines | Dots | Band | Bars | Labels


@dataclass(frozen=True)
class Axis:
    label: str = ""
    log: bool = False  # layers and limits hold plain values all the same
    limits: tuple[float, float] | None = None
    whole: bool = False  # ticks at whole numbers only
    names: Sequence[str] = ()  # in place of the ticks 0, 1, …


@dataclass(frozen=True, eq=False)
class Chart:
    title: str
    layers: Sequence[Layer]  # the last lies on top
    x: Axis = Axis()
    y: Axis = Axis()
    shapes: bool = False  # a drawing: no axes, one scale, y downward as in an image
    caption: str = ""  # how to read it
    ramp: Axis | None = None  # what `Dots.values` mean, for a colour bar; else they span 0 to 1
    one_scale: bool = False  # for both axes
    discreet: "Chart | None" = None  # for reports, where this one shows a specimen's covariate

    @property
    def titles(self) -> Titles:
        return Titles(self.title, self.x.label, self.y.label)

    def retitled(self, title: str, x: str | None = None, y: str | None = None) -> "Chart":
        across = self.x if x is None else replace(self.x, label=x)
        up = self.y if y is None else replace(self.y, label=y)
        discreet = self.discreet and self.discreet.retitled(title, x, y)
        return replace(self, title=title, x=across, y=up, discreet=discreet)

    def as_named(self, chosen: Mapping[Titles, Titles]) -> "Chart":
        """With the titles that the user has given in place of its own, if any."""
        return self.retitled(*chosen[self.titles]) if self.titles in chosen else self

    def captioned(self, more: str) -> "Chart":
        discreet = self.discreet and self.discreet.captioned(more)
        return replace(self, caption=self.caption + more, discreet=discreet)

    @property
    def legend(self) -> dict[str, Layer]:
        """The layer that stands for each name: a line, if there is one."""
        named = [layer for layer in self.layers if layer.name]
        lines = [layer for layer in named if isinstance(layer, Lines)]
        return {layer.name: layer for layer in (*named, *lines)}


def xy(x: Array, y: Array) -> Array:
    """Points from coordinates that broadcast."""
    return np.stack(np.broadcast_arrays(x, y), -1).astype(float)


def cells(count: int, columns: int) -> Array:
    """The (count, 2) column and row of each cell of a grid that is filled row by row."""
    rows, across = np.divmod(np.arange(float(count)), columns)
    return xy(across, rows)
