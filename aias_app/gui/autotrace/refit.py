"""Dragging a point of an automatic outline: it stays where it is put, and the rest fits again."""

from typing import TYPE_CHECKING

import numpy as np
from PySide6.QtCore import QObject

from aias_app.curves.curve import Point
from aias_app.gui.autotrace.tutor import Tutor
from aias_app.gui.canvas.editor import Editor
from aias_app.gui.canvas.ink import Ink
from aias_app.gui.canvas.tool import Drag, Pointer
from aias_app.study.editing import reshape
from aias_app.study.state.outline import Outline

if TYPE_CHECKING:
    from aias_app.imaging.asm.search import Search

_FEWEST_KNOWN = 3  # handles


class Refitter(QObject):
    """Keeps a search ready on the image in view, for as long as its outline is automatic."""

    def __init__(self, editor: Editor, tutor: Tutor) -> None:
        super().__init__(editor)
        self._editor, self._tutor = editor, tutor
        self._search: Search | None = None
        self._made_for: tuple[object, object] = (None, None)
        # Where the search has put handles. One that lies elsewhere is a person's, and is pinned.
        self._free: set[Point] = set()
        editor.changed.connect(self._prepare)
        tutor.changed.connect(self._prepare)
        editor.document.was_reset.connect(self._free.clear)

    def grab(self, outline: Outline, index: int) -> Drag | None:
        if not (self._reviewing and self._search) or outline.defect:
            return None
        if outline.closed != self._search.closed:
            return None
        return _Pull(self._editor, self._search, outline, index, self._free)

    def paint(self, ink: Ink) -> None:
        outline = self._editor.document.outline
        if outline and self._reviewing:
            ink.dots(outline.handles[_pinned(outline, self._free)], ink.colours.error, 6.5)

    @property
    def _reviewing(self) -> bool:
        return self._editor.reading.status == "to review"

    def _meet(self, outline: Outline) -> None:
        """An automatic outline that is new here has no pins."""
        if self._reviewing and len(self._free.intersection(_places(outline))) < _FEWEST_KNOWN:
            self._free.update(_places(outline))

    def _prepare(self) -> None:
        editor, tutor = self._editor, self._tutor
        image, outline, searcher = editor.image, editor.outline, tutor.searcher
        if kept := editor.document.outline:
            self._meet(kept)
        if self._made_for == (image, searcher):
            return
        self._search, self._made_for = None, (None, None)
        if not (image and outline and self._reviewing):
            return
        if searcher is None:
            if not (tutor.busy or tutor.failed) and tutor.able:
                tutor.when_ready(lambda _: None)
            return
        wanted = self._made_for = (image, searcher)

        def work(_: object) -> "Search":
            from aias_app.imaging.asm.search import Search

            search = Search(searcher, image)
            if outline.closed == search.closed and not outline.defect:
                search.refit(search.adopt(outline.whole), {})  # makes the resolutions it will need
            return search

        def done(search: "Search") -> None:
            if self._made_for is wanted:
                self._search = search

        editor.document.jobs.start(work, on_done=done)


class _Pull(Drag):
    """Each handle rides on its nearest mark. With Shift, only the dragged one moves."""

    def __init__(
        self, editor: Editor, search: "Search", outline: Outline, index: int, free: set[Point]
    ) -> None:
        self._editor, self._search, self._outline = editor, search, outline
        self._index, self._free = index, free
        self._fit = search.adopt(outline.whole)
        gaps = np.linalg.norm(outline.handles[:, None] - self._fit.marks, axis=2)
        self._marks = gaps.argmin(1)
        self._pins = {
            int(self._marks[held]): tuple(outline.handles[held])
            for held in _pinned(outline, free)
            if held != index
        }

    def move(self, pointer: Pointer) -> None:
        self._editor.preview(self._pulled(pointer))

    def release(self, pointer: Pointer) -> None:
        pulled = self._pulled(pointer)
        self._free.update(set(_places(pulled)) - {pointer.at, *self._pins.values()})
        self._editor.commit("Move point", pulled)

    def cancel(self) -> None:
        self._editor.preview(None)

    def _pulled(self, pointer: Pointer) -> Outline:
        if pointer.shift:
            return reshape.move_handle(self._outline, self._index, pointer.at)
        pins = {**self._pins, int(self._marks[self._index]): pointer.at}
        fit = self._search.refit(self._fit, pins)
        marks = [mark for mark in self._marks.tolist() if mark in fit.span]
        if not self._outline.closed:
            step = 1 if self._marks[0] < self._marks[-1] else -1
            first, last = fit.span[::step][0], fit.span[::step][-1]
            ends = {self._marks[0], self._marks[-1]} - pins.keys()
            marks = [first, *(mark for mark in marks if mark not in ends), last]
        handles = [pins.get(mark, fit.marks[mark]) for mark in dict.fromkeys(marks)]
        return reshape.with_handles(self._outline, handles)


def _places(outline: Outline) -> list[Point]:
    return [(x, y) for x, y in outline.handles.tolist()]


def _pinned(outline: Outline, free: set[Point]) -> list[int]:
    return [index for index, place in enumerate(_places(outline)) if place not in free]
