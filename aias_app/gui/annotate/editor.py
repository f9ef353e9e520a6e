"""What is being annotated: the current film and outline, and the draft of a gesture."""

from collections.abc import Callable, Mapping

from PySide6.QtCore import QObject, QTimer, Signal

from aias_app.curves.curve import Curve, Point
from aias_app.gui.annotate.loader import Loader
from aias_app.gui.annotate.picture import Picture
from aias_app.gui.annotate.tool import Drag
from aias_app.gui.core.document import Document
from aias_app.imaging.image import Image
from aias_app.study.editing import edits
from aias_app.study.state.film import Calibration, Film
from aias_app.study.state.outline import Outline


class Editor(QObject):
    changed = Signal()  # anything that is drawn
    turned = Signal()  # to another film, or another curve that has none
    image_shown = Signal()  # `image` is another
    curve_shown = Signal(object)  # the `Curve` of `outline`, or None
    tool_done = Signal()  # a tool has finished its job, and hands back to editing

    def __init__(self, document: Document, parent: QObject) -> None:
        super().__init__(parent)
        self.document = document
        self.picture: Picture | None = None
        # Asked first when a handle is grabbed, with the outline and the handle's index.
        self.handle_drag: Callable[[Outline, int], Drag | None] = lambda outline, index: None
        self._draft: Outline | None = None
        self._scene: tuple[str | None, str | None] = (None, None)
        self._awake = False
        self._loader = Loader(document.jobs, self)
        self._loader.loaded.connect(self.refresh)
        # The list names the neighbours only after the selection has changed.
        self._ahead = QTimer(self, singleShot=True, interval=0)
        self._ahead.timeout.connect(self._want)
        document.was_reset.connect(self._forget)
        document.changed.connect(self.refresh)
        document.selection_changed.connect(self.refresh)

    @property
    def film(self) -> Film | None:
        return self.document.study.films.get(self.document.film or "")

    @property
    def image(self) -> Image | None:
        return self.picture.image if self.picture else None

    @property
    def error(self) -> str | None:
        """Why the film's image cannot be shown."""
        return self._loader.errors.get(self.film.path) if self.film else None

    @property
    def outline(self) -> Outline | None:
        return self._draft or self.document.outline

    @property
    def landmarks(self) -> Mapping[str, Point]:
        return self.outline.landmarks if self.outline else {}

    @property
    def others(self) -> list[Outline]:
        """The rest of the film's outlines."""
        own = self.outline.id if self.outline else None
        outlines = self.document.study.outlines_on(self.film.id) if self.film else []
        return [each for each in outlines if each.id != own]

    @property
    def curve(self) -> Curve | None:
        outline, study = self.outline, self.document.study
        if outline is None or outline.defect or outline.status == "to do":
            return None
        return study.curve(outline, study.side)

    @property
    def calibration(self) -> Calibration | None:
        if self.outline:
            return self.document.study.calibration(self.outline)
        return self.film.calibration if self.film else None

    @property
    def aspect(self) -> float:
        if calibration := self.calibration:
            return calibration.pixel[1] / calibration.pixel[0]
        return self.film.aspect if self.film else 1.0

    def preview(self, draft: Outline | None) -> None:
        """Draw this in place of the current outline, with no edit."""
        self._draft = draft
        self.curve_shown.emit(self.curve)
        self.changed.emit()

    def commit(self, label: str, outline: Outline) -> None:
        self._draft = None
        if not self.document.edit(label, edits.put_outlines, [outline]):
            self.preview(None)
        if self.document.current != outline.id:
            self.document.select(outline.id)

    def apply(self, label: str, change: Callable[[Outline], Outline]) -> None:
        """Change the current outline in one undo step, or tell the user why not."""
        if outline := self.document.outline:
            self.document.edit(label, lambda study: edits.put_outlines(study, [change(outline)]))

    def delete_landmark(self, name: str) -> None:
        if outline := self.outline:
            self.document.edit("Delete landmark", edits.set_landmark, outline.id, name, None)

    def set_awake(self, awake: bool) -> None:
        """Behind another page, it reads no image and has nothing measured."""
        self._awake = awake
        self.refresh()

    def refresh(self) -> None:
        if not self._awake:
            return
        film = self.film
        scene = (film.id, None) if film else (None, self.document.current)
        if scene != self._scene:
            self._scene, self._draft = scene, None
            self.turned.emit()
        self._want()
        self._ahead.start()
        picture = self._loader.pictures.get(film.path) if film else None
        if picture is not self.picture:
            self.picture = picture
            if film and picture:
                self.document.amend(edits.adopt_headers, {film.id: picture.image})
            self.image_shown.emit()
        self.preview(self._draft)

    def _want(self) -> None:
        films = self.document.study.films
        names = [self.document.film, *self.document.upcoming] if self.film else []
        self._loader.want([films[name].path for name in names if name and name in films])

    def _forget(self) -> None:
        self._loader.forget()
        self.refresh()
