"""Errors that the program did not expect: a log to send in, and a dialog that says so."""

import logging
import platform
import sys
import traceback
from contextlib import suppress
from logging.handlers import RotatingFileHandler
from pathlib import Path
from types import TracebackType

from PySide6.QtCore import QObject, Qt, Signal, qVersion
from PySide6.QtWidgets import QApplication, QMessageBox, QWidget

from aias_app.about import __version__
from aias_app.errors import explain
from aias_app.gui.core.document import Document
from aias_app.gui.shell import home
from aias_app.gui.shell.saver import Saver

LOG_BYTES = 500_000


def log_path() -> Path:
    return home.folder() / "errors.log"


def report(error: BaseException) -> str:
    """Where in the code it happened. Messages are left out: they quote users' names and files."""
    lines = [
        f"AIAS {__version__}, Python {platform.python_version()}, Qt {qVersion()}, "
        f"{platform.system()} {platform.release()}"
    ]
    seen: list[BaseException] = []
    cause: BaseException | None = error
    while cause is not None and cause not in seen:
        lines.append(f"{'caused by ' * bool(seen)}{type(cause).__qualname__}")
        for frame in traceback.extract_tb(cause.__traceback__, limit=-40):
            place = "/".join(Path(frame.filename).parts[-2:])
            lines.append(f"  {place}:{frame.lineno} in {frame.name}: {frame.line}")
        seen.append(cause)
        cause = cause.__cause__ or cause.__context__
    return "\n".join(lines)


class Faults(QObject):
    """Each fault is told once, for one in painting or in a timer comes back without end."""

    _caught = Signal(BaseException)

    def __init__(self, document: Document, saver: Saver, window: QWidget) -> None:
        super().__init__(window)
        self._document, self._saver, self._window = document, saver, window
        self._told: set[str] = set()
        self.dialog: QMessageBox | None = None
        self._caught.connect(self._tell, Qt.ConnectionType.QueuedConnection)

    def install(self) -> None:
        sys.excepthook = self._catch

    def _catch(
        self, kind: type[BaseException], error: BaseException, trace: TracebackType | None
    ) -> None:
        if explain(error) is None:
            text = report(error)
            if text in self._told:
                return
            self._told.add(text)
            _log(text)
            sys.__excepthook__(kind, error, trace)
        self._caught.emit(error)

    def _tell(self, error: BaseException) -> None:
        if message := explain(error):
            self._document.complain(message)
        elif self.dialog is None or not self.dialog.isVisible():
            self.dialog = self._make_dialog(report(error))
            self.dialog.open()

    def _make_dialog(self, text: str) -> QMessageBox:
        saver = self._saver
        saver.flush()
        work = "Save your work under a new name." if saver.draft_trouble else "Your work is safe."
        box = QMessageBox(self._window)
        box.setWindowTitle("AIAS")
        box.setTextFormat(Qt.TextFormat.PlainText)
        box.setText(
            f"Something went wrong in AIAS. {work}\n\n"
            "You can go on; if the window misbehaves, start it again. To help put this right, send "
            f"the report to the makers. It holds no names and no data, and is kept in {log_path()}."
        )
        box.setDetailedText(text)
        copy = box.addButton("Copy report and close", QMessageBox.ButtonRole.ActionRole)
        copy.clicked.connect(lambda: QApplication.clipboard().setText(text))
        box.setDefaultButton(box.addButton(QMessageBox.StandardButton.Close))
        return box


def _log(text: str) -> None:
    with suppress(OSError):
        home.folder().mkdir(parents=True, exist_ok=True)
        log = RotatingFileHandler(log_path(), maxBytes=LOG_BYTES, backupCount=1, encoding="utf-8")
        log.setFormatter(logging.Formatter("%(asctime)s %(message)s\n"))
        log.emit(logging.makeLogRecord({"msg": text}))
        log.close()
