from dataclasses import replace

import numpy as np
import pydicom
import pytest
from PIL import Image as Pillow
from PySide6.QtCore import Qt
from PySide6.QtTest import QTest
from tracing_support import stand_in_networks

from aias_app.curves import polyline
from aias_app.curves.protocols import PROXIMAL_FEMUR, WHOLE_HIP
from aias_app.curves.synthetic.kinds import KINDS
from aias_app.curves.topology import Part, Topology
from aias_app.formats import weights
from aias_app.formats.model_file import save_model
from aias_app.gui.autotrace.panel import AutotracePanel
from aias_app.imaging.autotrace.search import Fit, Search
from aias_app.imaging.autotrace.stored import to_arrays
from aias_app.imaging.autotrace.training import Learner
from aias_app.imaging.synthetic.film import hip_film
from aias_app.imaging.synthetic.photo import photo
from aias_app.study.build import build
from aias_app.study.editing import automatic, edits, review
from aias_app.study.state.specimen import Specimen
from aias_app.study.state.study import Study
from aias_app.study.tracing import starter
from aias_app.study.tracing.learning import learn_from
from aias_app.study.tracing.outlines import as_specimen

from making import alter, traced

PHOTOS = {f"p{k}": photo(curve, k) for k, curve in enumerate(KINDS["femurs"](9, 3))}
TRACED = list(PHOTOS)[:6]


def gap(outline):
    return polyline.project(PHOTOS["p6"][1].points, outline.points)[1].mean()


@pytest.fixture(scope="module")
def study(tmp_path_factory):
    folder = tmp_path_factory.mktemp("photos")
    for name, (image, _) in PHOTOS.items():
        Pillow.fromarray(image.pixels).save(folder / f"{name}.png")
    Pillow.new("L", (64, 64)).save(folder / "blank.png")
    (folder / "broken.png").write_bytes(b"\x89PNG\r\n\x1a\n")
    outlines = [traced(n, PHOTOS[n][1].points, film=n, side="right") for n in TRACED]
    return edits.add_specimens(edits.add_films(Study(), folder.iterdir()), outlines)


@pytest.fixture(scope="module")
def searcher(study):
    return learn_from(Learner(None), study)


@pytest.fixture
def trainings(monkeypatch, searcher):
    """The IDs given to each training. They all get one searcher, for training takes seconds."""
    given = []

    def learn(_, examples, *details):
        given.append([example.specimen.name for example in examples])
        return searcher

    monkeypatch.setattr(Learner, "learn", learn)
    return given


@pytest.fixture
def panel(bench, study, trainings):
    bench.document.reset(study)
    bench.document.select_film("p6")
    bench.settle()
    return bench.page.findChild(AutotracePanel)


def press(bench, key):
    bench.press(key)
    bench.settle()


def test_trace_this_image(bench, panel, qtbot):
    qtbot.mouseClick(panel.buttons[panel.this], Qt.MouseButton.LeftButton)
    bench.settle()
    found = bench.specimen
    assert (found.id, found.reading.automatic, found.side) == ("p6", True, "right")
    assert gap(bench.outline) < 0.5
    assert f"{found.reading.confidence:.0%}" in panel.verdict.text()
    press(bench, "Ctrl+Z")
    assert "p6" not in bench.document.study.specimens


def test_too_few_outlines_are_explained(bench, panel, trainings):
    bench.document.edit("Delete", edits.remove_specimens, TRACED)
    press(bench, "A")
    assert "Trace one outline" in panel.status.text()
    assert not trainings


def test_not_found_is_said(bench, panel):
    bench.document.select_film("blank")
    press(bench, "A")
    assert "Not found: blank" in " ".join(bench.window.notices.texts)
    assert bench.document.study.specimens["blank"].status == "not found"


def test_a_batch_is_one_step_and_goes_past_bad_files(bench, panel, study):
    press(bench, "Shift+A")
    assert {each.id for each in automatic.to_review(bench.document.study)} == {"p6", "p7", "p8"}
    text = " ".join(bench.window.notices.texts)
    assert "Found 3 outlines in 4 of 5 images. Not found: blank." in text and "broken.png" in text
    press(bench, "Ctrl+Z")
    assert bench.document.study.specimens == study.specimens


def test_a_stopped_batch_can_go_on(bench, panel):
    press(bench, "A")
    bench.press("Shift+A")
    panel.tracer.job.stop()
    bench.settle()
    assert "p8" not in bench.document.study.specimens
    press(bench, "Shift+A")
    assert "p8" in bench.document.study.specimens


def test_review_goes_from_the_least_confident(bench, panel):
    press(bench, "Shift+A")
    press(bench, "Q")
    seen = []
    for _ in range(3):
        seen.append(bench.specimen.reading.confidence)
        press(bench, "Y")
    assert seen == sorted(set(seen))
    assert {bench.document.study.specimens[n].status for n in ("p6", "p7", "p8")} == {"checked"}
    assert not automatic.to_review(bench.document.study)


def test_review_zooms_in_and_accepting_never_skips_a_less_confident_one(bench, panel):
    press(bench, "Shift+A")
    least, middle, _ = (each.id for each in automatic.to_review(bench.document.study))
    bench.document.select(middle)
    bench.settle()
    whole = bench.canvas.viewport.zoom
    press(bench, "Y")
    assert bench.specimen.id == least
    assert bench.canvas.viewport.zoom > 1.1 * whole


def test_only_accepted_outlines_teach(bench, panel, trainings):
    for film in ("p6", "p7"):
        bench.document.select_film(film)
        press(bench, "A")
    assert trainings == [TRACED]
    press(bench, "Y")
    bench.document.select_film("p8")
    press(bench, "A")
    assert trainings == [TRACED, [*TRACED, "p7"]]


def test_it_learns_in_the_background_only_while_a_film_is_left_to_trace(bench, panel, trainings):
    def accept():
        panel.trainer.searcher = replace(panel.trainer.searcher, context=True)
        press(bench, "Y")

    press(bench, "Shift+A")
    press(bench, "Q")
    accept()
    assert len(trainings) == 2
    bench.document.edit("Remove", edits.remove_films, ["broken"])
    accept()
    assert len(trainings) == 2


def test_a_film_that_was_replaced_does_not_teach(bench, panel, trainings):
    Pillow.fromarray(PHOTOS["p7"][0].pixels).save(path := bench.folder / "own.png")
    bench.document.edit("Add", edits.add_films, [path])
    bench.document.edit(
        "Add", edits.add_specimens, [traced("own", PHOTOS["p7"][1].points, film="own")]
    )
    bench.document.select("own")
    bench.settle()
    Pillow.fromarray(PHOTOS["p7"][0].pixels[::-1]).save(path)
    bench.document.select_film("p6")
    press(bench, "A")
    assert trainings == [TRACED]


def test_moving_a_point_or_checking_does_not_count_the_project_again(bench, panel, monkeypatch):
    counts = []
    monkeypatch.setattr(automatic, "best_to_trace", counts.append)
    bench.document.select("p0")
    bench.settle()
    counts.clear()
    before = bench.outline.handles
    bench.drag(before[4], before[4] + 5)
    bench.document.edit("Check", review.set_status, "p0", "checked", bench.document.signature())
    bench.settle()
    assert (bench.outline.handles != before).any() and not counts
    bench.document.edit("Delete", edits.remove_specimens, ["p1"])
    bench.settle()
    assert len(counts) == 1


def test_hips_are_counted_and_review_takes_the_most_doubtful_structure(
    bench, panel, study, monkeypatch
):
    def hip(side, shift):
        points = PHOTOS["p6"][1].points / 3 + shift
        marks = np.vstack([points, points[::-1] + np.array([0, 70])])
        topology = Topology(tuple(Part.curve(n, len(points), False) for n in ("femur", "sourcil")))
        doubt = np.repeat([0.2, 0.8], len(points))
        return Fit(topology, marks, doubt > 0, doubt, side == "left", side, False, 0.5)

    monkeypatch.setattr(Search, "find", lambda _: [hip("right", 0), hip("left", [120, 0])])
    films = [study.films[name].path for name in ("p0", "p6", "p7")]
    first = Specimen("p0_right", as_specimen(hip("right", 0)).readings, film="p0", side="right")
    hips = edits.add_specimens(edits.add_films(Study(protocol=WHOLE_HIP), films), [first])
    bench.document.reset(hips)
    bench.document.select("p0_right")
    press(bench, "Y")
    press(bench, "Shift+A")
    assert "Found 5 hips in 3 images." in bench.window.notices.texts
    bench.document.select_part("femur")
    press(bench, "Q")
    assert bench.document.part == "sourcil"


def test_a_hip_is_proposed_before_any_is_traced(bench, monkeypatch):
    monkeypatch.setattr(starter, "_FILMS", 2)
    monkeypatch.setattr(starter, "_PIXELS", (420, 500))
    film = hip_film(99, (420, 500), "pelvis")
    Pillow.fromarray(film.image.pixels).save(path := bench.folder / "first.png")
    bench.document.reset(edits.add_films(Study(protocol=PROXIMAL_FEMUR), [path]))
    bench.document.select_film("first")
    bench.settle()
    assert "synthetic hips" in bench.page.findChild(AutotracePanel).status.text()
    press(bench, "A")
    assert "Trace one hip first" in bench.window.notices.texts[-1]
    monkeypatch.setattr(weights, "load_networks", lambda _: stand_in_networks())
    press(bench, "A")
    found = automatic.to_review(bench.document.study)
    assert {each.side for each in found} == {"left", "right"}
    for each in found:
        assert (
            polyline.project(film.outlines[each.side], each.outlines["femur"].points)[1].mean() < 2
        )


def test_a_persons_outline_is_never_replaced(bench, panel, study, qtbot):
    bench.document.select("p0")
    press(bench, "A")
    press(bench, "J")
    with qtbot.waitSignal(bench.editor.tool_done):
        bench.click(PHOTOS["p0"][1].points.mean(0))
    assert bench.document.study.specimens == study.specimens


def test_a_dropped_shape_settles(bench, panel, qtbot):
    press(bench, "J")
    truth = PHOTOS["p6"][1].points
    middle = polyline.resample(truth, 100).mean(0) + np.array([8, 5])
    with qtbot.waitSignal(bench.editor.tool_done):
        bench.drag(middle, (middle[0], truth[:, 1].min()))
    assert bench.specimen.reading.automatic
    assert gap(bench.outline) < 0.5


def test_a_dragged_point_is_pinned_and_only_the_stretch_round_it_fits_again(bench, panel):
    press(bench, "A")
    handles = bench.outline.handles
    middle = len(handles) // 2
    spoilt = handles + 4 * np.exp(-(((np.arange(len(handles)) - middle) / 1.2) ** 2))[:, None]
    bench.document.edit("Spoil", alter, "p6", handles=spoilt)
    found, spoilt = bench.specimen.reading, bench.outline
    bench.drag(spoilt.handles[middle], handles[middle], release=False)
    assert gap(bench.editor.outline) < gap(spoilt) and bench.outline is spoilt
    bench.mouse(QTest.mouseRelease, handles[middle])
    [pin] = bench.outline.pins
    assert pin == pytest.approx(handles[middle], abs=0.5)
    for far in (slice(3), slice(-3, None)):
        np.testing.assert_array_equal(bench.outline.handles[far], spoilt.handles[far])
    beside = bench.outline.handles[bench.outline.handles.tolist().index(list(pin)) + 1]
    bench.drag(beside, beside + np.array([3, 3]))
    assert bench.outline.pins[0] == pin and list(pin) in bench.outline.handles.tolist()
    assert bench.specimen.readings[0] == found and found.automatic


def test_shift_moves_one_point_and_it_stays(bench, panel):
    press(bench, "A")
    before = bench.outline.handles
    bench.drag(before[4], before[4] + 5, shift=True)
    moved = bench.outline.handles
    assert np.flatnonzero((moved != before).any(1)).tolist() == [4]
    bench.drag(moved[-5], moved[-5] + 2)
    assert moved[4].tolist() in bench.outline.handles.tolist()


def test_a_model_file_traces_a_project_with_no_outlines(bench, panel, study, tmp_path, trainings):
    model = build(study.curves(), study.settings).frozen
    appearance = to_arrays(learn_from(Learner(None), study))
    save_model(tmp_path / "theirs.aiasmodel", replace(model, appearance=appearance))
    bench.document.edit("Delete", edits.remove_specimens, TRACED)
    bench.window.open_paths([tmp_path / "theirs.aiasmodel"])
    bench.settle()
    assert bench.window.notices.texts == ["theirs.aiasmodel can also trace your images."]
    assert "theirs" in panel.status.text()
    press(bench, "A")
    assert gap(bench.outline) < 0.5
    press(bench, "Ctrl+Z")
    bench.window.pages.page("Model").bar.leave.trigger()
    assert "Trace one outline" in panel.status.text()


def test_a_film_that_was_never_shown_is_calibrated_as_it_is_traced(bench, panel):
    data = pydicom.Dataset()
    data.SOPClassUID, data.PixelSpacing = pydicom.uid.ComputedRadiographyImageStorage, [0.2, 0.2]
    data.set_pixel_data(PHOTOS["p8"][0].pixels, "MONOCHROME2", 8 * PHOTOS["p8"][0].pixels.itemsize)
    data.save_as(path := bench.folder / "unseen.dcm", enforce_file_format=True)
    bench.document.edit("Add", edits.add_films, [path])
    press(bench, "Shift+A")
    study = bench.document.study
    assert study.scale(study.specimens["unseen"]) == ((0.2, 0.2), "mm")
