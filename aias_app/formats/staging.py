"""Where drafts wait, and the few renames that put them in place or are all taken back."""

import filecmp
import os
import shutil
import tempfile
import time
import uuid
from collections.abc import Iterator, Sequence, Set
from contextlib import contextmanager, suppress
from dataclasses import dataclass
from functools import lru_cache
from pathlib import Path

from aias_app.errors import InputError

_PREFIX = ".aias-unfinished-"
_ABANDONED_SECONDS = 3600


@dataclass(frozen=True)
class Move:
    draft: Path | None  # with none, the target only goes
    target: Path
    aside: Path  # where the old target waits until all moves are made

    def make(self) -> None:
        if os.path.lexists(self.target):
            # A link leaves the old file in its place until the new one takes that.
            is_linked = self.draft is not None and _link(self.target, self.aside)
            if not is_linked:
                self.target.rename(self.aside)
        if self.draft:
            self.draft.replace(self.target)

    def take_back(self) -> None:
        """From whatever point it has reached."""
        if self.draft and not os.path.lexists(self.draft):
            self.target.rename(self.draft)
        if os.path.lexists(self.aside) and not os.path.lexists(self.target):
            self.aside.rename(self.target)


class Stage:
    """Drafts of what goes under one existing folder, laid out as it will be there."""

    def __init__(self, folder: Path) -> None:
        self.root = next(each for each in (folder, *folder.parents) if each.exists())
        self.holds_old_work = False
        name = f"{_PREFIX}{uuid.uuid4().hex[:12]}"
        self._places = self.root / name, Path(tempfile.gettempdir(), name)
        self._folder = self._places[0]

    def open(self) -> None:
        """Made in the root, it inherits the root's group and access lists. It then leaves if it
        can by renaming, so that even a killed program leaves nothing among the user's files."""
        for place in self._places:
            _sweep(place.parent)
        self._folder.mkdir()
        with suppress(OSError):
            self._folder.chmod(self._folder.stat().st_mode & ~0o077)
            self._folder = self._folder.rename(self._places[1])
        (self._folder / "new").mkdir()

    def close(self) -> None:
        for place in () if self.holds_old_work else self._places:
            shutil.rmtree(place, ignore_errors=True)

    def serves(self, folder: Path) -> bool:
        return folder.is_relative_to(self.root)

    def draft_of(self, folder: Path) -> Path:
        draft = self._folder / "new" / folder.relative_to(self.root)
        draft.mkdir(parents=True, exist_ok=True)
        return draft

    def moves(self, outdated: Set[Path]) -> Iterator[Move]:
        for number, (draft, target) in enumerate(_pairs(self._folder / "new", self.root, outdated)):
            yield Move(draft, target, self._folder / f"old-{number}")


def publish(stages: Sequence[Stage], outdated: Set[Path]) -> None:
    moves = [move for stage in stages for move in stage.moves(outdated)]
    reused: dict[Path, int] = {}
    for move in moves:
        if move.draft and move.target.exists():
            with writing(move.target):
                _secure(move.draft, move.target, reused)
    try:
        for move in moves:
            with writing(move.target):
                move.make()
    except BaseException:
        _take_back(moves, stages)
        raise
    for path, moment in reused.items():
        with suppress(OSError):
            os.utime(path, ns=(moment, moment))
    for folder in {move.target.parent for move in moves if os.path.lexists(move.aside)}:
        sync_folder(folder)


def sync_file(path: Path) -> None:
    with path.open("r+b") as stream:
        os.fsync(stream.fileno())


def sync_folder(folder: Path) -> None:
    """Until then a power cut can undo a rename. Windows and some shares cannot, and need not."""
    with suppress(OSError):
        handle = os.open(folder, os.O_RDONLY)
        try:
            os.fsync(handle)
        finally:
            os.close(handle)


@contextmanager
def writing(path: Path) -> Iterator[None]:
    try:
        yield
    except OSError as error:
        raise InputError(f"{path}: cannot be written ({error.strerror or error})") from error


def _pairs(drafts: Path, folder: Path, outdated: Set[Path]) -> Iterator[tuple[Path | None, Path]]:
    """Each draft with its target, and None with each outdated file."""
    yield from ((None, path) for path in outdated if path.parent == folder)
    for draft in drafts.iterdir():
        target = folder / draft.name
        if draft.is_dir() and target.exists() and not _keeps_nothing(target, draft, outdated):
            yield from _pairs(draft, target, outdated)
        elif draft.is_dir() and not any(draft.iterdir()):
            yield None, target
        else:
            yield draft, target


def _keeps_nothing(folder: Path, drafts: Path, outdated: Set[Path]) -> bool:
    with writing(folder):
        new = {each.name for each in drafts.iterdir()}
        return all(
            each.is_file() and (each.name in new or each in outdated) for each in folder.iterdir()
        )


def _secure(draft: Path, target: Path, reused: dict[Path, int]) -> None:
    """Old work is not traded for bytes that a power cut could lose. Making sure takes
    milliseconds a file, so one that has not changed is `reused`, with the draft's time."""
    twin = draft.with_name(_PREFIX)
    if draft.is_dir():
        for each in list(draft.iterdir()):
            if (target / each.name).exists():
                _secure(each, target / each.name, reused)
        sync_folder(draft)
    elif filecmp.cmp(target, draft, shallow=False) and _link(target, twin):
        reused[target] = draft.stat().st_mtime_ns
        twin.replace(draft)
    else:
        sync_file(draft)
    with suppress(OSError):  # some shares have no permissions
        shutil.copymode(target, draft)


def _link(file: Path, name: Path) -> bool:
    """Whether the file now has this second name. Folders, links and some disks allow none."""
    with suppress(OSError):
        if not file.is_symlink():
            name.hardlink_to(file)
            return True
    return False


def _take_back(moves: list[Move], stages: Sequence[Stage]) -> None:
    for stage in stages:
        stage.holds_old_work = True
    for move in reversed(moves):
        try:
            move.take_back()
        except OSError as error:
            raise InputError(
                f"{move.target}: cannot be put back; the old files are in {move.aside.parent}"
            ) from error
    for stage in stages:
        stage.holds_old_work = False


@lru_cache(maxsize=64)
def _sweep(folder: Path) -> None:
    """Remove what killed programs have left. A recent stage may be another program's."""
    with suppress(OSError):
        for stage in folder.glob(f"{_PREFIX}*"):
            last = max(each.stat().st_mtime for each in (stage, *stage.rglob("*")))
            if time.time() - last > _ABANDONED_SECONDS:
                shutil.rmtree(stage, ignore_errors=True)
