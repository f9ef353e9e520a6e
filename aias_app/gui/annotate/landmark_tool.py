"""The tool that places the structure's landmarks one after another."""

from functools import partial

from PySide6.QtCore import Qt
from PySide6.QtWidgets import QInputDialog, QWidget

from aias_app.curves.curve import Point
from aias_app.curves.protocols import FEMUR_LANDMARKS
from aias_app.gui.annotate.proposals import Proposals
from aias_app.gui.canvas.drags import landmark_drag
from aias_app.gui.canvas.drawing import draw_landmarks, is_drawable, landmark_colour
from aias_app.gui.canvas.editor import Editor
from aias_app.gui.canvas.ink import Ink
from aias_app.gui.canvas.tool import NEAR, Drag, Pointer, Tool
from aias_app.study.state.ids import unused

_SNAP = 5 * NEAR
_PROPOSED = {False: "#8a3fc7", True: "#ff9bf0"}  # on a light ground, and on a dark one


class LandmarkTool(Tool):
    """It asks for the landmark that was chosen, or else the first that is missing."""

    def __init__(self, editor: Editor, proposals: Proposals, parent: QWidget) -> None:
        super().__init__(editor)
        self.proposals = proposals
        self.chosen: str | None = None
        self._parent = parent
        self._skipped: set[str] = set()
        self._pointer: Pointer | None = None
        self.document.selection_changed.connect(self.reset)

    @property
    def names(self) -> list[str]:
        structure = self.document.study.protocol.structure(self.document.part)
        asked = structure.landmarks if structure else ()
        return list(dict.fromkeys([*asked, *self.editor.landmarks, *self.proposed]))

    @property
    def proposed(self) -> dict[str, Point]:
        done = {*self._skipped, *self.editor.landmarks}
        pending = self.proposals.pending(self.editor.specimen)
        return {name: point for name, point in pending.items() if name not in done}

    @property
    def wanted(self) -> str | None:
        done = {*self._skipped, *self.editor.landmarks}
        missing = (name for name in self.names if name not in done)
        return self.chosen if self.chosen in self.names else next(missing, None)

    @property
    def hint(self) -> str:
        if self.editor.outline is None:
            return "Landmarks lie on a curve. Choose one, or [T] trace one"
        if self.proposed:
            return (
                "These landmarks are proposed. Drag any that is off. [Enter] accept, and go on"
                f" [Space] leave out “{self.wanted}”"
            )
        if name := self.wanted:
            where = f" {FEMUR_LANDMARKS[name]}." if name in FEMUR_LANDMARKS else ""
            return f"Click on “{name}”.{where} [Space] skip it [Backspace] go back"
        if self.names:
            return "No landmark is left to place. Drag one, or click to add another. [N] next curve"
        return "Click on the curve to place a landmark and name it, or list some in the protocol."

    def hover(self, pointer: Pointer) -> None:
        self._pointer = pointer

    def grab(self, pointer: Pointer) -> Drag | None:
        outline, name, self._pointer = self.editor.outline, self._under(pointer), None
        return landmark_drag(self.editor, outline, name) if outline and name else None

    def click(self, pointer: Pointer) -> None:
        outline, point, name = self.editor.outline, self._snapped(pointer), self.wanted
        if outline is None or point is None:
            return
        if (under := self._under(pointer)) in (proposed := self.proposed):
            self._place(proposed[under], under)
        elif name:
            self._place(point, name)
        elif under:
            self.chosen = under
        else:
            dialog = QInputDialog(self._parent)
            dialog.setAttribute(Qt.WidgetAttribute.WA_DeleteOnClose)
            dialog.setWindowTitle("New landmark")
            dialog.setLabelText("Name:")
            dialog.setTextValue(unused(f"landmark {len(self.names) + 1}", self.names))
            dialog.textValueSelected.connect(partial(self._place, point))
            dialog.open()

    def key(self, key: int) -> bool:
        outline, name = self.editor.outline, self.wanted
        if key == Qt.Key.Key_Space and name:
            self._skipped.add(name)
        elif key == Qt.Key.Key_Return and self.proposals.waiting:
            self.accept()
        elif key in (Qt.Key.Key_Backspace, Qt.Key.Key_Delete) and outline:
            names = self.names[: self.names.index(name) + 1] if name else self.names
            if done := [n for n in names if n in outline.landmarks or n in self._skipped]:
                self._skipped.discard(done[-1])
                self.editor.delete_landmark(done[-1])
        else:
            return False
        self.chosen = None
        return True

    def accept(self) -> None:
        self.proposals.accept(self._skipped)

    def paint(self, ink: Ink) -> None:
        if (outline := self.editor.outline) and (proposed := self.proposed):
            draw_landmarks(ink, outline, proposed, _PROPOSED[ink.colours.dark])
        elif self._pointer and (point := self._snapped(self._pointer)):
            ink.dots(point, landmark_colour(ink), 4.5)
            if self.wanted:
                ink.text(point, self.wanted, ink.colours.text)

    def reset(self) -> None:
        self.chosen, self._pointer, self._skipped = None, None, set()

    def _place(self, point: Point, name: str) -> None:
        self.chosen = None
        if name := name.strip():
            self.editor.put_landmark("Place landmark", name, point)

    def _snapped(self, pointer: Pointer) -> Point | None:
        outline = self.editor.outline
        if outline is None or not is_drawable(outline):
            return None
        point, gap = pointer.snap(outline.points, outline.closed)
        return point if gap <= _SNAP else None

    def _under(self, pointer: Pointer) -> str | None:
        landmarks = {**self.editor.landmarks, **self.proposed}
        index = pointer.pick([*landmarks.values()])
        return None if index is None else list(landmarks)[index]
