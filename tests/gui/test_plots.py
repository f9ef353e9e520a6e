import numpy as np
import pytest
from PySide6.QtCore import QPoint, QPointF, Qt
from PySide6.QtGui import QColor, QWheelEvent
from PySide6.QtTest import QTest
from PySide6.QtWidgets import QApplication, QFileDialog

from aias_app.gui.controls import theme
from aias_app.gui.plots.axis import round_values
from aias_app.gui.plots.panel import Panel
from aias_app.report.chart import Axis, Band, Bars, Chart, Dots, Labels, Lines, xy
from aias_app.study.editing import edits

from making import traced

LEFT = Qt.MouseButton.LeftButton
LINES = Lines(np.array([[(0.0, 0), (10, 0)], [(0, 5), (10, 10)]]), 4, colour=1, ids=["a", "b"])


@pytest.fixture
def card(qtbot, document):
    outlines = [traced(name, [(0, 0), (1, 0), (1, 1)]) for name in "ab"]
    document.edit("Add", edits.add_specimens, outlines)
    qtbot.addWidget(made := Panel(document, {"View": lambda panel: (panel.chart, "")}))
    made.resize(420, 320)
    made.show()
    return made


def show(card, *layers, **details):
    card.chart = Chart("A chart", layers, **details)
    card.draw()
    QTest.qWait(5)
    return card.view.plot


def colour_at(plot, *point):
    return plot.viewport().grab().toImage().pixelColor(plot.to_screen(np.array(point))).name()


def test_each_kind_of_layer_is_painted_where_its_values_say(card):
    x = np.array([6.0, 8])
    plot = show(
        card,
        Lines(xy(np.arange(5.0), np.array([100, 100, np.nan, 100, 100])), 5, colour=0),
        Dots(np.array([(2.0, 10)]), 12, colour=1),
        Bars(np.array([(4.0, 10)]), colour=2),
        Band(x, x * 0 + 2, x * 0 + 50, colour=3),
        Labels(np.array([(1.0, 1)]), ["<i>"]),
        y=Axis("y", log=True),
    )
    found = [colour_at(plot, *at) for at in [(0.5, 100), (2, 10), (4, 3), (7, 10), (2, 100)]]
    assert found == [*map(theme.series, range(4)), theme.colours().surface]


def test_shapes_have_one_scale_and_y_downward(card):
    plot = show(card, LINES, shapes=True)
    step = plot.to_screen(np.array([10, 10])) - plot.to_screen(np.zeros(2))
    assert step.y() > 100
    assert step.x() == pytest.approx(step.y(), abs=2)


def test_a_click_on_a_line_selects_and_highlights_its_curve(card, document):
    plot = show(card, LINES)

    def click(*point, keys=Qt.KeyboardModifier.NoModifier):
        QTest.mouseClick(plot.viewport(), LEFT, keys, plot.to_screen(np.array(point)))
        return document.selection

    assert click(5, 3) == ()
    assert click(5, 7.5) == ("b",)
    assert click(5, 0, keys=Qt.KeyboardModifier.ControlModifier) == ("b", "a")
    assert click(5, 7.5, keys=Qt.KeyboardModifier.ControlModifier) == ("a",)
    document.select("b")
    highlighted = plot.viewport().grab().toImage()
    document.select(())
    assert highlighted != plot.viewport().grab().toImage()


def test_a_zoom_outlasts_new_data_until_a_double_click(card):
    plot = show(card, LINES)
    corner, middle = np.array([10, 10]), QPointF(plot.rect().center())
    whole, keys = plot.to_screen(corner), Qt.KeyboardModifier.NoModifier
    turn = QPoint(), QPoint(0, 240), Qt.MouseButton.NoButton, keys, Qt.ScrollPhase.NoScrollPhase
    wheel = QWheelEvent(middle, plot.mapToGlobal(middle), *turn, False)
    QApplication.sendEvent(plot.viewport(), wheel)
    show(card, LINES)
    assert plot.to_screen(corner).x() > whole.x() + 20
    QTest.mouseDClick(plot.viewport(), LEFT)
    assert plot.to_screen(corner) == whole


def test_colours_follow_the_theme_and_names_stay_text(card):
    plot = show(card, Dots(np.zeros((1, 2)), 20, colour=0, name="<b>&"))
    theme.set_mode("Dark")
    try:
        assert QColor(colour_at(plot, 0, 0)) == QColor(theme.DARK.series[0])
        assert theme.DARK.series[0] in card.view.legend.text()
        assert "&lt;b&gt;&amp;" in card.view.legend.text()
    finally:
        theme.set_mode("Light")


@pytest.mark.parametrize(("kind", "mark"), [("svg", b"<svg"), ("png", b"PNG"), ("csv", b"b,10")])
def test_a_card_exports_its_chart(card, document, tmp_path, monkeypatch, kind, mark):
    path = tmp_path / f"chart.{kind}"
    monkeypatch.setattr(QFileDialog, "getSaveFileName", lambda *_: (str(path), ""))
    show(card, LINES)
    card.export.trigger()
    document.jobs.wait()
    assert mark in path.read_bytes()


def test_ticks_are_round():
    assert round_values(-3.2, 3.2, 4) == [-2, 0, 2]
    assert round_values(0.4, 2.6, 10, whole=True) == [1, 2]
    assert round_values(1, 1, 5) == []
