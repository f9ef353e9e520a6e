"""Correcting an automatic outline: a dragged point stays, and the stretch round it fits again."""

from functools import cache
from typing import TYPE_CHECKING

import numpy as np
from PySide6.QtCore import QObject

from aias_app.curves import polyline
from aias_app.curves.protocol import SOLE
from aias_app.gui.autotrace.trainer import Trainer
from aias_app.gui.canvas.drags import Reshaping
from aias_app.gui.canvas.drawing import is_drawable
from aias_app.gui.canvas.editor import Editor
from aias_app.gui.canvas.ink import Ink
from aias_app.gui.canvas.tool import Drag, Pointer
from aias_app.study.editing import reshape
from aias_app.study.state.outline import Outline
from aias_app.study.state.reading import UNSURE

if TYPE_CHECKING:
    from aias_app.imaging.autotrace.edges.model import EdgeModel
    from aias_app.imaging.autotrace.pyramid import Pyramid

_DOUBT_COLOUR = "#ff7a45"
_RAIL = 7  # screen pixels to either side of a doubtful stretch, which leave its edge in sight


class Refitter(QObject):
    """Keeps the image in view ready to be read, for as long as its specimen is to review."""

    def __init__(self, editor: Editor, trainer: Trainer) -> None:
        super().__init__(editor)
        self._editor, self._trainer = editor, trainer
        self._pyramid: Pyramid | None = None
        self._made_for: object = None
        editor.changed.connect(self._prepare)
        trainer.changed.connect(self._prepare)

    def grab(self, outline: Outline, index: int) -> Drag | None:
        """With Shift, or until the search is ready, only the dragged handle moves."""
        if not self._reviewing or outline.defect:
            return None
        from aias_app.imaging.autotrace.edges.correction import Correction  # slow to import
        from aias_app.study.tracing.outlines import pinned, pull

        model, pyramid = self._model(outline), self._pyramid
        correction = model and pyramid and cache(lambda: Correction(model, pyramid, outline.whole))

        def moved(pointer: Pointer) -> Outline:
            if pointer.shift or not correction:
                return pinned(reshape.move_handle(outline, index, pointer.at), pointer.at)
            return pull(outline, correction(), index, pointer.at)

        return Reshaping(self._editor, "Move point", moved)

    def paint(self, ink: Ink) -> None:
        if not self._reviewing:
            return
        reading = self._editor.reading
        for outline in filter(is_drawable, reading.outlines.values()):
            _draw_doubt(ink, outline)
            handles = set(map(tuple, outline.handles.tolist()))
            ink.rings([pin for pin in outline.pins if pin in handles], ink.colours.error, 6.5)
        unsure = [
            at for name, at in reading.points.items() if reading.doubts.get(name, 0) >= UNSURE
        ]
        ink.rings(unsure, _DOUBT_COLOUR, 12)

    @property
    def _reviewing(self) -> bool:
        return self._editor.reading.status == "to review"

    def _model(self, outline: Outline) -> "EdgeModel | None":
        edges = self._trainer.searcher.edges if self._trainer.searcher else {}
        model = edges.get(self._editor.document.part) or edges.get(SOLE)
        return model if model and model.closed == outline.closed else None

    def _prepare(self) -> None:
        editor, trainer = self._editor, self._trainer
        image, outline = editor.image, editor.outline
        if self._made_for is image:
            return
        self._pyramid = self._made_for = None
        if not (image and outline and self._reviewing):
            return
        if trainer.searcher is None:
            if not (trainer.busy or trainer.failed) and trainer.able:
                trainer.when_ready(lambda _: None)
            return
        self._made_for, model = image, self._model(outline)

        def work(_: object) -> "Pyramid":
            from aias_app.imaging.autotrace.edges.correction import Correction
            from aias_app.imaging.autotrace.pyramid import Pyramid

            pyramid = Pyramid(image)
            if model and not outline.defect:  # makes the resolutions that a drag will need
                Correction(model, pyramid, outline.whole).pull(0, outline.whole[0], 0, 0.1)
            return pyramid

        def done(pyramid: "Pyramid") -> None:
            if self._made_for is image:
                self._pyramid = pyramid

        editor.document.jobs.start(work, on_done=done)


def _draw_doubt(ink: Ink, outline: Outline) -> None:
    unsure = np.greater_equal(outline.doubt, UNSURE)
    bounds = np.flatnonzero(np.diff(unsure, prepend=False, append=False)).reshape(-1, 2)
    for start, end in (bounds - 0.5) / max(len(unsure) - 1, 1):
        along = np.linspace(max(start, 0), min(end, 1), 40)
        screen = ink.viewport.to_screen(polyline.points_at(outline.whole, along, outline.closed))
        across = np.gradient(screen, axis=0) @ [[0, 1], [-1, 0]]
        across *= _RAIL / (np.hypot(*across.T)[:, None] + 1e-9)
        for side in (screen - across, screen + across):
            ink.line(ink.viewport.to_image(side), _DOUBT_COLOUR, 2)
