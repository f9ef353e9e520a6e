"""The tool that is in hand by default: it drags handles, ends, landmarks and free points."""

from dataclasses import dataclass
from typing import Literal

import numpy as np
from PySide6.QtCore import Qt

from aias_app.curves.curve import Array, Point
from aias_app.gui.annotate.guide import progress_hint, remove_part_in_hand
from aias_app.gui.canvas.drags import PointDrag, Pull, Reshaping, landmark_drag, point_at
from aias_app.gui.canvas.drawing import curve_colour, is_drawable
from aias_app.gui.canvas.editor import Editor
from aias_app.gui.canvas.ink import Ink
from aias_app.gui.canvas.tool import NEAR, Drag, Pointer, Tool
from aias_app.gui.canvas.viewport import Viewport
from aias_app.study.editing import reshape
from aias_app.study.state.outline import Outline
from aias_app.study.state.specimen import Specimen

_CROWDED = 4.0  # screen pixels between a polyline's points, below which they are not shown
_HINTS = {
    "point": "Drag “{}”. [Double-click] delete it",
    "landmark": "Drag “{}” along the curve. [Double-click] delete it",
    "end": "Drag along the curve to trim it, or back to restore it. [Shift] drag the end freely",
    "handle": "Drag the point. [Double-click] delete it [Right-click] more",
    "curve": "Drag or double-click to add a point. [D] redraw a stretch [Right-click] more",
}
_HALOS = {"point": 8.5, "landmark": 8.5, "end": 7.0, "handle": 5.0, "curve": 3.0}
_VIEWING = "[Wheel] zoom [Drag] pan"


@dataclass(frozen=True)
class Hit:
    """A free point, or something of an outline, that the pointer is on."""

    kind: Literal["point", "landmark", "end", "handle", "curve"]
    point: Point
    index: int = 0  # of the handle, or 0 and 1 for the two ends
    name: str = ""  # of the free point or the landmark
    specimen: str = ""  # of the free point


def hit_at(editor: Editor, pointer: Pointer) -> Hit | None:
    if found := point_at(editor, pointer):
        specimen, name = found
        return Hit("point", specimen.reading.points[name], name=name, specimen=specimen.id)
    outline = editor.outline
    if outline is None or not is_drawable(outline):
        return None
    names, ends = list(outline.landmarks), outline.points[[0, -1]]
    hits = []
    if (index := pointer.pick([*outline.landmarks.values()])) is not None:
        hits.append(Hit("landmark", outline.landmarks[names[index]], name=names[index]))
    if not outline.closed and (index := pointer.pick(ends)) is not None:
        hits.append(Hit("end", tuple(ends[index]), index))
    shown = _shown_handles(outline, pointer.viewport)
    if not hits and (index := pointer.pick(outline.handles[shown])) is not None:
        hits.append(Hit("handle", tuple(outline.handles[shown[index]]), int(shown[index])))
    if hits:  # of a landmark on an end, Shift takes the landmark
        return hits[0 if pointer.shift else -1]
    point = pointer.on(outline.points, outline.closed)
    return point and Hit("curve", point)


def delete(editor: Editor, hit: Hit) -> None:
    if hit.kind == "point":
        editor.document.select(hit.specimen, part=hit.name)
        remove_part_in_hand(editor.document)
    elif hit.kind == "landmark":
        editor.delete_landmark(hit.name)
    elif hit.kind == "end":
        editor.apply("Delete point", lambda o: reshape.delete_handle(reshape.cut(o), -hit.index))
    else:
        editor.apply("Delete point", lambda o: reshape.delete_handle(o, hit.index))


def insert(editor: Editor, hit: Hit) -> None:
    editor.apply("Add point", lambda outline: reshape.insert_handle(outline, hit.point)[0])


class EditTool(Tool):
    draws_focus = False

    def __init__(self, editor: Editor, pull: Pull) -> None:
        super().__init__(editor)
        self._refit = pull
        self._hovered: Hit | None = None
        self._clicked: Hit | None = None
        self._crowded = False
        self.document.changed.connect(self.reset)
        self.document.selection_changed.connect(self.reset)
        self.reset()

    @property
    def hint(self) -> str:
        editor = self.editor
        viewing = _VIEWING + (" [Right-drag] brightness and contrast" if editor.picture else "")
        on_point = self._hovered and self._hovered.kind == "point"
        if editor.outline is None and not (on_point or self.document.part in editor.reading.points):
            start = "Click a curve to edit it. [T] trace another" if editor.others else "[T] trace"
            return f"{progress_hint(self.document) or start} {viewing}" if editor.picture else ""
        if self._clicked and self._clicked.kind != "curve":
            return "[Delete] delete what is selected [Esc] let go of it"
        if editor.reading.status == "to review" and not self._hovered:
            return f"Drag a point to correct it. [Y] accept and go on [H] see the image {viewing}"
        if (
            editor.outline
            and self._crowded
            and (self._hovered is None or self._hovered.kind == "curve")
        ):
            trim = "Drag an end to trim. " * (not editor.outline.closed)
            return f"{trim}Zoom in to edit points, or [S] keep only a few {viewing}"
        if self._hovered:
            return _HINTS[self._hovered.kind].format(self._hovered.name)
        if editor.reading.status == "to do":
            return "This curve is still to do. [D] go on from its end [C] mark it as checked"
        if progress := progress_hint(self.document):
            return f"{progress} [C] checked {viewing}"
        sideless = editor.film and editor.specimen and not editor.specimen.side
        side = "[R] right side [L] left side " if sideless else ""
        return f"Drag a point or an end. {side}[C] checked [N] next [P] previous {viewing}"

    def hover(self, pointer: Pointer) -> None:
        self._hovered = hit_at(self.editor, pointer)
        shapes = Qt.CursorShape
        self.cursor = shapes.PointingHandCursor if self._hovered else shapes.ArrowCursor

    def grab(self, pointer: Pointer) -> Drag | None:
        editor = self.editor
        if (near := hit_at(editor, pointer)) is None or near.kind == "curve":
            self._take_up(pointer, [o for o in editor.others if o[0] is editor.specimen])
        outline = editor.outline
        hit, self._hovered, self._clicked = hit_at(editor, pointer), None, None
        if hit and hit.kind == "point":
            self.document.select(hit.specimen, part=hit.name)
            return PointDrag(editor, hit.name, pointer)
        if outline is None or hit is None:
            return None
        if hit.kind == "landmark":
            return landmark_drag(editor, outline, hit.name)
        if hit.kind == "end" and not pointer.shift:
            return Reshaping(editor, "Trim", lambda to: reshape.trim(outline, hit.index, to.at))
        if hit.kind == "end":
            cut = reshape.cut(outline)
            return self._pull(cut, hit.index * (len(cut.handles) - 1), pointer)
        if hit.kind == "handle":
            return self._pull(outline, hit.index, pointer)
        if self._crowded:
            return None
        return self._pull(*reshape.insert_handle(outline, hit.point), pointer)

    def click(self, pointer: Pointer) -> None:
        self._clicked = hit_at(self.editor, pointer)
        if self._clicked is None:
            self._take_up(pointer, self.editor.others)

    def double_click(self, pointer: Pointer) -> None:
        if hit := self._clicked:
            (insert if hit.kind == "curve" else delete)(self.editor, hit)

    def key(self, key: int) -> bool:
        hit = self._clicked or self._hovered
        if key not in (Qt.Key.Key_Delete, Qt.Key.Key_Backspace) or not hit or hit.kind == "curve":
            return False
        delete(self.editor, hit)
        return True

    def paint(self, ink: Ink) -> None:
        if (outline := self.editor.outline) and is_drawable(outline):
            self._crowded = _is_crowded(outline, ink.viewport)
            handles = outline.handles[_shown_handles(outline, ink.viewport)]
            draw = ink.rings if self.editor.reading.status == "to review" else ink.dots
            draw(handles, curve_colour(self.editor, ink), 3.2 if outline.smooth else 2.4)
        if hit := self._hovered:
            ink.dots(hit.point, ink.colours.text, _HALOS[hit.kind])
            if hit.kind == "point" and hit.name != self.document.part:
                ink.text(hit.point, hit.name, ink.colours.text)
        if (hit := self._clicked) and hit.kind != "curve":
            ink.dots(hit.point, ink.colours.error, _HALOS[hit.kind])

    def reset(self, *_: object) -> None:
        self._hovered = self._clicked = None
        self.cursor = Qt.CursorShape.ArrowCursor

    def _take_up(self, pointer: Pointer, others: list[tuple[Specimen, str, Outline]]) -> None:
        """The one that the pointer is on, if that is nearer than the outline in hand."""

        def gap(outline: Outline | None) -> float:
            if outline is None or not is_drawable(outline):
                return NEAR
            return min(pointer.snap(outline.points, outline.closed)[1], NEAR)

        nearest = min(others, key=lambda other: gap(other[2]), default=None)
        if nearest and gap(nearest[2]) < gap(self.editor.outline):
            self.document.select(nearest[0].id, part=nearest[1])

    def _pull(self, outline: Outline, index: int, grabbed: Pointer) -> Drag:
        offset = outline.handles[index] - grabbed.at

        def moved(pointer: Pointer) -> Outline:
            return reshape.move_handle(outline, index, pointer.at + offset)

        own = Reshaping(self.editor, "Move point", moved)
        return self._refit(outline, index) or own


def _is_crowded(outline: Outline, viewport: Viewport) -> bool:
    steps: Array = np.diff(outline.handles, axis=0) * viewport.scale
    return not outline.smooth and bool(np.hypot(*steps.T).mean() < _CROWDED)


def _shown_handles(outline: Outline, viewport: Viewport) -> np.ndarray:
    """The indices of those between the ends."""
    if _is_crowded(outline, viewport):
        return np.arange(0)
    positions, (start, end) = reshape.handle_positions(outline), outline.trim
    return np.flatnonzero(outline.closed | ((positions > start) & (positions < end)))
