import json
from dataclasses import fields, replace
from pathlib import Path

import numpy as np
import pytest

from aias_app.correspondence.candidates import sample_positions
from aias_app.correspondence.settings import Settings
from aias_app.correspondence.tuning import Tuning
from aias_app.curves.alignment import normalise
from aias_app.curves.bundle import Bundle
from aias_app.curves.curve import Curve
from aias_app.curves.polyline import project
from aias_app.curves.protocol import SOLE
from aias_app.curves.synthetic.kinds import KINDS
from aias_app.errors import InputError
from aias_app.formats import model_file
from aias_app.formats.model_file import load_model, save_model
from aias_app.imaging.autotrace.search import Search
from aias_app.imaging.autotrace.stored import from_arrays
from aias_app.imaging.synthetic.photo import photo
from aias_app.study.build import build

FIXTURES = Path(__file__).with_name("fixtures")
SAVED = [
    f"{each.parent.name}/{each.name}" for each in sorted(FIXTURES.glob("format_*/*.aiasmodel"))
]


@pytest.fixture
def path(tmp_path):
    save_model(tmp_path / "m.aiasmodel", build(KINDS["femurs"](6, 0)).frozen)
    return tmp_path / "m.aiasmodel"


@pytest.mark.parametrize(("kind", "method"), [("femurs", "anatomical"), ("leaves", "aias")])
def test_a_saved_model_scores_as_before_and_names_no_curve(tmp_path, kind, method):
    curves = [replace(c, name=f"Smith{k}") for k, c in enumerate(KINDS[kind](8, 0))]
    model = build(curves, Settings(method, marks=64)).frozen
    model = replace(model, side="left", appearance={"a.b": np.arange(3, dtype=np.float32)})
    save_model(tmp_path / "m.aiasmodel", model)
    loaded, new = load_model(tmp_path / "m.aiasmodel"), KINDS[kind](3, 1)
    assert np.array_equal(loaded.score(new).scores, model.score(new).scores)
    assert (loaded.side, loaded.settings) == ("left", model.settings)
    assert loaded.appearance["a.b"].tolist() == [0, 1, 2]
    assert b"Smith" not in (tmp_path / "m.aiasmodel").read_bytes()


@pytest.mark.parametrize("name", SAVED)
def test_a_saved_model_scores_unseen_curves_as_the_release_that_saved_it_did(name, tmp_path):
    """Beside the models are synthetic curves that they never saw, and the scores that they gave."""
    unseen = json.loads((FIXTURES / name).with_name("unseen.json").read_text())
    expected = unseen["models"][Path(name).stem]
    curves = [Curve(f"{k}", **each) for k, each in enumerate(unseen["curves"][expected["curves"]])]
    save_model(tmp_path / "again.aiasmodel", load_model(FIXTURES / name))
    scored = load_model(tmp_path / "again.aiasmodel").score(curves)
    assert np.abs(scored.scores - expected["scores"]).max() < 0.01
    assert scored.poor_fits.tolist() == expected["poor_fits"]


def test_a_model_keeps_every_constant_that_it_was_frozen_with(path):
    model, new = load_model(path), KINDS["femurs"](3, 1)
    doubled = {each.name: np.multiply(each.default, 2).tolist() for each in fields(Tuning)}
    other = replace(model, matchers={SOLE: replace(model.matchers[SOLE], tuning=Tuning(**doubled))})
    save_model(path, other)
    loaded = load_model(path)
    assert all(
        np.array_equal(getattr(loaded.matchers[SOLE].tuning, k), v) for k, v in doubled.items()
    )
    assert np.array_equal(loaded.score(new).scores, other.score(new).scores)
    assert np.abs(loaded.score(new).scores - model.score(new).scores).max() > 0.01


@pytest.mark.parametrize("count", [3, 23])
def test_a_model_holds_means_of_curves_and_no_outline(tmp_path, count):
    curves = KINDS["femurs"](count, 0)
    save_model(tmp_path / "m.aiasmodel", build(curves).frozen)
    prototypes = load_model(tmp_path / "m.aiasmodel").matchers[SOLE].prototypes
    assert len(prototypes) == max(1, count // 5)
    outlines = normalise(Bundle.of(curves).at(sample_positions(closed=False)))
    assert np.sqrt(1 - np.abs(outlines @ prototypes.conj().T) ** 2).min() > 0.01
    with np.load(tmp_path / "m.aiasmodel") as stored:
        assert not any(count in stored[name].shape[:1] for name in stored if count > 3)


def test_a_newer_model_is_refused(path, monkeypatch):
    monkeypatch.setattr(model_file, "VERSION", 0)
    with pytest.raises(InputError, match=r"m\.aiasmodel: was saved by a newer AIAS"):
        load_model(path)


@pytest.mark.parametrize("kept", [0, 100, -100])
def test_a_cut_file_is_refused_by_name(path, kept):
    path.write_bytes(path.read_bytes()[:kept])
    with pytest.raises(InputError, match=r"m\.aiasmodel: is damaged"):
        load_model(path)


@pytest.mark.parametrize("value", [np.array([{}]), np.zeros((3, 2)), np.full((128, 2), np.nan)])
def test_a_pickle_or_a_wrong_array_is_refused(path, value):
    with np.load(path) as stored:
        arrays = {**stored, "mean": value}
    with path.open("wb") as stream:
        np.savez(stream, **arrays)
    with pytest.raises(InputError, match="is damaged"):
        load_model(path)


def test_a_version_1_model_opens_whole():
    """It was built from photos of the first six of these synthetic femurs."""
    model = load_model(FIXTURES / "version_1.aiasmodel")
    assert (model.side, model.settings.marks, model.curve_count) == ("right", 32, 6)
    femurs = KINDS["femurs"](7, 2)
    scores = model.score([photo(femurs[0], 0)[1]]).scores[0, :3]
    assert scores == pytest.approx([-0.26, -0.43, -0.58], abs=0.01)
    image, truth = photo(femurs[6], 6)
    (fit,) = Search(from_arrays(model.appearance), image).find()
    assert project(truth.points, fit.points)[1].mean() < 0.5
