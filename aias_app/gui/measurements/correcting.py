"""The tool that corrects a construction. Each point has a label, and either can be dragged."""

from collections.abc import Iterable, Mapping

import numpy as np
from PySide6.QtCore import QRectF, Qt
from PySide6.QtGui import QColor, QFontMetrics

from aias_app.curves.curve import Array, Point
from aias_app.gui.canvas.drawing import landmark_colour
from aias_app.gui.canvas.ink import Ink
from aias_app.gui.canvas.tool import Drag, Pointer, Tool
from aias_app.gui.canvas.viewport import Viewport
from aias_app.gui.measurements.live import Live
from aias_app.measuring.values import PROTRACTOR, RULER, drawn_points
from aias_app.report.overlay_style import CORRECTED
from aias_app.study.editing import measurements

_ROW, _APART, _EDGE = 24, 50, 6  # screen pixels: between labels, from the points, from the border


class Moving(Drag):
    """A point follows the pointer, at the distance at which it was taken."""

    def __init__(self, live: Live, name: str, pointer: Pointer, start: Point) -> None:
        self._live, self._name, self._offset = live, name, np.subtract(start, pointer.at)

    def move(self, pointer: Pointer) -> None:
        x, y = (self._offset + pointer.at).tolist()
        self._live.move({self._name: (x, y)})

    def release(self, pointer: Pointer) -> None:
        self.move(pointer)
        if landed := self._live.found.grips.get(self._name):
            _correct(self._live, f"Move {self._name}", {self._name: landed})
        self.cancel()

    def cancel(self) -> None:
        self._live.move({})


def take_back(live: Live, name: str) -> None:
    """A ruler or an angle goes whole."""
    for step in live.steps:
        if step.kind in (RULER, PROTRACTOR) and name in (
            ends := drawn_points(step.name, step.kind)
        ):
            return _correct(live, f"Delete {step.name}", dict.fromkeys(ends))
    return _correct(live, "Take back correction", {name: None})


def _correct(live: Live, label: str, points: Mapping[str, Point | None]) -> None:
    document = live.editor.document
    if document.specimen:
        document.edit(label, measurements.correct, document.specimen, points, document.signature())


class CorrectTool(Tool):
    def __init__(self, live: Live) -> None:
        super().__init__(live.editor)
        self.live = live
        self.labels: dict[str, QRectF] = {}  # on the screen, as last painted
        self._laid_out_for: object = None
        self.reset()

    @property
    def hint(self) -> str:
        if not self._grips:
            return "No measurement here has a point to correct. [E] edit the curve"
        if self._hovered in self._placed:
            return f"Drag to move the {self._hovered}. [Double-click] take it back [E] done"
        return "Drag a point, or its label, to correct what is measured from it. [E] done"

    def hover(self, pointer: Pointer) -> None:
        self._hovered, shapes = self._under(pointer), Qt.CursorShape
        self.cursor = shapes.PointingHandCursor if self._hovered else shapes.ArrowCursor

    def grab(self, pointer: Pointer) -> Drag | None:
        self._hovered = name = self._under(pointer)
        return Moving(self.live, name, pointer, self._grips[name]) if name else None

    def double_click(self, pointer: Pointer) -> None:
        if (name := self._under(pointer)) in self._placed:
            take_back(self.live, name)

    def paint(self, ink: Ink) -> None:
        grips, view = self._grips, ink.viewport
        # The labels stay put during a drag.
        scene = self.editor.specimen, tuple(grips), *view.centre, *view.scale, *view.size
        if scene != self._laid_out_for:
            self.labels = _laid_out(grips, view, ink.painter.fontMetrics())
            self._laid_out_for = scene
        for name, plate in self.labels.items():
            hovered, placed = name == self._hovered, name in self._placed
            colour = landmark_colour(ink) if placed or hovered else ink.colours.text
            x = np.clip(view.to_screen(grips[name])[0], plate.left(), plate.right())
            leader = np.array([view.to_image((x, plate.center().y())), grips[name]])
            ink.shadow(leader, 0.5)
            ink.line(leader, colour, 0.8 + hovered)
            ink.dots(grips[name], colour, 6 if hovered else 4)
            ink.painter.setPen(QColor(colour if hovered else ink.colours.line))
            ink.painter.setBrush(QColor(ink.colours.surface))
            ink.painter.drawRoundedRect(plate, 4, 4)
            ink.painter.setPen(QColor(colour))
            text = _worded(name) + f" {CORRECTED}" * placed
            ink.painter.drawText(plate, Qt.AlignmentFlag.AlignCenter, text)

    def reset(self) -> None:
        self._hovered = ""
        self.cursor = Qt.CursorShape.ArrowCursor

    @property
    def _placed(self) -> Mapping[str, Point]:
        return self.editor.reading.corrections

    @property
    def _grips(self) -> dict[str, Point]:
        """What is placed stays within reach, also where it has left nothing to measure."""
        return dict(sorted({**self._placed, **self.live.found.grips}.items()))

    def _under(self, pointer: Pointer) -> str:
        grips, (x, y) = self._grips, pointer.viewport.to_screen(pointer.at).tolist()
        if (index := pointer.pick([*grips.values()])) is not None:
            return list(grips)[index]
        return next((n for n, at in self.labels.items() if at.contains(x, y) and n in grips), "")


def _worded(name: str) -> str:
    return name.replace("_", " ")[:32]


def _laid_out(grips: Mapping[str, Point], view: Viewport, font: QFontMetrics) -> dict[str, QRectF]:
    """In a column on either side of the points that are in view, each near its point's level."""
    every = ((name, view.to_screen(point)) for name, point in grips.items())
    places = {name: at for name, at in every if np.all((at >= 0) & (at <= view.size))}
    order = sorted(places, key=lambda name: places[name][0])
    plates = {}
    for side, names in ((-1, order[: len(order) // 2]), (1, order[len(order) // 2 :])):
        names.sort(key=lambda name: places[name][1])
        for name, y in zip(
            names, _spread((places[n][1] for n in names), view.size[1]), strict=True
        ):
            width = font.horizontalAdvance(f"{_worded(name)} {CORRECTED}") + 12
            x = places[order[0 if side < 0 else -1]][0] + side * _APART - width * (side < 0)
            x = np.clip(x, _EDGE, view.size[0] - width - _EDGE)
            plates[name] = QRectF(x, y - _ROW / 2 + 1, width, _ROW - 2)
    return plates


def _spread(levels: Iterable[float], height: float) -> Array:
    """Rising levels, moved apart to a row each."""
    wanted = np.fromiter(levels, float)
    rows = _ROW * np.arange(len(wanted))
    down, up = np.maximum.accumulate(wanted - rows), np.minimum.accumulate((wanted - rows)[::-1])
    return ((down + up[::-1]) / 2).clip(_ROW / 2, height - _ROW * (len(wanted) - 0.5)) + rows
