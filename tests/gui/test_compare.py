import csv
from dataclasses import replace

import pytest
from PySide6.QtCore import QPoint, Qt
from PySide6.QtTest import QTest
from PySide6.QtWidgets import QApplication, QFileDialog

from aias_app.cli.main import main
from aias_app.curves.polyline import resample
from aias_app.curves.synthetic.kinds import KINDS
from aias_app.formats.tabular.tables import write_marks
from aias_app.report import comparison_report as report
from aias_app.study.editing import edits, review
from aias_app.study.project.file import read_project
from aias_app.study.state.specimen import Specimen
from aias_app.study.state.study import Study

CURVES = KINDS["letter_g"](8, 1)
LEFT = Qt.MouseButton.LeftButton


class Bench:
    """The Compare page of a real window, on a few letters."""

    def __init__(self, window, qtbot, monkeypatch):
        self.window, self.document, self._qtbot = window, window.document, qtbot
        self._monkeypatch = monkeypatch
        study = edits.add_specimens(Study(), map(Specimen.of, CURVES))
        self.document.edit("Add", lambda _: study)
        self.page = window.pages.turn_to("Compare")
        self.lab, self.list = self.page.lab, self.page.runs.list
        self.settle()

    def settle(self):
        for _ in range(2):
            QApplication.processEvents()
            self.document.jobs.wait()
            self._qtbot.wait(25)

    def click(self, widget, at=None):
        QTest.mouseClick(widget, LEFT, pos=at or widget.rect().center())
        self.settle()

    def choose(self, *methods):
        for key, box in self.page.choices.methods.items():
            box.setChecked(key in methods)

    def run(self, *methods):
        self.choose(*methods)
        self.click(self.page.run_button)

    def tab(self, tabs, name):
        index = [tabs.tabText(k) for k in range(tabs.count())].index(name)
        self.click(tabs, tabs.tabRect(index).center())

    def turn_to(self, name):
        self.tab(self.page.tabs, name)
        return self.page.view(name)

    def pick(self, row):
        self.click(self.list.viewport(), self.list.visualItemRect(self.list.item(row)).center())

    def answer(self, path):
        for dialog in ("getOpenFileName", "getSaveFileName"):
            self._monkeypatch.setattr(QFileDialog, dialog, lambda *_: (str(path), ""))

    @property
    def shown(self):
        return [run.name for run in self.lab.comparison.runs] if self.lab.comparison else []

    @property
    def notices(self):
        return " ".join(self.window.notices.texts)


@pytest.fixture
def bench(window, qtbot, monkeypatch):
    return Bench(window, qtbot, monkeypatch)


def legend(panel):
    return {layer.name for layer in panel.view.chart.layers} - {""}


def test_a_researcher_compares_looks_and_exports(bench, tmp_path):
    bench.run("mdl", "hand-built", "arc-length")
    names = {"MDL", "Hand-built", "Arc length"}
    assert set(bench.document.study.runs) == names
    assert "best by landmark error" in bench.page.view("Ranking").sheet.toPlainText()

    quality = bench.turn_to("Quality")
    assert all(legend(panel) == names for panel in quality.panels)
    bench.tab(quality.left_out.tabs, "Strict")
    assert quality.left_out.view.chart.title.endswith("strict")
    assert legend(quality.left_out) == names
    bench.answer(tmp_path / "strict.svg")
    quality.left_out.export.trigger()
    bench.settle()
    assert "Hand-built" in (tmp_path / "strict.svg").read_text(encoding="utf-8")

    assert "Mode 1" in bench.turn_to("Modes").sheet.toPlainText()
    marks = bench.turn_to("Marks")
    plot = marks.panels[2].view.plot
    bench.click(plot.viewport(), plot.to_screen(plot.picture.chart.layers[0].points[3, 0]))
    assert bench.document.current == CURVES[3].name
    assert all(panel.view.chart.title.endswith(CURVES[3].name) for panel in marks.panels[:2])

    for action, name in (
        (bench.page.exports.report, "a.html"),
        (bench.page.exports.table, "a.csv"),
    ):
        bench.answer(tmp_path / name)
        action.trigger()
        bench.settle()
    assert "Strict leave-one-out" in (tmp_path / "a.html").read_text(encoding="utf-8")
    assert len((tmp_path / "a.csv").read_text().splitlines()) == 4


def test_runs_are_hidden_renamed_repeated_and_removed(bench, qtbot):
    bench.run("mdl", "arc-length")
    row = bench.list.visualItemRect(bench.list.item(1))
    bench.click(bench.list.viewport(), QPoint(row.left() + 10, row.center().y()))
    assert bench.shown == ["MDL"]

    bench.pick(0)
    bench.page.runs.rename.trigger()
    QTest.keyClicks(QApplication.focusWidget(), "<b>Mine")
    QTest.keyClick(QApplication.focusWidget(), Qt.Key.Key_Return)
    bench.settle()
    assert bench.shown == ["<b>Mine"]
    assert "<b>Mine" in bench.page.view("Ranking").sheet.toPlainText()

    bench.pick(0)
    with qtbot.waitSignal(bench.document.said) as said:
        bench.page.runs.again.trigger()
    assert said.args == ["<b>Mine gave exactly the same marks."]
    bench.settle()
    bench.pick(0)
    bench.page.runs.remove.trigger()
    bench.settle()
    assert bench.shown == []
    bench.document.undo()
    bench.settle()
    assert bench.shown == ["<b>Mine"]


def test_an_edit_outdates_the_runs_until_it_is_undone_or_they_run_again(bench):
    bench.run("mdl")
    bench.document.edit("Exclude", review.set_absent, CURVES[0].name, "excluded")
    bench.settle()
    assert bench.shown == []
    assert not bench.page.exports.report.isEnabled()
    bench.document.undo()
    bench.settle()
    assert bench.shown == ["MDL"]
    bench.document.redo()
    bench.settle()
    bench.click(bench.page.runs.renew)
    assert len(bench.lab.comparison.specimens) == 7


def test_stop_keeps_the_finished_runs_and_empties_the_queue(bench):
    bench.choose("mdl", "mdl-classic")
    bench.page.run.trigger()
    bench.choose("arc-length")
    bench.lab.changed.connect(
        lambda: len(bench.lab.queue) == 2 and bench.shown and bench.page.stop.trigger()
    )
    bench.click(bench.page.run_button)
    assert list(bench.document.study.runs) == ["MDL"]
    assert not (bench.lab.queue or bench.lab.busy)


def test_other_settings_add_runs_and_a_collapsed_one_is_flagged(bench):
    bench.run("mdl")
    bench.page.choose.trigger()
    guard = bench.page.choices.form.guard
    bench.click(guard, QPoint(8, guard.height() // 2))
    bench.run("mdl")
    assert bench.shown == ["MDL", "MDL, no guard"]
    assert (
        "Not ranked: the marks of “MDL, no guard”" in bench.page.view("Ranking").sheet.toPlainText()
    )


def test_one_click_runs_an_experiment_and_judges_its_claims(bench):
    bench.run("mdl")
    paper = bench.turn_to("The paper")
    bench.click(paper.buttons["compactness"])
    assert bench.shown == [f"{name}, 500 marks" for name in ("AIAS", "Hand-built", "Arc length")]
    assert len(paper.sheet.table.rows) == 4
    before = dict(bench.document.study.runs)
    bench.click(paper.buttons["compactness"])
    assert bench.document.study.runs == before


def test_runs_and_imported_marks_are_kept_in_the_project(bench, tmp_path, monkeypatch):
    names = [curve.name for curve in CURVES]
    write_marks(tmp_path / "theirs.csv", names, [resample(c.points, 128) for c in CURVES])
    write_marks(tmp_path / "short.csv", names[1:], [resample(c.points, 128) for c in CURVES[1:]])
    for name in ("theirs.csv", "short.csv"):
        bench.answer(tmp_path / name)
        bench.page.marks.trigger()
        bench.settle()
    assert f"no marks for {names[0]}" in bench.notices
    bench.document.edit("Set", edits.set_settings, replace(Study().settings, use_landmarks=False))
    bench.run("arc-length")
    ours, theirs = bench.lab.comparison.table()
    assert ours["landmark_error"] == pytest.approx(theirs["landmark_error"])

    bench.answer(tmp_path / "letters.aias")
    bench.window.project.save()
    bench.window.project.saver.flush()
    for name, run in read_project(tmp_path / "letters.aias").runs.items():
        kept = bench.document.study.runs[name]
        assert (run.settings, run.positions[0].tolist()) == (
            kept.settings,
            kept.positions[0].tolist(),
        )
    monkeypatch.setattr(report, "write_page", lambda *arguments: None)
    command = [
        "compare",
        str(tmp_path / "letters.aias"),
        "--method=arc-length",
        f"--out={tmp_path}",
    ]
    assert main(command) == 0
    [row] = csv.DictReader((tmp_path / "comparison.csv").read_text().splitlines())
    assert float(row["landmark_error"]) == pytest.approx(ours["landmark_error"])


def test_with_too_few_curves_nothing_can_be_run(bench):
    bench.document.edit("Remove", edits.remove_specimens, [curve.name for curve in CURVES[2:]])
    bench.settle()
    assert not bench.page.run_button.isEnabled()
    assert "needs 3 finished curves" in bench.page.absence.text()
