"""The agreement of two tracings of each specimen: their distance, scores and measurements."""

from collections.abc import Iterator, Sequence

import numpy as np

from aias_app.curves import polyline
from aias_app.curves.alignment import as_points
from aias_app.curves.configuration import Configuration
from aias_app.curves.curve import Array
from aias_app.curves.topology import Part
from aias_app.errors import InputError
from aias_app.model.frozen import FrozenModel
from aias_app.model.scored import Scored
from aias_app.progress import Progress, in_turn, unreported
from aias_app.statistics.subjects import numbered
from aias_app.study.measuring import Measured
from aias_app.study.readers.agreement import FEWEST, Agreement, Gaps, Measure, in_one_unit

MOST_MODES = 10


def of_tracings(
    readers: tuple[str, str],
    first: Sequence[Configuration],
    second: Sequence[Configuration],
    measured: Sequence[Measured],
    model: FrozenModel | None,
    progress: Progress = unreported,
) -> Agreement:
    """Of the same specimens in the same order, and of what was `measured` on each of the two.

    The model treats both readings alike. Without one, only the measurements are compared.
    """
    steps, notes = in_turn(progress, [len(first)] * 3), list[str]()
    pairs = list(zip(first, second, strict=True))
    if model:
        one, other = model.score(first, steps[0]), model.score(second, steps[1])
        rows = _rows_in_both(one, other)
        pairs = [(one.specimens[a], other.specimens[b]) for a, b in zip(*rows, strict=True)]
        notes += [f"{each}." for each in one.findings if each.kind == "other side"]
    if len(pairs) < FEWEST:
        raise InputError(f"agreement takes {FEWEST} specimens that were read twice, or more")
    unit, alike = in_one_unit([a.unit for a, _ in pairs], [b.unit for _, b in pairs], notes)
    names, kept = [a.name for a, _ in pairs], np.where(alike, 1.0, np.nan)
    measures, gaps = list(_measurements(measured, names, unit, kept)), None
    if model:
        sizes = one.sizes[rows[0]], other.sizes[rows[1]]
        measures.append(Measure("size", unit, sizes[0] * kept, sizes[1] * kept))
        measures += _modes(one.scores[rows[0]], other.scores[rows[1]])
        measures += _coordinates(pairs, model.shape.topology.points, unit, kept)
        at_marks, by_part = _gaps(one, other, rows, steps[2])
        relative = 100 * np.fmax.reduce(by_part, axis=1) / sizes[0]
        lengths = at_marks * kept[:, None], by_part * kept[:, None]
        gaps = Gaps(model.shape.topology, model.shape.mean, unit, *lengths, relative)
    if not measures:
        raise InputError("there is neither a shape model nor a measurement to compare")
    subjects = numbered(a.identity.subject or b.identity.subject for a, b in pairs)
    return Agreement(readers, names, subjects, measures, gaps, notes)


def _measurements(
    measured: Sequence[Measured], names: Sequence[str], unit: str, kept: Array
) -> Iterator[Measure]:
    """`kept` is 1 for the specimens whose lengths count, and NaN for the rest."""
    rows = [[each.rows.get(name) for name in names] for each in measured]
    for column in measured[0].columns:
        values = np.array(
            [[r.values.get(column.name, np.nan) if r else np.nan for r in own] for own in rows]
        )
        if column.unit("mm") != column.unit("px"):
            values *= kept
        if np.isfinite(values).all(0).any():
            yield Measure(column.name, column.unit(unit), *values)


def _modes(first: Array, second: Array) -> Iterator[Measure]:
    for k in range(min(first.shape[1], MOST_MODES)):
        yield Measure(f"mode_{k + 1}", "SD", first[:, k], second[:, k], "mode")


def _coordinates(
    pairs: Sequence[Sequence[Configuration]], points: Sequence[str], unit: str, kept: Array
) -> Iterator[Measure]:
    for name in points:
        places = np.array([[_place(each, name) for each in pair] for pair in pairs]).T * kept
        for axis, both in zip("xy", places, strict=True):
            yield Measure(f"{name}_{axis}", unit, both[0], both[1], "coordinate")


def _rows_in_both(one: Scored, other: Scored) -> tuple[list[int], list[int]]:
    theirs = {name: row for row, name in enumerate(other.names)}
    own = [row for row, name in enumerate(one.names) if name in theirs]
    return own, [theirs[one.names[row]] for row in own]


def _place(specimen: Configuration, point: str) -> Array:
    return np.multiply(specimen.points.get(point, (np.nan, np.nan)), specimen.spacing)


def _gaps(
    one: Scored, other: Scored, rows: tuple[list[int], list[int]], progress: Progress
) -> tuple[Array, Array]:
    topology = one.model.topology
    at_marks = np.abs(one.shapes[rows[0]] - other.shapes[rows[1]])  # all that a free point needs
    by_part = at_marks[:, [marks.start for _, marks in topology]]
    for place, (a, b) in enumerate(zip(*rows, strict=True)):
        progress(place, len(at_marks))
        for column, (part, marks) in enumerate(topology):
            if part.kind != "point" and np.any(at_marks[place, marks] > 0):
                there = _to_curve(as_points(one.shapes[a, marks]), other.specimens[b], part)
                back = _to_curve(as_points(other.shapes[b, marks]), one.specimens[a], part)
                at_marks[place, marks] = (there[0] + back[0]) / 2
                by_part[place, column] = (there[1] + back[1]) / 2
    return at_marks, by_part


def _to_curve(marks: Array, specimen: Configuration, part: Part) -> tuple[Array, float]:
    """The distance of each mark from the specimen's curve, and the mean of that along them."""
    curve = specimen.curves[part.name]
    distances = polyline.project(curve.points * curve.axes, marks, part.closed)[1]
    along = polyline.arc_lengths(marks, part.closed)
    return distances, float(np.trapezoid(polyline.path(distances, part.closed), along) / along[-1])
