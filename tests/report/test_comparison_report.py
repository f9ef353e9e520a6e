from dataclasses import replace

import pytest

from aias_app import Settings, compare
from aias_app.correspondence.methods import METHODS
from aias_app.curves.synthetic.kinds import KINDS
from aias_app.report import (
    comparison_charts,
    comparison_report,
    comparison_tables,
    comparison_wording,
    export,
    page,
)

CURVES = KINDS["leaves"](10, 1)
FEW_MARKS = Settings(marks=16, use_landmarks=False)


def test_hand_built_is_listed_as_using_landmarks():
    comparison = compare(CURVES, ["hand-built", "arc-length"], FEW_MARKS)
    header, rows = comparison_tables.settings(comparison).plain()
    assert [row[header.index("Use landmarks")] for row in rows] == ["yes", "no"]


def test_a_search_of_some_curves_ends_at_the_length_in_the_table(monkeypatch):
    monkeypatch.setitem(METHODS, "mdl", replace(METHODS["mdl"], most_curves=5))
    comparison = compare(CURVES, ["mdl"], FEW_MARKS)
    chart, [row] = comparison_charts.history(comparison), comparison.table()
    assert comparison.runs[0].run.history[-1, 1] != pytest.approx(row["dl"], rel=0.01)
    assert chart.layers[-1].points[0, 1] == pytest.approx(row["dl"])
    assert "only some of the curves" in chart.caption


def test_a_sampled_landmark_error_says_so(monkeypatch):
    comparison = compare(CURVES, ["arc-length"], FEW_MARKS)
    assert "seeded sample" not in comparison_wording.methods_paragraph(comparison)
    monkeypatch.setattr(comparison_wording, "MOST_SOURCES", 4)
    assert "sample of 4 outlines" in comparison_wording.methods_paragraph(comparison)
    assert "sample of 4 outlines" in " ".join(comparison_wording.cautions(comparison))


def test_without_landmarks_no_run_is_best_and_claims_come_when_asked(tmp_path, monkeypatch):
    monkeypatch.setattr(page, "picture", lambda *_: b"")
    comparison = compare([replace(c, landmarks={}) for c in CURVES], ["combined", "aias"])
    texts = []
    for claims in (False, True):
        comparison_report.write_report(tmp_path / "r.html", comparison, claims=claims)
        texts.append((tmp_path / "r.html").read_text(encoding="utf-8"))
    assert "has the lowest description length" in texts[0]
    assert " best" not in texts[0]
    assert ["Combined beats AIAS alone" in text for text in texts] == [False, True]


def test_the_report_names_no_curve(tmp_path, monkeypatch):
    monkeypatch.setattr(page, "picture", lambda *_: b"")
    curves = [
        replace(c, name=f"Smith{k}", landmarks={}) for k, c in enumerate(KINDS["femurs"](8, 1))
    ]
    curves[0] = replace(curves[0], points=curves[0].points * (-1, 1))
    comparison = compare(curves, ["arc-length"], FEW_MARKS)
    sections = comparison_report.write_report(tmp_path / "r.html", comparison)
    text = (tmp_path / "r.html").read_text(encoding="utf-8")
    assert "probably the other side: 1 curve." in text
    data = [row for chart in page.charts_of(sections) for row in export.table(chart)[1]]
    assert "Smith" not in text + str(data)
