import threading

import numpy as np
import PIL.Image
import pydicom
import pytest
from numpy.testing import assert_allclose
from PySide6.QtCore import QPoint, QPointF, Qt
from PySide6.QtTest import QTest

from aias_app.gui.annotate.calibration import ScalePanel
from aias_app.gui.canvas import loader

BONE, AIR = (200, 200), (30, 30)


def dicom(bench, name, pixels=None, **tags):
    data = pydicom.Dataset()
    data.set_pixel_data(bench.disc() if pixels is None else pixels, "MONOCHROME2", 16)
    data.update(tags)
    data.save_as(bench.folder / f"{name}.dcm", implicit_vr=False)
    return bench.folder / f"{name}.dcm"


def spacings(bench):
    films = bench.document.study.films.values()
    return [film.calibration and film.calibration.spacing[0] for film in films]


def test_zoom_holds_the_point_under_the_pointer_and_a_drag_pans(bench):
    bench.add_films("a")
    view, spot, zoom = bench.canvas.viewport, bench.spot((100, 150)), bench.canvas.viewport.zoom
    place = QPointF(bench.canvas.mapTo(bench.window, spot))
    QTest.wheelEvent(bench.window.windowHandle(), place, QPoint(0, 240))
    assert view.zoom == pytest.approx(zoom * 1.25**2)
    assert (bench.spot((100, 150)) - spot).manhattanLength() <= 1
    before = view.centre
    bench.drag((100, 150), (130, 140))
    assert_allclose(before - view.centre, (30, -10), atol=1)
    bench.press("F")
    assert (view.zoom, *view.centre) == (zoom, 199.5, 199.5)


def test_the_zoom_follows_from_curve_to_curve_until_the_film_is_fitted(bench):
    bench.add_films("a", "b")
    bench.add_arc("a", [0, 45, 90])
    bench.add_arc("b", [180, 225, 270], film="b")
    bench.press("Z")
    assert_allclose(bench.canvas.viewport.centre, (140, 140))
    bench.press("P")
    bench.settle()
    assert_allclose(bench.canvas.viewport.centre, (260, 260))
    bench.press("F", "N")
    assert_allclose(bench.canvas.viewport.centre, 199.5)


def test_window_and_inversion_change_the_picture_alone(bench):
    bench.add_films("a")
    study, bone, air = bench.document.study, bench.grey(BONE), bench.grey(AIR)
    assert bone > 200 and air < 50
    bench.drag((200, 100), (200, 180), button=Qt.MouseButton.RightButton)
    assert bench.grey(BONE) < bone - 50
    bench.press("Shift+W", "W")
    bench.drag((100, 200), (300, 200))
    assert air + 40 < bench.grey(AIR) < bench.grey(BONE) < bone - 40
    bench.double_click(BONE)
    bench.press("I")
    assert bench.grey(BONE) == pytest.approx(255 - bone, abs=4)  # Qt rounds down as it scales
    assert bench.document.study is study


@pytest.mark.parametrize("size", [60, 3001])
def test_a_pixel_is_drawn_where_its_coordinates_say(bench, size):
    pixels, half = np.zeros((size, size), np.uint8), size // 40
    pixels[size // 3 - half : size // 3 + half + 1, size // 2 - half : size // 2 + half + 1] = 255
    PIL.Image.fromarray(pixels).save(bench.folder / "spot.bmp")
    bench.open(bench.folder / "spot.bmp")
    bench.press("H")
    shot = bench.canvas.grab().toImage()
    bright = np.asarray(shot.constBits()).reshape(shot.height(), shot.width(), 4)[..., 0] > 127
    middle = np.argwhere(bright).mean(0)[::-1] + 0.5
    assert_allclose(middle, bench.canvas.viewport.to_screen((size // 2, size // 3)), atol=0.7)


def test_only_the_neighbourhood_is_read_and_off_the_windows_thread(bench, monkeypatch):
    read, threads = loader.read_image, []

    def noted(path):
        threads.append(threading.current_thread())
        return read(path)

    monkeypatch.setattr(loader, "read_image", noted)
    bench.add_films(*"abcdefghij")
    assert 2 <= len(threads) <= loader.KEPT and threading.main_thread() not in threads
    bench.press("N")
    assert bench.editor.film.id == "b" and bench.editor.image is not None


def test_an_unreadable_image_says_why_and_its_curve_stays_editable(bench):
    (bench.folder / "bad.png").write_text("no image")
    bench.open(bench.folder / "bad.png")
    bench.add_arc()
    assert "bad.png" in bench.editor.error
    bench.drag(bench.rim(0), bench.rim(90))
    assert bench.outline.trim[0] == pytest.approx(1 / 3, abs=0.01)


def test_every_real_dicom_shows(bench, shared):
    for path in sorted((shared / "data" / "dicom").glob("*.dcm")):
        bench.open(path)
        shot = bench.canvas.grab().toImage()
        assert np.asarray(shot.constBits())[::4].std() > 20, path.name


def test_tall_pixels_are_drawn_and_measured_rightly(bench):
    bench.open(dicom(bench, "tall", bench.disc()[::2].copy(), PixelSpacing=[0.4, 0.2]))
    top, side = bench.spot((200, 40)), bench.spot((80, 100))
    assert (top - side).x() == pytest.approx((side - top).y(), abs=1)
    assert bench.page.findChild(ScalePanel).size_label.text() == "0.2 × 0.4 mm a pixel"
    bench.press("B")
    bench.drag((210, 35), (195, 152))
    bench.answer("24")
    assert_allclose(bench.editor.calibration.spacing, (0.1, 0.2), rtol=0.005)


def test_a_ruler_calibrates_every_image_in_one_undo_step(bench):
    bench.add_films("a", "b")
    bench.press("K")
    bench.click((50, 100), (350, 100))
    bench.dialog.scope.setCurrentText("All 2 images")
    bench.answer("150")
    assert spacings(bench) == pytest.approx([0.5, 0.5], rel=0.005)
    assert bench.page.findChild(ScalePanel).source.text() == "From a ruler"
    bench.press("Ctrl+Z")
    assert spacings(bench) == [None, None]


def test_a_ruler_calibrates_a_curve_without_an_image(bench):
    bench.add_arc()
    bench.press("K")
    bench.drag(bench.rim(0), bench.rim(180))
    bench.answer("60")
    [curve] = bench.document.study.curves()
    assert curve.unit == "mm" and curve.spacing == pytest.approx((0.25, 0.25), rel=0.005)


def test_a_magnification_applies_once_and_spares_corrected_headers(bench):
    detector = {"ImagerPixelSpacing": [0.3, 0.3]}
    corrected = dicom(bench, "b", PixelSpacing=[0.27, 0.27], **detector)
    bench.open(dicom(bench, "a", **detector), corrected)
    *_, magnify, restore = bench.page.findChild(ScalePanel).button.menu().actions()
    for _ in range(2):
        magnify.trigger()
        bench.dialog.scope.setCurrentText("All 2 images")
        bench.answer("1.2")
    assert spacings(bench)[0] == pytest.approx(0.25) and spacings(bench)[1] in (None, 0.27)
    assert bench.window.notices.texts[0].startswith("Left unchanged: b.")
    restore.trigger()
    bench.dialog.scope.setCurrentText("All 2 images")
    bench.answer("")
    assert spacings(bench) == [0.3, 0.27]
