"""The tool that corrects a construction: dragging one of its anchors places a landmark."""

from collections.abc import Mapping

from PySide6.QtCore import Qt

from aias_app.curves.curve import Point
from aias_app.curves.protocols import FEMUR_LANDMARKS
from aias_app.femur.measure import standard_name
from aias_app.gui.canvas.drags import landmark_drag
from aias_app.gui.canvas.drawing import landmark_colour
from aias_app.gui.canvas.editor import Editor
from aias_app.gui.canvas.ink import Ink
from aias_app.gui.canvas.tool import Drag, Pointer, Tool


class CorrectTool(Tool):
    def __init__(self, editor: Editor) -> None:
        super().__init__(editor)
        self.anchors: Mapping[str, Point] = {}
        self.reset()

    @property
    def hint(self) -> str:
        if not self._grips:
            return "Only a femur has measurements to correct. [E] edit the curve"
        if self._hovered not in self._grips:
            return "Drag a point along the curve to correct what is measured from it. [E] done"
        undo = " [Double-click] find it automatically" * (self._hovered in self._placed)
        return f"{FEMUR_LANDMARKS[standard_name(self._hovered)]}.{undo}"

    def hover(self, pointer: Pointer) -> None:
        self._hovered, shapes = self._under(pointer), Qt.CursorShape
        self.cursor = shapes.PointingHandCursor if self._hovered else shapes.ArrowCursor

    def grab(self, pointer: Pointer) -> Drag | None:
        outline, name = self.editor.outline, self._under(pointer)
        return landmark_drag(self.editor, outline, name) if outline and name else None

    def double_click(self, pointer: Pointer) -> None:
        if (name := self._under(pointer)) in self.editor.landmarks:
            self.editor.delete_landmark(name)

    def paint(self, ink: Ink) -> None:
        for name, point in self._grips.items():
            if name not in self._placed:
                ink.dots(point, ink.colours.text, 6.5 if name == self._hovered else 5)
                if name == self._hovered:
                    ink.text(point, name, landmark_colour(ink))

    def reset(self) -> None:
        self._hovered = ""
        self.cursor = Qt.CursorShape.ArrowCursor

    @property
    def _placed(self) -> dict[str, Point]:
        landmarks = self.editor.landmarks
        return {
            name: at for name, at in landmarks.items() if standard_name(name) in FEMUR_LANDMARKS
        }

    @property
    def _grips(self) -> dict[str, Point]:
        """What is placed stays within reach, also where it has left nothing to measure."""
        taken = set(map(standard_name, self._placed))
        return {name: at for name, at in self.anchors.items() if name not in taken} | self._placed

    def _under(self, pointer: Pointer) -> str:
        index = pointer.pick([*self._grips.values()])
        return "" if index is None else list(self._grips)[index]
