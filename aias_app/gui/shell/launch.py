"""What follows the first sight of the window: loading its parts, and opening what was asked for."""

import gc
from collections import deque
from collections.abc import Callable
from functools import partial
from pathlib import Path

from PySide6.QtCore import QEvent, QObject, QTimer
from PySide6.QtGui import QFileOpenEvent
from PySide6.QtWidgets import QApplication

from aias_app.gui.shell.pages import PAGES
from aias_app.gui.shell.window import Window


class Launch(QObject):
    """One step at each turn of the event loop, from the window's first painting on."""

    def __init__(self, window: Window, paths: list[Path], sample: str | None) -> None:
        super().__init__(window)
        self._window = window
        self._steps: deque[Callable[[], object]] = deque([window.install_parts])
        self._steps += [partial(window.pages.page, name) for name in PAGES]
        # The modules and widgets made so far are for good, and to walk them stalls a drag.
        self._steps += [gc.freeze, window.project.offer_drafts]
        if sample:
            self._steps.append(partial(window.project.open_sample, sample))
        self._steps.append(partial(window.open_paths, paths))
        self._timer = QTimer(self)
        self._timer.timeout.connect(self._step)
        window.installEventFilter(self)
        # macOS sends the file that was double-clicked as an event, and not as an argument.
        if QApplication.platformName() == "cocoa" and (app := QApplication.instance()):
            app.installEventFilter(self)

    @property
    def done(self) -> bool:
        return not self._steps

    def eventFilter(self, watched: QObject, event: QEvent) -> bool:
        if isinstance(event, QFileOpenEvent):
            self._steps.append(partial(self._window.open_paths, [Path(event.file())]))
            self._timer.start()
        elif watched is self._window and event.type() == QEvent.Type.Paint:
            watched.removeEventFilter(self)
            self._timer.start()
        return False

    def _step(self) -> None:
        if self._steps:
            self._steps.popleft()()
        else:
            self._timer.stop()
