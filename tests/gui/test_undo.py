import tempfile
from pathlib import Path
from typing import get_args

from hypothesis import given
from hypothesis import strategies as st

from aias_app.correspondence.settings import Settings
from aias_app.gui.core.document import Document
from aias_app.gui.shell import home
from aias_app.gui.shell.saver import Saver
from aias_app.study.editing import edits, relink
from aias_app.study.project.file import ProjectFile, read_project
from aias_app.study.state.film import Calibration, Status
from aias_app.study.state.outline import Outline
from aias_app.study.state.study import Study, Template

POINTS = [(0, 0), (10, 0), (10, 10)]
words = st.text(max_size=4)
points = st.tuples(*[st.floats(-1e6, 1e6)] * 2)
handles = st.lists(points, max_size=6)
paths = st.sampled_from([Path(name).absolute() for name in ("/a/1.png", "/b/1.png", "/a/2.dcm")])


def possible_edits(study):
    def call(edit, *args, **values):
        return st.tuples(st.just(edit), st.tuples(*args), st.fixed_dictionaries(values))

    film = st.sampled_from([None, *study.films])
    found = [
        call(
            edits.add_outlines, st.lists(st.builds(Outline, words, handles, film=film), max_size=3)
        ),
        call(edits.add_films, st.lists(paths)),
        call(edits.set_settings, st.builds(Settings, marks=st.integers(8, 99))),
        call(edits.set_template, st.builds(Template, words, st.tuples(words, words))),
        call(
            edits.add_covariates, st.dictionaries(words, st.dictionaries(words, words), max_size=2)
        ),
        call(edits.remove_covariates, st.sampled_from(["", *study.covariates])),
    ]
    if study.outlines:
        one = st.sampled_from(list(study.outlines))
        some = st.lists(one, unique=True, min_size=1)
        found += [
            call(edits.update_outlines, some, handles=handles, smooth=st.booleans(), note=words),
            call(edits.update_outlines, some, trim=st.tuples(st.floats(0, 0.4), st.floats(0.6, 1))),
            call(edits.set_status, some, st.sampled_from(get_args(Status)), words),
            call(edits.set_closed, some, st.booleans()),
            call(edits.set_landmark, one, words, st.none() | points),
            call(edits.rename_outline, one, words),
            *(call(edit, some) for edit in (edits.reverse, edits.remove_outlines)),
            *(call(edit, some) for edit in (edits.mark_mirrored, edits.include)),
        ]
    if study.films:
        one = st.sampled_from(list(study.films))
        found += [
            call(edits.update_films, one, calibration=st.builds(Calibration, points, words)),
            call(edits.rename_film, one, words),
            call(edits.remove_films, one),
            call(relink.relink, st.dictionaries(one, paths)),
        ]
    return st.one_of(found)


def assert_same(found, expected):
    assert found == expected
    assert [*found.outlines, *found.films] == [*expected.outlines, *expected.films]


@given(st.data())
def test_any_edits_undo_to_the_first_state_and_reopen_as_the_last(data):
    first = edits.add_outlines(Study(), [Outline(name, POINTS) for name in ("a2", "a10")])
    document = Document(first)
    saver = Saver(document)
    with tempfile.TemporaryDirectory() as folder:
        path = Path(folder, "a.aias")
        saver.begin("a", ProjectFile.create(path, first), home.claim(path))

        def check(expected):
            saver.flush()
            assert_same(document.study, expected)
            assert_same(read_project(path), expected)

        for _ in range(data.draw(st.integers(1, 12))):
            edit, args, values = data.draw(possible_edits(document.study))
            document.edit(
                "Edit", edit, *args, merge=data.draw(st.sampled_from(["", "x"])), **values
            )
            if data.draw(st.integers(0, 5)) == 5:
                document.undo()
        check(last := document.study)
        steps = 0
        while document.history.undo_label:
            document.undo()
            steps += 1
        check(first)
        for _ in range(steps):
            document.redo()
        check(last)
        saver.close()


def test_a_fact_from_a_header_outlives_undo_and_redo(document):
    header = Calibration((0.1, 0.1), "header")
    document.edit("Add", edits.add_films, [Path("a.dcm")])
    document.edit("Note", edits.update_films, "a", note="x")
    document.amend(edits.update_films, "a", calibration=header)
    document.undo()
    assert (document.study.films["a"].note, document.study.films["a"].calibration) == ("", header)
    document.undo()
    document.redo()
    assert document.study.films["a"].calibration == header


def test_undo_shows_the_curve_that_it_restored(document):
    document.edit("Add", edits.add_outlines, [Outline(name, POINTS) for name in "ab"])
    document.edit("Reverse", edits.reverse, "a")
    document.select("b")
    document.undo()
    assert document.current == "a"
