"""What the program keeps for its user between runs: drafts, locks, the log and recent files."""

import hashlib
import os
import shutil
import uuid
from pathlib import Path

from PySide6.QtCore import QLockFile, QSettings, QStandardPaths

from aias_app.study.project.file import SUFFIX

MAX_RECENT = 8


def folder() -> Path:
    data = QStandardPaths.writableLocation(QStandardPaths.StandardLocation.GenericDataLocation)
    return Path(os.environ.get("AIAS_HOME") or Path(data, "AIAS")).absolute()


def recent() -> list[Path]:
    settings = QSettings()
    names = (settings.value(f"recent/{place}") for place in range(MAX_RECENT))
    return [Path(name) for name in names if name]


def set_recent(paths: list[Path]) -> None:
    settings = QSettings()
    settings.remove("recent")
    for place, path in enumerate(list(dict.fromkeys(paths))[:MAX_RECENT]):
        settings.setValue(f"recent/{place}", str(path))


def claim(project: Path) -> QLockFile | None:
    """Mark a project as this window's; None if it is another's. A crashed window holds none."""
    name = hashlib.sha256(os.fsencode(project.resolve())).hexdigest()[:32]
    lock = QLockFile(str(folder() / f"{name}.lock"))
    lock.setStaleLockTime(0)
    # Where no lock can be written, the project file itself still refuses a second writer.
    refused = not lock.tryLock(0) and lock.error() == QLockFile.LockError.LockFailedError
    return None if refused else lock


def new_draft(name: str) -> Path:
    """A place for work that has no file of its own, or cannot be written to it."""
    return folder() / "drafts" / uuid.uuid4().hex / f"{name}{SUFFIX}"


def is_draft(path: Path) -> bool:
    return path.parent.parent == folder() / "drafts"


def abandoned_drafts() -> list[Path]:
    """The drafts that no window has open, newest first."""
    drafts = [path for path in folder().glob(f"drafts/*/*{SUFFIX}") if claim(path)]
    return sorted(drafts, key=lambda path: -path.stat().st_mtime)


def discard(draft: Path) -> None:
    if is_draft(draft) and draft.parent.is_dir():
        shutil.rmtree(draft.parent)
