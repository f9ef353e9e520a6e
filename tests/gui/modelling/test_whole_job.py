import numpy as np
from dropping import drop_on
from PySide6.QtCore import QPoint, QPointF, Qt
from PySide6.QtTest import QTest
from PySide6.QtWidgets import QApplication, QDialog

from aias_app.curves.polyline import points_at, project
from aias_app.curves.protocol import SOLE
from aias_app.formats.model_file import load_model
from aias_app.formats.tabular.tables import write_points

from making import outline_of

LEFT, PLAIN = Qt.MouseButton.LeftButton, Qt.KeyboardModifier.NoModifier


def drag(widget, start, end):
    """Through the window, as a mouse's events come. A click, if it goes nowhere."""
    window = widget.window()
    start, end = (widget.mapTo(window, point) for point in (start, end))
    QTest.mouseMove(window.windowHandle(), start)
    QTest.mousePress(window.windowHandle(), LEFT, PLAIN, start)
    for share in (0.5, 1) if start != end else ():
        QTest.mouseMove(window.windowHandle(), start + (end - start) * share)
    QTest.mouseRelease(window.windowHandle(), LEFT, PLAIN, end)
    QApplication.processEvents()


def turn_to(desk, index):
    tabs = desk.window.pages.tabs
    desk.click(tabs, pos=tabs.tabRect(index).center())
    desk.settle()


def test_from_files_to_an_exported_model(desk, tmp_path):
    window, document, bar = desk.window, desk.document, desk.bar
    (folder := tmp_path / "curves").mkdir()
    for specimen in desk.outlines(8):
        write_points(folder / f"{specimen.id}.csv", specimen.outlines[SOLE].points)
    drop_on(window, folder)
    desk.settle()
    names = list(document.study.specimens)
    assert len(names) == 8

    turn_to(desk, 0)
    canvas = window.pages.page("Annotate").canvas

    def on_curve(position):
        point = points_at(document.outline.whole, position)
        return QPointF(*canvas.viewport.to_screen(point)).toPoint()

    drag(canvas, on_curve(0), on_curve(0.03))
    first = document.outline
    assert np.isclose(first.trim[0], 0.03, atol=0.004)

    # The same landmark on two curves, for it takes two to pin a mark.
    for name in names[:2]:
        document.select(name)
        desk.settle()
        canvas.setFocus()
        QTest.keyClick(window.windowHandle(), Qt.Key.Key_M)
        drag(canvas, on_curve(0.5), on_curve(0.5))
        for dialog in filter(QDialog.isVisible, window.findChildren(QDialog)):
            QTest.keyClicks(dialog.focusWidget(), "top")
            QTest.keyClick(dialog.focusWidget(), Qt.Key.Key_Return)
            window.activateWindow()
            assert QTest.qWaitForWindowActive(window)
        assert list(document.outline.landmarks) == ["top"]

    turn_to(desk, 1)
    desk.choose(desk.page.choices.method, "Combined")
    go = desk.hold_search()
    desk.click(bar.run_button)
    desk.wait_until(lambda: len(desk.builder.history) == 2)
    desk.click(bar.stop_button)
    go.set()
    desk.settle()
    stopped = desk.result
    assert not stopped.converged
    assert len(stopped.history) == 3
    assert bar.status.text().startswith("Stopped")

    desk.click(bar.run_button)
    desk.settle()
    result = desk.result
    assert result.dl < stopped.dl < result.history[0, 1]

    slider = desk.board.sliders.rows[0].slider
    drag(slider, slider.rect().center(), slider.rect().center() + QPoint(slider.width(), 0))
    assert desk.board.sliders.scores[0] == 3
    drawn = desk.board.shape.view.chart.layers[-1].points
    np.testing.assert_allclose(drawn, result.model.shape([3]))

    exports = desk.page.exports
    shape = np.loadtxt(desk.export(exports.shape, "shape.csv"), delimiter=",", skiprows=1)
    scale = np.linalg.norm(shape) / np.linalg.norm(drawn)
    np.testing.assert_allclose(shape, drawn * scale, atol=1e-9)
    assert 0.7 < np.ptp(shape, axis=0).max() / np.ptp(first.points, axis=0).max() < 1.4

    table = desk.export(exports.marks, "marks.csv")
    marks = np.loadtxt(table, delimiter=",", skiprows=1, usecols=(2, 3)).reshape(8, 128, 2)
    np.testing.assert_allclose(marks[0, 0], first.points[0])
    pinned = []
    for name, own in zip(names[:2], marks, strict=False):
        outline = outline_of(document.study.specimens[name])
        assert project(outline.points, own)[1].max() < 1e-6
        misses = np.linalg.norm(own - outline.landmarks["top"], axis=1)
        assert misses.min() < 1e-3
        pinned.append(misses.argmin())
    assert pinned[0] == pinned[1]

    table = desk.export(exports.scores, "scores.csv")
    np.testing.assert_allclose(
        np.loadtxt(table, delimiter=",", skiprows=1, usecols=1), result.scores[:, 0]
    )
    saved = load_model(desk.export(exports.model, "femurs.aiasmodel"))
    np.testing.assert_allclose(saved.shape.mean, result.model.mean)
