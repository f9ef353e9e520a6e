"""Writing a file, or a set of files, whole or not at all."""

import filecmp
import os
import uuid
from collections.abc import Iterable, Iterator, Sequence
from contextlib import contextmanager, suppress
from contextvars import ContextVar
from dataclasses import dataclass, field
from pathlib import Path

from aias_app.errors import InputError


@dataclass
class Batch:
    drafts: list[tuple[Path, Path]] = field(default_factory=list)  # each with its destination
    new_folders: list[Path] = field(default_factory=list)  # parents first

    @property
    def paths(self) -> set[Path]:
        return {path for _, path in self.drafts}


_open_batch: ContextVar[Batch | None] = ContextVar("batch", default=None)


@contextmanager
def together(inputs: Iterable[Path] = (), outdated: Iterable[Path] = ()) -> Iterator[Batch]:
    """The files that the block writes appear when it ends well, and the `outdated` ones then go.

    Nothing changes if one of the `inputs` would be lost. A block within another is part of that.
    """
    if outer := _open_batch.get():
        yield outer
        return
    token = _open_batch.set(batch := Batch())
    try:
        yield batch
        outdated = set(outdated) - batch.paths
        _spare(inputs, batch.paths | outdated)
        _publish(batch.drafts)
        for path in outdated:
            path.unlink(missing_ok=True)
    except BaseException:
        for draft, _ in batch.drafts:
            with suppress(OSError):
                draft.unlink()
        for folder in reversed(batch.new_folders):
            with suppress(OSError):
                folder.rmdir()
        raise
    finally:
        _open_batch.reset(token)


@contextmanager
def atomic(path: Path) -> Iterator[Path]:
    """A temporary path that replaces `path` once the block has written it without error."""
    path = Path(path)
    with together() as batch, _writing(path):
        if path.is_dir():
            raise InputError(f"{path}: cannot be written, as it is a folder")
        if not path.parent.is_dir():
            batch.new_folders += [each for each in reversed(path.parents) if not each.exists()]
            path.parent.mkdir(parents=True, exist_ok=True)
        draft = path.with_name(f".{uuid.uuid4().hex[:12]}{path.suffix}")
        batch.drafts.append((draft, path))
        yield draft


def write_text(path: Path, text: str) -> None:
    """Write UTF-8 text atomically."""
    with atomic(path) as draft:
        draft.write_bytes(text.encode(errors="replace"))


def _publish(drafts: Sequence[tuple[Path, Path]]) -> None:
    """Old work is not traded for bytes that a power cut could lose. Making sure takes
    milliseconds a file, so one that has not changed stays."""
    unchanged = set()
    for draft, path in drafts:
        with _writing(path):
            if path.exists() and filecmp.cmp(draft, path, shallow=False):
                unchanged.add(draft)
            elif path.exists():
                with draft.open("r+b") as stream:
                    os.fsync(stream.fileno())
                draft.chmod(path.stat().st_mode)
    for draft, path in drafts:
        with _writing(path):
            if draft in unchanged:
                os.utime(path, ns=(draft.stat().st_mtime_ns,) * 2)
                draft.unlink()
            else:
                draft.replace(path)


@contextmanager
def _writing(path: Path) -> Iterator[None]:
    try:
        yield
    except OSError as error:
        raise InputError(f"{path}: cannot be written ({error.strerror or error})") from error


def _spare(inputs: Iterable[Path], targets: Iterable[Path]) -> None:
    if existing := {path.resolve() for path in targets if path.exists()}:
        for path in dict.fromkeys(inputs):
            if path.resolve() in existing:
                raise InputError(f"{path}: would be overwritten; choose another folder")
