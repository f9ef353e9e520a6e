import base64
import csv
import re

import pytest
from cohort import PEOPLE, RECORDS, cohort

from aias_app.cli.main import main
from aias_app.formats.tabular.tables import write_marks
from aias_app.report import page
from aias_app.report.export import table

BY = ["--by=record", "--by=diagnosis"]


@pytest.fixture(autouse=True)
def files(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    curves = [c for c in cohort().curves() if c.identity.visit == "1"]
    names = [c.name.replace("_1", "") for c in curves]
    write_marks(tmp_path / "curves.csv", names, [c.points for c in curves])
    rows = [f"{p},{RECORDS[p]},{'<b>ill' if k % 2 else 'well'}" for k, p in enumerate(PEOPLE)]
    (tmp_path / "people.csv").write_text("\n".join(["id,record,diagnosis", *rows]))


def results(*flags):
    return main(["results", "curves.csv", "--covariates=people.csv", "--method=arc-length", *flags])


def rows(path):
    return list(csv.DictReader(path.read_text(encoding="utf-8").splitlines()))


def whole_parts(text):
    """Of each number: any few digits turn up somewhere among so many decimals."""
    return set(re.findall(r"(?<![\d.])\d+", text))


def data_links(path):
    text = path.read_text(encoding="utf-8")
    return [base64.b64decode(each).decode() for each in re.findall(r'csv;base64,(.*?)"', text)]


@pytest.fixture
def undrawn(monkeypatch):
    """Drawing takes most of the time. In place of a picture stands all that it would show."""

    def shown(chart, kind):
        return repr([chart.ramp, *table(chart)[1]]).encode()

    monkeypatch.setattr(page, "picture", shown)


def test_a_study_goes_from_curves_to_tables_and_a_report(tmp_path):
    assert results("--by=diagnosis", "--adjust=size") == 0
    out = tmp_path / "aias-out"
    first, *others = rows(out / "table.csv")
    assert (first["subject"], first["side"], first["record"]) == ("p00", "left", RECORDS["p00"])
    assert len(others) == 23
    [test] = rows(out / "tests.csv")
    assert (test["adjusted_for"], test["subjects"]) == ("size", "12")
    for row in rows(out / "effects.csv"):
        ends = [float(row[key]) for key in ("corrected_low", "low", "effect", "high")]
        assert ends == sorted(ends)
    text = (out / "report.html").read_text(encoding="utf-8")
    assert all(
        f">{part}</h2>" in text for part in ("Counts", "Modes", "By diagnosis", "References")
    )
    assert "Holm S (1979)" in text
    assert "<b>ill" not in text


@pytest.mark.parametrize("command", ["results", "compare"])
def test_by_default_a_report_holds_nobodys_covariate(tmp_path, undrawn, command):
    flags = ["--covariates=people.csv", "--method=arc-length", *BY]
    assert main([command, "curves.csv", *flags, *["--no-strict"] * (command == "compare")]) == 0
    text = (tmp_path / "aias-out/report.html").read_text(encoding="utf-8")
    assert "By record" in text
    inside = "".join(base64.b64decode(b).decode() for b in re.findall(r'base64,(.*?)"', text))
    assert not whole_parts(text + inside) & set(RECORDS.values())
    links = "".join(data_links(tmp_path / "aias-out/report.html"))
    assert "well,dots" not in links
    assert not re.search(r"dots,p\d\d", links)


def test_each_specimen_is_shown_when_that_is_asked_for(tmp_path, undrawn):
    assert results(*BY, "--per-specimen") == 0
    links = "".join(data_links(tmp_path / "aias-out/report.html"))
    assert whole_parts(links) >= set(RECORDS.values())
    assert "well,dots,p00_left" in links


def test_a_later_run_leaves_no_test_of_an_earlier_one(tmp_path, undrawn):
    assert results(*BY) == results("--excel") == 0
    names = {path.name for path in (tmp_path / "aias-out").iterdir()}
    assert names == {"table.xlsx", "counts.csv", "report.html"}


@pytest.mark.parametrize(
    ("flags", "message"),
    [
        (["--by=age"], "no column age"),
        (["--adjust=size"], "--by"),
        ([*BY, "--against=healthy"], "has no group healthy"),
        (["--modes", "0", "1"], "--modes"),
    ],
)
def test_bad_input_gives_one_line_and_no_files(tmp_path, capsys, flags, message):
    assert results(*flags) == 1
    [line] = capsys.readouterr().err.splitlines()
    assert message in line
    assert not (tmp_path / "aias-out").exists()
