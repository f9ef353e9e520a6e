"""The Help menu: the manual, the keys and About."""

import platform
from functools import partial

from PySide6.QtCore import QObject, QSize, Qt, QUrl, qVersion
from PySide6.QtGui import QDesktopServices, QIcon, QKeySequence
from PySide6.QtWidgets import QMessageBox, QWidget

from aias_app.about import ICON, __version__
from aias_app.gui.controls.widgets import action, literal
from aias_app.gui.core.document import Document
from aias_app.gui.shell import manual
from aias_app.gui.shell.faults import log_path
from aias_app.gui.shell.menus import Menus

ABOUT = f"""AIAS {__version__}

Statistical shape models from traced outlines.

A research tool, not a medical device. Do not use it to diagnose or to treat.

Your images and curves stay on this computer."""


class Help(QObject):
    def __init__(self, document: Document, menus: Menus, window: QWidget) -> None:
        super().__init__(window)
        self._document, self._window = document, window
        self.manual: manual.Manual | None = None
        pages = [
            action(self, literal(title), partial(self.read, name))
            for name, title in manual.contents().items()
        ]
        for first in pages[:1]:
            first.setShortcut(QKeySequence("F1"))
        menus.add("Help", pages)
        log = action(self, "Error &log", self._show_log)
        menus.add("Help", [log, action(self, "&About AIAS", self.about)])

    def read(self, page: str) -> None:
        self.manual = self.manual or manual.Manual(self._window)
        self.manual.turn_to(page)
        self.manual.show()
        self.manual.raise_()
        self.manual.activateWindow()

    def about(self) -> None:
        box = QMessageBox(self._window)
        box.setAttribute(Qt.WidgetAttribute.WA_DeleteOnClose)
        box.setWindowTitle("About AIAS")
        box.setIconPixmap(QIcon(str(ICON)).pixmap(QSize(64, 64)))
        box.setText(ABOUT)
        box.setInformativeText(
            f"Built on Python {platform.python_version()} and Qt {qVersion()} (LGPL 3)."
        )
        box.open()

    def _show_log(self) -> None:
        if not log_path().exists():
            self._document.say("No error has been logged.")
        elif not QDesktopServices.openUrl(QUrl.fromLocalFile(log_path())):
            self._document.notify(f"The error log is {log_path()}.")
