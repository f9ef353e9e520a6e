"""Gestures that change the current outline, or move a free point."""

from collections.abc import Callable
from dataclasses import replace

import numpy as np

from aias_app.gui.canvas.editor import Editor
from aias_app.gui.canvas.tool import Drag, Pointer
from aias_app.study.state.outline import Outline
from aias_app.study.state.specimen import Specimen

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


class PointDrag(Drag):
    slip = 3  # for the next point may belong right beside this one

    def __init__(self, editor: Editor, name: str, grabbed: Pointer) -> None:
        self._editor, self._name = editor, name
        self._offset = np.subtract(editor.reading.points[name], grabbed.at)

    def move(self, pointer: Pointer) -> None:
        self._editor.preview_point(self._name, tuple((self._offset + pointer.at).tolist()))

    def release(self, pointer: Pointer) -> None:
        self._editor.put_point("Move point", self._name, tuple(self._offset + pointer.at))

    def cancel(self) -> None:
        self._editor.preview(None)


def point_at(editor: Editor, pointer: Pointer) -> tuple[Specimen, str] | None:
    """The free point in view that the pointer is on, with its specimen."""
    asked = editor.document.study.protocol.parts
    shown = [(s, name) for s in editor.specimens for name in s.reading.points if name in asked]
    index = pointer.pick([specimen.reading.points[name] for specimen, name in shown])
    return None if index is None else shown[index]


def landmark_drag(editor: Editor, outline: Outline, name: str) -> Drag:
    def moved(pointer: Pointer) -> Outline:
        point, _ = pointer.snap(outline.points, outline.closed)
        return replace(outline, landmarks={**outline.landmarks, name: point})

    return Reshaping(editor, "Move landmark", moved)
