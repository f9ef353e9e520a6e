import threading
from dataclasses import replace

import pytest
from PySide6.QtCore import Qt
from PySide6.QtTest import QTest
from PySide6.QtWidgets import QFileDialog, QPushButton

from aias_app.curves.synthetic.femur import femurs
from aias_app.gui.modelling import work
from aias_app.study.build import search
from aias_app.study.editing import edits
from aias_app.study.state.specimen import Specimen
from aias_app.study.state.study import Study


class Desk:
    """The Model page of a real window."""

    def __init__(self, window, qtbot, monkeypatch, folder):
        self.window, self.document, self.folder = window, window.document, folder
        self.page = page = window.pages.page("Model")
        self.builder, self.board, self.bar = page.builder, page.board, page.bar
        self.wait_until, self._monkeypatch = qtbot.waitUntil, monkeypatch

    @staticmethod
    def outlines(count=10, seed=1, kind=femurs):
        return [Specimen.of(replace(curve, landmarks={})) for curve in kind(count, seed)]

    @property
    def result(self):
        return self.document.result

    @property
    def notices(self):
        return " ".join(self.window.notices.texts)

    def open(self, outlines=None, **settings):
        study = edits.add_specimens(Study(), self.outlines() if outlines is None else outlines)
        self.document.reset(edits.set_settings(study, replace(study.settings, **settings)))
        self.settle()

    def settle(self):
        def settled():
            drawn = self.board.drawn or not self.board.isVisible()
            return drawn and not (self.document.jobs.running or self.builder.waiting)

        self.wait_until(settled, timeout=30_000)
        QTest.qWait(1)
        self.wait_until(settled)

    def click(self, widget, **where):
        assert widget.isVisible()
        QTest.mouseClick(widget, Qt.MouseButton.LeftButton, **where)

    def choose(self, combo, text):
        combo.showPopup()
        combo.view().setCurrentIndex(combo.model().index(combo.findText(text), 0))
        QTest.keyClick(combo.view(), Qt.Key.Key_Return)
        assert combo.currentText() == text
        self.settle()

    def answer(self, text):
        """Press a notice's button."""
        buttons = self.window.notices.findChildren(QPushButton)
        QTest.qWait(1)
        self.click(next(each for each in buttons if each.text() == text and each.isVisible()))
        self.settle()

    def export(self, action, name):
        path = self.folder / name
        self._monkeypatch.setattr(QFileDialog, "getSaveFileName", lambda *_: (str(path), ""))
        action.trigger()
        self.settle()
        return path

    def hold_search(self, after=2):
        """The next search waits after some steps until the event is set, as a long one would."""
        go = threading.Event()

        def held(curves, settings):
            for step, snapshot in enumerate(search(curves, settings)):
                if step == after:
                    go.wait(20)
                yield snapshot

        self._monkeypatch.setattr(work, "search", held)
        return go


@pytest.fixture
def desk(window, qtbot, monkeypatch, tmp_path):
    return Desk(window, qtbot, monkeypatch, tmp_path)
