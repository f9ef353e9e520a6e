from pathlib import Path

import numpy as np
import pytest

from aias_app.errors import InputError
from aias_app.study.editing import edits, relink, review, tracings
from aias_app.study.editing.change import Change
from aias_app.study.editing.covariates import add_covariates
from aias_app.study.state.covariates import Holder
from aias_app.study.state.film import Calibration
from aias_app.study.state.study import Study

from making import alter, outline_of, traced

POINTS = [(0, 0), (10, 0), (10, 10), (0, 10)]


def with_films(*paths):
    return edits.add_films(Study(), map(Path, paths))


@pytest.fixture
def pelvis():
    hips = [traced(side, POINTS, side=side, film="p") for side in ("left", "right")]
    return edits.add_specimens(with_films("/x/p.png"), hips)


def test_films_are_added_once_under_distinct_names_in_natural_order():
    study = with_films("/a/hip10.png", "/a/hip2.png", "/a/IM1", "/b/IM1", "/a/../a/hip2.png")
    assert list(study.films) == ["a_IM1", "b_IM1", "hip2", "hip10"]


def test_films_of_one_name_are_told_apart_by_the_folder_that_differs():
    study = with_films("/x/p0/S1/IM1", "/x/p1/S1/IM1")
    assert list(study.films) == ["p0_IM1", "p1_IM1"]
    later = edits.add_films(study, [Path("/x/p2/S1/IM1")])
    assert list(later.films) == ["p0_IM1", "p1_IM1", "p2_IM1"]


def test_closing_a_trimmed_curve_leaves_off_what_was_trimmed(pelvis):
    study = alter(pelvis, "left", trim=(0.1, 0.9))
    closed = outline_of(tracings.set_closed(study, "left", True).specimens["left"])
    assert closed.closed
    np.testing.assert_allclose(closed.points, [(3, 0), (10, 0), (10, 10), (3, 10)])


def test_adding_overwrites_nothing(pelvis):
    study = edits.add_specimens(pelvis, [traced("left", POINTS[:3])])
    assert study.specimens["left"] is pelvis.specimens["left"]
    assert len(outline_of(study.specimens["left (2)"]).handles) == 3
    with pytest.raises(InputError, match="taken"):
        edits.rename_specimen(study, "left", "right")


def test_what_belongs_to_a_name_follows_it(pelvis):
    study = add_covariates(pelvis, {"age": {Holder("left"): "61", Holder(film="p"): "62"}})
    study = edits.rename_film(edits.rename_specimen(study, "left", "L"), "p", "q")
    assert study.covariate("age") == {"L": "61", "right": "62"}
    assert [each.id for each in study.specimens_on("q")] == ["L", "right"]


def test_reversing_keeps_the_trimmed_stretch(pelvis):
    study = alter(pelvis, "left", trim=(0.1, 0.5))
    turned = outline_of(tracings.reverse(study, "left").specimens["left"])
    np.testing.assert_allclose(turned.points, [(10, 5), (10, 0), (3, 0)], atol=1e-12)


def test_curves_are_calibrated_and_mirrored_for_the_analysis_alone(pelvis):
    study = edits.update_films(pelvis, "p", calibration=Calibration((0.3, 0.6), "detector", 1.5))
    left, right = study.curves()
    np.testing.assert_allclose([left.axes, right.axes], [(-0.2, 0.4), (0.2, 0.4)])
    np.testing.assert_array_equal(left.points, POINTS)


@pytest.mark.parametrize(
    "unfit",
    [
        {"absence": "excluded"},
        {"status": "to do"},
        {"status": "to review"},
        {"handles": POINTS[:2]},
    ],
)
def test_only_finished_curves_enter_the_model(pelvis, unfit):
    assert [c.name for c in alter(pelvis, "left", **unfit).curves()] == ["right"]


def test_including_one_hip_of_an_excluded_film_leaves_the_other_out(pelvis):
    study = edits.update_films(pelvis, "p", status="excluded", reason="Blurred")
    assert study.curves() == []
    study = review.include(study, "left")
    assert [curve.name for curve in study.curves()] == ["left"]
    assert study.specimens["right"].reason == "Blurred"


@pytest.mark.parametrize(
    ("values", "stale"),
    [
        ({"note": "x"}, False),
        ({"status": "checked"}, False),
        ({"absence": "excluded"}, True),
        ({"trim": (0, 0.5)}, True),
        ({"landmarks": {"a": (0, 0)}}, True),
    ],
)
def test_a_model_goes_stale_only_when_its_input_changes(pelvis, values, stale):
    after = alter(pelvis, "left", **values)
    assert Change.between(pelvis, after).alters_curves(pelvis, after) == stale


def test_a_model_goes_stale_when_a_films_pixels_change_but_not_with_its_note(pelvis):
    tall, noted = (edits.update_films(pelvis, "p", **v) for v in ({"aspect": 2}, {"note": "x"}))
    assert tall.curves()[0].spacing == (1, 2)
    assert Change.between(pelvis, tall).alters_curves(pelvis, tall)
    assert not Change.between(pelvis, noted).alters_curves(pelvis, noted)


def test_mirroring_turns_just_the_chosen_curves_whichever_way_they_were(pelvis):
    study = edits.add_specimens(pelvis, [traced("unknown", POINTS), traced("usual", POINTS)])
    assert [curve.name for curve in study.curves() if curve.mirrored] == ["left"]
    study = edits.mark_mirrored(study, ["left", "unknown"])
    assert [curve.name for curve in study.curves() if curve.mirrored] == ["unknown"]


@pytest.mark.parametrize(
    ("old", "files", "expected"),
    [
        (["/old/a.png"], ["/new/deep/A.PNG", "/new/b.png"], ["/new/deep/A.PNG"]),
        (["/old/1/IM", "/old/2/IM"], ["/new/2/IM", "/new/1/IM"], ["/new/1/IM", "/new/2/IM"]),
        (["/old/1/IM", "/old/2/IM"], ["/new/2/IM"], ["/old/1/IM", "/new/2/IM"]),
        (["/old/1/IM", "/old/2/IM"], ["/new/3/IM"], ["/old/1/IM", "/old/2/IM"]),
        (["/old/a.png"], ["/new/1/a.png", "/new/2/a.png"], ["/old/a.png"]),
    ],
)
def test_only_sure_matches_are_relinked(old, files, expected):
    study = with_films(*old)
    study = relink.relink(study, relink.matches(study, relink.missing(study), map(Path, files)))
    assert [film.path for film in study.films.values()] == [Path(p).absolute() for p in expected]
