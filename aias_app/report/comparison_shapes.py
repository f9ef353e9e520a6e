"""The shapes of several runs, drawn next to each other."""

import math
import textwrap
from collections.abc import Sequence
from dataclasses import replace

import numpy as np

from aias_app.curves.curve import Array
from aias_app.model.sampling import some_rows
from aias_app.model.shape_model import LIMIT
from aias_app.report import model_charts, shape_charts
from aias_app.report.chart import Axis, Chart, Labels, Layer, Lines, cells, xy
from aias_app.report.comparison_tables import label
from aias_app.report.shape_charts import Marked
from aias_app.report.shape_layers import shape_layers, ties, wires
from aias_app.study.comparison.assessment import Assessment
from aias_app.study.comparison.ranking import Comparison

_MOST_CURVES, _MOST_MARKS = 40, 128
_LETTERS_ACROSS = 105  # of a picture, which the names of its cells share


def _marked(run: Assessment, rows: Sequence[int] | np.ndarray) -> Marked:
    some = run.result.specimen_set.take(rows)
    return Marked.of(some, some.shapes(run.result.mark_positions[rows]), run.model)


def _titles(comparison: Comparison, places: Array, columns: int, line: float) -> list[Layer]:
    """Each run's name in its colour, from these places downward."""
    titles: list[Layer] = []
    for run, place in zip(comparison.runs, places, strict=True):
        letters, parts = max(8, _LETTERS_ACROSS // columns - 1), label(run).split(", ", 1)
        lines = [line for part in parts for line in textwrap.wrap(part, letters)][:3]
        at = place + xy(np.zeros(1), line * np.arange(len(lines), dtype=float))
        titles.append(Labels(at, lines, colour=comparison.colours[run.name]))
    return titles


def _drawing(title: str, layers: Sequence[Layer], size: tuple[float, float], caption: str) -> Chart:
    return Chart(title, layers, Axis(limits=(0, size[0])), Axis(limits=(0, size[1])), True, caption)


def most_disputed(comparison: Comparison) -> int:
    """The row of a curve on which the runs move the marks most from even spacing."""
    rows = some_rows(len(comparison.specimens), _MOST_CURVES)
    rows = rows[comparison.runs[0].included[rows]]
    moved = np.zeros(len(rows))
    for run in comparison.runs:
        positions = run.result.mark_positions[rows]
        for part, marks in run.result.topology:
            away = model_charts.departures(positions[:, marks], part.closed)[..., 1]
            moved += np.nan_to_num(away.std(1))
    return int(rows[moved.argmax()])


def marks_on(comparison: Comparison, row: int, aspect: float = 1.5) -> Chart:
    """One specimen, once for each run, in a picture `aspect` times as wide as it is high."""
    runs, name = comparison.runs, comparison.specimens[row].name
    marked = [_marked(run, [row]).moved(np.zeros((1, 2)), 1 / run.model.radius) for run in runs]
    low, high = np.array([each.bounds for each in marked])[:, :, 0].swapaxes(0, 1)
    need, head = (high - low).max(0), 0.12

    def cell(columns: int) -> Array:
        return np.array([aspect / columns, 1 / math.ceil(len(runs) / columns)])

    def scale(columns: int) -> float:
        return float(((0.94 * cell(columns) - (0, head)) / need).min())

    columns = max(range(1, len(runs) + 1), key=scale)
    times, rows = abs(scale(columns)), math.ceil(len(runs) / columns)
    size = np.minimum(cell(columns), (np.inf, head + 1.1 * times * need[1]))
    tops = (cells(len(runs), columns) + np.array([0.5, 0])) * size
    shifts = tops + np.array([0, (size[1] + head) / 2]) - times * (low + high) / 2
    layers: list[Layer] = []
    for own, shift in zip(marked, shifts, strict=True):
        placed = replace(_started_like(own, marked[0]).moved(shift[None], times), names=())
        layers += [*placed.lines(), *placed.dots(_MOST_MARKS, 3.5)]
    layers += _titles(comparison, tops + np.array([0, 0.035]), columns, 0.05)
    caption = "The same curve with each run's marks, coloured by number. No stretch should be bare."
    return _drawing(f"Marks on {name}", layers, (aspect, rows * size[1]), caption)


def _started_like(marked: Marked, first: Marked) -> Marked:
    """Each run starts a closed curve elsewhere, but the colours should not."""
    marks = marked.marks.copy()
    for part, own in marked.topology:
        if part.closed:
            apart = marks[0, own] - first.marks[0, first.topology.slices[part.name].start]
            marks[0, own] = np.roll(marks[0, own], -np.vecdot(apart, apart).argmin(), axis=0)
    return replace(marked, marks=marks)


def mode_strips(comparison: Comparison, aspect: float = 1.5, modes: int = 3) -> Chart:
    """A column a run and a row a mode, all to one scale."""
    runs, title = comparison.runs, f"Modes at ±{LIMIT:g} SD"
    modes = min(modes, *(len(run.model.modes) for run in runs))
    if not modes:
        return Chart(title, [], shapes=True)
    strips = []
    for run in runs:
        # A mode's sign is arbitrary: each is turned to agree with the first run's.
        agreement = np.vecdot(run.scores[:, :modes].T, runs[0].scores[:, :modes].T)
        scores = np.diag(np.where(agreement < 0, -1, 1)) * LIMIT * np.array([[[-1]], [[0]], [[1]]])
        strips.append(run.model.shape(scores) / run.model.radius)
    points = np.concatenate([strip.reshape(-1, 2) for strip in strips])
    low, high, margin = points.min(0), points.max(0), np.array([0.07 * aspect, 0.11])
    cell = (np.array([aspect, 1]) - margin) / (len(runs), modes)
    scale = 0.94 * (cell / (high - low)).min()
    centres = margin + (np.indices((len(runs), modes)).transpose(1, 2, 0) + 0.5) * cell
    layers: list[Layer] = []
    for run, strip, column in zip(runs, strips, centres, strict=True):
        less, mean, more = (strip - (low + high) / 2) * scale + column[:, None]
        topology, colour = run.result.topology, comparison.colours[run.name]
        layers += [*wires(topology, run.model.mean, mean, "muted"), *ties(topology, less, more)]
        layers += shape_layers(topology, Lines(mean, 1, colour="muted", opacity=0.4))
        layers += shape_layers(topology, Lines(less, 1, True, colour=colour))
        layers += shape_layers(topology, Lines(more, 1.5, colour=colour))
    layers.append(Labels(centres[0] * (0, 1), [f"Mode {k + 1}" for k in range(modes)], "left"))
    layers += _titles(comparison, centres[:, 0] * (1, 0) + (0, 0.025), len(runs), 0.045)
    caption = f"Dashed is −{LIMIT:g} SD, solid +{LIMIT:g} SD and grey the mean."
    return _drawing(
        title, layers, (aspect, 1), f"{caption} A poor correspondence distorts the shape."
    )


def all_curves(run: Assessment, aspect: float = 1.5) -> Chart:
    rows = some_rows(len(run.result.specimens), _MOST_CURVES)
    return _of_run(shape_charts.gallery(_marked(run, rows), aspect, False, 24), run)


def all_warps(run: Assessment, colour: int) -> Chart:
    rows = some_rows(len(run.result.specimens), _MOST_CURVES)
    if not run.result.topology.structures:
        return Chart("Warps", [])
    names = [run.run.curves[row] for row in rows]
    chart = model_charts.warps(names, run.result.mark_positions[rows], run.result.topology)
    chart = replace(chart, layers=[replace(layer, colour=colour) for layer in chart.layers])
    return _of_run(chart, run)


def sampled(run: Assessment) -> str:
    """A note on the charts of all curves, where they show only some."""
    total, noun = len(run.run.curves), run.result.topology.noun
    return f"Of the {total:,} {noun}s, a sample of {_MOST_CURVES} is drawn." * (
        total > _MOST_CURVES
    )


def _of_run(chart: Chart, run: Assessment) -> Chart:
    return replace(chart, title=f"{chart.title}: {label(run)}")
