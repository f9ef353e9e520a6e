import csv

import numpy as np
import pytest
from cohort import PEOPLE, RECORDS, cohort
from PySide6.QtCore import QPoint, Qt, QTimer
from PySide6.QtTest import QTest
from PySide6.QtWidgets import QApplication, QFileDialog, QMessageBox

from aias_app.cli.main import main
from aias_app.gui.results.exports import SUMMARIES
from aias_app.report import page as report_page
from aias_app.study.editing import edits
from aias_app.study.editing.covariates import remove_covariates
from aias_app.study.project.file import write_project

LEFT = Qt.MouseButton.LeftButton


class Bench:
    """The Results page of a real window."""

    def __init__(self, window, qtbot, monkeypatch):
        self.window, self.document, self.qtbot = window, window.document, qtbot
        self._monkeypatch = monkeypatch

    def begin(self, study):
        self.document.edit("Add", lambda _: study)
        self.page = self.window.pages.turn_to("Results")
        self.source = self.page.source
        self.settle()

    def settle(self):
        QApplication.processEvents()
        self.document.jobs.wait()
        self.qtbot.waitUntil(lambda: not self.source.busy, timeout=60_000)
        self.document.jobs.wait()
        self.qtbot.wait(30)

    def click(self, widget, at=None):
        QTest.mouseClick(widget, LEFT, pos=at or widget.rect().center())
        self.settle()

    def turn_to(self, name):
        tabs = self.page.tabs
        index = [tabs.tabText(k) for k in range(tabs.count())].index(name)
        self.click(tabs, tabs.tabRect(index).center())
        return self.page.tab(name)

    def choose(self, box, text):
        """From its list: typed letters are a new search each, if the machine is slow."""
        box.showPopup()
        for key in (Qt.Key.Key_Home, *[Qt.Key.Key_Down] * box.findText(text), Qt.Key.Key_Return):
            QTest.keyClick(box.view(), key)
        assert box.currentText() == text
        self.settle()

    def answer(self, path):
        for dialog in ("getOpenFileName", "getSaveFileName"):
            self._monkeypatch.setattr(QFileDialog, dialog, lambda *_: (str(path), ""))


def when_modal(act):
    QTimer.singleShot(0, lambda: act(QApplication.activeModalWidget()))


def press(text):
    def act(box: QMessageBox):
        QTest.mouseClick(next(each for each in box.buttons() if each.text() == text), LEFT)

    when_modal(act)


@pytest.fixture
def bench(window, qtbot, monkeypatch):
    return Bench(window, qtbot, monkeypatch)


def test_the_table_sorts_filters_follows_edits_and_opens_a_row(bench):
    bench.begin(cohort())
    tab = bench.page.tab("Table")
    names, header = [each.name for each in tab.rows.columns], tab.table.horizontalHeader()
    at = QPoint(header.sectionViewportPosition(names.index("age")) + 15, 8)
    bench.click(header.viewport(), at)
    bench.click(header.viewport(), at)
    QTest.keyClicks(tab.filter, "left, visit = 2")
    bench.settle()
    assert (tab.rows.rowCount(), tab.rows.cell(0, 0)) == (12, "p03_2_left")

    bench.document.edit("Exclude", edits.update_specimens, "p03_2_left", absence="excluded")
    bench.settle()
    names = [each.name for each in tab.rows.columns]
    assert [tab.rows.cell(0, names.index(k)) for k in ("status", "mode_1")] == ["excluded", ""]
    assert "No reason given" in tab.counts.toPlainText()

    second = tab.table.visualRect(tab.rows.index(1, 0)).center()
    bench.click(tab.table.viewport(), second)
    QTest.mouseDClick(tab.table.viewport(), LEFT, pos=second)
    assert (bench.window.pages.name, bench.document.current) == ("Annotate", tab.rows.cell(1, 0))


def test_a_table_is_attached_tested_drawn_and_reported(bench, tmp_path, monkeypatch):
    study = cohort()
    bench.begin(remove_covariates(study, list(study.covariates)))
    lines = [f"{p};{('no', 'yes')[k % 2]};{k},5;{RECORDS[p]}" for k, p in enumerate(PEOPLE)]
    (tmp_path / "t.csv").write_text("\n".join(["ID;ill;age;record", *lines[1:], "stray;no;1;1"]))
    bench.answer(tmp_path / "t.csv")
    bench.page.covariates.attach.trigger()
    bench.settle()
    assert "Nobody here is named stray" in " ".join(bench.window.notices.texts)

    tab, question = bench.turn_to("Shape"), bench.page.question
    assert tab.scores.view.chart.ramp.limits == (1.5, 11.5)
    bench.choose(question.by, "ill")
    assert set(tab.means.view.chart.legend) == {"no (20)", "yes (24)"}
    ellipse = tab.scores.view.chart.legend["yes"].points
    bench.choose(tab.region, "Hulls")
    assert len(tab.scores.view.chart.legend["yes"].points) < len(ellipse)

    question.held.popup(QPoint())
    age = next(each for each in question.held.actions() if each.text() == "age")
    bench.click(question.held, question.held.actionGeometry(age).center())
    assert "of 11 subjects, with age held equal" in tab.outcome.text()
    bench.click(question.reported, QPoint(8, question.reported.height() // 2))

    def retitle(dialog):
        dialog.fields[0].selectAll()
        QTest.keyClicks(dialog.fields[0], "Figure <one>")
        QTest.keyClick(dialog.fields[0], Qt.Key.Key_Return)

    when_modal(retitle)
    tab.scores.rename.trigger()
    bench.settle()
    assert tab.scores.heading.text() == tab.scores.printed().title == "Figure <one>"
    assert "Odds ratio" in bench.turn_to("Effects").sheet.toPlainText()
    assert "of 44 rightly" in bench.turn_to("Classification").sheet.toPlainText()
    bench.choose(question.by, "size")

    monkeypatch.setattr(report_page, "picture", lambda *_: b"")
    bench.answer(tmp_path / "report.html")
    press(SUMMARIES)
    bench.page.exports.report.trigger()
    bench.settle()
    text = (tmp_path / "report.html").read_text(encoding="utf-8")
    assert "By ill" in text
    assert "By size" not in text
    assert 'alt="Figure &lt;one&gt;"' in text

    write_project(tmp_path / "study.aias", bench.document.study)
    assert main(["results", str(tmp_path / "study.aias"), f"--out={tmp_path / 'out'}"]) == 0
    assert (tmp_path / "out/report.html").read_text(encoding="utf-8") == text


def test_an_export_from_another_step_is_of_the_project_as_it_now_is(bench, tmp_path):
    bench.begin(cohort())
    bench.window.pages.turn_to("Annotate")
    bench.document.edit("Remove", edits.remove_specimens, "p00_1_left")
    bench.answer(tmp_path / "table.csv")
    bench.page.exports.long.trigger()
    bench.settle()
    rows = list(csv.DictReader((tmp_path / "table.csv").read_text().splitlines()))
    assert len(rows) == 47
    assert np.mean([float(row["mode_1"]) for row in rows]) == pytest.approx(0, abs=1e-9)


def test_with_too_few_specimens_there_is_a_table_and_a_reason(bench):
    study = cohort()
    bench.begin(edits.remove_specimens(study, list(study.specimens)[2:]))
    assert bench.page.tab("Table").rows.rowCount() == 2
    assert "no shape model" in bench.turn_to("Shape").scores.note.text()
    assert "no shape model" in bench.turn_to("Effects").sheet.toPlainText()
