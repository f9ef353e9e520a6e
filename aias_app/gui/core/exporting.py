"""Writing a file that the user asked for, off the window's thread."""

from collections.abc import Callable
from pathlib import Path
from typing import TypeVar

from PySide6.QtCore import QUrl
from PySide6.QtGui import QDesktopServices

from aias_app.gui.core.document import Document
from aias_app.gui.core.jobs import Job

Written = TypeVar("Written")


def export(
    document: Document,
    path: Path,
    write: Callable[[Job], Written],
    tell: Callable[[Written], object] | None = None,
) -> None:
    """`tell` gets what `write` returns, and reports in place of the usual line."""
    tell = tell or (lambda _: document.say(f"Exported {path}"))
    document.jobs.start(write, f"Exporting {path.name}", on_done=tell).exports = True


def offer_to_open(document: Document, path: Path) -> None:
    opening = {"Open": lambda: QDesktopServices.openUrl(QUrl.fromLocalFile(path))}
    document.notify(f"Exported {path}", opening, key="exported")
