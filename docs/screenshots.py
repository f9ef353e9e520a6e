"""Remake the manual's screenshots under docs/images, from the synthetic samples alone.

python docs/screenshots.py

It needs no display, and leaves your own settings and drafts alone. It needs the pretrained weights.
"""

import os
import tempfile
from collections.abc import Callable
from dataclasses import replace
from pathlib import Path

from PIL import Image, ImageOps
from PySide6.QtCore import QSettings
from PySide6.QtGui import QAction
from PySide6.QtTest import QTest
from PySide6.QtWidgets import QApplication

from aias_app.curves.synthetic.femur import femurs_with_geometry
from aias_app.gui.controls import theme
from aias_app.gui.shell.window import Window
from aias_app.study.editing import edits
from aias_app.study.state.report_plan import Question
from aias_app.study.state.specimen import Specimen
from aias_app.study.state.study import Study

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
    choose(window, "Run methods")


def results(window: Window) -> None:
    specimens = [
        replace(Specimen.of(curve), group="cam" if truth.alpha_angle > 60 else "control")
        for curve, truth in femurs_with_geometry(80, seed=1)
    ]
    window.document.reset(edits.add_specimens(Study(), specimens))
    page = window.pages.turn_to("Results")
    page.turn_to("Shape")
    settle(window)
    page.source.ask(Question("group"))


def annotate(window: Window) -> None:
    theme.set_mode("Dark")
    window.project.open_sample("hips")
    choose(window, "Trace all remaining")
    choose(window, "Review, least confident first")
    for key in list(window.notices.notices):
        window.document.dismiss(key)


def choose(window: Window, entry: str) -> None:
    settle(window)
    actions = {each.text().replace("&", ""): each for each in window.findChildren(QAction)}
    actions[entry].trigger()


def settle(window: Window) -> None:
    """Until jobs, and those that timers start after them, have ended and all is drawn."""
    for _ in range(3):
        window.document.jobs.wait()
        QTest.qWait(300)


def photograph(scene: Callable[[Window], None]) -> None:
    theme.set_mode("Light")
    window = Window()
    window.install_parts()
    window.resize(*SIZE)
    window.show()
    window.activateWindow()
    scene(window)
    window.statusBar().hide()
    settle(window)
    path = FOLDER / f"{scene.__name__}.png"
    window.grab().save(str(path))
    picture = Image.open(path).convert("RGB")
    if window.document.film:  # a palette would band it
        picture = ImageOps.posterize(picture, 6)
    else:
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
        for scene in (model, compare, results, annotate):
            photograph(scene)


if __name__ == "__main__":
    main()
