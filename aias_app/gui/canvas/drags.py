"""Gestures that change the current outline."""

from collections.abc import Callable
from dataclasses import replace

from aias_app.gui.canvas.editor import Editor
from aias_app.gui.canvas.tool import Drag, Pointer
from aias_app.study.state.outline import Outline

# What a drag of the handle of this index does, if it is to do more than move it.
Pull = Callable[[Outline, int], Drag | None]


class Reshaping(Drag):
    """Previews `shape(pointer)` as the pointer moves, and commits it at the end."""

    def __init__(self, editor: Editor, label: str, shape: Callable[[Pointer], Outline]) -> None:
        self._editor, self._label, self._shape = editor, label, shape

    def move(self, pointer: Pointer) -> None:
        self._editor.preview(self._shape(pointer))

    def release(self, pointer: Pointer) -> None:
        self._editor.commit(self._label, self._shape(pointer))

    def cancel(self) -> None:
        self._editor.preview(None)


def landmark_drag(editor: Editor, outline: Outline, name: str) -> Drag:
    def moved(pointer: Pointer) -> Outline:
        point, _ = pointer.snap(outline.points, outline.closed)
        return replace(outline, landmarks={**outline.landmarks, name: point})

    return Reshaping(editor, "Move landmark", moved)
