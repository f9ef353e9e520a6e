"""The shapes that go with a variable."""

from dataclasses import replace

import numpy as np

from aias_app.report.chart import Axis, Chart, Dots, Labels, Layer, Lines, xy
from aias_app.report.effect_charts import against
from aias_app.report.palette import SERIES
from aias_app.report.shape_layers import shape_layers
from aias_app.report.tables import p_value
from aias_app.study.results.contrast import Contrast
from aias_app.study.results.modelled import Modelled
from aias_app.words import counted

_REACH = 3.0  # standard deviations to either side of an axis


def mean_shapes(contrast: Contrast) -> Chart:
    labels, variable = contrast.labels, contrast.variable
    caption = f"The shapes expected one SD below and above the mean of {variable.name}."
    if variable.levels:
        labels = tuple(f"{a} ({n:,})" for a, n in zip(labels, contrast.counts, strict=True))
        caption = "Each group's mean, and its number of specimens."
    layers: list[Layer] = []
    for place, (label, shape) in enumerate(zip(labels, contrast.shapes, strict=True)):
        style = Lines(shape, 1.8, place >= len(SERIES), name=label, colour=place)
        layers += shape_layers(contrast.modelled.model.topology, style)
    return Chart(f"Mean shapes by {variable.name}", layers, shapes=True, caption=caption)


def difference(contrast: Contrast, pair: tuple[int, int] = (0, 1), times: float = 1) -> Chart:
    """How each mark moves from one mean shape to another, drawn `times` as far."""
    start, end = contrast.shapes[list(pair)]
    first, second = (contrast.labels[place] for place in pair)
    distances = 100 * np.linalg.norm(end - start, axis=1) / contrast.modelled.model.radius
    shown, topology = start + times * (end - start), contrast.modelled.model.topology
    name = second if times == 1 else f"{second}, difference × {times:g}"
    layers: list[Layer] = [
        Lines(np.stack([start, shown], 1), 1.0, colour="muted", opacity=0.6),
        *shape_layers(topology, Lines(start, 1.0, name=first, colour="text")),
        *shape_layers(topology, Lines(shown, 1.5, dashed=True, name=name, colour="muted")),
        Dots(start, 5.0, distances),
    ]
    caption = f"The marks move by up to {distances.max():.1f}% of the shape's size."
    if test := contrast.pairs.get((min(pair), max(pair))):
        caption += f" For these two groups, p is {p_value(test.p)}, corrected for all pairs."
    ramp = Axis("Difference (% of size)", limits=(0.0, float(distances.max()) or 1.0))
    return Chart(f"From {first} to {second}", layers, shapes=True, caption=caption, ramp=ramp)


def along_axis(contrast: Contrast) -> Chart:
    """Each specimen on the axis that best shows the variable."""
    variable = contrast.variable
    axis = "Discriminant score" if variable.levels else "Regression score"
    chart = against(variable, contrast.along, contrast.names, f"{axis}, SD")
    words = " The axis was fitted to these specimens, which flatters it: trust the test."
    return chart.retitled(f"Shape against {variable.name}").captioned(words)


def axis_shapes(contrast: Contrast) -> Chart:
    """The shapes at either end of that axis, and between them the mean."""
    topology, mean = contrast.modelled.model.topology, contrast.mean
    shapes = mean + _REACH * np.array([-1.0, 0, 1])[:, None, None] * contrast.step
    low, high = shapes.min((0, 1)), shapes.max((0, 1))
    shifts = xy(1.15 * (high - low)[0] * np.arange(3), np.zeros(1))
    heads = shifts + np.array([(low + high)[0] / 2, low[1] - 0.08 * (high - low).max()])
    layers = [
        *shape_layers(topology, Lines(mean + shifts[:, None], 1, colour="muted", opacity=0.4)),
        *shape_layers(topology, Lines(shapes + shifts[:, None], 1.8, colour="accent")),
        Labels(heads, [f"−{_REACH:g} SD", "Mean", f"+{_REACH:g} SD"], colour="muted"),
    ]
    caption = f"Shape along the axis that best shows {contrast.variable.name}, over the mean."
    return Chart(f"The axis of {contrast.variable.name}", layers, shapes=True, caption=caption)


def reconstruction(modelled: Modelled, row: int, modes: int) -> Chart:
    """A specimen's marks beside the shape that its first scores give."""
    model, name = modelled.model, modelled.scored.names[row]
    own, scores = modelled.aligned[row], modelled.scored.scores[row, :modes]
    made, used = model.shape(scores), counted(len(scores), "mode")
    threads = Lines(np.stack([own, made], 1), 1.0, colour="muted", opacity=0.5)
    traced = Lines(own, 1.5, name=name, colour="text")
    rebuilt = replace(traced, points=made, width=2.0, name=f"From {used}", colour=1)
    layers = [
        threads,
        *shape_layers(model.topology, traced),
        *shape_layers(model.topology, rebuilt),
    ]
    miss = model.percent(((own - made) ** 2).sum())
    caption = f"With {used}, a mark is missed by {miss:.2f}% of the shape's size (RMS)."
    return Chart(f"{name} and its reconstruction", layers, shapes=True, caption=caption)
