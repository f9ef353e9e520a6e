"""From a traced study, through a blind reading, to the reading that counts."""

import csv
from dataclasses import replace

import numpy as np
import pytest
from PIL import Image
from PySide6.QtCore import Qt
from PySide6.QtWidgets import QFileDialog, QInputDialog, QToolButton

from aias_app.curves.synthetic.femur import femurs
from aias_app.curves.synthetic.kinds import KINDS
from aias_app.gui.readers.sampling import SampleDialog
from aias_app.study.editing import edits
from aias_app.study.project.file import read_project, write_project
from aias_app.study.state.specimen import Specimen
from aias_app.study.state.study import Study

from making import outline_of, traced

LEFT = Qt.MouseButton.LeftButton


@pytest.fixture
def project(tmp_path):
    """Each film's grey tells which it is."""
    for k in range(8):
        Image.new("L", (40, 40), k).save(tmp_path / f"hip{k}.png")
    study = edits.add_films(Study(), tmp_path.glob("*.png"))
    hips = [
        traced(f"hip{k}", curve.points, film=f"hip{k}", reader="A")
        for k, curve in enumerate(KINDS["femurs"](8, 2))
    ]
    write_project(tmp_path / "study.aias", edits.add_specimens(study, hips))
    return tmp_path / "study.aias"


def click(qtbot, parent, action):
    [tool] = (each for each in parent.findChildren(QToolButton) if each.defaultAction() is action)
    qtbot.mouseClick(tool, LEFT)


def readers_of(window, path):
    window.open_paths([path])
    window.document.jobs.wait()
    return window.pages.turn_to("Results").turn_to("Readers").readers


def test_a_blind_reading_goes_out_comes_back_and_is_judged(qtbot, window, project, monkeypatch):
    document, readers, first = window.document, readers_of(window, project), read_project(project)
    assert "read twice" in readers.message.text()
    package = project.with_name("out.aiasreading")
    monkeypatch.setattr(QFileDialog, "getSaveFileName", lambda *_: (str(package), ""))
    click(qtbot, readers, readers.sampling.draw)
    count = window.findChild(SampleDialog).count
    count.selectAll()
    qtbot.keyClicks(count, "5")
    qtbot.keyClick(count, Qt.Key.Key_Return)
    document.jobs.wait()
    window.notices.notices["blind"].buttons["Read it now"]()
    document.jobs.wait()
    assert (list(document.study.films), document.study.specimens) == (list("12345"), {})
    assert "This is a blind reading" in window.notices.notices["blind"].text

    offs = {}
    for off, film in enumerate(document.study.films.values(), 1):
        with Image.open(film.path) as picture:
            name = f"hip{picture.getpixel((0, 0))}"
        points = outline_of(first.specimens[name]).handles
        offs[name], points = off, points + np.array([2e-4 * 3**off, 0]) * points.std(0).max()
        document.edit("Trace", edits.add_specimens, [traced(film.id, points, film=film.id)])
    readers = readers_of(window, project)
    monkeypatch.setattr(QFileDialog, "getOpenFileName", lambda *_: (str(package), ""))
    monkeypatch.setattr(QInputDialog, "getText", lambda *_: ("B", True))
    click(qtbot, readers, readers.sampling.merge)
    qtbot.waitUntil(lambda: readers.figures.sheet.table is not None, timeout=60_000)
    assert readers.pair.currentText() == "A against B (5)"
    assert readers.figures.plot.printed().title == "Head diameter"
    monkeypatch.setattr(QFileDialog, "getSaveFileName", lambda *_: (f"{package}.csv", ""))
    click(qtbot, readers, readers.export)
    document.jobs.wait()
    rows = csv.DictReader(package.with_name("out.aiasreading.csv").read_text().splitlines())
    iccs = {row["measure"]: float(row["icc"]) for row in rows}
    assert min(iccs[name] for name in ("head_diameter", "size", "mode_1")) > 0.999

    with qtbot.waitActive(window):
        window.activateWindow()
    qtbot.mouseClick(readers.views, LEFT, pos=readers.views.tabRect(1).center())
    worst = readers.side_by_side.name
    assert offs[worst] == 5
    qtbot.keyClick(window, Qt.Key.Key_2)
    assert offs[readers.side_by_side.name] == 4
    assert document.study.specimens[worst].reading.reader == "B"
    qtbot.mouseClick(readers.side_by_side.buttons[0], LEFT)
    document.undo()
    assert document.study.specimens[worst].reading.reader == "A"


def test_without_a_shape_model_the_measurements_are_compared(window, qtbot):
    def read_twice(curve, scale):
        own, theirs = (Specimen.of(replace(curve, points=k * curve.points)) for k in (1, scale))
        return replace(own, readings=(own.reading, replace(theirs.reading, reader="B")))

    *curves, odd = (replace(each, landmarks={}) for each in femurs(4, 1))
    specimens = [
        *map(read_twice, curves, (1.01, 1.1, 1.02)),
        Specimen.of(replace(odd, closed=True)),
    ]
    window.document.edit("Add", edits.add_specimens, specimens)
    page = window.pages.turn_to("Results")
    readers = page.turn_to("Readers").readers
    qtbot.waitUntil(
        lambda: "Neck-shaft angle" in readers.figures.sheet.toPlainText(), timeout=30_000
    )
    assert page.source.table.unmodelled and "no shape model" in readers.figures.map.note.text()
    assert readers.side_by_side.name == curves[1].name


def test_the_pair_that_a_merge_makes_comes_into_view(window, project):
    def read_by(study, reader):
        again = (s.with_reading(replace(s.reading, reader=reader)) for s in study.admitted)
        return edits.put_specimens(study, again)

    readers = readers_of(window, project)
    for reader in "BC":
        window.document.edit("Merge", read_by, reader)
        readers.show_table(None)
        assert readers.pair.currentText() == f"A against {reader} (8)"


def test_no_later_dialog_starts_in_the_blind_readers_folder(qtbot, window, project, monkeypatch):
    readers, starts = readers_of(window, project), []

    def choose(_parent, _title, start, _kinds):
        starts.append(start)
        return str(project.parent / "theirs" / "reading.aias"), ""

    monkeypatch.setattr(QFileDialog, "getOpenFileName", choose)
    for _ in range(2):
        click(qtbot, readers, readers.sampling.merge)
        window.document.jobs.wait()
    assert starts[0] == starts[1]


def test_another_project_opens_with_the_tool_that_edits(window, project):
    readers_of(window, project)
    page = window.pages.turn_to("Annotate")
    first, *_, last = page.tools
    page.use(last)
    window.document.reset(read_project(project))
    assert page.canvas.tool is first
