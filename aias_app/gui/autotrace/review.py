"""Going through what the search found, the least confident first."""

from PySide6.QtCore import QObject

from aias_app.gui.autotrace.trainer import Trainer
from aias_app.gui.canvas.editor import Editor
from aias_app.gui.canvas.surface import Canvas
from aias_app.gui.listing import rows
from aias_app.study.editing import automatic, review
from aias_app.study.state.reading import Reading
from aias_app.study.state.study import Study

NOTICE = "automatic tracing"
_MARGIN = 40  # screen pixels round the specimen


def noun(study: Study) -> str:
    """What the search finds."""
    return "outline" if (own := rows.noun(study)) == "curve" else own


class ReviewQueue(QObject):
    def __init__(self, editor: Editor, canvas: Canvas, trainer: Trainer) -> None:
        super().__init__(editor)
        self._editor, self._document = editor, editor.document
        self._canvas, self._trainer = canvas, trainer
        self._awaited: str | None = None  # the specimen to zoom to, once its image shows
        editor.image_shown.connect(self._zoom)

    def show(self) -> None:
        """The queue in the list, and its least confident specimen on the canvas."""
        document = self._document
        document.dismiss(NOTICE)
        waiting = automatic.to_review(document.study)
        document.filter_requested.emit(rows.REVIEW if waiting else rows.ALL)
        if waiting:
            document.page_requested.emit("Annotate")
            self._turn_to(waiting[0].id)
        else:
            document.say("No automatic outline is left to review.")

    def accept(self) -> None:
        """Then on to the least confident that is left."""
        document, accepted = self._document, self._document.current
        document.edit("Accept", review.set_status, accepted, "checked", document.signature())
        self._trainer.catch_up()
        if waiting := automatic.to_review(document.study):
            self._turn_to(waiting[0].id)
        else:
            self.show()

    def discard(self) -> None:
        """The image stays in view, to be traced another way."""
        self._document.edit("Discard", automatic.discard, [self._document.current])

    def _turn_to(self, specimen: str) -> None:
        self._awaited = specimen
        reading = self._document.study.specimens[specimen].reading
        self._document.select(specimen, part=_most_doubtful(reading))
        self._zoom()

    def _zoom(self) -> None:
        editor, reading = self._editor, self._editor.reading
        if editor.picture and self._awaited == self._document.current and reading.parts:
            self._canvas.viewport.frame(reading.places, _MARGIN)
            self._canvas.update()
            self._awaited = None


def _most_doubtful(reading: Reading) -> str | None:
    """Of its structures, for only the one in hand shows its handles; else of its free points."""
    doubts = {name: max(each.doubt, default=0.0) for name, each in reading.outlines.items()}
    doubts = doubts or dict(reading.doubts)
    return max(doubts, key=doubts.__getitem__, default=None)
