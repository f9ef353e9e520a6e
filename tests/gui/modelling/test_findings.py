import numpy as np
import pytest

from aias_app.curves.curve import Curve
from aias_app.curves.synthetic.leaf import leaves
from aias_app.formats.model_file import load_model
from aias_app.gui.modelling import model_files
from aias_app.study.editing import edits, tracings
from aias_app.study.project.file import read_project, write_project
from aias_app.study.state.specimen import Specimen
from aias_app.study.state.study import Study
from aias_app.study.tracing.learning import load_searcher

from making import altered, outline_of


def with_mirror_images(outlines):
    return [altered(o, handles=outline_of(o).handles * (-1, 1)) for o in outlines[:2]] + outlines[
        2:
    ]


@pytest.mark.parametrize(("theirs", "others"), [("left", "right"), ("right", "left")])
def test_one_click_sets_the_side_of_mirror_images(desk, theirs, others):
    desk.open(outlines := desk.outlines(12))
    plain = desk.result.dl
    desk.open(with_mirror_images(outlines))
    assert desk.document.flags(outlines[0].id) == ["Looks like the other side"]
    desk.answer(f"They are {theirs}")
    sides = [each.side for each in desk.document.study.specimens.values()]
    assert sides == [theirs] * 2 + [others] * 10
    assert desk.result.dl == pytest.approx(plain, abs=0.05)
    assert "Mirror" not in desk.notices
    assert not desk.document.flags(outlines[0].id)


def test_a_side_set_by_hand_meanwhile_is_not_turned_back(desk):
    outlines = [altered(each, side="right") for each in with_mirror_images(desk.outlines(12))]
    desk.open(outlines)
    desk.document.edit("Side", edits.update_specimens, outlines[0].id, side="left")
    desk.answer("Set their side")
    assert [desk.document.study.specimens[each.id].side for each in outlines[:2]] == ["left"] * 2


def test_uneven_ends_offer_free_ends(desk):
    cuts = np.random.default_rng(0).uniform(0, 0.08, (16, 2))
    desk.open(
        [altered(o, trim=(a, 1 - b)) for o, (a, b) in zip(desk.outlines(16), cuts, strict=True)]
    )
    fixed = desk.result.model.total_variance
    desk.answer("Use free ends")
    assert desk.page.choices.kind.currentText() == "Free ends"
    assert desk.result.model.total_variance < 0.7 * fixed
    assert f"covers {desk.result.coverage.span:.0%}" in desk.page.figures.coverage.text()


def test_an_odd_curve_is_flagged_told_once_and_can_be_selected(desk):
    odd = altered(desk.outlines(1, kind=leaves)[0], id="<b>odd", closed=False)
    desk.open([*desk.outlines(16), odd])
    assert desk.document.flags(odd.id)
    assert desk.board.scores.view.chart.layers[-1].ids == [odd.id]
    desk.answer("Select")
    assert desk.document.selection == (odd.id,)

    for key in list(desk.window.notices.notices):
        desk.document.dismiss(key)
    desk.click(desk.bar.run_button)
    desk.settle()
    assert not desk.notices
    desk.page.advice.recall.trigger()
    assert odd.id in desk.notices


def test_a_second_site_scores_its_curves_on_a_colleagues_model(desk):
    desk.open([altered(each, side="left") for each in desk.outlines(16)])
    path = desk.export(desk.page.exports.model, "theirs.aiasmodel")
    model = load_model(path)
    assert model.side == "left"

    new = desk.outlines(8, seed=2)
    expected = model.score(edits.add_specimens(Study(), new).curves()).scores
    desk.open(with_mirror_images(new))
    own = desk.result
    desk.window.open_paths([path])
    desk.settle()
    assert desk.bar.model_name.text() == path.name
    assert not desk.board.search.isVisible()
    assert not desk.page.exports.model.isEnabled()
    desk.answer("Mirror them")
    table = desk.export(desk.page.exports.scores, "scores.csv")
    scores = np.loadtxt(table, delimiter=",", skiprows=1, usecols=(1, 2, 3))
    np.testing.assert_allclose(scores, expected[:, :3], atol=0.01)

    desk.click(desk.bar.leave_button)
    desk.settle()
    assert desk.result is own
    assert desk.board.search.isVisible()


def test_a_model_file_is_read_once_and_mirroring_can_be_undone(desk, monkeypatch):
    desk.open(desk.outlines(16))
    path = desk.export(desk.page.exports.model, "theirs.aiasmodel")
    desk.open(with_mirror_images(desk.outlines(8, seed=2)))
    read = []
    monkeypatch.setattr(
        model_files, "load_model", lambda path: read.append(path) or load_model(path)
    )
    desk.window.open_paths([path])
    desk.settle()
    unmirrored = desk.export(desk.page.exports.scores, "a.csv").read_text()
    desk.answer("Mirror them")
    assert desk.export(desk.page.exports.scores, "b.csv").read_text() != unmirrored
    desk.document.undo()
    assert desk.export(desk.page.exports.scores, "c.csv").read_text() == unmirrored
    assert read == [path]

    desk.window.open_paths([path])
    desk.settle()
    assert read == [path, path]


def test_a_reopened_project_is_still_scored_on_the_colleagues_model(desk, tmp_path):
    desk.open(desk.outlines(12))
    path = desk.export(desk.page.exports.model, "theirs.aiasmodel")
    desk.open(desk.outlines(6, seed=2))
    desk.window.open_paths([path])
    desk.settle()
    theirs = desk.export(desk.page.exports.scores, "a.csv").read_text()
    write_project(tmp_path / "site.aias", desk.document.study)

    desk.document.undo()
    desk.settle()
    assert desk.export(desk.page.exports.scores, "b.csv").read_text() != theirs
    desk.document.reset(read_project(tmp_path / "site.aias"))
    desk.settle()
    assert desk.export(desk.page.exports.scores, "c.csv").read_text() == theirs

    path.unlink()
    desk.document.reset(read_project(tmp_path / "site.aias"))
    desk.settle()
    assert "theirs.aiasmodel: does not exist" in desk.notices
    desk.answer("Forget it")
    assert desk.document.study.model_file is None

    desk.document.undo()
    assert "does not exist" in desk.notices
    desk.window.open_paths([desk.export(desk.page.exports.model, path.name)])
    desk.settle()
    assert desk.bar.model_name.text() == path.name
    assert "does not exist" not in desk.notices


def test_a_model_opens_in_an_empty_window_and_scores_curves_as_they_come(desk):
    desk.open()
    path = desk.export(desk.page.exports.model, "theirs.aiasmodel")
    desk.open([])
    desk.window.open_paths([path])
    desk.settle()
    assert desk.board.strip.view.chart.layers
    assert "Import curves" in desk.board.curves.note.text()
    desk.document.edit("Add", edits.add_specimens, desk.outlines(1, seed=3))
    desk.settle()
    assert len(desk.board.state.scored.names) == 1

    desk.document.edit("Close", tracings.set_closed, desk.document.study.specimens, True)
    desk.settle()
    assert "the model is of open curves" in desk.notices
    desk.answer("Open them")
    assert not desk.builder.stale

    desk.open()
    assert all(panel.isVisible() for panel in desk.board.panels)


def test_a_damaged_model_file_is_named_and_costs_nothing(desk, tmp_path):
    desk.open()
    own = desk.result
    (path := tmp_path / "broken.aiasmodel").write_text("not a model")
    desk.window.open_paths([path])
    desk.settle()
    assert "broken.aiasmodel" in desk.notices
    assert desk.result is own


def test_a_model_of_curves_on_films_can_search_images(desk, tmp_path):
    import PIL.Image
    import PIL.ImageDraw

    outlines = []
    for each in desk.outlines(4):
        points = outline_of(each).points - outline_of(each).points.min(0)
        points = 30 + 130 * points / points.max()
        picture = PIL.Image.new("L", (190, 190), 40)
        PIL.ImageDraw.Draw(picture).polygon(points.ravel().tolist(), 200)
        picture.save(tmp_path / f"{each.id}.png")
        outlines.append(altered(each, handles=points, film=each.id))
    desk.open(outlines)
    films = sorted(tmp_path.glob("*.png"))
    desk.document.edit("Add", edits.add_films, films)
    desk.settle()
    assert load_searcher(desk.export(desk.page.exports.model, "with.aiasmodel"))

    for film in films:
        film.unlink()
    assert not load_model(desk.export(desk.page.exports.model, "without.aiasmodel")).appearance
    assert "cannot trace images" in desk.notices


def test_starts_in_doubt_are_flagged_and_can_be_kept_as_traced(desk):
    rng, t = np.random.default_rng(0), np.linspace(0, 2 * np.pi, 80, endpoint=False)
    turns = [t + start for start in rng.uniform(0, 7, 12)]
    ellipses = [
        (np.cos(own) + 1j * rng.uniform(0.5, 0.6) * np.sin(own))
        * 100
        * np.exp(1j * rng.uniform(0, 7))
        for own in turns
    ]
    curves = [Curve(f"{k:02}", np.c_[z.real, z.imag], True) for k, z in enumerate(ellipses)]
    desk.open([Specimen.of(curve) for curve in curves])
    assert "Its start or direction is in doubt" in desk.document.flags("00")
    desk.answer("Keep as traced")
    assert desk.page.choices.form.as_traced.isChecked()
    assert np.allclose(desk.result.marks[:, 0], [curve.points[0] for curve in curves], atol=0.1)
    assert "another start" not in desk.notices
