import csv

import numpy as np
import pytest

from aias_app.curves.configuration import Configuration
from aias_app.curves.curve import Curve
from aias_app.errors import InputError
from aias_app.formats.records import Contents
from aias_app.study.annotations import export_annotations
from aias_app.study.editing.importing import add_contents
from aias_app.study.state.study import Study

from making import found


def study_of(*names, **landmarks):
    points = np.array([(0.0, 0), (10, 0), (10, 10), (3, 20)])
    curves = [Curve(name, points + k, landmarks=landmarks) for k, name in enumerate(names)]
    return add_contents(Study(), Contents([Configuration.of(curve) for curve in curves]))


def listing(folder):
    return sorted(path.relative_to(folder).as_posix() for path in folder.rglob("*.*"))


@pytest.mark.parametrize("first", ["csv", "pts", "table"])
def test_a_second_export_leaves_nothing_of_the_first(tmp_path, first):
    export_annotations(study_of("a", "=Doe", "é", tip=np.array([10.0, 0])), tmp_path, first)
    assert "landmarks.csv" in listing(tmp_path)
    export_annotations(study_of("a", "renamed"), tmp_path, "csv", alone=True)
    assert listing(tmp_path) == ["annotations.csv", "curves/a.csv", "curves/renamed.csv"]


def test_formats_may_stand_side_by_side(tmp_path):
    for kind in ("csv", "pts"):
        export_annotations(study_of("a"), tmp_path, kind)
    assert listing(tmp_path) == ["annotations.csv", "curves/a.csv", "curves/a.pts"]


@pytest.mark.parametrize("name", ["curves/theirs.csv", "landmarks.csv", "annotations.csv"])
def test_files_that_no_export_wrote_are_neither_deleted_nor_mixed_in(tmp_path, name):
    (tmp_path / "curves").mkdir()
    (tmp_path / name).write_text("x,y\n1,2\n")
    with pytest.raises(InputError, match="choose another folder"):
        export_annotations(study_of("a"), tmp_path, "csv", alone=True)
    assert listing(tmp_path) == [name]


def test_an_automatic_outline_is_listed_as_such_when_it_is_excluded(tmp_path):
    hip = found("a", [(0, 0), (9, 0), (9, 9)], absence="excluded")
    export_annotations(Study(specimens={"a": hip}), tmp_path, "csv")
    [row] = csv.DictReader((tmp_path / "annotations.csv").read_text().splitlines())
    assert (row["status"], row["automatic"]) == ("excluded", "yes")
