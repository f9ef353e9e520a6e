from pathlib import Path

import pytest

from aias_app.curves.protocol import SOLE
from aias_app.study.editing import edits, readings, review, tracings
from aias_app.study.state.outline import Outline
from aias_app.study.state.reading import Reading, Signature
from aias_app.study.state.study import Study

from making import found

POINTS = [(0, 0), (10, 0), (10, 10)]
MOVED, OTHER = (Outline([(x, 0), (10, 0), (10, 10)]) for x in (1, 2))
FIRST, SECOND = Signature("A", "2027-01-01T09:00"), Signature("B", "2027-01-02T09:00")
STUDY = edits.add_specimens(
    edits.add_films(Study(), [Path("film.png")]), [found("hip", POINTS, film="film")]
)
AUTOMATIC = STUDY.specimens["hip"].reading


def test_the_automatic_reading_survives_its_correction():
    study = tracings.put_outline(STUDY, "hip", SOLE, OTHER, FIRST)
    study = tracings.put_outline(study, "hip", SOLE, MOVED, FIRST)
    assert not study.curves()
    hip = review.set_status(study, "hip", "checked", FIRST).specimens["hip"]
    corrected = Reading({SOLE: MOVED}, status="checked", reader="A", time=FIRST.time)
    assert (hip.readings, hip.reading) == ((AUTOMATIC, corrected), corrected)


def test_one_reader_never_overwrites_another():
    study = tracings.put_outline(STUDY, "hip", SOLE, MOVED, FIRST)
    hip = tracings.put_outline(study, "hip", SOLE, OTHER, SECOND).specimens["hip"]
    assert [(r.reader, r.outlines[SOLE]) for r in hip.readings[1:]] == [("A", MOVED), ("B", OTHER)]


def test_a_merged_reading_counts_only_in_place_of_an_unfinished_one_and_comes_once():
    new = [Reading({SOLE: MOVED}, reader="A"), Reading({SOLE: OTHER}, reader="B")]
    study = readings.add_readings(STUDY, {"hip": new})
    assert study.specimens["hip"].readings == (AUTOMATIC, *new)
    assert study.specimens["hip"].reading.reader == "A"
    assert readings.add_readings(study, {"hip": new}) == study
    assert readings.remove_reading(study, "hip", 0).specimens["hip"].reading.reader == "A"


@pytest.mark.parametrize("status", ["checked", "traced", "to do"])
@pytest.mark.parametrize(("hips", "films"), [(["hip"], []), ([], ["film"])])
def test_no_status_lifts_an_exclusion(status, hips, films):
    study = review.set_absent(STUDY, hips, "excluded", "Implant", films)
    assert review.set_status(study, "hip", status, FIRST, films) == study
    again = review.set_absent(study, hips, "excluded", "", films)
    assert again.excluded_by(again.specimens["hip"]).reason == "Implant"
    assert review.include(study, hips, films) == STUDY
