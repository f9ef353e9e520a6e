"""Keeps every edit on disk: in the project's file or, failing that, in a draft."""

import shutil
from contextlib import suppress
from datetime import datetime
from itertools import count
from pathlib import Path

from PySide6.QtCore import QLockFile, QObject, QTimer, Signal

from aias_app.errors import InputError, explain
from aias_app.formats.saving import atomic, together
from aias_app.gui.core.document import Document
from aias_app.gui.core.jobs import Job, Jobs
from aias_app.gui.shell import home
from aias_app.study.project.file import ConflictError, ProjectFile, journal, located
from aias_app.study.state.study import Study

# An edit is on disk before the window goes on, unless the disk needs longer than this.
WAIT_SECONDS = 0.06
RETRY_MS = 10_000


class Saver(QObject):
    """One write runs at a time, and takes in all the edits made since the last."""

    changed = Signal()

    def __init__(self, document: Document) -> None:
        super().__init__()
        self._document = document
        self._jobs = Jobs(self)  # its own, for nothing may cancel a write
        self._retry = QTimer(self, interval=RETRY_MS, singleShot=True)
        self._retry.timeout.connect(self.save)
        self.begin("Untitled")
        document.changed.connect(self._edited)

    def begin(
        self,
        name: str,
        file: ProjectFile | None = None,
        lock: QLockFile | None = None,
        wanted: bool = False,
    ) -> None:
        """Turn to another project, or to the draft of one."""
        self.flush()
        self._retry.stop()
        is_draft = file is not None and home.is_draft(file.path)
        self.name = name
        self.file: ProjectFile | None = None if is_draft else file
        self.draft: ProjectFile | None = file if is_draft else None
        self.trouble = ""  # why the file does not hold the last edit
        self.draft_trouble = ""  # why the draft does not either
        self.conflict = False
        self.wanted = wanted or is_draft  # whether there is work to keep: to look is no work
        self._written: Study | None = file.study if file else None
        self._draft_path = self.draft.path if self.draft else home.new_draft(name)
        with suppress(OSError):
            home.folder().mkdir(parents=True, exist_ok=True)
        self.lock = lock
        self._draft_lock = lock if is_draft else None
        self.changed.emit()

    @property
    def busy(self) -> bool:
        """Whether a write is under way, or an edit waits for one."""
        return bool(self._jobs.running) or self._behind

    @property
    def _behind(self) -> bool:
        return self.wanted and self._document.study is not self._written

    @property
    def unsaved(self) -> bool:
        """Whether there is work that no file of the user's holds. Call `flush` first."""
        if self.file:
            return bool(self.trouble)
        return self.wanted and not self._document.study.empty

    def save(self) -> None:
        if self._jobs.running:
            return
        self._draft_lock = self._draft_lock or home.claim(self._draft_path)
        study = self._written = self._document.study
        job = self._jobs.start(
            lambda _: self._write(study), on_error=self._failed, on_end=self._ended
        )
        self.changed.emit()
        job.wait(WAIT_SECONDS)

    def save_as(self, path: Path, lock: QLockFile) -> None:
        """Go on in a new file, if it can be written. Work that it replaces is kept in a copy."""
        self.flush()
        study, own = self._document.study, self.file

        def write(_: Job) -> tuple[ProjectFile, Path | None]:
            is_own = own is not None and own.path == located(path) and _is_unchanged(own)
            copy = _copy_aside(located(path)) if path.exists() and not is_own else None
            return ProjectFile.create(path, study, own.path if own else None), copy

        def moved(written: tuple[ProjectFile, Path | None]) -> None:
            file, copy = written
            self.discard_draft()
            self.begin(file.path.stem, file, lock, wanted=True)
            home.set_recent([file.path, *home.recent()])
            if copy:
                self._document.notify(f"What {path.name} held before is kept as {copy.name}.")

        self._jobs.start(
            write,
            on_done=moved,
            on_error=lambda cause: self._document.complain(f"Not saved: {cause}"),
            on_end=self._ended,
        )
        self.changed.emit()

    def flush(self) -> None:
        """Block until every edit is written, or has failed to be."""
        self._jobs.wait()

    def close(self) -> None:
        """Let go of the project. Later edits are written nowhere."""
        self._document.changed.disconnect(self._edited)
        self.begin(self.name)

    def discard_draft(self) -> None:
        self.draft = None
        with suppress(OSError):
            home.discard(self._draft_path)

    def _edited(self) -> None:
        history = self._document.history
        self.wanted |= bool(history.undo_label or history.redo_label)
        if self._behind:
            self.save()

    def _ended(self) -> None:
        if self.draft_trouble or (self.trouble and not self.conflict):
            self._retry.start()
        self._edited()
        self.changed.emit()

    def _failed(self, message: str) -> None:
        self.trouble = self.draft_trouble = message

    def _write(self, study: Study) -> None:
        """The only method that runs off the window's thread."""
        if self.file:
            try:
                self.file.save(study)
            except (InputError, OSError) as error:
                self.trouble = str(explain(error))
                self.conflict = isinstance(error, ConflictError)
            else:
                self.trouble, self.draft_trouble, self.conflict = "", "", False
                self.discard_draft()
                return
        try:
            self._write_draft(study)
            self.draft_trouble = ""
        except (InputError, OSError) as error:
            self.draft_trouble = str(explain(error))

    def _write_draft(self, study: Study) -> None:
        if study.empty and not self.file:
            self.discard_draft()
        elif self.draft and self.draft.path.exists():
            self.draft.save(study)
        else:
            self._draft_path.parent.mkdir(0o700, parents=True, exist_ok=True)
            self.draft = ProjectFile.create(self._draft_path, study)


def _is_unchanged(file: ProjectFile) -> bool:
    try:
        file.save(file.study)
    except (InputError, OSError):
        return False
    return True


def _copy_aside(path: Path) -> Path:
    stem = f"{path.stem} (replaced {datetime.now():%Y-%m-%d}"
    names = (path.with_stem(f"{stem}, {k})" if k > 1 else f"{stem})") for k in count(1))
    copy = next(name for name in names if not name.exists())
    with together():
        for source, target in ((path, copy), (journal(path), journal(copy))):
            if source.exists():
                with atomic(target, durable=True) as draft:
                    shutil.copyfile(source, draft)
                shutil.copymode(source, draft)
    return copy
