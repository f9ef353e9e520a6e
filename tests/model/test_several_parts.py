from dataclasses import replace

import numpy as np
import pytest
from hips import abducted, right_hips, without

from aias_app import (
    InputError,
    Settings,
    build,
    compare,
    load_model,
    mirror,
    read_specimens,
    save_model,
)
from aias_app.curves.alignment import as_points
from aias_app.curves.configuration import Configuration
from aias_app.curves.topology import Part, Topology
from aias_app.model.shape_model import ShapeModel
from aias_app.model.sides import other_side
from aias_app.model.specimen_set import SpecimenSet
from aias_app.study.build import as_run, from_run, search

HIPS = right_hips(24)
QUICK = Settings(marks=32)
SQUARE = np.array([0, 4, 4 + 3j, 3j, 2 + 5j])


def found(result):
    return {each.kind: (each.curves, each.parts) for each in result.findings}


def point_sets(shapes):
    points = as_points(shapes).tolist()
    return [
        Configuration(f"s{k}", points={f"p{j}": tuple(at) for j, at in enumerate(own)})
        for k, own in enumerate(points)
    ]


@pytest.fixture(scope="module")
def whole():
    return build(HIPS, QUICK)


@pytest.mark.parametrize("method", ["anatomical", "mdl", "aias"])
def test_each_structure_has_the_marks_that_it_gets_alone(method):
    hips, settings = [without(HIPS[0], "sourcil"), *HIPS[1:8]], replace(QUICK, method=method)
    result, lengths = build(hips, settings), []
    for name, rows in (("femur", slice(None)), ("sourcil", slice(1, None))):
        alone = build([hip.curves[name] for hip in hips[rows]], settings)
        assert np.array_equal(result.marks[rows, result.topology.slices[name]], alone.marks)
        lengths.append(alone.dl)
    assert result.dl == pytest.approx(sum(lengths))
    assert result.marks[:, -1].tolist() == [list(hip.points["teardrop"]) for hip in hips]


@pytest.mark.parametrize("alignment", ["similarity", "rigid", "affine"])
def test_aligning_each_alone_keeps_the_femurs_turn_out_of_the_modes(alignment):
    turns = np.random.default_rng(0).normal(0, 12, len(HIPS))
    turned, settings = list(map(abducted, HIPS, turns)), replace(QUICK, alignment=alignment)
    jointly = np.corrcoef(turns, build(turned, settings).scores[:, :3].T)[0, 1:]
    assert jointly @ jointly > 0.8
    at_rest, moving = (build(each, replace(settings, each_alone=True)) for each in (HIPS, turned))
    for mode in range(2):
        assert abs(np.corrcoef(at_rest.scores[:, mode], moving.scores[:, mode])[0, 1]) > 0.98
    shares = [each.model.squared_percent(each.model.total_variance) for each in (at_rest, moving)]
    assert shares[1] == pytest.approx(shares[0], rel=0.1)


@pytest.mark.parametrize("alignment", ["similarity", "rigid", "affine"])
def test_a_lacking_part_is_inferred_from_the_rest_in_any_pose(alignment):
    random = np.random.default_rng(0)
    mean, mode = (random.normal(size=(12, 2)) @ [1, 1j] for _ in range(2))
    weights = random.normal(0, 0.02, (60, 1))
    shapes = mean + weights * mode + random.normal(0, 5e-4, (60, 12, 2)) @ [1, 1j]
    model = ShapeModel.fit(
        shapes, Topology((Part("a", "open", 8), Part("b", "open", 4))), alignment
    )
    lacking = shapes * np.exp(2j) + 50
    lacking[:, 8:] = np.nan
    assert model.scores(lacking)[:, 0] == pytest.approx(model.scores(shapes)[:, 0], abs=0.05)
    assert model.sizes(lacking) == pytest.approx(model.sizes(shapes), rel=0.002)


def test_a_specimen_that_lacks_parts_is_named_and_shapes_nothing():
    hips = [without(HIPS[0], "teardrop"), without(HIPS[1], "femur", "sourcil"), *HIPS[2:]]
    result = build(hips, QUICK)
    assert found(result)["incomplete"] == ((HIPS[0].name,), ("teardrop",))
    assert found(result)["unscored"][0] == (HIPS[1].name,)
    assert result.included.tolist() == [False] + [True] * 22
    complete = result.frozen.score(HIPS[:1])
    assert result.scores[0, :3] == pytest.approx(complete.scores[0, :3], abs=0.25)
    assert np.isnan(result.marks[0, -1]).all()
    again = from_run(as_run(result, "run"), hips[::-1])
    assert np.array_equal(again.scores, result.scores)


def test_a_part_that_few_have_is_modelled_only_on_request():
    hips = [*HIPS[:4], *(without(hip, "sourcil") for hip in HIPS[4:10])]
    result = build(hips, QUICK)
    assert result.topology.names == ("femur", "teardrop")
    assert found(result)["rare part"] == (tuple(hip.name for hip in HIPS[:4]), ("sourcil",))
    assert build(hips, replace(QUICK, parts=("sourcil", "femur"))).included.sum() == 4


@pytest.mark.parametrize("each_alone", [False, True])
def test_a_saved_model_scores_as_it_did(tmp_path, each_alone):
    frozen = build(HIPS[:16], replace(QUICK, each_alone=each_alone)).frozen
    save_model(tmp_path / "hip.aiasmodel", frozen)
    unseen = [without(HIPS[16], "sourcil"), *HIPS[17:]]
    scored = load_model(tmp_path / "hip.aiasmodel").score(unseen)
    assert np.array_equal(scored.scores, frozen.score(unseen).scores)
    assert found(scored)["incomplete"] == ((HIPS[16].name,), ("sourcil",))
    assert np.abs(scored.scores[:, :3]).max() < 4


def test_the_other_side_is_found_and_mirrored_whole(whole):
    wrong = mirror(HIPS, np.arange(len(HIPS)) < 3)
    assert found(build(wrong, QUICK))["other side"][0] == tuple(hip.name for hip in HIPS[:3])
    assert whole.frozen.other_side(wrong).nonzero()[0].tolist() == [0, 1, 2]
    assert np.array_equal(build(mirror(wrong), QUICK).scores, whole.scores)


def test_a_small_structure_that_looks_mirrored_does_not_make_the_other_side():
    held = SpecimenSet.to_model([without(hip, "teardrop") for hip in HIPS[:3]], QUICK)
    says = {"femur": np.array([True, False, False]), "sourcil": np.array([False, True, False])}
    assert other_side(held, says.get).tolist() == [True, False, False]


def test_free_points_alone_make_a_point_distribution_model():
    heights = np.linspace(-0.3, 0.3, 9)
    shapes = (SQUARE + np.outer(heights, [0, 0, 0, 0, 1j])) * np.exp(1j * np.arange(9))[:, None]
    result = build(point_sets(np.vstack([shapes, SQUARE.conj()])))
    assert found(result) == {"other side": (("s9",), ())}
    assert result.model.explained[0] > 0.999
    assert abs(np.corrcoef(result.scores[:9, 0], heights)[0, 1]) > 0.999
    assert result.sizes[4] == pytest.approx(SQUARE.std())


def test_the_time_limit_is_of_all_the_searches():
    assert len(list(search(HIPS, Settings("mdl", time_limit=1e-9)))) == 1


def test_methods_are_compared_on_all_the_structures(whole):
    def ours(curves):
        return build(curves, QUICK).marks

    comparison = compare(HIPS, ["anatomical", ours], QUICK)
    assert [float(run.figures["dl"]) for run in comparison.runs] == pytest.approx([whole.dl] * 2)
    with pytest.raises(InputError, match="different parts"):
        compare(HIPS[:5], [QUICK, replace(QUICK, parts=("femur",))])


@pytest.mark.parametrize(
    ("specimens", "parts", "cause"),
    [
        (HIPS, ("liver",), "no specimen has liver: choose from femur, sourcil, teardrop"),
        (HIPS, ("teardrop",), "a structure or three points"),
        ([*HIPS[:2], without(HIPS[2], "teardrop")], (), "too few specimens have all"),
        (point_sets(np.array([SQUARE, SQUARE, SQUARE.real])), (), "s2 lie on a straight line"),
        (point_sets(np.array([SQUARE, SQUARE, SQUARE * np.nan])), (), "s2 is no finite number"),
    ],
)
def test_what_cannot_be_modelled_is_refused_with_its_cause(specimens, parts, cause):
    with pytest.raises(InputError, match=cause):
        build(specimens, Settings(parts=parts))


def test_chests_give_one_model_of_five_structures(shared):
    train, test = (
        read_specimens(shared / f"data/xrays/chest/{x}/contours") for x in ("train", "test")
    )
    result = build(train)
    assert [part.kind for part in result.topology.parts] == ["closed"] * 5
    assert result.included.all()
    # A structure whose start turned round on some would make a mode that nearly all sit still in.
    assert np.median(np.abs(result.frozen.score(test).scores[:, :3]), axis=0).min() > 0.4
