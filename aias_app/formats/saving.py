"""Writing a file, or a set of files, whole or not at all."""

import os
import signal
import threading
from collections.abc import Iterable, Iterator
from contextlib import ExitStack, contextmanager
from contextvars import ContextVar
from pathlib import Path

from aias_app.errors import InputError
from aias_app.formats.staging import Stage, publish, sync_file, sync_folder, writing


class Batch:
    """Files that are to appear together."""

    def __init__(self) -> None:
        self.paths: set[Path] = set()
        self.outdated: set[Path] = set()  # to go then, unless they are written anew
        self.durable: set[Path] = set()  # folders
        self.stages: list[Stage] = []
        self._drafts: dict[Path, Path] = {}  # of each folder

    def draft(self, path: Path) -> Path:
        if path.parent not in self._drafts:
            folder = path.parent.resolve()
            self._drafts[path.parent] = self.stage_for(folder).draft_of(folder)
        self.paths.add(path)
        return self._drafts[path.parent] / path.name

    def stage_for(self, folder: Path) -> Stage:
        stage = next((each for each in self.stages if each.serves(folder)), None)
        if stage is None:
            self.stages.append(stage := Stage(folder))
            stage.open()
        return stage


_open_batch: ContextVar[Batch | None] = ContextVar("batch", default=None)


@contextmanager
def together(
    inputs: Iterable[Path] = (), outdated: Iterable[Path] = (), under: Path | None = None
) -> Iterator[Batch]:
    """The files that the block writes appear when it ends well, and the `outdated` ones go.

    Nothing changes if one of the `inputs` would be lost. A block within another is part of that.
    Name the folder that the files are `under`, and a subfolder of many is exchanged in one step.
    """
    with ExitStack() as stack:
        batch = _open_batch.get() or stack.enter_context(_batch(inputs))
        batch.outdated.update(outdated)
        if under is not None:
            with writing(under):
                batch.stage_for(under.resolve())
        yield batch


@contextmanager
def atomic(path: Path, durable: bool = False) -> Iterator[Path]:
    """A temporary path that replaces `path` once the block has written it without error.

    A file that replaces another outlasts a power cut, and so does a new one that is `durable`.
    """
    path = Path(path)
    with together() as batch, writing(path):
        if path.is_dir():
            raise InputError(f"{path}: cannot be written, as it is a folder")
        yield (draft := batch.draft(path))
        if durable:
            sync_file(draft)
            batch.durable.add(path.parent)


def write_text(path: Path, text: str) -> None:
    """Write UTF-8 text atomically."""
    with atomic(path) as draft:
        draft.write_bytes(text.encode(errors="replace"))


@contextmanager
def _batch(inputs: Iterable[Path]) -> Iterator[Batch]:
    token = _open_batch.set(batch := Batch())
    with _unwinding_when_terminated():
        try:
            yield batch
            outdated = {path for path in batch.outdated - batch.paths if os.path.lexists(path)}
            _spare(inputs, batch.paths | outdated)
            outdated = {path.parent.resolve() / path.name for path in outdated}
            for folder in {path.parent for path in outdated}:
                with writing(folder):
                    batch.stage_for(folder).draft_of(folder)
            publish(batch.stages, outdated)
            for folder in batch.durable:
                sync_folder(folder)
        finally:
            _open_batch.reset(token)
            for stage in batch.stages:
                stage.close()


@contextmanager
def _unwinding_when_terminated() -> Iterator[None]:
    """A cluster's time limit ends a job with SIGTERM, on which Python runs no `finally`."""

    def leave(number: int, _: object) -> None:
        raise SystemExit(128 + number)

    is_main = threading.current_thread() is threading.main_thread()
    with ExitStack() as stack:
        if is_main and signal.getsignal(signal.SIGTERM) is signal.SIG_DFL:
            stack.callback(signal.signal, signal.SIGTERM, signal.signal(signal.SIGTERM, leave))
        yield


def _spare(inputs: Iterable[Path], targets: Iterable[Path]) -> None:
    if existing := {path.resolve() for path in targets if path.exists()}:
        for path in dict.fromkeys(inputs):
            if path.resolve() in existing:
                raise InputError(f"{path}: would be overwritten; choose another folder")
