"""A small picture of what to trace: synthetic, or the project's first specimen that has it."""

import numpy as np
from PySide6.QtGui import QColor, QPainter, QPainterPath, QPaintEvent
from PySide6.QtWidgets import QWidget

from aias_app.curves.configuration import Configuration
from aias_app.curves.protocol import Protocol
from aias_app.curves.synthetic.examples import example_of
from aias_app.gui.canvas.drawing import draw_ends
from aias_app.gui.canvas.ink import Ink
from aias_app.gui.canvas.loader import Loader
from aias_app.gui.canvas.viewport import Viewport
from aias_app.gui.controls import theme
from aias_app.gui.core.jobs import Jobs
from aias_app.report.overlay_style import TRACING
from aias_app.study.state.film import Film
from aias_app.study.state.study import Study

_HEIGHT = 128
_CONTEXT = 0.4  # of the specimen's size: the least that is shown round a part on a film


class Diagram(QWidget):
    def __init__(self, jobs: Jobs | None = None) -> None:
        """With `jobs`, a traced specimen is shown on its film."""
        super().__init__()
        self.setFixedHeight(_HEIGHT)
        self.setAccessibleName("Diagram of what to trace")
        self._loader = Loader(jobs, self) if jobs else None
        self._example: Configuration | None = None
        self._film: Film | None = None
        self._part = self._landmark = ""
        self._flipped = False
        if self._loader:
            self._loader.loaded.connect(self.update)

    @property
    def has_example(self) -> bool:
        return self._example is not None

    def display(
        self, study: Study, protocol: Protocol, part: str, left: bool = False, landmark: str = ""
    ) -> None:
        """With this part, or this landmark of it, picked out. `left` is how it is to look."""
        self._part, self._landmark = part, landmark
        self._example, self._film, self._flipped = example_of(protocol), None, left
        if self._example is None and (traced := _first_traced(study, part)):
            self._example, self._film = traced, study.film_of(study.specimens[traced.name])
            self._flipped = bool(traced.identity.side) and traced.mirrored != left
        if self._loader:
            self._loader.want([self._film.path] if self._film else [])
        self.update()

    def paintEvent(self, event: QPaintEvent) -> None:
        if (example := self._example) is None:
            return
        picture = (
            self._loader.pictures.get(self._film.path) if self._loader and self._film else None
        )
        colours = theme.DARK if picture else theme.colours()
        view, border = self._view(example, close_up=picture is not None), QPainterPath()
        border.addRoundedRect(self.rect().toRectF().adjusted(0.5, 0.5, -0.5, -0.5), 5, 5)
        with QPainter(self) as painter:
            ink = Ink(painter, view, colours)
            painter.setPen(QColor(theme.colours().line))
            painter.setBrush(QColor(colours.surface))
            painter.drawPath(border)
            painter.setClipPath(border)
            if self._flipped:
                painter.translate(self.width(), 0)
                painter.scale(-1, 1)
            if picture:
                picture.paint(painter, view)
            self._draw(ink, example, TRACING if picture else colours.accent)

    def _view(self, example: Configuration, close_up: bool) -> Viewport:
        parts = {name: curve.points for name, curve in example.curves.items()}
        parts |= {name: np.array([point]) for name, point in example.points.items()}
        shown = np.vstack([*parts.values()])
        if close_up and self._part in parts:
            own = parts[self._part]
            reach = _CONTEXT / 2 * (np.ptp(shown, axis=0).max() or own.max())
            shown = np.vstack([own, own.mean(0) - reach, own.mean(0) + reach])
        view = Viewport()
        view.size = np.array([self.width(), self.height()], dtype=float)
        view.aspect = example.spacing[1] / example.spacing[0]
        view.frame(shown, margin=11)
        return view

    def _draw(self, ink: Ink, example: Configuration, colour: str) -> None:
        rest = ink.colours.accent if colour != ink.colours.accent else ink.colours.faded
        for each in example.curves.values():
            ink.line(each.points, rest, 1.2, each.closed)
        ink.dots([*example.points.values()], rest, 2.8)
        if curve := example.curves.get(self._part):
            ink.line(curve.points, colour, 2, curve.closed)
            if not curve.closed:
                draw_ends(ink, curve.points, False, colour, 0.7)
            if self._landmark in curve.landmarks:
                ink.dots(curve.landmarks[self._landmark], ink.colours.series[1], 5)
        elif self._part in example.points:
            ink.dots(example.points[self._part], colour, 4.5)


def _first_traced(study: Study, part: str) -> Configuration | None:
    for specimen in study.specimens.values():
        if part in specimen.reading.parts and study.admits(specimen):
            whole = study.configuration(specimen, "right")
            if whole.curves or whole.points:
                return whole
    return None
