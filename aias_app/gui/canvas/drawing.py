"""How outlines, their ends and their landmarks look, and what stands in for a missing image."""

from collections.abc import Mapping

import numpy as np
from PySide6.QtCore import QRectF, Qt
from PySide6.QtGui import QColor

from aias_app.curves import polyline
from aias_app.curves.curve import Array, Point
from aias_app.gui.canvas.editor import Editor
from aias_app.gui.canvas.ink import Ink
from aias_app.report.overlay_style import TRACING
from aias_app.study.editing.sides import extent
from aias_app.study.state.outline import WHOLE, Outline
from aias_app.study.state.reading import Reading

_DIAMOND = np.array([(0, -6), (6, 0), (0, 6), (-6, 0)])
_BAR = np.array([-2.5 - 9j, 2.5 - 9j, 2.5 + 9j, -2.5 + 9j])
_ARROW = np.array([6, -5 + 5j, -3, -5 - 5j])
_LONGEST_NAME = 32
_MOST_NAMES = 16


def curve_colour(editor: Editor, ink: Ink) -> str:
    if editor.specimen and editor.document.study.excluded(editor.specimen):
        return ink.colours.muted
    return TRACING if ink.colours.dark else ink.colours.accent


def landmark_colour(ink: Ink) -> str:
    return "#6fe3ff" if ink.colours.dark else ink.colours.series[1]


def draw_outlines(editor: Editor, ink: Ink) -> None:
    for specimen, _, other in editor.others:
        if is_drawable(other):
            unsure = specimen.status == "to review"
            if specimen is editor.specimen:
                ink.shadow(other.points, 1.5, other.closed)
            ink.line(other.points, ink.colours.accent, 1.5, other.closed, unsure)
    outline = editor.outline
    if outline is None or not is_drawable(outline):
        return
    if outline.trim != WHOLE:
        for start, end in ((0, outline.trim[0]), (outline.trim[1], 1)):
            ink.line(polyline.stretch(outline.whole, start, end), ink.colours.muted, 1, dashed=True)
    ink.shadow(outline.points, 1.6, outline.closed)
    unsure = editor.reading.status == "to review"
    ink.line(outline.points, curve_colour(editor, ink), 1.6, outline.closed, unsure)


def draw_marks(editor: Editor, ink: Ink) -> None:
    """The free points, the ends and the landmarks, which lie over all else."""
    protocol, part = editor.document.study.protocol, editor.document.part
    for specimen in editor.specimens:
        own = specimen is editor.specimen
        reading = editor.reading if own else specimen.reading
        colour = landmark_colour(ink) if own else ink.colours.accent
        for name in (each.name for each in protocol.points if each.name in reading.points):
            in_hand, point = own and name == part, reading.points[name]
            ink.shape(point, _DIAMOND, curve_colour(editor, ink) if in_hand else colour)
            if in_hand:
                ink.text(point, name[:_LONGEST_NAME], curve_colour(editor, ink))
        if protocol.paired and editor.film and specimen.side:
            _draw_side(ink, reading, specimen.side, colour)
    if (outline := editor.outline) and is_drawable(outline):
        draw_ends(ink, outline.points, outline.closed, curve_colour(editor, ink))
        draw_landmarks(ink, outline, outline.landmarks, landmark_colour(ink))


def draw_absence(editor: Editor, ink: Ink) -> None:
    if editor.picture or (editor.reading.parts and not editor.film):
        return
    text = editor.error or ("Loading…" if editor.film else "Choose an image or a curve in the list")
    area = QRectF(0, 0, *ink.viewport.size).adjusted(30, 16, -30, -16)
    place = Qt.AlignmentFlag.AlignHCenter if editor.outline else Qt.AlignmentFlag.AlignCenter
    ink.painter.setPen(QColor(ink.colours.error if editor.error else ink.colours.muted))
    ink.painter.drawText(area, place | Qt.TextFlag.TextWordWrap, text)


def is_drawable(outline: Outline) -> bool:
    return len(outline.handles) > 1 and bool(np.isfinite(outline.handles).all())


def draw_ends(ink: Ink, points: Array, closed: bool, colour: str, size: float = 1.0) -> None:
    """A bar across each end, or across the start of a closed curve, and an arrow after it."""
    screen = ink.viewport.to_screen(points)
    length = max(polyline.arc_lengths(screen, closed)[-1], 1)
    along = np.array([[0, 4], [20, 24], [length - 4, length]]) / length
    pairs = polyline.points_at(screen, along, closed)
    headings = size * np.exp(1j * np.angle((pairs[:, 1] - pairs[:, 0]) @ np.array([1, 1j])))
    ink.shape(points[0], _turned(_BAR, headings[0]), colour)
    ink.shape(ink.viewport.to_image(pairs[1, 0]), _turned(_ARROW, headings[1]), colour)
    if not closed:
        ink.shape(points[-1], _turned(_BAR, headings[2]), colour)


def _draw_side(ink: Ink, reading: Reading, side: str, colour: str) -> None:
    """Above the specimen, so that a wrong one is seen at once."""
    if len(points := extent(reading)):
        x, y = ink.viewport.to_screen(points[points[:, 1].argmin()])
        ink.text(ink.viewport.to_image((x - 30, y - 34)), side.capitalize(), colour)


def _turned(corners: np.ndarray, heading: complex) -> Array:
    return np.stack([(corners * heading).real, (corners * heading).imag], axis=1)


def draw_landmarks(ink: Ink, outline: Outline, landmarks: Mapping[str, Point], colour: str) -> None:
    for point in landmarks.values():
        ink.shape(point, _DIAMOND, colour)
    if not 0 < len(landmarks) <= _MOST_NAMES:
        return
    # Each name goes on the outer side, which the curve's sense and its rise there give.
    coarse = polyline.resample(outline.points, 200)
    x, y = (coarse - coarse[0]).T
    sense = x[:-1] @ y[1:] - y[:-1] @ x[1:]
    positions, _ = polyline.project(coarse, [*landmarks.values()])
    around = polyline.points_at(coarse, np.add.outer(positions, [-0.01, 0.01]))
    for (name, point), (before, after) in zip(landmarks.items(), around, strict=True):
        leftward = (after[1] - before[1]) * sense < 0
        ink.text(point, name[:_LONGEST_NAME], colour, leftward)
