"""The agreement of readers, as tables, charts and a section of a report."""

from collections.abc import Callable
from functools import partial

import numpy as np

from aias_app.report.chart import Axis, Band, Chart, Dots, Labels, Layer, Lines, xy
from aias_app.report.page import Section
from aias_app.report.tables import Cell, Table, figure, signed
from aias_app.statistics.agreement import Interval
from aias_app.study.readers.agreement import Agreement, Measure
from aias_app.words import counted

METHODS = (
    "Agreement is given as ICC(2,1), two-way and for absolute agreement (Shrout and Fleiss 1979),"
    " and as the mean difference, second less first, with limits of agreement 1.96 SD either side"
    " (Bland and Altman 1986). The standard error of measurement (SEM) is the SD within a"
    " specimen, and the smallest detectable change (SDC) is 2.77 times that. Intervals are of 95%,"
    " and allow for several specimens of one subject by a jackknife over subjects."
)
_MODES_DRAWN, _MOST_DRAWN, _MOST_NAMED = 3, 24, 40


def summary(agreement: Agreement) -> str:
    count, subjects = len(agreement.names), len(np.unique(agreement.subjects))
    text = counted(count, "specimen")
    text += f" of {counted(subjects, 'subject')}" * (subjects < count)
    if agreement.gaps and agreement.distances:
        apart = float(np.nanmean(agreement.gaps.by_part))
        text += f", traced a mean {figure(apart)} {agreement.gaps.unit} apart"
    if agreement.unchanged:
        text += f". {agreement.unchanged:,} were accepted unchanged, and so agree exactly"
    return f"{text}."


def section(agreement: Agreement) -> Section:
    """A column that is the same in both, such as an age, is not drawn."""
    title = f"Agreement: {agreement.title}"
    if agreement.unchanged == len(agreement.names):  # a table of perfect figures would mislead
        return Section(title, [summary(agreement)])
    modes = [each for each in agreement.measures if each.kind == "mode"][:_MODES_DRAWN]
    measured = [each for each in agreement.measures if each.kind == "measurement"]
    drawn = [each for each in (*measured, *modes) if np.nan_to_num(each.differences).any()]
    charts = [along_outline(agreement), *(bland_altman(agreement, m) for m in drawn[:_MOST_DRAWN])]
    tables = [measures_table(agreement), distances_table(agreement)]
    return Section(title, [summary(agreement)], tables, charts)


def measures_table(agreement: Agreement) -> Table:
    header = [Cell("Measure"), Cell("n"), Cell("ICC"), Cell("Bias"), Cell("Limits of agreement")]
    rows = []
    for measure in agreement.measures:
        found = agreement.figures[measure.name]
        if measure.kind != "coordinate":
            write = partial(figure, beside=_spread(measure))
            limits = _span(found.lower_limit.value, found.upper_limit.value, write) or "–"
            row = [
                Cell(measure.title, measure.unit.replace("°", "degrees")),
                Cell(f"{found.count:,}"),
            ]
            row += [_with_interval(found.icc, "{:.3f}".format), _with_interval(found.bias, write)]
            errors = found.error, found.detectable_change
            rows.append([*row, Cell(limits), *(Cell(_number(each, write)) for each in errors)])
    caption = (
        f"The bias is the mean of {agreement.readers[1]} less {agreement.readers[0]}. Ranges in"
        " small print are 95% intervals. SEM: standard error of measurement. SDC: smallest"
        " detectable change."
    )
    return Table("Measures", [*header, Cell("SEM"), Cell("SDC")], rows, caption)


def distances_table(agreement: Agreement) -> Table:
    unit = agreement.gaps.unit if agreement.gaps else ""
    header = [Cell("Part"), Cell("n"), *(Cell(t, unit) for t in ("Mean", "Median", "95th centile"))]
    rows = [
        [Cell(each.part), Cell(f"{each.count:,}"), _with_interval(each.mean)]
        + [Cell(figure(value)) for value in (each.median, each.p95)]
        for each in agreement.distances
    ]
    caption = "Point to curve, both ways and along the whole outline; for a point, point to point."
    return Table("Distance between the tracings", header, rows, caption)


def bland_altman(agreement: Agreement, measure: Measure) -> Chart:
    found, known = agreement.figures[measure.name], ~np.isnan(measure.differences)
    title, unit = measure.title, f" ({measure.unit})" * bool(measure.unit)
    if found.count < 2:
        return Chart(title, [])
    points = xy((measure.first + measure.second) / 2, measure.differences)[known]
    across = np.array([points[:, 0].min(), points[:, 0].max()])
    layers: list[Layer] = [Lines(xy(across, np.zeros(2)), 1, colour="line")]
    for level in (found.lower_limit, found.bias, found.upper_limit):
        is_limit = level is not found.bias
        name, colour = ("Limits of agreement", 1) if is_limit else ("Bias", 2)
        if np.isfinite(level.low):
            ends = np.full(2, level.low), np.full(2, level.high)
            layers.append(Band(across, *ends, name=name, colour=colour, opacity=0.12))
        line = xy(across, np.full(2, level.value))
        layers.append(Lines(line, dashed=is_limit, name=name, colour=colour))
    names = np.array(agreement.names, dtype=object)[known].tolist()
    layers.append(
        Dots(points, 6 if len(points) <= 400 else 3, colour="accent", opacity=0.8, ids=names)
    )
    caption = (
        f"Bland-Altman plot of {agreement.readers[1]} less {agreement.readers[0]}. Each dot is a"
        " specimen, and the bands are 95% intervals."
    )
    axes = Axis(f"Mean of the two readings{unit}"), Axis(f"Difference{unit}")
    return Chart(title, layers, *axes, caption=caption)


def along_outline(agreement: Agreement) -> Chart:
    title, gaps = "Where the tracings differ", agreement.gaps
    if gaps is None or not agreement.distances:
        return Chart(title, [], shapes=True)
    topology, shape = gaps.topology, gaps.mean_shape
    counts = np.count_nonzero(~np.isnan(gaps.at_marks), axis=0)
    means = np.nansum(gaps.at_marks, axis=0) / np.maximum(counts, 1)
    free = topology.mask(topology.points)
    layers: list[Layer] = [Lines(topology.lines(shape), 1, colour="muted")] * (not free.all())
    for which, size in ((~free & (counts > 0), 7), (free & (counts > 0), 12)):
        layers += [Dots(shape[which], size, means[which])] * bool(which.any())
    if 0 < len(topology.points) <= _MOST_NAMED:
        beside = shape[free] + (0.025 * np.ptp(shape, axis=0).max(), 0)
        layers.append(Labels(beside, topology.points, "left", colour="muted"))
    ramp = Axis(f"Mean distance ({gaps.unit})", limits=(0, float(means.max()) or 1))
    caption = "The mean distance between the two tracings, drawn along the mean shape."
    return Chart(title, layers, shapes=True, caption=caption, ramp=ramp)


def _spread(measure: Measure) -> float | None:
    """Of all its values. Digits that are far finer than that tell nothing."""
    values = np.r_[measure.first, measure.second]
    known = values[np.isfinite(values)]
    return float(known.std()) if len(known) else None


def _number(value: float, write: Callable[[float], str] = figure) -> str:
    return signed(write(value)) if np.isfinite(value) else "–"


def _span(low: float, high: float, write: Callable[[float], str] = figure) -> str:
    return f"{_number(low, write)} to {_number(high, write)}" if np.isfinite(low + high) else ""


def _with_interval(found: Interval, write: Callable[[float], str] = figure) -> Cell:
    return Cell(_number(found.value, write), _span(found.low, found.high, write))
