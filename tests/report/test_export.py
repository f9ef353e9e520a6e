import csv
from xml.etree import ElementTree

import numpy as np
import PIL.Image
import pytest

from aias_app import InputError, save_chart
from aias_app.report.chart import Axis, Band, Bars, Chart, Dots, Labels, Lines, xy

AWKWARD = "=$a_$ <b>&"
X = np.array([1.0, 2.0])
CHART = Chart(
    AWKWARD,
    [
        Band(X, X - 0.5, X + 0.5, name="run", opacity=0.2),
        Lines(xy(X, X), name="run", colour=1),
        Dots(xy(X, 2 * X), values=X, ids=["a", "b"], name=AWKWARD),
        Bars(xy(X, X)[:1]),
        Labels(xy(X, X)[:1], ["_here"]),
    ],
    Axis("Time", log=True),
    Axis("Cost"),
    ramp=Axis("Age", limits=(1, 2)),
)


def test_the_csv_holds_every_point(tmp_path):
    save_chart(CHART, tmp_path / "chart.csv")
    header, *rows = csv.reader((tmp_path / "chart.csv").read_text().splitlines())
    assert header == ["series", "kind", "item", "Time", "Cost", "Age"]
    assert len(rows) == 10
    assert ["run", "high", "", "2.0", "2.5", ""] in rows
    assert rows[7][1:] == ["dots", "b", "2.0", "4.0", "2.0"]
    assert not rows[7][0].startswith("=")


def test_the_svg_keeps_text_as_text_and_is_the_same_each_time(tmp_path):
    for name in ("one.svg", "two.SVG"):
        save_chart(CHART, tmp_path / name)
    texts = [each.text for each in ElementTree.parse(tmp_path / "one.svg").iterfind(".//{*}text")]
    assert texts.count(AWKWARD) == 2
    assert {"Time", "Cost", "Age", "run", "_here"} <= set(texts)
    assert (tmp_path / "one.svg").read_bytes() == (tmp_path / "two.SVG").read_bytes()


def test_a_drawing_is_printed_to_scale_with_y_downward(tmp_path):
    corner = np.array([[0.0, 0], [0, 2], [1, 2]])
    save_chart(Chart("", [Lines(corner, colour=1)], shapes=True), tmp_path / "shape.png")
    with PIL.Image.open(tmp_path / "shape.png") as picture:
        assert picture.info["dpi"] == pytest.approx((300, 300), abs=0.1)
        rows, columns = np.nonzero(np.array(picture)[..., 2] < 100)
    assert np.ptp(rows) / np.ptp(columns) == pytest.approx(2, rel=0.02)
    assert rows[columns.argmax()] > rows.mean()


def test_a_pdf_embeds_real_fonts_and_other_formats_are_refused(tmp_path):
    save_chart(CHART, tmp_path / "chart.pdf")
    assert b"/FontFile2" in (tmp_path / "chart.pdf").read_bytes()
    with pytest.raises(InputError, match=r"\.svg, \.png"):
        save_chart(CHART, tmp_path / "chart.jpg")
