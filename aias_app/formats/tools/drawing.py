"""What a labelling tool holds for one image: labelled curves, points and masks."""

from collections.abc import Iterator, Mapping
from dataclasses import dataclass, field, replace
from typing import Any

import numpy as np

from aias_app.curves import polyline
from aias_app.curves.curve import Array, Identity, Point
from aias_app.errors import InputError
from aias_app.formats import cells, limits
from aias_app.formats.pictures.regions import outlines_of
from aias_app.formats.records import Entry, Ignored, RawCurve


@dataclass
class Drawing:
    """`blank` has no points, and all that the curves have in common."""

    blank: RawCurve
    curves: list[RawCurve] = field(default_factory=list)
    points: list[tuple[RawCurve, str, Point]] = field(default_factory=list)
    ignored: list[Ignored] = field(default_factory=list)

    def owner(self, group: object = None, attributes: object = None) -> RawCurve:
        """The blank of one specimen."""
        return replace(stated_by(self.blank, attributes), group="" if group is None else str(group))

    def add_curve(self, owner: RawCurve, label: str, points: Array, closed: bool | None) -> None:
        number = len(self.curves) + 1
        curve = replace(owner, points=points, closed=closed, structure=label or str(number))
        curve.number = number
        self.curves.append(curve)

    def add_mask(self, owner: RawCurve, label: str, mask: np.ndarray, at: Point = (0, 0)) -> None:
        """`at` is where its first pixel lies."""
        outlines = outlines_of(mask)
        for points, closed in outlines.curves:
            self.add_curve(owner, label, points + at, closed)
        for what in sorted(outlines.left_out):
            self.ignore(f"has {what}")

    def add_cropped_mask(
        self, owner: RawCurve, label: str, mask: np.ndarray, left: int, top: int
    ) -> None:
        """One cut to its box. It is open only where that meets the image's border."""
        width, height = self.blank.canvas or (0, 0)
        rows = int(top > 0), int(top + mask.shape[0] != height)
        columns = int(left > 0), int(left + mask.shape[1] != width)
        self.add_mask(
            owner, label, np.pad(mask, (rows, columns)), (left - columns[0], top - rows[0])
        )

    def add_point(self, owner: RawCurve, label: str, point: Array) -> None:
        if not np.abs(point).max() < limits.COORDINATE:
            raise InputError(f"has no finite number for x or y at point {label}")
        name = label or f"point_{len(self.points) + 1}"
        self.points.append((owner, name, (point[0].item(), point[1].item())))

    def ignore(self, cause: str) -> None:
        self.ignored.append(Ignored(self.blank.file, cause))

    def entries(self) -> Iterator[Entry]:
        """Each point goes with the nearest curve of its specimen."""
        traces = list(self.curves)
        labels = [(t.name, t.identity, t.structure) for t in traces]
        labels += [(owner.name, owner.identity, label) for owner, label, _ in self.points]
        is_grouped = len(set(labels)) < len(labels)  # else a group merely numbers the shapes
        for owner, label, point in self.points:
            own = [t for t in traces if t.name == owner.name]
            if owner.identity:
                own = [t for t in own if t.identity in (None, owner.identity)]
            if is_grouped and owner.group:
                own = [t for t in own if t.group == owner.group] or [t for t in own if not t.group]
            if not own:
                own.append(replace(owner))
                traces += own
            nearest = min(own, key=lambda trace: _gap(trace, point)) if own[1:] else own[0]
            name, count = label, 1
            while name in nearest.landmarks:
                name = f"{label}_{(count := count + 1)}"
            nearest.landmarks = {**nearest.landmarks, name: point}
        for trace in traces:
            trace.group = f"{self.blank.group}/{trace.group * is_grouped}"
        yield from self.ignored
        yield from traces


def stated_by(blank: RawCurve, attributes: object) -> RawCurve:
    """With the name, identity and free points of attributes such as `outgoing.described` gives."""
    if not attributes or not isinstance(attributes, Mapping):
        return blank
    texts = {str(key).casefold(): str(value).strip() for key, value in attributes.items() if value}
    side, free = cells.side(texts.get("side", "")), attributes.get("free")
    identity = Identity(texts.get("subject", ""), side, texts.get("visit", ""))
    return replace(
        blank,
        name=texts.get("specimen", blank.name),
        identity=None if identity == Identity() else identity,
        free=list(map(str, free)) if isinstance(free, list) else (),
    )


def _gap(trace: RawCurve, point: Point) -> float:
    if len(trace.points) < 2 or not np.abs(trace.points).max() < limits.COORDINATE:
        return np.inf
    return polyline.project(trace.points, [point], bool(trace.closed))[1][0]


def coordinates(values: Any, width: int = 2) -> Array:
    """Numbers, flat or nested, as rows of this width."""
    try:
        with np.errstate(all="ignore"):
            numbers = np.array(values, dtype=float)
        if numbers.ndim == 1 or numbers.shape[1:] == (width,):
            return numbers.reshape(-1, width)
    except (TypeError, ValueError, OverflowError):
        pass
    raise InputError("has a shape with no list of x, y points")


def canvas(width: Any, height: Any) -> tuple[int, int] | None:
    """The size of the image that was drawn on, if it is stated."""
    is_stated = all(str(side).isdecimal() and 0 < int(side) < 1e9 for side in (width, height))
    return (int(width), int(height)) if is_stated else None
