import pytest
from PIL import Image
from PySide6.QtWidgets import QFileDialog, QPushButton

from aias_app.gui.shell import relinking
from aias_app.study.editing import edits

from making import traced, write_dicom

POINTS = [(10, 10), (40, 10), (40, 40)]


@pytest.fixture
def film(bench):
    bench.open(path := write_dicom(bench.folder / "hip.dcm", 64, 0.2))
    bench.document.edit("Trace", edits.add_specimens, [traced("hip", POINTS, film="hip")])
    return path


def reopened(bench):
    bench.document.reset(bench.document.study)
    bench.document.select("hip")
    bench.document.jobs.wait()
    return bench.window.notices


def test_a_replaced_film_is_not_shown_until_it_is_accepted_with_its_own_pixel_size(
    bench, film, monkeypatch
):
    write_dicom(film, 128, 0.1)
    notices = reopened(bench)
    assert bench.editor.picture is None and "no longer the image" in bench.editor.error
    monkeypatch.setattr(relinking, "ask", lambda *asked: asked[-1][-1])
    next(b for b in notices.findChildren(QPushButton) if b.text() == "Use the new image…").click()
    bench.document.jobs.wait()
    assert (bench.editor.image.pixels.shape, bench.editor.calibration.pixel) == (
        (128, 128),
        (0.1, 0.1),
    )
    assert (bench.document.study.admitted, notices.texts) == ([], [])
    bench.document.undo()
    bench.document.jobs.wait()
    assert (bench.editor.picture, bench.editor.calibration.pixel) == (None, (0.2, 0.2))


def test_a_film_of_the_same_size_may_be_vouched_for(bench, film, monkeypatch):
    write_dicom(film, 64, 0.2, seed=1)
    reopened(bench)
    assert bench.editor.picture is None
    monkeypatch.setattr(relinking, "ask", lambda *_: "It is the same picture")
    monkeypatch.setattr(QFileDialog, "getOpenFileName", lambda *_: (str(film), ""))
    bench.window.relinking.find_one.trigger()
    bench.document.jobs.wait()
    assert bench.editor.picture and len(bench.document.study.admitted) == 1


def test_one_ruler_reaches_a_film_of_another_size_only_when_told_again(bench):
    bench.add_films("a")
    Image.new("L", (800, 800)).save(finer := bench.folder / "finer.png")
    bench.document.edit("Add", edits.add_films, [finer])
    bench.press("K")
    bench.click((50, 100), (350, 100))
    bench.dialog.scope.setCurrentText("All 2 images")
    bench.answer("150")
    films = bench.document.study.films
    assert films["a"].calibration and not films["finer"].calibration
    bench.window.notices.notices["calibration"].buttons["Their pixels are as large"]()
    assert bench.document.study.films["finer"].calibration == films["a"].calibration
