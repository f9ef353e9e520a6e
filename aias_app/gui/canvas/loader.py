"""Reads images when they are wanted, off the window's thread, and their neighbours ahead."""

from functools import partial
from importlib import import_module
from pathlib import Path

from PySide6.QtCore import QObject, Signal

from aias_app.formats.pictures.images import read_header, read_image
from aias_app.gui.canvas.picture import Picture
from aias_app.gui.core.jobs import Job, Jobs

KEPT = 5


class Loader(QObject):
    """One file at a time, so that holding down the key for the next film queues no work."""

    loaded = Signal()

    def __init__(self, jobs: Jobs, parent: QObject) -> None:
        super().__init__(parent)
        self.pictures: dict[Path, Picture] = {}
        self.errors: dict[Path, str] = {}
        self._jobs = jobs
        self._wanted: list[Path] = []
        self._job: Job | None = None

    def want(self, paths: list[Path]) -> None:
        """The most urgent first. A file that failed is tried again when it is next wanted."""
        if paths[:1] != self._wanted[:1]:
            self.errors.clear()
        self._wanted = paths[:KEPT]
        self._read_next()

    def forget(self) -> None:
        self.pictures.clear()
        self.want([])

    def _read_next(self) -> None:
        due = [path for path in self._wanted if not (path in self.pictures or path in self.errors)]
        busy = self._job is not None and self._job.running and not self._job.stopping
        if due and not busy:
            path = due[0]
            self._job = self._jobs.start(
                lambda _: _prepared(path),
                on_done=partial(self._keep, path),
                on_error=partial(self.errors.__setitem__, path),
                on_end=partial(self._ended, path),
            )

    def _keep(self, path: Path, picture: Picture) -> None:
        self.pictures[path] = picture
        spare = [each for each in self.pictures if each not in self._wanted]
        for each in spare[: max(0, len(self.pictures) - KEPT)]:
            del self.pictures[each]

    def _ended(self, path: Path) -> None:
        if path in self.pictures or path in self.errors:  # else it was cancelled
            self.loaded.emit()
            self._read_next()


def _prepared(path: Path) -> Picture:
    import_module("aias_app.imaging.trace")  # or the first click would wait for scipy
    return Picture(read_image(path), read_header(path))
