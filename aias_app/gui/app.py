"""Starting the application. Qt is imported late, so that its absence can be explained."""

import ctypes
import os
import re
import signal
import sys
from pathlib import Path
from typing import TYPE_CHECKING, NoReturn

from aias_app.errors import InputError
from aias_app.study.samples import SAMPLES

if TYPE_CHECKING:
    from PySide6.QtWidgets import QApplication

_DEBIAN = (
    "libegl1 libgl1 libdbus-1-3 libfontconfig1 libglib2.0-0 libxkbcommon-x11-0 libxcb-cursor0 "
    "libxcb-icccm4 libxcb-keysyms1 libxcb-shape0"
)


def run(paths: list[Path], sample: str | None = None) -> int:
    if sample and sample not in SAMPLES:
        raise InputError(f"{sample}: no such sample (choose {', '.join(SAMPLES)})")
    if sample and paths:
        raise InputError("give files or --sample, and not both")
    app = _application()

    from pyqtgraph.util.garbage_collector import GarbageCollector

    from aias_app.gui.shell.faults import Faults
    from aias_app.gui.shell.launch import Launch
    from aias_app.gui.shell.window import Window

    # Left to Python, a job's thread could be the one to destroy Qt objects, and that crashes.
    _collector = GarbageCollector(interval=0.25)
    window = Window()
    Faults(window.document, window.project.saver, window).install()
    Launch(window, paths, sample)
    window.show_as_left()
    # Qt's loop would swallow Ctrl+C. To die at once is safe, as every edit is on disk.
    signal.signal(signal.SIGINT, signal.SIG_DFL)
    return app.exec()


def _application() -> "QApplication":
    try:
        from PySide6.QtCore import QtMsgType, qInstallMessageHandler
        from PySide6.QtGui import QIcon
        from PySide6.QtWidgets import QApplication
    except ImportError as error:
        raise InputError(_lacking(error)) from error

    from aias_app.about import ICON, __version__

    said: list[str] = []

    def hear(kind: QtMsgType, _: object, text: str) -> None:
        said.append(text)
        if kind == QtMsgType.QtFatalMsg:
            _give_up(_why_no_window(said))

    qInstallMessageHandler(hear)
    app = QApplication(["aias"])
    qInstallMessageHandler(None)
    app.setApplicationName("AIAS")
    app.setOrganizationName("AIAS")
    app.setApplicationVersion(__version__)
    app.setDesktopFileName("aias")
    app.setWindowIcon(QIcon(str(ICON)))
    return app


def _give_up(message: str) -> NoReturn:
    """Qt aborts the process once a fatal message has been heard, so leave before that."""
    print(f"aias: {message}", file=sys.stderr, flush=True)
    os._exit(1)


def _why_no_window(said: list[str]) -> str:
    from PySide6.QtCore import QLibraryInfo

    if sys.platform != "linux" or os.environ.get("QT_QPA_PLATFORM", "xcb") != "xcb":
        return f"the window cannot open: {said[0].splitlines()[0]}"
    display = os.environ.get("DISPLAY") or os.environ.get("WAYLAND_DISPLAY")
    if display:
        # Qt blames xcb-cursor whatever the cause. The loader knows which library it lacks.
        plugins = QLibraryInfo.path(QLibraryInfo.LibraryPath.PluginsPath)
        try:
            ctypes.CDLL(f"{plugins}/platforms/libqxcb.so")
        except OSError as error:
            return _lacking(error.__cause__ or error)  # PyInstaller wraps the loader's error
    return (
        f"{f'the display {display} does not answer' if display else 'there is no display'}, so the "
        "window cannot open. Start AIAS from a desktop, or connect with ssh -X. "
        "The commands in aias --help need no display."
    )


def _lacking(error: BaseException) -> str:
    if library := re.match(r"(\S+\.so[.\d]*): cannot open", str(error)):
        return (
            f"the window needs the system library {library[1]}. "
            f"On Debian or Ubuntu, run: sudo apt install {_DEBIAN}"
        )
    return f"Qt cannot be loaded ({error}). Install AIAS again."
