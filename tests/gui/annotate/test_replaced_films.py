import pytest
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
