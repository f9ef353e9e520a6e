"""The tool that drops the mean shape on the image, and shows it settling."""

from typing import TYPE_CHECKING

import numpy as np
from PySide6.QtCore import QEasingCurve, QVariantAnimation

from aias_app.curves.curve import Array, Point
from aias_app.gui.autotrace.trainer import Trainer
from aias_app.gui.canvas.drawing import curve_colour
from aias_app.gui.canvas.editor import Editor
from aias_app.gui.canvas.ink import Ink
from aias_app.gui.canvas.tool import NEAR, Drag, Pointer, Tool
from aias_app.gui.core.jobs import Job
from aias_app.study.editing import automatic
from aias_app.study.state.specimen import Specimen

if TYPE_CHECKING:
    from aias_app.imaging.autotrace.searcher import Searcher

_SETTLING_MS = 500


class DropTool(Tool):
    def __init__(self, editor: Editor, trainer: Trainer) -> None:
        super().__init__(editor)
        self._trainer = trainer
        self._searcher: Searcher | None = None
        self._shape: Array | None = None
        self._job: Job | None = None
        self._steps: list[Array] = []
        self._settled: Specimen | None = None
        self._animation = QVariantAnimation(editor, startValue=0.0, endValue=1.0)
        self._animation.setDuration(_SETTLING_MS)
        self._animation.setEasingCurve(QEasingCurve.Type.OutCubic)
        self._animation.valueChanged.connect(self._show_step)
        self._animation.finished.connect(self._keep)

    @property
    def hint(self) -> str:
        if self._searcher is None:
            return "Learning the shape… [Esc] leave"
        return (
            "Click to drop the shape on the bone, or drag from its middle to its top to size and "
            "turn it. [Shift] other side [Esc] leave"
        )

    def pick_up(self) -> None:
        self._searcher = None
        self._trainer.when_ready(self._take)

    def hover(self, pointer: Pointer) -> None:
        self.hold(pointer.at, pointer)

    def click(self, pointer: Pointer) -> None:
        self.hold(pointer.at, pointer)
        self.drop(pointer.shift)

    def grab(self, pointer: Pointer) -> Drag | None:
        return _Stretch(self, pointer.at)

    def paint(self, ink: Ink) -> None:
        if self._shape is not None and self._searcher:
            topology, colour = self._searcher.topology, curve_colour(self.editor, ink)
            for part in topology.structures:
                ink.line(self._shape[topology.slices[part.name]], colour, 2, part.closed)
            ink.dots(topology.dots(self._shape), colour)

    def reset(self) -> None:
        if self._job:
            self._job.cancel()
        self._animation.stop()
        self._job = self._shape = None

    def hold(self, centre: Point, pointer: Pointer) -> None:
        """Show the shape about `centre`, with its top at the pointer if that is elsewhere."""
        if self._searcher and self.editor.image and not self._job:
            reach = np.hypot(*(np.subtract(pointer.at, centre) * pointer.viewport.scale))
            top = pointer.at if reach > 3 * NEAR else None
            self._shape = self._searcher.placed(self.editor.image, centre, pointer.shift, top)

    def drop(self, mirrored: bool) -> None:
        searcher, image, shape = self._searcher, self.editor.image, self._shape
        if self._job or not (searcher and image) or shape is None:
            return

        def work(_: Job) -> tuple[list[Array], Specimen]:
            from aias_app.imaging.autotrace.search import Search
            from aias_app.study.tracing.learning import networks_for
            from aias_app.study.tracing.outlines import as_specimen

            fit = Search(searcher, image, networks_for(searcher)).settle(shape, mirrored)
            return [shape, fit.marks], as_specimen(fit)

        def done(result: tuple[list[Array], Specimen]) -> None:
            self._steps, self._settled = result
            self._animation.start()

        self._job = self.document.jobs.start(work, on_done=done)

    def _take(self, searcher: "Searcher") -> None:
        self._searcher = searcher
        self.editor.changed.emit()

    def _show_step(self, share: float) -> None:
        if self._steps:
            dropped, settled = self._steps
            self._shape = dropped + share * (settled - dropped)
            self.editor.changed.emit()

    def _keep(self) -> None:
        document, film, found = self.document, self.editor.film, self._settled
        self.editor.tool_done.emit()
        if not (film and found):
            return
        rivals = automatic.rivals(document.study, film.id, found)
        if kept := [each.id for each in rivals if each.status != "to review"]:
            document.say(f"{kept[0]} already outlines this bone, and is kept.")
            return
        old = [each.id for each in rivals]
        if document.edit("Drop the shape", automatic.replace_found, old, film.id, found):
            on_it = document.study.specimens_on(film.id)
            document.select(s.id for s in on_it if s.reading.confidence == found.reading.confidence)
        else:
            document.say(
                f"The {found.side} side of {film.id} is accounted for. Shift drops the other."
            )


class _Stretch(Drag):
    def __init__(self, tool: DropTool, centre: Point) -> None:
        self._tool, self._centre = tool, centre

    def move(self, pointer: Pointer) -> None:
        self._tool.hold(self._centre, pointer)

    def release(self, pointer: Pointer) -> None:
        self._tool.hold(self._centre, pointer)
        self._tool.drop(pointer.shift)
