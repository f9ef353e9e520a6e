"""The charts that explore one model's curves: scores, groups and reconstructions."""

from collections.abc import Sequence
from dataclasses import replace
from itertools import combinations

import numpy as np

from aias_app.curves.curve import Array
from aias_app.model.groups import Association, parabola
from aias_app.model.result import Result
from aias_app.report.chart import Axis, Chart, Dots, Layer, Lines, xy
from aias_app.report.shape_layers import shape_layers
from aias_app.study.cohort import Contrast, Variable
from aias_app.words import counted

CURVED = 0.25  # the share of one mode that a parabola in another must predict to be worth a word
_LEADING = 5


def score_scatter(
    names: Sequence[str],
    scores: Array,
    explained: Array,
    modes: tuple[int, int] = (0, 1),
    variable: Variable | None = None,
) -> Chart:
    """One mode against another, from (m, k) scores and each mode's share of the variance."""
    spare = (0, max(modes) + 1)  # a mode that the model lacks is drawn as zero
    points, shares = np.pad(scores, ((0, 0), spare))[:, modes], np.pad(explained, spare)
    ids = np.array(names, dtype=object)
    size, opacity = (7.0, 0.9) if len(names) <= 400 else (3.5, 0.55)

    def dots(which: np.ndarray) -> Dots:
        return Dots(points[which], size, ids=ids[which].tolist(), opacity=opacity, colour="accent")

    layers, ramp = [dots(np.ones(len(names), dtype=bool))], None
    if variable:
        values, known = variable.values, ~np.isnan(variable.values)
        layers = [replace(dots(~known), name="No value", colour="muted")] * (not known.all())
        for place, level in enumerate(variable.levels):
            layers.append(replace(dots(values == place), name=level, colour=place))
        if not variable.levels:
            layers.append(replace(dots(known), values=values[known]))
            ramp = Axis(variable.name, limits=(values[known].min(), values[known].max()))
    x, y = (Axis(f"Mode {k + 1} ({shares[k]:.0%}), SD") for k in modes)
    title = f"Scores by {variable.name}" if variable else "Scores"
    return Chart(title, layers, x, y, caption="Each dot is a curve.", ramp=ramp)


def mode_against_mode(
    result: Result, modes: tuple[int, int] = (0, 1), variable: Variable | None = None
) -> Chart:
    """The score scatter, with the parabola that the scores follow, if they do."""
    chart = score_scatter(result.names, result.scores, result.model.explained, modes, variable)
    scores = result.scores[result.included]
    if modes[0] == modes[1] or max(modes) >= scores.shape[1]:
        return chart
    across, up = scores[:, modes].T
    coefficients, share = parabola(across, up)
    if share < CURVED:
        return replace(chart, caption="Each dot is a curve. No curved relation shows.")
    x = np.linspace(across.min(), across.max(), 60)
    line = Lines(
        xy(x, np.vander(x, 3) @ coefficients), dashed=True, colour="muted", name="Parabola"
    )
    caption = (
        f"A parabola in mode {modes[0] + 1} predicts {share:.0%} of mode {modes[1] + 1}. The"
        " model treats them as independent, so it can make shapes that never occur."
    )
    return replace(chart, layers=[line, *chart.layers], caption=caption)


def most_curved(result: Result) -> tuple[int, int] | None:
    """The leading modes of which the second most clearly follows a parabola in the first."""
    scores = result.scores[result.included, :_LEADING]
    pairs = combinations(range(scores.shape[1]), 2)
    shares = {(a, b): parabola(scores[:, a], scores[:, b])[1] for a, b in pairs}
    return max((p for p in shares if shares[p] >= CURVED), key=shares.__getitem__, default=None)


def mean_shapes(contrast: Contrast) -> Chart:
    labels, name = contrast.labels, contrast.variable.name
    if contrast.variable.levels:
        labels = tuple(f"{a} ({n:,})" for a, n in zip(labels, contrast.counts, strict=True))
    layers = [
        layer
        for place, (label, shape) in enumerate(zip(labels, contrast.shapes, strict=True))
        for layer in shape_layers(contrast.topology, Lines(shape, 2.0, name=label, colour=place))
    ]
    who = "The groups explain" if contrast.variable.levels else "The number explains"
    caption = f"{who} {_outcome(contrast.test)}, by {contrast.test.shuffles:,} shuffles."
    return Chart(f"Mean shapes by {name}", layers, shapes=True, caption=caption)


def difference(contrast: Contrast, pair: tuple[int, int] = (0, 1), times: float = 1) -> Chart:
    """How each mark moves from one mean shape to another, drawn `times` as far."""
    start, end = contrast.shapes[list(pair)]
    first, second = (contrast.labels[place] for place in pair)
    radius = np.sqrt((start**2).sum(1).mean())
    distances = 100 * np.linalg.norm(end - start, axis=1) / radius
    shown, topology = start + times * (end - start), contrast.topology
    name = second if times == 1 else f"{second}, difference × {times:g}"
    layers: list[Layer] = [
        Lines(np.stack([start, shown], 1), 1.0, colour="muted", opacity=0.6),
        *shape_layers(topology, Lines(start, 1.0, name=first, colour="text")),
        *shape_layers(topology, Lines(shown, 1.5, dashed=True, name=name, colour="muted")),
        Dots(start, 5.0, distances),
    ]
    caption = f"The marks move by up to {distances.max():.1f}% of the shape's size."
    if test := contrast.pairs.get((min(pair), max(pair))):
        caption += f" These two groups explain {_outcome(test)}, corrected for all pairs."
    ramp = Axis("Difference (% of size)", limits=(0.0, float(distances.max()) or 1.0))
    return Chart(f"From {first} to {second}", layers, shapes=True, caption=caption, ramp=ramp)


def _outcome(test: Association) -> str:
    return f"{test.explained:.1%} of the variance in shape: p = {test.p:.2g}"


def reconstruction(result: Result, row: int, modes: int) -> Chart:
    """A curve's marks beside the shape that its first scores give."""
    model, name, topology = result.model, result.names[row], result.topology
    own, scores = result.aligned[row], result.scores[row, :modes]
    made = model.shape(scores)
    used = counted(len(scores), "mode")
    layers = [
        Lines(np.stack([own, made], 1), 1.0, colour="muted", opacity=0.5),
        *shape_layers(topology, Lines(own, 1.5, name=name, colour="text")),
        *shape_layers(topology, Lines(made, 2.0, name=f"From {used}", colour=1)),
    ]
    miss = model.percent(((own - made) ** 2).sum())
    caption = f"With {used}, a mark is missed by {miss:.2f}% of the shape's size (RMS)."
    return Chart(f"{name} and its reconstruction", layers, shapes=True, caption=caption)
