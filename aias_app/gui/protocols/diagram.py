"""A small picture of what to trace: synthetic, or the project's first specimen that has it."""

import numpy as np
from PySide6.QtGui import QColor, QPainter, QPaintEvent
from PySide6.QtWidgets import QWidget

from aias_app.curves.configuration import Configuration
from aias_app.curves.protocol import Protocol
from aias_app.curves.synthetic.examples import example_of
from aias_app.gui.canvas.drawing import draw_ends
from aias_app.gui.canvas.ink import Ink
from aias_app.gui.canvas.viewport import Viewport
from aias_app.gui.controls import theme
from aias_app.gui.core.jobs import Jobs
from aias_app.study.state.study import Study

_HEIGHT = 128


class Diagram(QWidget):
    def __init__(self, jobs: Jobs) -> None:
        super().__init__()
        self.setFixedHeight(_HEIGHT)
        self.setAccessibleName("Diagram of what to trace")
        self._jobs = jobs
        self._example: Configuration | None = None
        self._part = self._landmark = ""
        self._flipped = False

    @property
    def has_example(self) -> bool:
        return self._example is not None

    def display(
        self, study: Study, protocol: Protocol, part: str, left: bool = False, landmark: str = ""
    ) -> None:
        """With this part, or this landmark of it, picked out. `left` is how it is to look."""
        self._example = example_of(protocol) or _first_traced(study, part)
        self._part, self._landmark = part, landmark
        known = self._example and (self._example.identity.side or example_of(protocol))
        self._flipped = bool(self._example and known and self._example.mirrored != left)
        self.update()

    def paintEvent(self, event: QPaintEvent) -> None:
        if (example := self._example) is None:
            return
        colours, view = theme.colours(), Viewport()
        axes = np.array([-1 if self._flipped else 1, example.spacing[1] / example.spacing[0]])
        lines = {name: curve.points * axes for name, curve in example.curves.items()}
        points = {name: point * axes for name, point in example.points.items()}
        view.size = np.array([self.width(), self.height()], dtype=float)
        view.frame(np.vstack([*lines.values(), *points.values()]), margin=11)
        with QPainter(self) as painter:
            ink = Ink(painter, view, colours)
            painter.setPen(QColor(colours.line))
            painter.setBrush(QColor(colours.surface))
            painter.drawRoundedRect(self.rect().toRectF().adjusted(0.5, 0.5, -0.5, -0.5), 5, 5)
            for name, line in lines.items():
                ink.line(line, colours.faded, 1.3, example.curves[name].closed)
            ink.dots([*points.values()], colours.faded, 3)
            if curve := example.curves.get(self._part):
                ink.line(lines[self._part], colours.accent, 2.2, curve.closed)
                if not curve.closed:
                    draw_ends(ink, lines[self._part], False, colours.accent, 0.6)
                if self._landmark in curve.landmarks:
                    ink.dots(curve.landmarks[self._landmark] * axes, colours.series[1], 5)
            elif self._part in points:
                ink.dots(points[self._part], colours.accent, 5)


def _first_traced(study: Study, part: str) -> Configuration | None:
    for specimen in study.specimens.values():
        if part in specimen.reading.parts and study.admits(specimen):
            whole = study.configuration(specimen, "right")
            if whole.curves or whole.points:
                return whole
    return None
