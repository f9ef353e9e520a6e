"""The search by context, on synthetic pelves, with quick stand-ins for the pretrained networks."""

from dataclasses import replace

import numpy as np
import pytest
from scipy import ndimage
from tracing_support import example, stand_in_networks

from aias_app.curves import polyline
from aias_app.curves.configuration import Configuration
from aias_app.curves.curve import Curve
from aias_app.errors import InputError
from aias_app.imaging.autotrace.context import library
from aias_app.imaging.autotrace.marking import mark
from aias_app.imaging.autotrace.search import Search
from aias_app.imaging.autotrace.stored import from_arrays, to_arrays
from aias_app.imaging.autotrace.training import Learner
from aias_app.imaging.image import Image
from aias_app.imaging.synthetic.film import hip_film
from aias_app.study.build import build

NETWORKS = stand_in_networks()
*FILMS, FILM = (hip_film(seed, (420, 500), "pelvis") for seed in range(5))


def hips(film, parts=("femur", "sourcil")):
    for side in ("right", "left"):
        name = f"{id(film)}_{side}"
        traced = {"femur": film.outlines[side], "sourcil": film.sourcils[side]}
        curves = {part: Curve(name, traced[part]) for part in parts}
        whole = Configuration(name, curves, {"teardrop": tuple(film.teardrops[side])})
        yield example(film.image, whole, side)


def gap(truth, found):
    return polyline.project(truth, found)[1].mean()


def find(searcher, pixels):
    return {fit.side: fit for fit in Search(searcher, Image(pixels), NETWORKS).find()}


@pytest.fixture(scope="module")
def learner():
    return Learner(NETWORKS)


@pytest.fixture(scope="module")
def examples():
    return [each for film in FILMS for each in hips(film)]


@pytest.fixture(scope="module")
def searcher(learner, examples):
    return learner.learn(examples[:6])


@pytest.fixture(scope="module")
def found(searcher):
    return find(searcher, FILM.image.pixels)


def test_finds_every_part_of_both_hips(found):
    assert found.keys() == {"left", "right"}
    for side, fit in found.items():
        assert gap(FILM.outlines[side], fit.outlines["femur"]) < 1
        assert gap(FILM.sourcils[side], fit.outlines["sourcil"]) < 1.5
        assert fit.free_points["teardrop"] == pytest.approx(FILM.teardrops[side], abs=4)
        assert not fit.inverted


def test_tells_a_negative(searcher):
    fits = find(searcher, -FILM.image.pixels.astype(float))
    assert [fit.inverted for fit in fits.values()] == [True, True]
    assert gap(FILM.outlines["left"], fits["left"].points) < 1


def test_finds_a_pelvis_that_lies_aslant(searcher):
    pixels = ndimage.rotate(FILM.image.pixels, 55, reshape=False, order=1)
    middle = complex(249.5, 209.5)
    for side, truth in FILM.outlines.items():
        turned = (truth @ [1, 1j] - middle) * np.exp(-1j * np.radians(55)) + middle
        assert gap(np.c_[turned.real, turned.imag], find(searcher, pixels)[side].points) < 1.5


def test_a_hip_that_is_not_there_is_no_phantom(searcher):
    pixels = FILM.image.pixels.copy()
    pixels[:, 250:] = np.median(pixels)
    assert list(find(searcher, pixels)) == ["right"]
    noise = ndimage.gaussian_filter(np.random.default_rng(0).normal(size=(200, 200)), 3)
    assert not find(searcher, noise)


def test_doubt_lies_where_the_edge_is_hidden(searcher, found):
    pixels, place = FILM.image.pixels.copy(), polyline.points_at(FILM.outlines["left"], 0.85)
    x, y = place.astype(int)
    patch = np.s_[y - 14 : y + 14, x - 14 : x + 14]
    pixels[patch] = pixels[patch].mean()
    clear, hidden = found["left"], find(searcher, pixels)["left"]
    near = np.hypot(*(hidden.marks - place).T) < 10
    assert clear.doubt[near].max() < 0.5 < hidden.doubt[near].max()
    assert hidden.confidence < clear.confidence


def test_one_more_film_is_all_that_is_viewed_again(learner, searcher, examples, monkeypatch):
    viewed, look = set(), library.look

    def noted(networks, pyramid, window):
        viewed.add(pyramid)
        return look(networks, pyramid, window)

    monkeypatch.setattr(library, "look", noted)
    more = learner.learn(examples)
    assert len(viewed) == 1
    assert not np.array_equal(more.shapes.whole.mean, searcher.shapes.whole.mean)


def test_learns_free_points_alone_from_one_film():
    def points(film):
        return {
            f"p{k}": tuple(polyline.points_at(film.outlines["right"], k / 8)) for k in range(2, 7)
        }

    searcher = Learner(NETWORKS).learn(
        [example(FILM.image, Configuration("one", {}, points(FILM)))]
    )
    [fit] = find(searcher, np.roll(FILM.image.pixels, (17, 9), (0, 1))).values()
    assert fit.points == pytest.approx(
        np.array([*points(FILM).values()]) + np.array([9, 17]), abs=1.5
    )


def test_its_marks_are_those_of_the_shape_model(examples):
    specimens = [
        replace(s, curves={n: replace(c, mirrored=s.mirrored) for n, c in s.curves.items()})
        for s in (each.specimen for each in examples)
    ]
    model = build(specimens).frozen
    topology, marked = mark(examples, model.matchers, both_ways=False)
    ours = np.array([each.marks[topology.slices["femur"]] for each in marked])
    theirs = model.score(specimens).shapes[:, model.shape.topology.slices["femur"]]
    same = np.linspace(0, ours.shape[1] - 1, theirs.shape[1])
    between = np.array([np.interp(same, np.arange(len(row)), row) for row in ours])
    assert np.abs(between - theirs).max() < 0.3


@pytest.mark.parametrize("side", ["right", "left"])
def test_of_two_look_alikes_it_takes_the_side_that_it_was_shown(side):
    traced = [example(film.image, Curve("hip", film.outlines[side])) for film in FILMS[:2]]
    searcher = Learner(NETWORKS).learn(traced)
    for film in (*FILMS[2:], FILM):
        [fit] = find(searcher, film.image.pixels).values()
        assert gap(film.outlines[side], fit.points) < 2
    other = "left" if side == "right" else "right"
    pixels = FILM.image.pixels.copy()
    pixels[:, slice(250) if side == "right" else slice(250, None)] = np.median(pixels)
    [fit] = find(searcher, pixels).values()
    assert gap(FILM.outlines[other], fit.points) < 2


def test_it_is_stored_whole_and_damage_is_refused(searcher, found):
    arrays = to_arrays(searcher)
    assert all(array.dtype.kind in "biufc" for array in arrays.values())
    again = find(from_arrays(arrays), FILM.image.pixels)
    assert np.array_equal(again["left"].marks, found["left"].marks)
    for name, array in arrays.items():
        if array.ndim:
            with pytest.raises(InputError, match="damaged"):
                from_arrays({**arrays, name: array[1:]})
