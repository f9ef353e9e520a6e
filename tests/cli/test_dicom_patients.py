import csv
from pathlib import Path

import numpy as np
import pytest
from cohort import cohort

from aias_app.cli.main import main
from aias_app.formats.tabular.tables import write_points
from aias_app.report import page

from making import write_dicom

READ = ["--images=films", "--open"]


@pytest.fixture(autouse=True)
def visits(tmp_path, monkeypatch):
    """Four people at two visits, whom only the headers tell apart."""
    monkeypatch.chdir(tmp_path)
    monkeypatch.setattr(page, "picture", lambda *_: b"")
    for k, curve in enumerate([c for c in cohort().curves() if c.identity.side == "right"][:8]):
        tags = {"PatientID": f"471{k // 2}", "StudyDate": f"202{k % 2}0101"}
        write_dicom(tmp_path / f"films/im{k}.dcm", 256, 0.8, k, **tags)
        points = (curve.points - curve.points.min(0)) / np.ptp(curve.points, axis=0).max() * 200 + 9
        for folder, shift in (("first", 0), ("second", k / 9)):
            (tmp_path / folder).mkdir(exist_ok=True)
            write_points(tmp_path / f"{folder}/im{k}_right.csv", points + shift)


def column(table, name):
    with Path(f"aias-out/{table}.csv").open(encoding="utf-8") as file:
        return [row[name] for row in csv.DictReader(file)]


def test_a_patients_visits_are_one_subject_in_every_table(tmp_path, capsys):
    (tmp_path / "ages.csv").write_text("id,age\n" + "".join(f"im{k},6{k}\n" for k in range(8)))
    assert main(["results", "first", *READ, "--covariates=ages.csv", "--method=arc-length"]) == 0
    subjects = column("table", "subject")
    assert subjects[::2] == subjects[1::2] and len(set(subjects)) == 4
    assert column("table", "visit") == ["1", "2"] * 4
    assert column("table", "age") == [f"6{k}" for k in range(8)]
    assert "4 patients would each count as several" in capsys.readouterr().err
    assert main(["measure", "first", *READ]) == 0
    assert column("measurements", "subject") == subjects


def test_agreement_counts_patients():
    assert main(["agree", "first", "second", *READ]) == 0
    assert set(column("agreement", "subjects")) == {"4"}


def test_an_attached_column_of_subjects_overrules_the_headers(tmp_path):
    (tmp_path / "who.csv").write_text("curve,subject\n" + "".join(f"im{k},{k}\n" for k in range(8)))
    assert main(["results", "first", *READ, "--covariates=who.csv", "--method=arc-length"]) == 0
    assert (column("table", "subject"), column("table", "visit")) == ([*"01234567"], [""] * 8)
