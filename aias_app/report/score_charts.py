"""One mode against another, with groups, and with the shapes that lie along the axes."""

from collections.abc import Iterator, Sequence
from dataclasses import replace
from itertools import combinations

import numpy as np

from aias_app.curves.curve import Array
from aias_app.model.sampling import some_rows
from aias_app.model.shape_model import ShapeModel
from aias_app.report.chart import Axis, Chart, Dots, Labels, Layer, Lines, xy
from aias_app.report.palette import SERIES
from aias_app.report.shape_layers import shape_layers
from aias_app.statistics.parabola import parabola
from aias_app.study.results.modelled import Modelled
from aias_app.study.results.variables import FEWEST_SUBJECTS, Variable
from aias_app.study.state.report_plan import Region, View

CURVED = 0.25  # the share of one mode that a parabola in another must predict to be worth a word
_LEADING, _MOST_TRIED = 5, 2000  # modes and specimens, in the search for a curved relation
_NINETY_FIVE = (
    -2 * np.log(0.05)
) ** 0.5  # the radius that holds 95% of a normal, in two dimensions
_MOST_AXIS_SHAPES = 8
_MOST_THREADS = 200


def specimen_dots(points: Array, names: Sequence[str]) -> Dots:
    size, opacity = (7.0, 0.85) if len(names) <= 400 else (3.5, 0.55)
    return Dots(points, size, ids=names, opacity=opacity, colour="accent")


def by_group(dots: Dots, variable: Variable) -> list[Layer]:
    ids = np.array(dots.ids, dtype=object)
    members = (variable.values == place for place in range(len(variable.levels)))
    return [
        replace(dots, points=dots.points[own], ids=ids[own].tolist(), name=level, colour=place)
        for place, (level, own) in enumerate(zip(variable.labels, members, strict=True))
    ]


def score_scatter(
    names: Sequence[str], scores: Array, explained: Array, modes: tuple[int, int] = (0, 1)
) -> Chart:
    """From (m, k) scores and each mode's share of the variance."""
    spare = (0, max(modes) + 1)  # a mode that the model lacks is drawn as zero
    points, shares = np.pad(scores, ((0, 0), spare))[:, modes], np.pad(explained, spare)
    x, y = (Axis(f"Mode {k + 1} ({shares[k]:.0%}), SD") for k in modes)
    return Chart("Scores", [specimen_dots(points, names)], x, y, caption="Each dot is a specimen.")


def score_plot(
    modelled: Modelled, rows: np.ndarray, variable: Variable | None, view: View
) -> Chart:
    """Of these rows of the model, for each of which the variable has a value."""
    names, model = modelled.scored.names, modelled.model
    shown = [names[row] for row in rows], modelled.scored.scores[rows]
    chart = score_scatter(*shown, model.explained, view.modes)
    [dots] = chart.layers
    assert isinstance(dots, Dots)
    under, caption = _parabola(dots.points, view.modes)
    if view.axis_shapes and max(view.modes) < len(model.modes):
        around = (
            _regions(dots.points, variable, view.region) if variable and variable.levels else ()
        )
        edges = [each.points for each in around if isinstance(each, Lines)]
        under += _axis_shapes(model, view.modes, np.vstack([dots.points, *edges]))
        caption += " The grey shapes show each mode at that score."
    chart = replace(chart, layers=[*under, dots], caption=chart.caption + caption, one_scale=True)
    if variable is None:
        return chart
    chart = replace(chart, title=f"Scores by {variable.name}")
    if not variable.levels:
        ramp = Axis(variable.title, limits=(variable.values.min(), variable.values.max()))
        own = replace(chart, layers=[*under, replace(dots, values=variable.values)], ramp=ramp)
        return replace(own, discreet=chart if variable.personal else None)

    if len(joins := variable.partners()) and len(joins) <= _MOST_THREADS:
        under = [*under, Lines(dots.points[joins], 1.0, colour="muted", opacity=0.5)]
        chart = chart.captioned(" A thread joins partners.")

    def with_regions(shown: Sequence[Layer], region: Region) -> Chart:
        words = " An ellipse holds about 95% of its group." * (region == "ellipses")
        layers = [*under, *shown, *_regions(dots.points, variable, region)]
        return replace(chart, layers=layers, caption=chart.caption + words)

    plain = with_regions([replace(dots, colour="muted", opacity=0.4)], "ellipses")
    own = with_regions(by_group(dots, variable), view.region)
    return replace(own, discreet=plain if variable.personal else None)


def most_curved(modelled: Modelled) -> tuple[int, int] | None:
    """The leading modes of which the second most clearly follows a parabola in the first."""
    scores = modelled.scored.scores[modelled.included, :_LEADING]
    scores = scores[some_rows(len(scores), _MOST_TRIED)]
    pairs = combinations(range(scores.shape[1]), 2)
    shares = {(a, b): parabola(scores[:, a], scores[:, b])[1] for a, b in pairs}
    return max((p for p in shares if shares[p] >= CURVED), key=shares.__getitem__, default=None)


def _parabola(points: Array, modes: tuple[int, int]) -> tuple[list[Layer], str]:
    across, up = points.T
    coefficients, share = parabola(across, up)
    if modes[0] == modes[1] or share < CURVED:
        return [], ""
    x = np.linspace(across.min(), across.max(), 60)
    line = Lines(xy(x, np.vander(x, 3) @ coefficients), 1.0, True, colour="muted", name="Parabola")
    return [line], (
        f" A parabola in mode {modes[0] + 1} predicts {share:.0%} of mode {modes[1] + 1}: the"
        " model treats them as independent, so it can make shapes that never occur."
    )


def _axis_shapes(model: ShapeModel, modes: tuple[int, int], points: Array) -> list[Layer]:
    """In a row below the dots and a column to their left, at whole scores."""
    low, high = np.minimum(points.min(0), -2), np.maximum(points.max(0), 2)
    step = np.ceil((high - low).max() / _MOST_AXIS_SHAPES)
    shapes, places = [], []
    for axis, mode in enumerate(modes):
        scores = step * np.arange(np.ceil(low[axis] / step), high[axis] // step + 1)
        shapes.append(model.shape(scores[:, None] * np.eye(mode + 1)[mode]))
        places.append(np.tile(low - 0.6 * step, (len(scores), 1)))
        places[-1][:, axis] = scores
    drawn = np.concatenate(shapes) * (1, -1)  # an image's y runs downward
    drawn -= (drawn.min(1, keepdims=True) + drawn.max(1, keepdims=True)) / 2
    drawn = drawn * 0.43 * step / np.abs(drawn).max() + np.concatenate(places)[:, None]
    return shape_layers(model.topology, Lines(drawn, 1.1, colour="muted"))


def _regions(points: Array, variable: Variable, region: Region) -> Iterator[Layer]:
    """Where the colours run out, lines are dashed and each group is named at its centre."""
    groups = [points[variable.values == place] for place in range(len(variable.levels))]
    for place, (level, own) in enumerate(zip(variable.labels, groups, strict=True)):
        if region != "none" and len(own) >= FEWEST_SUBJECTS:
            edge = _ellipse(own) if region == "ellipses" else _hull(own)
            yield Lines(edge, 1.5, place >= len(SERIES), closed=True, name=level, colour=place)
    if len(groups) > len(SERIES):
        yield Labels(np.array([own.mean(0) for own in groups]), variable.labels)


def _ellipse(points: Array) -> Array:
    variances, axes = np.linalg.eigh(np.cov(points.T))
    turn = np.linspace(0, 2 * np.pi, 72, endpoint=False)
    radii = _NINETY_FIVE * np.sqrt(np.maximum(variances, 0))
    return points.mean(0) + (xy(np.cos(turn), np.sin(turn)) * radii) @ axes.T


def _hull(points: Array) -> Array:
    from scipy.spatial import ConvexHull

    # Joggled, for the points may lie on one line.
    return points[ConvexHull(points, qhull_options="QJ").vertices]
