import numpy as np
import PIL.Image
import pytest
from PySide6.QtCore import QPoint, QPointF, Qt
from PySide6.QtGui import QKeySequence
from PySide6.QtTest import QTest
from PySide6.QtWidgets import QApplication, QDialog

from aias_app.study.editing import edits

from making import traced

LEFT, PLAIN = Qt.MouseButton.LeftButton, Qt.KeyboardModifier.NoModifier


class Bench:
    """The Annotate page of a real window. Places are in the image; events go through the window."""

    def __init__(self, window, folder):
        self.window, self.document, self.folder = window, window.document, folder
        self.page = window.pages.page("Annotate")
        self.canvas, self.editor = self.page.canvas, self.page.editor

    @staticmethod
    def rim(degrees, radius=120.0):
        """Points round the middle of the disc, by default on its edge."""
        angles = np.radians(degrees)
        return 200 + radius * np.stack([np.cos(angles), np.sin(angles)], axis=-1)

    @staticmethod
    def radii(points):
        return np.hypot(*(np.reshape(points, (-1, 2)) - 200).T)

    @staticmethod
    def disc():
        y, x = np.mgrid[:400, :400] - 200
        noise = np.random.default_rng(0).normal(0, 500, x.shape)
        return (10_000 + 20_000 * np.clip(120.5 - np.hypot(x, y), 0, 1) + noise).astype(np.uint16)

    @property
    def specimen(self):
        return self.document.specimen

    @property
    def outline(self):
        return self.document.outline

    @property
    def dialogs(self):
        return [each for each in self.window.findChildren(QDialog) if each.isVisible()]

    @property
    def dialog(self):
        [dialog] = self.dialogs
        return dialog

    def add_films(self, *names):
        for name in names:
            PIL.Image.fromarray(self.disc()).save(self.folder / f"{name}.png", compress_level=0)
        self.open(*(self.folder / f"{name}.png" for name in names))

    def open(self, *paths):
        self.document.edit("Add", edits.add_films, paths)
        self.document.select_film(edits.film_ids(self.document.study)[paths[0]])
        self.settle()

    def add_arc(self, name="arc", degrees=range(0, 271, 30), **fields):
        fields = {"smooth": True, "film": self.document.film, **fields}
        outline = traced(name, self.rim(list(degrees)), **fields)
        self.document.edit("Add", edits.add_specimens, [outline])
        self.document.select(name)
        self.settle()

    def settle(self):
        self.window.pages.turn_to("Annotate")
        for _ in range(2):
            self.document.jobs.wait()
            QApplication.processEvents()
        self.window.activateWindow()
        assert QTest.qWaitForWindowActive(self.window)
        self.canvas.setFocus()

    def spot(self, point):
        return QPointF(*self.canvas.viewport.to_screen(point)).toPoint()

    def mouse(self, event, point, button=LEFT, shift=False):
        modifier = Qt.KeyboardModifier.ShiftModifier if shift else PLAIN
        event(self.window.windowHandle(), button, modifier, self._in_window(point))
        QApplication.processEvents()

    def move(self, point):
        QTest.mouseMove(self.window.windowHandle(), self._in_window(point))
        QApplication.processEvents()

    def click(self, *points, **how):
        for point in points:
            self.move(point)
            self.mouse(QTest.mouseClick, point, **how)

    def double_click(self, point):
        self.move(point)
        self.mouse(QTest.mouseDClick, point)

    def drag(self, start, end, release=True, **how):
        first, last = self.spot(start), self.spot(end)
        self.mouse(QTest.mousePress, first, **how)
        for share in (0.5, 1):
            self.move(first + (last - first) * share)
        if release:
            self.mouse(QTest.mouseRelease, last, **how)

    def press(self, *keys):
        for key in keys:
            QTest.keySequence(self.window.windowHandle(), QKeySequence(key))
            QApplication.processEvents()

    def choose(self, point, text):
        """From the menu of a right click."""
        self.click(point, button=Qt.MouseButton.RightButton)
        menu = QApplication.activePopupWidget()
        [entry] = [each for each in menu.actions() if each.text() == text]
        QTest.mouseClick(menu, LEFT, pos=menu.actionGeometry(entry).center())
        self.settle()

    def answer(self, text):
        """Type into the open dialog, and confirm it."""
        dialog = self.dialog
        QTest.keyClicks(dialog.focusWidget(), text)
        QTest.keyClick(dialog.focusWidget(), Qt.Key.Key_Return)
        self.settle()

    def grey(self, point):
        return self.canvas.grab().toImage().pixelColor(self.spot(point)).red()

    def _in_window(self, point):
        return self.canvas.mapTo(
            self.window, point if isinstance(point, QPoint) else self.spot(point)
        )


@pytest.fixture
def bench(window, tmp_path):
    return Bench(window, tmp_path)
