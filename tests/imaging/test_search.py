from dataclasses import replace

import numpy as np
import pytest
from PIL import Image as Pillow
from scipy import ndimage
from scipy.special import log_softmax
from tracing_support import example

from aias_app.curves import polyline
from aias_app.curves.synthetic.kinds import KINDS
from aias_app.errors import InputError
from aias_app.imaging.autotrace.edges.correction import Correction
from aias_app.imaging.autotrace.edges.path import follow
from aias_app.imaging.autotrace.edges.strip import OFFSETS
from aias_app.imaging.autotrace.expert import GAP, Expert
from aias_app.imaging.autotrace.pyramid import Pyramid
from aias_app.imaging.autotrace.search import Search
from aias_app.imaging.autotrace.stored import from_arrays, to_arrays
from aias_app.imaging.autotrace.training import Learner
from aias_app.imaging.image import Image
from aias_app.imaging.synthetic.photo import photo

PHOTOS = [photo(curve, seed) for seed, curve in enumerate(KINDS["femurs"](13, 1))]
IMAGE, FEMUR = PHOTOS[-1]


def flipped(image, curve):
    width = image.pixels.shape[1]
    return Image(image.pixels[:, ::-1]), replace(
        curve, points=[width - 1, 0] + curve.points * [-1, 1]
    )


def negative(image):
    return Image(-image.pixels.astype(float))


def gap(truth, found, closed=False):
    """The mean distance from the found outline to the true one."""
    return polyline.project(truth, found, closed)[1].mean()


def pulled(searcher, image, points, position, shift):
    """The stretch of a tenth to either side, when the point at this position is moved."""
    [edges] = searcher.edges.values()
    target = polyline.points_at(points, position, edges.closed) + shift
    return np.vstack(Correction(edges, Pyramid(image), points).pull(position, target, 0.1, 0.1))


@pytest.fixture(scope="module")
def searcher():
    """From a set that mixes sides, directions and polarities, with only one side labelled."""
    cases = [flipped(*case) if k % 3 == 1 else case for k, case in enumerate(PHOTOS[:10])]
    cases[2] = negative(cases[2][0]), cases[2][1]
    cases[3] = cases[3][0], replace(cases[3][1], points=cases[3][1].points[::-1])
    sides = [None, "left", *[None] * 8]
    return Learner(None).learn(
        [example(*case, side) for case, side in zip(cases, sides, strict=True)]
    )


@pytest.mark.parametrize(("image", "curve"), PHOTOS[10:])
def test_finds_an_unseen_outline_with_no_start(searcher, image, curve):
    [fit] = Search(searcher, image).find()
    assert gap(curve.points, fit.points) < 0.4
    assert gap(fit.points, curve.points) < 0.8
    assert (fit.side, fit.inverted) == ("right", False)
    assert fit.confidence > 0.8


def test_tells_side_and_polarity(searcher):
    image, curve = flipped(negative(IMAGE), FEMUR)
    [fit] = Search(searcher, image).find()
    assert (fit.side, fit.inverted) == ("left", True)
    assert gap(curve.points, fit.points) < 0.4


@pytest.mark.parametrize(("x", "y"), [(0.6, 0.6), (4, 4), (2, 1)])
def test_bears_other_resolutions_and_pixel_shapes(searcher, x, y):
    size = np.rint(256 * np.array([x, y])).astype(int)
    pixels = Pillow.fromarray(IMAGE.pixels.astype("f4")).resize(
        tuple(size), Pillow.Resampling.BICUBIC
    )
    [fit] = Search(searcher, Image(np.asarray(pixels), aspect=x / y)).find()
    assert gap(FEMUR.points, (fit.points + 0.5) * 256 / size - 0.5) < 0.4


def test_finds_it_on_its_side_and_small_in_a_larger_image(searcher):
    pixels = np.pad(np.rot90(IMAGE.pixels), ((0, 150), (0, 300)), "linear_ramp")
    [fit] = Search(searcher, Image(pixels)).find()
    assert gap(FEMUR.points[:, ::-1] * [1, -1] + [0, 255], fit.points) < 0.4


def test_finds_both_of_a_pair_but_only_where_it_expects_two(searcher):
    both = Image(np.hstack([IMAGE.pixels, IMAGE.pixels[:, ::-1]]))
    assert len(Search(searcher, both).find()) == 1
    fits = Search(replace(searcher, count=2, paired=True), both).find()
    by_side = {fit.side: fit.points for fit in fits}
    assert gap(FEMUR.points, by_side["right"]) < 0.4
    assert gap([511, 0] + FEMUR.points * [-1, 1], by_side["left"]) < 0.4


def test_an_outline_ends_where_it_leaves_the_image_and_can_be_refitted(searcher):
    rows = round(FEMUR.points[:, 1].max() - 0.2 * np.ptp(FEMUR.points[:, 1]))
    image = Image(IMAGE.pixels[:rows])
    [fit] = Search(searcher, image).find()
    assert gap(FEMUR.points, fit.points) < 0.4
    assert fit.points[[0, -1], 1] == pytest.approx(rows - 1.5, abs=1.5)
    assert gap(FEMUR.points, pulled(searcher, image, fit.points, 0.5, 0)) < 0.4


@pytest.mark.parametrize(
    "pixels",
    [
        photo(KINDS["hands"](1, 0)[0], 0)[0].pixels,
        ndimage.gaussian_filter(np.random.default_rng(0).normal(size=(128, 128)), 3),
        np.zeros((64, 64)),
        np.ones((1, 1)),
        np.arange(3000.0).reshape(1, -1),
    ],
    ids=["a hand", "noise", "blank", "a pixel", "a row"],
)
def test_an_image_without_it_gives_nothing(searcher, pixels):
    assert Search(searcher, Image(pixels)).find() == []


def test_a_hidden_part_lowers_the_confidence(searcher):
    pixels, (x, y) = IMAGE.pixels.copy(), FEMUR.points[len(FEMUR.points) // 2].astype(int)
    pixels[max(y - 20, 0) : y + 20, max(x - 20, 0) : x + 20] = pixels.mean()
    [whole], [hidden] = (Search(searcher, image).find() for image in (IMAGE, Image(pixels)))
    assert hidden.confidence < whole.confidence - 0.05
    assert np.hypot(*(hidden.marks[hidden.doubt.argmax()] - (x, y))) < 30


def test_follows_a_bump_that_no_training_shape_has(searcher):
    points = polyline.resample(KINDS["femurs"](13, 1)[-1].points, 400)
    across = np.gradient(points, axis=0) @ [[0, -1], [1, 0]]
    bumpy = points + across * 4 * np.exp(-(((np.arange(400) - 50) / 7) ** 2))[:, None]
    image, curve = photo(replace(FEMUR, points=bumpy), 12)
    plain = np.linspace(curve.points[30], curve.points[70], 41)
    assert gap(plain, curve.points[50]) > 3
    [fit] = Search(searcher, image).find()
    assert gap(fit.points, curve.points[45:56]) < 1


def test_a_dropped_shape_settles(searcher):
    start = searcher.placed(IMAGE, FEMUR.points.mean(0) + np.array([12, -9]), mirrored=False)
    fit = Search(searcher, IMAGE).settle(start, mirrored=False)
    assert gap(FEMUR.points, start) > 4
    assert gap(FEMUR.points, fit.points) < 0.4


def test_a_shape_dropped_far_too_small_does_not_enlarge_the_image_without_end(searcher):
    strip = Image(IMAGE.pixels[:, 100:140])
    start = searcher.placed(strip, (20, 100), mirrored=False, top=(20, 99.99))
    assert Search(searcher, strip).settle(start, mirrored=False).confidence < 0.3


def test_a_pull_holds_its_point_and_its_ends_and_finds_the_edge_between(searcher):
    truth, along = polyline.resample(FEMUR.points, 401), np.linspace(0, 1, 401)
    cut = truth + 3 * np.maximum(1 - np.abs(along - 0.2) / 0.08, 0)[:, None]
    position = polyline.project(cut, cut[80])[0].item()
    stretch = pulled(searcher, IMAGE, cut, position, -3)
    ends = polyline.points_at(cut, [position - 0.1, position + 0.1])
    assert stretch[[0, -1]] == pytest.approx(ends, abs=1e-4)
    assert stretch[len(stretch) // 2] == pytest.approx(truth[80], abs=1e-4)
    assert gap(truth, cut[48:112]) > 1 and gap(truth, stretch) < 0.4


def test_a_closed_outline_is_found_and_adopted_from_any_start():
    *cases, (image, leaf) = [photo(c, seed) for seed, c in enumerate(KINDS["leaves"](7, 1))]
    searcher = Learner(None).learn([example(*case) for case in cases])
    [fit] = Search(searcher, image).find()
    assert gap(leaf.points, fit.points, closed=True) < 0.5
    assert fit.side is None
    backward = np.roll(leaf.points[::-1], 40, axis=0)
    assert gap(leaf.points, pulled(searcher, image, backward, 0.02, 0), closed=True) < 0.5


def test_stored_arrays_give_the_same_fit(searcher):
    arrays = to_arrays(searcher)
    assert all(array.dtype.kind in "biufc" for array in arrays.values())
    [one], [other] = (Search(s, IMAGE).find() for s in (searcher, from_arrays(arrays)))
    assert np.array_equal(one.points, other.points)
    assert one.side == other.side


def test_damaged_or_newer_arrays_are_refused(searcher):
    arrays = to_arrays(searcher)
    for name, array in arrays.items():
        with pytest.raises(InputError, match="damaged"):
            from_arrays({key: value for key, value in arrays.items() if key != name})
        for bad in (array[1:], array * np.nan) if array.ndim else ():
            with pytest.raises(InputError, match="damaged"):
                from_arrays({**arrays, name: bad})
    with pytest.raises(InputError, match="newer"):
        from_arrays({**arrays, "version": np.array(99)})


@pytest.mark.parametrize("lattice", [(1, 1), (2, 3)])
def test_the_experts_gradient_matches_finite_differences(lattice):
    random = np.random.default_rng(0)
    values = [random.normal(0, 0.3, shape) for shape in ((5, 4), (6, 4), (6, *lattice, 4))]
    wanted = random.dirichlet(np.ones(21), 6).reshape(6, 3, 7)
    wanted[2] = 0
    features = random.normal(size=(6, *(GAP * (np.array(lattice) - 1) + (3, 7)), 5))

    def loss(index, change):
        moved = [each + change if k == index else each for k, each in enumerate(values)]
        return -(wanted * log_softmax(Expert(*moved).scores(features), axis=(1, 2))).sum()

    for index, gradient in enumerate(Expert(*values).gradient(features, wanted)):
        way = 1e-6 * random.normal(size=gradient.shape)
        slope = (loss(index, way) - loss(index, -way)) / 2
        assert np.vdot(gradient, way) == pytest.approx(slope, rel=1e-4)


@pytest.mark.parametrize("closed", [False, True])
def test_the_path_passes_over_one_misleading_profile(closed):
    evidence = np.tile(np.where(OFFSETS == 2, 10.0, 1.0), (32, 1))
    evidence[16] = np.where(OFFSETS == -6, 100.0, 1.0)
    assert (OFFSETS[follow(evidence, 0.5, closed).argmax(1)] == 2).all()
