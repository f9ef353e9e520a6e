"""Remake the manual's screenshots under docs/images, from the synthetic samples alone.

python docs/screenshots.py

It needs no display, and leaves your own settings and drafts alone.
"""

import os
import tempfile
from collections.abc import Callable
from pathlib import Path

from PIL import Image
from PySide6.QtCore import QSettings
from PySide6.QtGui import QKeySequence
from PySide6.QtTest import QTest
from PySide6.QtWidgets import QApplication

from aias_app.gui.controls import theme
from aias_app.gui.shell.window import Window

FOLDER = Path(__file__).with_name("images")
SIZE = 1366, 710


def model(window: Window) -> None:
    window.project.open_sample("femurs")
    settle(window)
    window.document.select(())


def compare(window: Window) -> None:
    window.project.open_sample("hands")
    settle(window)
    window.pages.turn_to("Compare")
    press(window, "Ctrl+R")


def annotate(window: Window) -> None:
    theme.set_mode("Dark")
    window.project.open_sample("hips")
    press(window, "Shift+A")
    settle(window)
    for key in list(window.notices.notices):
        window.document.dismiss(key)
    window.document.select("hip_08_right")


def press(window: Window, keys: str) -> None:
    settle(window)
    QTest.keySequence(window.windowHandle(), QKeySequence(keys))


def settle(window: Window) -> None:
    """Until jobs, and those that timers start after them, have ended and all is drawn."""
    for _ in range(3):
        window.document.jobs.wait()
        QTest.qWait(300)


def photograph(scene: Callable[[Window], None]) -> None:
    theme.set_mode("Light")
    window = Window()
    window.resize(*SIZE)
    window.show()
    window.activateWindow()
    scene(window)
    window.statusBar().hide()
    settle(window)
    path = FOLDER / f"{scene.__name__}.png"
    window.grab().save(str(path))
    picture = Image.open(path).convert("RGB")
    if not window.document.film:  # a palette saves two thirds of the room, but would band a film
        picture = picture.quantize(method=Image.Quantize.MAXCOVERAGE, kmeans=4)
    picture.save(path, optimize=True)
    window.hide()
    print(f"{path}: {path.stat().st_size / 1000:.0f} kB")


def main() -> None:
    with tempfile.TemporaryDirectory() as home:
        os.environ.update(AIAS_HOME=home, QT_QPA_PLATFORM="offscreen")
        QSettings.setDefaultFormat(QSettings.Format.IniFormat)
        QSettings.setPath(QSettings.Format.IniFormat, QSettings.Scope.UserScope, home)
        QApplication([]).setOrganizationName("AIAS")
        FOLDER.mkdir(exist_ok=True)
        for scene in (model, compare, annotate):
            photograph(scene)


if __name__ == "__main__":
    main()
