"""Films with their tracings and constructions: one as a figure, or many as a contact sheet."""

from collections.abc import Iterator, Sequence
from functools import lru_cache
from pathlib import Path
from typing import Any

import numpy as np
from matplotlib import rc_context
from matplotlib.axes import Axes
from matplotlib.backends.backend_pdf import PdfPages
from matplotlib.figure import Figure, SubFigure

from aias_app.curves.curve import Array
from aias_app.curves.polyline import path as closed_path
from aias_app.errors import InputError
from aias_app.formats.saving import atomic
from aias_app.imaging.image import Image
from aias_app.measuring.kinds import Column, columns
from aias_app.measuring.measure import Constructions, Measurements
from aias_app.measuring.values import PROTRACTOR, RULER
from aias_app.progress import Progress, unreported
from aias_app.report.overlay_style import TRACING, coloured_lines, colours, reading_of
from aias_app.study.editing.calibrating import with_headers
from aias_app.study.editing.films import image_of
from aias_app.study.measuring import constructions_of, inputs_of
from aias_app.study.state.specimen import Specimen
from aias_app.study.state.study import Study

_GRID = 3, 3  # rows and columns of a sheet
_PAGE = 11.69, 8.27  # A4, in inches
_MARGIN = 0.1  # round what is traced, as a share of its longer side
_BORDER = 0.15  # of a film, where its labels lie
_STYLE: dict[Any, Any] = {"text.parse_math": False, "pdf.fonttype": 42, "svg.fonttype": "none"}
_GROUND, _TEXT = "#101418", "#e8ecf0"


def save_overlay(study: Study, name: str, path: Path, crop: bool = True) -> None:
    """One specimen, as PNG, PDF or SVG by the path's extension."""
    with rc_context(_STYLE), atomic(path) as draft:
        figure = Figure((7.5, 5.5), facecolor=_GROUND)
        study = with_headers(study, [study.specimens[name]])
        _Painter(study, crop).paint(figure, study.specimens[name], font=9, most=2000)
        figure.savefig(draft, format=path.suffix[1:].lower(), dpi=300)


def save_contact_sheet(
    study: Study,
    names: Sequence[str],
    path: Path,
    crop: bool = True,
    progress: Progress = unreported,
) -> int:
    """A PDF of those that are traced and not excluded. Returns their number."""
    chosen = [study.specimens[name] for name in names]
    shown = [each for each in chosen if each.reading.parts and not study.excluded(each)]
    if not shown:
        raise InputError("There is nothing traced to show.")
    painter, size = _Painter(with_headers(study, shown), crop), _GRID[0] * _GRID[1]
    with rc_context(_STYLE), atomic(path) as draft, PdfPages(draft) as pages:
        for first in range(0, len(shown), size):
            progress(first, len(shown))
            figure = Figure(_PAGE, facecolor=_GROUND)
            cells = figure.subfigures(*_GRID, squeeze=False, facecolor=_GROUND).flat
            for cell, specimen in zip(cells, shown[first : first + size], strict=False):
                painter.paint(cell, specimen, font=5.5, most=600)
            pages.savefig(figure)
    return len(shown)


class _Painter:
    def __init__(self, study: Study, crop: bool) -> None:
        self._study, self._crop, self._steps = study, crop, constructions_of(study)
        self._image = lru_cache(maxsize=1)(image_of)

    def paint(self, figure: Figure | SubFigure, specimen: Specimen, font: float, most: int) -> None:
        """`most` is the number of pixels along the picture's longer side that is enough."""
        inputs, shown = inputs_of(self._study, specimen), columns(self._steps)
        image = self._image(inputs.film)
        found = inputs.measure(self._steps, image.pixels if image else None)
        traced, inks = inputs.specimen, colours(shown)
        axes = figure.add_axes((0.01, 0.01, 0.6 if shown else 0.98, 0.92))
        corners = _crop(_joint(specimen, self._steps), np.array(traced.spacing), image)
        if image:
            corners = _show_film(axes, image, corners if self._crop else None, most)
        width = font / 9
        for curve in traced.curves.values():
            axes.plot(*closed_path(curve.points, curve.closed).T, color=TRACING, linewidth=width)
        for point in traced.points.values():
            axes.plot(*point, "D", color=TRACING, markersize=4 * width)
        for line, colour in coloured_lines(found, inks):
            axes.plot(*line.T, color=colour, linewidth=width)
        aspect = traced.spacing[1] / traced.spacing[0]
        axes.set(xlim=corners[:, 0], ylim=corners[::-1, 1], aspect=aspect)
        axes.set_axis_off()
        title = specimen.id + " (automatic)" * (specimen.status == "to review")
        figure.text(0.02, 0.98, title, color=_TEXT, size=font * 1.2, weight="bold", va="top")
        rows = list(_legend(shown, found, traced.unit))
        for place, (column, value) in enumerate(rows):
            level = 0.88 - place * min(0.055, 0.85 / len(rows))
            figure.text(0.62, level, column.title[:24], color=inks[column.name], size=font)
            figure.text(0.99, level, value, color=_TEXT, size=font, ha="right")


def _joint(specimen: Specimen, steps: Constructions) -> Array:
    """The (2, 2) corners of a box round what a person has traced, placed or drawn."""
    reading = specimen.reading
    drawn = tuple(each.name for each in steps if each.kind in (RULER, PROTRACTOR))
    ends = (at for name, at in reading.corrections.items() if name.startswith(drawn))
    points = np.vstack([reading.places, *ends])
    if not len(points := points[np.isfinite(points).all(1)]):
        raise InputError(f"{specimen.id} has nothing traced to show.")
    return np.array([points.min(0), points.max(0)])


def _crop(joint: Array, spacing: Array, image: Image | None) -> Array:
    """With a margin, which hardly enters the film's border."""
    margin = np.outer([-1, 1], _MARGIN * (np.max(np.ptp(joint, axis=0) * spacing) or 1) / spacing)
    if image is None:
        return joint + margin
    middle = np.outer([_BORDER, 1 - _BORDER], image.pixels.shape[::-1])
    return middle.clip(*np.sort([joint + margin / 8, joint + margin], axis=0))


def _show_film(axes: Axes, image: Image, corners: Array | None, most: int) -> Array:
    """The pixels outside the corners are cut off, for a PDF or SVG would keep hidden ones."""
    size = np.array(image.pixels.shape[::-1])
    corners = np.array([(0, 0), size]) - 0.5 if corners is None else corners
    (left, top), (right, bottom) = np.ceil(corners).clip(0, size).astype(int).tolist()
    step = max(1, max(right - left, bottom - top) // most)
    rows, across = (bottom - top) // step, (right - left) // step
    if rows and across:
        right, bottom = left + across * step, top + rows * step
        part = image.pixels[top:bottom, left:right].reshape(rows, step, across, step).mean((1, 3))
        black, white = np.quantile(part, [0.002, 0.998])
        extent = left - 0.5, right - 0.5, bottom - 0.5, top - 0.5
        axes.imshow(part, "gray", vmin=black, vmax=white, extent=extent)
    return corners


def _legend(
    shown: Sequence[Column], found: Measurements, unit: str
) -> Iterator[tuple[Column, str]]:
    for column in shown:
        if column.name in found.values or column.name in found.notes:
            yield column, reading_of(found, column, unit)
