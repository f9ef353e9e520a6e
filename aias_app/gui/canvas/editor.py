"""What is being annotated: the current film, specimen and outline, and the draft of a gesture."""

from collections.abc import Callable, Mapping
from dataclasses import replace
from typing import Any

from PySide6.QtCore import QObject, QTimer, Signal

from aias_app.curves.configuration import Configuration
from aias_app.curves.curve import Point
from aias_app.gui.canvas.loader import Loader
from aias_app.gui.canvas.picture import Picture
from aias_app.gui.core.document import Document
from aias_app.imaging.image import Image
from aias_app.study.editing import edits, tracings
from aias_app.study.editing.change import Change
from aias_app.study.editing.films import adopt_headers, in_use, is_same
from aias_app.study.state.film import Calibration, Film
from aias_app.study.state.outline import Outline
from aias_app.study.state.reading import Reading
from aias_app.study.state.specimen import UNREAD, Specimen
from aias_app.study.state.study import Study


class Editor(QObject):
    changed = Signal()  # anything that is drawn
    turned = Signal()  # to another film, or another curve that has none
    image_shown = Signal()  # `image` is another
    tool_done = Signal()  # a tool has finished its job, and hands back to editing

    def __init__(self, document: Document, parent: QObject) -> None:
        super().__init__(parent)
        self.document = document
        self.picture: Picture | None = None
        self._draft: Outline | None = None
        self._dragged: Mapping[str, Point] = {}  # the draft of a free point
        self._scene: tuple[str | None, str | None] = (None, None)
        self._awake = False
        self._loader = Loader(document.jobs, self)
        self._loader.loaded.connect(self.refresh)
        # The list names the neighbours only after the selection has changed.
        self._ahead = QTimer(self, singleShot=True, interval=0)
        self._ahead.timeout.connect(self._want)
        document.was_reset.connect(self._forget)
        document.changed.connect(self._changed)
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
        film = self.film
        if film and film.path in self._loader.pictures and not self._picture_of(film):
            return (
                f"{film.path.name} is no longer the image that was traced. "
                "File > Locate this image takes the old one, or accepts the new."
            )
        return self._loader.errors.get(film.path) if film else None

    @property
    def outline(self) -> Outline | None:
        return self._draft or self.document.outline

    @property
    def landmarks(self) -> Mapping[str, Point]:
        return self.outline.landmarks if self.outline else {}

    @property
    def specimen(self) -> Specimen | None:
        return self.document.specimen

    @property
    def reading(self) -> Reading:
        """The current specimen's, with the draft in it."""
        reading = self.specimen.reading if self.specimen else UNREAD
        if self._dragged:
            return replace(reading, points={**reading.points, **self._dragged})
        if self._draft is None:
            return reading
        return replace(reading, outlines={**reading.outlines, self.document.part: self._draft})

    @property
    def specimens(self) -> list[Specimen]:
        """All that are in view."""
        if self.film:
            return self.document.study.specimens_on(self.film.id)
        return [self.specimen] if self.specimen else []

    @property
    def others(self) -> list[tuple[Specimen, str, Outline]]:
        """The rest of the outlines in view, each with its specimen and structure."""
        document = self.document
        return [
            (specimen, name, outline)
            for specimen in self.specimens
            for name, outline in specimen.outlines.items()
            if (specimen.id, name) != (document.current, document.part)
        ]

    @property
    def configuration(self) -> Configuration | None:
        """The current specimen as the analysis would see it, unless it is still to do."""
        reading, study = self.reading, self.document.study
        if self.specimen is None or reading.status == "to do":
            return None
        return study.configuration(self.specimen, study.side, reading)

    @property
    def calibration(self) -> Calibration | None:
        if self.specimen:
            return self.document.study.calibration(self.specimen)
        return self.film.calibration if self.film else None

    @property
    def aspect(self) -> float:
        if calibration := self.calibration:
            return calibration.pixel[1] / calibration.pixel[0]
        return self.film.aspect if self.film else 1.0

    def preview(self, draft: Outline | None) -> None:
        """Draw this in place of the current outline, with no edit."""
        self._draft, self._dragged = draft, {}
        self.changed.emit()

    def preview_point(self, name: str, point: Point) -> None:
        self._dragged = {name: point}
        self.changed.emit()

    def put_point(self, label: str, name: str, point: Point) -> None:
        document = self.document
        document.edit(
            label, tracings.put_point, document.current, name, point, document.signature()
        )
        self.preview(None)

    def commit(self, label: str, outline: Outline, **values: Any) -> None:
        """Make this the current outline. `values` are further fields of the reading."""
        self._draft = None
        if not self.apply(label, lambda _: outline, **values):
            self.preview(None)

    def apply(self, label: str, change: Callable[[Outline], Outline], **values: Any) -> bool:
        """Change the current outline in one undo step, or tell the user why not."""
        document, specimen, outline = self.document, self.specimen, self.document.outline
        if specimen is None or outline is None:
            return False

        def edit(study: Study) -> Study:
            outlines = {**specimen.outlines, document.part: change(outline)}
            revised = specimen.revised(document.signature(), outlines=outlines, **values)
            return edits.put_specimens(study, [revised])

        return document.edit(label, edit)

    def put_landmark(self, label: str, name: str, point: Point | None) -> None:
        document = self.document
        if document.outline:
            where = document.current, document.part
            document.edit(label, tracings.put_landmark, *where, name, point, document.signature())

    def delete_landmark(self, name: str) -> None:
        self.put_landmark("Delete landmark", name, None)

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
        picture = self._picture_of(film) if film else None
        if picture is not self.picture:
            self.picture = picture
            if film and picture:
                self.document.amend(adopt_headers, {film.id: picture.header})
            self.image_shown.emit()
        self.preview(self._draft)

    def _picture_of(self, film: Film) -> Picture | None:
        """Another image is not shown, for what is traced on it would get the old pixel size."""
        picture = self._loader.pictures.get(film.path)
        if picture and not is_same(film, picture.header) and in_use(self.document.study, film):
            return None
        return picture

    def _changed(self, change: Change) -> None:
        for old, new in change.films.values():
            picture = self._loader.pictures.get(new.path) if new else None
            if picture and old and new and old.content != new.content != picture.header.content:
                del self._loader.pictures[new.path]
        self.refresh()

    def _want(self) -> None:
        films = self.document.study.films
        names = [self.document.film, *self.document.upcoming] if self.film else []
        self._loader.want([films[name].path for name in names if name and name in films])

    def _forget(self) -> None:
        self._loader.forget()
        self.refresh()
