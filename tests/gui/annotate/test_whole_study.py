"""From synthetic films, through a blind second reading, to the table and the report."""

import csv
import re

import numpy as np
import PIL.Image
import pytest
from dropping import drop_on
from PySide6.QtCore import Qt, QTimer
from PySide6.QtTest import QTest
from PySide6.QtWidgets import QAbstractButton, QApplication, QFileDialog, QInputDialog

from aias_app.formats.tabular.tables import write_points
from aias_app.report import page as report_page

LEFT, PLAIN = Qt.MouseButton.LeftButton, Qt.KeyboardModifier.NoModifier
PEOPLE = 9


def arch(person, count):
    """Every other person's is tall. Each is wider than the last."""
    turn, radius = np.linspace(0, np.pi, count), 70 + 8 * person
    height = radius * (1.4 if person % 2 else 0.9) + 2 * (person % 3)
    return np.stack([200 + radius * np.cos(turn), 300 - height * np.sin(turn)], 1)


class User:
    def __init__(self, bench, qtbot, monkeypatch):
        self.bench, self.window, self._qtbot, self._patch = bench, bench.window, qtbot, monkeypatch

    def wait(self):
        for _ in range(2):
            self.window.document.jobs.wait()
            self._qtbot.wait(20)

    def drop(self, path):
        drop_on(self.window, path)
        self.wait()
        for dialog in self.bench.dialogs:
            QTest.mouseClick(dialog.confirm, LEFT)
            self.wait()

    def click(self, text, within=None):
        buttons = (within or self.window).findChildren(QAbstractButton)
        [button] = (each for each in buttons if each.isVisible() and each.text() == text)
        QTest.mouseClick(button, LEFT)
        self.wait()

    def turn_to(self, tabs, name):
        index = [tabs.tabText(k) for k in range(tabs.count())].index(name)
        QTest.mouseClick(tabs, LEFT, pos=tabs.tabRect(index).center())
        self.wait()

    def results(self, tab):
        self.turn_to(self.window.pages.tabs, "Results")
        page = self.window.pages.page("Results")
        self.turn_to(page.tabs, tab)
        self._qtbot.waitUntil(lambda: page.source.current and not page.source.busy, timeout=60_000)
        return page

    def will_choose(self, path):
        for dialog in ("getOpenFileName", "getSaveFileName"):
            self._patch.setattr(QFileDialog, dialog, lambda *_: (str(path), ""))

    def will_type(self, text):
        for dialog in ("getText", "getItem"):
            self._patch.setattr(QInputDialog, dialog, lambda *_: (text, True))

    def trace(self, film, slip=0):
        """Each film's grey tells whose it is, also where its name is hidden."""
        document = self.window.document
        with PIL.Image.open(document.study.films[film].path) as picture:
            person = picture.getpixel((0, 0))
        document.select_film(film)
        self.bench.settle()
        self.bench.press("T")
        self.bench.click(*arch(person, 9) + slip, shift=True)
        self.bench.press("Return")


def test_a_whole_study(bench, qtbot, monkeypatch, tmp_path):
    user, document, folder = User(bench, qtbot, monkeypatch), bench.document, tmp_path / "films"
    for person in range(PEOPLE):
        if person:
            write_points(folder / f"p{person}.csv", arch(person, 40))
        folder.mkdir(exist_ok=True)
        PIL.Image.new("L", (400, 400), person).save(folder / f"p{person}.png")
    rows = [f"p{k},{('low', 'tall')[k % 2]},{8_100_200 + k}" for k in range(PEOPLE)]
    (tmp_path / "people.csv").write_text("\n".join(["id,build,record", *rows]))

    user.drop(folder)
    user.trace("p0")
    document.select("p8")
    user.will_type("Implant")
    bench.press("X")
    user.will_choose(project := tmp_path / "study.aias")
    bench.press("Ctrl+S")
    user.wait()

    page = user.results("Readers")
    user.will_choose(package := tmp_path / "second.aiasreading")
    user.click(page.tab("Readers").readers.sampling.draw.iconText())
    bench.dialog.count.selectAll()
    QTest.keyClicks(bench.dialog.count, "4")
    QTest.keyClick(bench.dialog.count, Qt.Key.Key_Return)
    user.wait()
    user.click("Read it now")
    assert (len(document.study.films), document.study.specimens) == (4, {})
    for film in list(document.study.films):
        user.trace(film, slip=2)

    user.drop(project)
    user.results("Readers")
    user.will_choose(package)
    user.will_type("Second")
    user.click(page.tab("Readers").readers.sampling.merge.iconText())
    assert sum(len(each.readings) == 2 for each in document.study.specimens.values()) == 4

    user.will_choose(tmp_path / "people.csv")
    user.click("Attach table…")
    qtbot.waitUntil(lambda: "build" in page.source.table.columns, timeout=60_000)
    user.results("Classification")
    assert page.source.analysis.shape.classification.right == 8

    user.will_choose(tmp_path / "table.csv")
    page.exports.long.trigger()
    user.wait()
    table = list(csv.DictReader((tmp_path / "table.csv").read_text().splitlines()))
    assert [(row["origin"], row["reason"]) for row in table[::8]] == [
        ("by hand", ""),
        ("imported", "Implant"),
    ]

    monkeypatch.setattr(report_page, "picture", lambda *_: b"")  # drawing takes most of the time
    user.will_choose(tmp_path / "report.html")
    QTimer.singleShot(0, lambda: user.click("Summaries only", QApplication.activeModalWidget()))
    user.click("Report…")
    text = (tmp_path / "report.html").read_text(encoding="utf-8")
    titles = [title.partition(":")[0] for title in re.findall(r"<h2.*?>(.*?)</h2>", text)]
    assert titles == [
        "Counts",
        "Measurements",
        "Modes",
        "Agreement",
        "By build",
        "Methods",
        "References",
    ]
    assert "8 of 9 specimens analysed" in text
    assert "Shrout PE" in text
    assert float(
        re.search(r"Size.*?(\d\.\d{3})<", text.partition("ICC")[2], re.S)[1]
    ) == pytest.approx(1, abs=0.01)
